"""Typed expressions. Nodes compare by identity, so they can key caches. Operands are evaluated left to right."""

from __future__ import annotations

import typing
from dataclasses import field
from typing import TypeAlias

from ruleslawyer.core.types import Expr as Expr
from ruleslawyer.core.types import Type, Value
from ruleslawyer.nodes import node
from ruleslawyer.sources import Span
from ruleslawyer.values.faults import FaultCode as FaultCode

Comparison: TypeAlias = typing.Literal["==", "!=", "<", "<=", ">", ">="]


@node
class Variable:
    """A parameter, a loop variable or a local `let`. Each binding is an object of its own, so none hides another."""

    name: str
    type: Type
    span: Span = field(repr=False)


@node
class Literal(Expr):
    value: Value


@node
class Local(Expr):
    variable: Variable


@node
class ConstRef(Expr):
    name: str


@node
class SettingRef(Expr):
    """A param, or the option in force of a reading."""

    name: str


@node
class StateRef(Expr):
    name: str
    indexes: tuple[Expr, ...] = ()


@node
class SetupRef(Expr):
    """A variable of the setup called `setup`. It is `none` if that was skipped, and invalid if it is not set yet."""

    setup: str
    name: str
    indexes: tuple[Expr, ...] = ()


@node
class Call(Expr):
    """A use of a def or a table."""

    name: str
    arguments: tuple[Expr, ...] = ()


@node
class Column(Expr):
    row: Expr
    position: int


@node
class Present(Expr):
    """Stands wherever something that may be `none` is used as a value: `none` is invalid here."""

    operand: Expr


@node
class Not(Expr):
    operand: Expr


@node
class Logic(Expr):
    """Evaluates `right` only if it is needed."""

    operator: typing.Literal["and", "or", "implies"]
    left: Expr
    right: Expr


@node
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@node
class Compare(Expr):
    """A chain, with one operator fewer than operands. It stops at the first comparison that fails."""

    operators: tuple[Comparison, ...]
    operands: tuple[Expr, ...]


@node
class Interval:
    """`low..high` after `in` or as a row's key. It holds fractions too. An open end is `None`."""

    low: Expr | None
    high: Expr | None
    span: Span = field(repr=False)


@node
class In(Expr):
    """Evaluates the subject, then all the options. `none` lies in no interval. `not in` is a `Not` around it."""

    subject: Expr
    options: tuple[Expr | Interval, ...]


@node
class Arithmetic(Expr):
    operator: typing.Literal["+", "-", "*", "/", "mod"]
    left: Expr
    right: Expr


@node
class Builtin(Expr):
    """A row of `BUILT_INS`. `-a` is `negate`, and `p.x` is `x`.

    `nth(order, n)` counts from 0, and `length(order)` is how many it holds.
    """

    name: str
    arguments: tuple[Expr, ...]


@node
class PathQuery(Expr):
    """`via` names a def over one tile that does not roll. It may read setup variables and state."""

    name: typing.Literal["connected", "steps", "longest_path", "longest_ends", "farthest_ends"]
    arguments: tuple[Expr, ...]
    via: str | None = None


@node
class Clause:
    """`for variable in variable.type if condition`. Neither the bounds nor the condition roll."""

    variable: Variable
    condition: Expr | None = None


@node
class Aggregate(Expr):
    """`all` and `any` stop at the first element that settles them."""

    name: typing.Literal["all", "any", "count", "sum", "min", "max"]
    element: Expr
    clauses: tuple[Clause, ...]


@node
class Dice(Expr):
    """The sum of `count` dice, or of the `keep` highest (or lowest) of them. A trace records that sum as one roll."""

    count: Expr
    sides: Expr
    keep: Expr | None = None
    lowest: bool = False


@node
class TensAndUnits(Expr):
    """`d66`."""


@node
class Handful:
    """Dice of one kind. `dice` is how many, or the faces that they already show.

    A die whose first face is among `again` is rolled once more. If it `explodes`, its top face then adds another roll,
    up to `most` of them.
    """

    dice: Expr
    sides: Expr
    again: tuple[Expr | Interval, ...] = ()
    explodes: bool = False
    most: Expr | None = None


@node
class Pool(Expr):
    """Dice that are read one by one. A trace records each throw of each die, after all that the operands roll.

    A part that is an expression gives faces that were kept, or a number that counts as one die. `highest` and `lowest`
    add up `keep` of the dice, `showing` counts those among `wanted`, and `faces` gives them all, as an order.
    """

    name: typing.Literal["total", "highest", "lowest", "showing", "faces"]
    parts: tuple[Expr | Handful, ...]
    keep: Expr | None = None
    wanted: tuple[Expr | Interval, ...] = ()


@node
class Expectation(Expr):
    """`chance` of a condition or `average` of a number. A fault in any branch of the operand is a fault here."""

    name: typing.Literal["chance", "average"]
    operand: Expr


@node
class Bind(Expr):
    """Evaluates `value` once, and then `body` with the variable standing for it. Either may roll."""

    variable: Variable
    value: Expr
    body: Expr


@node
class Rank(Expr):
    """The value of the clause's variable whose `keys` are the greatest or the least; for `ranking`, all of them.

    The keys are evaluated once for each value, and may roll. Later ones break ties. A tie that is left gives `ties`,
    which is evaluated only then. Without `ties`, those who are level roll again among themselves; if that can never
    part them, it is the fault `tie`. `most` or `least` of nothing is an invalid value.
    """

    name: typing.Literal["most", "least", "ranking"]
    keys: tuple[Expr, ...]
    clause: Clause
    ties: Expr | None


@node
class Fail(Expr):
    """A fault, blamed on `subject` or else on the owner. Each `{}` in `message` stands for a value of `shown`."""

    code: FaultCode
    message: str
    shown: tuple[Expr, ...] = ()
    subject: str | None = None


@node
class Meets(Expr):
    """Whether the procedure, which does not roll, would meet a fault with this code. It changes nothing."""

    procedure: str
    arguments: tuple[Expr, ...]
    code: FaultCode


@node
class Guide:
    """A hint for a search over points: it tries some on the outline of this figure, for each value of the clauses.

    With `lines`, the sides run on across the table. No point outside a `limit` is legal. It changes no result.
    """

    shape: typing.Literal["outline", "lines", "limit"]
    figure: Expr
    clauses: tuple[Clause, ...] = ()


@node
class Somewhere(Expr):
    """Whether any points of the field, one for each clause, pass the test. It does not roll."""

    clauses: tuple[Clause, ...]
    test: Expr
    guides: tuple[Guide, ...]


def conjuncts(test: Expr) -> list[Expr]:
    if isinstance(test, Logic) and test.operator == "and":
        return [*conjuncts(test.left), *conjuncts(test.right)]
    return [test]
