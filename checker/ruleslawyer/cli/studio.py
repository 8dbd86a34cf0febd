"""The `studio` command."""

from pathlib import Path
from typing import Annotated

import typer


def studio(
    path: Annotated[Path, typer.Argument(help="A rules file, a document, or a folder to work in.")] = Path(),
    port: Annotated[
        int | None, typer.Option(min=0, max=65_535, metavar="N", help="The port to listen on. 0 takes any.")
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Print the address, but open no browser.")] = False,
) -> None:
    """Write, check and play a scenario in your browser."""
    import threading
    import webbrowser

    from ruleslawyer.studio.server import Server

    server = Server(path, port)
    print(f"The studio is at {server.studio.address}\nKeep this window open. Ctrl-C stops it.", flush=True)
    if not no_open:
        threading.Thread(target=webbrowser.open, args=(server.studio.address,), daemon=True).start()
    server.run()
