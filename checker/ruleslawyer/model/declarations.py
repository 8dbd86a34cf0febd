"""The declarations of a scenario, with its rulings already applied."""

from __future__ import annotations

import typing
from dataclasses import KW_ONLY, dataclass, field

from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.model.expressions import Expr, Variable
from ruleslawyer.model.notes import Notes, Wording
from ruleslawyer.model.statements import Condition, Let, Row, SetupStep, Statement
from ruleslawyer.model.types import EnumType, Type
from ruleslawyer.sources import Span


@dataclass(frozen=True, eq=False)
class Declaration:
    name: str
    _: KW_ONLY
    span: Span = field(repr=False)
    """Its first line, without the wording above it or the block below it."""
    extent: Span = field(repr=False)
    """From its first line to the end of its block."""
    notes: Notes = field(default=Notes(), repr=False)
    section: str | None = None
    rulings: tuple[str, ...] = ()
    """The rulings that added, replaced, amended or settled it, in order."""


@dataclass(frozen=True, eq=False)
class TypeDef(Declaration):
    """A `type` line, or the `players` line under the name `Player`."""

    type: Type


@dataclass(frozen=True, eq=False)
class Field(Declaration):
    """The `field` line, under the name `FIELD`."""

    width: Expr
    height: Expr


@dataclass(frozen=True, eq=False)
class Const(Declaration):
    """It may read constants, params, readings and the board."""

    value: Expr


@dataclass(frozen=True, eq=False)
class Param(Declaration):
    type: Type


@dataclass(frozen=True, eq=False)
class Reading(Declaration):
    type: EnumType
    answers: tuple[Wording, ...]
    settled: int | None = None
    """The option that a ruling picked."""


@dataclass(frozen=True, eq=False)
class Assumption(Declaration):
    test: Expr


@dataclass(frozen=True, eq=False)
class Def(Declaration):
    parameters: tuple[Variable, ...]
    given: tuple[Condition, ...]
    lets: tuple[Let, ...]
    result: Expr

    @property
    def rolls(self) -> bool:
        return self.result.rolls or any(let.value.rolls for let in self.lets)


@dataclass(frozen=True, eq=False)
class Table(Declaration):
    """With `columns`, `type` is a `RowType`. Otherwise each row has one result."""

    parameters: tuple[Variable, ...]
    given: tuple[Condition, ...]
    subject: Expr | None
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    type: Type

    @property
    def rolls(self) -> bool:
        results = (result for row in self.rows for result in row.results)
        return bool(self.subject and self.subject.rolls) or any(result.rolls for result in results)


@dataclass(frozen=True, eq=False)
class Setup(Declaration):
    when: tuple[Condition, ...]
    steps: tuple[SetupStep, ...]


@dataclass(frozen=True, eq=False)
class BoardDef(Declaration):
    board: Board | Recipe
    legend: tuple[tuple[str, int], ...] = ()
    """The map's symbols, with their kinds."""


@dataclass(frozen=True, eq=False)
class Route(Declaration):
    start: Expr
    goal: Expr
    via: str | None


@dataclass(frozen=True, eq=False)
class State(Declaration):
    """`initial` may read the indexes and setup variables. It reads no state and does not roll."""

    indexes: tuple[Variable, ...]
    type: Type
    initial: Expr


@dataclass(frozen=True, eq=False)
class Move(Declaration):
    """`by` is evaluated once `when` holds. It is `None` for a rule, an event, or an action `by anyone`."""

    kind: typing.Literal["rule", "action", "event"]
    parameters: tuple[Variable, ...]
    by: Expr | None
    when: tuple[Condition, ...]
    body: tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Procedure(Declaration):
    parameters: tuple[Variable, ...]
    body: tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Outcome(Declaration):
    parameters: tuple[Variable, ...]
    at_end: bool
    when: tuple[Condition, ...]
    result: typing.Literal["win", "draw", "end"]
    winner: Expr | None


@dataclass(frozen=True, eq=False)
class Claim(Declaration):
    kind: typing.Literal["always", "never", "possible", "example"]
    parameters: tuple[Variable, ...]
    test: Expr


@dataclass(frozen=True, eq=False)
class Odds(Declaration):
    parameters: tuple[Variable, ...]
    value: Expr


@dataclass(frozen=True)
class Accept:
    code: str
    subject: str
    span: Span


@dataclass(frozen=True, eq=False)
class Ruling(Declaration):
    """A ruling that is in force. Each declaration that it touched names it in `rulings`."""

    accepts: tuple[Accept, ...]
    dropped: tuple[str, ...]


FIELD = "<field>"
"""No writer can use this as a name, so `field` stays free."""
