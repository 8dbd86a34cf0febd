"""Setups. They are checked first and in file order, so a variable that is not known yet is one that is not set yet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import overlap
from ruleslawyer.model.declarations import ActingSetup
from ruleslawyer.model.statements import Chooser
from ruleslawyer.nodes import record
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import groups
from ruleslawyer.typecheck.context import Failed, SetupVariable
from ruleslawyer.typecheck.fitting import optional, present
from ruleslawyer.typecheck.lines import DeclarationFields, leading_conditions, let, line_fields, misplaced
from ruleslawyer.typecheck.options import chosen_names, has_statements, is_setup_loop, variable_names
from ruleslawyer.typecheck.placing import chooser_of, requirements
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.secrets import is_secret
from ruleslawyer.typecheck.statements import statements, with_followers
from ruleslawyer.typecheck.written_types import (
    check_index,
    check_size,
    loop_variable,
    named_type,
    names_pieces,
    refuse_empty,
    written_type,
)


def setup(scope: Scope, name: str, line: t.Line, fields: DeclarationFields) -> d.Setup | ActingSetup:
    context, lines = scope.context, line.block
    scope = replace(scope, setup=name, stage="setup")
    when, rest = leading_conditions(scope, lines, "when")
    steps = _Steps(name, len(rest) < len(lines), has_statements(lines)).block(scope, rest, ())
    own = [variable.text for variable in variable_names(line)]
    for variable in own:
        context.variables.setdefault(variable, None)
    causes = (context.continuous[other] for other in (*own, *scope.summary.reads) if other in context.continuous)
    if cause := next(causes, None):
        for variable in own:
            context.continuous.setdefault(variable, cause)
    acts = _acts(scope, steps)
    if acts and cause:
        message = f"This setup is part of play, so it cannot depend on `{cause}`, which is continuous."
        raise scope.error(line.span, message, "Keep what is continuous in a setup of its own.")
    # Whoever chooses later has seen what was done before, so the order of setups must be kept.
    if acts or ((context.acting or context.has_secrets) and not cause):
        context.acting.update((name, *own))
        return ActingSetup(name, when, steps, **fields)
    return d.Setup(name, when, cast(tuple[s.SetupStep, ...], steps), **fields)


def _acts(scope: Scope, steps: Sequence[s.Line]) -> bool:
    context = scope.context
    if any(context.kinds.get(read, "state") == "state" or read in context.acting for read in scope.summary.reads):
        return True
    pieces = context.known_catalogue and context.known_catalogue.pieces
    for node in walk(steps):
        if isinstance(node, s.Line) and not isinstance(node, s.Choose | s.Record | s.Let | s.SetupLoop | s.Condition):
            return True
        type_ = node.type if isinstance(node, s.Target | e.Variable) else None
        is_piece = pieces and type_ and overlap(pieces, type_.element if isinstance(type_, ty.OrderType) else type_)
        is_spot = isinstance(node, s.Target) and type_ == ty.POINT and scope.has_pieces_on_a_field
        if is_piece or is_spot or (isinstance(node, s.Choose) and (node.chooser == "host" or node.secretly)):
            return True
    return False


@record
class _Steps:
    setup: str
    skippable: bool
    acts: bool

    def block(self, scope: Scope, lines: Sequence[t.Line], loops: tuple[e.Variable, ...]) -> tuple[s.Line, ...]:
        steps: list[s.Line] = []
        for line, *following in with_followers(lines):
            with suppress(Failed), scope.context.deeper(line.span):
                match line.head:
                    case t.Choose() as head:
                        steps.append(self._choose(scope, line, head, following, loops))
                    case t.Let() if loops:
                        scope, named = let(scope, line)
                        steps += [named] if named else []
                    case t.Let(name):
                        steps.append(self._record(scope, line, name.text))
                    case t.For() as head if is_setup_loop(line, self.acts):
                        steps.append(self._rounds(scope, line, head, loops))
                    case t.Condition("require"):
                        mend = "To roll again, use `let … until`. For a condition on params, use `assume`."
                        raise misplaced(scope.context.errors, line, mend)
                    case _:
                        steps += statements(scope, [line, *following])
        return tuple(steps)

    def _record(self, scope: Scope, line: t.Line, name: str) -> s.Record:
        _, named = let(scope, line)
        scope.context.variables[name] = self._variable((), named.variable.type, if_possible=False) if named else None
        if named is None:
            raise Failed
        return s.Record(named.variable, named.value, named.until, span=line.span, notes=named.notes, ruling=line.ruling)

    def _variable(self, indexes: tuple[ty.Type, ...], type_: ty.Type, *, if_possible: bool) -> SetupVariable:
        return SetupVariable(self.setup, indexes, type_, if_possible, self.skippable)

    def _rounds(self, scope: Scope, line: t.Line, head: t.For, loops: tuple[e.Variable, ...]) -> s.SetupLoop:
        try:
            inner, variable = loop_variable(scope, head.name, head.type)
            check_index(scope, variable.type, head.type.span)
        except Failed:
            scope.context.variables.update(dict.fromkeys(name.text for name in chosen_names([line], self.acts)))
            raise
        if not loops:
            self._foresee(inner, line.block, (variable.type,))
        body = cast(tuple[s.SetupStep, ...], self.block(inner, line.block, (*loops, variable)))
        return s.SetupLoop(variable, body, **line_fields(scope, line))

    def _foresee(self, scope: Scope, lines: Sequence[t.Line], loops: tuple[ty.Type, ...]) -> None:
        """A step may read what a later step chose in an earlier round, so a loop's variables are known throughout."""
        for line in lines:
            if isinstance(line.head, t.For):
                self._foresee(scope, line.block, (*loops, _outline(scope, line.head.type)))
            elif isinstance(line.head, t.Choose):
                for target in line.head.targets:
                    shape = [_outline(scope, index) for index in target.indexes[len(loops) :]]
                    scope.context.variables[target.name.text] = self._variable(
                        (*loops, *shape), _outline(scope, target.type), if_possible=bool(line.head.if_possible)
                    )

    def _choose(
        self, scope: Scope, line: t.Line, head: t.Choose, below: Sequence[t.Line], loops: tuple[e.Variable, ...]
    ) -> s.Choose:
        chooser: Chooser = "nobody"
        secretly = False
        with suppress(Failed):
            chooser = chooser_of(scope, head.chooser)
            secretly = is_secret(scope, head, chooser)
        targets, belongs = [], list[s.Condition]()
        variables: dict[str, SetupVariable | None] = dict.fromkeys(node.name.text for node in head.targets)
        for node in head.targets:
            with suppress(Failed):
                group = groups.group_of(scope, node.type.values) if names_pieces(scope, node.type) else None
                targets.append(target := _target(scope, node, loops, group))
                belongs += [self._belonging(target, group, loops)] if group else []
                indexes = (*(loop.type for loop in loops), *target.shape)
                variables[target.name] = self._variable(indexes, target.type, if_possible=bool(head.if_possible))
            scope.context.variables.update({node.name.text: variables[node.name.text]})
        scope.context.variables.update(variables)
        # In a loop, a `require` may read an earlier round, in which nothing could be chosen.
        inside = scope if loops else replace(scope, choosing=frozenset(variables))
        requires = (*belongs, *requirements(inside, below))
        return s.Choose(tuple(targets), chooser, bool(head.if_possible), requires, secretly, **line_fields(scope, line))

    def _belonging(self, target: s.Target, group: m.Group, loops: Sequence[e.Variable]) -> s.Condition:
        span, elements = target.span, [e.Variable("index", type_, target.span) for type_ in target.shape]
        indexes = tuple(e.Local(index, type=index.type, span=span) for index in (*loops, *elements))
        piece = present(e.SetupRef(self.setup, target.name, indexes, type=target.type, span=span))
        test: e.Expr = m.InGroup(piece, group, type=ty.BOOL, span=span)
        if elements:
            test = e.Aggregate("all", test, tuple(map(e.Clause, elements)), type=ty.BOOL, span=span)
        return s.Condition(test, span=span)


