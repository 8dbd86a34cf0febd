"""The marks in a script: where play pauses, jumps, or passes from one declaration to another."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.flow import FlowPoint
from ruleslawyer.nodes import node


@dataclass(eq=False)
class Label:
    """A point of the flow that has no number yet."""

    point: FlowPoint
    rejoins: Label | None = None


@node
class Number(e.Expr):
    """The number that a label gets."""

    label: Label = field(repr=False)


@node
class Mark(s.Line):
    pass


@node
class Goto(Mark):
    label: Label = field(repr=False)


@node
class Cut(Mark):
    """Ends one move of the core and begins the next."""

    settled: bool = False
    begins: typing.Literal["round", "turn"] | None = None
    completes: str | None = None


@node
class Wait(Mark):
    """Play goes to `label`, whose moves are made elsewhere. What follows runs from `resumes`."""

    label: Label = field(repr=False)
    resumes: Label = field(repr=False)


@node
class Section(Mark):
    """Statements of another declaration, in moves of their own."""

    owner: str
    body: Sequence[s.Line]
    role: d.MoveRole = "flow"


@node
class During(Mark):
    """Names the phase or the step that its statements lie in."""

    phase: str
    body: Sequence[s.Line]


@node
class Loop(Mark):
    condition: e.Expr
    body: Sequence[s.Line]


@node
class Way:
    """One kind of option at a pause, for each value of `parameters` that passes the tests."""

    parameters: tuple[e.Variable, ...]
    tests: tuple[e.Expr, ...]
    body: Sequence[s.Line]
    owner: str | None = None
    guides: tuple[e.Guide, ...] = ()


@node
class Pick(Mark):
    """A pause, at which some way is open."""

    role: d.MoveRole
    kind: typing.Literal["rule", "action", "event"]
    by: e.Expr | None
    ways: tuple[Way, ...]


@node
class Unordered(Mark):
    """While the condition holds, one of the ways is taken. Nobody picks which.

    What comes of the orders is compared when it ends or, with `until`, when play comes to that mark.
    """

    condition: e.Expr
    ways: tuple[Way, ...]
    until: Rejoin | None = None


@node
class Rejoin(Mark):
    pass


def marks_in(lines: Iterable[s.Line]) -> Iterable[Mark]:
    for line in lines:
        if isinstance(line, s.If):
            yield from marks_in((*line.then, *line.otherwise))
        elif isinstance(line, Mark):
            yield line


def pauses(lines: Iterable[s.Line]) -> bool:
    return any(True for _ in marks_in(lines))
