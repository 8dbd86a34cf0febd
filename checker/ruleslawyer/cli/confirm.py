"""The `confirm` command."""

from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.cli.options import Sources
from ruleslawyer.cli.settings import ConfigFile
from ruleslawyer.english import counted


def confirm(
    file: Annotated[Path, typer.Argument(help="A rules file that cites a text, or Markdown with rules blocks.")],
    sources: Sources = None,
    config: ConfigFile = None,
) -> None:
    """Record in FILE.lock that the rules match their cited sentences as they now stand."""
    from ruleslawyer.reports.text import printable
    from ruleslawyer.service import texts
    from ruleslawyer.service.workspace import Workspace

    done = texts.confirm(Workspace.configured(config, sources=sources), file)
    for span, now in done.moved:
        print(printable(f"{span.source.name}:{span.line}: `{span.text}` now stands for {now}."))
    edits = f", {done.edited:,} edited or removed since the last time" if done.edited else ""
    print(f"Confirmed {counted(done.rules, 'rule')} against {counted(done.sentences, 'sentence')}{edits}.")
    print(printable(f"Wrote {done.lock}. Keep it with the rules."))
