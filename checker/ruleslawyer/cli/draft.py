"""The `draft` command."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.english import counted
from ruleslawyer.findings import Refusal


def draft(
    text: Annotated[Path, typer.Argument(help="A .md, .txt, .html, .docx, .odt, .pdf, .tex, .typ or .adoc file.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="Where to write it, or - to print it. Default: beside TEXT."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    players: Annotated[
        int | None,
        typer.Option("--players", min=2, max=6, metavar="N", help="How many play. Default: as the text says."),
    ] = None,
) -> None:
    """Write a first .rules file from a text: its pieces, rounds, outcomes and tables, and a to-do for the rest."""
    from ruleslawyer.files import write_atomically
    from ruleslawyer.reports.text import printable
    from ruleslawyer.service import texts
    from ruleslawyer.service.workspace import Workspace
    from ruleslawyer.sources import is_inside, project_root

    path = out or text.with_suffix(".rules")
    written = texts.draft(
        Workspace(), text, path, players, _ask_players if sys.stdin.isatty() and sys.stdout.isatty() else None
    )
    if str(path) == "-":
        sys.stdout.write(written.text)
        return
    if path.exists() and path.samefile(text):
        raise Refusal.of_file(str(path), "The draft would replace its own text. Name another file with -o.")
    if os.path.lexists(path) and not force:
        raise Refusal.of_file(str(path), "This file exists. Name another with -o, or replace it with --force.")
    write_atomically(path, written.text.encode())
    kinds = ["outcome"] * bool(written.counts["outcome"]) + ["table", "constant", "to-do"]
    counts = ", ".join(counted(written.counts[kind], kind) for kind in kinds)
    elsewhere = "" if is_inside(text, (project_root(path),)) else f" --sources {shlex.quote(str(text.parent))}"
    print(printable(f"Wrote {path}: {counts}."))
    print(printable(f"Next: ruleslawyer check {shlex.quote(str(path))}{elsewhere}"))


def _ask_players() -> int:
    while not 2 <= (count := typer.prompt("The text does not say how many play. How many", default=2, type=int)) <= 6:
        print("Give a number from 2 to 6.")
    return int(count)
