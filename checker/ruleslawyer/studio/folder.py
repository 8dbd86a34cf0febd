"""The opened folder: the only place that the studio reads or writes."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import Json
from ruleslawyer.sources import NoSuchFile, Unreadable, decode, is_inside, read_bytes, require_size, rewritten

TYPED = (".rules", ".md", ".markdown", ".txt", ".tex", ".typ", ".adoc", ".asciidoc", ".html", ".htm", ".xhtml")
DOCUMENTS = (".docx", ".odt", ".pdf")
"""These are shown, but not edited."""
UNSAVED = ".ruleslawyer-unsaved"
_MOST_LISTED, _MOST_FOLDERS = 500, 2_000


class Outside(Unreadable):
    def __init__(self) -> None:
        super().__init__("This lies outside the folder that the studio has opened.")


class ChangedOnDisk(Exception):
    pass


@dataclass(frozen=True)
class Folder:
    root: Path

    def read(self, path: Path, limit: int) -> bytes:
        """For `Settings.read`, so that no `use` or `source` line reaches further than the page does."""
        return read_bytes(self._inside(path), limit)

    def file(self, name: str) -> Path:
        """One that the page may name."""
        path = self._inside(Path(name))
        real = path.relative_to(self.root)
        if real.suffix.lower() not in TYPED + DOCUMENTS or any(part.startswith(".") for part in real.parts):
            raise Unreadable(
                f"The studio opens only files that end in {', '.join(TYPED + DOCUMENTS)}, and no hidden ones."
            )
        return path

    def settings_file(self) -> Path | None:
        path = self.root / "ruleslawyer.toml"
        return Path(path.name) if path.is_file() and is_inside(path, (self.root,)) else None

    def names(self) -> list[str]:
        """Rules first."""
        return sorted(islice(self._walk(), _MOST_LISTED), key=lambda name: (not name.endswith(".rules"), name))

    def opened(self, name: str) -> dict[str, Json]:
        """`version` stands for the content on disk. `unsaved` is what was typed since the version that it names."""
        path = self.file(name)
        if path.suffix.lower() in DOCUMENTS:
            return {"text": None, "version": _version(self.read(path, limits.PROSE_FILE_BYTES)), "unsaved": None}
        content = self.read(path, limits.RULES_FILE_BYTES)
        try:
            unsaved = json.loads(self._unsaved(path).read_bytes())
        except (OSError, ValueError):
            unsaved = None
        return {"text": decode(content), "version": _version(content), "unsaved": unsaved}

    def keep(self, name: str, text: str | None, version: str) -> None:
        """Holds typing that is not saved yet, or with `None` forgets it."""
        place = self._unsaved(self._typed(name))
        if text is None:
            place.unlink(missing_ok=True)
            return
        if not place.parent.exists():
            place.parent.mkdir()
            write_atomically(place.parent / ".gitignore", b"*\n")
        write_atomically(place, json.dumps({"name": name, "text": text, "version": version}).encode())

    def save(self, name: str, text: str, version: str | None) -> str:
        """Gives the new version. Raises `ChangedOnDisk` unless the file is at `version`, or that is `None`."""
        path = self._typed(name)
        try:
            old = self.read(path, limits.RULES_FILE_BYTES)
        except NoSuchFile:
            old = b""
        if version is not None and version != _version(old):
            raise ChangedOnDisk
        content = require_size(rewritten(old, text), limits.RULES_FILE_BYTES)
        write_atomically(path, content)
        self.keep(name, None, "")
        return _version(content)

    def free_name(self, wanted: str) -> str:
        """A plain name like it that no file has."""
        given = Path(wanted.replace("\\", "/"))
        stem = re.sub(r"[^\w]+", "-", given.stem).strip("-")[:80] or "scenario"
        names = (f"{stem}{f'-{number}' * (number > 1)}{given.suffix.lower()}" for number in count(1))
        return next(name for name in names if not os.path.lexists(self.root / name))

    def add(self, wanted: str, content: bytes) -> str:
        """Gives the name that it got. Nothing is replaced."""
        name = self.free_name(wanted)
        write_atomically(self.file(name), content)
        return name

    def add_all(self, folder: str, contents: Mapping[Path, bytes]) -> str:
        """Into a new folder, unless the same are there already. Gives the name of the first."""
        with suppress(Unreadable):
            if all(self.read(folder / path, len(content)) == content for path, content in contents.items()):
                return (folder / next(iter(contents))).as_posix()
        top = Path(self.free_name(folder))
        for path, content in contents.items():
            place = self._inside(top / path)
            place.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(place, content)
        return (top / next(iter(contents))).as_posix()

    def _inside(self, path: Path) -> Path:
        if not is_inside(self.root / path, (self.root,)):
            raise Outside
        return (self.root / path).resolve()

    def _typed(self, name: str) -> Path:
        if (path := self.file(name)).suffix.lower() not in TYPED:
            raise Unreadable("This kind of document cannot be edited in the studio.")
        return path

    def _unsaved(self, path: Path) -> Path:
        return self._inside(Path(UNSAVED, f"{_version(os.fsencode(path.relative_to(self.root)))}.json"))

    def _walk(self) -> Iterator[str]:
        for top, folders, files in islice(os.walk(self.root), _MOST_FOLDERS):
            folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
            for path in (Path(top, name) for name in files if not name.startswith(".")):
                if path.suffix.lower() in TYPED + DOCUMENTS and is_inside(path, (self.root,)):
                    yield path.relative_to(self.root).as_posix()


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
