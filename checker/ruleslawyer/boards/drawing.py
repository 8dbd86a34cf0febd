"""Boards drawn in plain characters, for the terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from string import ascii_lowercase

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.maps import DEFAULT_SYMBOL, Cell, column_name

_LINE_WIDTH = 76


def draw(
    board: Board,
    marks: Mapping[int, str] | None = None,
    path: Sequence[int] = (),
    symbols: Mapping[int, str] | None = None,
    widest: int = 2,
) -> list[str]:
    """A map under its column letters, or else chains of tile names.

    `marks` puts up to `widest` characters on a tile, and `symbols` gives a character for each kind. The path is drawn
    with lines on a map, and with `==` in a chain.
    """
    if board.cells is None:
        return _draw_chains(board, marks or {}, path, symbols)
    return _draw_map(board, board.cells, {tile: mark[:widest] for tile, mark in (marks or {}).items()}, path, symbols)


def map_rows(board: Board, symbols: Mapping[int, str] | None = None) -> list[str]:
    """The rows of a `map:` for this board, without their quotation marks. A board of links has none."""
    if not board.cells:
        return []
    width, height = _extent(board.cells)
    rows = [["."] * width for _ in range(height)]
    for (column, row), kind in zip(board.cells, board.kinds, strict=True):
        rows[row][column] = _symbol(kind, symbols)
    return ["".join(row) for row in rows]


def symbols_for(kind_names: Sequence[str], written: Mapping[int, str] | None = None) -> dict[int, str]:
    """A symbol for each kind: as `written`, or "#" for the first, or a letter of its name where one is free."""
    symbols = {0: DEFAULT_SYMBOL, **(written or {})}
    for kind, name in enumerate(kind_names[1:], 1):
        letters = [letter for letter in name.lower() + ascii_lowercase if letter in ascii_lowercase]
        symbols.setdefault(kind, next((letter for letter in letters if letter not in symbols.values()), "?"))
    return symbols


def _symbol(kind: int, symbols: Mapping[int, str] | None) -> str:
    if symbols and kind in symbols:
        return symbols[kind]
    return ascii_lowercase[(kind - 1) % len(ascii_lowercase)] if kind else DEFAULT_SYMBOL


def _extent(cells: Sequence[Cell]) -> Cell:
    return max(column for column, _ in cells) + 1, max(row for _, row in cells) + 1


def _draw_map(
    board: Board,
    cells: Sequence[Cell],
    marks: Mapping[int, str],
    path: Sequence[int],
    symbols: Mapping[int, str] | None,
) -> list[str]:
    width, height = _extent(cells)
    pitch = max([4 if width * 4 < _LINE_WIDTH else 3, *(len(mark) + 1 for mark in marks.values())])
    squares = [list(row) for row in map_rows(board, symbols)]
    for tile, mark in marks.items():
        squares[cells[tile][1]][cells[tile][0]] = mark
    walked = {(min(cells[a], cells[b]), max(cells[a], cells[b])) for a, b in pairwise(path)}
    margin = len(str(height)) + 2
    lines = [" " * margin + "".join(column_name(x).ljust(pitch) for x in range(width))]
    for y, row in enumerate(squares):
        drawn = (text.ljust(pitch, "-" if ((x, y), (x + 1, y)) in walked else " ") for x, text in enumerate(row))
        lines.append(f"{y + 1}  ".rjust(margin) + " " * (pitch // 2 * (y % 2) * board.is_hex) + "".join(drawn))
        if walked and board.is_hex:
            lines.append(" " * margin + _slants(walked, y, pitch))
        elif walked and y + 1 < height:
            below = ("|" if ((x, y), (x, y + 1)) in walked else " " for x in range(width))
            lines.append(" " * margin + "".join(text.ljust(pitch) for text in below))
    return [line.rstrip() for line in lines]


def _slants(walked: Iterable[tuple[Cell, Cell]], y: int, pitch: int) -> str:
    """The steps between this row of hexagons and the next."""
    marks = {}
    for ends in (sorted(pair, key=lambda cell: cell[1]) for pair in walked):
        if [row for _, row in ends] == [y, y + 1]:
            above, below = (x * pitch + pitch // 2 * (row % 2) for x, row in ends)
            marks[(above + below) // 2] = "\\" if above < below else "/"
    return "".join(marks.get(at, " ") for at in range(max(marks, default=0) + 1))


def _draw_chains(
    board: Board, marks: Mapping[int, str], path: Sequence[int], symbols: Mapping[int, str] | None
) -> list[str]:
    def label(tile: int) -> str:
        kind = f"({_symbol(board.kinds[tile], symbols)})" if board.kinds[tile] else ""
        return board.tiles[tile] + kind + (f"[{marks[tile]}]" if tile in marks else "")

    lines = []
    for chain, link in [*([(path, "==")] if path else []), *((chain, "--") for chain in _chains(board, path))]:
        lines.append(label(chain[0]))
        for tile in chain[1:]:
            if len(f"{lines[-1]} {link} {label(tile)}") > _LINE_WIDTH:
                lines.append(" ")
            lines[-1] += f" {link} {label(tile)}"
    return lines


def _chains(board: Board, path: Sequence[int]) -> Iterator[list[int]]:
    """Chains that hold each link off the path once, and then the tiles with no link."""
    left = [list(others) for others in board.neighbours]
    for a, b in pairwise(path):
        if b in left[a]:
            left[a].remove(b)
            left[b].remove(a)
    tiles = (*path, *range(len(left)))
    # A chain that starts at a tile with an odd number of links left cannot be made longer at its start.
    for only_odd in (True, False):
        for start in tiles:
            while len(left[start]) % 2 if only_odd else left[start]:
                chain = [start]
                while left[chain[-1]]:
                    chain.append(left[chain[-1]].pop(0))
                    left[chain[-1]].remove(chain[-2])
                yield chain
    yield from ([tile] for tile, others in enumerate(board.neighbours) if not others and tile not in path)
