"""The writer's statements as a script. `moving.py`, `choosing.py` and `moments.py` do the longer ones."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import field, replace
from typing import Any, Literal

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower import script, wording
from ruleslawyer.lower.effects import Effects
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.places import is_one_of
from ruleslawyer.lower.program import Program
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import contains, runs_of
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span

Handler = Callable[["Statements", Any], list[s.Line]]
_STRICT = (e.Present, e.Not, e.Arithmetic, e.Builtin, e.PathQuery, e.Call, e.StateRef, e.Column, m.FieldOf, m.PlaceOf,
           m.OwnerOf, m.AsTile, m.PileOf, m.Opponent, m.With, m.Inside, m.Measure)  # fmt: skip


@record
class Statements:
    """In a `setup` or a `trial`, no rule is set off. A trial stops at the first roll or choice, and never pauses."""

    lower: Expressions
    effects: Effects
    handlers: dict[type, Handler]
    declaration: d.Declaration
    mode: Literal["play", "setup", "trial"] = "play"
    after_each: Callable[[Span], list[s.Line]] | None = None
    """In `play:` itself: what follows each simple statement."""
    within: tuple[str, ...] = ()
    procedures: dict[tuple[str, str], str | list[s.Line]] = field(default_factory=dict)

    @property
    def program(self) -> Program:
        return self.lower.program

    def inside(self, declaration: d.Declaration) -> Statements:
        return replace(self, declaration=declaration, after_each=None)

    def block(self, lines: Sequence[s.Line]) -> list[s.Line]:
        lowered: list[s.Line] = []
        for line in lines:
            own = _own_expressions(line)
            is_open = isinstance(line, ms.Choice | ms.Deploy | ms.While) or any(x.rolls for x in own)
            if self.mode == "trial" and is_open:
                return [*lowered, b.failing(b.fail("invalid-value", wording.TRIAL_IS_OVER, line.span))]
            lowered += self._line(line, own)
        return lowered

    def _line(self, line: s.Line, own: Sequence[e.Expr]) -> list[s.Line]:
        picks, inner = self.picking(own)
        lines = [*picks, *self.handlers[type(line)](inner, line)]
        is_simple = isinstance(line, s.Assign | s.Do | ms.SetField | ms.Relocate | ms.Remove | ms.Deploy | ms.End)
        return [*lines, *self.after_each(line.span)] if self.after_each and is_simple else lines

    def picking(self, values: Sequence[e.Expr]) -> tuple[list[s.Line], Statements]:
        """Where `the(…)` is sure to be worked out and finds several, play goes on with each of them."""
        lines: list[s.Line] = []
        lower = self.lower
        for node in () if self.mode == "trial" else (node for value in values for node in _sure_thes(value)):
            if most_members(self.program, node.group) > 1:
                variable, option = (e.Variable(node.group.it.span.text, node.type, node.span) for _ in range(2))
                way = script.Way(
                    (option,), (lower.belongs(node.group, b.local(option)),), [b.let(variable, b.local(option))]
                )
                pick = script.Pick("open", "rule", None, (way,), span=node.span)
                lines += b.branch(b.compare(lower.count(node.group), ">", 1), [pick], [b.let(variable, lower(node))])
                lower = lower.with_values({node: b.local(variable)})
        return lines, replace(self, lower=lower) if lines else self

    def each(
        self, variable: e.Variable, test: Callable[[e.Expr], e.Expr], body: list[s.Line], span: Span, *, any_order: bool
    ) -> list[s.Line]:
        """A loop over the values that pass the test now. With `any_order`, no order is given."""
        kind, is_single = variable.type, sum(run.most for run in runs_of(variable.type)) == 1
        plain = b.branch(test(b.local(variable)), body)
        commutes = is_single or self.effects.rounds_commute(variable, plain)
        if commutes and not script.pauses(body):
            return [s.For(variable, b.block(plain), span=span)]
        pending = self.program.scratch(ty.BOOL, span, [kind])
        noting = b.for_all([kind], lambda value: [b.assign(b.read(pending, value), test(value))], span)
        taken = [b.assign(b.read(pending, b.local(variable)), False), *body]
        is_left = b.over("any", [kind], lambda value: b.read(pending, value), span)
        in_order = not any_order or is_single or self.mode == "trial" or (commutes and self.effects.is_certain(body))
        if in_order and not script.pauses(body):
            return [*noting, s.For(variable, b.block(b.branch(b.read(pending, b.local(variable)), taken)), span=span)]
        if in_order:
            first = b.first_of(kind, lambda value: b.read(pending, value), span)
            return [*noting, script.Loop(is_left, [b.let(variable, first), *taken], span=span)]
        option = e.Variable(variable.name, kind, span)
        way = script.Way((option,), (b.read(pending, b.local(option)),), [b.let(variable, b.local(option)), *taken])
        return [*noting, script.Unordered(is_left, (way,), span=span)]

    def over_type(self, variable: e.Variable, body: list[s.Line], span: Span) -> list[s.Line]:
        """A loop over all the values of its type, in their order."""
        if not script.pauses(body):
            return [s.For(variable, b.block(body), span=span)]
        type_ = variable.type
        if isinstance(type_, ty.BoolType):
            bit = e.Variable(variable.name, b.counts(0, 1, span), span)
            return self.over_type(bit, [b.let(variable, b.compare(b.local(bit), "==", 1)), *body], span)
        if isinstance(type_, ty.OptionalType):
            # The body must stand only once, since a phase in it is one point of the flow.
            inner = e.Variable(variable.name, type_.inner, span)
            is_first, is_due = (e.Variable(name, ty.BOOL, span) for name in ("first", "due"))
            value = b.choice(b.local(is_due), b.local(inner), b.nothing(span), type_)
            once = [b.let(is_first, b.truth(False, span)), b.let(variable, value), *body]
            twice = self.over_type(is_due, b.branch(b.any_of(map(b.local, (is_first, is_due)), span), once), span)
            return [b.let(is_first, b.truth(True, span)), *self.over_type(inner, twice, span)]
        if not isinstance(type_, ty.RangeType):
            return self.each(variable, lambda _: b.truth(True, span), body, span, any_order=False)
        upcoming = e.Variable("next", ty.RangeType(type_.low, b.calculate(type_.high, "+", 1)), span)
        noting, last = self.kept(type_.high)
        step = [b.let(variable, b.local(upcoming)), b.let(upcoming, b.calculate(b.local(upcoming), "+", 1))]
        loop = script.Loop(b.compare(b.local(upcoming), "<=", last), [*step, *body], span=span)
        return [*noting, *b.branch(b.compare(type_.low, "<=", last), [b.let(upcoming, type_.low), loop])]

    def kept(self, value: e.Expr, name: str = "value") -> tuple[list[s.Line], e.Expr]:
        lines, read = b.kept(value, name)
        if lines and isinstance(read, e.Local):
            self.program.known[read.variable] = self.program.extremes(value)
        return lines, read

    def performed(self, owner: str, lines: list[s.Line], span: Span) -> list[s.Line]:
        """Statements with no locals from outside, whose faults are the owner's."""
        if script.pauses(lines):
            return [script.Section(owner, lines, span=span)]
        return [s.Do(self.program.procedure(owner, (), lines, span), span=span)]


