"""Errors in a host of the library, which the writer cannot edit, are told as what to change in their own file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import written_name
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding
from ruleslawyer.library import is_in_library
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.entries import Entry, declared_name, with_lines
from ruleslawyer.typecheck.includes import Contents


def with_causes(
    findings: Sequence[Finding],
    contents: Contents,
    entries: Mapping[str, Entry],
    errors_of: Callable[[dict[str, Entry]], Sequence[Finding]],
) -> list[Finding]:
    """`errors_of` checks other entries, to see which errors go once the host's pieces have their lines again."""
    if not any(is_in_library(each.span.source) for each in findings):
        return list(findings)
    for entry, lost in _lost_lines(contents, entries):
        restored = {**entries, entry.name: with_lines(entry, lost)}
        left = errors_of(restored)
        if _in_library(findings) - _in_library(left):
            return [_loss(entry, lost), *_first_in_library(left)]
    return _first_in_library(findings)


def _in_library(findings: Sequence[Finding]) -> set[tuple[int, str]]:
    return {(each.span.start, each.message) for each in findings if is_in_library(each.span.source)}


def _lost_lines(contents: Contents, entries: Mapping[str, Entry]) -> Iterator[tuple[Entry, list[t.Line]]]:
    for line, _ in contents.lines:
        if isinstance(line.head, tt.Pieces) and is_in_library(line.span.source):
            for entry in entries.values():
                if written_name(entry.name) == declared_name(line.head) and isinstance(entry.line.head, tt.Pieces):
                    kept = set(map(_subject, entry.line.block))
                    if lost := [each for each in line.block if _subject(each) not in kept]:
                        yield entry, lost


def _subject(line: t.Line) -> object:
    """A `shape` takes the place of a `base`."""
    if isinstance(line.head, tt.PieceField):
        return line.head.name.text
    return "body" if line.span.text.startswith(("base", "shape")) else type(line.head)


def _loss(entry: Entry, lost: Sequence[t.Line]) -> Finding:
    name, lines = written_name(entry.name), listed(f"`{each.span.text}`" for each in lost)
    message = f"This replaces the host's `{name}` whole, so it loses what the host's rules need."
    mend = f"Indent {lines} below it{'' if entry.line.block else ', after a `:`'}."
    return Finding("type", name, message, entry.line.span, mend=mend)


def _first_in_library(findings: Sequence[Finding]) -> list[Finding]:
    """The others nearly always follow from it. Of advice, only that to add a line can be taken."""
    own = [each for each in findings if not is_in_library(each.span.source)]
    first = [each for each in findings if is_in_library(each.span.source)][:1]
    if first and not first[0].mend.startswith("Add "):
        mend = f"This line is the host's. Make your declarations fit it, or replace `{first[0].subject}` with your own."
        first = [replace(first[0], mend=mend)]
    return own + first
