"""Gives each expression its type."""

from dataclasses import replace

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import listed
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.builder import as_group
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck import (
    builtins,
    comparisons,
    groups,
    inches,
    pieces,
    pools,
    references,
    tabletop_calls,
    word_uses,
)
from ruleslawyer.typecheck.builtins import BUILT_INS
from ruleslawyer.typecheck.fitting import describe, join, present, quoted
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.words import built_in_words


def check_expression(scope: Scope, node: t.Node) -> e.Expr:
    span = node.span
    if isinstance(node, t.Name | t.Element | t.Call) and (shared := _by_option(scope, node)):
        return shared
    match node:
        case t.Number(number):
            return e.Literal(number, type=ty.NUMBER, span=span)
        case t.Text(text):
            return e.Literal(text, type=ty.TEXT, span=span)
        case t.Constant("none"):
            return e.Literal(None, type=ty.NONE, span=span)
        case t.Constant(word):
            return e.Literal(word == "true", type=ty.BOOL, span=span)
        case t.Dice():
            return builtins.written_dice(scope, node)
        case t.Name(text) if references.is_value(scope, text):
            return pools.as_total(references.reference(scope, node, (), span))
        case t.Name() if value := _tabletop_name(scope, node):
            return value
        case t.Name("longest_path"):
            return builtins.built_in(scope, node, (), span)
        case t.Name(text) if text in BUILT_INS and text not in scope.context.kinds:
            raise scope.error(span, f"`{text}` needs its arguments in brackets, as in `{text}(…)`.")
        case t.Name():
            raise references.unknown(
                scope, node, ["longest_path", *tabletop_calls.NAMES[: 4 * scope.context.has_places]]
            )
        case t.Element(name, indexes):
            if not references.is_value(scope, name.text):
                raise references.unknown(scope, name)
            return references.reference(scope, name, indexes, span)
        case t.Call():
            return _call(scope, node)
        case t.Generator(name) if name.text in tabletop_calls.RANKS:
            return tabletop_calls.rank(scope, node, None, span)
        case t.Ties():
            return tabletop_calls.with_ties(scope, node)
        case t.Group():
            return groups.question(scope, node)
        case t.Generator():
            return builtins.aggregate(scope, node)
        case t.Column():
            return _column(scope, node)
        case t.Unary():
            return _unary(scope, node)
        case t.Binary():
            return _binary(scope, node)
        case t.Chain():
            return comparisons.chain(scope, node)
        case t.Conditional():
            return _conditional(scope, node)
        case t.Brackets((inner,)):
            return scope.check(inner)
        case t.Brackets():
            raise scope.error(span, "A list can only follow `in`.", "For a place on the field, write `point(x, y)`.")
    raise scope.error(span, "A range is not a value.", "To ask whether a number lies in it, use `in`: `x in 2..5`.")


def _by_option(scope: Scope, node: t.Name | t.Element | t.Call) -> e.Expr | None:
    """A name that several options declare stands for the declaration of the one that holds."""
    name = node if isinstance(node, t.Name) else node.name
    if scope.kind_of(name.text) == "pieces" or not (variants := references.variants_of(scope, name)):
        return None
    values = [scope.check(own if isinstance(node, t.Name) else replace(node, name=own)) for own, _ in variants]
    if len(values) == 1:
        return values[0]
    result = references.undeclared(name, values[0].type)
    for value, (_, test) in zip(reversed(values), reversed(variants), strict=True):
        if test is None or not (type_ := join(value.type, result.type)):
            raise scope.error(name.span, f"The options that declare `{name.text}` give it different types.")
        holds, rolls = scope.condition(test, "An option"), value.rolls or result.rolls
        result = e.Conditional(holds, value, result, type=type_, span=node.span, rolls=rolls)
    return result


def _tabletop_name(scope: Scope, node: t.Name) -> e.Expr | None:
    if groups.is_group(scope, node):
        raise groups.not_a_value(scope, node)
    if scope.sealed:
        return word_uses.primitive(scope, node.text, (), node.span)
    if value := tabletop_calls.named(scope, node) or inches.named(scope, node):
        return value
    is_loose = scope.kind_of(node.text) == "word" or (node.text == "turns_passed" and not scope.kind_of(node.text))
    word = scope.context.words.find(scope, node.text) if is_loose else None
    return word_uses.word_use(scope, word, (), node.span) if word else None


def _tabletop_call(scope: Scope, node: t.Call) -> e.Expr | None:
    name = node.name.text
    if name in scope.functions:
        if (function := scope.functions[name]) is None:
            return e.Literal(True, type=ty.BOOL, span=node.span)
        return scope.check(replace(node, name=replace(node.name, text=function)))
    if value := inches.called(scope, node):
        return value
    if scope.sealed:
        return word_uses.primitive(scope, name, node.arguments, node.span)
    if scope.kind_of(name) != "word" and (value := tabletop_calls.called(scope, node)):
        return value
    word = scope.context.words.find(scope, name) if name not in BUILT_INS or scope.kind_of(name) == "word" else None
    return word_uses.word_use(scope, word, node.arguments, node.span) if word else None


