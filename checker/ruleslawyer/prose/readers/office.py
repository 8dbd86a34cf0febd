"""What the files of word processors share. Places are lines of the extracted text: one for each paragraph or row."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ruleslawyer import limits
from ruleslawyer.prose.document import Block, Content, Grid, Heading, Link, Paragraph, Row
from ruleslawyer.prose.readers.marked import cleaned, finished, merged_cells
from ruleslawyer.prose.text import PRIVATE_SYMBOLS, RAISED, Text
from ruleslawyer.sources import Source, Span, Unreadable

WIDEST_CELL = 50


@dataclass
class Line:
    cells: list[str]
    level: int = 0
    marker: str = ""
    depth: int = 0
    bold: bool = False
    table: int | None = None
    links: tuple[str, ...] = ()
    merged: tuple[int, ...] = ()
    """The columns that a cell above reaches down into."""
    runs: Sequence["Run"] = ()
    """Those of all its cells, in order."""


@dataclass(frozen=True)
class Run:
    words: str
    styles: frozenset[str] = frozenset()
    raised: bool = False


def opened(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > limits.DOCX_UNPACKED_BYTES:
        raise Unreadable(f"Unpacked, this file is larger than the limit of {limits.DOCX_UNPACKED_BYTES // 10**6} MB.")
    return archive


def words_of(runs: Iterable[Run]) -> str:
    """A footnote's 1 after a 6 must not make 61."""
    pieces = [""]
    for run in runs:
        if run.words:
            pieces.append(run.words.translate(RAISED) if run.raised and pieces[-1][-1:].isdigit() else run.words)
    return re.sub("[\r\x85\u2028\u2029]", "\n", "".join(pieces)).translate(PRIVATE_SYMBOLS)


def styles_of(runs: Sequence[Run]) -> tuple[set[str], bool]:
    """The styles that occur, and whether all is bold."""
    seen = [run.styles for run in runs if run.words.strip()]
    return set().union(*seen), all("bold" in styles for styles in seen)


def cell_of(paragraphs: Iterable[Line]) -> str:
    return " ".join(" ".join(line.cells[0].split()) or line.marker for line in paragraphs).strip()


def content_of(name: str, lines: list[Line], anchors: set[str], styles: set[str]) -> Content:
    prefixes = [f"{line.marker} " if line.marker else "" for line in lines]
    written = [prefix + "\t".join(line.cells) for prefix, line in zip(prefixes, lines, strict=True)]
    source = Source(name, "\n".join(written))
    content = Content(source, anchors=anchors, styles=styles)
    rows: list[Row] = []
    start = 0
    for index, line in enumerate(lines):
        span = Span(source, start, start + len(written[index]))
        start += len(prefixes[index])
        cells, at = [], start
        for run in line.runs:
            # A cell has lost its spare spaces, so each word is looked up.
            for word in words_of([run]).split():
                if (found := source.text.find(word, at, span.end)) >= 0:
                    at = found + len(word)
                    content.emphasis += [(range(found, at), run.styles)] * bool(run.styles)
        for cell in line.cells:
            cells.append(cleaned(Text.of(source, start, start + len(cell))))
            start += len(cell) + 1
        content.links += [Link(target, span) for target in line.links]
        block: Block | None = None
        if line.table is not None:
            rows.append(Row(tuple(cells), span, merged_cells(rows, line.merged)))
            if index + 1 == len(lines) or lines[index + 1].table != line.table:
                block, rows = Grid(tuple(rows), Span(source, rows[0].span.start, span.end)), []
        elif cells[0] and line.level:
            block = Heading(cells[0], line.level, line.marker)
        elif cells[0]:
            block = Paragraph(cells[0], line.marker, line.depth, line.bold)
        if block:
            content.blocks.append(block)
    return finished(content)
