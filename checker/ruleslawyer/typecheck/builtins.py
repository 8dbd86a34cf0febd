"""The built-in functions, and dice."""

from collections.abc import Sequence
from typing import Any

from ruleslawyer import limits
from ruleslawyer.builtins import table
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import counted
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck import inches, references
from ruleslawyer.typecheck.fitting import describe, fit, is_ordered, join, present, quoted
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.written_types import clause_of

_TYPES: dict[table.Sort, ty.Type] = {"number": ty.NUMBER, "bool": ty.BOOL, "point": ty.POINT, "tile": ty.TILE}
_CALLED = {name: row for name, row in table.BUILT_INS.items() if row.is_called}
_AGGREGATES = ("all", "any", "count", "sum", "min", "max")
BUILT_INS = tuple(
    dict.fromkeys(
        (*_CALLED, *_AGGREGATES, "dice", "highest", "lowest", "showing", "reroll", "explode", "chance", "average")
    )
)


def built_in(scope: Scope, word: t.Name, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    name: Any = word.text
    if name in _CALLED and _CALLED[name].gives not in ("any", "distance"):
        return applied(scope, name, nodes, span)
    match name:
        case "min" | "max" if len(nodes) > 1:
            return _extreme(scope, name, nodes, span)
        case "dice":
            scope.roll(span)
            return _dice(scope, *_arguments(scope, name, nodes, (ty.NUMBER, ty.NUMBER), span), span=span)
        case "chance" | "average":
            takes = ty.BOOL if name == "chance" else ty.NUMBER
            (operand,) = _arguments(scope.allowing("dice"), name, nodes, (takes,), span)
            return e.Expectation(name, operand, type=ty.NUMBER, span=span)
        case "distance":
            message = "A distance can only be compared: with a number, a range or another distance."
            raise scope.error(
                span, message, "Use it directly, as in `distance(a, b) <= 6` or `distance(a, b) in 3..6`."
            )
    either = "two or more values, or " if name in ("min", "max") else ""
    raise scope.error(span, f"`{name}` takes {either}a `for`, as in `{name}(score[p] for p in Player)`.")


def applied(scope: Scope, name: Any, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    row = table.BUILT_INS[name]
    if row.reads == "field" or row.gives == "point":
        scope.needs_field(span)
    has_via = row.reads == "ways" and len(nodes) == len(row.takes) + 1
    via = references.via(scope, nodes[-1]) if has_via else None
    arguments = _arguments(scope, name, nodes[:-1] if has_via else nodes, [_TYPES[sort] for sort in row.takes], span)
    type_ = kind_type(scope, span) if row.gives == "kind" else _TYPES[row.gives]
    if row.reads == "ways":
        return e.PathQuery(name, arguments, via, type=type_, span=span, rolls=_any_rolls(arguments))
    return e.Builtin(name, arguments, type=type_, span=span, rolls=_any_rolls(arguments))


def distance(scope: Scope, node: t.Call) -> e.Expr:
    first = node.arguments[0]
    is_plain = isinstance(first, t.Name | t.Element) and "(" not in first.span.text  # It is checked again below.
    if is_plain and ty.without_none(scope.check(first).type) == ty.TILE:
        message = "`distance` is for points on a field. Between tiles, count `steps`."
        raise scope.error(node.name.span, message, rewritten(node.name.span, "steps"))
    if scope.context.has_places and len(node.arguments) == 2:
        return inches.distance(scope, [scope.check(end) for end in node.arguments], node.span)
    arguments = _arguments(scope, "distance", node.arguments, (ty.POINT, ty.POINT), node.span)
    return e.Builtin("distance", arguments, type=ty.DISTANCE, span=node.span, rolls=_any_rolls(arguments))


def kind_type(scope: Scope, span: Span) -> ty.EnumType:
    message, mend = "Kinds of tile need an enum named `Kind`.", "Add a line such as `type Kind = corridor | vent`."
    kind = scope.needs(d.TypeDef, "Kind", span, message, mend).type
    if not isinstance(kind, ty.EnumType):
        raise scope.context.errors.add(span, message, mend, once=True)
    return kind


def _any_rolls(expressions: Sequence[e.Expr]) -> bool:
    return any(expression.rolls for expression in expressions)


def _arguments(
    scope: Scope, name: str, nodes: Sequence[t.Node], wanted: Sequence[ty.Type], span: Span
) -> tuple[e.Expr, ...]:
    if len(nodes) != len(wanted):
        takes = counted(len(wanted), "argument")
        raise scope.error(span, f"`{name}` takes {takes}, but has {len(nodes) or 'none'} here.")
    role = f"An argument of `{name}`"
    return tuple([scope.expect(node, type_, role) for node, type_ in zip(nodes, wanted, strict=True)])


def _ordered(scope: Scope, name: str, node: t.Node) -> e.Expr:
    value = present(scope.check(node))
    if not is_ordered(value.type):
        raise scope.error(node.span, f"`{name}` needs numbers, but {quoted(node.span)} is {describe(value.type)}.")
    return value


def _widened(type_: ty.Type) -> ty.Type:
    return ty.NUMBER if ty.is_numeric(type_) else type_


def _extreme(scope: Scope, name: Any, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    values = tuple([_ordered(scope, name, node) for node in nodes])
    for value in values:
        if not join(value.type, values[0].type):
            fit(scope.context.errors, value, values[0].type, f"Each argument of this `{name}`")
    return e.Builtin(name, values, type=_widened(values[0].type), span=span, rolls=_any_rolls(values))


def aggregate(scope: Scope, node: t.Generator) -> e.Expr:
    name: Any = node.name.text
    if name not in _AGGREGATES:
        message = "Only `all`, `any`, `count`, `sum`, `min`, `max`, `most`, `least` and `ranking` take a `for`."
        raise scope.context.errors.misspelt(node.name, message, _AGGREGATES)
    clauses = []
    for clause in node.clauses:
        scope, checked = clause_of(scope, clause)
        clauses.append(checked)
    with scope.context.deeper(node.span, len(clauses)):
        if name in ("min", "max"):
            element = _ordered(scope, name, node.element)
        else:
            element = scope.expect(node.element, ty.NUMBER if name == "sum" else ty.BOOL, f"What `{name}` goes over")
    type_ = ty.NUMBER if name == "count" else _widened(element.type)
    return e.Aggregate(name, element, tuple(clauses), type=type_, span=node.span, rolls=element.rolls)


def written_dice(scope: Scope, node: t.Dice) -> e.Expr:
    scope.roll(node.span)
    if node.sides == 66:
        if node.count != 1:
            raise scope.error(node.span, "A `d66` is rolled one at a time.", "For a sum, write `d66 + d66`.")
        return e.TensAndUnits(type=ty.NUMBER, span=node.span, rolls=True)
    count, sides = (e.Literal(value, type=ty.NUMBER, span=node.span) for value in (node.count, node.sides))
    return _dice(scope, count, sides, span=node.span)


def _dice(scope: Scope, count: e.Expr, sides: e.Expr, *, span: Span) -> e.Dice:
    dice, faces = fold(scope.context, count), fold(scope.context, sides)
    if faces == 0 and sides.span == span:
        raise scope.error(span, "A die needs at least one side.")
    if dice and dice > limits.DICE_IN_A_ROLL:
        raise scope.over_limit(span, f"This is over the limit of {limits.DICE_IN_A_ROLL:,} dice in one roll.")
    if faces and faces > limits.SIDES_OF_A_DIE:
        raise scope.over_limit(span, f"This is over the limit of {limits.SIDES_OF_A_DIE:,} sides on a die.")
    if dice and faces and dice * (faces - 1) >= limits.TOTALS_OF_A_ROLL:
        raise scope.over_limit(span, f"This roll is over the limit of {limits.TOTALS_OF_A_ROLL:,} different totals.")
    return e.Dice(count, sides, type=ty.NUMBER, span=span, rolls=True)
