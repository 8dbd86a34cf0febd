"""The scenarios that ship with the package, and those that a writer starts from."""

import re
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from ruleslawyer.english import capitalized

NOW_PART_OF = {"heist-ammo-stash": "heist", "grab-the-cache-combat": "grab-the-cache"}
"""Names that once had a file of their own."""
STARTERS = ("hold-objectives", "carry-loot", "escort", "break-through", "last-one-standing", "plain")


class Example(NamedTuple):
    name: str
    title: str
    path: Path


def _folder() -> Path:
    return Path(str(files("ruleslawyer.rules")))


def bundled() -> dict[str, Example]:
    """A file without a title is only a part of others."""
    found = {}
    for path in sorted(path for path in _folder().rglob("*") if path.suffix in (".rules", ".md")):
        if title := re.search(r'^scenario "(.*)"', path.read_text(encoding="utf-8"), re.MULTILINE):
            found[path.stem] = Example(path.stem, title[1], path)
    return dict(sorted(found.items()))


def contents(example: Example) -> dict[Path, bytes]:
    """Its file first, then its includes, text and lock files, each by its path within the bundle."""
    from ruleslawyer.typecheck.load import read_manuscript

    parsed = read_manuscript(example.path, root=_folder())
    paths = [Path(source.name) for source in parsed.contents.files]
    texts = (Path(line.span.source.name).parent / line.path for line in parsed.scenario().source_lines)
    paths += [text for text in texts if text.is_file()]
    paths += [lock for path in paths if (lock := path.with_name(f"{path.name}.lock")).is_file()]
    return {path.relative_to(_folder()): path.read_bytes() for path in paths}


def without_rulings(path: Path, content: bytes) -> bytes:
    """An example's file as it was before anybody answered its questions."""
    from ruleslawyer.sources import Source
    from ruleslawyer.syntax import tree
    from ruleslawyer.syntax.parse import parse_leniently

    text = content.decode().replace("\r\n", "\n")
    for line in reversed(parse_leniently(Source(path.name, text))):
        if isinstance(line.head, tree.Ruling):
            start = min(line.extent.start, *(each.span.start for each in (line, *line.notes)))
            text = text[:start] + text[line.extent.end :].partition("\n")[2].lstrip("\n")
    return (text.rstrip("\n") + "\n").encode()


def starter(name: str, kind: str = "plain") -> str:
    title = capitalized(" ".join(re.sub(r"[^\w'!?,.:&]|_", " ", name).split())) or "My scenario"
    text = files("ruleslawyer.service").joinpath("starters", f"{kind}.rules").read_text(encoding="utf-8")
    return text.replace("TITLE", title)
