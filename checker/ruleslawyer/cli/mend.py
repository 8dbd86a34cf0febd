"""The `mend` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli.settings import ConfigFile
from ruleslawyer.english import counted, listed


def mend(
    file: Annotated[Path, typer.Argument(help="A rules file whose rulings edit its source.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The mended copy of the source.")],
    text: Annotated[
        str | None, typer.Option(metavar="NAME", help="The source to mend, where the rulings edit several.")
    ] = None,
    values: options.Settings = None,
    sources: options.Sources = None,
    config: ConfigFile = None,
) -> None:
    """Write a copy of the source text with the rulings' edits, as tracked changes in Word."""
    from ruleslawyer.reports.text import printable
    from ruleslawyer.service import mending
    from ruleslawyer.service.workspace import Workspace

    workspace = Workspace.configured(config, values=options.parse_settings(values), sources=sources)
    done = mending.mend(workspace, file, output, text)
    if done.wordless:
        names = listed(f"`{name}`" for name in done.wordless)
        warning = f"warning: The text does not tell what {names} changed. Add a `reword`, `add` or `strike` line."
        print(printable(warning), file=sys.stderr)
    print(printable(f"Wrote {output}: {done.source} with {counted(done.edits, 'edit')}."))
