"""Seeded sample boards for a `generate` line, and the shrinking of one that shows a fault."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, islice

from ruleslawyer import clock, limits
from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.boards.maps import Cell, board_from_cells
from ruleslawyer.boards.shapes import Luck, Style, beside, most_loops, random_shape
from ruleslawyer.english import counted

_Layout = Mapping[Cell, int]

_STYLES = (
    Style(ring_side=4, run=3, forking=0.5),
    Style(ring_side=3, run=2, forking=1.0),
    Style(ring_side=2, run=3, forking=0.3),
    Style(ring_side=7, run=4, forking=0.0),
    Style(ring_side=5, run=5, forking=0.7),
)
_SHARES_OF_OTHER_KINDS = (0.15, 0.3, 0.05, 0.5, 0.1, 0.2, 0.0)
_REPEATS_BEFORE_STOPPING = 100
SHRINK_CALLS = 200


def samples(recipe: Recipe, count: int) -> list[Board]:
    """The first `count` boards of the recipe's series, or fewer where the recipe allows few."""
    check_recipe(recipe)
    return list(islice(_series(recipe), count))


def check_recipe(recipe: Recipe) -> None:
    """Raises `OverLimit` if no board can meet the recipe."""
    (fewest, most), (fewest_loops, loops) = recipe.tiles, recipe.loops
    if most > limits.BOARD_TILES:
        raise limits.OverLimit(f"A board may have at most {limits.BOARD_TILES:,} tiles, not {most:,}.")
    if most < max(1, fewest) or loops < max(0, fewest_loops):
        raise limits.OverLimit(f"No board has {fewest}..{most} tiles and {fewest_loops}..{loops} loops.")
    if fewest_loops > most_loops(most):
        raise limits.OverLimit(
            f"{counted(most, 'square tile')} can form at most {counted(most_loops(most), 'loop')}, "
            f"not {fewest_loops:,}. Allow more tiles or fewer loops."
        )


def _series(recipe: Recipe) -> Iterator[Board]:
    luck = Luck(f"{recipe.name} {recipe.tiles} {recipe.loops} {recipe.kinds}")
    fewest_loops, most = max(0, recipe.loops[0]), recipe.tiles[1]
    sizes = [size for size in range(max(1, recipe.tiles[0]), most + 1) if most_loops(size) >= fewest_loops]
    loop_counts = range(fewest_loops, min(recipe.loops[1], most_loops(most)) + 1)
    targets = zip(_deal(sizes, luck), _deal(loop_counts, luck), strict=True)
    seen: set[Board] = set()
    repeats = 0
    for (tiles, loops), style, share in zip(targets, cycle(_STYLES), cycle(_SHARES_OF_OTHER_KINDS)):
        clock.tick()
        cells = random_shape(tiles, min(loops, most_loops(tiles)), style, luck)
        board = _cropped(recipe, dict(zip(cells, _kinds(recipe, tiles, share, luck), strict=True)))
        repeats = repeats + 1 if board in seen else 0
        if repeats > _REPEATS_BEFORE_STOPPING:
            return
        if not repeats:
            seen.add(board)
            yield board


def _deal(values: Sequence[int], luck: Luck) -> Iterator[int]:
    """The two extremes first, then all values before any comes again."""
    yield from (values[-1], values[0], *luck.shuffled(values[1:-1]))
    while True:
        yield from luck.shuffled(values)


def _kinds(recipe: Recipe, tiles: int, share: float, luck: Luck) -> list[int]:
    usual, *others = recipe.kinds or (0,)
    unusual = min(max(round(tiles * share), len(others)), (tiles - 1) // 2 or tiles - 1) if share else 0
    kinds = list(islice(cycle(luck.shuffled(others)), unusual))
    return luck.shuffled(kinds + [usual] * (tiles - len(kinds)))


def _cropped(recipe: Recipe, layout: _Layout) -> Board:
    left, top = min(column for column, _ in layout), min(row for _, row in layout)
    moved = {(column - left, row - top): kind for (column, row), kind in layout.items()}
    return board_from_cells(recipe.name, moved, generated=True)


def shrink(board: Board, recipe: Recipe, still_fails: Callable[[Board], bool]) -> Board:
    """A board of the recipe that still fails, with fewer tiles, then fewer loops, then fewer unusual kinds.

    `still_fails` is called at most `SHRINK_CALLS` times, and never twice for one board.
    """
    usual = recipe.kinds[0] if recipe.kinds else 0
    tried: set[Board] = set()

    def size(each: Board) -> tuple[int, int, int]:
        tiles = len(each.tiles)
        return tiles, len(each.links) - tiles + 1, tiles - each.kinds.count(usual)

    while board.cells:
        for layout in _simpler(dict(zip(board.cells, board.kinds, strict=True)), usual, recipe.tiles[0]):
            clock.tick()
            if len(layout) < max(1, recipe.tiles[0]) or len(next(_pieces(layout))) < len(layout):
                continue
            smaller = _cropped(recipe, layout)
            if smaller in tried or size(smaller) >= size(board):
                continue
            if not recipe.loops[0] <= size(smaller)[1] <= recipe.loops[1]:
                continue
            if len(tried) == SHRINK_CALLS:
                return board
            tried.add(smaller)
            if still_fails(smaller):
                board = smaller
                break
        else:
            break
    return board


def _simpler(layout: _Layout, usual: int, fewest: int) -> Iterator[_Layout]:
    """Candidates, the boldest first. Some are in pieces or outside the recipe's limits."""
    unusual = [cell for cell, kind in layout.items() if kind != usual]
    yield dict.fromkeys(layout, usual)
    spare = len(layout) - max(1, fewest)
    while spare > 1:
        for start in dict.fromkeys((min(layout), max(layout), *unusual[:2])):
            yield {cell: layout[cell] for cell in _reached(layout, start)[:-spare]}
        spare //= 2
    for cell in unusual:
        yield {**layout, cell: usual}
    if len(layout) > fewest:
        for axis in (0, 1):
            for line in sorted({cell[axis] for cell in layout}):
                yield _without_line(layout, axis, line)
        for cell in layout:
            yield from _pieces(_without(layout, cell))
    # With no tile to spare, a loop can still be opened by moving one of its tiles to a dead end.
    for cell in layout:
        rest = _without(layout, cell)
        if _touching(rest, cell) > 1 and len(next(_pieces(rest))) == len(rest):
            places = [new for old in rest for new in beside(old) if new not in layout and _touching(rest, new) == 1]
            for place in places[:1] + places[-1:]:
                yield {**rest, place: layout[cell]}


def _touching(layout: _Layout, cell: Cell) -> int:
    return sum(other in layout for other in beside(cell))


def _without(layout: _Layout, gone: Cell) -> _Layout:
    return {cell: kind for cell, kind in layout.items() if cell != gone}


def _without_line(layout: _Layout, axis: int, line: int) -> _Layout:
    """A column or a row cut out, and the gap closed."""
    return {
        (cell[0] - (axis == 0 and cell[0] > line), cell[1] - (axis == 1 and cell[1] > line)): kind
        for cell, kind in layout.items()
        if cell[axis] != line
    }


def _reached(layout: _Layout, start: Cell) -> list[Cell]:
    """The cells joined to `start`, the nearest first."""
    reached, seen = [start], {start}
    for cell in reached:
        new = [other for other in beside(cell) if other in layout and other not in seen]
        seen.update(new)
        reached += new
    return reached


def _pieces(layout: _Layout) -> Iterator[_Layout]:
    left = dict(layout)
    while left:
        yield {cell: left.pop(cell) for cell in _reached(left, next(iter(left)))}
