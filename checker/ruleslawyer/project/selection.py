"""Which findings are shown, and which make a run fail."""

from collections.abc import Iterable
from dataclasses import replace

from ruleslawyer.english import did_you_mean
from ruleslawyer.findings import REFUSALS, SEVERITIES, Finding, Report
from ruleslawyer.project.settings import THRESHOLDS, Settings

ONLY_IF_SELECTED = ("vague", "repeated-sentence")
"""In real rulebooks these are more often wrong than right."""


def parse_codes(texts: Iterable[str]) -> tuple[str, ...]:
    """Each text holds codes between commas. Raises `ValueError` with a sentence."""
    codes = tuple(code for text in texts for code in text.replace(",", " ").split())
    for code in codes:
        if code in REFUSALS:
            raise ValueError(f"`{code}` is always reported, since it means that a file was not checked.")
        if code not in SEVERITIES:
            raise ValueError(f"No finding has the code `{code}`.{did_you_mean(code, SEVERITIES)}")
    return codes


def is_selected(code: str, settings: Settings) -> bool:
    """`inconclusive` may hide a finding that was selected, so only `--ignore` leaves it out."""
    if code in settings.ignore:
        return False
    return code in (*settings.select, *REFUSALS, "inconclusive") if settings.select else code not in ONLY_IF_SELECTED


def selected(report: Report, settings: Settings) -> Report:
    def is_shown(finding: Finding) -> bool:
        return is_selected(finding.code, settings) and (not finding.is_quiet or finding.code in settings.select)

    return replace(
        report,
        findings=tuple(filter(is_shown, report.findings)),
        checks=tuple(check for check in report.checks if is_selected(check.code, settings)),
        accepted=tuple(filter(is_shown, report.accepted)),
    )


def exit_status(findings: Iterable[Finding], fail_on: str) -> int:
    failing = THRESHOLDS[THRESHOLDS.index(fail_on) :]
    return max((2 if f.code in REFUSALS else int(f.severity in failing) for f in findings), default=0)
