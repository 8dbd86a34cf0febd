"""Settings from `ruleslawyer.toml`, or from `[tool.ruleslawyer]` in `pyproject.toml`."""

import os
import re
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ruleslawyer import limits
from ruleslawyer.english import did_you_mean, listed
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.project.selection import parse_codes
from ruleslawyer.project.settings import ENGINES, THRESHOLDS, Settings
from ruleslawyer.sources import Source, Span, Unreadable, is_inside, project_root, read_source


class Config(NamedTuple):
    settings: Settings
    paths: tuple[Path, ...] = ()
    """What to check when the command names nothing."""
    file: Path | None = None


def find_config(named: Path | None = None) -> Config:
    """The named file, or the nearest one from the working folder up to the top of the repository. Raises `Refusal`."""
    if named:
        return _read(named) or _refuse_file(named, "This file has no [tool.ruleslawyer] section.")
    for folder in _folders():
        for name in ("ruleslawyer.toml", "pyproject.toml"):
            if os.path.exists(folder / name) and (config := _read(Path(os.path.relpath(folder / name)))):
                return config
    return Config(Settings())


def _refuse_file(path: Path, message: str) -> Config:
    raise Refusal.of_file(str(path), message)


def _folders() -> list[Path]:
    here = Path.cwd().resolve()
    top = project_root(here / "any")
    return [folder for folder in (here, *here.parents) if folder.is_relative_to(top)]


def _read(path: Path) -> Config | None:
    try:
        source = read_source(path, limits.RULES_FILE_BYTES)
    except Unreadable as problem:
        raise Refusal.of_file(str(path), str(problem)) from None
    is_shared = path.name == "pyproject.toml"
    if is_shared and "ruleslawyer" not in source.text:
        return None
    table = _parsed(source)
    tools = table.get("tool")
    if isinstance(tools, dict) and "ruleslawyer" in tools:
        table = tools["ruleslawyer"]
    elif is_shared:
        return None
    if not isinstance(table, dict):
        return _refuse_file(path, "Write the settings under a line that reads [tool.ruleslawyer].")
    fields = _fields(table, source, _readers(path))
    paths = fields.pop("paths", ())
    return Config(Settings(home=path.parent, **fields), paths, path)


def _parsed(source: Source) -> dict[str, Any]:
    try:
        return tomllib.loads(source.text.replace("\N{NO-BREAK SPACE}", " "))
    except (ValueError, RecursionError) as error:
        place = re.search(r"line (\d+)", str(error))
        span = source.line_span(min(int(place[1]), len(source.line_starts)) if place else len(source.line_starts))
        cause = str(error).split(" (at ")[0]
        message = f'The settings cannot be read: {cause[:1].lower()}{cause[1:]}. A line looks like fail-on = "error".'
        raise Refusal([Finding("input", source.name, message, span)]) from None


def _fields(table: dict[str, Any], source: Source, readers: dict[str, Callable[[Any], Any]]) -> dict[str, Any]:
    fields, problems = {}, []
    for written, value in table.items():
        key = written.replace("_", "-")
        try:
            if key not in readers:
                raise ValueError(
                    f"There is no such setting.{did_you_mean(key, readers) or f' They are {listed(readers)}.'}"
                )
            fields["standing_values" if key == "set" else key.replace("-", "_")] = readers[key](value)
        except ValueError as error:
            problems.append(Finding("input", written, f"`{written}`: {error}", _place_of(written, source)))
    if problems:
        raise Refusal(problems)
    return fields


def _place_of(key: str, source: Source) -> Span:
    pattern = re.compile(rf"^[ \t]*(\[[\w.]*)?[\"']?{re.escape(key)}[\"']?[ \t]*[=.\]]", re.MULTILINE)
    found = pattern.search(source.text, max(0, source.text.find("[tool.ruleslawyer")))
    return source.line_span(source.locate(found.start() if found else 0)[0])


def _readers(file: Path) -> dict[str, Callable[[Any], Any]]:
    return {
        "paths": lambda value: tuple(_path(file, text) for text in _texts(value)),
        "exclude": _texts,
        "select": lambda value: parse_codes(_texts(value)),
        "ignore": lambda value: parse_codes(_texts(value)),
        "fail-on": partial(_one_of, THRESHOLDS),
        "strict": _switch,
        "baseline": partial(_path, file),
        "sources": lambda value: tuple(_path(file, text) for text in _texts(value)),
        "as-written": _switch,
        "set": _values,
        "engine": partial(_one_of, ENGINES),
        "max-states": _count,
        "timeout": _seconds,
        "jobs": _count,
    }


def _texts(value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise ValueError('Give a list of words in quotes, such as ["one", "two"].')
    return tuple(items)


def _path(file: Path, text: object) -> Path:
    """The settings can come from a stranger's pull request, so they may not widen what can be read."""
    if not isinstance(text, str) or not text or "\0" in text:
        raise ValueError("Give the name of a file or folder, in quotes.")
    path = Path(os.path.normpath(file.parent / text.replace("\\", "/")))
    if not is_inside(path, (project_root(file),)):
        raise ValueError(f"{text} is outside the project. Only the command line can name such a place.")
    return path


def _one_of(choices: tuple[str, ...], value: object) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise ValueError("Give " + listed((f'"{choice}"' for choice in choices), "or") + ".")
    return value.lower()


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("Give true or false, without quotes.")
    return value


def _count(value: object) -> int:
    if type(value) is not int or value < 1:
        raise ValueError("Give a whole number of at least 1, without quotes.")
    return value


def _seconds(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e9:
        raise ValueError("Give a number of seconds above 0, without quotes.")
    return float(value)


def _values(value: object) -> dict[str, object]:
    if not isinstance(value, dict):
        raise ValueError("Give names with their values, such as { teams = 3 }.")
    return value
