"""What was written, with its place. Each class is a rule of the grammar, and lists its parts in the same order."""

from __future__ import annotations

from dataclasses import KW_ONLY, field
from fractions import Fraction
from typing import Literal, dataclass_transform

from ruleslawyer.nodes import node
from ruleslawyer.sources import Span


@dataclass_transform(frozen_default=True)
class _Record:
    def __init_subclass__(cls) -> None:
        node(cls)


class Node(_Record):
    _: KW_ONLY
    span: Span


class Name(Node):
    text: str


class Number(Node):
    value: int | Fraction


class Dice(Node):
    count: int
    sides: int


class Text(Node):
    value: str


class Constant(Node):
    word: Literal["true", "false", "none"]


class Unary(Node):
    operator: Literal["not", "-", "+"]
    operand: Node


class Binary(Node):
    left: Node
    operator: Literal["implies", "or", "and", "in", "not in", "+", "-", "*", "/", "mod"]
    right: Node


class Compared(Node):
    operator: Literal["==", "!=", "<", "<=", ">", ">="]
    operand: Node


class Chain(Node):
    first: Node
    rest: tuple[Compared, ...]


class Interval(Node):
    low: Node | None
    high: Node | None


class Conditional(Node):
    condition: Node
    then: Node
    otherwise: Node


class Brackets(Node):
    items: tuple[Node, ...]


class Call(Node):
    name: Name
    arguments: tuple[Node, ...]


class Element(Node):
    name: Name
    indexes: tuple[Node, ...]


class Column(Node):
    row: Node
    name: Name


class Ties(Node):
    call: Node
    settlement: Node


class Relation(Node):
    word: Literal["in", "of", "with", "on", "not in", "not of", "not with", "not on"]
    operand: Node


class Group(Node):
    """Something with `every` before it, or `of`, `in`, `with` or `where` after it. A lone `in` is a `Binary`."""

    head: Node
    relations: tuple[Relation, ...] = ()
    where: Node | None = None
    every: bool = False


class Counted(Node):
    count: Node
    things: Node


class Type(Node):
    real: str | None
    values: Node
    or_none: str | None


class Clause(Node):
    name: Name
    type: Type
    condition: Node | None


class Generator(Node):
    name: Name
    element: Node
    clauses: tuple[Clause, ...]


class Parameter(Node):
    name: Name
    type: Type


class Wording(Node):
    """Text, and the expressions that stand in it between braces."""

    parts: tuple[str | Node, ...]


class Cite(Node):
    heading: Text
    sentences: tuple[Number, ...] | None


class Citation(Cite):
    """One written with `@`. Its heading is empty until the section in which it stands is known."""


class Quote(Node):
    words: Text


class Title(Node):
    text: Text


class Section(Node):
    heading: Text


class SourceLine(Node):
    path: Text
    optional: str | None


class Skip(Node):
    heading: Text
    sentences: tuple[Number, ...] | None
    reason: Text


class Use(Node):
    library: str | None
    path: Text


class Term(Node):
    word: Text
    meaning: Wording


class Players(Node):
    players: tuple[Node, ...]


class Field(Node):
    width: Node
    height: Node


class Named(Node):
    """A declaration that gives a name."""

    name: Name


class TypeName(Named):
    type: Type


class Enum(Named):
    members: tuple[Name, ...]


class Const(Named):
    value: Node


class Param(Named):
    type: Type


class Assume(Named):
    test: Node


class Def(Named):
    parameters: tuple[Parameter, ...]
    result: Node | None


class Table(Named):
    parameters: tuple[Parameter, ...]
    subject: Node | None
    columns: tuple[Name, ...]


class Moment(Node):
    word: Literal["before", "after"]
    name: Name


class Setup(Named):
    moment: Moment | None


class Board(Named):
    pass


class Route(Named):
    start: Node
    goal: Node
    via: Name | None


class State(Named):
    indexes: tuple[Parameter | Type, ...]
    type: Type
    initial: Node
    refill: Name | None
    known_to: Node | None


class Move(Named):
    _: KW_ONLY
    kind: Literal["rule", "action", "reaction", "event"]
    parameters: tuple[Parameter, ...]
    by: Node | None
    during: tuple[Name, ...] | None
    moment: Moment | None


class Procedure(Named):
    parameters: tuple[Parameter, ...]


class Outcome(Named):
    parameters: tuple[Parameter, ...]


class Claim(Named):
    _: KW_ONLY
    kind: Literal["always", "never", "possible", "example"]
    parameters: tuple[Parameter, ...]
    test: Node


class Odds(Named):
    parameters: tuple[Parameter, ...]
    value: Node


class Reading(Named):
    pass


class Ruling(Named):
    kind: Name | None


class Option(Node):
    name: Name
    answer: Wording


class Condition(Node):
    kind: Literal["when", "given", "require"]
    test: Node


class Let(Node):
    name: Name
    value: Node
    until: Node | None


class Assign(Node):
    name: Name
    indexes: tuple[Node, ...]
    operator: Literal["=", "+=", "-="]
    value: Node


class Branch(Node):
    kind: Literal["if", "elif"]
    condition: Node


class Else(Node):
    pass


class For(Node):
    name: Name
    type: Type


class Do(Node):
    name: Name
    arguments: tuple[Node, ...]


class Pass(Node):
    pass


class Return(Node):
    value: Node


class Timing(Node):
    """`at end of turn` has the name `end`, of `turn`."""

    name: Name
    of: Name | None


class Win(Node):
    winner: Node


class Ending(Node):
    kind: Literal["draw", "end"]


class Target(Node):
    name: Name
    indexes: tuple[Parameter | Type, ...]
    type: Type


class Choose(Node):
    targets: tuple[Target, ...]
    chooser: Node | Literal["at random"] | None
    secretly: str | None
    if_possible: str | None


class Map(Node):
    pass


class Symbol(Node):
    symbol: Text
    kind: Name


class Legend(Node):
    symbols: tuple[Symbol, ...]


class Link(Node):
    tiles: tuple[Name, ...]


class Mark(Node):
    tiles: tuple[Name, ...]
    kind: Name


class Generate(Node):
    tiles: Node
    loops: Node | None
    kinds: tuple[Name, ...]


class Read(Node):
    reading: Name
    option: Name


class Accept(Node):
    code: Name
    subject: Name | Number | Text


class Amend(Node):
    name: Name


class AmendEvery(Amend):
    pass


class Edit(Node):
    word: Literal["add", "reword", "strike"]
    place: Citation
    wording: Wording | None


class Drop(Node):
    name: Name


class Row(Node):
    """`otherwise` has no keys."""

    keys: tuple[Node, ...]
    results: tuple[Node, ...]


@node
class Line:
    """A line, with the wording and citations above it and the block below it. A map's rows are lines of `Text`."""

    head: Node
    extent: Span = field(repr=False)
    notes: tuple[Wording | Cite | Quote, ...] = ()
    block: tuple[Line, ...] = ()
    ruling: str | None = None
    """The ruling whose `amend` added it."""
    layer: int = 0
    """At the top level: 1 under `host:`, and one more for each `use` from there. A lower one replaces a higher."""

    @property
    def host(self) -> bool:
        return self.layer > 0

    @property
    def span(self) -> Span:
        return self.head.span