def most_members(program: Program, group: m.Group) -> int:
    runs = [run for family in program.catalogue.families for run in family.runs if run.run in runs_of(group.it.type)]
    if names_an_owner(group) and all(run.owner is not None for run in runs):
        return max(sum(other.run.most for other in runs if other.owner == run.owner) for run in runs)
    return sum(run.run.most for run in runs)


def names_an_owner(group: m.Group) -> bool:
    return any(
        isinstance(test, e.Compare) and test.operators == ("==",) and isinstance(test.operands[0], m.OwnerOf)
        and isinstance(piece := test.operands[0].piece, e.Local) and piece.variable is group.it
        for test in group.tests
    )  # fmt: skip


def _own_expressions(line: s.Line) -> list[e.Expr]:
    """Those that are worked out once, as it begins."""
    match line:
        case s.Let(_, value) | s.Record(_, value) | s.If(value):
            return [value]
        case s.Assign(target, _, value) | ms.SetField(target, _, value):
            return [target, value]
        case s.Do(_, arguments):
            return list(arguments)
        case ms.Relocate(things) | ms.Remove(things):
            first = things.count if isinstance(things, ms.Some) else things
            return [
                x for x in (first, *(line.places if isinstance(line, ms.Relocate) else ())) if isinstance(x, e.Expr)
            ]
        case ms.ForEach(_, e.Expr() as order):
            return [order]
    return []


