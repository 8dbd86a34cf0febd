"""The options that `check` and `diff` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.cli.options import EngineName


class Threshold(StrEnum):
    note = "note"
    warning = "warning"
    error = "error"
    never = "never"


Engine = Annotated[
    EngineName | None, typer.Option("--engine", help="Prove with z3, try every case, or (auto) take what answers.")
]
MaxStates = Annotated[
    int | None,
    typer.Option("--max-states", min=1, metavar="N", help="The most states of play to search. [default: 5000000]"),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="How many checks to run at once. [default: one a core]"),
]
Timeout = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", help="Stop after this long, and say what is left open."),
]
Select = Annotated[
    list[str] | None, typer.Option("--select", metavar="CODES", help="Report only these findings, such as gap,overlap.")
]
Ignore = Annotated[list[str] | None, typer.Option("--ignore", metavar="CODES", help="Leave these findings out.")]
FailOn = Annotated[
    Threshold | None, typer.Option("--fail-on", help="The mildest finding that gives status 1. [default: warning]")
]
ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Take settings from here, not from the nearest ruleslawyer.toml."),
]
