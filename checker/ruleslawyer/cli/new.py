"""`ruleslawyer new`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.files import write_atomically
from ruleslawyer.findings import Refusal


def new(name: Annotated[str, typer.Argument(help="What to call it. The file is NAME.rules.")]) -> None:
    """Write a small working scenario to start from."""
    from ruleslawyer.service.bundled import starter

    path = Path(name if name.lower().endswith(".rules") else f"{name}.rules")
    if not path.name[: -len(".rules")].strip(". "):
        raise typer.BadParameter("Give the scenario a name, such as night-raid.")
    if path.exists() or path.is_symlink():
        raise Refusal.of_file(str(path), "This file is there already, and was left as it is. Pick another name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, starter(path.stem).encode())
    word = shlex.quote(str(path))
    print(f"Wrote {path}. Open it in any text editor, then try:")
    print(f"  ruleslawyer check {word}\n  ruleslawyer odds {word}\n  ruleslawyer play {word}")
