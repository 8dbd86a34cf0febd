"""The engine that reasons about all cases at once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import TypeVar

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Point, Value
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.questions import Case, Clash, Query
from ruleslawyer.nodes import mutable
from ruleslawyer.solver import differences, setup_questions
from ruleslawyer.solver.encoding import domains, odds
from ruleslawyer.solver.encoding.expressions import encode, holds
from ruleslawyer.solver.encoding.scope import FaultKey, Scope
from ruleslawyer.solver.encoding.setups import Setups
from ruleslawyer.solver.encoding.values import Symbolic, decode, equal, renamed
from ruleslawyer.solver.logic.algebraic import has_irrational
from ruleslawyer.solver.logic.rewrite import Model, exists, resting_value, substitute, value_in, variables
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, any_of, both, copy_of, in_order, negate, variable
from ruleslawyer.solver.solving import can_hold, solve

T = TypeVar("T")
_GLANCE = 0.15
"""The share of the effort for a first look, where an easier question may make a hard one needless."""


def _numbers_in(world: Configuration) -> Iterator[Value]:
    for value in world.settings.values():
        yield from value if isinstance(value, Point) else (value,)


class _Situation:
    """Unknowns for the open params, the setups and the arguments."""

    def __init__(self, world: Configuration, setups: Sequence[Setup], make: domains.Make = variable) -> None:
        if has_irrational(_numbers_in(world)):
            raise Undecided("It depends on a value of a param that no fraction can express.")
        self.start, self.assumed, self.params = domains.open_world(world)
        self.setups = Setups(setups, self.start, make=make)
        self.arguments: list[domains.Fresh] = []

    def ask(self, query: Query) -> tuple[Scope, Bool]:
        """The scope of the query's value, and that its arguments occur."""
        scope = self.setups.scope.apart().inside(query.owner, {})
        self.arguments = [domains.fresh(parameter.name, parameter.type, scope) for parameter in query.parameters]
        values = {parameter: fresh.value for parameter, fresh in zip(query.parameters, self.arguments, strict=True)}
        scope = scope.inside(query.owner, values).under(all_of(fresh.fits for fresh in self.arguments))
        scope = scope.under(holds(query.given, scope))
        return scope, scope.path

    def comes_true(self, query: Query) -> Bool:
        scope, occurs = self.ask(query)
        value = equal(encode(query.value, scope), True)
        return both(occurs, value, scope.run.ok, scope.run.possible)

    def solve(self, condition: Bool, effort: float) -> Model | None:
        arguments = [unknown for fresh in self.arguments for unknown in fresh.unknowns]
        return solve(both(self.assumed, condition), effort, [*self.params, *self.setups.unknowns[:4], *arguments])

    def solve_completed(self, condition: Bool, effort: float) -> Model | None:
        if condition is not False and type(self.setups.completed) is Term:
            with suppress(Undecided):
                if not can_hold(both(self.assumed, condition), effort * _GLANCE):
                    return None
        return self.solve(both(self.setups.completed, condition), effort)

    def first(self, questions: Sequence[tuple[T, Bool]], effort: float) -> tuple[T, Model] | None:
        """One of the conditions that can hold. A hard one does not keep an easy one from being found."""
        hard = []
        for label, condition in questions:
            try:
                if (model := self.solve(condition, effort * (_GLANCE if len(questions) > 1 else 1))) is not None:
                    return label, model
            except Undecided:
                if len(questions) == 1:
                    raise
                hard.append((label, condition))
        return self._first_hard(hard, effort)

    def _first_hard(self, questions: Sequence[tuple[T, Bool]], effort: float) -> tuple[T, Model] | None:
        reasons = []
        for label, condition in reversed(questions):
            try:
                if (model := self.solve(condition, effort)) is not None:
                    return label, model
            except Undecided as reason:
                reasons.append(reason)
                if len(reasons) > effort:
                    break
        if reasons:
            raise reasons[0]
        return None

    def case(self, model: Model, choices: Choices | None = None) -> Case:
        world = self.start.world
        if world.open_params:
            world = world.closed({name: decode(value, model) for name, value in self.start.params.items()})
        arguments = tuple(decode(fresh.value, model) for fresh in self.arguments)
        return Case(world, self.setups.choices(model) if choices is None else choices, arguments)


