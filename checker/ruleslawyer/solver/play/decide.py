"""Settling goals of play without listing its states: by induction, then by unrolling, then by Spacer."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from ruleslawyer.core.declarations import Setup
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case, Goal, Probes, Survey
from ruleslawyer.interpreter.replay import completed_choices
from ruleslawyer.nodes import mutable
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, any_of, both, negate
from ruleslawyer.solver.play.asking import Asker
from ruleslawyer.solver.play.induction import invariant
from ruleslawyer.solver.play.spacer import is_unreachable
from ruleslawyer.solver.play.system import System
from ruleslawyer.solver.play.unrolling import Unrolling, opening_case
from ruleslawyer.values.faults import DoesNotReplay

_WORK_A_QUESTION = 3_000_000
_WORK_OF_INDUCTION = 200_000_000
_WORK_OF_UNROLLING = 25_000_000
_WORK_OF_SPACER = 8_000_000
_SHALLOW = 12
_DEEPEST = 300
_MOST_SPACER_FAILURES = 2


def decide(
    world: Configuration,
    setups: Sequence[Setup],
    probes: Probes,
    wanted: Collection[Goal],
    known: Survey,
    effort: int = 1,
) -> Survey:
    """Goals that `known` has found are not looked for again. A subject of `*` wants all goals of its kind."""
    system = System(world, setups, probes)

    def is_wanted(goal: Goal) -> bool:
        return (goal in wanted or (goal[0], "*") in wanted) and goal not in known.found

    attempt = _Attempt(system, [goal for goal in system.signs if is_wanted(goal)], Survey("z3"), effort)
    unsure = attempt.first_faults([key for key in system.first_faults if is_wanted(key)])
    attempt.run([goal for goal in system.signs if goal not in known.found and goal[0] != "happens"])
    survey, unsure = attempt.survey, [*unsure, *attempt.open]
    for goal in wanted:
        is_found = goal in known.found or goal in survey.found
        if not is_found and not any(goal in (other, (other[0], "*")) for other in unsure):
            survey.ruled_out.add(goal)
    if unsure:
        survey.shortfall = (
            f"No proof was found, nor a case among the games of up to {attempt.depth_ruled_out} moves. "
            "A higher --max-states gives this more time too."
        )
    return survey


@mutable
class _Attempt:
    system: System
    open: list[Goal]
    survey: Survey
    effort: int
    depth_ruled_out: int = 0
    invariant: Bool = True

    def first_faults(self, keys: Sequence[Goal]) -> list[Goal]:
        """Gives those that it cannot settle."""
        asker, unsure = Asker(_WORK_OF_UNROLLING * self.effort), []
        for key in keys:
            try:
                model = asker.model(both(self.system.given, self.system.first_faults[key]), _WORK_A_QUESTION)
                if model is not None:
                    self._found(key, opening_case(self.system, model))
            except Undecided:
                unsure.append(key)
        return unsure

    def _found(self, goal: Goal, case: Case) -> None:
        try:
            completed_choices(case.world, list(dict.fromkeys(s.setup for s in self.system.setups.steps)), case.choices)
        except DoesNotReplay:
            if any(unknown.sort == "real" for unknown in self.system.fixed):
                raise Undecided from None
            raise
        self.survey.found[goal] = case
        self.open = [other for other in self.open if other != goal]

    def run(self, lemmas: Sequence[Goal]) -> None:
        self._induct(list(dict.fromkeys([*lemmas, *self.open])))
        if not self.open:
            return
        goals = {goal: self.system.signs[goal] for goal in self.open}
        unrolling = Unrolling(self.system, self.invariant, goals, Asker(_WORK_OF_UNROLLING * self.effort))
        is_exact = self._move_by_move(unrolling, _SHALLOW, is_new=True)
        self._ask_spacer()
        if not (is_exact and self._move_by_move(unrolling, _DEEPEST)):
            self._in_leaps(unrolling)

    def _induct(self, goals: Sequence[Goal]) -> None:
        signs, asker = self.system.signs, Asker(_WORK_OF_INDUCTION * self.effort)
        guesses = [negate(sign.condition) for goal in goals for sign in signs[goal] if sign.is_of_state]
        self.invariant = invariant(self.system, guesses, asker)
        for goal in list(self.open):
            with suppress(Undecided):
                work = _WORK_A_QUESTION * self.effort
                if all(asker.model(both(self.invariant, sign.condition), work) is None for sign in signs[goal]):
                    self.open.remove(goal)

    def _move_by_move(self, unrolling: Unrolling, deepest: int, *, is_new: bool = False) -> bool:
        """Finds shortest cases. False if a depth was too hard."""
        try:
            while self.open and (is_new or unrolling.depth < deepest):
                if not is_new:
                    unrolling.deepen()
                    unrolling.insist_on_last_move()
                is_new = False
                if not unrolling.can_go_on():
                    # Every game is over by now, and none has shown these goals.
                    self.open = []
                for goal, case in unrolling.cases(self.open, _WORK_A_QUESTION * self.effort):
                    self._found(goal, case)
                self.depth_ruled_out = unrolling.depth
        except Undecided:
            return False
        return True

    def _in_leaps(self, unrolling: Unrolling) -> None:
        """Showing that no short game will do is often harder than finding a longer one that does."""
        while self.open and unrolling.has_work_left and unrolling.depth < _DEEPEST:
            for _ in range(max(4, unrolling.depth // 2)):
                unrolling.deepen()
            with suppress(Undecided):
                for goal, case in unrolling.cases(self.open, 3 * _WORK_A_QUESTION * self.effort):
                    self._found(goal, case)

    def _ask_spacer(self) -> None:
        failures = 0
        for goal in list(self.open):
            try:
                if is_unreachable(self.system, self.invariant, self.system.signs[goal], _WORK_OF_SPACER * self.effort):
                    self.open.remove(goal)
                    signs = [sign for sign in self.system.signs[goal] if sign.is_of_state]
                    self.invariant = both(self.invariant, negate(any_of(sign.condition for sign in signs)))
            except Undecided:
                failures += 1
                if failures == _MOST_SPACER_FAILURES:
                    return
