"""The rules files that ship with the tool: host games, and the built-in loose words."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from ruleslawyer.sources import Source

WORDS = "words"


def host_names() -> list[str]:
    names = (file.name.removesuffix(".rules") for file in files(__name__).iterdir() if file.name.endswith(".rules"))
    return sorted(name for name in names if name != WORDS)


def is_in_library(source: Source) -> bool:
    return source.name.startswith("library:")


def path_of(source: Source) -> Path:
    """Where any source lies, whether or not it is one of these."""
    name = source.name.removeprefix("library:")
    return Path(name) if name == source.name else Path(__file__).with_name(f"{name}.rules")


@cache
def library_source(name: str) -> Source:
    """Its name is no path, so that the ids of findings are the same on every machine."""
    return Source(f"library:{name}", files(__name__).joinpath(f"{name}.rules").read_text(encoding="utf-8"))
