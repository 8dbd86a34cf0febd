"""Types as they are written: after a name and a colon, between square brackets, and after `for`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import prod

from ruleslawyer import limits
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.statements import Condition
from ruleslawyer.model.expressions import InGroup
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import groups, inches
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.fitting import optional, present, quoted
from ruleslawyer.typecheck.folding import fold, least_size
from ruleslawyer.typecheck.scope import FIXED, Scope

BUILT_IN_TYPES: dict[str, ty.Type] = {"bool": ty.BOOL, "tile": ty.TILE, "point": ty.POINT}
DASH_SUBTRACTS = "Outside a table's rows, `-` subtracts. A range is written with `..`."
_EXAMPLES = "A type is `bool`, a range such as `0..6`, `Player`, `tile`, `point`, or a name from a `type` line."


def declared_type(scope: Scope, node: t.Type) -> ty.Type:
    """Its bounds may use only constants and finite params."""
    bounds = scope.banning("A bound of a type", *FIXED, "continuous")
    type_ = written_type(replace(bounds, locals={}, unseen=frozenset(scope.locals)), node)
    refuse_empty(scope, type_, node.span)
    return type_


def written_type(scope: Scope, node: t.Type) -> ty.Type:
    match unbracketed(node.values):
        case t.Interval(t.Node() as low, t.Node() as high):
            bounds = scope.banning("A bound of a range", "dice")
            type_: ty.Type = ty.RangeType(
                bounds.number(low, "A bound"), bounds.number(high, "A bound"), real=bool(node.real)
            )
            _refuse_fractions(scope, type_, node)
        case t.Name() as name:
            type_ = named_type(scope, name)
            if node.real and isinstance(type_, ty.RangeType):
                type_ = replace(type_, real=True, name=None)
            elif node.real:
                raise scope.error(node.span, "`real` goes before a range, as in `real 0..24`.")
        case t.Group(t.Name() as name, (), None):
            type_ = named_type(scope, name)
        case t.Group(head) if groups.is_group(scope, head, even_single=True):
            message = "What this holds can change in play, so only the kind of piece can stand here."
            raise scope.error(node.span, message, rewritten(node.values.span, head.span.text))
        case t.Interval():
            raise scope.error(node.span, "A type needs both ends of its range, as in `0..6`.")
        case t.Binary(t.Number(), "-", t.Number() | t.Name()) as dashed:
            raise not_a_range(scope, dashed)
        case t.Dice(count, sides) as dice:
            raise scope.error(node.span, "Dice are not a type.", rewritten(dice.span, f"{count}..{count * sides}"))
        case _:
            raise scope.error(node.span, f"A type is due here, and {quoted(node.span)} is not one.", _EXAMPLES)
    return optional(type_) if node.or_none else type_


def not_a_range(scope: Scope, dashed: t.Binary) -> Failed:
    mend = rewritten(dashed.span, f"{dashed.left.span.text}..{dashed.right.span.text}")
    return scope.error(dashed.span, DASH_SUBTRACTS, mend)


def named_type(scope: Scope, name: t.Name) -> ty.Type:
    kinds = scope.context.kinds
    if kind := groups.kind_named(scope, name):
        return kind
    if scope.context.has_places and name.text in ("Area", "place") and kinds.get(name.text) != "type":
        catalogue = scope.context.catalogue(name.span)
        if name.text == "Area" and not catalogue.areas.runs:
            raise scope.error(name.span, "There are no areas.", "Add a line such as `areas camp, ford`.")
        return catalogue.areas if name.text == "Area" else catalogue.places_of(catalogue.pieces)
    if scope.kind_of(name.text) == "type":
        return scope.use(d.TypeDef, name.text, name.span).type
    if name.text == "Player":
        return scope.players(name.span)
    if name.text in BUILT_IN_TYPES:
        if name.text == "point":
            scope.needs_field(name.span)
        return BUILT_IN_TYPES[name.text]
    if name.text in inches.TYPES and inches.has_field(scope):
        return inches.TYPES[name.text]
    known = [*BUILT_IN_TYPES, *(other for other, kind in kinds.items() if kind in ("type", "pieces"))]
    known += ["Area", "place"] * scope.context.has_places
    if name.text.lower() in ("int", "integer", "number", "float"):
        mend = rewritten(name.span, "real 0..10" if name.text == "float" else "0..10")
        raise scope.error(name.span, "The type of a number is its range, from the lowest value to the highest.", mend)
    raise scope.context.errors.misspelt(name, f"There is no type called `{name.text}`.", known, _EXAMPLES)


def _refuse_fractions(scope: Scope, type_: ty.Type, node: t.Type) -> None:
    if isinstance(type_, ty.RangeType) and not type_.real:
        for bound in (type_.low, type_.high):
            if (value := fold(scope.context, bound)) is not None and value.denominator != 1:
                message = f"A range of whole numbers cannot end at {value}."
                raise scope.error(
                    bound.span, message, "Round it with `floor` or `ceil`, or put `real` before the range."
                )


def refuse_empty(scope: Scope, type_: ty.Type, span: Span) -> None:
    inner = ty.without_none(type_)
    if isinstance(inner, ty.RangeType):
        low, high = fold(scope.context, inner.low), fold(scope.context, inner.high)
        if low is not None and high is not None and low > high:
            raise scope.error(span, f"This type is empty: it runs from {low} to {high}.", "Put the lower bound first.")


def refuse_continuous(scope: Scope, type_: ty.Type, span: Span, role: str, *, but_points: bool = False) -> None:
    """Play can have points only where pieces stand on the field."""
    if ty.is_continuous(type_) and not (
        but_points and ty.without_none(type_) == ty.POINT and scope.has_pieces_on_a_field
    ):
        message = f"{role} needs a finite type, but {quoted(span)} is continuous."
        raise scope.error(span, message, "Use a whole-number range, an enum or tiles.")


def check_index(scope: Scope, type_: ty.Type, span: Span) -> None:
    refuse_continuous(scope, type_, span, "An index")
    if isinstance(type_, ty.OptionalType):
        raise scope.error(span, "An index cannot be `none`.")


def check_size(scope: Scope, name: t.Name, indexes: Iterable[ty.Type]) -> None:
    if prod(least_size(scope.context, index) for index in indexes) > limits.STATE_VALUES:
        scope.over_limit(name.span, f"`{name.text}` would hold more than the limit of {limits.STATE_VALUES:,} values.")


def loop_variable(scope: Scope, name: t.Name, node: t.Type) -> tuple[Scope, Variable]:
    type_ = written_type(scope, node)
    refuse_continuous(scope, type_, node.span, "`for`")
    return in_a_loop(scope, type_, node.span).bind(name, type_)


def in_a_loop(scope: Scope, type_: ty.Type, span: Span) -> Scope:
    size = least_size(scope.context, type_)
    if size > limits.LOOP_ROUNDS:
        raise scope.over_limit(span, f"This loop is over the limit of {limits.LOOP_ROUNDS:,} rounds.")
    if scope.rounds * size > limits.NESTED_LOOP_ROUNDS:
        message = f"With those around it, this loop is over the limit of {limits.NESTED_LOOP_ROUNDS:,} rounds."
        raise scope.over_limit(span, message)
    return replace(scope, rounds=scope.rounds * size)


def names_pieces(scope: Scope, node: t.Type) -> bool:
    values = unbracketed(node.values)
    return isinstance(values, t.Group) or groups.is_group(scope, values, even_single=True)


def argument_of(
    scope: Scope, name: t.Name, node: t.Type, *, declared: bool = True, on_table: bool = True
) -> tuple[Scope, Variable, list[Condition]]:
    """Where its type is a group, the condition is that it belongs to it."""
    if not names_pieces(scope, node):
        return *scope.bind(name, declared_type(scope, node) if declared else written_type(scope, node)), []
    group = groups.group_of(scope, node.values, on_table=on_table)
    scope, variable = scope.bind(name, optional(group.it.type) if node.or_none else group.it.type)
    if not group.tests and not group.on_table:
        return scope, variable, []
    piece, span = e.Local(variable, type=variable.type, span=name.span), node.span
    test: e.Expr = InGroup(present(piece), group, type=ty.BOOL, span=span)
    if node.or_none:
        is_none = e.Compare(("==",), (piece, e.Literal(None, type=ty.NONE, span=span)), type=ty.BOOL, span=span)
        test = e.Logic("or", is_none, test, type=ty.BOOL, span=span)
    return scope, variable, [Condition(test, span=span)]


def clause_of(scope: Scope, node: t.Clause) -> tuple[Scope, e.Clause]:
    belongs: list[Condition] = []
    if names_pieces(scope, node.type):
        scope, variable, belongs = argument_of(scope, node.name, node.type)
        scope = in_a_loop(scope, variable.type, node.type.span)
    else:
        scope, variable = loop_variable(scope, node.name, node.type)
    test = scope.condition(node.condition, "The `if` after a `for`") if node.condition else None
    for line in belongs:
        test = e.Logic("and", line.test, test, type=ty.BOOL, span=node.span) if test else line.test
    return scope, e.Clause(variable, test)


def parameters(
    scope: Scope, nodes: Sequence[t.Parameter], *, finite: bool = False, but_points: bool = False, on_table: bool = True
) -> tuple[Scope, tuple[Variable, ...], tuple[Condition, ...]]:
    """With the conditions that their groups make.

    One with an error is left out: `require_all` then fails the declaration, once its block is checked.
    """
    variables, conditions = [], []
    for node in nodes:
        try:
            if node.name.text in scope.locals:
                raise scope.error(node.name.span, f"`{node.name.text}` stands twice in this list.")
            inner, variable, belongs = argument_of(scope, node.name, node.type, on_table=on_table)
            if finite:
                refuse_continuous(
                    scope,
                    variable.type,
                    node.type.span,
                    "An argument in play",
                    but_points=but_points and not node.type.or_none,
                )
            scope = inner
            variables.append(variable)
            conditions += belongs
        except Failed:
            scope = scope.spoil(node.name)
    return scope, tuple(variables), tuple(conditions)


def require_all(checked: Sequence[object], written: Sequence[object]) -> None:
    if len(checked) != len(written):
        raise Failed
