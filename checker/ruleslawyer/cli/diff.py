"""The `diff` command."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import console, print_json, print_utf8, progress_line
from ruleslawyer.findings import Refusal
from ruleslawyer.sources import Span

if TYPE_CHECKING:
    from ruleslawyer.diff.changes import Comparison
    from ruleslawyer.project.settings import Settings


class DiffFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


def diff(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="OLD NEW", help="Two files or two folders; with --against, any number of either."),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="GIT_REF", help="Take the old side from this commit, branch or tag.")
    ] = None,
    as_written: options.AsWritten = False,
    values: options.Settings = None,
    board: options.BoardFile = None,
    sources: options.Sources = None,
    format_: Annotated[DiffFormat, typer.Option("--format", help="How to print the report.")] = DiffFormat.text,
    select: shared.Select = None,
    ignore: shared.Ignore = None,
    fail_on: shared.FailOn = None,
    config: shared.ConfigFile = None,
    engine: shared.Engine = None,
    max_states: shared.MaxStates = None,
    timeout: shared.Timeout = None,
    jobs: shared.Jobs = None,
) -> None:
    """Say what an edit changes in play, and which findings it brings or mends."""
    from ruleslawyer.diff.changes import Change, Comparison
    from ruleslawyer.project.selection import exit_status
    from ruleslawyer.project.settings import Settings

    if against is None and len(paths or ()) != 2:
        raise typer.BadParameter("Name the old and the new file, or compare with the last commit: --against HEAD.")
    settings = Settings()
    try:
        found = shared.configured(
            config, select, ignore, as_written=as_written, values=options.parse_settings(values), board=board,
            sources=sources, fail_on=fail_on, engine=engine, max_states=max_states, timeout=timeout, jobs=jobs,
        )  # fmt: skip
        settings = found.settings
        comparison = _compared(paths or list(found.paths) or [Path()], against, settings)
    except Refusal as refusal:
        first = refusal.findings[0]
        unknown = Change(first.file, "Nothing was compared.", Span.of_file(first.file), "unknown")
        comparison = Comparison((unknown,), new_findings=refusal.findings)
    status = exit_status(comparison.new_findings, settings.fail_on)
    match format_:
        case DiffFormat.text:
            from ruleslawyer.diff.as_text import print_comparison

            print_comparison(comparison, console(), shared.replay_flags(settings), fails=bool(status))
        case DiffFormat.json:
            from ruleslawyer.diff.as_json import comparison_json

            print_json(comparison_json(comparison))
        case DiffFormat.markdown:
            from ruleslawyer.diff.as_markdown import comparison_markdown

            print_utf8(comparison_markdown(comparison))
    raise typer.Exit(status)


def _compared(paths: list[Path], against: str | None, settings: "Settings") -> "Comparison":
    from ruleslawyer.diff.changes import Both
    from ruleslawyer.diff.files import compare_files
    from ruleslawyer.diff.git import Revision
    from ruleslawyer.diff.pairing import pairs_against, pairs_on_disk

    if against is None:
        pairs, old_settings = pairs_on_disk(Both(*paths), settings), settings
    else:
        revision = Revision.find(against, paths[0])
        pairs, old_settings = pairs_against(revision, paths, settings), replace(settings, read=revision.read)
    with progress_line() as progress:
        return compare_files(pairs, Both(old_settings, settings), progress, named=paths, old_must_load=against is None)
