"""The ground that pieces cross, on a board or on a field: the spots worth making for, and the steps towards one."""

import math
from collections.abc import Sequence
from fractions import Fraction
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
_SWERVES = (0, 0.5, -0.5)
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
        self._longest: dict[Move, int] = {}
        """The longest stride that each has allowed, once a longer one has been refused."""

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
        left, bearing = self.distance(here, goal), math.atan2(goal.y - here.y, goal.x - here.x)
        longest = self._longest.get(move, _STRIDES[0])
        if 0 < left <= longest and (option := game.option(move, (piece, goal), state)):
            return option
        strides = [stride for stride in _STRIDES if stride <= min(left, longest)]
        for swerve in _SWERVES:
            for stride in strides[: 1 if swerve else 2] if move in self._longest else strides:
                # A little short, since the point is rounded to a quarter of an inch.
                x, y = ((stride - 0.2) * way(bearing + swerve) for way in (math.cos, math.sin))
                point = Point(*(exact(Fraction(round(4 * value), 4)) for value in (here.x + x, here.y + y)))
                is_on_field = 0 <= point.x <= self._width and 0 <= point.y <= self._depth
                if is_on_field and (option := game.option(move, (piece, point), state)):
                    if stride < strides[0]:
                        self._longest.setdefault(move, stride)
                    return option
        return None