def _outline(scope: Scope, node: t.Parameter | t.Type) -> ty.Type:
    """A type without its bounds, which may read names that are not in scope yet."""
    written = node.type if isinstance(node, t.Parameter) else node
    values = unbracketed(written.values)
    values = values.head if isinstance(values, t.Group) else values
    type_: ty.Type = ty.NUMBER
    if isinstance(values, t.Name):
        with suppress(Failed):
            type_ = named_type(scope, values)
    return optional(type_) if written.or_none else type_


def _target(scope: Scope, node: t.Target, loops: Sequence[e.Variable], group: m.Group | None) -> s.Target:
    names = [loop.name for loop in loops]
    if [index.span.text for index in node.indexes[: len(loops)]] != [loop.span.text for loop in loops]:
        rest = [index.span.text for index in node.indexes if index.span.text not in names]
        raise scope.error(
            node.name.span,
            f"Inside `for`, each round chooses its own `{node.name.text}`, so its first indexes are the loop's.",
            rewritten(node.span, f"{node.name.text}[{', '.join(names + rest)}]: {node.type.span.text}"),
        )
    shape = []
    for index in node.indexes[len(loops) :]:
        if isinstance(index, t.Parameter):
            mend = rewritten(index.span, index.type.span.text)
            raise scope.error(index.span, "In `choose`, an index is only a type, with no name.", mend)
        shape.append(written_type(scope, index))
        check_index(scope, shape[-1], index.span)
        refuse_empty(scope, shape[-1], index.span)
    check_size(scope, node.name, (*(loop.type for loop in loops), *shape))
    type_ = group.it.type if group else written_type(scope, node.type)
    refuse_empty(scope, type_, node.type.span)
    if ty.is_continuous(type_) and not (type_ == ty.POINT and scope.has_pieces_on_a_field):
        scope.context.continuous[node.name.text] = node.name.text
    return s.Target(node.name.text, tuple(shape), type_, node.span)
