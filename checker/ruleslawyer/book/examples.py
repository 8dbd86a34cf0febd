"""A legal example of a setup, to draw. It is laid out as players might, and the solver is only the last resort."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from ruleslawyer import clock
from ruleslawyer.book.pictures.zones import spacing
from ruleslawyer.checks.engines import engine_for
from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.reads import Reads
from ruleslawyer.core.statements import Choose
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins, is_assumed, open_assumptions, worlds
from ruleslawyer.interpreter.evaluate import bounds, domain, field_size
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import completed_choices
from ruleslawyer.interpreter.setups import Step, begin
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.faults import DoesNotReplay, Fault, NotSetYet
from ruleslawyer.values.numbers import exact

_MOST_WORLDS = 60
_ATTEMPTS = 40
_TESTS = 12_000
_CANDIDATES = 400
_USUAL_LENGTH = 48


def legal_example(needed: Reads, pins: Pins, shown: Setup | None = None) -> Case | None:
    """Completes all the setups that are `needed`, without skipping `shown`. The interpreter has checked every step."""
    with suppress(GaveUp):
        candidates = list(islice(worlds(needed, pins), _MOST_WORLDS))
        layer = _Layer(needed.setups, shown)
        with suppress(GaveUp):
            for attempt in range(_ATTEMPTS):
                for world in candidates:
                    with suppress(Fault):
                        if (closed := _closed(world, attempt)) and (case := layer.attempt(closed, attempt)):
                            return case
        return next(filter(None, (_solved(world, needed.setups, shown) for world in candidates[:8])), None)
    return None


def _closed(world: Configuration, attempt: int) -> Configuration | None:
    assumptions = open_assumptions(world)
    values: dict[str, ty.Value] = {}
    for param in world.open_params:
        type_ = ty.without_none(param.type)
        if not isinstance(type_, ty.RangeType):
            return None
        low, high = bounds(type_, world.closed(values).frame())
        middle = _USUAL_LENGTH if low <= _USUAL_LENGTH <= high else exact(Fraction(low + high, 2))
        values[param.name] = (middle, high, low)[attempt % 3]
    closed = world.closed(values) if values else world
    return closed if is_assumed(closed, assumptions) else None


def _solved(world: Configuration, setups: Sequence[Setup], shown: Setup | None) -> Case | None:
    span = world.scenario.span
    wanted: e.Expr = e.Literal(True, type=ty.BOOL, span=span)
    for line in shown.when if shown else ():
        wanted = e.Logic("and", wanted, line.test, type=ty.BOOL, span=span)
    with suppress(GaveUp, DoesNotReplay):
        if case := engine_for(CheckOptions()).satisfy(world, Query("game", (), (), wanted, tuple(setups))):
            return Case(case.world, completed_choices(case.world, setups, case.choices))
    return None


class _Layer:
    """Goes through setups by chance. All its attempts share one budget, past which it raises `GaveUp`."""

    def __init__(self, setups: Sequence[Setup], shown: Setup | None) -> None:
        self._setups, self._shown = setups, shown
        self._tests = self._step_limit = 0

    def attempt(self, world: Configuration, number: int) -> Case | None:
        stage = begin(world, self._setups)
        while isinstance(stage, Step):
            # Seeded by the step, so that the pictures of one scenario tend to show the same game.
            chance = random.Random(f"{number} {[blank.name for blank in stage.blanks]}")
            values = self._chosen(stage, chance) if isinstance(stage.line, Choose) else _rolled(stage, chance)
            if values is None:
                return None
            stage = stage.after(values)
        return None if self._shown and (self._shown.name, ()) in stage.choices else Case(world, stage.choices)

    def _chosen(self, step: Step, chance: random.Random) -> tuple[ty.Value, ...] | None:
        assert isinstance(step.line, Choose)
        self._step_limit = self._tests + _TESTS // 4
        found = next(self._extensions(step, (), chance), None)
        types = [blank.type for blank in step.blanks]
        if found is None and step.line.if_possible and self._tests < self._step_limit:
            is_whole = not any(ty.is_continuous(x) or len(domain(x, step.frame)) > _CANDIDATES for x in types)
            return (None,) * len(types) if is_whole else None
        return found

    def _extensions(
        self, step: Step, values: tuple[ty.Value, ...], chance: random.Random
    ) -> Iterator[tuple[ty.Value, ...]]:
        if len(values) == len(step.blanks):
            yield values
            return
        clock.tick()
        for value in _candidates(step, values, chance):
            self._tests += 1
            if self._tests > _TESTS:
                raise GaveUp("No example was found by chance.")
            if self._tests >= self._step_limit:
                return
            try:
                if step.broken((*values, value)):
                    continue
            except NotSetYet:
                if len(values) + 1 == len(step.blanks):
                    raise
            yield from self._extensions(step, (*values, value), chance)


def _rolled(step: Step, chance: random.Random) -> tuple[ty.Value, ...] | None:
    results = [result for result in step.rolls() if not isinstance(result, Fault)]
    return chance.choice(results) if results else None


def _candidates(step: Step, values: Sequence[ty.Value], chance: random.Random) -> list[ty.Value]:
    """What makes the clearer picture comes first: points with room around them, tiles that are still free."""
    type_ = step.blanks[len(values)].type
    inner, taken = ty.without_none(type_), list(step.filled(values).values())
    last = [None] if isinstance(type_, ty.OptionalType) else []
    if inner == ty.POINT:
        width, height = field_size(step.frame.world)
        xs, ys = _marks(0, width), _marks(0, height)
        others = [(float(x.x), float(x.y)) for x in taken if isinstance(x, ty.Point)]

        def room(point: ty.Point) -> float:
            edge = 2.5 * float(min(point.x, point.y, width - point.x, height - point.y))
            return min(edge, float(max(width, height)) / 2, *(math.dist(point, other) for other in others))

        points = dict.fromkeys(ty.Point(chance.choice(xs), chance.choice(ys)) for _ in range(_CANDIDATES))
        return [*sorted(points, key=room, reverse=True), *last]
    is_real = isinstance(inner, ty.RangeType) and inner.real
    every = (
        _marks(*bounds(inner, step.frame)) if isinstance(inner, ty.RangeType) and is_real else domain(inner, step.frame)
    )
    some = chance.sample(every, min(len(every), _CANDIDATES))
    return [*(sorted(some, key=taken.__contains__) if inner == ty.TILE else some), *last]


def _marks(low: ty.Number, high: ty.Number) -> list[ty.Number]:
    step = spacing(high - low, 80)
    return [exact(low + n * step) for n in range(math.floor((high - low) / step) + 1)]
