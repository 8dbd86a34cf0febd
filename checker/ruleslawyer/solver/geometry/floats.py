"""A condition on real variables in floating point, to be nudged towards truth. Nothing here is trusted."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import count
from typing import TypeAlias

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, Term

Place: TypeAlias = list[float]
"""A value for each variable."""
_MOST_GOALS = 50_000


class _Form:
    __slots__ = ("constant", "parts")

    def __init__(self, number: Num, index: dict[Term, int]) -> None:
        parts, constant = n.linear_parts(number)
        self.parts, self.constant = [(index[term], float(factor)) for term, factor in parts], float(constant)

    def at(self, place: Place) -> float:
        value = self.constant
        for at, factor in self.parts:
            value += place[at] * factor
        return value


class Goal:
    """`miss` is about how many inches it is from holding with `margin` to spare; it is negative where it has more."""

    def miss(self, place: Place, margin: float) -> float:
        return -math.inf

    def nudge(self, place: Place, margin: float) -> float:
        """Moves towards holding, and says by how much it missed."""
        return 0.0


class _Every(Goal):
    def __init__(self, goals: Sequence[Goal]) -> None:
        self.goals = goals

    def miss(self, place: Place, margin: float) -> float:
        return max([goal.miss(place, margin) for goal in self.goals])

    def nudge(self, place: Place, margin: float) -> float:
        return max([goal.nudge(place, margin) for goal in self.goals])


class _Some(_Every):
    def miss(self, place: Place, margin: float) -> float:
        return min([goal.miss(place, margin) for goal in self.goals])

    def nudge(self, place: Place, margin: float) -> float:
        misses = [goal.miss(place, margin) for goal in self.goals]
        return self.goals[misses.index(least)].nudge(place, margin) if (least := min(misses)) > 0 else 0.0


class _Comparison(Goal):
    """`sign` times a length, less another length or a number, is at most zero. Without lengths, it is linear."""

    def __init__(self, forms: list[_Form], sign: float, share: float) -> None:
        self.forms, self.sign, self.share = forms, sign, share

    def miss(self, place: Place, margin: float) -> float:
        forms = self.forms
        if len(forms) == 1:
            return self.sign * forms[0].at(place) + margin * self.share
        other = forms[2].at(place) if len(forms) == 3 else math.hypot(forms[2].at(place), forms[3].at(place))
        return self.sign * (math.hypot(forms[0].at(place), forms[1].at(place)) - other) + margin * self.share

    def nudge(self, place: Place, margin: float) -> float:
        miss = self.miss(place, margin)
        if miss <= 0:
            return 0.0
        values = [form.at(place) for form in self.forms]
        pulls = [1.0]
        if len(values) > 1:
            pulls = [*_unit(*values[:2]), *(-pull for pull in (_unit(*values[2:]) if len(values) == 4 else (1.0,)))]
        slope: dict[int, float] = {}
        for form, pull in zip(self.forms, pulls, strict=True):
            for at, factor in form.parts:
                slope[at] = slope.get(at, 0.0) + pull * factor
        step = self.sign * miss / (sum([part * part for part in slope.values()]) or 1.0)
        for at, part in slope.items():
            place[at] -= step * part
        return miss


def _unit(across: float, along: float) -> tuple[float, float]:
    length = math.hypot(across, along)
    return (across / length, along / length) if length else (0.8, 0.6)


def goal_of(condition: Bool, unknowns: Sequence[Term]) -> Goal:
    """Whatever is not a comparison of lengths or of linear sums counts as holding."""
    index = {unknown: at for at, unknown in enumerate(unknowns)}
    visits = count()

    def visit(term: Bool, sign: float) -> Goal:
        if type(term) is not Term or next(visits) > _MOST_GOALS:
            return Goal()
        if term.op == "not":
            return visit(term.args[0], -sign)
        if term.op in ("and", "or"):
            return (_Every if (term.op == "and") == (sign > 0) else _Some)([visit(arg, sign) for arg in term.args])
        numbers = [n.subtract(term.args[0], term.data)] if term.op == "is" else term.args
        is_linear = all(part in index for number in numbers for part, _ in n.linear_parts(number)[0])
        if term.op not in ("is", "at_most_zero", "within", "no_longer") or not is_linear:
            return Goal()
        forms = [_Form(number, index) for number in numbers]
        if term.op == "is":
            return (_Every if sign > 0 else _Some)([_Comparison(forms, side, sign < 0) for side in (1, -1)])
        return _Comparison(forms, sign, len(forms) > 1 or sign < 0)

    return visit(condition, 1)
