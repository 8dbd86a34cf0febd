"""What can be wrong with the last of some setups, as conditions."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import combinations, islice

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Choose, Condition
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.setups import Setups, Step
from ruleslawyer.solver.logic.algebraic import has_irrational
from ruleslawyer.solver.logic.rewrite import exists
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, any_of, both, negate
from ruleslawyer.solver.solving import can_hold

_MOST_SUBSETS = 25


def last_steps(encoded: Setups) -> list[Step]:
    return [step for step in encoded.steps if step.setup is encoded.steps[-1].setup]


def impossibility(setups: Sequence[Setup], scope: Scope) -> Bool:
    """That the earlier setups can be completed, but never the last."""
    whole = Setups(setups, scope)
    return both(Setups(setups[:-1], scope).completable, negate(exists(whole.unknowns, whole.completable)))


def blockages(encoded: Setups) -> list[tuple[Step, Bool]]:
    """For each choice that must be made: that it is reached, and has no legal value."""
    choices = [step for step in last_steps(encoded) if isinstance(step.line, Choose) and not step.line.if_possible]
    return [(step, both(step.reached, step.is_sound, step.is_stuck)) for step in choices]


def faults_of(step: Step) -> list[tuple[tuple[str, str], Bool, bool]]:
    """Each fault, when it is met, and whether that is while values are tested."""
    testing = both(step.reached, step.is_sound, step.offered)
    before = [(key, both(step.reached, met), False) for key, met in step.faults.items()]
    return before + [(key, both(testing, met), True) for key, met in step.test_faults.items()]


def clashing(world: Configuration, setups: Sequence[Setup], effort: float) -> tuple[Condition, ...]:
    """A smallest set of requirements that makes the last setup impossible, in a world with no open params."""
    every = [line for step in walk(setups[-1]) if isinstance(step, Choose) for line in step.requires]
    if has_irrational(world.settings.values()):
        return tuple(every)

    def are_enough(lines: Collection[Condition]) -> bool:
        eased = Setups(setups, Scope(world), [line for line in every if line not in lines])
        faulty = any_of(met for step in last_steps(eased) for _, met, _ in faults_of(step))
        with suppress(Undecided):
            return not can_hold(eased.completable, effort / 4) and not can_hold(faulty, effort / 4)
        return False

    needed = every
    for line in every:
        if are_enough(fewer := [other for other in needed if other is not line]):
            needed = fewer
    smaller = (lines for size in range(1, len(needed)) for lines in combinations(every, size))
    untried = (lines for lines in smaller if not set(lines) <= set(needed))
    return next((lines for lines in islice(untried, _MOST_SUBSETS) if are_enough(lines)), tuple(needed))
