"""The writer's own text with the rulings' edits in place, and notes in its margin."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ruleslawyer.book.document import Aside, Block, Grid, Heading, Item, Items, Noted, Paragraph
from ruleslawyer.book.marks import Style, marked, typed, unmarked
from ruleslawyer.mend.revision import Revision
from ruleslawyer.prose import document as prose
from ruleslawyer.prose.text import Text, straightened
from ruleslawyer.sources import Span

_STYLES: dict[str, Style] = {"underline": "term", "italic": "term", "bold": "strong"}


@dataclass
class Margins:
    """What goes with each paragraph or table, by its place."""

    notes: dict[Span | None, list[Aside]] = field(default_factory=dict)
    below: dict[Span | None, list[Block]] = field(default_factory=dict)
    chances: dict[Span, Mapping[str, str]] = field(default_factory=dict)
    """For a dice table: the chance of each row, by its `row_key`."""


def row_key(cell: str) -> str:
    """The same however a range of rolls is written."""
    words = unmarked(cell).lower().replace(" or more", "+").replace(" or less", "-")
    return re.sub(r"\s", "", re.sub(r"\s(to|or)\s|(?<=\d),", "-", straightened(words)))


class Source:
    def __init__(self, revision: Revision, margins: Margins, prefix: str, title: str) -> None:
        self.revision, self.margins, self.prefix, self.title = revision, margins, prefix, title
        content = revision.document.content
        self._styles = {
            at: _STYLES[name] for name in _STYLES for own, used in content.emphasis if name in used for at in own
        }

    def blocks(self) -> Iterator[Block]:
        """A heading that only repeats the book's title is left out."""
        sections = [section for section in self.revision.document.sections if not section.is_contents]
        titles = [section.title for section in sections if section.title]
        if titles and prose.heading_key(titles[0].text.shown) == prose.heading_key(self.title):
            titles = titles[1:]
        levels = sorted({title.level for title in titles})
        for number, section in enumerate(sections, 1):
            if section.title and section.title in titles:
                level = 2 + min(2, levels.index(section.title.level))
                yield Heading(
                    typed(f"{section.title.marker} {section.heading}".strip()), level, f"{self.prefix}-{number}"
                )
            yield from self.section(section)

    def section(self, section: prose.Section) -> Iterator[Block]:
        """Without its heading."""
        for group in _groups(section.blocks):
            yield from self._noted(group)

    def _noted(self, group: Sequence[prose.Paragraph | prose.Grid]) -> Iterator[Block]:
        first = group[0]
        own = [self._grid(first)] if isinstance(first, prose.Grid) else self._paragraphs(group)
        yield Noted(own, [note for block in group for note in self.margins.notes.pop(block.span, ())])
        yield from (below for block in group for below in self.margins.below.pop(block.span, ()))

    def _paragraphs(self, group: Sequence[prose.Paragraph | prose.Grid]) -> list[Block]:
        """A paragraph, or an item with all that is indented under it."""
        first, *inner = group
        assert isinstance(first, prose.Paragraph)
        text = self._text(first.text)
        below = [block for part in _groups(inner) for block in self._paragraphs(part)]
        number = first.marker.strip("().")
        if not text or not first.marker:
            return [Paragraph(text), *below] if text else below
        if number.isascii() and number.isdigit():
            return [Items([Item(text, below)], int(number))]
        if re.fullmatch("[a-z]", number):
            return [Items([Item(text, below)], ord(number) - ord("a") + 1, is_lettered=True)]
        return [Items([Item(f"{typed(first.marker)} {text}" if number.isalnum() else text, below)])]

    def _grid(self, grid: prose.Grid) -> Grid:
        width = max(len(row.cells) for row in grid.rows)
        rows = []
        for row in grid.rows:
            rows += [] if self.revision.emptied_by(row.cells) else [[self._text(cell) for cell in row.cells]]
            rows += [[marked(x, "added") for x in new.cells] for new in self.revision.new_rows.get(row, ())]
        head, *body = [[*cells, *[""] * (width - len(cells))] for cells in rows or [[]]]
        chances = self.margins.chances.get(grid.span, {})
        if body and all(row_key(row[0]) in chances for row in body):
            return Grid([*head, "Chance"], [[*row, chances[row_key(row[0])]] for row in body], [width])
        return Grid(head, body)

    def _text(self, passage: Text) -> str:
        parts = []
        for piece in self.revision.pieces(passage):
            if piece.kind == "added":
                parts.append(_styled(piece.words, "added"))
            elif piece.kind == "kept":
                styles = groupby(range(piece.start, piece.end), lambda at: self._styles.get(passage.offsets[at]))
                parts += [_styled("".join(passage.written[at] for at in run), style) for style, run in styles]
        return re.sub(r"[ \n\t]+", " ", "".join(parts))


def _styled(words: str, style: Style | None) -> str:
    """The spaces at its ends stay outside the mark."""
    inner = words.strip()
    return typed(words).replace(typed(inner), marked(inner, style), 1) if style and inner else typed(words)


def _groups(blocks: Sequence[prose.Block]) -> list[list[prose.Paragraph | prose.Grid]]:
    """Each block, and with an item of a list what stands under it."""
    groups: list[list[prose.Paragraph | prose.Grid]] = []
    for block in blocks:
        head = groups[-1][0] if groups else None
        if isinstance(block, prose.Paragraph) and isinstance(head, prose.Paragraph) and _is_under(block, head):
            groups[-1].append(block)
        elif isinstance(block, prose.Paragraph) or (isinstance(block, prose.Grid) and block.rows):
            groups.append([block])
    return groups


def _is_under(block: prose.Paragraph, head: prose.Paragraph) -> bool:
    return bool(head.marker) and (block.depth > head.depth or (block.depth == head.depth > 0 and not block.marker))
