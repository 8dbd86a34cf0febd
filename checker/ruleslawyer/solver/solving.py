"""Deciding a condition, quantifiers and distances included."""

import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from ruleslawyer import clock
from ruleslawyer.solver.geometry import polygons
from ruleslawyer.solver.geometry.candidates import Candidates, instance, leaves_a_place
from ruleslawyer.solver.geometry.ladder import TOO_CLOSE, solve_distances
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.algebraic import has_irrational, rational
from ruleslawyer.solver.logic.bounds import bounds_in
from ruleslawyer.solver.logic.counting import leaves_a_value, room_for_all
from ruleslawyer.solver.logic.distances import DISTANCE_OPS
from ruleslawyer.solver.logic.finite import solve_linear
from ruleslawyer.solver.logic.nonlinear import NONLINEAR_OPS, solve_nonlinear
from ruleslawyer.solver.logic.outline import Outline
from ruleslawyer.solver.logic.rewrite import (
    Model,
    exists,
    holds_in,
    name_atoms,
    nodes,
    replace_atoms,
    resting_value,
    substitute,
    value_in,
    variables,
)
from ruleslawyer.solver.logic.smt import WORK, Undecided, allowing, check, same_as
from ruleslawyer.solver.logic.symmetry import in_turn
from ruleslawyer.solver.logic.terms import (
    Bool,
    Num,
    Term,
    all_of,
    any_of,
    both,
    conjuncts,
    copy_of,
    either,
    in_order,
    is_op,
    negate,
    same_truth,
)
from ruleslawyer.solver.tidy import rounder, tidied

_MOST_WORK = 20 * WORK
"""For one question at an effort of 1, whatever is tried."""
_MOST_OUTLINES = 8
_WORTH_LISTING = 300
_QUANTIFIER = ("exists",)


def solve(
    condition: Bool, effort: float = 1, leading: Sequence[Term] | None = None, upwards: bool = False
) -> Model | None:
    """Exact values that meet the condition, or `None` if there are none. Raises `Undecided`.

    A variable that the model leaves out has its `resting_value`. With `leading`, the values are `tidied`.
    """
    clock.tick(work=200)
    if type(condition) is not Term:
        return {} if condition else None
    with allowing(_MOST_WORK * effort):
        if "exists" in _operations(condition):
            simpler = _simplified(condition, True, effort)
            if "exists" in _operations(simpler):
                return _with_quantifiers(simpler, effort, leading or ())
            condition = simpler is not False and both(simpler, _in_order(condition))
        model = _without_quantifiers(condition, effort)
        return model if model is None or leading is None else tidied(condition, model, leading, upwards)


def can_hold(condition: Bool, effort: float = 1) -> bool:
    return solve(condition, effort) is not None


def _in_order(condition: Bool) -> Bool:
    return in_turn(condition, [(unknown,) for unknown in in_order(variables(condition)) if unknown.sort == "int"])


def _solved_for(unknowns: Collection[Term], condition: Bool) -> tuple[Term, Num] | None:
    """The latest real unknown that an equation gives the value of, with that value."""
    bounds = bounds_in([part for part in conjuncts(condition) if is_op(part, "is")])
    values = {unknown: limit for unknown, limit, _, _ in bounds if unknown in unknowns and unknown.sort == "real"}
    return next(((unknown, values[unknown]) for unknown in reversed(in_order(values))), None)


def _with_quantifiers(condition: Bool, effort: float, leading: Sequence[Term]) -> Model | None:
    """Finite choices that bear on points only by a few truths are settled apart, and not again in each round."""
    outline = Outline(condition)
    hidden = variables(condition) - variables(outline.condition)
    if len(hidden) > len(outline.flags) and not _operations(condition).isdisjoint(DISTANCE_OPS):
        with suppress(Undecided):
            return _outline_first(outline, effort, leading)
    return _Duel(condition, effort, leading).settle()


def _outline_first(outline: Outline, effort: float, leading: Sequence[Term]) -> Model | None:
    meanings = all_of(same_truth(flag, part) for part, flag in outline.flags.items())
    shared, rest = in_order(variables(meanings) & variables(outline.condition)), outline.condition
    for _ in range(_MOST_OUTLINES):
        if (sketch := _Duel(rest, effort, leading).settle()) is None:
            return None
        supposed = same_as({unknown: value_in(sketch, unknown) for unknown in shared})
        if (details := solve(both(meanings, supposed), effort, leading)) is not None:
            return {**sketch, **details}
        rest = both(rest, negate(supposed))
    raise Undecided


def _without_quantifiers(condition: Bool, effort: float) -> Model | None:
    if type(condition) is not Term:
        return {} if condition else None
    operations = _operations(condition)
    if operations.isdisjoint(DISTANCE_OPS + NONLINEAR_OPS):
        return solve_linear(both(condition, room_for_all(condition)), effort)
    if solved := _solved_for(variables(condition), condition):
        unknown, value = solved
        rest = both(n.between(value, unknown.low, unknown.high), substitute(condition, {unknown: value}))
        model = _without_quantifiers(rest, effort)
        return None if model is None else {**model, unknown: value_in(model, value)}
    if operations.isdisjoint(DISTANCE_OPS):
        return solve_nonlinear(condition, effort)
    return solve_distances(condition, effort)


