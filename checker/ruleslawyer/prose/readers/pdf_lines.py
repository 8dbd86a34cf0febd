"""The pieces of a page as lines, and the cells of those that are rows of a table."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from ruleslawyer.prose.readers.pdf_letters import Page, Piece

_KEY = re.compile(r"[≤≥<>]?\d{1,3}(?: ?[-–—] ?\d{1,3}|\+| or (?:less|more))? *")
_COLUMN_NAME = 14
_ROWS_AROUND = 12


@dataclass
class Line:
    cells: list[list[Piece]]

    @property
    def first(self) -> Piece:
        return self.cells[0][0]

    @property
    def bottom(self) -> float:
        return max(cell[-1].base for cell in self.cells)

    @property
    def text(self) -> str:
        return "\t".join(" ".join(piece.text.strip() for piece in cell) for cell in self.cells)

    @property
    def is_keyed(self) -> bool:
        return bool(_KEY.fullmatch(self.first.text))


def lines_of(page: Page) -> list[Line]:
    """Turned text is a tab or a credit in the margin, unless it holds a table or is most of the page."""
    upright, *turned = (_with_columns_joined(_lines(_cut_at_columns(way))) for way in (page.upright, *page.turned))
    lines = list(upright)
    for way in turned:
        if sum(len(line.cells) > 1 for line in way) > 2 or len(way) > max(3, len(upright)):
            lines += way
    return lines


def _cut_at_columns(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A wide key comes so near to the next cell that they seem one. The other rows show where that cell starts."""
    rows = [
        (cell.base, cell.left)
        for key, cell in pairwise(pieces)
        if _KEY.fullmatch(key.text) and abs(key.base - cell.base) < 1 and cell.left > key.right
    ]
    rows.sort()
    for before, piece in pairwise([None, *pieces]):
        assert piece is not None
        words = piece.text.split()
        in_row = before is not None and abs(before.base - piece.base) < 1 and _KEY.fullmatch(before.text)
        if in_row and all(map(_KEY.fullmatch, words)) and not all(map(str.isdigit, words)):
            while piece.spaces:
                key, piece = piece.cut(min(piece.spaces))
                yield key
        elif not in_row and (match := _KEY.match(piece.text)) and match.end() in piece.spaces:
            reach, start = _ROWS_AROUND * piece.size, piece.spaces[match.end()][1]
            near = rows[bisect_left(rows, (piece.base - reach,)) : bisect_right(rows, (piece.base + reach,))]
            if any(abs(left - start) < 0.5 for _, left in near):
                key, piece = piece.cut(match.end())
                yield key
        yield piece


def _lines(pieces: Iterable[Piece]) -> list[Line]:
    lines: list[Line] = []
    for piece in pieces:
        if lines:
            line = lines[-1]
            last = line.cells[-1][-1]
            level = line.first.base - 4 * piece.size < piece.base < line.bottom + 0.6 * piece.size
            if level and piece.left > max(part.right for part in line.cells[-1]):
                line.cells.append([piece])
                continue
            under = 0 < piece.base - last.base < 1.6 * piece.size
            if (
                under
                and len(line.cells) > 1
                and "....." not in last.text
                and piece.left > max(part.right for part in line.cells[-2])
            ):
                line.cells[-1].append(piece)
                continue
        lines.append(Line([[piece]]))
    return lines


def _with_columns_joined(lines: list[Line]) -> list[Line]:
    """Some programs draw a table a column at a time: all its keys, and then what stands beside them."""
    joined: list[Line] = []
    index = 0
    while index < len(lines):
        end = index + 1
        while len(lines[index].cells) == 1 and end < len(lines) and _is_key_below(lines[end - 1], lines[end]):
            end += 1
        rows = lines[index:end]
        index = end
        if len(rows) > 2:
            if len(rows[0].text) > _COLUMN_NAME:
                joined.append(rows.pop(0))
            index += _take_beside(rows, lines[end:])
        joined += rows
    return joined


def _is_key_below(above: Line, line: Line) -> bool:
    is_under = line.first.base > above.first.base and abs(line.first.left - above.first.left) < 3 * line.first.size
    return is_under and line.is_keyed and len(line.cells) == 1


def _take_beside(rows: list[Line], later: list[Line]) -> int:
    """How many of the later lines have become cells of the rows."""
    size, edge = rows[-1].first.size, max(row.first.right for row in rows)
    tops = [row.first.base - 0.6 * size for row in rows]
    beside = list(takewhile(lambda x: x.first.left > edge and tops[0] < x.first.base < tops[-1] + 5 * size, later))
    level = {
        bisect_right(tops, x.first.base) for x in beside if any(0 < x.first.base - top < 1.2 * size for top in tops)
    }
    if len(level) < len(rows) - 1:
        return 0
    for piece in (piece for line in beside for cell in line.cells for piece in cell):
        cells = rows[max(0, bisect_right(tops, piece.base) - 1)].cells
        if piece.left > max(part.right for part in cells[-1]):
            cells.append([piece])
        else:
            cells[-1].append(piece)
    return len(beside)


def leaves_table(earlier: Line, above: Line, line: Line) -> bool:
    """Whether the line stands further off than the two rows before it, and out of their columns."""
    if min(len(row.cells) for row in (earlier, above, line)) < 2 or not above.is_keyed:
        return False
    first, second, third = (row.cells[1][0] for row in (earlier, above, line))
    step = above.first.base - earlier.bottom
    return (
        abs(first.left - second.left) < 0.5 < abs(second.left - third.left)
        and 0 < 1.3 * step < line.first.base - above.bottom
    )


def without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops page numbers and running heads, which would cut tables and sentences in two."""

    def edges(page: list[Line]) -> list[Line]:
        ordered = sorted(page, key=lambda line: line.first.base)
        if len(ordered) < 2:
            return []
        ends = ((ordered[0], ordered[1]), (ordered[-1], ordered[-2]))
        return [line for line, inner in ends if abs(line.first.base - inner.first.base) > 1.8 * line.first.size]

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text.lower()), round(line.first.base / 5)

    seen = Counter(key(line) for page in pages for line in edges(page))
    kept = []
    for page in pages:
        margins = [
            line
            for line in edges(page)
            if seen[key(line)] >= max(2, len(pages) / 3)
            or re.fullmatch(r"\W*(?:page )?0(?: ?(?:of|/) ?0)?\W*", key(line)[0])
        ]
        kept.append([line for line in page if not any(line is margin for margin in margins)])
    return kept


def mend_broken_tables(pages: Sequence[list[Line]], heights: Sequence[float]) -> None:
    """Drops a running head or foot that stands only once, where it parts the rows of a table."""

    def in_margin(line: Line, height: float) -> bool:
        is_label = len(line.text) < 70 and not line.text.endswith(".") and not (line.is_keyed and line.cells[1:])
        return is_label and abs(line.first.base + height / 2) > 0.44 * height

    for (page, following), (height, next_height) in zip(pairwise(pages), pairwise(heights), strict=True):
        last = next((line for line in reversed(page) if not in_margin(line, height)), None)
        first = next((line for line in following if not in_margin(line, next_height)), None)
        if last and first and last.is_keyed and first.is_keyed and len(last.cells) == len(first.cells) > 1:
            while page[-1] is not last:
                page.pop()
            while following[0] is not first:
                following.pop(0)
