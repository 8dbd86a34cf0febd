"""The `board` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli.console import console, print_json, print_utf8
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import Refusal, Report

if TYPE_CHECKING:
    from ruleslawyer.interpreter.board_figures import BoardFigures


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
) -> None:
    """Show each board's longest path and routes."""
    from ruleslawyer.interpreter.board_figures import map_figures
    from ruleslawyer.reports.boards import boards_json, print_boards

    if svg and str(svg) != "-" and svg.suffix.lower() != ".svg":
        raise typer.BadParameter(f"{svg} should end in .svg.", param_hint="--svg")
    if file.suffix.lower() != ".map":
        boards = _of_scenario(file, as_written, options.parse_settings(settings), board_file, tuple(sources or ()))
    elif settings or board_file:
        raise typer.BadParameter("--set and --board go with a .rules file, not with a .map file.")
    else:
        boards = [map_figures(file)]
    if svg and str(svg) != "-":
        write_atomically(svg, _drawn(boards).encode())
    if str(svg) == "-":
        print_utf8(_drawn(boards))
    elif output_format is options.TextOrJson.json:
        print_json(boards_json(boards))
    else:
        print_boards(boards, console())
    raise typer.Exit(Report(tuple(finding for figures in boards for finding in figures.findings)).status)


def _drawn(boards: "list[BoardFigures]") -> str:
    from ruleslawyer.book.scenes import boards_svg

    return boards_svg(boards)


def _of_scenario(
    file: Path, as_written: bool, settings: dict[str, str], board_file: Path | None, sources: tuple[Path, ...]
) -> "list[BoardFigures]":
    from ruleslawyer.interpreter.board_figures import scenario_figures
    from ruleslawyer.interpreter.pinning import pin
    from ruleslawyer.typecheck.load import load

    scenario = load(file, as_written=as_written, sources=sources)
    boards = list(scenario_figures(scenario, pin(scenario, settings, board_file)))
    if not boards:
        raise Refusal.of_file(str(file), "These rules have no board. Add a `board`, or name a map with --board.")
    return boards
