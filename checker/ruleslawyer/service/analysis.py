"""Checking the files of a workspace."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from threading import Event
from typing import Literal

from ruleslawyer import clock
from ruleslawyer.findings import Finding, Fix, Refusal, Report
from ruleslawyer.nodes import record
from ruleslawyer.project import baseline as baselines
from ruleslawyer.project.offering import with_fixes
from ruleslawyer.project.run import CheckedFile, check_files
from ruleslawyer.project.selection import exit_status, selected
from ruleslawyer.project.walk import find_files
from ruleslawyer.project.watch import wait_for_change
from ruleslawyer.project.workers import Workers
from ruleslawyer.reports.ids import finding_ids
from ruleslawyer.service.workspace import Progress, Workspace


@record
class Analysis:
    workspace: Workspace
    report: Report
    paths: tuple[Path, ...] = ()
    consulted: frozenset[Path] = frozenset()
    """Every file that was read, or looked for."""
    written: baselines.Baseline | None = None
    files: Sequence[CheckedFile] = ()

    @classmethod
    def of_refusal(cls, refusal: Refusal) -> "Analysis":
        """For settings that could not be read."""
        return cls(Workspace(), Report(refusal.findings), (), frozenset(Path(f.file) for f in refusal.findings))

    @property
    def status(self) -> int:
        settings = self.workspace.settings
        falls_short = settings.strict and any(check.verdict == "bounded" for check in self.report.checks)
        return max(exit_status(self.report.findings, settings.fail_on), int(falls_short))

    def wait_until_stale(self, since_ns: int) -> None:
        """Returns once a file on which it depends has been saved."""

        def listing() -> set[Path]:
            found = find_files(self.paths, self.workspace.settings)
            return {*found.files, *found.folders, *self.consulted}

        wait_for_change(listing, since_ns)


def analyse(
    workspace: Workspace,
    paths: Iterable[Path] | None = None,
    *,
    baseline: Literal["use", "write", "ignore"] = "use",
    fixes_for: Callable[[Report], Sequence[Finding]] | None = None,
    progress: Progress = None,
    found: Callable[[Finding], None] | None = None,
    tried: Callable[[Finding, Sequence[Fix]], None] | None = None,
    cancel: Event | None = None,
) -> Analysis:
    """A file that cannot be used gives a finding. Raises `clock.Cancelled` soon after `cancel` is set.

    `found` is told each finding once, as soon as no later work can withdraw it. The report may yet word it better.
    `fixes_for` picks the findings that get ready rulings. Each is tried, so it should pick only those that are shown.
    `tried` is told the rulings of each as soon as they are known.
    """
    settings, named = workspace.settings, workspace.or_default(paths)
    place = settings.baseline or baselines.usual_place(workspace.settings_file)
    consulted = {path for path in (place, workspace.settings_file, settings.board) if path}
    known = written = None
    files: list[CheckedFile] = []
    told: set[str] = set()

    def tell(settled: Report) -> None:
        findings = selected(settled, settings).findings
        for finding, name in zip(findings, finding_ids(findings), strict=True):
            if found and name not in told:
                told.add(name)
                found(finding)

    try:
        if baseline != "ignore" and (place.exists() or (settings.baseline and baseline == "use")):
            known = baselines.read_baseline(place)
            told.update(entry.id for entry in known.entries)
        with clock.cancelled_by(cancel), Workers(settings.jobs, settings.timeout, progress) as workers:
            report, files = check_files(named, settings, workers, tell if found and baseline != "write" else None)
            report, consulted = selected(report, settings), consulted.union(*(file.consulted for file in files))
            if baseline == "write":
                known = written = baselines.write_baseline(place, report, settings)
            if known:
                report = baselines.apply_baseline(report, known, settings)
            if found:
                tell(report)
            if fixes_for:
                report = with_fixes(report, fixes_for(report), files, settings, workers, tried)
    except Refusal as refusal:
        report = Report(refusal.findings)
        tell(report)
    return Analysis(workspace, report, named, frozenset(consulted), written, files)


def as_page(analysis: Analysis) -> str:
    """The report as HTML, with each witness drawn."""
    from ruleslawyer.book.report import report_html
    from ruleslawyer.project.loading import load_scenario

    return report_html(analysis.report, lambda name: load_scenario(Path(name), analysis.workspace.settings))
