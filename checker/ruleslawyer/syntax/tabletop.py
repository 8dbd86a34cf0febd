"""The nodes of the tree for hosts, options, words, pieces and the sequence of play."""

from __future__ import annotations

from typing import Literal

from ruleslawyer.syntax.tree import Clause, Name, Named, Node, Number, Parameter, Type


class Host(Node):
    pass


class OptionalRules(Named):
    test: Node | None


class Word(Named):
    parameters: tuple[Parameter, ...]


class Zone(Named):
    parameters: tuple[Parameter, ...]
    test: Node


class Areas(Node):
    names: tuple[Name, ...]


class Piles(Node):
    names: tuple[Name, ...]
    for_each: Name | None
    known_to: Node | None


class Sort(Node):
    """`6 Wood`, or a name with no number before it."""

    first: Node
    second: Name | None


class Placing(Node):
    word: Literal["of", "in"]
    operand: Node


class Pieces(Named):
    """Any `piece` or `pieces` line. A name among its placings is what follows `for each`."""

    sorts: tuple[Sort, ...]
    placings: tuple[Placing | Name, ...]


class PieceField(Node):
    name: Name
    type: Type
    initial: Node | None
    renewal: Name | Literal["one each"] | None
    known_to: Node | None


class Holds(Node):
    things: Node
    option: Node | None = None
    """The condition of the option that added it."""


class Covers(Node):
    parts: tuple[Name, ...]


class BodyLine(Node):
    """It says how a piece stands on a field."""


class Base(BodyLine):
    diameter: Node


class Shape(BodyLine):
    """A circle has only its diameter."""

    first: Node
    second: Node | None = None


class Faces(BodyLine):
    pass


class BlocksSight(BodyLine):
    test: Node | None


class Hex(Node):
    pass


class Opaque(Node):
    kinds: tuple[Name, ...]


class FieldAssign(Node):
    target: Node
    operator: Literal["=", "+=", "-="]
    value: Node


class While(Node):
    condition: Node


class Spend(Node):
    things: Node


class MovePieces(Node):
    things: Node
    places: tuple[Node, ...]


class Remove(Node):
    things: Node


class Reveal(Node):
    secret: Node


class TurnOrder(Node):
    word: Literal["from", "in", "by"]
    operand: Node


class TakingTurns(Node):
    order: TurnOrder | None
    at_a_time: Number | None


class Deploy(Node):
    things: Node
    destination: Node | None
    placer: Node | Literal["at random"] | None
    if_possible: str | None


class RequireFinally(Node):
    test: Node


class WinTogether(Node):
    winner: Node
    clauses: tuple[Clause, ...]


class Play(Node):
    pass


class Rounds(Node):
    count: Node | None = None


class Turns(Node):
    order: TurnOrder | None


class Alternating(Node):
    first: Node | None


class Phase(Node):
    name: Name
    by: Node | None
    pace: Alternating | Literal["once"] | None


class Step(Node):
    name: Name
