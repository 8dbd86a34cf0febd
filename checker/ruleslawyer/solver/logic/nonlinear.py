"""Conditions that multiply unknowns together. z3 may answer these with irrational numbers, which cannot be replayed."""

from contextlib import suppress
from fractions import Fraction

from ruleslawyer.runtime.numbers import exact
from ruleslawyer.solver.logic.rewrite import Model, containing, holds_in, substitute, variables
from ruleslawyer.solver.logic.smt import WORK, Undecided, check
from ruleslawyer.solver.logic.terms import Bool, in_order

NONLINEAR_OPS = ("product", "quotient")
_DEARER = 2
"""About how many units of linear work z3 does in the time of one that is not."""


class OnlyIrrational(Undecided):
    """There is a case, but none was found that fractions can express."""

    def __init__(self) -> None:
        super().__init__(
            "There is such a case, but it seems to need a number that no fraction can express, such as √2."
        )


def _any_values(condition: Bool, work: float) -> Model | None:
    work /= _DEARER
    is_real = all(unknown.sort != "int" for unknown in variables(condition))
    if is_real and not containing(condition, ("floor",)):
        return check(condition, work, "qfnra-nlsat")
    try:
        return check(condition, work / 2)
    except Undecided:
        return check(condition, work / 2, "qfnra-nlsat")


def solve_nonlinear(condition: Bool, effort: float, shortfall: str | None = None) -> Model | None:
    try:
        model = _any_values(condition, WORK * effort)
    except Undecided as reason:
        raise Undecided(shortfall or str(reason)) from None
    if model is None or holds_in(model, condition):
        return model
    pinned: Model = {}
    for unknown in in_order(variables(condition)):
        if unknown.sort != "real":
            continue
        close = (exact(Fraction(model[unknown]).limit_denominator(most)) for most in (1, 2, 10, 1000))
        for value in dict.fromkeys(value for value in close if unknown.low <= value <= unknown.high):
            with suppress(Undecided):
                trial = {**pinned, unknown: value}
                if (found := _any_values(substitute(condition, trial), WORK * effort / 30)) is not None:
                    pinned, model = trial, {**model, **found, **trial}
                    break
        if holds_in(model, condition):
            return model
    raise OnlyIrrational
