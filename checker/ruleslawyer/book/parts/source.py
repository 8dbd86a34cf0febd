"""The writer's own text with the rulings' edits in place, and notes in its margin."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from functools import partial
from itertools import groupby

from ruleslawyer.book.document import Aside, Block, Grid, Heading, Item, Items, Noted, Paragraph
from ruleslawyer.book.edition import Edition
from ruleslawyer.book.marks import Style, marked, typed
from ruleslawyer.book.parts.chances import with_chances
from ruleslawyer.mend.revision import Revision
from ruleslawyer.nodes import mutable
from ruleslawyer.prose import document as prose
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Span


@mutable
class Margins:
    """What goes with each paragraph or table, by its place."""

    notes: dict[Span | None, list[Aside]] = field(default_factory=dict)
    below: dict[Span | None, list[Block]] = field(default_factory=dict)
    chances: dict[Span, Mapping[str, str]] = field(default_factory=dict)
    """For a dice table: the chance of each row."""


class Source:
    def __init__(self, revision: Revision, margins: Margins, edition: Edition) -> None:
        self.revision, self.margins, self.title = revision, margins, edition.scenario.title
        document = revision.document
        self._styles = {at: _style_of(used) for own, used in document.content.emphasis for at in own}
        self._inserts: dict[Span | None, list[Block]] = {}
        """By the heading, paragraph or table that they follow."""
        spans = [each.span for each in document.content.blocks if not isinstance(each, prose.RulesBlock)]
        for insert in edition.inserts.get(document.source.name, ()):
            before = next((span for span in reversed(spans) if span.start <= insert.offset), None)
            self._inserts.setdefault(before, []).append(insert.block)

    def blocks(self, prefix: str) -> Iterator[Block]:
        """A heading that only repeats the book's title is left out."""
        sections = [section for section in self.revision.document.sections if not section.is_contents]
        titles = [section.title for section in sections if section.title]
        if titles and prose.heading_key(titles[0].text.shown) == prose.heading_key(self.title):
            titles = titles[1:]
        levels = sorted({title.level for title in titles})
        yield from self._inserts.get(None, ())
        for number, section in enumerate(sections, 1):
            if section.title and section.title in titles:
                level = 2 + min(2, levels.index(section.title.level))
                yield Heading(typed(f"{section.title.marker} {section.heading}".strip()), level, f"{prefix}-{number}")
            yield from self.section(section)

    def section(self, section: prose.Section) -> Iterator[Block]:
        """Without its heading."""
        yield from self._inserts.get(section.title.span, ()) if section.title else ()
        blocks: list[Block] = []
        for block in (block for group in _groups(section.blocks) for block in self._noted(group)):
            last = blocks[-1] if blocks else None
            if isinstance(last, Noted) and isinstance(block, Noted) and _notes_run_on(last, block):
                blocks[-1] = Noted([*last.blocks, *block.blocks], last.notes)
            else:
                blocks.append(block)
        yield from blocks

    def _noted(self, group: Sequence[prose.Paragraph | prose.Grid]) -> Iterator[Block]:
        first = group[0]
        own = [self._grid(first)] if isinstance(first, prose.Grid) else self._paragraphs(group)
        yield Noted(own, [note for block in group for note in self.margins.notes.pop(block.span, ())])
        yield from (insert for block in group for insert in self._inserts.get(block.span, ()))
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
        chances = self.margins.chances.get(grid.span)
        return Grid(head, body) if chances is None else with_chances(Grid(head, body), chances)

    def _style_at(self, passage: Text, at: int) -> Style | None:
        """A space goes with the word before it, so that words of one style make one run."""
        while at and passage.written[at].isspace():
            at -= 1
        return self._styles.get(passage.offsets[at])

    def _text(self, passage: Text) -> str:
        parts = []
        for piece in self.revision.pieces(passage):
            if piece.kind == "added":
                parts.append(_styled(piece.words, "added"))
            elif piece.kind == "kept":
                styles = groupby(range(piece.start, piece.end), partial(self._style_at, passage))
                parts += [_styled("".join(passage.written[at] for at in run), style) for style, run in styles]
        return re.sub(r"[ \n\t]+", " ", "".join(parts))


def _notes_run_on(noted: Noted, following: Noted) -> bool:
    """So that long notes do not part a table from the paragraph that leads to it."""
    kinds = [type(block) for block in (*noted.blocks, *following.blocks)]
    return bool(noted.notes) and not following.notes and kinds == [Paragraph, Grid]


def _style_of(used: frozenset[str]) -> Style:
    """What is underlined is printed in italics, since a line under words says that they are new."""
    return "term" if "bold" not in used else "strong" if len(used) == 1 else "strong_term"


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
