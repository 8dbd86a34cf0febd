"""The `check` command."""

import os
import sys
import time
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import console, print_json, print_utf8, progress_line
from ruleslawyer.english import counted
from ruleslawyer.findings import Finding, Refusal, Report

if TYPE_CHECKING:
    from ruleslawyer.service.analysis import Analysis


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
    every: Annotated[bool, typer.Option("--all", help="Tell every finding in full, not only the gravest.")] = False,
    no_fixes: Annotated[
        bool, typer.Option("--no-fixes", help="Offer no ready rulings, which saves trying them.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a copy of the Word document, with the findings as comments."),
    ] = None,
    select: shared.Select = None,
    ignore: shared.Ignore = None,
    fail_on: shared.FailOn = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if anything is checked only up to some size.")] = False,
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
    from ruleslawyer.service.analysis import Analysis, analyse
    from ruleslawyer.service.workspace import Workspace

    if write_baseline and (watch or no_baseline):
        raise typer.BadParameter("It cannot be used with --watch or --no-baseline.", param_hint="--write-baseline")

    def shown(report: Report) -> list[Finding]:
        if no_fixes or format_ not in (ReportFormat.text, ReportFormat.json):
            return []
        findings = list(report.findings)
        if format_ == ReportFormat.text:
            from ruleslawyer.reports.text import told_in_full

            findings = told_in_full(report, every)
        return [finding for finding in findings if finding.severity != "note"]

    if annotate and watch:
        raise typer.BadParameter("It cannot be used with --watch.", param_hint="--annotate")

    def run() -> Analysis:
        try:
            workspace = Workspace.configured(
                config, select or (), ignore or (), as_written=as_written, values=options.parse_settings(values),
                board=board, sources=sources, fail_on=fail_on, strict=strict, baseline=baseline, engine=engine,
                max_states=max_states, timeout=timeout, jobs=jobs,
            )  # fmt: skip
        except Refusal as refusal:
            return Analysis.of_refusal(refusal)
        found: list[Finding] = []
        with progress_line(found) as progress:
            return analyse(
                workspace, paths, baseline="write" if write_baseline else "ignore" if no_baseline else "use",
                fixes_for=shown, progress=progress, found=found.append if progress else None,
            )  # fmt: skip

    if watch:
        _keep_checking(run, format_, every)
    done = run()
    if known := done.written:
        print(f"{known.source.name} now lists {counted(len(known.entries), 'known finding')}.", file=sys.stderr)
    if annotate and done.status != 2:
        from ruleslawyer.reports.text import printable
        from ruleslawyer.service import mending

        comments = counted(mending.annotate(done, annotate), "comment")
        print(printable(f"Wrote {annotate}, with {comments}."), file=sys.stderr)
    _print(done, format_, every)
    raise typer.Exit(done.status)


def _keep_checking(run: "Callable[[], Analysis]", format_: ReportFormat, every: bool) -> NoReturn:
    while True:
        began, done = time.time_ns(), run()
        if format_ == ReportFormat.text:
            console().clear()
        _print(done, format_, every)
        sys.stdout.flush()
        print(f"Checked at {time.strftime('%H:%M:%S')}. Watching for changes; Ctrl-C stops.", file=sys.stderr)
        done.wait_until_stale(began)


def _print(analysis: "Analysis", format_: ReportFormat, every: bool) -> None:
    report = analysis.report
    match format_:
        case ReportFormat.text:
            from ruleslawyer.reports.text import print_report

            print_report(report, console(), analysis.workspace.replay_flags, every=every)
        case ReportFormat.json:
            from ruleslawyer.reports.json import report_json

            print_json(report_json(report))
        case ReportFormat.sarif:
            from ruleslawyer.reports.sarif import report_sarif

            print_json(report_sarif(report))
        case ReportFormat.github:
            from ruleslawyer.reports.github import job_summary, report_github

            print_utf8(report_github(report))
            if page := os.environ.get("GITHUB_STEP_SUMMARY"):
                with open(page, "a", encoding="utf-8") as file:
                    file.write(job_summary(report))
        case ReportFormat.junit:
            from ruleslawyer.reports.junit import report_junit

            print_utf8(report_junit(report))
        case ReportFormat.html:
            from ruleslawyer.service.analysis import as_page

            print_utf8(as_page(analysis))
