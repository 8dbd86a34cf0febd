"""Boards: a map, a list of links, or a recipe."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ruleslawyer import limits
from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.boards.maps import MapError, MapTooLarge, as_hexagons, board_from_map
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.builtins import kind_type
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.lines import misplaced
from ruleslawyer.typecheck.scope import FIXED, Scope
from ruleslawyer.typecheck.written_types import not_a_range

_TOO_LARGE = f"This board is over the limit of {limits.BOARD_TILES:,} tiles."


def board(scope: Scope, name: str, line: t.Line) -> tuple[Board | Recipe, tuple[tuple[str, int], ...]]:
    """The board, and its legend."""
    for inner in line.block:
        if not isinstance(inner.head, t.Map | t.Legend | t.Link | t.Mark | t.Generate | tt.Hex | tt.Opaque):
            raise misplaced(scope.context.errors, inner)
    layouts = [inner for inner in line.block if isinstance(inner.head, t.Map | t.Link | t.Generate)]
    if not layouts:
        raise scope.error(line.span, "This board has no tiles.", "Give it a `map:`, `link` lines or a `generate` line.")
    first = layouts[0].head
    for inner in line.block:
        if inner.head is not first and not isinstance(inner.head, _COMPANIONS[type(first)]):
            message = "A board is one `map:` with its legend, or `link` and `mark` lines, or one `generate` line."
            raise scope.error(
                inner.span, "Only a `map:` can say this." if isinstance(inner.head, tt.Hex | tt.Opaque) else message
            )
    heads = [inner.head for inner in line.block]
    if isinstance(first, t.Generate):
        return _recipe(scope, name, first), ()
    legend = _legend(scope, [symbol for head in heads if isinstance(head, t.Legend) for symbol in head.symbols])
    if isinstance(first, t.Map):
        result = _mapped(scope, name, layouts[0], legend)
        opaque = frozenset(_kind(scope, kind) for head in heads if isinstance(head, tt.Opaque) for kind in head.kinds)
        result = replace(as_hexagons(result) if any(isinstance(x, tt.Hex) for x in heads) else result, opaque=opaque)
    else:
        result = _linked(scope, name, [head for head in heads if isinstance(head, t.Link)])
    return _marked(scope, result, [head for head in heads if isinstance(head, t.Mark)]), tuple(legend.items())


_COMPANIONS: dict[type[t.Node], tuple[type[t.Node], ...]] = {
    t.Map: (t.Legend, t.Mark, tt.Hex, tt.Opaque),
    t.Link: (t.Link, t.Mark),
    t.Generate: (),
}


def _kind(scope: Scope, name: t.Name) -> int:
    members = kind_type(scope, name.span).members
    if name.text not in members:
        raise scope.context.errors.misspelt(name, f"`Kind` has no member `{name.text}`.", members)
    return members.index(name.text)


def _legend(scope: Scope, symbols: Sequence[t.Symbol]) -> dict[str, int]:
    legend = {}
    for entry in symbols:
        symbol = entry.symbol.value
        if len(symbol) != 1 or symbol in ". ":
            raise scope.error(
                entry.symbol.span, 'A symbol is one character, other than "." and space, which are empty.'
            )
        if symbol in legend:
            raise scope.error(entry.symbol.span, f'The legend already has "{symbol}".')
        legend[symbol] = _kind(scope, entry.kind)
    return legend


def _mapped(scope: Scope, name: str, line: t.Line, legend: dict[str, int]) -> Board:
    written = [row.head for row in line.block if isinstance(row.head, t.Text)]
    rows = [row.value if "…" in legend else row.value.replace("…", "...") for row in written]
    try:
        return board_from_map(name, rows, legend)
    except MapError as error:
        row = written[min(error.row, len(written) - 1)].span
        start = min(row.start + 1 + error.column, row.end - 1)
        span = Span(row.source, start, start + 1)
        code = "input" if isinstance(error, MapTooLarge) else "syntax"
        raise scope.context.errors.add(span, str(error), code=code) from None


def _linked(scope: Scope, name: str, chains: Sequence[t.Link]) -> Board:
    tiles: dict[str, int] = {}
    links = set()
    for chain in chains:
        for tile in chain.tiles:
            tiles.setdefault(tile.text, len(tiles))
        if len(tiles) > limits.BOARD_TILES:
            raise scope.over_limit(chain.span, _TOO_LARGE)
        for a, b in pairwise(chain.tiles):
            if a.text == b.text:
                raise scope.error(b.span, f"`{b.text}` cannot be joined to itself.")
            links.add((min(tiles[a.text], tiles[b.text]), max(tiles[a.text], tiles[b.text])))
    return Board(name, tuple(tiles), tuple(sorted(links)), (0,) * len(tiles))


def _marked(scope: Scope, unmarked: Board, marks: Sequence[t.Mark]) -> Board:
    kinds = list(unmarked.kinds)
    for mark in marks:
        for tile in mark.tiles:
            if tile.text not in unmarked.tiles:
                raise scope.context.errors.misspelt(tile, f"This board has no tile `{tile.text}`.", unmarked.tiles)
            kinds[unmarked.tiles.index(tile.text)] = _kind(scope, mark.kind)
    return replace(unmarked, kinds=tuple(kinds))


def _recipe(scope: Scope, name: str, node: t.Generate) -> Recipe:
    tiles = _amount(scope, node.tiles, least=1)
    loops = _amount(scope, node.loops, least=0) if node.loops else (0, 0)
    if tiles[1] > limits.BOARD_TILES:
        raise scope.over_limit(node.tiles.span, _TOO_LARGE)
    if node.loops and loops[1] > limits.BOARD_TILES:
        raise scope.over_limit(node.loops.span, f"This board is over the limit of {limits.BOARD_TILES:,} loops.")
    return Recipe(name, tiles, loops, tuple(_kind(scope, kind) for kind in node.kinds) or (0,))


def _amount(scope: Scope, node: t.Node, *, least: int) -> tuple[int, int]:
    if isinstance(node, t.Binary) and node.operator == "-" and " " not in node.span.text:
        raise not_a_range(scope, node)
    fixed = scope.banning("A `generate` line", *FIXED)
    ends = (node.low, node.high) if isinstance(node, t.Interval) else (node, node)
    low, high = (end and fold(scope.context, fixed.number(end, "A size")) for end in ends)
    if not (isinstance(low, int) and isinstance(high, int) and least <= low <= high):
        message = (
            f"This must be a fixed whole number from {least} up, or a range of them such as `{least}..{least + 3}`."
        )
        raise scope.error(node.span, message)
    return low, high
