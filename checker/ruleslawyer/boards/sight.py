"""Lines of sight on a map, from the middle of one tile to the middle of another."""

from collections.abc import Iterator
from itertools import product

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.maps import Cell

# The axes are stretched, so that all the corners of a square or a hexagon have whole coordinates.
_SQUARE = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_HEXAGON = (*_SQUARE, (0, 2), (0, -2))


def is_clear(board: Board, start: int, goal: int) -> bool:
    """An empty square blocks the line, as an opaque tile does. To graze one does not."""
    assert board.cells is not None
    open_cells = {cell for cell, kind in zip(board.cells, board.kinds, strict=True) if kind not in board.opaque}
    return open_cells.issuperset(_cells_between(board.cells[start], board.cells[goal], is_hex=board.is_hex))


def _cells_between(start: Cell, goal: Cell, *, is_hex: bool) -> Iterator[Cell]:
    def middle(cell: Cell) -> Cell:
        x, y = 2 * (cell[0] - start[0]), cell[1] - start[1]
        return (x + cell[1] % 2 - start[1] % 2, 3 * y) if is_hex else (x, 2 * y)

    (way_x, way_y), stretch = middle(goal), 3 if is_hex else 1
    columns, rows = (range(min(ends) - 1, max(ends) + 2) for ends in zip(start, goal, strict=True))
    for cell in product(columns, rows):
        x, y = middle(cell)
        if 0 < stretch * x * way_x + y * way_y < stretch * way_x * way_x + way_y * way_y:
            sides = [(x + a) * way_y - (y + b) * way_x for a, b in (_HEXAGON if is_hex else _SQUARE)]
            if min(sides) < 0 < max(sides):
                yield cell
