"""Placing points directly: on a lattice, or pushed and pulled about. It only ever finds, and checks exactly."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from random import Random

from ruleslawyer import clock
from ruleslawyer.solver.geometry.floats import Goal, Place, goal_of
from ruleslawyer.solver.geometry.points import spots_in
from ruleslawyer.solver.geometry.polygons import tightened_around
from ruleslawyer.solver.logic.bounds import Ranges
from ruleslawyer.solver.logic.rewrite import Model, holds_in, resting_value, substitute, variables
from ruleslawyer.solver.logic.smt import Undecided, check
from ruleslawyer.solver.logic.terms import Bool, conjuncts, in_order
from ruleslawyer.values.numbers import exact

_GRIDS = (1, 2, 4, 10, 100, 1000)
_MARGINS = (0.7, 0.15, 0.02, 0.002)
_TOUCHING = 1e-6


def layouts(count: int) -> Iterator[list[tuple[float, float]]]:
    """Ways to spread that many points over the unit square, the likeliest first."""
    side = math.sqrt(count)
    for columns in sorted(range(1, count + 1), key=lambda columns: abs(math.log(columns / side) - 0.01))[:5]:
        rows = math.ceil(count / columns)
        cells = [divmod(at, columns) for at in range(count)]
        yield [(column / max(1, columns - 1), row / max(1, rows - 1)) for row, column in cells]
        yield [((column + 0.5) / columns, (row + 0.5) / rows) for row, column in cells]
        yield [((column + row % 2 / 2) / (columns - 0.5), row / max(1, rows - 1)) for row, column in cells]
        staggered = [(row, 2 * at + row % 2) for row in range(count) for at in range(columns - row % 2)][:count]
        yield [(half / max(1, 2 * columns - 2), row / max(1, staggered[-1][0])) for row, half in staggered]


class Placer:
    """`fixed` has a value for each variable that is not real. `hint` may suggest values for the others."""

    def __init__(self, condition: Bool, fixed: Model, hint: Model) -> None:
        self.fixed, self.condition = fixed, (condition := substitute(condition, fixed))
        self.unknowns = in_order(variables(condition))
        ranges = Ranges(conjuncts(condition))
        self.ends = [(float(ranges[unknown][0]), float(ranges[unknown][1])) for unknown in self.unknowns]
        self.goal: Goal = goal_of(condition, self.unknowns)
        self.hint = [float(hint.get(unknown, resting_value(unknown))) for unknown in self.unknowns]
        self.near_miss: Model | None = None
        """Whole numbers near a place that is right in floating point, but could not be made exact."""
        self._starts = self._every_start()

    def place(self, tries: int, work: float) -> Model | None:
        """Each call goes on with starts that have not been tried."""
        model = self._search(tries, work) if self.unknowns else None
        return model and {**model, **self.fixed}

    def _search(self, tries: int, work: float) -> Model | None:
        for start in islice(self._starts, tries):
            clock.tick()
            if self.goal.miss(start, 0) <= _TOUCHING and (model := self._rounded(start)):
                return model
            if self._settle(start, 0) > 0.01:
                continue
            for margin in _MARGINS:
                roomy = list(start)
                if self._settle(roomy, margin) < margin and (model := self._rounded(roomy)):
                    return model
            if model := self._rounded(start) or self._completed(start, work):
                return model
            self.near_miss = self.near_miss or self._on_grid(start, 1)
        return None

    def _every_start(self) -> Iterator[Place]:
        index = {unknown: at for at, unknown in enumerate(self.unknowns)}
        spots = [(index[x], index[y]) for x, y in spots_in(self.condition)]

        def laid(layout: Sequence[tuple[float, float]]) -> Place:
            place = list(self.hint)
            for spot, shares in zip(spots, layout, strict=False):
                for at, share in zip(spot, shares, strict=True):
                    place[at] = self.ends[at][0] + share * (self.ends[at][1] - self.ends[at][0])
            return place

        lattices = sorted(map(laid, layouts(len(spots)) if spots else ()), key=lambda place: self.goal.miss(place, 0))
        random = Random(0)
        while True:
            yield from lattices[:2]
            del lattices[:2]
            yield [random.uniform(*ends) for ends in self.ends]
            yield [value + random.uniform(-1, 1) for value in self.hint]

    def _settle(self, place: Place, margin: float) -> float:
        """Nudges until it holds or stops getting better, and says by how much it still misses."""
        before = miss = math.inf
        for sweep in range(400):
            miss = self.goal.nudge(place, margin)
            place[:] = [min(max(value, low), high) for value, (low, high) in zip(place, self.ends, strict=True)]
            if miss <= max(_TOUCHING, margin / 10) or (sweep % 15 == 0 and miss > 0.93 * before):
                break
            before = miss if sweep % 15 == 0 else before
        return miss

    def _on_grid(self, place: Place, grid: int) -> Model:
        values = (exact(Fraction(round(value * grid), grid)) for value in place)
        return {u: min(max(value, u.low), u.high) for u, value in zip(self.unknowns, values, strict=True)}

    def _rounded(self, place: Place) -> Model | None:
        for grid in _GRIDS:
            model = self._on_grid(place, grid)
            is_close = self.goal.miss([float(value) for value in model.values()], 0) <= _TOUCHING
            if is_close and holds_in(model, self.condition):
                return model
        return None

    def _completed(self, place: Place, work: float) -> Model | None:
        """Where points must touch or line up, rounding will not do, but keeping their bearings leaves a linear task."""
        with suppress(Undecided):
            return check(tightened_around(self.condition, self._on_grid(place, 10**6), 0.02), work)
        return None
