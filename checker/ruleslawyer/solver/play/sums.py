"""Sums that play may conserve: all linear equations that the states seen so far obey."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any, TypeAlias

from ruleslawyer.core.declarations import State
from ruleslawyer.core.types import EnumType, without_none
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.solver.encoding.values import unwrapped
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import Model, value_in
from ruleslawyer.solver.logic.terms import Bool, Num, Term
from ruleslawyer.solver.play.system import System

_Equation: TypeAlias = dict[int, int]
"""Factors by position among the measures, whose weighted sum is zero."""

_MOST_MEASURES = 600


class Equations:
    """Among so many numbers. At first it holds every equation; each point that it is shown takes some away."""

    def __init__(self, numbers: int) -> None:
        self._equations: list[_Equation] = [{at: 1} for at in range(numbers)]

    def admit(self, point: Sequence[Any]) -> bool:
        """Keeps the combinations of the equations that hold for these values too. Says whether any was lost."""
        errors = [sum(factor * point[at] for at, factor in equation.items()) for equation in self._equations]
        if not (broken := [at for at, error in enumerate(errors) if error]):
            return False
        spent = min(broken, key=lambda at: (len(self._equations[at]), -at))
        for at in broken:
            if at != spent:
                self._equations[at] = _combined(self._equations[at], errors[spent], self._equations[spent], -errors[at])
        del self._equations[spent]
        return True

    def conditions(self, numbers: Sequence[Num]) -> list[Bool]:
        return [n.equal(n.weighted((numbers[at], f) for at, f in each.items()), 0) for each in self._equations]

    def keep(self, flags: Sequence[bool]) -> None:
        self._equations = list(compress(self._equations, flags))


class Sums:
    """At first it holds every equation, 1 = 0 among them. Each state that it is shown takes some away."""

    def __init__(self, system: System) -> None:
        self._measures: list[Num] = [*list(_measures(system))[:_MOST_MEASURES], 1]
        self._equations = Equations(len(self._measures))
        self.conditions = self._equations.conditions(self._measures)

    def admit(self, values: Model) -> None:
        if self._equations.admit([value_in(values, measure) for measure in self._measures]):
            self.conditions = self._equations.conditions(self._measures)

    def give_up(self, conditions: Sequence[Bool]) -> None:
        doomed = set(conditions)
        self._equations.keep([condition not in doomed for condition in self.conditions])
        self.conditions = self._equations.conditions(self._measures)


def _combined(one: _Equation, factor: int, other: _Equation, other_factor: int) -> _Equation:
    summed = {at: one.get(at, 0) * factor + other.get(at, 0) * other_factor for at in sorted({*one, *other})}
    common = math.gcd(*summed.values()) or 1
    return {at: value // common for at, value in summed.items() if value}


def _measures(system: System) -> Iterator[Any]:
    """Whole numbers, and then truths and the members of enums as 0 or 1, so that things can be counted."""
    scenario = system.world.scenario
    named = {
        unwrapped(value)
        for (name, _), value in zip(layout(system.world), system.values, strict=True)
        if isinstance(without_none(scenario.get(State, name).type), EnumType)
    }
    unknowns: list[Term] = [*system.state, *system.fixed]
    yield from (unknown for unknown in unknowns if unknown.sort == "int" and unknown not in named)
    yield from (n.pick(unknown, 1, 0) for unknown in unknowns if unknown.sort == "bool")
    for unknown in unknowns:
        if unknown in named:
            yield from (n.pick(n.equal(unknown, member), 1, 0) for member in range(1, unknown.high + 1))
