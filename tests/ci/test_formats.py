"""Each format is read back as its consumer reads it, with names and words that are special in all of them."""

import json
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from ruleslawyer.diff.as_markdown import comparison_markdown
from ruleslawyer.diff.changes import Change, Comparison
from ruleslawyer.findings import SEVERITIES, Finding, Label, Report, Witness
from ruleslawyer.reports.github import report_github
from ruleslawyer.reports.junit import report_junit
from ruleslawyer.reports.sarif import FINGERPRINT, report_sarif
from ruleslawyer.sources import Source, Span
from tests.project.support import GAP, GAP_IN_PROSE

SCHEMA = json.loads((Path(__file__).parent / "sarif/sarif-schema-2.1.0.json").read_text(encoding="utf-8"))
NAME = 'a b,c::d%0A 100%\n::error::e <&"]]> #é`.rules'
WORDS = "50%25, ::warning::x\r\n::stop-commands::y <b>&amp; ]]> [link](http://example.invalid) {0} @all *z* \\"


def finding(code="gap", message=WORDS, end=3):
    span = Span(Source(NAME, "one\ntwo\n"), 0, end)
    return Finding(
        code, "sub,ject::%", message, span, related=(Label(span, WORDS),), witness=Witness(story=(WORDS, "```"))
    )


def annotations(text):
    """As the runner of GitHub Actions parses them."""

    def plain(escaped):
        return re.sub("%(0D|0A|3A|2C|25)", lambda found: chr(int(found[1], 16)), escaped)

    for line in text.splitlines():
        head, data = line.removeprefix("::").split("::", 1)
        command, listed = head.split(" ", 1)
        yield (
            command,
            {key: plain(value) for key, value in (pair.split("=", 1) for pair in listed.split(","))},
            plain(data),
        )


def test_annotations():
    first, second = annotations(report_github(Report((finding(), finding("vague", end=6)))))
    assert (first[0], first[1]["file"], first[1]["title"], first[1]["col"]) == ("error", NAME, "gap: sub,ject::%", "1")
    assert first[2].startswith(WORDS)
    assert second[0] == "notice" and second[1]["endLine"] == "2" and "col" not in second[1]


def test_sarif_of_every_code_fits_the_schema_and_what_github_needs():
    log = report_sarif(Report(tuple(map(finding, SEVERITIES)), accepted=(finding(),)))
    jsonschema.validate(log, SCHEMA)
    assert log["$schema"] == SCHEMA["id"]
    (run,) = log["runs"]
    assert len({result["partialFingerprints"][FINGERPRINT] for result in run["results"]}) == len(SEVERITIES)
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"]
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    uri, text = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], result["message"]["text"]
    assert re.fullmatch(r"[\w%.]+", uri, re.ASCII) and unquote(uri) == NAME
    assert "\\[link\\](" in text and re.sub(r"\\(.)|([{}])\2", r"\1\2", text).startswith(WORDS)


def test_junit():
    findings = (finding(), finding(), finding("vague"), finding("input", "bell\x07 \ud800"))
    root = ElementTree.fromstring(report_junit(Report(findings, files=(NAME, "sound.rules"))))
    cases = list(root.iter("testcase"))
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == len(cases) == 5
    assert (cases[0].get("classname"), cases[0].find("failure").get("message")) == (NAME, WORDS)
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["5", "2", "1", "1"]


@pytest.mark.parametrize("words", [WORDS, "# h", "1. x", "- y", "`a`` b", "a`@b`@c", "![p](q) <img src=x> | $x$ ~~s~~"])
def test_markdown(words):
    found = finding(message=words)
    change = Change("x", words, found.span, witness=found.witness, is_staged=True)
    page = comparison_markdown(Comparison((change,), remarks=(words,), new_findings=(found,), has_rules=True))
    tokens = MarkdownIt().enable(["strikethrough", "table"]).parse(page)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert not any(re.search(r"@\w|://", child.content) for child in inline if child.type == "text")
    kinds = [token.type for token in tokens]
    assert [kinds.count(kind) for kind in ("heading_open", "list_item_open", "fence", "html_block")] == [4, 3, 2, 4]
    shown = "".join(child.content for child in inline)
    assert re.sub(r"[\s`?]", "", shown).count(re.sub(r"[\s`]", "", words)) >= 3


def test_a_comment_is_never_too_long_for_github():
    page = comparison_markdown(Comparison(new_findings=(finding(message="word " * 300),) * 200))
    assert len(page) < 65_536 and "more do not fit" in page


def test_real_files_in_every_format(project, monkeypatch):
    project.commit({f"rules/{NAME}": GAP, "rules/b.md": GAP_IN_PROSE})
    monkeypatch.chdir("rules")
    ran = {
        name: project.run("check", "--format", name) for name in ("text", "json", "sarif", "github", "junit", "html")
    }
    assert {each.status for each in ran.values()} == {1}
    expected = [f"rules/{NAME}", "rules/b.md"]
    jsonschema.validate(ran["sarif"].json, SCHEMA)
    places = [result["locations"][0]["physicalLocation"] for result in ran["sarif"].json["runs"][0]["results"]]
    assert [unquote(place["artifactLocation"]["uri"]) for place in places] == expected
    assert [properties["file"] for _, properties, _ in annotations(ran["github"].out)] == expected
    assert [suite.get("name") for suite in ElementTree.fromstring(ran["junit"].out)] == expected
    assert ran["json"].found()[0] == (NAME, "gap")
    assert "&lt;&amp;" in ran["html"].out and "<&" not in ran["html"].out
    assert not re.search("^ *::", ran["text"].out, re.MULTILINE)


def test_settings_that_cannot_be_used_are_reported_in_the_format_asked_for(project):
    project.write({"ruleslawyer.toml": "jobs = 0\n"})
    ran = project.run("check", "--format", "sarif")
    jsonschema.validate(ran.json, SCHEMA)
    assert ran.status == 2 and ran.json["runs"][0]["invocations"] == [{"executionSuccessful": False}]
