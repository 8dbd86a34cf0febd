"""Finding legal values for a setup's choice: all of them, or one at random."""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import count
from random import Random
from typing import TypeAlias

from ruleslawyer import clock
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import OptionalType, Point, PointType, RangeType, Type, Value, is_continuous, without_none
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.evaluate import bounds, domain, field_size, fitted
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.faults import DoesNotReplay, Fault, NotSetYet
from ruleslawyer.values.numbers import exact

Pick: TypeAlias = tuple[Value, ...] | Fault

_FEW = 500
_MOST_LISTED = 20_000
_THROWS = 300
_MOST_REMEMBERED = 2_000


def random_value(type_: Type, frame: Frame, random: Random) -> Value:
    """Lengths fall on marks that a player could measure, such as half inches."""
    inner = without_none(type_)
    if not is_continuous(type_):
        return random.choice(domain(type_, frame))
    if isinstance(type_, OptionalType) and random.random() < 0.1:
        return None
    if isinstance(inner, PointType):
        return Point(*(_on_a_mark(0, side, random) for side in field_size(frame.world)))
    assert isinstance(inner, RangeType)
    low, high = bounds(inner, frame)
    return _on_a_mark(low, high, random)


def _on_a_mark(low: Value, high: Value, random: Random) -> Value:
    step = Fraction(1, 2)
    while 0 < high - low < 20 * step:
        step /= 5 if step.denominator % 5 else 10
    return exact(low + step * random.randint(0, max(0, math.floor((high - low) / step))))


def refusal(step: Step, values: Sequence[Value]) -> str:
    """Why the first few values of a choice, or all of them, will not do; nothing if they may. Raises `Fault`."""
    try:
        for blank, value in zip(step.blanks, values, strict=False):
            fitted(value, blank.type, f"`{blank.name}`", step.line.span, step.frame)
    except Fault as fault:
        return fault.message
    try:
        broken = step.broken(values)
    except NotSetYet:
        if len(values) == len(step.blanks):
            raise
        return ""
    if not broken:
        return ""
    return f"That breaks `{' '.join(broken.span.text.split())}`. {wording_text(broken.notes.wording, step.frame.world)}"


class Chooser:
    """Picks among legal values evenly where it can. `is_even` turns false once it could not."""

    def __init__(self, random: Random) -> None:
        self.random, self.is_even = random, True
        self._listed: dict[Hashable, list[Pick] | None] = {}

    def listed(self, step: Step, most_tests: int = _MOST_LISTED) -> list[Pick] | None:
        """Every legal list of values, unless they are continuous or it takes too long to find them."""
        if any(is_continuous(blank.type) for blank in step.blanks):
            return None
        key, tests = _key(step, most_tests), count()

        def spend() -> None:
            clock.tick()
            if next(tests) > most_tests:
                raise _Enough

        if key not in self._listed:
            if len(self._listed) > _MOST_REMEMBERED:
                self._listed.clear()
            try:
                self._listed[key] = list(step.legal(spend))
            except _Enough:
                self._listed[key] = None
        return self._listed[key]

    def pick(self, step: Step) -> Pick | None:
        """`None` if nothing is legal. Raises `GaveUp` if nothing was found, but something may be."""
        try:
            is_finite = not any(is_continuous(blank.type) for blank in step.blanks)
            size = math.prod(len(domain(blank.type, step.frame)) for blank in step.blanks) if is_finite else math.inf
            if size > _FEW and not self._listed.get(_key(step, _MOST_LISTED)) and (thrown := self._thrown(step)):
                return thrown
            if (every := self.listed(step)) is not None:
                return self.random.choice(every) if every else None
            self.is_even = False
            return self._one_by_one(step) or _solved(step)
        except Fault as fault:
            return fault

    def _thrown(self, step: Step) -> tuple[Value, ...] | None:
        for _ in range(max(3, _THROWS // len(step.blanks))):
            clock.tick()
            values = tuple(random_value(blank.type, step.frame, self.random) for blank in step.blanks)
            if not step.broken(values):
                return values
        return None

    def _one_by_one(self, step: Step) -> tuple[Value, ...] | None:
        """Keeps each value that breaks nothing so far, and begins again when it is stuck."""
        values: tuple[Value, ...] = ()
        misses = 0
        for _ in range(3 * _THROWS + 20 * len(step.blanks)):
            clock.tick()
            more = (*values, random_value(step.blanks[len(values)].type, step.frame, self.random))
            values, misses = (values, misses + 1) if refusal(step, more) else (more, 0)
            if len(values) == len(step.blanks):
                return values
            if misses > _THROWS // 2:
                values, misses = (), 0
        return None


def _key(step: Step, most_tests: int) -> Hashable:
    return (step.frame.world, step.line, *step.frame.variables.values(), *step.choices.items(), most_tests)


class _Enough(Exception):
    pass


def _solved(step: Step) -> tuple[Value, ...] | None:
    from ruleslawyer.solver.choosing import solved_values

    assert isinstance(step.line, Choose)
    try:
        values = solved_values(step)
    except clock.OutOfTime:
        raise
    except GaveUp:
        raise GaveUp(f"No legal value was found for `{step.blanks[0].name}`, though there may be one.") from None
    if values is None:
        return (None,) * len(step.blanks) if step.line.if_possible else None
    if reason := refusal(step, values):
        raise DoesNotReplay(reason)
    return values
