"""Setups. They are checked first and in file order, so a variable that is not known yet is one that is not set yet."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck import references
from ruleslawyer.typecheck.context import Failed, SetupVariable
from ruleslawyer.typecheck.fitting import optional
from ruleslawyer.typecheck.lines import leading_conditions, let, line_fields, misplaced
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.written_types import (
    check_index,
    check_size,
    loop_variable,
    named_type,
    refuse_empty,
    unbracketed,
    written_type,
)


def variable_names(lines: Sequence[t.Line], *, top: bool = True) -> Iterator[t.Name]:
    for line in lines:
        match line.head:
            case t.Choose(targets):
                yield from (target.name for target in targets)
            case t.Let(name) if top:
                yield name
            case t.For():
                yield from variable_names(line.block, top=False)


def setup(scope: Scope, name: str, lines: Sequence[t.Line]) -> tuple[tuple[s.Condition, ...], tuple[s.SetupStep, ...]]:
    context = scope.context
    scope = replace(scope.banning("A setup", "state"), setup=name)
    when, rest = leading_conditions(scope, lines, "when")
    steps = _Steps(name, skippable=len(rest) < len(lines)).block(scope, rest, ())
    own = [variable.text for variable in variable_names(lines)]
    for variable in own:
        context.variables.setdefault(variable, None)
    causes = (context.continuous[other] for other in (*own, *scope.summary.reads) if other in context.continuous)
    if cause := next(causes, None):
        for variable in own:
            context.continuous.setdefault(variable, cause)
    return when, steps


def actor(scope: Scope, node: t.Node) -> e.Expr | None:
    """What follows `by`. It is `None` for `anyone`."""
    if isinstance(node, t.Name) and not references.is_value(scope, node.text):
        if node.text == "anyone":
            return None
        scope.players(node.span)
        raise references.unknown(scope, node, ["anyone"])
    return scope.banning("What follows `by`", "dice").expect(node, scope.players(node.span), "What follows `by`")


@dataclass(frozen=True)
class _Steps:
    setup: str
    skippable: bool

    def block(self, scope: Scope, lines: Sequence[t.Line], loops: tuple[e.Variable, ...]) -> tuple[s.SetupStep, ...]:
        steps: list[s.SetupStep] = []
        for position, line in enumerate(lines):
            with suppress(Failed), scope.context.deeper(line.span):
                match line.head:
                    case t.Choose() as head:
                        steps.append(self._choose(scope, line, head, lines[position + 1 :], loops))
                    case t.Condition("require") if position and isinstance(lines[position - 1].head, _CHOOSING):
                        pass
                    case t.Let() if loops:
                        scope, named = let(scope, line)
                        steps += [named] if named else []
                    case t.Let(name):
                        steps.append(self._record(scope, line, name.text))
                    case t.For() as head:
                        steps.append(self._rounds(scope, line, head, loops))
                    case t.Condition("require"):
                        mend = "To roll again, use `let … until`. For a condition on params, use `assume`."
                        raise misplaced(scope.context.errors, line, mend)
                    case t.Branch():
                        mend = "To skip steps, put them in a setup of their own that begins with `when`."
                        raise misplaced(scope.context.errors, line, mend)
                    case _:
                        raise misplaced(scope.context.errors, line)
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
            scope.context.variables.update(dict.fromkeys(name.text for name in variable_names([line])))
            raise
        if not loops:
            self._foresee(inner, line.block, (variable.type,))
        return s.SetupLoop(variable, self.block(inner, line.block, (*loops, variable)), **line_fields(scope, line))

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
        chooser: e.Expr | Literal["anyone", "random", "nobody"] = "random" if head.chooser else "nobody"
        if isinstance(head.chooser, t.Node):
            with suppress(Failed):
                chooser = actor(scope, head.chooser) or "anyone"
        targets = []
        variables: dict[str, SetupVariable | None] = dict.fromkeys(node.name.text for node in head.targets)
        for node in head.targets:
            with suppress(Failed):
                targets.append(target := _target(scope, node, loops))
                indexes = (*(loop.type for loop in loops), *target.shape)
                variables[target.name] = self._variable(indexes, target.type, if_possible=bool(head.if_possible))
        scope.context.variables.update(variables)
        # In a loop, a `require` may read an earlier round, in which nothing could be chosen.
        inside = scope if loops else replace(scope, choosing=frozenset(variables))
        requires, _ = leading_conditions(inside, below, "require")
        return s.Choose(tuple(targets), chooser, bool(head.if_possible), requires, **line_fields(scope, line))


_CHOOSING = (t.Choose, t.Condition)


def _outline(scope: Scope, node: t.Parameter | t.Type) -> ty.Type:
    """A type without its bounds, which may read names that are not in scope yet."""
    written = node.type if isinstance(node, t.Parameter) else node
    values = unbracketed(written.values)
    type_: ty.Type = ty.NUMBER
    if isinstance(values, t.Name):
        with suppress(Failed):
            type_ = named_type(scope, values)
    return optional(type_) if written.or_none else type_


def _target(scope: Scope, node: t.Target, loops: Sequence[e.Variable]) -> s.Target:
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
    type_ = written_type(scope, node.type)
    refuse_empty(scope, type_, node.type.span)
    if ty.is_continuous(type_):
        scope.context.continuous[node.name.text] = node.name.text
    return s.Target(node.name.text, tuple(shape), type_, node.span)
