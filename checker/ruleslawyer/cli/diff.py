"""The `diff` command."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import console, print_json, print_utf8, progress_line
from ruleslawyer.findings import Refusal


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
    from ruleslawyer.service import comparison as service
    from ruleslawyer.service.workspace import Workspace

    if against is None and len(paths or ()) != 2:
        raise typer.BadParameter("Name the old and the new file, or compare with the last commit: --against HEAD.")
    workspace = Workspace()
    try:
        workspace = Workspace.configured(
            config, select or (), ignore or (), as_written=as_written, values=options.parse_settings(values),
            board=board, sources=sources, fail_on=fail_on, engine=engine, max_states=max_states, timeout=timeout,
            jobs=jobs,
        )  # fmt: skip
        with progress_line() as progress:
            comparison = service.compare(workspace, paths, against, progress)
    except Refusal as refusal:
        comparison = service.not_compared(refusal)
    match format_:
        case DiffFormat.text:
            service.show(comparison, workspace, console())
        case DiffFormat.json:
            print_json(service.as_json(comparison))
        case DiffFormat.markdown:
            print_utf8(service.as_markdown(comparison))
    raise typer.Exit(service.status_of(comparison, workspace))