def _sure_thes(value: e.Expr) -> Iterator[m.GroupQuery]:
    if isinstance(value, m.GroupQuery) and value.name == "the":
        yield value
    operands: Sequence[object] = ()
    if isinstance(value, _STRICT):
        operands = [x for part in vars(value).values() for x in (part if isinstance(part, tuple) else (part,))]
    elif isinstance(value, e.Compare):
        operands = value.operands[:2]
    elif isinstance(value, e.Logic | e.Conditional):
        operands = [value.left if isinstance(value, e.Logic) else value.condition]
    for operand in operands:
        if isinstance(operand, e.Expr):
            yield from _sure_thes(operand)


def _let(self: Statements, line: s.Let) -> list[s.Line]:
    lowered = self.lower(line)
    self.program.known[line.variable] = self.program.known[lowered.variable] = self.program.extremes(line.value)
    return [lowered]


def _if(self: Statements, line: s.If) -> list[s.Line]:
    test = self.lower(line.condition)
    return [
        replace(
            line, condition=test, then=b.block(self.block(line.then)), otherwise=b.block(self.block(line.otherwise))
        )
    ]


def _for(self: Statements, line: s.For) -> list[s.Line]:
    return self.over_type(self.lower(line.variable), self.block(line.body), line.span)


def _for_each(self: Statements, line: ms.ForEach) -> list[s.Line]:
    members, variable, span = line.members, self.lower(line.variable), line.span
    if isinstance(members, m.Group):
        return self.each(
            variable, lambda x: self.lower.belongs(members, x), self.block(line.body), span, any_order=True
        )
    noting, order = self.kept(self.lower(members), "order")
    return [*noting, *in_order(self, variable, order, self.block(line.body), span)]


def in_order(self: Statements, variable: e.Variable, order: e.Expr, body: list[s.Line], span: Span) -> list[s.Line]:
    last = b.calculate(b.apply("length", ty.NUMBER, order), "-", 1)
    position = e.Variable("position", ty.RangeType(b.number(0, span), last), span)
    value = b.apply("nth", variable.type, order, b.local(position))
    return self.over_type(position, [b.let(variable, value), *body], span)


def _while(self: Statements, line: ms.While) -> list[s.Line]:
    return [script.Loop(self.lower(line.condition), self.block(line.body), span=line.span)]


def _end(self: Statements, line: ms.End) -> list[s.Line]:
    return [b.assign(b.read(ending_flag(self.program), span=line.span), True)]


def ending_flag(program: Program) -> d.State:
    return program.state("#ending", ty.BOOL, program.span)


def set_field(self: Statements, line: ms.SetField) -> list[s.Line]:
    target, places, span = line.target, self.lower.places, line.span
    piece, value = self.lower(target.piece), self.lower(line.value)
    families = [family for family in self.program.catalogue.families_in(piece.type) if target.name in family.fields]
    noting, piece = ([], piece) if contains(families[0].type, piece.type) else self.kept(piece)
    lines = [b.failing(b.fail("invalid-value", wording.NO_FIELD, target.span, piece))]
    for family in reversed(families):
        own = b.read(places.field_state(family, target.name), piece, span=target.span)
        lines = b.branch(is_one_of(piece, family.type), [s.Assign(own, line.operator, value, span=span)], lines)
    return [*noting, *lines]


PLAIN_HANDLERS: dict[type, Handler] = {
    s.Let: _let,
    s.Assign: lambda self, line: [self.lower(line)],
    s.Pass: lambda self, line: [],
    s.If: _if,
    s.For: _for,
    ms.ForEach: _for_each,
    ms.While: _while,
    ms.End: _end,
    ms.SetField: set_field,
}
