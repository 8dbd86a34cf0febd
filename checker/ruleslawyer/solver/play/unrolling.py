"""Looking for a game of so many moves that ends in a goal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import z3

from ruleslawyer import clock
from ruleslawyer.interpreter.questions import Case, Goal
from ruleslawyer.solver.encoding.values import decode, equal, merge
from ruleslawyer.solver.logic.rewrite import Model, substitute, value_in, variables
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import (
    Bool,
    Term,
    all_of,
    any_of,
    both,
    copy_of,
    implies,
    in_order,
    variable,
)
from ruleslawyer.solver.play.asking import Asker
from ruleslawyer.solver.play.system import Sign, System

_WORK_A_DEPTH = 2_000_000


class Transition:
    """One move or none, from the system's state to `following`. At most one of `picks` is true: the way taken."""

    def __init__(self, system: System) -> None:
        self.picks = {variable("pick"): way for way in system.ways}
        self.following = [copy_of(unknown) for unknown in system.state]
        values: dict[Term, Any] = {unknown: unknown for unknown in system.state}
        for pick, way in reversed(self.picks.items()):
            for unknown, value in way.after.items():
                values[unknown] = merge(pick, value, values[unknown])
        self.condition = both(
            *(implies(pick, way.is_taken) for pick, way in self.picks.items()),
            *(equal(new, values[old]) for old, new in zip(system.state, self.following, strict=True)),
        )


class Unrolling:
    """A solver that holds the first state and `depth` steps, each with its own copy of the unknowns that change."""

    def __init__(self, system: System, invariant: Bool, goals: Mapping[Goal, Sequence[Sign]], asker: Asker) -> None:
        self._system, self._goals, self._asker = system, goals, asker
        self._transition = transition = Transition(system)
        translator = asker.translator
        self._shown = {goal: translator.expr(any_of(s.condition for s in signs)) for goal, signs in goals.items()}
        inputs = [unknown for way in system.ways for unknown in way.inputs]
        self._own = list(dict.fromkeys([*system.state, *transition.picks, *inputs]))
        self._originals = [translator.expr(unknown) for unknown in (*self._own, *transition.following)]
        self._picks = [translator.expr(pick) for pick in transition.picks]
        at_most_one = z3.AtMost(*self._picks, 1) if self._picks else translator.expr(True)
        self._step = z3.And(translator.expr(transition.condition), at_most_one)
        self._always = z3.And(translator.expr(invariant), translator.bounds(self._own))
        self._copies: list[list[Any]] = []
        self._solver = z3.SimpleSolver(translator.context)
        self._add_copy()
        first = all_of(equal(unknown, system.first.get(unknown, unknown)) for unknown in system.state)
        start = translator.expr(both(system.given, system.begins, first))
        self._solver.add(self._at(0, start), translator.bounds(system.fixed))

    @property
    def depth(self) -> int:
        return len(self._copies) - 1

    @property
    def has_work_left(self) -> bool:
        return self._asker.left > 0

    def _add_copy(self) -> None:
        self._copies.append([z3.FreshConst(original.sort()) for original in self._originals[: len(self._own)]])
        self._solver.add(self._at(self.depth, self._always))

    def _at(self, depth: int, expr: Any) -> Any:
        following = self._copies[depth + 1][: len(self._system.state)] if depth < self.depth else []
        pairs = list(zip(self._originals, self._copies[depth] + following, strict=False))
        return z3.substitute(expr, *pairs) if pairs else expr

    def deepen(self) -> None:
        clock.tick(f"trying games of {self.depth + 1} moves")
        self._add_copy()
        self._solver.add(self._at(self.depth - 1, self._step))

    def _moves_at(self, depth: int) -> Any:
        return self._at(depth, z3.Or(*self._picks, self._asker.translator.expr(False)))

    def insist_on_last_move(self) -> None:
        self._solver.add(self._moves_at(self.depth - 1))

    def _holds_with(self, condition: Any, work: int) -> bool:
        switch = z3.FreshBool(ctx=self._asker.translator.context)
        self._solver.add(z3.Implies(switch, condition))
        return self._asker.is_satisfiable(self._solver, work, switch)

    def can_go_on(self) -> bool:
        """False only if it is proved that no game has as many moves as were insisted on."""
        try:
            return self._asker.is_satisfiable(self._solver, _WORK_A_DEPTH // 10)
        except Undecided:
            return True

    def cases(self, goals: Sequence[Goal], work: int) -> Iterator[tuple[Goal, Case]]:
        """For each of the goals that the last state can show. Raises `Undecided`."""
        left = list(goals)
        while left and self._holds_with(self._at(self.depth, z3.Or(*(self._shown[goal] for goal in left))), work):
            models = self._models()
            shown = {goal: sign for goal in left for sign in self._goals[goal] if _shows(sign, models[-1], self._asker)}
            if not shown:
                raise Undecided
            for goal, sign in shown.items():
                left.remove(goal)
                yield goal, case_from(self._system, self._transition, models, sign)

    def _models(self) -> list[Model]:
        """For each step, the values of its copies under the names of the originals."""
        model = self._solver.model()
        fixed = self._asker.translator.read(model)
        return [
            {**fixed, **{own: plain(model.eval(copy, True)) for own, copy in zip(self._own, copies, strict=True)}}
            for copies in self._copies
        ]


def plain(value: Any) -> Any:
    return z3.is_true(value) if z3.is_bool(value) else value.as_long()


def _shows(sign: Sign, model: Model, asker: Asker) -> bool:
    known = {unknown: value_in(model, unknown) for unknown in in_order(variables(sign.condition))}
    # A quantifier stays when all else has its value.
    return asker.model(substitute(sign.condition, known), _WORK_A_DEPTH) is not None


def case_from(system: System, transition: Transition, models: Sequence[Model], sign: Sign) -> Case:
    trace = [way.played(model) for model in models[:-1] for pick, way in transition.picks.items() if model.get(pick)]
    last = models[-1]
    trace += [sign.way.played(last)] if sign.way else []
    return opening_case(system, last, tuple(decode(argument, last) for argument in sign.arguments), trace)


def opening_case(system: System, model: Model, arguments: tuple[Any, ...] = (), trace: Sequence[Any] = ()) -> Case:
    params = {name: decode(value, model) for name, value in system.setups.scope.params.items()}
    world = system.world.closed(params) if params else system.world
    return Case(world, system.setups.choices(model), arguments, tuple(trace))
