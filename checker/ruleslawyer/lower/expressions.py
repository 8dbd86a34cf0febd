"""Lowering an expression, and what its forms share. `queries.py` and `relations.py` have the forms themselves."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, TypeAlias

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower import tallies
from ruleslawyer.lower.places import Places, is_one_of
from ruleslawyer.lower.program import Program, call
from ruleslawyer.lower.rewriting import Rewriter
from ruleslawyer.model import expressions as m
from ruleslawyer.sources import Span

Handler: TypeAlias = Callable[["Expressions", Any], e.Expr | None]


class Expressions(Rewriter):
    """Call it on any node. A copy from `with_values` or `supposing` reads some things differently."""

    def __init__(self, program: Program, handlers: Mapping[type, Handler]) -> None:
        super().__init__()
        self._handlers = handlers
        self.program, self.catalogue = program, program.catalogue
        self.places = Places(program, self)
        self.values: Mapping[e.Variable | e.Expr, e.Expr] = {}
        """What stands for a local, or for one whole expression."""
        self.tried: Mapping[str, Callable[[Sequence[e.Expr], e.Expr], e.Expr]] = {}
        """For a setup variable that is being chosen: its value, from its indexes and what it holds so far."""
        self.tallies = tallies.Tallies(program)
        self._conditions: dict[str, d.Def] = {}

    def with_values(self, values: Mapping[Any, e.Expr]) -> Expressions:
        other = copy(self)
        other.values, other._copies = {**self.values, **values}, dict(self._copies)
        return other

    def supposing(self, piece: e.Expr, places: Sequence[e.Expr], **fields: e.Expr) -> Expressions:
        other = self.with_values({})
        other.places = self.places.supposing(piece, places, fields)
        return other

    def special(self, node: Any) -> Any:
        if isinstance(node, e.Expr) and (
            found := self.values.get(node.variable if isinstance(node, e.Local) else node)
        ):
            return found if found.span is node.span else replace(found, span=node.span)
        handler = self._handlers.get(type(node))
        return handler and handler(self, node)

    def bound(
        self, variables: Sequence[e.Variable], values: Sequence[e.Expr], body: Callable[[Expressions], e.Expr]
    ) -> e.Expr:
        """`values` are core already. Each is worked out once, in order."""
        if not variables:
            return body(self)
        return b.once(values[0], lambda x: self.with_values({variables[0]: x}).bound(variables[1:], values[1:], body))

    def belongs(self, group: m.Group, piece: e.Expr) -> e.Expr:
        def tests(inner: Expressions) -> e.Expr:
            it = inner.values[group.it]
            first = [is_one_of(it, group.it.type), *([inner.places.is_on_table(it)] if group.on_table else [])]
            return b.all_of([*first, *map(inner, group.tests)], group.span)

        return self.bound([group.it], [piece], tests)

    def count(self, group: m.Group) -> e.Expr:
        return b.over("count", [group.it.type], lambda piece: self.belongs(group, piece), group.span)

    def condition_of(self, outcome: d.Outcome) -> e.Expr:
        """Whether it holds for some arguments. A fault in it is its own."""
        if outcome.name not in self._conditions:
            plain = Expressions(self.program, self._handlers)
            plain.tallies, plain._conditions = self.tallies, self._conditions

            def holds(*arguments: e.Expr) -> e.Expr:
                inner = plain.with_values(dict(zip(outcome.parameters, arguments, strict=True)))
                return b.all_of((inner(line.test) for line in outcome.when), outcome.span)

            types = [plain(parameter.type) for parameter in outcome.parameters]
            self._conditions[outcome.name] = self.program.define(
                outcome.name, (), b.over("any", types, holds, outcome.span)
            )
        return call(self._conditions[outcome.name])

    def is_read_as(self, reading: str, meaning: int, span: Span) -> e.Expr:
        declared = self.program.written.get(d.Reading, reading)
        if declared.settled is not None:
            return b.truth(declared.settled == meaning, span)
        option = e.SettingRef(reading, type=declared.type, span=span)
        return b.compare(option, "==", b.constant(meaning, declared.type, span))

    def is_of_type(self, value: e.Expr, type_: ty.Type) -> e.Expr:
        """It may read the value several times."""
        if isinstance(value.type, ty.OptionalType):
            inner = self.is_of_type(b.present(value), ty.without_none(type_))
            return b.choice(b.is_none(value), b.truth(isinstance(type_, ty.OptionalType), value.span), inner)
        type_ = ty.without_none(type_)
        if isinstance(type_, ty.RangeType) and type_ != value.type:
            is_whole = b.compare(b.apply("floor", ty.NUMBER, value), "==", value)
            tests = [b.compare(type_.low, "<=", value, "<=", type_.high)]
            return b.all_of(tests if self.program.extremes(value) else [*tests, is_whole], value.span)
        return is_one_of(value, type_) if isinstance(type_, ty.PlaceType | ty.TileType) else b.truth(True, value.span)