def _call(scope: Scope, node: t.Call) -> e.Expr:
    name = node.name
    if references.is_callable(scope, name.text):
        return references.call(scope, name, node.arguments, node.span)
    if value := _tabletop_call(scope, node):
        return value
    # Only a def or a table takes arguments, so a state called `steps` leaves `steps(a, b)` its meaning.
    if name.text in pools.EXAMPLES:
        return pools.pool_call(scope, name.text, node.arguments, node.span)
    if name.text in BUILT_INS:
        return builtins.built_in(scope, name, node.arguments, node.span)
    if references.is_value(scope, name.text):
        raise references.not_callable(scope, node)
    if name.text == "round":
        raise scope.error(name.span, "There is no `round`: a rule must say which way.", "Use `floor` or `ceil`.")
    raise references.unknown(scope, name, [*BUILT_INS, *tabletop_calls.CALLS, *inches.CALLS, *built_in_words()])


def _column(scope: Scope, node: t.Column) -> e.Expr:
    row, name = present(scope.check(node.row)), node.name
    if isinstance(row.type, ty.PlaceType):
        return pieces.after_dot(scope, row, node)
    if row.type == ty.POINT and name.text in ("x", "y"):
        return e.Builtin("x" if name.text == "x" else "y", (row,), type=ty.NUMBER, span=node.span, rolls=row.rolls)
    if row.type == ty.POINT:
        raise scope.error(name.span, f"A point has `x` and `y`, but no `{name.text}`.")
    if not isinstance(row.type, ty.RowType):
        message = (
            f"Only a piece, a point or a table with `gives` has parts, but {quoted(row.span)} is {describe(row.type)}."
        )
        raise scope.error(node.span, message)
    names = [column for column, _ in row.type.columns]
    if name.text not in names:
        message = f"There is no column `{name.text}`, only {listed(f'`{column}`' for column in names)}."
        raise scope.context.errors.misspelt(name, message, names)
    position = names.index(name.text)
    return e.Column(row, position, type=row.type.columns[position][1], span=node.span, rolls=row.rolls)


def _unary(scope: Scope, node: t.Unary) -> e.Expr:
    if node.operator == "not":
        operand = scope.expect(node.operand, ty.BOOL, "What follows `not`")
        return e.Not(operand, type=ty.BOOL, span=node.span, rolls=operand.rolls)
    operand = scope.number(node.operand, f"What follows `{node.operator}`")
    if node.operator == "+":
        return operand
    if isinstance(operand, e.Literal):
        return e.Literal(-operand.value, type=ty.NUMBER, span=node.span)
    return e.Builtin("negate", (operand,), type=ty.NUMBER, span=node.span, rolls=operand.rolls)


def _binary(scope: Scope, node: t.Binary) -> e.Expr:
    role = f"Each side of `{node.operator}`"
    match node.operator:
        case "in" | "not in" if groups.is_group(scope, node):
            return groups.question(scope, as_group(node))
        case "in" | "not in":
            return comparisons.membership(scope, node)
        case "or" if isinstance(node.right, t.Number) and (meant := _as_list(node)):
            raise scope.error(node.right.span, "`or` joins conditions, not values.", rewritten(node.span, meant))
        case "and" | "or" | "implies":
            left, right = scope.expect(node.left, ty.BOOL, role), scope.expect(node.right, ty.BOOL, role)
            return e.Logic(node.operator, left, right, type=ty.BOOL, span=node.span, rolls=left.rolls or right.rolls)
    left, right = scope.number(node.left, role), scope.number(node.right, role)
    return e.Arithmetic(node.operator, left, right, type=ty.NUMBER, span=node.span, rolls=left.rolls or right.rolls)


def _as_list(node: t.Binary) -> str | None:
    """What `x == 1 or 2`, or a row's `1 or 2`, was meant to say."""
    values, first = [node.right.span.text], node.left
    while isinstance(first, t.Binary) and first.operator == "or" and isinstance(first.right, t.Number):
        values, first = [first.right.span.text, *values], first.left
    match first:
        case t.Chain(subject, (t.Compared("==", value),)):
            return f"{subject.span.text} in ({', '.join([value.span.text, *values])})"
        case t.Number():
            return ", ".join([first.span.text, *values])
    return None


def _conditional(scope: Scope, node: t.Conditional) -> e.Expr:
    condition = scope.expect(node.condition, ty.BOOL, "What follows `if`")
    then, otherwise = scope.check(node.then), scope.check(node.otherwise)
    type_ = join(then.type, otherwise.type)
    if type_ is None:
        message = f"After `then` comes {describe(then.type)}, but after `else` comes {describe(otherwise.type)}."
        raise scope.error(otherwise.span, message, "Give both the same type.")
    rolls = condition.rolls or then.rolls or otherwise.rolls
    return e.Conditional(condition, then, otherwise, type=type_, span=node.span, rolls=rolls)
