import json
from pathlib import Path

import pytest

from ruleslawyer.sources import read_bytes
from tests.prose.texts import cited_by


def test_a_whole_transcription_is_clean(raid):
    assert raid.found() == []


@pytest.mark.parametrize(
    ("words", "test", "message"),
    [
        ("over 10", "> 11", "`wakes` has 11, but the words that it cites have 10."),
        ("over 10", ">= 10", "`wakes` has `>= 10`, but the words that it cites have over 10."),
        ("10 or more", "> 10", "`wakes` has `> 10`, but the words that it cites have 10 or more."),
        ("over 10", ">= 11", None),
        ("over 10", "<= 10", None),
        ("high. For example, a band of 13 may roll 4", "> 8", None),
    ],
)
def test_thresholds(project, words, test, message):
    project.write("raid.md", f"# Noise\n\nRoll 2D6. The guard wakes if the total is {words}.")
    project.write("raid.rules", f'source "raid.md"\ncite "Noise"\ndef wakes = 2d6 {test}')
    assert [finding.message for finding in project.findings()] == ([message] if message else [])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('cite "Dawn"', 'cite "Dawm"', 'Did you mean "Dawn"?'),
        ('cite "Dawn"', 'cite "Dawn" 3', "only 2 sentences"),
        ("within 10 inches", "within 12 inches", "not in the text"),
        ("within 10 inches", "within 1", "not in the text"),
        ("within 10 inches", "at least 3' from", "not in the text"),
        ("within 10 inches", " ", "no words"),
        ('skip "Story"', 'skip "Tale"', "no section"),
        ("raid.md", "lost.md", "no file"),
    ],
)
def test_broken_citation(raid, old, new, said):
    raid.edit("raid.rules", old, new)
    (finding,) = [finding for finding in raid.findings() if finding.code != "not-transcribed"]
    assert (finding.code, finding.file) == ("broken-citation", "raid.rules")
    assert new in finding.span.text
    assert said in finding.message + finding.mend


def test_a_quotation_ignores_spacing_and_the_style_of_quotes_and_may_span_sentences(raid):
    raid.edit("raid.rules", "within 10 inches", 'least 3 \\" from any  edge. Crates are within 10')
    assert raid.found() == []


def test_sentences_that_no_rule_cites(raid):
    raid.edit("raid.rules", "1..2", "2")
    (finding,) = raid.findings()
    assert (finding.code, finding.subject, finding.span.text) == ("not-transcribed", "Crates", "The warden hides them.")


def test_what_a_ruling_replaces_or_drops_still_cites(raid):
    raid.edit("raid.rules", "d6 > 6", "d6 > 6\nruling wider:\n    const margin = 4\n    drop apart")
    assert raid.found() == []


def test_as_written_leaves_out_what_rulings_cite(raid):
    raid.edit("raid.rules", 'cite "Dawn"\ndef', 'cite "Dawn"\nruling late:\n    def')
    assert raid.found() == []
    assert [code for code, _ in raid.found(as_written=True)] == ["not-transcribed"]


def test_a_heading_with_no_text_of_its_own_stands_for_its_subsections(project):
    project.write("raid.md", "# Lore\n\n## Kings\n\nOld.\n\n# Play\n\nMove.\n\n## More\n\nShoot.")
    project.write("raid.rules", 'source "raid.md"\nskip "Lore": "Story."\nskip "Play": "Later."')
    assert project.found() == [("not-transcribed", "Shoot.")]


def test_an_optional_source_may_be_absent_or_elsewhere(raid):
    raid.edit("raid.rules", '"raid.md"', '"texts/raid.md" optional')
    raid.edit("raid.rules", "margin = 3", "margin = 5")
    Path("../shelf").mkdir()
    Path("raid.md").rename("../shelf/raid.md")
    assert raid.found() == []
    assert raid.found(sources=["../shelf"]) == [("number-mismatch", "const margin = 5")]


@pytest.mark.parametrize("name", ["../raid.md", "link.md"])
def test_nothing_outside_the_project_is_read(raid, name):
    Path("raid.md").rename("../raid.md")
    Path("link.md").symlink_to("../raid.md")
    raid.edit("raid.rules", "raid.md", name)
    read = []
    (finding,) = raid.findings(read=lambda path, limit: read.append(path) or read_bytes(path, limit))
    assert (finding.code, read) == ("broken-citation", [])
    assert "outside the project" in finding.message
    assert raid.found(sources=[".."]) == []


def test_a_source_that_cannot_be_read(raid):
    Path("raid.md").write_bytes(b"%PDF-1.7 and no more")
    assert raid.found() == [("input", 'source "raid.md"')]


def test_each_file_cites_its_own_source(raid):
    raid.write("common/host.md", "# Dawn\n\nA turn lasts 5 minutes.")
    raid.write("common/host.rules", 'source "host.md"\ncite "Dawn"\nconst minutes = 4')
    raid.edit("raid.rules", "skip", 'use "common/host.rules"\nskip')
    assert raid.found() == [("number-mismatch", "const minutes = 4")]