def _operations(condition: Bool) -> set[str]:
    return {term.op for term in nodes(condition)}


def _values(unknown: Term) -> Sequence[Any]:
    return (False, True) if unknown.sort == "bool" else range(unknown.low, unknown.high + 1)


def _simplified(condition: Bool, sign: bool, effort: float) -> Bool:
    """Without the easy quantifiers: where any answer will do, where nothing can vary, or where answers are few."""

    def without(question: Term, sign: bool) -> Bool:
        unknowns, (body,) = question.data, question.args
        if sign:
            return _simplified(substitute(body, {unknown: copy_of(unknown) for unknown in unknowns}), sign, effort)
        if not variables(question):
            return can_hold(body, effort)
        if solved := _solved_for(unknowns, body):
            return _simplified(exists(unknowns, instance(question, dict([solved]))), sign, effort)
        enough = leaves_a_value(unknowns[0], body) if len(unknowns) == 1 else leaves_a_place(question)
        ways = math.prod(math.inf if u.sort == "real" else u.high - u.low + 1 for u in unknowns)
        if enough is True or ways > _WORTH_LISTING:
            return either(enough, question)
        every = (
            substitute(body, dict(zip(unknowns, values, strict=True))) for values in product(*map(_values, unknowns))
        )
        return either(enough, _simplified(any_of(every), sign, effort))

    return replace_atoms(condition, _QUANTIFIER, without, sign)


def _nearby(unknown: Term, model: Model) -> Any:
    value = model.get(unknown, resting_value(unknown))
    return value if unknown.sort != "real" else min(max(rational(value), unknown.low), unknown.high)


class _Duel:
    """For a condition that needs questions of the form "is there a way?" to have no answer. One side looks for a case
    that beats all answers so far, and the other answers that case, until one of them cannot go on."""

    def __init__(self, condition: Bool, effort: float, leading: Sequence[Term]) -> None:
        self.condition, self.effort, self.leading = condition, effort, leading
        self.operations = _operations(condition)
        self.answers: dict[Term, Bool] = {}
        self.candidates: dict[Term, Candidates] = {}
        self.rounds = 0

    def settle(self) -> Model | None:
        has_distances = not self.operations.isdisjoint(DISTANCE_OPS)
        more = int((40 if has_distances else 200) * self.effort)
        with suppress(Undecided):
            return self._fight(10 if has_distances else 3)
        with suppress(Undecided):
            return self._eliminate()
        with suppress(Undecided):
            return self._fight(more)
        if has_distances:
            raise Undecided(TOO_CLOSE)
        raise Undecided

    def _fight(self, rounds: int) -> Model | None:
        for _ in range(rounds):
            self.rounds += 1
            so_far = replace_atoms(self.condition, _QUANTIFIER, lambda question, _: self.answers.get(question, False))
            model = solve(so_far, self.effort / 2, self.leading, upwards=self.rounds % 2 == 0 and self.rounds < 8)
            if model is None or self._stands(model):
                return model
        raise Undecided

    def _stands(self, model: Model) -> bool:
        """Whether the model meets the condition. If not, the answers that beat it are kept.

        Answers to a case near an irrational one are as sound as any, but their lack proves nothing.
        """
        whole = {u: _nearby(u, model) for u in variables(self.condition)}

        def is_answered(question: Term, _: bool) -> bool:
            if question not in self.candidates:
                self.candidates[question] = Candidates(question)
            candidates = self.candidates[question]
            if "exists" not in _operations(question.args[0]) and (likely := candidates.roomiest(whole)):
                answers = [likely]
            elif (found := solve(substitute(question.args[0], whole), self.effort, ())) is not None:
                if has_irrational(found.values()):
                    raise Undecided
                answers = list(candidates.like(found, whole))
            elif not has_irrational(map(model.get, variables(question))):
                return False
            else:
                raise Undecided
            self.answers[question] = either(
                self.answers.get(question, False), *(instance(question, a) for a in answers)
            )
            return True

        return holds_in(model, replace_atoms(self.condition, _QUANTIFIER, is_answered))

    def _eliminate(self) -> Model | None:
        """z3's own procedure for linear quantifiers. With polygons for circles, its case may be a false one."""
        if not self.operations.isdisjoint(("floor", "remainder")):
            raise Undecided
        named = name_atoms(self.condition, DISTANCE_OPS)
        tactic = "qsat" if self.operations.isdisjoint(NONLINEAR_OPS) else "nlqsat"
        work = WORK * self.effort * (2 if tactic == "qsat" else 0.3)
        for corners in (8,) if self.operations.isdisjoint(DISTANCE_OPS) else (8, 16):
            model = check(polygons.loosened(named, polygons.regular(corners)), work, tactic)
            if model is None:
                return None
            if not has_irrational(model.values()) and self._stands(model):
                return self._tidier(model)
        raise Undecided

    def _tidier(self, model: Model) -> Model:
        for unknown in [u for u in model if u.sort == "real" and u in variables(self.condition)][:8]:
            for value in rounder(model[unknown], 2):
                with suppress(Undecided):
                    trial = {**model, unknown: value}
                    if value == model[unknown] or (unknown.low <= value <= unknown.high and self._stands(trial)):
                        model = trial
                        break
        return model
