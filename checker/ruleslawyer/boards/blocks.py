"""A block of a board (a part that no single tile cuts in two) as corridors between junctions, in a sweeping order."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeAlias

from ruleslawyer import clock, limits
from ruleslawyer.boards.board import Board
from ruleslawyer.nodes import record

Corridor: TypeAlias = tuple[int, ...]
"""The tiles from one junction to the next, both included."""

_Joined: TypeAlias = Mapping[int, Sequence[int]]

# How the cases of a sweep multiply with each waiting junction, by whether one corridor leads to it or several.
_GROWTH_FOR_ONE = math.log(2.65)
_GROWTH_FOR_SEVERAL = math.log(3.6)
_ORDERS_TRIED = 60
_CASES_WORTH_A_JUNCTION = 60
_ORDERS_BEFORE_DESPAIR = 10
_HOPELESS = 10_000 * limits.LONGEST_PATH_CASES


@record
class Block:
    size: int
    onward: Mapping[int, Sequence[Corridor]]
    """The junctions in sweeping order, each with its corridors to later ones."""
    width: int
    """The most junctions that wait at once."""
    cases: float
    """An estimate of how many cases a sweep meets."""


def plan_block(board: Board, tiles: Collection[int]) -> Block:
    inside = {tile: [other for other in board.neighbours[tile] if other in tiles] for tile in sorted(tiles)}
    junctions = [tile for tile, others in inside.items() if len(others) > 2] or list(inside)[:2]
    corridors: dict[int, list[Corridor]] = {junction: [] for junction in junctions}
    for junction in junctions:
        for first in inside[junction]:
            walk = [junction, first]
            while walk[-1] not in corridors:
                one, other = inside[walk[-1]]
                walk.append(other if one == walk[-2] else one)
            corridors[junction].append(tuple(walk))
    joined = {junction: [corridor[-1] for corridor in leaving] for junction, leaving in corridors.items()}
    cases, width, order = _cheapest_order(board, joined)
    rank = {junction: position for position, junction in enumerate(order)}
    onward = {at: [corridor for corridor in corridors[at] if rank[corridor[-1]] > rank[at]] for at in order}
    return Block(len(inside), onward, width, cases)


def _cheapest_order(board: Board, joined: _Joined) -> tuple[float, int, list[int]]:
    """Tries orders for only as long as a better one could repay the trying."""
    best = (math.inf, 0, list(joined))
    for tried, order in enumerate(_orders(board, joined), 1):
        clock.tick()
        best = min(best, (*_cost(joined, order), order))
        cheap = best[0] < tried * len(joined) * _CASES_WORTH_A_JUNCTION
        if cheap or (tried >= _ORDERS_BEFORE_DESPAIR and best[0] > _HOPELESS):
            break
    return best


def _orders(board: Board, joined: _Joined) -> Iterator[list[int]]:
    junctions = list(joined)
    yield junctions
    if cells := board.cells:
        yield sorted(junctions, key=lambda tile: cells[tile])
    for start in junctions[:: 1 + len(junctions) // _ORDERS_TRIED]:
        for newest_first in (False, True):
            order = _greedy_order(joined, start, newest_first)
            yield order
            yield order[::-1]


def _greedy_order(joined: _Joined, start: int, newest_first: bool) -> list[int]:
    """Always takes the waiting junction that makes the fewest others wait."""
    order: list[int] = []
    waiting = [start]
    unmet = {junction: len(others) for junction, others in joined.items()}
    met = {start}
    for other in joined[start]:
        unmet[other] -= 1
    while waiting:
        junction = min(reversed(waiting) if newest_first else waiting, key=unmet.__getitem__)
        waiting.remove(junction)
        order.append(junction)
        for new in joined[junction]:
            if new not in met:
                met.add(new)
                waiting.append(new)
                for other in joined[new]:
                    unmet[other] -= 1
    return order


def _cost(joined: _Joined, order: Sequence[int]) -> tuple[float, int]:
    growth = (0.0, _GROWTH_FOR_ONE, _GROWTH_FOR_SEVERAL)
    waiting: Counter[int] = Counter()
    swept: set[int] = set()
    cases, exponent, width = 0.0, 0.0, 0
    for junction in order:
        swept.add(junction)
        exponent -= growth[waiting.pop(junction, 0)]
        onward = [other for other in joined[junction] if other not in swept]
        for other in onward:
            if (ways_in := waiting[other]) < 2:
                exponent += growth[ways_in + 1] - growth[ways_in]
                waiting[other] += 1
        # Off the grid, a junction with many corridors makes each case dearer: a path may take any two of them.
        cases += math.exp(min(exponent, 100)) * max(1, len(set(onward)) ** 2 / 16)
        width = max(width, len(waiting))
    return cases, width
