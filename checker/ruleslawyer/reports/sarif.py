"""Findings as SARIF 2.1.0, in the form that GitHub's code scanning reads."""

from importlib.metadata import version
from urllib.parse import quote

from ruleslawyer.findings import REFUSALS, SEVERITIES, Finding, Json, Report
from ruleslawyer.reports.explanations import explanation
from ruleslawyer.reports.ids import checkout_path, finding_ids
from ruleslawyer.reports.plain import in_full
from ruleslawyer.sources import Span

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
FINGERPRINT = "ruleslawyerFinding/v1"


def report_sarif(report: Report) -> Json:
    """Accepted findings are left out, since GitHub ignores `suppressions`."""
    codes = sorted({finding.code for finding in report.findings})
    named = zip(report.findings, finding_ids(report.findings), strict=True)
    driver: Json = {"name": "ruleslawyer", "version": version("ruleslawyer"), "rules": [_rule(code) for code in codes]}
    run: Json = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": not any(code in REFUSALS for code in codes)}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, name, codes.index(finding.code)) for finding, name in named],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> Json:
    about = explanation(code)
    return {
        "id": code,
        "shortDescription": {"text": about.title},
        "fullDescription": {"text": about.summary},
        "help": {"text": about.text, "markdown": about.text},
        "defaultConfiguration": {"level": SEVERITIES[code]},
    }


def _result(finding: Finding, name: str, rule_index: int) -> Json:
    result: dict[str, Json] = {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(in_full(finding)),
        "locations": [{"physicalLocation": _place(finding.span)}],
        # GitHub reads only the second, and would otherwise make it from the line's text.
        "partialFingerprints": {FINGERPRINT: name, "primaryLocationLineHash": f"{name}:1"},
        "properties": {"subject": finding.subject},
    }
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, "physicalLocation": _place(label.span), "message": _message(label.text)}
            for number, label in enumerate(finding.related, 1)
        ]
    return result


def _message(text: str) -> Json:
    """In SARIF `[words](target)` is a link and `{0}` a placeholder, and a writer's words must become neither."""
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _place(span: Span) -> Json:
    region: Json = {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    uri = quote(checkout_path(span.source.name), errors="surrogateescape")
    return {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}
