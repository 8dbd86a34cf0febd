"""A field drawn to scale in plain characters, for the terminal."""

from collections.abc import Sequence
from fractions import Fraction

from ruleslawyer.geometry.figures import Figure, Size, covers
from ruleslawyer.values.kinds import Point

_COLUMNS, _ROWS = 72, 18
_MOST_TO_THE_INCH = Fraction(4)


def draw_field(size: Size, pieces: Sequence[tuple[str, Figure]]) -> list[str]:
    """Each piece has its mark at its centre, or beside one that is there already. North is up."""
    width, depth = (Fraction(side or 1) for side in size)
    # A character is about twice as tall as it is wide.
    scale = min(_COLUMNS / width, 2 * _ROWS / depth, _MOST_TO_THE_INCH)
    columns, rows = max(1, round(width * scale)), max(1, round(depth * scale / 2))
    cells = [[" "] * columns for _ in range(rows)]

    def cell_of(x: Fraction | int, y: Fraction | int) -> tuple[int, int]:
        column, row = int(x * columns / width), int((depth - y) * rows / depth)
        return min(max(column, 0), columns - 1), min(max(row, 0), rows - 1)

    for _, figure in pieces:
        (x, y), across, along = figure.centre, figure.across + figure.radius, figure.along + figure.radius
        (left, top), (right, bottom) = cell_of(x - across, y + along), cell_of(x + across, y - along)
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                middle = Point(width * (2 * column + 1) / (2 * columns), depth - depth * (2 * row + 1) / (2 * rows))
                if covers(figure, middle):
                    cells[row][column] = ":" if figure.across else "."
    for mark, figure in pieces:
        _write(cells, mark, *cell_of(*figure.centre))
    edge = f"+{'-' * columns}+"
    corner = f"({float(size[0]):g}, {float(size[1]):g})"
    return [corner.rjust(len(edge)), edge, *(f"|{''.join(row)}|" for row in cells), edge, "(0, 0)"]


def _write(cells: list[list[str]], mark: str, column: int, row: int) -> None:
    starts = range(len(cells[0]) - len(mark) + 1)
    free = (
        (abs(x + (len(mark) - 1) // 2 - column) + 2 * abs(y - row), y, x)
        for y, line in enumerate(cells)
        for x in starts
        if abs(y - row) < 4 and set(line[x : x + len(mark)]) <= set(" .:")
    )
    if best := min(free, default=None):
        cells[best[1]][best[2] : best[2] + len(mark)] = mark
