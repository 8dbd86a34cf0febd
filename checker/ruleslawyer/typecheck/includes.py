"""Parses a file and all that its `use` lines bring in."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.sources import Source, Unreadable, is_inside
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.parse import parse_file


@dataclass
class Contents:
    files: list[Source] = field(default_factory=list)
    lines: list[tuple[t.Line, str | None]] = field(default_factory=list)
    """The lines at the top level, each with its section. An included file's stand in place of the `use`."""
    rulings: list[t.Line] = field(default_factory=list)
    """In the order in which they apply."""


def gather(source: Source, read: Callable[[Path], Source], folders: tuple[Path, ...]) -> Contents:
    """Nothing outside `folders` is read."""
    gatherer = _Gatherer(read, folders)
    gatherer.add(source, None, (_identity(Path(source.name)),))
    if gatherer.errors:
        raise Refusal(gatherer.errors)
    return gatherer.contents


def _identity(path: Path) -> str:
    try:
        return os.path.realpath(path)
    except (OSError, ValueError):
        return str(path)


@dataclass
class _Gatherer:
    read: Callable[[Path], Source]
    folders: tuple[Path, ...]
    contents: Contents = field(default_factory=Contents)
    errors: list[Finding] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)

    def add(self, source: Source, section: str | None, chain: tuple[str, ...]) -> None:
        self.contents.files.append(source)
        try:
            lines = parse_file(source)
        except Refusal as refusal:
            self.errors += refusal.findings
            return
        for line in lines:
            if isinstance(line.head, t.Section):
                section = line.head.heading.value
            if isinstance(line.head, t.Use):
                self._use(line.head, section, chain)
            else:
                self.contents.lines.append((line, section))
        self.contents.rulings += [line for line in lines if isinstance(line.head, t.Ruling)]

    def _use(self, use: t.Use, section: str | None, chain: tuple[str, ...]) -> None:
        written = use.path.value.replace("\\", "/")
        path = Path(use.span.source.name).parent / written
        identity = _identity(path)
        # Tidying away `..` would name another file if the folder before it is a link.
        if _identity(tidy := Path(os.path.normpath(path))) == identity:
            path = tidy
        try:
            if identity in chain:
                raise Unreadable("It leads back to this file, so the files include each other in a circle.")
            if identity in self.seen:
                return
            if len(chain) > limits.INCLUDE_DEPTH:
                raise Unreadable(f"Files are included deeper than the limit of {limits.INCLUDE_DEPTH}.")
            if not is_inside(path, self.folders):
                raise Unreadable("It lies outside the project. Move it in, or allow its folder with --sources.")
            self.seen.add(identity)
            source = Source(str(path), self.read(path).text)
        except Unreadable as error:
            message = f'"{use.path.value}" cannot be included. {error}'
            self.errors.append(Finding("input", use.span.source.name, message, use.span))
        else:
            self.add(source, section, (*chain, identity))
