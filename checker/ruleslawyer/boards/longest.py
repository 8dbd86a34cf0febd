"""The longest paths that visit no tile twice, with every tied pair of ends.

A board is a tree of blocks. It is folded up from its leaves: each block becomes a *tail* of the tile from which it
hangs. Only blocks with loops need a sweep.
"""

from collections.abc import Iterator

from ruleslawyer import clock, limits
from ruleslawyer.boards.blocks import Block, plan_block
from ruleslawyer.boards.board import Board
from ruleslawyer.boards.choices import Pairs, Tail, TileSet
from ruleslawyer.boards.frontier import TooManyCases, longest_in_block
from ruleslawyer.boards.graphs import Allowed, Graph, graph_of, per_board
from ruleslawyer.nodes import record


@record
class Longest:
    tiles: int
    """How many tiles a longest path has: 0 if no tile is allowed."""
    ends: frozenset[tuple[int, int]]
    """Each tied pair once, the lower tile first. A path of one tile has that tile at both ends."""
    path: tuple[int, ...]


def longest_paths(board: Board, allowed: Allowed = None) -> Longest:
    """Raises `GaveUp` for a board that is too wide."""
    answer = _answer(board, allowed)
    if isinstance(answer, str):
        raise limits.GaveUp(answer)
    return answer


@per_board
def _answer(board: Board, allowed: Allowed) -> Longest | str:
    """The longest paths, or why they cannot be found: that too is worth remembering."""
    graph = graph_of(board, allowed)
    if not graph.number_of_edges():
        return Longest(min(1, len(graph)), frozenset((tile, tile) for tile in graph), tuple(graph)[:1])
    blocks = [(tiles, top, plan_block(board, tiles) if len(tiles) > 2 else None) for tiles, top in _blocks(graph)]
    plans = [plan for _, _, plan in blocks if plan]
    if sum(plan.cases for plan in plans) > limits.LONGEST_PATH_CASES:
        return _too_wide(board, max(plans, key=lambda plan: plan.cases))
    fold = _Fold(graph)
    for tiles, top, plan in reversed(blocks):
        if plan is None:
            fold.add_link(tiles, min(tiles) if top is None else top)
            continue
        try:
            fold.add_block(plan, tiles, top)
        except TooManyCases:
            return _too_wide(board, plan)
    return Longest(fold.steps + 1, _each_pair(fold.pairs), min(fold.path, fold.path[::-1]))


def _too_wide(board: Board, block: Block) -> str:
    loops = sum(map(len, block.onward.values())) - len(block.onward) + 1
    return (
        f"The board `{board.name}` is too open to work out its longest path: one part of it has {block.size:,} tiles "
        f"with {loops:,} loops, and is {block.width} passages wide, where about 10 is the most that can be searched. "
        "Use a narrower board, or measure with `steps`."
    )


def _blocks(graph: Graph) -> list[tuple[set[int], int | None]]:
    """Each block with the tile from which it hangs, parents first. The largest of each part hangs from nothing."""
    import networkx as nx

    blocks: list[set[int]] = sorted(nx.biconnected_components(graph), key=len, reverse=True)
    blocks_at: dict[int, list[int]] = {tile: [] for tile in graph}
    for number, tiles in enumerate(blocks):
        for tile in tiles:
            blocks_at[tile].append(number)
    tops: dict[int, int | None] = {}
    for root in range(len(blocks)):
        if root in tops:
            continue
        tops[root] = None
        unopened = [root]
        while unopened:
            for tile in sorted(blocks[unopened.pop()]):
                below = [number for number in blocks_at.pop(tile, ()) if number not in tops]
                tops.update(dict.fromkeys(below, tile))
                unopened += below
    return [(blocks[number], top) for number, top in tops.items()]


class _Fold:
    """The tails of all tiles, and the longest paths, among the blocks that were added so far."""

    def __init__(self, graph: Graph) -> None:
        self.tails = {tile: Tail(0, 1 << tile, (tile,)) for tile in graph}
        self.steps = 0
        self.pairs: Pairs = []
        self.path: tuple[int, ...] = ()

    def add_link(self, tiles: set[int], top: int) -> None:
        (below,) = tiles - {top}
        tail = self.tails[below]
        self._hang(top, Tail(tail.steps + 1, tail.ends, (top, *tail.path)))

    def add_block(self, block: Block, tiles: set[int], top: int | None) -> None:
        steps, pairs, path = longest_in_block(block, self.tails)
        self._offer(steps, pairs, self.tails[path[0]].path[:0:-1] + path + self.tails[path[-1]].path[1:])
        if top is None:
            return
        # A tail longer than any path makes every longest path start at the top.
        lure = Tail(len(self.tails), 0, (top,))
        steps, pairs, path = longest_in_block(block, {tile: self.tails[tile] for tile in tiles} | {top: lure})
        ends = 0
        for one, other in pairs:
            ends |= one | other
        path = path if path[0] == top else path[::-1]
        self._hang(top, Tail(steps - lure.steps, ends, path + self.tails[path[-1]].path[1:]))

    def _hang(self, tile: int, new: Tail) -> None:
        old = self.tails[tile]
        self._offer(old.steps + new.steps, [(old.ends, new.ends)], old.path[:0:-1] + new.path)
        if new.steps > old.steps:
            self.tails[tile] = new
        elif new.steps == old.steps:
            self.tails[tile] = old._replace(ends=old.ends | new.ends)

    def _offer(self, steps: int, pairs: Pairs, path: tuple[int, ...]) -> None:
        if steps > self.steps:
            self.steps, self.pairs, self.path = steps, [], path
        if steps == self.steps:
            self.pairs += pairs


def _each_pair(pairs: Pairs) -> frozenset[tuple[int, int]]:
    partners: dict[TileSet, TileSet] = {}
    for ones, others in pairs:
        partners[ones] = partners.get(ones, 0) | others
    found: set[tuple[int, int]] = set()
    for ones, others in partners.items():
        clock.tick()
        seconds = list(_members(others))
        found.update((a, b) if a < b else (b, a) for a in _members(ones) for b in seconds)
    return frozenset(found)


def _members(tiles: TileSet) -> Iterator[int]:
    while tiles:
        highest = tiles.bit_length() - 1
        yield highest
        tiles ^= 1 << highest
