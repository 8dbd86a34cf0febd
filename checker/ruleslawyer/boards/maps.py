"""Boards from rows of symbols, in a `map:` block or in a bare `.map` file."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.boards.board import Board
from ruleslawyer.english import counted, listed
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.sources import Source, Span, Unreadable, read_source

Cell = tuple[int, int]
DEFAULT_SYMBOL = "#"
BLANKS = ". \xa0"


class MapError(Exception):
    """A map that cannot be used. `row` and `column` count from 0."""

    def __init__(self, message: str, row: int, column: int) -> None:
        super().__init__(message)
        self.message = message
        self.row = row
        self.column = column


class MapTooLarge(MapError):
    """The map is well written, but over a limit."""


def column_name(column: int) -> str:
    """A to Z, then AA, AB and so on."""
    earlier, last = divmod(column, 26)
    return (column_name(earlier - 1) if earlier else "") + chr(ord("A") + last)


def board_from_cells(name: str, kinds: Mapping[Cell, int], generated: bool = False) -> Board:
    """The board that has a tile at each (column, row), in reading order."""
    cells = tuple(sorted(kinds, key=lambda cell: (cell[1], cell[0])))
    tile_at = {cell: tile for tile, cell in enumerate(cells)}
    links = tuple(
        (tile, tile_at[beside])
        for tile, (column, row) in enumerate(cells)
        for beside in ((column + 1, row), (column, row + 1))
        if beside in tile_at
    )
    names = tuple(f"{column_name(column)}{row + 1}" for column, row in cells)
    return Board(name, names, links, tuple(kinds[cell] for cell in cells), cells, generated)


def as_hexagons(board: Board) -> Board:
    """Each tile of the map touches two in the row below, not one."""
    tile_at = {cell: tile for tile, cell in enumerate(board.cells or ())}
    below = ((tile, tile_at.get((x + (1 if y % 2 else -1), y + 1))) for (x, y), tile in tile_at.items())
    links = sorted((*board.links, *((tile, other) for tile, other in below if other is not None)))
    return replace(board, links=tuple(links), is_hex=True)


def board_from_map(name: str, rows: Sequence[str], legend: Mapping[str, int]) -> Board:
    """`legend` gives the kind of each symbol other than "#"."""
    board = board_from_cells(name, _kinds_by_cell(rows, legend))
    if _has_dots(rows) or not any(" " in row for row in rows):
        _refuse_ragged(rows)
    return board


def read_map(path: Path, legend: Mapping[str, int] | None = None) -> Board:
    """The board in a `.map` file. Without a legend, each letter or digit is a kind of its own."""
    return read_map_with_legend(path, legend)[0]


def read_map_with_legend(path: Path, legend: Mapping[str, int] | None = None) -> tuple[Board, Mapping[str, int]]:
    """As `read_map`, with the legend that was given or that the file implies."""
    try:
        source = read_source(path, limits.RULES_FILE_BYTES)
    except Unreadable as error:
        raise Refusal.of_file(str(path), str(error)) from None
    source = Source(source.name, unicodedata.normalize("NFC", source.text))
    lines = [line.rstrip() for line in source.text.split("\n")]
    first = next((number for number, line in enumerate(lines) if line), 0)
    rows = lines[first:]
    if legend is None:
        legend = _own_legend(rows)
    try:
        if rows[0].lstrip().startswith('"') and '"' not in legend:
            raise MapError("In a .map file the rows stand without quotation marks.", 0, rows[0].index('"'))
        kinds = _kinds_by_cell(rows, legend)
        # Editors strip trailing spaces, so only a map that is drawn with dots can be called ragged.
        if _has_dots(rows):
            _refuse_ragged(rows)
    except MapError as error:
        line = source.line_span(first + error.row + 1)
        start = min(line.start + error.column, line.end)
        code = "input" if isinstance(error, MapTooLarge) else "syntax"
        place = Span(source, start, min(start + 1, line.end))
        raise Refusal([Finding(code, path.stem, error.message, place)]) from None
    return board_from_cells(path.stem, kinds), legend


def _own_legend(rows: Iterable[str]) -> dict[str, int]:
    symbols = sorted(symbol for symbol in set("".join(rows)) if symbol.isalnum())
    return {symbol: kind for kind, symbol in enumerate(symbols, 1)}


def _kinds_by_cell(rows: Sequence[str], legend: Mapping[str, int]) -> dict[Cell, int]:
    known = {DEFAULT_SYMBOL: 0, **legend}
    kinds: dict[Cell, int] = {}
    for row, symbols in enumerate(rows):
        for column, symbol in enumerate(symbols):
            if symbol in known:
                kinds[column, row] = known[symbol]
                if max(row, column) >= limits.BOARD_TILES:
                    raise MapTooLarge(f"A map may be at most {limits.BOARD_TILES:,} squares each way.", row, column)
            elif symbol not in BLANKS:
                raise MapError(_unknown_symbol(symbol, known), row, column)
            if len(kinds) > limits.BOARD_TILES:
                raise MapTooLarge(f"This map has more than the limit of {limits.BOARD_TILES:,} tiles.", row, column)
    if not kinds:
        raise MapError('This map has no tile. Write "#" for each tile, as in "###".', 0, 0)
    return kinds


def _unknown_symbol(symbol: str, known: Iterable[str]) -> str:
    if symbol == "\t":
        return 'A tab has no fixed width, so it cannot stand in a map. Write "." for each empty square.'
    shown = f'"{symbol}"' if symbol.isprintable() else f"The hidden character U+{ord(symbol):04X}"
    tiles = listed((f'"{each}"' for each in known), "or")
    return f'{shown} means nothing on this map: no `legend` line names it. A tile is {tiles}, and "." is empty.'


def _has_dots(rows: Sequence[str]) -> bool:
    return any("." in row for row in rows)


def _refuse_ragged(rows: Sequence[str]) -> None:
    widths = Counter(len(row) for row in rows if row)
    usual = max(widths, key=lambda width: (widths[width], width))
    width = max(usual, *(len(row.rstrip(BLANKS)) for row in rows))
    for number, row in enumerate(rows):
        if row and len(row) != width:
            raise MapError(
                f"The rows of a map must be equally long, but this one has {counted(len(row), 'square')} and "
                f'another has {width}. Write it as "{row[:width].ljust(width, ".")}".',
                number,
                min(len(row), width),
            )
