"""The citations of a file, as written: those of a declaration that a ruling replaces or drops are among them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from ruleslawyer.core.notes import Cite, Quote
from ruleslawyer.prose.document import Sentence
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.markdown import is_markdown
from ruleslawyer.syntax.parse import parse_file
from ruleslawyer.typecheck.includes import with_headings


@dataclass(frozen=True)
class Above:
    """In Markdown, a line of a `rules` block cites the prose above that block."""

    span: Span


@dataclass(frozen=True, eq=False)
class Citation:
    place: Cite | Quote | Above
    line: t.Line
    """The line that it ties to the text."""
    top: t.Line
    """The declaration that holds `line`, or is it."""
    reason: str | None = None
    """Only a `skip` has one."""

    @property
    def rule(self) -> str:
        return name_of(self.top)

    @property
    def in_ruling(self) -> bool:
        return isinstance(self.top.head, t.Ruling)


def quoted(words: str, *, exactly: bool = False) -> str:
    """As a string of the rules language."""
    line = words.replace("\n", " ") if exactly else " ".join(words.split())
    return '"' + line.replace("\\", "\\\\").replace('"', '\\"') + '"'


def runs_of(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """Those that follow each other."""
    numbered = groupby(enumerate(sentences), lambda pair: pair[1].number - pair[0])
    return [[sentence for _, sentence in run] for _, run in numbered]


def numbered_runs(sentences: Sequence[Sentence]) -> list[str]:
    """As a `cite` writes them: `2..4`, `7`."""
    return [f"{run[0].number}..{run[-1].number}" if run[1:] else str(run[0].number) for run in runs_of(sentences)]


def name_of(line: t.Line) -> str:
    match head := line.head:
        case t.Named(name) | t.Amend(name):
            return name.text
        case tt.Areas(names) | tt.Piles(names):
            return names[0].text
        case tt.Play():
            return "play"
        case tt.Host():
            return "host"
        case t.Players():
            return "players"
        case t.Field():
            return "field"
        case t.Term(word):
            return word.value
        case t.Section(heading) | t.Skip(heading):
            return heading.value
    return "scenario" if isinstance(head, t.Title) else "source"


def lines_by_file(files: Sequence[Source]) -> list[tuple[Source, list[t.Line]]]:
    """Each `@` has its heading, and the lines of a host stand among the others. An included file follows its `use`."""
    used_under: dict[str, tuple[str | None, bool]] = {}

    def placed(lines: Sequence[t.Line], section: str | None, host: bool) -> Iterator[t.Line]:
        title = next((line.head.text.value for line in lines if isinstance(line.head, t.Title)), "")
        for line in lines:
            if isinstance(line.head, t.Section):
                section = line.head.heading.value
            elif isinstance(line.head, t.Use):
                path = Path(line.span.source.name).parent / line.head.path.value.replace("\\", "/")
                used_under.setdefault(os.path.realpath(path), (section, host))
            is_host = isinstance(line.head, tt.Host)
            own = with_headings(replace(line, block=()) if is_host else line, section or title)
            yield replace(own, layer=int(host or is_host))
            yield from placed(line.block, None, True) if is_host else ()

    return [
        (file, list(placed(parse_file(file), *used_under.get(os.path.realpath(file.name), (None, False)))))
        for file in files
    ]


def declarations_in(lines: Sequence[t.Line]) -> Iterator[t.Line]:
    """Those under an option too."""
    for line in lines:
        yield line
        yield from declarations_in(line.block) if isinstance(line.head, tt.OptionalRules) else ()


def citations_in(file: Source, lines: Sequence[t.Line]) -> list[Citation]:
    found = []
    for top in lines:
        if is_markdown(file.name) and not top.host and not isinstance(top.head, t.Skip | t.SourceLine | t.Use):
            found.append(Citation(Above(top.span), top, top))
        found += _within(top, top)
    return found


def _within(line: t.Line, top: t.Line) -> Iterator[Citation]:
    for note in (*line.notes, *([line.head.place] if isinstance(line.head, t.Edit) else [])):
        if isinstance(note, t.Cite):
            yield Citation(_cite(note), line, top)
        elif isinstance(note, t.Quote):
            yield Citation(Quote(note.words.value, note.span), line, top)
    if isinstance(line.head, t.Skip):
        yield Citation(_cite(line.head), line, top, line.head.reason.value)
    for inner in line.block:
        yield from _within(
            inner, inner if line is top and isinstance(line.head, tt.OptionalRules) and not top.host else top
        )


def _cite(node: t.Cite | t.Skip) -> Cite:
    numbers = [int(number.value) for number in node.sentences or ()]
    return Cite(
        node.heading.value, (numbers[0], numbers[-1]) if numbers else None, node.span, isinstance(node, t.Citation)
    )
