"""The lines inside declarations: conditions, statements, setup steps and table rows."""

from __future__ import annotations

import typing
from dataclasses import KW_ONLY, field
from typing import TypeAlias

from ruleslawyer.core.expressions import Expr, Interval, StateRef, Variable
from ruleslawyer.core.notes import Notes
from ruleslawyer.core.types import Type
from ruleslawyer.nodes import node
from ruleslawyer.sources import Span


@node
class Line:
    _: KW_ONLY
    span: Span = field(repr=False)
    """Its first line, without the wording above it or the block below it."""
    notes: Notes = field(default=Notes(), repr=False)
    ruling: str | None = None
    """The ruling whose `amend` added it."""


@node
class Condition(Line):
    """A `when`, `given` or `require`. Those of one list are evaluated in order, until one fails."""

    test: Expr


@node
class Let(Line):
    """Names a value for the rest of its block. `until` reads the variable, and does not roll."""

    variable: Variable
    value: Expr
    until: Expr | None = None


@node
class Assign(Line):
    """Evaluates the target's indexes, then the value."""

    target: StateRef
    operator: typing.Literal["=", "+=", "-="]
    value: Expr


@node
class If(Line):
    """An `elif` is an `If` that stands alone in `otherwise`. The condition may roll."""

    condition: Expr
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


@node
class For(Line):
    """The bounds of `variable.type` are evaluated once, and do not roll."""

    variable: Variable
    body: tuple[Statement, ...]


@node
class Do(Line):
    procedure: str
    arguments: tuple[Expr, ...] = ()


@node
class Pass(Line):
    pass


Statement: TypeAlias = Let | Assign | If | For | Do | Pass


@node
class Target:
    """A variable that a `choose` sets: its indexes are the variables of the loops around it, then those of `shape`.

    `type` is as written, without the `none` of `if possible`. The bounds in `shape` and `type` may read earlier steps.
    """

    name: str
    shape: tuple[Type, ...]
    type: Type
    span: Span = field(repr=False)


@node
class Choose(Line):
    """One choice of all its targets together, with the `require` lines that follow it."""

    targets: tuple[Target, ...]
    chooser: Expr | typing.Literal["anyone", "random", "nobody", "host"]
    if_possible: bool
    requires: tuple[Condition, ...]
    secretly: bool = False
    """Only in a setup as it is written: one with a secret is lowered into the flow."""


@node
class Record(Line):
    """A `let` at the top of a setup. Later rules read it by a `SetupRef`; its own `until` reads `variable`."""

    variable: Variable
    value: Expr
    until: Expr | None = None


@node
class SetupLoop(Line):
    """A `for` in a setup."""

    variable: Variable
    body: tuple[SetupStep, ...]


SetupStep: TypeAlias = Choose | Record | Let | SetupLoop


@node
class Row(Line):
    """`keys` are values of the table's subject; without a subject, conditions, of which any one is enough.

    `otherwise` has no keys. Keys do not roll. `results` has one expression for each column, and these may roll.
    """

    keys: tuple[Expr | Interval, ...]
    results: tuple[Expr, ...]
