"""The `board` command."""

from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli.console import console, print_json, print_utf8, progress_line
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import Report


def board(
    file: Annotated[Path, typer.Argument(help="A .rules file with boards, or a .map file.")],
    as_written: options.AsWritten = False,
    settings: options.Settings = None,
    board_file: options.BoardFile = None,
    sources: options.Sources = None,
    output_format: options.Format = options.TextOrJson.text,
    svg: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also draw the boards in this .svg file. With -, print only that."),
    ] = None,
    timeout: options.Deadline = None,
) -> None:
    """Show each board's longest path and routes."""
    from ruleslawyer.reports.boards import boards_json, print_boards
    from ruleslawyer.service import boards as service
    from ruleslawyer.service.workspace import Workspace

    if svg and str(svg) != "-" and svg.suffix.lower() != ".svg":
        raise typer.BadParameter(f"{svg} should end in .svg.", param_hint="--svg")
    workspace = Workspace.of(
        as_written=as_written, values=options.parse_settings(settings), board=board_file, sources=sources,
        timeout=timeout,
    )  # fmt: skip
    with progress_line() as progress:
        boards = service.boards(workspace, file, progress)
    if svg and str(svg) != "-":
        write_atomically(svg, service.drawn(boards).encode())
    if str(svg) == "-":
        print_utf8(service.drawn(boards))
    elif output_format is options.TextOrJson.json:
        print_json(boards_json(boards))
    else:
        print_boards(boards, console())
    raise typer.Exit(Report(tuple(finding for figures in boards for finding in figures.findings)).status)
