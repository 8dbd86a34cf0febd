"""The last lines of a report: what was found, what was left out, and how sure the checks are."""

from collections import Counter
from collections.abc import Iterator

from ruleslawyer.english import counted, listed
from ruleslawyer.explain.bounds import searched_text
from ruleslawyer.explain.questions import topics_of
from ruleslawyer.findings import Report

_MOST_UNREAD = 10


def summary(report: Report) -> list[str]:
    severities = Counter(finding.severity for finding in report.findings)
    found = [
        counted(severities[severity], severity) for severity in ("error", "warning", "note") if severities[severity]
    ]
    where = f" in {counted(len(report.files), 'file')}" if report.files else ""
    intended = len(report.accepted) - report.known
    accepted = f"; {intended:,} more accepted as intended" if intended else ""
    known = f"; {counted(report.known, 'known finding')} in the baseline, not counted" if report.known else ""
    clean = "No new faults" if report.known else "No faults found"
    lines = [f"{listed(found) if found else clean}{where}{accepted}{known}."]
    if unread := [*report.unread[:_MOST_UNREAD]]:
        unread += [f"{len(report.unread) - len(unread):,} more"] if len(report.unread) > len(unread) else []
        lines.append(f"Not read: {listed(unread)}. Name one to see why.")
    if report.checks:
        verdicts = Counter(check.verdict for check in report.checks)
        bounded = f"{verdicts['bounded']:,} bounded, " if verdicts["bounded"] else ""
        lines.append(
            f"{counted(len(report.checks), 'check')}: {verdicts['proved']:,} proved, {verdicts['failed']:,} failed, "
            f"{bounded}{verdicts['sampled']:,} only sampled, {verdicts['inconclusive']:,} left open."
        )
    return [*lines, *_bounded_lines(report)]


def _bounded_lines(report: Report) -> Iterator[str]:
    bounded = [check for check in report.checks if check.verdict == "bounded"]
    for file in dict.fromkeys(check.file for check in bounded):
        own = [check for check in bounded if check.file == file]
        where = f" in {file}" if report.files[1:] else ""
        searched = next((searched_text(check.searched) for check in own if check.searched), "")
        yield f"Bounded{where}: no fault was found, but there is no proof, for {topics_of(own)}. {searched}".strip()
