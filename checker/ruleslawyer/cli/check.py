"""The `check` command."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import console, print_json, print_utf8, progress_line
from ruleslawyer.english import counted
from ruleslawyer.findings import Refusal, Report

if TYPE_CHECKING:
    from ruleslawyer.project.config import Config
    from ruleslawyer.project.settings import Settings


class ReportFormat(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"
    github = "github"
    junit = "junit"
    html = "html"


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Rules files, prose files and folders. [default: this folder]"),
    ] = None,
    as_written: options.AsWritten = False,
    values: options.Settings = None,
    board: options.BoardFile = None,
    sources: options.Sources = None,
    format_: Annotated[ReportFormat, typer.Option("--format", help="How to print the report.")] = ReportFormat.text,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
    select: shared.Select = None,
    ignore: shared.Ignore = None,
    fail_on: shared.FailOn = None,
    baseline: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Known findings, which do not count. [default: ruleslawyer-baseline.json]"),
    ] = None,
    write_baseline: Annotated[
        bool, typer.Option("--write-baseline", help="Record today's findings as known, so that only new ones count.")
    ] = False,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Report known findings too.")] = False,
    config: shared.ConfigFile = None,
    engine: shared.Engine = None,
    max_states: shared.MaxStates = None,
    timeout: shared.Timeout = None,
    jobs: shared.Jobs = None,
) -> None:
    """Find the faults of rules files, prose files and folders of both."""
    if write_baseline and (watch or no_baseline):
        raise typer.BadParameter("It cannot be used with --watch or --no-baseline.", param_hint="--write-baseline")

    def run() -> _Run:
        try:
            found = shared.configured(
                config, select, ignore, as_written=as_written, values=options.parse_settings(values), board=board,
                sources=sources, fail_on=fail_on, baseline=baseline, engine=engine, max_states=max_states,
                timeout=timeout, jobs=jobs,
            )  # fmt: skip
        except Refusal as refusal:
            from ruleslawyer.project.settings import Settings

            return _Run(Report(refusal.findings), Settings(), (), {Path(finding.file) for finding in refusal.findings})
        return _checked(paths or found.paths or [Path()], found, not no_baseline, write_baseline)

    if watch:
        _keep_checking(run, format_)
    from ruleslawyer.project.selection import exit_status

    done = run()
    _print(done.report, done.settings, format_)
    raise typer.Exit(exit_status(done.report.findings, done.settings.fail_on))


@dataclass(frozen=True)
class _Run:
    report: Report
    settings: "Settings"
    paths: Sequence[Path]
    consulted: set[Path]


def _checked(paths: Sequence[Path], config: "Config", use_baseline: bool, write: bool) -> _Run:
    from ruleslawyer.project import baseline
    from ruleslawyer.project.run import check_and_list
    from ruleslawyer.project.selection import selected

    settings = config.settings
    place = settings.baseline or baseline.usual_place(config)
    consulted = {path for path in (place, config.file, settings.board) if path}
    try:
        is_due = use_baseline and (place.exists() or (settings.baseline and not write))
        known = baseline.read_baseline(place) if is_due else None
        with progress_line() as progress:
            report, read = check_and_list(paths, settings, progress)
        report, consulted = selected(report, settings), consulted | read
        if write:
            known = baseline.write_baseline(place, report, settings)
            print(f"{place} now lists {counted(len(known.entries), 'known finding')}.", file=sys.stderr)
        if known:
            report = baseline.apply_baseline(report, known, settings)
    except Refusal as refusal:
        report = Report(refusal.findings)
    return _Run(report, settings, paths, consulted)


def _keep_checking(run: Callable[[], _Run], format_: ReportFormat) -> NoReturn:
    import time

    from ruleslawyer.project.walk import find_files
    from ruleslawyer.project.watch import wait_for_change

    while True:
        began, done = time.time_ns(), run()
        if format_ == ReportFormat.text:
            console().clear()
        _print(done.report, done.settings, format_)
        sys.stdout.flush()
        print(f"Checked at {time.strftime('%H:%M:%S')}. Watching for changes; Ctrl-C stops.", file=sys.stderr)

        def listing(done: _Run = done) -> set[Path]:
            found = find_files(done.paths, done.settings)
            return {*found.files, *found.folders, *done.consulted}

        wait_for_change(listing, began)


def _print(report: Report, settings: "Settings", format_: ReportFormat) -> None:
    match format_:
        case ReportFormat.text:
            from ruleslawyer.reports.text import print_report

            print_report(report, console(), shared.replay_flags(settings))
        case ReportFormat.json:
            from ruleslawyer.reports.json import report_json

            print_json(report_json(report))
        case ReportFormat.sarif:
            from ruleslawyer.reports.sarif import report_sarif

            print_json(report_sarif(report))
        case ReportFormat.github:
            from ruleslawyer.reports.github import report_github

            print_utf8(report_github(report))
        case ReportFormat.junit:
            from ruleslawyer.reports.junit import report_junit

            print_utf8(report_junit(report))
        case ReportFormat.html:
            from ruleslawyer.book.report import report_html
            from ruleslawyer.project.jobs import load_scenario

            print_utf8(report_html(report, lambda name: load_scenario(Path(name), settings)))
