"""Comparisons, `in`, and the keys of rows: the only places for a distance or an option of a reading."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.model.catalogue import is_place, overlap
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.builder import as_group
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import builtins, groups, references
from ruleslawyer.typecheck.fitting import describe, is_ordered, join, present, quoted
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.separation import separation
from ruleslawyer.typecheck.written_types import DASH_SUBTRACTS, named_type, not_a_range


def chain(scope: Scope, node: t.Chain) -> e.Expr:
    nodes = [node.first, *(link.operand for link in node.rest)]
    operators = tuple(link.operator for link in node.rest)
    other = next((reading for item in nodes if (reading := _reading(scope, item))), None)
    operands: list[e.Expr] = []
    for position, item in enumerate(nodes):
        if position and operators in (("==",), ("!=",)):
            _refuse_range(scope, node, operands[0])
        # A reading may have an option of its own name.
        operand = _operand(scope, item, None if position == 0 and _reading(scope, item) else other)
        ordered = any(operator not in ("==", "!=") for operator in operators[max(0, position - 1) : position + 1])
        operands.append(_in_order(scope, operand) if ordered else operand)
        other = operand.type
    for left, right in pairwise(operands):
        _comparable(scope, left, right)
    return e.Compare(operators, tuple(operands), type=ty.BOOL, span=node.span, rolls=any(o.rolls for o in operands))


def _refuse_range(scope: Scope, node: t.Chain, subject: e.Expr) -> None:
    operator, values = node.rest[0].operator, node.rest[0].operand
    if isinstance(values, t.Interval):
        message, text = "A range is not a value. To ask whether a number lies in it, use `in`.", values.span.text
    elif isinstance(values, t.Binary) and _is_meant_as_range(scope, values, subject):
        message, text = DASH_SUBTRACTS, f"{values.left.span.text}..{values.right.span.text}"
    else:
        return
    word = "in" if operator == "==" else "not in"
    raise scope.error(values.span, message, rewritten(node.span, f"{node.first.span.text} {word} {text}"))


def _is_meant_as_range(scope: Scope, node: t.Binary, subject: e.Expr) -> bool:
    """Whether this is the likes of `2-5`, compared with something that can never be its difference."""
    match node:
        case t.Binary(t.Number(low), "-", t.Number(high)) if low < high and " " not in node.span.text:
            type_ = ty.without_none(subject.type)
            least = fold(scope.context, type_.low) if isinstance(type_, ty.RangeType) else None
            return isinstance(subject, e.Dice) or type_ == ty.DISTANCE or (least is not None and least >= 0)
    return False


def membership(scope: Scope, node: t.Binary) -> e.Expr:
    subject = _operand(scope, node.left, None)
    type_ = ty.without_none(subject.type)
    about_tiles = type_ == ty.TILE and (groups.is_region(scope, node.right) or scope.context.has_places)
    in_a_zone = type_ == ty.POINT and groups.is_region(scope, node.right)
    if (isinstance(type_, ty.PlaceType) or about_tiles or in_a_zone) and not isinstance(node.right, t.Interval):
        return groups.related(scope, subject, as_group(node).relations[0])
    match node.right:
        case t.Binary(t.Number(), "-", t.Number()):
            raise not_a_range(scope, node.right)
        case t.Name(text) if references.is_value(scope, text):
            raise scope.error(node.right.span, *_NOT_A_LIST)
        case t.Name() | t.Interval() | t.Brackets():
            options = options_of(scope, subject, [node.right])
        case _:
            raise scope.error(node.right.span, *_NOT_A_LIST)
    if all(isinstance(option, e.Interval) for option in options):
        subject = present(subject)
    rolls = subject.rolls or any(map(_option_rolls, options))
    test = e.In(subject, options, type=ty.BOOL, span=node.span, rolls=rolls)
    return test if node.operator == "in" else e.Not(test, type=ty.BOOL, span=node.span, rolls=rolls)


_NOT_A_LIST = "`in` takes a range, as in `2..5`, or a list, as in `(a, b)`.", "To compare with one value, use `==`."


def _option_rolls(option: e.Expr | e.Interval) -> bool:
    return any(part.rolls for part in ([option] if isinstance(option, e.Expr) else [option.low, option.high]) if part)


def options_of(scope: Scope, subject: e.Expr, nodes: Sequence[t.Node]) -> tuple[e.Expr | e.Interval, ...]:
    with scope.context.deeper(subject.span):
        return tuple([option for node in nodes for option in _options(scope, subject, node)])


def _options(scope: Scope, subject: e.Expr, node: t.Node) -> Iterator[e.Expr | e.Interval]:
    match node:
        case t.Brackets(items):
            yield from options_of(scope, subject, items)
        case t.Binary() if _is_meant_as_range(scope, node, subject):
            raise not_a_range(scope, node)
        case t.Interval(None, None):
            raise scope.error(node.span, "A range needs at least one end, as in `2..5`, `..5` or `2..`.")
        case t.Interval(low, high):
            first, last = (_in_order(scope, _value(scope, end, subject.type)) if end else None for end in (low, high))
            for end in filter(None, (first, last)):
                _comparable(scope, subject, end)
            yield e.Interval(first, last, node.span)
        case t.Name(text) if scope.context.kinds.get(text) == "type" and text not in scope.locals:
            yield from _values_of_type(scope, subject, node)
        case _:
            option = _operand(scope, node, subject.type)
            _comparable(scope, subject, option)
            yield option


def _values_of_type(scope: Scope, subject: e.Expr, name: t.Name) -> Sequence[e.Expr | e.Interval]:
    type_ = named_type(scope, name)
    if not isinstance(type_, ty.RangeType | ty.EnumType):
        raise scope.error(name.span, *_NOT_A_LIST)
    _comparable(scope, subject, e.Literal(0, type=type_, span=name.span))
    if isinstance(type_, ty.RangeType):
        return [e.Interval(type_.low, type_.high, name.span)]
    return [e.Literal(value, type=type_, span=name.span) for value in range(len(type_.members))]


def _reading(scope: Scope, node: t.Node) -> ty.Type | None:
    name = unbracketed(node)
    return scope.context.options.get(name.text) if isinstance(name, t.Name) and name.text not in scope.locals else None


def _operand(scope: Scope, node: t.Node, other: ty.Type | None) -> e.Expr:
    match unbracketed(node):
        case t.Call(t.Name("distance")) as call if not references.is_callable(scope, "distance"):
            return builtins.distance(scope, call)
        case t.Call(t.Name("separation"), ends) if scope.sealed:
            return separation(scope, ends, node.span)
    return _value(scope, node, other)


def _value(scope: Scope, node: t.Node, other: ty.Type | None) -> e.Expr:
    """`other` is the type of what it is compared with."""
    name, enum = unbracketed(node), other and ty.without_none(other)
    if isinstance(name, t.Name) and isinstance(enum, ty.EnumType) and enum.name in scope.context.options:
        if name.text in enum.members:
            return e.Literal(enum.members.index(name.text), type=enum, span=node.span)
        if not references.is_value(scope, name.text):
            raise scope.context.errors.misspelt(name, f"`{enum.name}` has no option `{name.text}`.", enum.members)
    value = scope.check(node)
    return scope.fitted(value, ty.FACING, "It") if (value.type, enum) == (ty.CORNER, ty.FACING) else value


def _in_order(scope: Scope, operand: e.Expr) -> e.Expr:
    value = present(operand)
    if not is_ordered(value.type) and value.type != ty.DISTANCE:
        if isinstance(value.type, ty.PlaceType):
            message = f"Pieces like {quoted(value.span)} are interchangeable, so they have no order."
            raise scope.error(value.span, message, "Compare them with `==` or `!=`, or compare a field of theirs.")
        message = f"Only numbers, enum members and tiles have an order, but {quoted(value.span)} is"
        raise scope.error(value.span, f"{message} {describe(value.type)}.")
    return value


def _comparable(scope: Scope, left: e.Expr, right: e.Expr) -> None:
    first, second = (ty.NUMBER if side.type == ty.DISTANCE else side.type for side in (left, right))
    if is_place(first) and is_place(second) and not overlap(first, second) and not _are_named_alike(left, right):
        mend = "To ask where a piece is, use `in` or `with`."
        message = f"These are never the same: {quoted(left.span)} is {describe(first)}, but {quoted(right.span)} is"
        raise scope.error(right.span, f"{message} {describe(second)}.", mend)
    if not join(first, second) or {left.type, right.type} == {ty.DISTANCE, ty.NONE}:
        raise scope.error(
            right.span,
            f"These cannot be compared: {quoted(left.span)} is {describe(left.type)}, "
            f"but {quoted(right.span)} is {describe(right.type)}.",
            _without_quotes(left, right) or _without_quotes(right, left),
        )
    for side, other in ((left, right), (right, left)):
        never_none = isinstance(side, e.StateRef | e.SettingRef) and not isinstance(side.type, ty.OptionalType)
        if never_none and other.type == ty.NONE:
            message = f"{side.span.text.partition('[')[0].join('``')} is never `none`."
            raise scope.error(other.span, message, "Where a value may be missing, add `or none` to its type.")


def _are_named_alike(left: e.Expr, right: e.Expr) -> bool:
    return describe(ty.without_none(left.type)) == describe(ty.without_none(right.type))


def _without_quotes(subject: e.Expr, text: e.Expr) -> str:
    """The corrected line, where a member of the subject's type was written as text."""
    enum = ty.without_none(subject.type)
    if isinstance(enum, ty.EnumType) and isinstance(text, e.Literal) and text.value in enum.members:
        return rewritten(text.span, text.value)
    return ""
