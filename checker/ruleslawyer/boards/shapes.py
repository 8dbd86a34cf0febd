"""Random connected shapes on a grid, with exactly so many tiles and loops."""

import math
import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ruleslawyer import clock
from ruleslawyer.boards.maps import Cell

Item = TypeVar("Item")
_DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_TRIES = 40


class Luck:
    """Seeded choices. They use `random()` alone, the one method whose results Python keeps between versions."""

    def __init__(self, seed: str) -> None:
        self.fraction = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        return low + int(self.fraction() * (high - low + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.fraction())


class Style(NamedTuple):
    ring_side: int
    """The longest side of a loop: 2 makes solid rooms."""
    run: int
    """The longest straight stretch of corridor."""
    forking: float
    """How often a stretch starts anywhere, and not where the last one ended."""


def most_loops(tiles: int) -> int:
    """The loops of the most compact shape, after Harary and Harborth's count of its shared sides."""
    return tiles - math.isqrt(4 * tiles - 1)


@lru_cache(4_096)
def beside(cell: Cell) -> tuple[Cell, ...]:
    return tuple((cell[0] + across, cell[1] + down) for across, down in _DIRECTIONS)


def random_shape(tiles: int, loops: int, style: Style, luck: Luck) -> list[Cell]:
    """`loops` must be at most `most_loops(tiles)`."""
    shape = _Shape()
    for ring_side in (style.ring_side, style.ring_side, 3, 2, 2):
        if _add_rings(shape, tiles, loops, style._replace(ring_side=min(ring_side, style.ring_side)), luck):
            break
        shape = _Shape()
    else:
        _add_spiral(shape, loops)
    _add_corridors(shape, tiles, style, luck)
    return shape.cells


class _Shape:
    def __init__(self) -> None:
        self.cells: list[Cell] = [(0, 0)]
        self.taken = {(0, 0)}
        self.loops = 0

    def touching(self, cell: Cell) -> int:
        return len(self.taken.intersection(beside(cell)))

    def add(self, cell: Cell) -> None:
        self.loops += self.touching(cell) - 1
        self.cells.append(cell)
        self.taken.add(cell)

    def cut_back(self, tiles: int) -> None:
        while len(self.cells) > tiles:
            cell = self.cells.pop()
            self.taken.remove(cell)
            self.loops -= self.touching(cell) - 1


def _add_rings(shape: _Shape, tiles: int, loops: int, style: Style, luck: Luck) -> bool:
    while shape.loops < loops:
        clock.tick()
        size, made = len(shape.cells), shape.loops
        # A fair share of the tiles that are left, or up to twice that where tiles are plenty.
        share = (tiles - size) / (loops - made)
        for attempt in range(_TRIES):
            if share > 8 and made and luck.fraction() < 0.5:
                _add_corridors(shape, size + luck.between(1, int(share) // 2), style, luck)
            anchor = shape.cells[-1] if len(shape.cells) > size else luck.pick(shape.cells)
            for cell in _ring_through(anchor, style.ring_side, luck):
                if cell not in shape.taken:
                    shape.add(cell)
            thrifty = len(shape.cells) - size <= share * (shape.loops - made) * (1 + 2 * attempt / _TRIES)
            if made < shape.loops <= loops and len(shape.cells) <= tiles and thrifty:
                break
            shape.cut_back(size)
        else:
            return False
    return True


def _ring_through(anchor: Cell, longest_side: int, luck: Luck) -> list[Cell]:
    right, bottom = (luck.between(min(2, longest_side - 1), longest_side - 1) for _ in range(2))
    ring = [(x, y) for x in range(right + 1) for y in range(bottom + 1) if x in (0, right) or y in (0, bottom)]
    left, top = luck.pick(ring)
    return [(anchor[0] + x - left, anchor[1] + y - top) for x, y in ring]


def _add_spiral(shape: _Shape, loops: int) -> None:
    """A spiral has the most loops for its size at every size, and gains them one at a time."""
    heading = 0
    while shape.loops < loops:
        ahead = list(beside(shape.cells[-1]))
        if ahead[(heading + 1) % 4] not in shape.taken:
            heading = (heading + 1) % 4
        shape.add(ahead[heading])


def _add_corridors(shape: _Shape, tiles: int, style: Style, luck: Luck) -> None:
    """Adds stretches that close no loop."""
    failures = 0
    while (size := len(shape.cells)) < tiles:
        forks = luck.fraction() < style.forking
        cell = luck.pick(shape.cells) if forks else shape.cells[-1]
        across, down = luck.pick(_DIRECTIONS)
        if failures > _TRIES:
            cell, (across, down) = max(shape.cells), _DIRECTIONS[0]
        for _ in range(min(luck.between(1, style.run), tiles - size)):
            cell = (cell[0] + across, cell[1] + down)
            if cell in shape.taken or shape.touching(cell) > 1:
                break
            shape.add(cell)
        failures = failures + 1 if len(shape.cells) == size else 0
