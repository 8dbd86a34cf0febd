"""The ground that pieces cross, on a board or on a field: the spots worth making for, and the steps towards one."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from random import Random
from typing import Protocol

from ruleslawyer.core.declarations import Const, Def, Move, State
from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.types import Point, TileType, Value
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import evaluate, field_size, layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.search.compiled.runtime import Ways
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.numbers import exact

_STRIDES = (24, 18, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)
"""Inches."""
_SWERVES = (0.5, -0.5)
_MOST_REFUSALS, _MOST_HALVES_APART = 5, 6
_DIRECTIONS = [(Fraction(x, 5), Fraction(y, 5)) for x in range(-5, 6) for y in range(-5, 6) if x * x + y * y == 5 * 5]
"""Those in which a whole distance leads to an exact point."""
_MOST_PIECES_TRIED = 10
_HALF = Fraction(1, 2)


class Ground(Protocol):
    """A spot is a tile or a point. `slots` has those that say where each piece stands."""

    slots: dict[Value, list[int]]

    def spot_of(self, piece: Value, state: StateValues) -> Value | None: ...

    def spots_from(self, here: Value, state: StateValues) -> Sequence[Value]:
        """Those worth trying, the nearest first."""

    def landmarks(self, game: CompiledGame, state: StateValues) -> list[Value]:
        """Those that the board or the rules single out."""

    def distance(self, one: Value, other: Value) -> float: ...

    def step(self, game: CompiledGame, move: Move, piece: Value, goal: Value, state: StateValues) -> LegalMove | None:
        """A way to make the move that brings the piece nearer."""


def ground_of(world: Configuration, random: Random) -> Ground | None:
    if world.scenario.chooses_points:
        return _Field(world)
    return _Board(world, random) if world.board else None


def _slots(world: Configuration, role: str, label: str | None = None) -> dict[Value, list[int]]:
    slots: dict[Value, list[int]] = {}
    for (name, indexes), at in layout(world).items():
        state = world.scenario.get(State, name)
        if state.role == role and label in (None, state.label):
            slots.setdefault(indexes[0], []).append(at)
    return slots


class _Board:
    def __init__(self, world: Configuration, random: Random) -> None:
        assert world.board is not None
        self._board, self._ways, self._random = world.board, Ways(world.board, None), random
        self.slots, self._by_distance = _slots(world, "place"), dict[int, list[int]]()
        values = {each.name: each.value for each in world.scenario.all(Const)}
        values |= {each.name: each.result for each in world.scenario.all(Def) if not (each.parameters or each.lets)}
        self._named: dict[str, Expr] = {n: x for n, x in values.items() if isinstance(x.type, TileType) and not x.rolls}

    def spot_of(self, piece: Value, state: StateValues) -> Value | None:
        return place if (place := state[self.slots[piece][0]]) >= 0 else None

    def spots_from(self, here: Value, state: StateValues) -> Sequence[Value]:
        if here not in self._by_distance:
            tiles = [tile for tile, steps in enumerate(self._ways[here]) if steps is not None]
            self._random.shuffle(tiles)
            self._by_distance[here] = sorted(tiles, key=lambda tile: self.distance(here, tile))
        return self._by_distance[here]

    def landmarks(self, game: CompiledGame, state: StateValues) -> list[Value]:
        found = [tile for tile, kind in enumerate(self._board.kinds) if kind]
        for name, expr in self._named.items():
            try:
                found.append(evaluate(expr, game.frame(name, (), (), state)))
            except Fault:
                continue
        return found

    def distance(self, one: Value, other: Value) -> float:
        return math.inf if (steps := self._ways[one][other]) is None else steps

    def step(self, game: CompiledGame, move: Move, piece: Value, goal: Value, state: StateValues) -> LegalMove | None:
        options = [option for option in game.options_with(move, piece, state) if option.arguments[-1] >= 0]
        best = min(options, key=lambda option: self.distance(goal, option.arguments[-1]), default=None)
        left = self.distance(goal, state[self.slots[piece][0]])
        return best if best and self.distance(goal, best.arguments[-1]) < left else None


class _Field:
    def __init__(self, world: Configuration) -> None:
        self.slots, (self._width, self._depth) = _slots(world, "field", "point"), field_size(world)
        self._allowed: set[tuple[Move, int]] = set()
        self._refused: Counter[tuple[Move, int]] = Counter()
        """How far a move may go is learnt by trial: a stride that is only ever refused is given up."""

    def spot_of(self, piece: Value, state: StateValues) -> Value | None:
        return state[self.slots[piece][0]]

    def spots_from(self, here: Value, state: StateValues) -> Sequence[Value]:
        others = {point for piece in self.slots if (point := self.spot_of(piece, state)) not in (None, here)}
        nearest = sorted(others, key=lambda point: (self.distance(here, point), point))[:_MOST_PIECES_TRIED]
        edges = [Point(here.x, y) for y in (_HALF, self._depth - _HALF)]
        edges += [Point(x, here.y) for x in (_HALF, self._width - _HALF)]
        return [here, *sorted([*nearest, *edges, *self._corners()], key=lambda point: self.distance(here, point))]

    def _corners(self) -> list[Value]:
        """And the centre."""
        corners = [Point(x, y) for x in (1, self._width - 1) for y in (1, self._depth - 1)]
        return [Point(exact(self._width * _HALF), exact(self._depth * _HALF)), *corners]

    def landmarks(self, game: CompiledGame, state: StateValues) -> list[Value]:
        return self._corners()[:1]

    def distance(self, one: Value, other: Value) -> float:
        return math.dist(one, other)

    def step(self, game: CompiledGame, move: Move, piece: Value, goal: Value, state: StateValues) -> LegalMove | None:
        here = self.spot_of(piece, state)
        assert here is not None
        left = self.distance(here, goal)
        strides = [x for x in _STRIDES if (move, x) in self._allowed or self._refused[move, x] < _MOST_REFUSALS]
        for stride, point in chain(_arrivals(here, goal, max(strides, default=0)), _strides(here, goal, strides)):
            if 0 <= point.x <= self._width and 0 <= point.y <= self._depth and self.distance(point, goal) < left:
                if option := game.option(move, (piece, point), state):
                    self._allowed.add((move, stride))
                    return option
                self._refused[move, stride] += 1
        return None


def _arrivals(here: Point, goal: Point, reach: int) -> Iterator[tuple[int, Point]]:
    """The goal, and then points ever further from it, one of which touches a base that stands there."""
    way = min(_DIRECTIONS, key=lambda way: math.dist(here, (goal.x + way[0], goal.y + way[1])))
    for halves in range(_MOST_HALVES_APART + 1):
        point = Point(*(exact(at + along * halves * _HALF) for at, along in zip(goal, way, strict=True)))
        if math.dist(here, point) <= reach:
            yield 0, point


def _strides(here: Point, goal: Point, strides: Sequence[int]) -> Iterator[tuple[int, Point]]:
    """Straight on, the longest first; then round whatever is in the way."""
    bearing, shorter = math.atan2(goal.y - here.y, goal.x - here.x), [x for x in strides if x < math.dist(here, goal)]
    for stride, swerve in (*((x, 0.0) for x in shorter), *((x, way) for x in shorter[:1] for way in _SWERVES)):
        # A little short, since the point is rounded to a quarter of an inch.
        x, y = ((stride - 0.2) * way(bearing + swerve) for way in (math.cos, math.sin))
        yield stride, Point(*(exact(Fraction(round(4 * value), 4)) for value in (here.x + x, here.y + y)))
