"""`ruleslawyer new`."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.files import write_atomically
from ruleslawyer.findings import Refusal


class Kind(StrEnum):
    plain = "plain"
    hold_objectives = "hold-objectives"
    carry_loot = "carry-loot"
    escort = "escort"
    break_through = "break-through"
    last_one_standing = "last-one-standing"


def new(
    name: Annotated[str, typer.Argument(help="What to call it. The file is NAME.rules.")],
    kind: Annotated[
        Kind | None,
        typer.Option(case_sensitive=False, help="What it is about. A plain one has no pieces."),
    ] = None,
) -> None:
    """Write a small working scenario to start from."""
    from ruleslawyer.service.bundled import starter

    path = Path(name if name.lower().endswith(".rules") else f"{name}.rules")
    if not path.name[: -len(".rules")].strip(". "):
        raise typer.BadParameter("Give the scenario a name, such as night-raid.")
    if path.exists() or path.is_symlink():
        raise Refusal.of_file(str(path), "This file is there already, and was left as it is. Pick another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, starter(path.stem, kind or Kind.plain).encode())
    word = shlex.quote(str(path))
    print(f"Wrote {path}. Open it in any text editor, then try:")
    figures = f"odds {word}" if kind in (None, Kind.plain) else f"play {word} --games 100"
    print(f"  ruleslawyer check {word}\n  ruleslawyer {figures}\n  ruleslawyer play {word}")
    if kind is None:
        print(f"\nFor one with models on a table, add --kind and one of:\n  {', '.join([*Kind][1:])}")
