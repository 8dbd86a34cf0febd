"""Conditions that multiply unknowns together. z3 may answer these with irrational numbers."""

from contextlib import suppress
from fractions import Fraction

from ruleslawyer.solver.logic.algebraic import has_irrational, rational
from ruleslawyer.solver.logic.rewrite import Model, containing, substitute, variables
from ruleslawyer.solver.logic.smt import WORK, Undecided, check
from ruleslawyer.solver.logic.terms import Bool, in_order
from ruleslawyer.values.numbers import exact

NONLINEAR_OPS = ("product", "quotient")
_DEARER = 2
"""About how many units of linear work z3 does in the time of one that is not."""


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
    """As many values as can easily be are fractions."""
    try:
        model = _any_values(condition, WORK * effort)
    except Undecided as reason:
        raise Undecided(shortfall or str(reason)) from None
    pinned: Model = {}
    for unknown in in_order(variables(condition)):
        if model is None or not has_irrational(model.values()):
            break
        close = (exact(Fraction(rational(model[unknown])).limit_denominator(most)) for most in (1, 2, 10, 1000))
        for value in dict.fromkeys(value for value in close if unknown.low <= value <= unknown.high):
            with suppress(Undecided):
                trial = {**pinned, unknown: value if unknown.sort == "real" else model[unknown]}
                if (found := _any_values(substitute(condition, trial), WORK * effort / 30)) is not None:
                    pinned, model = trial, {**model, **found, **trial}
                    break
    return model