@mutable
class Solver:
    """`effort` multiplies the work that one question may take before it is given up."""

    effort: int = 1
    name: str = "z3"

    def satisfy(self, world: Configuration, query: Query) -> Case | None:
        situation = _Situation(world, query.setups)
        model = situation.solve_completed(situation.comes_true(query), self.effort)
        return None if model is None else situation.case(model)

    def one_sided(self, world: Configuration, other_world: Configuration, query: Query) -> Case | None:
        """A case of `world` that satisfies the query, with open params for which no case of the other world does."""
        ours, theirs = _Situation(world, query.setups), _Situation(other_world, query.setups)
        here, there = (both(side.setups.completed, side.comes_true(query)) for side in (ours, theirs))
        there = substitute(there, dict(zip(theirs.params, ours.params, strict=True)))
        own, others = (in_order(variables(side).difference(ours.params)) for side in (here, there))
        # Most cases of one side are cases of the other, too.
        namesakes = {(u.data[1], u.sort, u.low, u.high): u for u in own}
        same = {u: namesakes.get((u.data[1], u.sort, u.low, u.high), resting_value(u)) for u in others}
        model = ours.solve(both(here, negate(substitute(there, same)), negate(exists(others, there))), self.effort)
        return None if model is None else ours.case(model)

    def faults(self, world: Configuration, query: Query) -> list[Case]:
        situation = _Situation(world, query.setups)
        scope, _ = situation.ask(query)
        encode(query.value, scope)
        conditions = (both(met, scope.run.possible) for met in scope.run.faults.values())
        models = [situation.solve_completed(condition, self.effort) for condition in conditions]
        return [situation.case(model) for model in models if model is not None]

    def difference(self, world: Configuration, query: Query, other_world: Configuration, other: Query) -> Case | None:
        """A case of `world`, legal on both sides, in which `given` or the odds of the results (faults too) differ.

        The worlds have the same board and open params, and may be of two scenarios. Arguments pair up by position.
        """
        differences.require_alike(*([parameter.type for parameter in side.parameters] for side in (query, other)))
        make = cache(variable)
        situation = _Situation(world, query.setups, make)
        ours = situation.setups
        theirs = Setups(other.setups, Scope(other_world, situation.start.params), make=make)
        linked = both(theirs.completed, differences.chosen_alike(ours.scope, theirs.scope))
        for arguments in _argument_choices([(query, ours.scope), (other, theirs.scope)]):
            situation.arguments = arguments
            values = [fresh.value for fresh in arguments]
            sides = [
                differences.query_odds(*side) for side in ((query, values, ours.scope), (other, values, theirs.scope))
            ]
            differs = both(*(fresh.fits for fresh in arguments), odds.differ(*sides))
            if (model := situation.solve(both(ours.completed, linked, differs), self.effort)) is not None:
                return situation.case(model)
        return None

    def impossible(self, world: Configuration, setups: Sequence[Setup]) -> Clash | None:
        situation = _Situation(world, setups)
        completable = situation.setups.completable
        if variables(completable).isdisjoint(situation.params) and can_hold(completable, self.effort):
            return None
        if variables(completable).isdisjoint(situation.params):
            condition = Setups(setups[:-1], situation.start).completable
        else:
            condition = setup_questions.impossibility(setups, situation.start)
        if (model := situation.solve(condition, self.effort)) is None:
            return None
        case = situation.case(model, {})
        return Clash(case, setup_questions.clashing(case.world, setups, self.effort))

    def blocked(self, world: Configuration, setups: Sequence[Setup]) -> Case | None:
        situation = _Situation(world, setups)
        blockages = setup_questions.blockages(situation.setups)
        found = situation.first(blockages, self.effort)
        if found and situation.params and not has_irrational(found[1].values()):
            # Where it cannot be completed at all, the finding is another one.
            elsewhere = Setups(setups, situation.start).completable
            with suppress(Undecided):
                if not can_hold(substitute(elsewhere, {p: value_in(found[1], p) for p in situation.params})):
                    found = situation.first([(s, both(c, elsewhere)) for s, c in blockages], _GLANCE)
        return found and situation.case(found[1], situation.setups.choices(found[1], found[0]))

    def undecided(self, world: Configuration, setups: Sequence[Setup]) -> tuple[Case, Case] | None:
        situation, questions = _Situation(world, setups), []
        for step in setup_questions.last_steps(situation.setups):
            if isinstance(step.line, Choose) and step.line.chooser == "nobody":
                twins = {unknown: copy_of(unknown) for unknown in step.unknowns}
                blanks = step.blanks.values()
                differs = any_of(both(b.is_set, negate(equal(b.value, renamed(b.value, twins)))) for b in blanks)
                condition = both(step.reached, step.is_sound, step.legal, substitute(step.legal, twins), differs)
                questions.append(((step, twins), condition))
        if not (found := situation.first(questions, self.effort)):
            return None
        (step, twins), model = found
        other = {**model, **{unknown: value_in(model, twin) for unknown, twin in twins.items()}}
        first, second = (situation.case(m, situation.setups.choices(m, step, tried=True)) for m in (model, other))
        return first, Case(first.world, second.choices)

    def setup_faults(self, world: Configuration, setups: Sequence[Setup]) -> list[Case]:
        situation, cases = _Situation(world, setups), []
        questions: dict[FaultKey, list[tuple[tuple[Symbolic, bool], Bool]]] = {}
        for step in setup_questions.last_steps(situation.setups):
            for key, met, tried in setup_questions.faults_of(step):
                questions.setdefault(key, []).append(((step, tried), met))
        for ways in questions.values():
            if found := situation.first(ways, self.effort):
                cases.append(situation.case(found[1], situation.setups.choices(found[1], *found[0])))
        return cases

    def setup_differences(
        self, world: Configuration, setups: Sequence[Setup], other_world: Configuration, others: Sequence[Setup]
    ) -> Iterator[Case]:
        """Choices up to a step at which the sides may part, with the values tried there. With none, they never do."""
        make = cache(variable)
        situation = _Situation(world, setups, make)
        theirs = Setups(others, Scope(other_world, situation.start.params), make=make)
        for condition, side, step, tried in differences.partings(situation.setups, theirs):
            if (model := situation.solve(condition, self.effort)) is not None:
                choices = side.choices(model, step, tried != "no")
                if tried == "nothing":
                    choices = {slot: None if slot in step.blanks else value for slot, value in choices.items()}
                yield situation.case(model, choices)


def _argument_choices(sides: Sequence[tuple[Query, Scope]]) -> Iterator[list[domains.Fresh]]:
    """The arguments that one side takes, and then, if they are others, those that the other takes."""
    make, seen = cache(variable), []
    for query, scope in sides:
        arguments = [domains.fresh(str(at), p.type, scope.apart(), make) for at, p in enumerate(query.parameters)]
        if arguments not in seen:
            seen.append(arguments)
            yield arguments
