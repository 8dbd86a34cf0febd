"""Typing a loose word's meanings, for the arguments of one use."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import counted
from ruleslawyer.model import declarations as md
from ruleslawyer.model import expressions as m
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.nodes import changed
from ruleslawyer.typecheck import builtins, groups, inches
from ruleslawyer.typecheck.fitting import describe, join, quoted
from ruleslawyer.typecheck.lines import DeclarationFields, misplaced
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.separation import is_in_inches, separation
from ruleslawyer.typecheck.words import answers, meaning_names
from ruleslawyer.typecheck.written_types import declared_type

_LOOSE_TYPES = ("group", "def", "place", "number")


def _loose_type(scope: Scope, parameter: t.Parameter) -> str | None:
    values = parameter.type.values
    is_loose = isinstance(values, t.Name) and values.text in _LOOSE_TYPES and scope.kind_of(values.text) != "type"
    return values.text if is_loose and isinstance(values, t.Name) else None


def word(scope: Scope, line: t.Line, head: tt.Word, fields: DeclarationFields) -> md.Word:
    for inner in line.block:
        if not isinstance(inner.head, t.Assign) or inner.head.operator != "=" or inner.head.indexes:
            raise misplaced(scope.context.errors, inner, "Each line of a word is a meaning, as in `up = ceil(n / 2)`.")
    names = meaning_names(line)
    if len(set(names)) < max(2, len(names)):
        raise scope.error(line.span, "A loose word needs two or more meanings, each with a name of its own.")
    # What takes a group or a def has no types until it is used.
    if not any(_loose_type(scope, parameter) for parameter in head.parameters):
        for parameter in head.parameters:
            scope, _ = scope.bind(parameter.name, declared_type(scope, parameter.type))
        _meanings(scope, line)
    return md.Word(head.name.text, names, answers(line), **fields)


def word_use(scope: Scope, line: t.Line, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    head = line.head
    assert isinstance(head, tt.Word)
    name, is_built_in = head.name.text, line is not scope.context.words.own.get(head.name.text)
    if is_built_in:
        # Whatever goes wrong inside it is shown where it is used.
        line = changed(line, lambda node: replace(node, span=span))
    else:
        scope.context.get(md.Word, name, span)
    if name in scope.expanding:
        raise scope.error(span, f"`{name}` depends on itself.")
    inner = replace(scope, locals={}, groups={}, functions={}, sealed=is_built_in, expanding=(*scope.expanding, name))
    kinds = [_loose_type(inner, parameter) for parameter in head.parameters]
    if len(nodes) != len(kinds) and not (len(nodes) == len(kinds) - 1 and kinds[-1] == "def"):
        form = f"{name}({', '.join(parameter.name.text for parameter in head.parameters)})" if kinds else name
        takes = counted(len(kinds), "argument") if kinds else "no arguments"
        raise scope.error(span, f"`{name}` takes {takes}, but has {len(nodes) or 'none'} here.", f"Use it as `{form}`.")
    variables, arguments = [], []
    for parameter, kind, node in zip(head.parameters, kinds, (*nodes, None), strict=False):
        text = parameter.name.text
        if kind == "def" or node is None:
            inner = replace(inner, functions={**inner.functions, text: _function(scope, node) if node else None})
        elif kind == "group":
            inner = replace(inner, groups={**inner.groups, text: groups.group_of(scope, node)})
        else:
            role = f"The `{text}` of `{name}`"
            wanted = ty.NUMBER if kind else declared_type(inner, parameter.type)
            value = (
                groups.a_place(scope, node, role, or_point=True)
                if kind == "place"
                else scope.expect(node, wanted, role)
            )
            if isinstance(value, m.PlaceOf) and is_in_inches(scope, value):
                value = inches.spot(scope, value, role)
            inner, variable = inner.bind(replace(parameter.name, span=node.span), value.type)
            variables.append(variable)
            arguments.append(value)
    meanings, type_ = _meanings(inner, line)
    reading, rolls = scope.context.words.reading(scope, name, span), any(x.rolls for x in (*arguments, *meanings))
    return m.WordUse(name, reading, tuple(variables), tuple(arguments), meanings, type=type_, span=span, rolls=rolls)


def _function(scope: Scope, node: t.Node) -> str | None:
    if isinstance(node, t.Name) and node.text in scope.functions:
        return scope.functions[node.text]
    if not isinstance(node, t.Name) or scope.is_local(node.text) or scope.kind_of(node.text) not in ("def", "table"):
        mend = "Declare one such as `def open(t: tile) = kind(t) != wall`, and write only its name here."
        raise scope.error(node.span, f"The name of a def is due here, and {quoted(node.span)} is not one.", mend)
    return node.text


def _meanings(scope: Scope, line: t.Line) -> tuple[tuple[e.Expr, ...], ty.Type]:
    meanings = tuple([scope.check(inner.head.value) for inner in line.block if isinstance(inner.head, t.Assign)])

    def joined(type_: ty.Type, meaning: e.Expr) -> ty.Type:
        if both := join(type_, meaning.type):
            return both
        message = f"This meaning gives {describe(meaning.type)}, but those above it give {describe(type_)}."
        raise scope.error(meaning.span, message, "Give them all the same type.")

    return meanings, reduce(joined, meanings, meanings[0].type)


def primitive(scope: Scope, name: str, nodes: Sequence[t.Node], span: Span) -> e.Expr | None:
    """What only the built-in words can use."""
    match name:
        case "diagonal" | "farthest_ends":
            return builtins.applied(scope, name, nodes, span)
        case "count_at_start" | "count_in_game":
            group = groups.group_of(scope, nodes[0])
            scope.read(f"{group.it.span.text}.place", span)
            return m.GroupQuery(name, group, type=ty.NUMBER, span=span)
        case "completed_rounds" | "completed_turns":
            scope.context.sequence.require(scope, "round", span)
            scope.read("turns_passed", span)
            return m.Progress(name, type=ty.NUMBER, span=span)
        case "separation":
            if (length := separation(scope, nodes, span)).type == ty.DISTANCE:
                raise scope.error(
                    span, "This counts tiles, and on a field there are none.", "Compare `distance(a, b)`."
                )
            return length
    return None
