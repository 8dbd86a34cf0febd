"""The `draft` command."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import typer

from ruleslawyer.english import counted
from ruleslawyer.findings import Refusal

_Ground: TypeAlias = Literal["areas", "tiles", "inches"]
_GROUNDS: dict[str, _Ground] = {"a": "areas", "t": "tiles", "i": "inches"}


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
    on: Annotated[
        _Ground | None,
        typer.Option("--on", metavar="areas|tiles|inches", help="What it is played on. Default: as the text says."),
    ] = None,
) -> None:
    """Write a first .rules file from a text: its pieces, rounds, outcomes and tables, and a to-do for the rest."""
    from ruleslawyer.files import write_atomically
    from ruleslawyer.reports.text import printable
    from ruleslawyer.service import texts
    from ruleslawyer.service.workspace import Workspace
    from ruleslawyer.sources import is_inside, project_root

    path = out or text.with_suffix(".rules")
    questions = (_ask_players, _ask_ground) if sys.stdin.isatty() and sys.stdout.isatty() else (None, None)
    written = texts.draft(Workspace(), text, path, players, on, *questions)
    if str(path) == "-":
        sys.stdout.write(written.text)
        return
    if path.exists() and path.samefile(text):
        raise Refusal.of_file(str(path), "The draft would replace its own text. Name another file with -o.")
    if os.path.lexists(path) and not force:
        raise Refusal.of_file(str(path), "This file exists. Name another with -o, or replace it with --force.")
    write_atomically(path, written.text.encode())
    kinds = [*(kind for kind in ("outcome", "table", "constant") if written.counts[kind]), "to-do"]
    counts = ", ".join(counted(written.counts[kind], kind) for kind in kinds)
    elsewhere = "" if is_inside(text, (project_root(path),)) else f" --sources {shlex.quote(str(text.parent))}"
    game = f"a game {'in' if written.ground == 'inches' else 'on'} {written.ground}, with " if written.ground else ""
    print(printable(f"Wrote {path}: {game}{counts}."))
    print(printable(f"Next: ruleslawyer check {shlex.quote(str(path))}{elsewhere}"))


def _ask_players() -> int:
    question = "The text does not say how many play. How many"
    while (count := typer.prompt(question, default="2").strip()) not in ("2", "3", "4", "5", "6"):
        print("Type a figure from 2 to 6.")
    return int(count)


def _ask_ground() -> _Ground:
    question = "The text does not say what it is played on. Is it areas, tiles or inches"
    while (letter := typer.prompt(question, default="areas").strip().lower()[:1]) not in _GROUNDS:
        print("Type one of those three words.")
    return _GROUNDS[letter]
