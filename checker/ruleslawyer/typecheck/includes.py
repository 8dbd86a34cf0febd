"""Parses a file and all that its `use` lines bring in."""

import os
from collections.abc import Callable, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import TypeVar

from ruleslawyer import limits
from ruleslawyer.english import did_you_mean
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.library import host_names, library_source
from ruleslawyer.nodes import mutable
from ruleslawyer.sources import Source, Unreadable, is_inside
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.parse import parse_file, parse_leniently

T = TypeVar("T", bound=t.Node)


@mutable
class Contents:
    files: list[Source] = field(default_factory=list)
    lines: list[tuple[t.Line, str | None]] = field(default_factory=list)
    """The lines at the top level, each with its section. An included file's stand in place of the `use`."""
    rulings: list[t.Line] = field(default_factory=list)
    """In the order in which they apply."""


def gather(source: Source, read: Callable[[Path], Source], folders: tuple[Path, ...]) -> Contents:
    """Nothing outside `folders` is read."""
    gatherer = _Gatherer(read, folders)
    gatherer.contents.files.append(source)
    gatherer.add(source, None, (_identity(Path(source.name)),))
    if gatherer.errors:
        raise Refusal(gatherer.errors)
    return gatherer.contents


def gather_leniently(source: Source, read: Callable[[Path], Source], folders: tuple[Path, ...]) -> Contents:
    """For an editor: without the lines and the files that are wrong."""
    gatherer = _Gatherer(read, folders, parse_leniently, Contents([source]))
    gatherer.add(source, None, (_identity(Path(source.name)),))
    return gatherer.contents


def with_headings(line: t.Line, heading: str) -> t.Line:
    """Gives each `@` that names no heading that of its section."""
    if "@" not in line.span.source.text:
        return line

    def cited(note: T) -> T:
        if isinstance(note, t.Citation) and not note.heading.value:
            return replace(note, heading=replace(note.heading, value=heading))
        return replace(note, place=cited(note.place)) if isinstance(note, t.Edit) else note

    block, section = [], heading
    for inner in line.block:
        section = inner.head.heading.value if isinstance(inner.head, t.Section) else section
        block.append(with_headings(inner, section))
    return replace(line, head=cited(line.head), notes=tuple(map(cited, line.notes)), block=tuple(block))


def _identity(path: Path) -> str:
    try:
        return os.path.realpath(path)
    except (OSError, ValueError):
        return str(path)


@mutable
class _Gatherer:
    read: Callable[[Path], Source]
    folders: tuple[Path, ...]
    parse: Callable[[Source], tuple[t.Line, ...]] = parse_file
    contents: Contents = field(default_factory=Contents)
    errors: list[Finding] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)

    def add(self, source: Source, section: str | None, chain: tuple[str, ...], layer: int = 0) -> None:
        try:
            lines = self.parse(source)
        except Refusal as refusal:
            self.errors += refusal.findings
            return
        self._add_lines(lines, section, chain, layer)

    def _add_lines(self, lines: Sequence[t.Line], section: str | None, chain: tuple[str, ...], layer: int) -> None:
        rulings = []
        title = next((line.head.text.value for line in lines if isinstance(line.head, t.Title)), "")
        for line in lines:
            if isinstance(line.head, t.Section):
                section = line.head.heading.value
            if isinstance(line.head, tt.Host):
                self._add_lines(line.block, None, chain, layer + 1)
            elif isinstance(line.head, t.Use) and line.head.library:
                self._use_library(line.head, chain, layer)
            elif isinstance(line.head, t.Use):
                self._use(line.head, section, chain, layer)
            elif not (layer and isinstance(line.head, t.Section)):
                line = replace(with_headings(line, section or title), layer=layer)
                self.contents.lines.append((line, None if layer else section))
                rulings += [line] if isinstance(line.head, t.Ruling) else []
        self.contents.rulings += rulings

    def _use_library(self, use: t.Use, chain: tuple[str, ...], layer: int) -> None:
        name, names = use.path.value, host_names()
        if name not in names:
            message = f'The library has no "{name}".{did_you_mean(name, names)}'
            mend = 'It has "' + '" and "'.join(names) + '".'
            self.errors.append(Finding("input", use.span.source.name, message, use.path.span, mend=mend))
        elif (source := library_source(name)).name not in self.seen:
            self.seen.add(source.name)
            self.add(source, None, chain, layer + 1)

    def _use(self, use: t.Use, section: str | None, chain: tuple[str, ...], layer: int) -> None:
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
            self.contents.files.append(source)
            self.add(source, section, (*chain, identity), layer and layer + 1)
