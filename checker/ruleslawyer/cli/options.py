"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class TextOrJson(StrEnum):
    text = "text"
    json = "json"


class EngineName(StrEnum):
    auto = "auto"
    z3 = "z3"
    explore = "explore"


Format = Annotated[TextOrJson, typer.Option("--format", help="How to print the result.")]
AsWritten = Annotated[bool, typer.Option("--as-written", help="Ignore every ruling.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Pin a param, a reading or the board. May be repeated."),
]
BoardFile = Annotated[
    Path | None, typer.Option("--board", metavar="FILE", help="Use this .map file instead of the scenario's boards.")
]
Sources = Annotated[
    list[Path] | None,
    typer.Option("--sources", metavar="DIR", help="Another folder in which to look for source texts."),
]
MaxStates = Annotated[int, typer.Option("--max-states", min=1, help="The most states of play to search.")]
Deadline = Annotated[float | None, typer.Option("--timeout", metavar="SECONDS", help="Give up after this long.")]


def parse_settings(given: list[str] | None) -> dict[str, str]:
    settings = {}
    for text in given or ():
        name, equals, value = text.partition("=")
        if not (name.strip() and equals and value.strip()):
            raise typer.BadParameter(f"`{text}` should be NAME=VALUE, such as teams=3.", param_hint="--set")
        settings[name.strip()] = value.strip()
    return settings