@pytest.mark.parametrize(
    ("words", "rule", "agrees"),
    [
        ("Hold for six turns.", "const turns = 6", True),
        ("Hold for six turns.", "const turns = 7", False),
        ("Keep 2 inches away.", "const gap = 1", False),
        ("Roll 2D6.", "def roll = 3d6", False),
        ("Roll a D6.", "def roll = d8", False),
        ("Hold for D3+6 turns.", "def turns = d3 + 5", False),
        ("Hold for D3+6 turns.", "def turns = d3 + 6", True),
        ("Roll two dice and add them.", "def roll = d6 + d6", True),
        ("A D6 roll of 4 or more hits.", "def hits = d6 > 3", True),
        ("A D6 roll of 4 or more hits.", "def hits = d6 >= 3", False),
        ("A total over 10 is heard.", "def heard = 2d6 >= 11", True),
        ("A total over 10 is heard.", "def heard = 2d6 > 9", False),
        ("The table is 4' by 6'.", "field 48 by 72", True),
        ("The table is 4' by 6'.", "field 48 by 60", False),
        ("It is 4' wide for 2 or 3 players.", "const width = 12 * 4", True),
        ("A third keep 2 flags.", "const keep = third(gang)\nconst gang = 9\ndef third(n: 0..9) = n / 3", True),
        ("Half of 500 points.", "const share = 0.5 * 500", True),
        ("Stay within 8 inches (page 12).", "def stays(gap: real 0..68) = gap <= 8 and gap != 30", True),
        ("Stay within 8 inches.", "def stays(gap: real 0..68) = gap <= reach\nconst reach = 9", False),
        ("Scouts go first.", "const scouts = 4", True),
        ("Keep 2 inches away.", "ruling wider:\n    const gap = 3", True),
    ],
)
def test_numbers(project, words, rule, agrees):
    project.write("raid.md", f"# Rule\n\n{words}")
    project.write("raid.rules", f'source "raid.md"\ncite "Rule"\n{rule}')
    assert [code for code, _ in project.found()] == ([] if agrees else ["number-mismatch"])


def test_a_quotation_is_tied_to_its_sentence(raid):
    assert [(s.heading, s.number) for s in cited_by("apart")] == [("Crates", 3)]


def test_a_finding_shows_what_its_rule_cites(raid):
    raid.edit("raid.rules", "def wades = d6 > 6", "table wades on d6:\n    1..3 -> 0\n    6 -> 1")
    status, out = raid.run("check", "raid.rules", "--select", "gap")
    assert status == 1
    assert "Roll a D6 to wade." in out


MARKDOWN = """
    # The ford

    A wet tale.

    ## Dawn

    Dawn comes after 6 turns. The ford is 4 inches wide.

    ```rules
    const turns = 6
    const width = 4
    ```

    A wader moves 2 inches.

    ```rules
    skip "The ford": "Story only."
    const wade = 2
    ```
    """


def test_each_block_of_markdown_cites_the_prose_above_it(project):
    project.write("ford.md", MARKDOWN)
    assert project.found("ford.md") == []
    project.edit("ford.md", "wade = 2\n```", "wade = 4\n```\n\nNobody swims.")
    assert project.found("ford.md") == [("number-mismatch", "const wade = 4"), ("not-transcribed", "Nobody swims.")]


def test_markdown_can_be_confirmed(project):
    project.write("ford.md", MARKDOWN)
    assert project.run("confirm", "ford.md")[0] == 0
    project.edit("ford.md", "A wader moves", "A wader runs")
    assert project.found("ford.md") == [("changed-source", "A wader runs 2 inches.")]


def test_commands_take_source_folders_from_the_settings_file(raid):
    Path("shelf").mkdir()
    Path("raid.md").rename("shelf/raid.md")
    assert raid.run("confirm", "raid.rules")[0] == 2
    raid.write("ruleslawyer.toml", 'sources = ["shelf"]')
    assert (raid.run("confirm", "raid.rules")[0], raid.run("coverage", "raid.rules")[0]) == (0, 0)


def test_coverage_of_a_text(raid):
    status, out = raid.run("coverage", "raid.md")
    assert status == 0
    assert '"Dawn"\n   1  Roll a D6 to wade.\n   2  Dawn comes after six turns.\n' in out


def test_coverage_of_rules(raid):
    raid.edit("raid.rules", "1..2", "2")
    status, out = raid.run("coverage", "raid.rules", "--format", "json")
    sentences = [s for section in json.loads(out)["texts"][0]["sections"] for s in section["sentences"]]
    assert status == 0
    assert [(s["status"], s["rules"], s["skip"]) for s in sentences[:3]] == [
        ("skipped", [], "Story only."),
        ("open", [], None),
        ("cited", ["margin"], None),
    ]
    assert "4 sentences cited, 1 skipped, 1 not transcribed." in raid.run("coverage", "raid.rules")[1]


@pytest.mark.parametrize("command", ["coverage", "confirm"])
@pytest.mark.parametrize("first_line", ["", 'source "lost.md" optional'])
def test_commands_need_a_text(project, command, first_line):
    project.write("raid.rules", f"{first_line}\nconst margin = 3")
    assert project.run(command, "raid.rules")[0] == 2
    assert not Path("raid.rules.lock").exists()
