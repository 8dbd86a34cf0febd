"""Findings for GitHub Actions: the workflow commands that make annotations, and the summary of the job."""

import re

from ruleslawyer.findings import Finding, Report
from ruleslawyer.reports.ids import checkout_path
from ruleslawyer.reports.plain import in_full, printable
from ruleslawyer.reports.ranking import ranked
from ruleslawyer.reports.summary import summary

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_LONGEST_ANNOTATION = 4_096
_LONGEST_SUMMARY = 800_000
"""In bytes. GitHub drops a summary of more than 1 MiB, and a comparison may follow in the same one."""


def report_github(report: Report) -> str:
    """A step keeps ten annotations of each level, so the gravest come first."""
    return "".join(f"{_annotation(finding)}\n" for finding in ranked(report.findings))


def job_summary(report: Report) -> str:
    """Every finding, as Markdown."""
    lines, size = ["## Rules check", "", summary(report)[0], ""], 0
    for number, finding in enumerate(ranked(report.findings)):
        text = printable(f"{checkout_path(finding.file)}:{finding.line}: {in_full(finding)}")
        size += len(text.encode()) + 200
        if size > _LONGEST_SUMMARY:
            lines.append(f"There is no room for the other {len(report.findings) - number:,}.")
            break
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
        lines += [f"**{finding.severity}: {finding.code}**", f"{fence}text", text, fence, ""]
    return "\n".join(lines) + "\n"


def _annotation(finding: Finding) -> str:
    span = finding.span
    properties: dict[str, object] = {"file": checkout_path(finding.file), "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:
        properties |= {"col": span.column, "endColumn": span.end_column}
    properties["title"] = f"{finding.code}: {finding.subject}" if finding.subject else finding.code
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    text, rest = in_full(finding), "\n... The summary of the job has the rest."
    if len(text) > _LONGEST_ANNOTATION:
        text = text[: _LONGEST_ANNOTATION - len(rest)] + rest
    return f"::{_COMMANDS[finding.severity]} {listed}::{_data(text)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
