"""The least change to a text that makes its rulings' edits, in no format."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from ruleslawyer.core.declarations import Ruling
from ruleslawyer.prose.document import Document, Grid, Heading, Paragraph, Row, Sentence
from ruleslawyer.prose.text import Text, straightened

_FEWEST_KEPT = 3
"""Fewer words than this, between two changes, would only make both harder to read."""


@dataclass(frozen=True, eq=False)
class Edit:
    ruling: Ruling
    kind: Literal["add", "reword", "strike"]
    sentences: tuple[Sentence, ...]
    words: str
    """For a row of a table, `|` parts the cells."""
    remark: str
    """The ruling's own wording, which begins with its question."""


class Piece(NamedTuple):
    """A stretch of a passage, from `start` to `end`. What is added has no length there."""

    kind: Literal["kept", "struck", "added"]
    start: int
    end: int
    words: str
    edit: Edit | None = None


class NewRow(NamedTuple):
    cells: tuple[str, ...]
    edit: Edit


class _Word(NamedTuple):
    passage: Text
    start: int
    end: int

    @property
    def form(self) -> str:
        return straightened(self.passage.written[self.start : self.end])


def passages(document: Document) -> Iterator[Text]:
    """Each heading, paragraph and cell, in order."""
    for block in document.content.blocks:
        if isinstance(block, Heading | Paragraph):
            yield block.text
        elif isinstance(block, Grid):
            yield from (cell for row in block.rows for cell in row.cells)


def _words_in(passage: Text) -> list[_Word]:
    return [_Word(passage, *match.span()) for match in re.finditer(r"\S+", passage.written)]


def _words_of(sentence: Sentence) -> list[_Word]:
    block, span = sentence.block, sentence.span
    own = [block.text] if isinstance(block, Paragraph) else _row_of(sentence, block).cells
    return [word for text in own for word in _words_in(text) if span.start <= text.offsets[word.start] < span.end]


def _row_of(sentence: Sentence, grid: Grid) -> Row:
    start = sentence.span.start
    return next(row for row in grid.rows if any(cell and start in cell.offsets for cell in row.cells))


class Revision:
    def __init__(self, document: Document, edits: Sequence[Edit]) -> None:
        self.document, self.edits = document, edits
        self.new_rows: dict[Row, list[NewRow]] = defaultdict(list)
        """Those that follow each row."""
        self._struck: dict[_Word, Edit] = {}
        self._before: dict[_Word, tuple[str, Edit]] = {}
        self._instead: dict[_Word, tuple[str, Edit]] = {}
        self._after: dict[_Word, list[tuple[str, Edit]]] = defaultdict(list)
        self._filled: dict[Text, tuple[str, Edit]] = {}
        for edit in sorted(edits, key=lambda edit: edit.kind == "add"):
            self._make(edit)

    def _make(self, edit: Edit) -> None:
        last, cells = edit.sentences[-1], [cell.strip() for cell in edit.words.strip("| ").split("|")]
        row = _row_of(last, last.block) if isinstance(last.block, Grid) else None
        if row and len(cells) == len(row.cells) > 1 and edit.kind == "add":
            self.new_rows[row].append(NewRow(tuple(cells), edit))
        elif edit.kind == "add":
            self._after[_words_of(last)[-1]].append((edit.words, edit))
        elif row and len(cells) == len(row.cells) > 1:
            earlier = [word for sentence in edit.sentences for word in _words_of(sentence)]
            self._struck |= {word: edit for word in earlier if word.passage not in row.cells}
            for cell, words in zip(row.cells, cells, strict=True):
                if cell:
                    self._reword(_words_in(cell), words.split(), edit)
                elif words:
                    self._filled[cell] = words, edit
        else:
            self._reword([word for each in edit.sentences for word in _words_of(each)], edit.words.split(), edit)

    def _reword(self, old: Sequence[_Word], new: Sequence[str], edit: Edit) -> None:
        matcher = SequenceMatcher(None, [word.form for word in old], [*map(straightened, new)], autojunk=False)
        old_at = new_at = 0
        for old_start, new_start, size in matcher.get_matching_blocks():
            is_at_an_end = (old_start, new_start) == (0, 0) or (old_start + size, new_start + size) == (
                len(old),
                len(new),
            )
            if size < _FEWEST_KEPT and size and not is_at_an_end:
                continue
            struck, added = old[old_at:old_start], " ".join(new[new_at:new_start])
            self._struck |= dict.fromkeys(struck, edit)
            if added and struck:
                self._instead[struck[0]] = added, edit
            elif added and old_start:
                self._after[old[old_start - 1]].append((added, edit))
            elif added:
                self._before[old[0]] = added, edit
            old_at, new_at = old_start + size, new_start + size

    def pieces(self, passage: Text) -> list[Piece]:
        """Each run of what is kept, struck or added. One space parts the words that are left, as before."""
        merged: list[Piece] = []
        for piece in (piece for piece in self._pieces(passage) if piece.words):
            if merged and (merged[-1].kind, merged[-1].edit) == (piece.kind, piece.edit):
                merged[-1] = merged[-1]._replace(end=piece.end, words=merged[-1].words + piece.words)
            else:
                merged.append(piece)
        return merged

    def _pieces(self, passage: Text) -> Iterator[Piece]:
        if passage in self._filled:
            yield Piece("added", 0, 0, *self._filled[passage])
        words, at, has_begun = _words_in(passage), 0, False
        edit: Edit | None = None
        waiting: tuple[str, Edit] | None = None
        for word, following in zip(words, [*words[1:], None], strict=False):
            edit = self._struck.get(word, edit)
            is_gone = word in self._struck and word not in self._instead and word not in self._before
            space = at, word.start, passage.written[at : word.start]
            yield Piece("kept", *space) if has_begun and not is_gone else Piece("struck", *space, edit)
            if word in self._before:
                added, adding = self._before[word]
                yield Piece("added", word.start, word.start, f"{added} ", adding)
            own = word.start, word.end, passage.written[word.start : word.end]
            yield Piece("struck", *own, edit) if word in self._struck else Piece("kept", *own)
            waiting, at, has_begun = self._instead.get(word, waiting), word.end, has_begun or not is_gone
            if waiting and (
                self._struck.get(following or word) is not edit or not following or following in self._instead
            ):
                yield Piece("added", at, at, *waiting)
                waiting = None
            for added, adding in self._after.get(word, ()):
                yield Piece("added", at, at, " " * has_begun + added, adding)
                has_begun = True

    def mended(self, passage: Text) -> str:
        return "".join(piece.words for piece in self.pieces(passage) if piece.kind != "struck")

    def emptied_by(self, own: Sequence[Text]) -> Edit | None:
        """The edit that leaves nothing of a paragraph, or of the cells of a row."""
        pieces = [piece for passage in own for piece in self.pieces(passage)]
        return pieces[0].edit if pieces and all(piece.kind == "struck" for piece in pieces) else None

    def letters(self) -> str:
        """All that the mended text says, without its spacing, or the stars that plain text has for emphasis."""
        said = []
        for block in self.document.content.blocks:
            if isinstance(block, Heading | Paragraph):
                said.append(self.mended(block.text))
            for row in block.rows if isinstance(block, Grid) else ():
                said += [*map(self.mended, row.cells), *(x for new in self.new_rows.get(row, ()) for x in new.cells)]
        return re.sub(r"[\s*_]", "", "".join(said))
