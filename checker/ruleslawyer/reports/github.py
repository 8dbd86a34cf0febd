"""Findings as the workflow commands from which GitHub Actions makes annotations."""

from ruleslawyer.findings import Finding, Report
from ruleslawyer.reports.ids import repository_path
from ruleslawyer.reports.plain import in_full, printable

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}


def report_github(report: Report) -> str:
    return "".join(f"{_annotation(finding)}\n" for finding in report.findings)


def _annotation(finding: Finding) -> str:
    span = finding.span
    properties: dict[str, object] = {"file": repository_path(finding.file), "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:
        properties |= {"col": span.column, "endColumn": span.end_column}
    properties["title"] = f"{finding.code}: {finding.subject}" if finding.subject else finding.code
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    return f"::{_COMMANDS[finding.severity]} {listed}::{_data(in_full(finding))}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
