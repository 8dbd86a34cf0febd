"""Opening the text that a `source` line names."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from ruleslawyer import limits
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.read import document_from_bytes
from ruleslawyer.sources import NoSuchFile, Unreadable, is_inside
from ruleslawyer.syntax import tree as t

Read: TypeAlias = Callable[[Path, int], bytes]


class Absent(Exception):
    """The text is in none of the places that may be read. The message says so."""


def open_text(line: t.SourceLine, root: Path, sources: tuple[Path, ...], read: Read) -> Document:
    """Looks beside the rules, then in each of `sources`. Raises `Absent`, or `Refusal` for a file that is no use."""
    written = Path(line.path.value.replace("\\", "/"))
    beside = Path(line.span.source.name).parent / written
    places = [beside, *(folder / tail for folder in sources for tail in (written, written.name))]
    allowed = [place for place in dict.fromkeys(places) if is_inside(place, (root, *sources))]
    for place in allowed:
        tidy = Path(os.path.normpath(place))
        path = tidy if os.path.realpath(tidy) == os.path.realpath(place) else place
        try:
            return _document(str(path), read(path, limits.PROSE_FILE_BYTES))
        except NoSuchFile:
            continue
        except Unreadable as problem:
            raise _unusable(line, str(problem)) from None
        except Refusal as refusal:
            raise _unusable(line, refusal.findings[0].message) from None
    if beside not in allowed:
        raise Absent(f'The source "{line.path.value}" lies outside the project, so it was not read.')
    where = "beside these rules or in a --sources folder" if sources else "beside these rules"
    raise Absent(f'There is no file "{line.path.value}" {where}.')


def _unusable(line: t.SourceLine, cause: str) -> Refusal:
    message = f'The source "{line.path.value}" cannot be read. {cause}'
    return Refusal([Finding("input", line.path.value, message, line.span)])


@lru_cache(maxsize=2)
def _document(name: str, content: bytes) -> Document:
    """A check asks for its text twice, and a PDF is slow to read."""
    return document_from_bytes(name, content)
