"""Linear conditions. One that is hard and has only small choices is tried again with a yes or no for each value."""

from contextlib import suppress
from typing import Any

import z3

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import Model, nodes, substitute, value_in, variables
from ruleslawyer.solver.logic.smt import WORK, Session, Translator, Undecided, check
from ruleslawyer.solver.logic.tallies import tallies_of
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, any_of, both, implies, in_order, variable

_MOST_VALUES = 250
_MOST_WEIGHT = 2**24


def solve_linear(condition: Bool, effort: float) -> Model | None:
    unknowns = in_order(variables(condition))
    if all(unknown.sort != "real" and unknown.high - unknown.low < _MOST_VALUES for unknown in unknowns):
        with suppress(Undecided):
            return check(condition, WORK * min(effort, 1) / 30)
        if (tallies := tallies_of(condition)) is not True:
            with suppress(Undecided):
                return check(both(condition, tallies), WORK * effort / 3)
        spelt = {u: n.cases((variable("is"), v) for v in range(u.low, u.high + 1)) for u in unknowns if u.sort == "int"}
        one_each = (n.equal(n.how_many(value.args), 1) for value in spelt.values() if type(value) is Term)
        in_bits = both(substitute(condition, spelt), *one_each)
        if all(map(_is_plain, nodes(in_bits))):
            model = Session(in_bits, "qffd", _Bits()).check(WORK * effort)
            return None if model is None else {u: value_in(model, spelt.get(u, u)) for u in unknowns}
    return check(condition, 3 * WORK * effort)


def _is_plain(term: Term) -> bool:
    is_small = term.sort == "int" and max(-term.low, term.high) < _MOST_WEIGHT
    return term.sort == "bool" or (is_small and term.op in ("cases", "sum"))


class _Bits(Translator):
    """Compares sums by counting truths, so that no arithmetic is left."""

    units = 6

    def _condition(self, term: Term) -> Any:
        if term.op not in ("is", "at_most_zero"):
            return super()._condition(term)
        parts, constant = n.linear_parts(n.subtract(term.args[0], term.data or 0))
        options = [[(when, factor * value) for when, value in zip(p.args, p.data, strict=True)] for p, factor in parts]
        if len(options) == 2:
            fits = n.equal if term.op == "is" else n.at_most
            partners = (
                (when, any_of(also for also, b in options[1] if fits(a + b, -constant))) for when, a in options[0]
            )
            return self._ast(all_of(implies(*pair) for pair in partners))
        least = [min(value for _, value in each) for each in options]
        weights = [(when, v - low) for each, low in zip(options, least, strict=True) for when, v in each if v > low]
        count = z3.PbEq if term.op == "is" else z3.PbLe
        counted = count([(self.expr(when), weight) for when, weight in weights], -constant - sum(least))
        z3.Z3_inc_ref(self._ref, counted.ast)
        return counted.ast
