"""The `lsp` command."""

from typing import Annotated

import typer

from ruleslawyer.cli.options import Sources
from ruleslawyer.cli.settings import ConfigFile


def lsp(
    sources: Sources = None,
    config: ConfigFile = None,
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors always pass this.")] = True,
) -> None:
    """Serve an editor, with the Language Server Protocol over standard input and output."""
    from ruleslawyer.lsp.server import serve

    serve(config and config.absolute(), [folder.absolute() for folder in sources or ()])
