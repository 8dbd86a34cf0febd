"""Giving findings their ready rulings."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ruleslawyer.findings import REFUSALS, Finding, Fix, Report
from ruleslawyer.project.jobs import try_fixes
from ruleslawyer.project.run import CheckedFile
from ruleslawyer.project.settings import Settings
from ruleslawyer.project.workers import Workers


def with_fixes(
    report: Report,
    wanted: Sequence[Finding],
    files: Sequence[CheckedFile],
    settings: Settings,
    workers: Workers,
    tried: Callable[[Finding, Sequence[Fix]], None] | None = None,
) -> Report:
    """With `--as-written`, a file that has rulings gets none: they are its answers. `tried` is told each as it ends."""
    work = {}
    for finding in (finding for finding in wanted if finding.question and finding.code not in REFUSALS):
        having = [file for file in files if file.opened and finding in file.report.findings]
        file = min(having, key=lambda file: str(file.path) != finding.file, default=None)
        if file and file.opened and not (settings.as_written and file.opened.has_rulings):
            every = file.report.findings + file.report.accepted
            known = {(each.code, subject) for each in every for subject in (each.subject, *each.also)}
            is_large = any(part.later for part in file.parts)
            work[id(finding)] = file.job(try_fixes, file.opened, finding, known, is_large, settings=settings)
    asked = [finding for finding in wanted if id(finding) in work]

    def arrived(number: int, done: object) -> None:
        if tried:
            tried(asked[number], own if isinstance(own := getattr(done, "result", ()), tuple) else ())

    results = workers.run([*work.values()], arrived=arrived)
    fixes = {key: getattr(done, "result", ()) for key, done in zip(work, results, strict=True)}
    findings = (replace(f, fixes=own) if isinstance(own := fixes.get(id(f)), tuple) else f for f in report.findings)
    return replace(report, findings=tuple(findings))
