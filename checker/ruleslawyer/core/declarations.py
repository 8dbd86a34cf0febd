"""The declarations of a scenario, with its rulings already applied."""

from __future__ import annotations

import typing
from dataclasses import KW_ONLY, field
from functools import cached_property

from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.core.expressions import Expr, Guide, Variable
from ruleslawyer.core.notes import Cite, Notes, Wording
from ruleslawyer.core.statements import Condition, Let, Row, SetupStep, Statement
from ruleslawyer.core.types import POINT, EnumType, Type
from ruleslawyer.nodes import node, record
from ruleslawyer.sources import Span


@node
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
    host: bool = False
    """It belongs to the host game."""
    amended: bool = False
    """The scenario has added lines to it, so a fault in it need not be the host's."""
    options: tuple[str, ...] = ()
    """The options that it stands under, the outermost first."""


@node
class TypeDef(Declaration):
    """A `type` line, or the `players` line under the name `Player`."""

    type: Type


@node
class Field(Declaration):
    """The `field` line, under the name `FIELD`."""

    width: Expr
    height: Expr


@node
class Const(Declaration):
    """It may read constants, params, readings and the board."""

    value: Expr


@node
class Param(Declaration):
    type: Type
    size_of: str | None = None
    """The kind of piece whose number it is. Its name is then `Troop`, or `Troop[attacker]`."""


@node
class Reading(Declaration):
    type: EnumType
    answers: tuple[Wording, ...]
    settled: int | None = None
    """The option that a ruling picked."""
    word: str | None = None
    """The loose word that it stands for in one declaration. Its name is then `DECLARATION.WORD`."""
    is_hairline: bool = False
    """Its meanings differ only at one exact distance on a field."""


@node
class Assumption(Declaration):
    test: Expr


@node
class Def(Declaration):
    parameters: tuple[Variable, ...]
    given: tuple[Condition, ...]
    lets: tuple[Let, ...]
    result: Expr

    @property
    def rolls(self) -> bool:
        return self.result.rolls or any(let.value.rolls for let in self.lets)


@node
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


@node
class Setup(Declaration):
    when: tuple[Condition, ...]
    steps: tuple[SetupStep, ...]


@node
class BoardDef(Declaration):
    board: Board | Recipe
    legend: tuple[tuple[str, int], ...] = ()
    """The map's symbols, with their kinds."""


@node
class Route(Declaration):
    start: Expr
    goal: Expr
    via: str | None
    given: tuple[Condition, ...] = ()


StateRole: typing.TypeAlias = typing.Literal["written", "place", "field", "variable", "round", "active", "hidden"]
"""A `place` or a `field` has one index, the piece. A `variable` is a setup's. No report shows what is `hidden`."""

MoveRole: typing.TypeAlias = typing.Literal["written", "end_phase", "choice", "draw", "open", "order", "rule", "flow"]
"""What a move stands for:

- `written`: the writer's action, event or plain rule, up to its first pause.
- `end_phase`: the action that ends a plain phase.
- `choice`: a `choose` or a `deploy`, by a player (an action) or by the host (an event). Its arguments are the values.
- `draw`: the same at random. Its one roll only picks the value, so reports do not show it.
- `open`: a choice that nobody is named to make. Two of these at once are `undecided`.
- `order`: which rule or piece goes next. Two of these at once are `undecided` if what comes of it differs.
- `rule`: a `before` or `after` rule, up to its first pause.
- `flow`: any other stretch of statements. It is the only move at its point.
"""

COUNTED_ROLES = ("written", "end_phase", "choice")
"""The moves that players would call moves."""


@node
class State(Declaration):
    """`initial` may read the indexes and setup variables. It reads no state and does not roll."""

    indexes: tuple[Variable, ...]
    type: Type
    initial: Expr
    role: StateRole = "written"
    label: str = ""
    """The writer's word for it: the field, the part, or the variable of a setup."""


@node
class Move(Declaration):
    """`by` is evaluated once `when` holds. It is `None` for a rule, an event, or an action `by anyone`."""

    kind: typing.Literal["rule", "action", "event"]
    parameters: tuple[Variable, ...]
    by: Expr | None
    when: tuple[Condition, ...]
    body: tuple[Statement, ...]
    role: MoveRole = "written"
    at: frozenset[int] | None = None
    """The points of the flow at which it can apply. Its first `when` line says the same."""
    guides: tuple[Guide, ...] = ()
    """Where to look, if it takes points. They may read its other arguments."""

    @cached_property
    def takes_points(self) -> bool:
        """Then its options are only a sample, and to have tried them all proves nothing."""
        return any(parameter.type == POINT for parameter in self.parameters)


@node
class Procedure(Declaration):
    parameters: tuple[Variable, ...]
    body: tuple[Statement, ...]


@node
class Outcome(Declaration):
    parameters: tuple[Variable, ...]
    at_end: bool
    when: tuple[Condition, ...]
    result: typing.Literal["win", "draw", "end"]
    winner: Expr | None
    together: bool = False
    """All the winners that its arguments give share one result."""


@node
class Claim(Declaration):
    kind: typing.Literal["always", "never", "possible", "example"]
    parameters: tuple[Variable, ...]
    test: Expr
    given: tuple[Condition, ...] = ()
    """It says nothing of arguments and states for which these fail."""


@node
class Watch(Declaration):
    """A finding that a state of play shows. If it is `wanted`, the finding is that no state passes `test`."""

    code: typing.Literal["left-behind", "cannot-win", "no-route"]
    subject: str
    parameters: tuple[Variable, ...]
    test: Expr
    wanted: bool = False


@node
class Odds(Declaration):
    parameters: tuple[Variable, ...]
    value: Expr
    given: tuple[Condition, ...] = ()


@node
class Rivalry:
    """Two options declare the same name, so `test`, that both hold, must never be true."""

    name: str
    test: Expr
    first: Span
    second: Span


@record
class Accept:
    code: str
    subject: str
    span: Span


@node
class TextEdit:
    """What a ruling does to the cited sentences of the source. `strike` has no wording."""

    kind: typing.Literal["add", "reword", "strike"]
    place: Cite
    wording: Wording | None


@node
class Ruling(Declaration):
    """A ruling that is in force. Each declaration that it touched names it in `rulings`."""

    accepts: tuple[Accept, ...]
    dropped: tuple[str, ...]
    kind: typing.Literal["erratum", "answer", "house_rule"] = "erratum"
    edits: tuple[TextEdit, ...] = ()


def written_name(name: str) -> str:
    """The writer's name for a declaration. What lowering makes for `lift` is called `lift#2` and so on."""
    return name.partition("#")[0]


FIELD = "<field>"
"""No writer can use this as a name, so `field` stays free."""
