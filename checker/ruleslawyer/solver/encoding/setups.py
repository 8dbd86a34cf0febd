"""Setups, as a row of steps with an unknown for each value that is chosen or rolled."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

from ruleslawyer import clock
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.statements import Choose, Condition, Let, Record, SetupLoop, SetupStep
from ruleslawyer.core.types import Type, Value
from ruleslawyer.interpreter.configuration import Choices, Slot
from ruleslawyer.interpreter.setups import kept_name
from ruleslawyer.solver.encoding import domains, odds
from ruleslawyer.solver.encoding.expressions import encode, holds
from ruleslawyer.solver.encoding.scope import FaultKey, Held, Scope
from ruleslawyer.solver.encoding.values import Symbolic, decode, maybe
from ruleslawyer.solver.logic.rewrite import exists, value_in, variables
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, both, branch, implies, negate, variable


@dataclass(eq=False)
class Step:
    """A line of a setup, in one round of its loops; `line` is `None` for the setup's `when` lines.

    It is reached if `earlier` and `is_due` hold. It may then meet one of `faults` before any value is offered. Values
    of `unknowns` are on offer if they meet `offered`; they then meet one of `test_faults`, or are `allowed`, or not.
    """

    setup: Setup
    line: SetupStep | None
    scope: Scope
    earlier: Bool
    is_due: Bool
    faults: Mapping[FaultKey, Bool] = field(default_factory=dict)
    is_sound: Bool = True
    """That none of `faults` is met."""
    chooser: Symbolic = None
    blanks: dict[Slot, Held] = field(default_factory=dict)
    types: dict[Slot, Type] = field(default_factory=dict)
    unknowns: tuple[Term, ...] = ()
    outer: tuple[Value, ...] = ()
    """The values of the loop variables."""
    offered: Bool = True
    test_faults: Mapping[FaultKey, Bool] = field(default_factory=dict)
    tests_soundly: Bool = True
    allowed: Bool = True
    passes: Bool = False
    """That an `if possible` finds no value. It is an unknown of its own."""

    @property
    def reached(self) -> Bool:
        return both(self.earlier, self.is_due)

    @property
    def legal(self) -> Bool:
        return both(self.offered, self.tests_soundly, self.allowed)

    @cached_property
    def is_stuck(self) -> Bool:
        """That no value on offer is allowed, nor meets a fault."""
        return negate(exists(self.unknowns, both(self.offered, implies(self.tests_soundly, self.allowed))))

    @property
    def is_done(self) -> Bool:
        taken = self.legal if self.passes is False else branch(self.passes, self.is_stuck, self.legal)
        return implies(self.is_due, both(self.is_sound, taken))


class Setups:
    """`scope` can read all their variables, which count where `completed` holds. Requirements in `spare` are left out.

    With `if possible`, `completed` holds a quantifier, so it needs `solver.solving.solve` and not z3 alone.
    """

    def __init__(
        self, setups: Sequence[Setup], scope: Scope, spare: Collection[Condition] = (), make: domains.Make = variable
    ) -> None:
        self.steps: list[Step] = []
        self.completed: Bool = True
        self.scope = scope.apart()
        self._spare, self._make = spare, make
        for setup in setups:
            inner = self.scope.apart().inside(setup.name, {})
            is_wanted = holds(setup.when, inner)
            self._add(Step(setup, None, inner, self.completed, True, inner.run.faults, inner.run.ok))
            self._block(setup, setup.steps, {}, (), is_wanted)
            self.scope = self.scope.choosing(self.scope.choices, {**self.scope.skipped, setup.name: negate(is_wanted)})

    @property
    def unknowns(self) -> list[Term]:
        return [u for step in self.steps for u in (*step.unknowns, step.passes) if type(u) is Term]

    @property
    def completable(self) -> Bool:
        """Can be met just if `completed` can. An `if possible` that nothing reads is left out: it never hinders."""
        needed: list[Bool] = []
        read: set[Term] = set()
        for step in reversed(self.steps):
            is_idle = step.passes is not False and not step.test_faults
            is_idle = is_idle and read.isdisjoint((step.passes, *step.unknowns))
            needed.append(implies(step.is_due, step.is_sound) if is_idle else step.is_done)
            read |= variables(needed[-1])
        return all_of(reversed(needed))

    def choices(self, model: Mapping[Term, Any], before: Step | None = None, tried: bool = False) -> Choices:
        """What is chosen in the model: all of it, or up to a step, with or without the values `tried` there."""
        found: dict[Slot, Value] = {}
        for step in self.steps:
            if step is before and not tried:
                break
            if step.line is None and step is not before and value_in(model, self.scope.skipped[step.setup.name]):
                found[step.setup.name, ()] = None
            for slot, held in step.blanks.items():
                if value_in(model, held.is_set):
                    is_passed = step is not before and value_in(model, step.passes)
                    found[slot] = None if is_passed else decode(held.value, model)
            if step is before:
                break
        return found

    def go_on_with(self, setup: Setup, line: Choose, known: Mapping[Variable, Value], outer: tuple[Value, ...]) -> None:
        """Adds one choice, in the round of its loops that `known` and `outer` describe."""
        self._block(setup, [line], known, outer, True)

    def _add(self, step: Step) -> None:
        clock.tick()
        self.steps.append(step)
        self.completed = both(self.completed, step.is_done)
        if step.blanks:
            kept = {slot: Held(held.is_set, maybe(step.passes, held.value)) for slot, held in step.blanks.items()}
            self.scope = self.scope.choosing({**self.scope.choices, **kept})

    def _block(
        self,
        setup: Setup,
        lines: Sequence[SetupStep],
        variables: Mapping[Variable, Symbolic],
        outer: tuple[Value, ...],
        is_due: Bool,
    ) -> None:
        for line in lines if is_due is not False else ():
            scope = self.scope.apart().inside(setup.name, variables).under(is_due)
            step = Step(setup, line, scope, self.completed, is_due, outer=outer)
            if isinstance(line, SetupLoop):
                rounds = domains.rounds(line.variable.type, scope)
                step.faults, step.is_sound = scope.run.faults, scope.run.ok
                self._add(step)
                for when, value in rounds:
                    inner = {**variables, line.variable: value}
                    self._block(setup, line.body, inner, (*outer, value), both(is_due, when))
            elif isinstance(line, Choose):
                self._choose(step, line)
            else:
                value = self._let(step, line)
                variables = {**variables, line.variable: value} if isinstance(line, Let) else variables

    def _let(self, step: Step, line: Let | Record) -> Symbolic:
        value, run = odds.roll_let(line, step.scope), step.scope.run
        step.unknowns, step.offered = tuple(run.unknowns), run.possible
        step.faults, step.is_sound = {key: both(run.possible, met) for key, met in run.faults.items()}, run.ok
        if isinstance(line, Record) or line.value.rolls:
            step.blanks[kept_name(line, step.scope.world.scenario), step.outer] = Held(step.is_due, value)
        self._add(step)
        return value

    def _choose(self, step: Step, line: Choose) -> None:
        scope, players = step.scope, step.scope.world.scenario.players
        if isinstance(line.chooser, Expr) and players is not None:
            step.chooser = domains.fitted(encode(line.chooser, scope), players, scope)
        fits = []
        for target in line.targets:
            for element in product(*[domains.rounds(index, scope) for index in target.shape]):
                is_there, indexes = all_of(when for when, _ in element), step.outer + tuple(at for _, at in element)
                blank = domains.fresh(
                    f"{target.name}{list(indexes) or ''}", target.type, scope.under(is_there), self._make
                )
                step.blanks[target.name, indexes] = Held(both(step.is_due, is_there), blank.value)
                step.types[target.name, indexes] = target.type
                step.unknowns += blank.unknowns
                fits.append(implies(is_there, blank.fits))
        step.faults, step.is_sound, step.offered = scope.run.faults, scope.run.ok, all_of(fits)
        testing = scope.choosing({**scope.choices, **step.blanks}).apart().under(step.is_due)
        step.allowed = holds([line for line in line.requires if line not in self._spare], testing)
        step.test_faults, step.tests_soundly = testing.run.faults, testing.run.ok
        if line.if_possible:
            step.passes = variable("passes")
        self._add(step)


def known_choices(scope: Scope, choices: Choices) -> Scope:
    """The scope with setups that are completed in this one way."""
    names = {setup.name for setup in scope.world.scenario.all(Setup)}
    skipped = {name: True for name, _ in choices if name in names}
    return scope.choosing({slot: Held(True, value) for slot, value in choices.items()}, skipped)
