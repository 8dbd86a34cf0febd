"""The `book` command."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import progress_line
from ruleslawyer.english import counted, listed

if TYPE_CHECKING:
    from ruleslawyer.service.book import Book


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def book(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Scenarios, or folders of them.")],
    outputs: Annotated[
        list[Path],
        typer.Option("--output", "-o", metavar="FILE", help="The book, as .html, .pdf or .md. May be repeated."),
    ],
    title: Annotated[str, typer.Option(metavar="TEXT", help="The title on the cover.", show_default=False)] = "",
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of a PDF's pages.")] = Paper.a4,
    errata: Annotated[bool, typer.Option("--errata", help="Print only the FAQ and the changes.")] = False,
    card: Annotated[bool, typer.Option("--card", help="Print each scenario as a mission card of one page.")] = False,
    report: Annotated[
        bool, typer.Option("--report", help="Print the designer's report: what is proved, open and not covered.")
    ] = False,
    with_source: Annotated[
        bool, typer.Option("--with-source", help="Print the source text, with the rulings' edits in place.")
    ] = False,
    as_written: options.AsWritten = False,
    values: options.Settings = None,
    board: options.BoardFile = None,
    sources: options.Sources = None,
    config: shared.ConfigFile = None,
    engine: shared.Engine = None,
    max_states: shared.MaxStates = None,
    timeout: shared.Timeout = None,
    jobs: shared.Jobs = None,
) -> None:
    """Print a clarified rulebook."""
    from ruleslawyer.service import book as service
    from ruleslawyer.service.workspace import Workspace

    flags = {"--errata": errata, "--card": card, "--report": report, "--with-source": with_source}
    if len(given := [flag for flag, is_given in flags.items() if is_given]) > 1:
        raise typer.BadParameter(f"It cannot be used with {given[1]}.", param_hint=given[0])
    workspace = Workspace.configured(
        config, as_written=as_written, values=options.parse_settings(values), board=board, sources=sources,
        engine=engine, max_states=max_states, timeout=timeout, jobs=jobs,
    )  # fmt: skip
    with progress_line() as progress:
        made = service.book(
            workspace, paths, outputs, title=title, paper=paper.value, with_source=with_source, progress=progress,
            form="errata" if errata else "card" if card else "report" if report else "rules",
        )  # fmt: skip
    _tell(made, outputs)
    raise typer.Exit(int(bool(made.unsettled)))


def _tell(made: "Book", outputs: Sequence[Path]) -> None:
    from ruleslawyer.reports.text import printable

    for warning in made.warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)
    sizes = f"{counted(len(made.editions), 'scenario')}, {counted(made.clarifications, 'clarification')}"
    lines = [f"Wrote {listed(map(str, outputs))}: {sizes}."]
    for name, findings in made.unsettled.items():
        doubts = sum(finding.code == "inconclusive" for finding in findings)
        counts = {"open question": len(findings) - doubts, "unfinished check": doubts}
        left = listed(counted(number, noun) for noun, number in counts.items() if number)
        lines.append(f"{name} has {left}, which the book lists. `ruleslawyer check` shows how to mend that.")
    print(printable("\n".join(lines)))
