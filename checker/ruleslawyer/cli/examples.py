"""`ruleslawyer examples`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.english import did_you_mean
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import Refusal


def examples(
    names: Annotated[list[str] | None, typer.Argument(help="The ones to copy. Without any, all are listed.")] = None,
    to: Annotated[Path, typer.Option("--to", metavar="DIR", help="The folder to copy them into.")] = Path(),
    every: Annotated[bool, typer.Option("--all", help="Copy all of them.")] = False,
) -> None:
    """List the bundled scenarios, or copy some to read and change."""
    from ruleslawyer.service.bundled import NOW_PART_OF, bundled, contents

    known = bundled()
    wanted = list(known) if every else [Path(name).stem.lower() for name in names or ()]
    wanted = [NOW_PART_OF.get(name, name) for name in wanted]
    if not wanted:
        width = max(map(len, known)) + 2
        print(*(f"{example.name:<{width}}{example.title}" for example in known.values()), sep="\n")
        print("\nTo copy one into this folder: ruleslawyer examples NAME")
        return
    for name in wanted:
        if name not in known:
            hint = did_you_mean(name, known) or " `ruleslawyer examples` lists them."
            raise typer.BadParameter(f"No bundled scenario is called `{name}`.{hint}")
    copies = {to / path: content for name in wanted for path, content in contents(known[name]).items()}
    for path, content in copies.items():
        if path.exists() and path.read_bytes() != content:
            raise Refusal.of_file(
                str(path), "A different file is there, so nothing was copied. Pick a folder with --to."
            )
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
        print(f"Wrote {path}")
    print(f"\nTo see its faults: ruleslawyer check {shlex.quote(str(next(iter(copies))))} --as-written")
