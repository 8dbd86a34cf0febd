"""The value of a param from which a setup works."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, Literal

from ruleslawyer import clock
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.types import RangeType
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.values import number_text
from ruleslawyer.limits import GaveUp
from ruleslawyer.solver import setup_questions
from ruleslawyer.solver.encoding.domains import open_world
from ruleslawyer.solver.encoding.setups import Setups
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.algebraic import has_irrational
from ruleslawyer.solver.logic.rewrite import substitute, value_in, variables
from ruleslawyer.solver.logic.terms import Bool, Term, both
from ruleslawyer.solver.solving import can_hold, solve
from ruleslawyer.values.numbers import exact

_EFFORT = 0.25
_STEPS = (1, Fraction(1, 2), Fraction(1, 10))


def threshold(world: Configuration, setups: Sequence[Setup], kind: Literal["impossible", "blocked"]) -> str | None:
    """A sentence such as "It works when `side` is more than 6.", if the last setup's fault goes away on one side of
    some value of an open param. That side is proved. A limit that is no round number is given to a tenth."""
    scope, assumed, _ = open_world(world)
    encoded = Setups(setups, scope)
    if kind == "impossible":
        faults = [setup_questions.impossibility(setups, scope)]
    else:
        faults = [condition for _, condition in reversed(setup_questions.blockages(encoded))]
    for param in world.open_params:
        unknown = scope.params[param.name]
        if isinstance(param.type, RangeType) and any(unknown in variables(fault) for fault in faults):
            try:
                if limit := _Search(
                    unknown, [both(assumed, fault) for fault in faults], both(assumed, encoded.completable)
                ).words():
                    return f"It works when `{param.name}` is {limit}."
            except clock.OutOfTime:
                raise
            except GaveUp:
                continue
    return None


class _Search:
    def __init__(self, unknown: Term, faults: Sequence[Bool], works: Bool) -> None:
        self.unknown, self.faults, self.works = unknown, faults, works

    def _fails_where(self, condition: Bool) -> bool:
        return any(solve(both(condition, fault), _EFFORT, [self.unknown]) is not None for fault in self.faults)

    def _fails_at(self, value: Any) -> bool:
        return any(can_hold(substitute(fault, {self.unknown: exact(value)}), _EFFORT) for fault in self.faults)

    def words(self) -> str | None:
        models = (solve(fault, _EFFORT, [self.unknown]) for fault in self.faults)
        if (model := next((model for model in models if model is not None), None)) is None:
            return None
        if has_irrational([bad := value_in(model, self.unknown)]):
            return None
        for sign, end in ((1, self.unknown.high), (-1, self.unknown.low)):
            if end != bad and not self._fails_at(end) and (found := self._towards(sign, bad, end)):
                return found
        return None

    def _towards(self, sign: int, bad: Any, good: Any) -> str | None:
        at_least, more_than = ("at least", "more than") if sign > 0 else ("at most", "less than")
        position = n.scale(self.unknown, sign)

        def is_proved(side: Callable[[Any, Any], Bool], limit: Any) -> bool:
            beyond = side(sign * limit, position)
            return not self._fails_where(beyond) and can_hold(both(beyond, self.works), _EFFORT)

        hair = sign * Fraction(1, 1000)
        for step in _STEPS if self.unknown.sort == "real" else (1,):
            bad, good = self._narrowed(bad, good, step)
            if self.unknown.sort == "int" or self._fails_at(good - hair):
                return f"{at_least} {number_text(good)}" if is_proved(n.at_most, good) else None
            if not self._fails_at(bad + hair):
                with suppress(GaveUp):
                    if is_proved(n.below, bad):
                        return f"{more_than} {number_text(bad)}"
        is_good = is_proved(n.at_most, good)
        return f"{at_least} {number_text(good)}, but not when it is {number_text(bad)}" if is_good else None

    def _narrowed(self, bad: Any, good: Any, step: Any) -> tuple[Any, Any]:
        """A value that fails and one that does not, with no multiple of `step` between them."""
        while True:
            first, last = (
                math.floor(Fraction(min(bad, good)) / step) + 1,
                math.ceil(Fraction(max(bad, good)) / step) - 1,
            )
            if first > last:
                return bad, good
            middle = exact((first + last) // 2 * step)
            bad, good = (middle, good) if self._fails_at(middle) else (bad, middle)
