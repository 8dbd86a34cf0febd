"""Turns the tags of HTML and their text into blocks. The readers of other markup speak to it in those tags."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from ruleslawyer import clock, limits
from ruleslawyer.prose.document import Block, Content, Grid, Heading, Link, Paragraph, Row
from ruleslawyer.prose.readers.marked import STRUCK_ITEM, cleaned, finished, letter_marker, merged_cells, whole_number
from ruleslawyer.prose.text import RAISED, Text, word_set
from ruleslawyer.sources import Source, Span

_BLOCKS = word_set(
    """p div li ul ol dl dt dd blockquote section article aside header footer main nav figure figcaption caption pre hr
    body details summary address center h1 h2 h3 h4 h5 h6 table tr td th"""
)
_STYLES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underline"}
_STRUCK = ("s", "del", "strike")
_CSS_UNSEEN = re.compile(r"line-through|display: ?none")
_WIDEST_CELL = 50


@dataclass
class _Table:
    start: int
    rows: list[tuple[int, list[list[Block]]]] = field(default_factory=list)
    covered: dict[int, int] = field(default_factory=dict)
    """For each column, the row up to which a cell above reaches."""
    merged: set[tuple[int, int]] = field(default_factory=set)
    """The rows and columns that such a cell fills."""
    cell: list[Block] | None = None

    def pass_merged_cells(self) -> None:
        cells = self.rows[-1][1] if self.rows else []
        while self.rows and self.covered.get(len(cells), 0) >= len(self.rows):
            self.merged.add((len(self.rows) - 1, len(cells)))
            cells.append([])


@dataclass
class _List:
    style: str
    next: int


class Builder:
    def __init__(self, source: Source) -> None:
        self.content = Content(source)
        self._pieces: list[Text] = []
        self._tables: list[_Table] = []
        self._lists: list[_List] = []
        self._marker = ""
        self._level = 0
        self._styles: set[str] = set()
        self._all_bold = True
        self._preformatted = False
        self._raised = False
        self._link: tuple[str, int] | None = None
        self._code_start = 0
        self._stand_in: Text | None = None
        """For the block, if it turns out to have no words."""
        self._unseen: list[str] = []
        """The open tags, from the one that strikes out or hides its text."""

    def copy(self, start: int, end: int) -> None:
        """Adds a part of the source, whose line ends are only spaces."""
        words = self.content.source.text[start:end]
        if not self._preformatted:
            words = re.sub(r"[\n\t]", " ", words)
        self.text(Text(self.content.source, words, range(start, end)))

    def unread(self, offset: int) -> None:
        """Something that only typesetting would show. A cell that holds nothing else is not taken for blank."""
        if self._tables and self._tables[-1].cell == []:
            self._stand_in = Text(self.content.source, "…", [offset])

    def text_at(self, words: str, offset: int) -> None:
        """Adds words that are spelled otherwise in the file."""
        self.text(Text(self.content.source, words, [offset] * len(words)))

    def text(self, text: Text) -> None:
        if self._unseen:
            if text and self._marker:
                self._stand_in = Text(text.source, STRUCK_ITEM, text.offsets[:1])
            return
        if self._raised and text:
            text = Text(text.source, text.written.translate(RAISED), text.offsets)
        self._pieces.append(text)
        if self._styles:
            self.content.emphasis.append((text.offsets, frozenset(self._styles)))
        if text.written.strip() and not self._level:
            self._all_bold &= "bold" in self._styles
            if not (self._tables and len(self._tables[-1].rows) <= 1):
                self.content.styles |= self._styles

    def open(self, tag: str, attributes: Mapping[str, str], offset: int) -> None:
        self.content.anchors.update(attributes[name] for name in ("id", "name") if name in attributes)
        if tag in ("ul", "ol"):
            self._keep_number(offset)
        if tag in _BLOCKS:
            self.flush()
        if tag in _STRUCK or tag in self._unseen or (tag == "span" and _CSS_UNSEEN.search(attributes.get("style", ""))):
            self._unseen.append(tag)
        match tag:
            case "br" if self._level:
                self.text_at(" ", offset)
            case "br":
                self.flush()
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                self._level = int(tag[1])
            case "ul" | "ol":
                style = attributes.get("type", "1") if tag == "ol" else "-"
                self._lists.append(_List(style, whole_number(attributes.get("start"), 1)))
            case "li" if self._lists:
                self._start_item(self._lists[-1], attributes)
            case "a" if attributes.get("href", "").startswith("#"):
                self._link = unquote(attributes["href"][1:]), offset
            case "pre":
                self._preformatted = True
            case "sup":
                # A footnote's 1 after a 2 must not make 21.
                self._raised = "".join(piece.written for piece in self._pieces[-3:])[-1:].isdecimal()
            case "code":
                self._code_start = offset
            case "table" if len(self._tables) < limits.NESTING:
                self._tables.append(_Table(offset))
            case "tr" if self._tables:
                self._tables[-1].pass_merged_cells()
                self._tables[-1].rows.append((offset, []))
            case "td" | "th" if self._tables:
                self._start_cell(self._tables[-1], attributes, offset)
            case _ if tag in _STYLES:
                self._styles.add(_STYLES[tag])

    def close(self, tag: str, offset: int) -> None:
        if tag in self._unseen:
            self._unseen.remove(tag)
        if tag == "li":
            self._keep_number(offset)
        if tag in _BLOCKS:
            self.flush()
        match tag:
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                self._level = 0
            case "ul" | "ol" if self._lists:
                self._lists.pop()
            case "li":
                self._marker = ""
            case "a" if self._link:
                target, start = self._link
                self.content.links.append(Link(target, Span(self.content.source, start, max(start, offset))))
                self._link = None
            case "pre":
                self._preformatted = False
            case "sup":
                self._raised = False
            case "code":
                self.content.code.append(Span(self.content.source, self._code_start, offset))
            case "td" | "th" | "tr" if self._tables:
                self._tables[-1].cell = None
            case "table" if self._tables:
                self._end_table(self._tables.pop())
            case _ if tag in _STYLES:
                self._styles.discard(_STYLES[tag])

    def next_cell(self, width: int, spans: Mapping[str, str], offset: int) -> None:
        """For markup that lists the cells of a table, and leaves it to its width where the rows end."""
        self.flush()
        if not self._tables:
            return
        table = self._tables[-1]
        table.pass_merged_cells()
        while not table.rows or len(table.rows[-1][1]) >= width:
            table.rows.append((offset, []))
            table.pass_merged_cells()
            if len(table.rows[-1][1]) >= width:
                table.covered.clear()
        self._start_cell(table, spans, offset)

    def add(self, block: Block) -> None:
        cell = self._tables[-1].cell if self._tables else None
        (self.content.blocks if cell is None else cell).append(block)

    def flush(self) -> None:
        if self._stand_in and not any(piece.written.strip() for piece in self._pieces):
            self._pieces = [self._stand_in]
        self._stand_in = None
        if not self._pieces:
            return
        clock.tick()
        if text := cleaned(Text.joined(self.content.source, self._pieces)):
            if self._level:
                self.add(Heading(text, self._level))
            else:
                self.add(Paragraph(text, self._marker, len(self._lists), self._all_bold))
            self._marker = ""
        self._pieces, self._all_bold, self._raised = [], True, False

    def finish(self) -> Content:
        self.flush()
        while self._tables:
            self._end_table(self._tables.pop())
        return finished(self.content)

    def _keep_number(self, offset: int) -> None:
        """An item with no words of its own still takes its number."""
        if self._marker[:1].isdigit() and not self._stand_in:
            last = len(self.content.source.text) - 1
            self._stand_in = Text(self.content.source, STRUCK_ITEM, [max(0, min(offset - 1, last))])

    def _start_item(self, items: _List, attributes: Mapping[str, str]) -> None:
        number = whole_number(attributes.get("value"), items.next)
        items.next = number + 1
        lettered = letter_marker(number)
        self._marker = {"-": "-", "1": f"{number}.", "a": lettered, "A": lettered}.get(items.style, "-")

    def _start_cell(self, table: _Table, attributes: Mapping[str, str], offset: int) -> None:
        if not table.rows:
            table.rows.append((offset, []))
        cells = table.rows[-1][1]
        table.pass_merged_cells()
        table.cell = []
        for column in range(max(1, min(_WIDEST_CELL, whole_number(attributes.get("colspan"), 1)))):
            table.covered[len(cells)] = len(table.rows) + whole_number(attributes.get("rowspan"), 1) - 1
            cells.append([] if column else table.cell)

    def _end_table(self, table: _Table) -> None:
        source = self.content.source
        table.pass_merged_cells()
        cells = [cell for _, row in table.rows for cell in row]
        only_lays_out = all(len(row) < 2 for _, row in table.rows) or any(
            isinstance(block, Grid) or (isinstance(block, Heading) and len(cell) > 2)
            for cell in cells
            for block in cell
        )
        if only_lays_out:
            for cell in cells:
                for block in cell:
                    self.add(block)
            return
        rows: list[Row] = []
        for number, (start, row) in enumerate(table.rows):
            texts = [
                Text.joined(source, (block.text for block in cell if isinstance(block, Paragraph | Heading)), "\n")
                for cell in row
            ]
            if any(texts):
                merged = merged_cells(rows, [at for at in range(len(row)) if (number, at) in table.merged])
                rows.append(Row(tuple(texts), Span(source, start, max(text.span.end for text in texts)), merged))
        if rows:
            self.add(Grid(tuple(rows), Span(source, table.start, rows[-1].span.end)))
