"""What an encoded expression can read, and the record of the faults and rolls that it meets."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import Type
from ruleslawyer.interpreter.configuration import Configuration, Slot
from ruleslawyer.nodes import mutable
from ruleslawyer.solver.encoding.script import Branch, Script
from ruleslawyer.solver.encoding.script import FaultKey as FaultKey
from ruleslawyer.solver.encoding.values import Symbolic, placeholder
from ruleslawyer.solver.logic.terms import Bool, Num, Term, both, either, negate


class Held(NamedTuple):
    """A setup variable: whether a step has set it, and to what."""

    is_set: Bool
    value: Symbolic


class Roll(NamedTuple):
    is_made: Bool
    total: Num


@mutable
class Run:
    """One evaluation. The first fault ends it, so `ok` and the conditions in `faults` exclude each other.

    Dice are free: `unknowns` are their totals, which must meet `possible`; some totals always do. With a `script`,
    dice fall as that says instead.
    """

    ok: Bool = True
    faults: dict[FaultKey, Bool] = field(default_factory=dict)
    rolls: list[Roll] = field(default_factory=list)
    unknowns: list[Term] = field(default_factory=list)
    possible: Bool = True
    script: Script | None = None

    def fail(self, key: FaultKey, condition: Bool) -> None:
        if condition is not False and (first := both(self.ok, condition)) is not False:
            self.faults[key] = either(self.faults.get(key, False), first)
            self.ok = both(self.ok, negate(condition))

    def absorb(self, other: Run, condition: Bool) -> None:
        """Goes on with the faults of a run without rolls, which takes place under that condition."""
        for key, fault in other.faults.items():
            self.fail(key, both(condition, fault))


@dataclass(slots=True)
class Scope:
    """Like the interpreter's `Frame`. What is encoded in it takes place only if `path` holds.

    `params` has the world's open params, `skipped` says which setups are left out, and `state` follows `layout`.
    `memo` is good for these choices and this state.
    """

    world: Configuration
    params: Mapping[str, Symbolic] = field(default_factory=dict)
    choices: Mapping[Slot, Held] = field(default_factory=dict)
    skipped: Mapping[str, Bool] = field(default_factory=dict)
    state: tuple[Symbolic, ...] = ()
    owner: str = "game"
    variables: Mapping[Variable, Symbolic] = field(default_factory=dict)
    path: Bool = True
    run: Run = field(default_factory=Run)
    memo: dict[Hashable, Any] = field(default_factory=dict)

    def _copy(self) -> Scope:
        return Scope(
            self.world, self.params, self.choices, self.skipped, self.state,
            self.owner, self.variables, self.path, self.run, self.memo,
        )  # fmt: skip

    def inside(self, owner: str, variables: Mapping[Variable, Symbolic]) -> Scope:
        scope = self._copy()
        scope.owner, scope.variables = owner, variables
        return scope

    def binding(self, variable: Variable, value: Symbolic) -> Scope:
        return self.inside(self.owner, {**self.variables, variable: value})

    def under(self, condition: Bool) -> Scope:
        if condition is True:
            return self
        scope = self._copy()
        scope.path = both(self.path, condition)
        return scope

    def at(self, state: tuple[Symbolic, ...]) -> Scope:
        if state is self.state:
            return self
        scope = self._copy()
        scope.state, scope.memo = state, {}
        return scope

    def choosing(self, choices: Mapping[Slot, Held], skipped: Mapping[str, Bool] | None = None) -> Scope:
        scope = self._copy()
        scope.choices, scope.skipped, scope.memo = choices, self.skipped if skipped is None else skipped, {}
        return scope

    def apart(self, script: Script | None = None) -> Scope:
        """The same with a new run, and no condition on taking place."""
        scope = self._copy()
        scope.path, scope.run = True, Run(script=script)
        return scope

    def take(self, branches: Sequence[Branch], type_: Type) -> Symbolic:
        """The result of the branch that the run's script says."""
        assert self.run.script
        taken = self.run.script.take(branches)
        if taken.fault:
            self.fail(taken.fault)
        return placeholder(type_) if taken.fault else taken.value

    def fail(self, key: FaultKey, condition: Bool = True) -> None:
        if condition is not False:
            self.run.fail(key, both(self.path, condition))

    def invalid(self, condition: Bool = True) -> None:
        self.fail(("invalid-value", self.owner), condition)
