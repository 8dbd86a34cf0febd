"""The options that `check` and `diff` share, and how they combine with a settings file."""

import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ruleslawyer.cli.options import EngineName

if TYPE_CHECKING:
    from ruleslawyer.project.config import Config
    from ruleslawyer.project.settings import Settings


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


def configured(file: Path | None, select: list[str] | None, ignore: list[str] | None, **given: Any) -> "Config":
    """The settings file, with what the command line gives on top. `given` holds fields of `Settings`, or `None`."""
    from ruleslawyer.project.config import find_config
    from ruleslawyer.project.workers import available_cores

    require_seconds(given["timeout"])
    for folder in given["sources"] or ():
        if not os.path.isdir(folder):
            raise typer.BadParameter(f"There is no folder called {folder}.", param_hint="--sources")
    wanted, unwanted = _codes(select, "--select"), _codes(ignore, "--ignore")
    config = find_config(file)
    standing = config.settings
    fields: dict[str, Any] = {
        name: str(value) if isinstance(value, StrEnum) else value for name, value in given.items() if value
    }
    fields["sources"] = (*(given["sources"] or ()), *standing.sources)
    fields["select"] = wanted or standing.select
    fields["ignore"] = (*unwanted, *(code for code in standing.ignore if code not in wanted))
    fields["jobs"] = given["jobs"] or min(standing.jobs, available_cores()) or available_cores()
    return config._replace(settings=replace(standing, **fields))


def require_seconds(timeout: float | None) -> None:
    if timeout is not None and not 0 < timeout < 1e9:
        raise typer.BadParameter("Give a number of seconds above 0.", param_hint="--timeout")


def source_folders(sources: list[Path] | None, file: Path | None) -> tuple[Path, ...]:
    """For the commands that take no other setting."""
    return configured(file, None, None, sources=sources, timeout=None, jobs=None).settings.sources


def _codes(texts: list[str] | None, option: str) -> tuple[str, ...]:
    from ruleslawyer.project.selection import parse_codes

    try:
        return parse_codes(texts or ())
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None


def replay_flags(settings: "Settings") -> list[str]:
    """The options with which `play` meets the same scenario as the check did."""
    flags = ["--as-written"] if settings.as_written else []
    flags += [word for name, text in settings.values.items() for word in ("--set", f"{name}={text}")]
    flags += ["--board", str(settings.board)] if settings.board else []
    return flags + [word for folder in settings.sources for word in ("--sources", str(folder))]
