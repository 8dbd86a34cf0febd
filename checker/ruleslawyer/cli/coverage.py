"""The `coverage` command."""

from pathlib import Path
from typing import Annotated

import typer


def coverage(file: Annotated[Path, typer.Argument(help="A text, or a .rules file that cites one.")]) -> None:
    """List a text's sections and numbered sentences."""
    from ruleslawyer.prose.read import read_document

    for section in read_document(file).sections:
        print(f'"{section.heading}"')
        for sentence in section.sentences:
            print(f"{sentence.number:4}  {sentence.text.shown}")
