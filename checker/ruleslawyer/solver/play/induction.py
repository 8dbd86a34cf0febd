"""What holds in every reachable state because it holds at the start and no move breaks it.

Every guess is assumed while the others are tested, and those that a move breaks are dropped until none is. A guess that
is dropped may still be true: the state from which it was broken need not be reachable.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from ruleslawyer import clock
from ruleslawyer.solver.logic.rewrite import containing, substitute, value_in
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, both, conjuncts, negate
from ruleslawyer.solver.play.asking import Asker
from ruleslawyer.solver.play.sums import Sums
from ruleslawyer.solver.play.system import System

_WORK_A_STEP = 3_000_000


def without_quantifiers(condition: Bool) -> Bool:
    """Something that the condition implies."""
    return all_of(part for part in conjuncts(condition) if not containing(part, ("exists",)))


class _Guesses:
    def __init__(self, system: System, guesses: Iterable[Bool], asker: Asker) -> None:
        self._system, self._asker = system, asker
        self._sums = Sums(system)
        self._others = list(dict.fromkeys(conjuncts(all_of(map(without_quantifiers, guesses)))))

    @property
    def standing(self) -> list[Bool]:
        return [*self._sums.conditions, *self._others]

    def survive(self, step: Bool, after: Mapping[Term, Any], *, is_first: bool = False) -> bool:
        """Whether all survived this step. If not, those that remain do."""
        survived = True
        while True:
            moved = {guess: substitute(guess, after) for guess in self.standing}
            touched = {old: new for old, new in moved.items() if is_first or new is not old}
            assumed = True if is_first else all_of(self.standing)
            try:
                model = self._asker.model(both(step, assumed, negate(all_of(touched.values()))), _WORK_A_STEP)
            except Undecided:
                self._drop(list(touched))
                return False
            if model is None:
                return survived
            survived = False
            values = {**model, **{unknown: value_in(model, value) for unknown, value in after.items()}}
            broken = [guess for guess, new in touched.items() if not value_in(model, new)]
            self._sums.admit(values)
            # Where the model is only close to an irrational one, it may seem to break nothing.
            self._drop([guess for guess in broken if guess in self.standing] if broken else list(touched))

    def _drop(self, guesses: list[Bool]) -> None:
        if guesses:
            doomed = set(guesses)
            self._sums.give_up(guesses)
            self._others = [guess for guess in self._others if guess not in doomed]


def invariant(system: System, guesses: Iterable[Bool], asker: Asker) -> Bool:
    """The types, the conserved sums and as many of the guesses as can be proved with them."""
    given = without_quantifiers(system.given)
    kept = _Guesses(system, [guess for guess in guesses if guess is not False], asker)
    kept.survive(both(given, system.begins), system.first, is_first=True)
    is_settled = False
    while not is_settled:
        clock.tick("proving what no move can break")
        results = [kept.survive(both(given, system.fits, way.is_taken), way.after) for way in system.ways]
        is_settled = all(results)
    return both(given, system.fits, *kept.standing)
