"""Giving both sides the same rolls, in a move and all through the setups."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import field
from random import Random
from typing import TypeAlias

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.setups import Completed, Stage, Step, following, start
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.dice import Pool, Roller, totals
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import Fault

Tape: TypeAlias = tuple[tuple[Hashable, Hashable], ...]
"""What one side has rolled and the other has not yet: each as what it was for, and how it fell."""
_MOST_ROLLS = 12


def every_roll(
    run: Callable[[Roller], Distribution], purpose: str, tape: Tape, budget: Budget
) -> Iterator[tuple[Distribution, Tape, Tape]]:
    """Each way that the dice can fall, with the rolls that were new and those that are left on the tape."""
    scripts: list[Tape] = [()]

    def once(script: Tape) -> tuple[Distribution, Tape, Tape]:
        left, fresh = list(tape), list[tuple[Hashable, Hashable]]()

        def roller(pool: Pool) -> int:
            use = purpose, pool
            if taken := next((roll for roll in left if roll[0] == use), None):
                left.remove(taken)
            elif len(fresh) < len(script):
                fresh.append(taken := script[len(fresh)])
            elif len(fresh) < _MOST_ROLLS:
                taken, *others = ((use, total) for total in totals(pool))
                scripts.extend((*fresh, other) for other in reversed(others))
                fresh.append(taken)
            else:
                raise GaveUp(f"`{purpose}` throws too many dice to try every way that they can fall.")
            assert isinstance(taken[1], int)
            return taken[1]

        return run(roller), tuple(fresh), tuple(left)

    while scripts:
        budget.spend()
        yield once(scripts.pop())


@mutable
class JointSetup:
    """Two configurations of one scenario, part of the way through its setups. It keeps what it has worked out."""

    stages: Both[Stage | Fault]
    setups: Sequence[Setup]
    _ways: list[Both[tuple[Value, ...] | None]] | None = None
    _onward: dict[int, "JointSetup"] = field(default_factory=dict)

    @classmethod
    def of(cls, pair: Both[Configuration], setups: Sequence[Setup]) -> "JointSetup":
        return cls(each(lambda world: start(world, setups), pair), setups)

    def starts(self, budget: Budget, random: Random | None = None) -> Iterator[Both[Choices]]:
        """All that the same choices and rolls complete on both sides; with `random`, in any order."""
        old, new = self.stages
        if isinstance(old, Completed) and isinstance(new, Completed):
            yield Both(old.choices, new.choices)
            return
        for later in self._following(budget, random):
            yield from later.starts(budget, random)

    def prefixes(self, budget: Budget) -> Iterator[Both[Choices]]:
        """What has been chosen and rolled so far, at every step that both sides come to. The shortest first."""
        queue = [self]
        for own in queue:
            old, new = own.stages
            if isinstance(old, Step) and isinstance(new, Step):
                yield Both(old.choices, new.choices)
                queue += own._following(budget)

    def _following(self, budget: Budget, random: Random | None = None) -> Iterator["JointSetup"]:
        if self._ways is None:
            try:
                self._ways = list(dict.fromkeys(self._joint_values(budget)))
            except Fault:
                self._ways = []
        order = range(len(self._ways))
        for number in random.sample(order, len(order)) if random else order:
            budget.spend()
            if number not in self._onward:
                ways = self._ways[number]
                stages = each(lambda at, values: at if values is None else following(at, values), self.stages, ways)
                self._onward[number] = JointSetup(stages, self.setups)
            yield self._onward[number]

    def _joint_values(self, budget: Budget) -> Iterator[Both[tuple[Value, ...] | None]]:
        """A side waits, with `None`, while the other goes through a setup that it has skipped."""
        old, new = self.stages
        if isinstance(old, Fault) or isinstance(new, Fault):
            return
        at = each(lambda own: self.setups.index(own.setup) if isinstance(own, Step) else len(self.setups), self.stages)
        if isinstance(old, Step) and at.old < at.new:
            yield from (Both(values, None) for values in _values(old, budget))
        elif isinstance(new, Step) and at.new < at.old:
            yield from (Both(None, values) for values in _values(new, budget))
        elif isinstance(old, Step) and isinstance(new, Step) and old.line is new.line:
            if isinstance(old.line, Choose):
                theirs = set(_values(new, budget))
                yield from (Both(values, values) for values in _values(old, budget) if values in theirs)
                return
            for ours, rolled, _ in every_roll(old.rolls, old.setup.name, (), budget):
                for others, _, _ in every_roll(new.rolls, old.setup.name, rolled, budget):
                    yield from () if ours.faults or others.faults else (Both(ours.only(), others.only()),)


def _values(step: Step, budget: Budget) -> list[tuple[Value, ...]]:
    """One configuration is set beside many others, so it keeps these, with the work that they took."""
    memo, key = step.frame.world.memo, ("values", step.line, *step.frame.variables.items(), *step.choices.items())
    if key in memo:
        for _ in range(memo[key][1]):
            budget.spend()
    else:
        step.chooser()
        before, every = budget.left, step.legal(budget.spend) if isinstance(step.line, Choose) else step.rolls()
        memo[key] = [values for values in every if not isinstance(values, Fault)], before - budget.left
    found: list[tuple[Value, ...]] = memo[key][0]
    return found
