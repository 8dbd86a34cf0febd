"""Which types go together, and the words for them."""

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import listed
from ruleslawyer.model.catalogue import contains, has_tiles, is_place, overlap, runs_of
from ruleslawyer.model.expressions import AsTile
from ruleslawyer.sources import Span
from ruleslawyer.typecheck.context import Errors

_WORDS = {
    ty.BoolType: "true or false",
    ty.NumberType: "a number",
    ty.RangeType: "a number",
    ty.TileType: "a tile",
    ty.PointType: "a point",
    ty.DistanceType: "a distance",
    ty.TextType: "text",
    ty.NoneType: "`none`",
}


def describe(type_: ty.Type) -> str:
    match type_:
        case ty.OptionalType(inner):
            return f"{describe(inner)} or `none`"
        case ty.EnumType(name, members):
            shown = [f"`{member}`" for member in members[:5]] + ["others"] * (len(members) > 5)
            return f"one of `{name}` ({listed(shown, 'or')})"
        case ty.PlaceType(name="Area"):
            return "an area"
        case ty.PlaceType(name):
            return f"a {name}" if name in ("place", "piece", "pile") else f"a piece of the kind `{name}`"
        case ty.OrderType():
            return "an order"
        case ty.RowType(columns):
            return f"a row with {listed(f'`{name}`' for name, _ in columns)}"
    return _WORDS[type(type_)]


def quoted(span: Span) -> str:
    """What was written there, or "this" if that is long."""
    return f"`{span.text}`" if len(span.text) <= 40 and "\n" not in span.text else "this"


def optional(type_: ty.Type) -> ty.Type:
    return type_ if isinstance(type_, ty.OptionalType | ty.NoneType) else ty.OptionalType(type_)


def join(first: ty.Type, second: ty.Type) -> ty.Type | None:
    """The type that holds the values of both, if there is one."""
    if first == second:
        return first
    if ty.NONE in (first, second):
        return optional(second if first == ty.NONE else first)
    if isinstance(first, ty.OptionalType) or isinstance(second, ty.OptionalType):
        inner = join(ty.without_none(first), ty.without_none(second))
        return inner and optional(inner)
    if isinstance(first, ty.RowType) and isinstance(second, ty.RowType):
        return _join_rows(first, second)
    if ty.FACING in (first, second) and ty.EDGE in (first, second):
        return ty.FACING
    if is_place(first) and is_place(second):
        return _join_places(first, second)
    return ty.NUMBER if ty.is_numeric(first) and ty.is_numeric(second) else None


def _join_places(first: ty.Type, second: ty.Type) -> ty.Type:
    for outer, inner in ((first, second), (second, first)):
        if contains(outer, inner):
            return outer
    one, *_ = both = [type_ for type_ in (first, second) if isinstance(type_, ty.PlaceType)]
    runs = sorted({*runs_of(first), *runs_of(second)}, key=lambda run: run.first)
    name = one.name if len(both) == 2 and one.name == both[1].name else "place"
    return ty.PlaceType(name, tuple(runs), has_tiles(first) or has_tiles(second), one.names)


def _join_rows(first: ty.RowType, second: ty.RowType) -> ty.RowType | None:
    if [name for name, _ in first.columns] != [name for name, _ in second.columns]:
        return None
    pairs = zip(first.columns, second.columns, strict=True)
    columns = tuple((name, both) for (name, a), (_, b) in pairs if (both := join(a, b)))
    return ty.RowType(columns) if len(columns) == len(first.columns) else None


def is_ordered(type_: ty.Type) -> bool:
    """Interchangeable pieces have no order."""
    if isinstance(type_, ty.PlaceType):
        return all(run.most == 1 for run in type_.runs)
    return ty.is_numeric(type_) or isinstance(type_, ty.EnumType | ty.TileType)


def present(value: e.Expr) -> e.Expr:
    if isinstance(value.type, ty.OptionalType):
        return e.Present(value, type=value.type.inner, span=value.span, rolls=value.rolls)
    return value


def fit(errors: Errors, value: e.Expr, wanted: ty.Type, role: str) -> e.Expr:
    """`value`, for a place that takes `wanted`. Whether a number lies in its range is found when it is evaluated."""
    takes_none = isinstance(wanted, ty.OptionalType)
    if ty.without_none(wanted) == ty.TILE and isinstance(inner := ty.without_none(value.type), ty.PlaceType):
        if inner.tiles or inner.name not in ("Area", "pile", "place"):
            return AsTile(present(value), type=ty.TILE, span=value.span, rolls=value.rolls)
    elif is_place(value.type) and is_place(wanted):
        if overlap(value.type, wanted):
            return value if takes_none else present(value)
    elif (value.type, ty.without_none(wanted)) == (ty.CORNER, ty.FACING):
        edges = e.Literal(len(ty.EDGE.members), type=ty.NUMBER, span=value.span)
        if isinstance(value, e.Literal):
            return e.Literal(value.value + edges.value, type=ty.FACING, span=value.span)
        return e.Arithmetic("+", value, edges, type=ty.FACING, span=value.span, rolls=value.rolls)
    elif (ty.without_none(value.type), ty.without_none(wanted)) == (ty.FACING, ty.EDGE):
        pass
    elif join(value.type, wanted) and (takes_none or value.type != ty.NONE):
        return value if takes_none else present(value)
    mend = ""
    if value.type == ty.NONE:
        mend = "Where a value may be missing, add `or none` to its type."
    elif isinstance(value.type, ty.RowType):
        mend = f"Pick a column, as in `{value.span.text}.{value.type.columns[0][0]}`."
    elif wanted == ty.BOOL and ty.is_numeric(value.type):
        mend = f"Compare it with something, as in `{value.span.text} > 0`."
    elif ty.is_numeric(wanted) and value.type == ty.BOOL:
        mend = f"To count it, write `(if {value.span.text} then 1 else 0)`."
    elif isinstance(value.type, ty.PlaceType) and isinstance(wanted, ty.EnumType) and wanted.name == "Player":
        mend = f"For the player whose it is, write `{value.span.text}.owner`."
    elif isinstance(value, e.Literal) and isinstance(wanted, ty.EnumType) and value.value in wanted.members:
        mend = f"Write `{value.value}` without quotes."
    message = f"{role} must be {describe(wanted)}, but {quoted(value.span)} is {describe(value.type)}."
    raise errors.add(value.span, message, mend)
