"""Values that may hold terms. Wherever nothing is unknown, they are the interpreter's own values.

A truth, a number, an enum member or a tile is a plain value or a term; a point or a row holds such values; `Maybe`,
`Text` and `Order` stand in where it is unknown whether there is a value, which text it is, or how long an order is.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from ruleslawyer.core import types as ty
from ruleslawyer.core.expressions import Expr, Interval
from ruleslawyer.nodes import record
from ruleslawyer.solver.logic import distances
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.distances import Offset
from ruleslawyer.solver.logic.rewrite import value_in
from ruleslawyer.solver.logic.terms import Bool, Num, Term, all_of, any_of, both, branch, either, negate, same_truth

Symbolic: TypeAlias = Any


@record
class Maybe:
    is_none: Term
    value: Symbolic


@record
class Text:
    """`code` is the text's bytes, read as one number."""

    code: Term


@record
class Order:
    """The first `length` of the items."""

    length: Num
    items: tuple[Symbolic, ...]


def as_order(value: Order | tuple[Symbolic, ...]) -> Order:
    return value if isinstance(value, Order) else Order(len(value), value)


def _code(text: str | Text) -> Num:
    return text.code if isinstance(text, Text) else int.from_bytes(b"\1" + text.encode(errors="surrogatepass"))


def _text(code: Num) -> str | Text:
    if type(code) is Term:
        return Text(code)
    return str(code.to_bytes((code.bit_length() + 7) // 8)[1:].decode(errors="surrogatepass"))


def maybe(is_none: Bool, value: Symbolic) -> Symbolic:
    is_none, value = either(is_none, is_missing(value)), unwrapped(value)
    return None if is_none is True else value if is_none is False else Maybe(is_none, value)


def is_missing(value: Symbolic) -> Bool:
    return value.is_none if isinstance(value, Maybe) else value is None


def unwrapped(value: Symbolic) -> Symbolic:
    return value.value if isinstance(value, Maybe) else value


def placeholder(type_: ty.Type) -> Symbolic:
    """Stands for the result of something that met a fault, so that encoding can go on. Nothing may depend on it."""
    match type_:
        case ty.BoolType():
            return False
        case ty.PointType():
            return ty.Point(0, 0)
        case ty.DistanceType():
            return Offset(0, 0)
        case ty.TextType():
            return ""
        case ty.OptionalType() | ty.NoneType():
            return None
        case ty.OrderType():
            return ()
        case ty.RowType(columns):
            return tuple(placeholder(column) for _, column in columns)
    return 0


def _is_truth(value: Symbolic) -> bool:
    return isinstance(value, bool) or (type(value) is Term and value.sort == "bool")


def _like(sample: tuple[Any, ...], parts: Sequence[Symbolic]) -> Symbolic:
    return tuple(parts) if type(sample) is tuple else type(sample)(*parts)  # type: ignore[call-overload,unused-ignore]


def merge(condition: Bool, then: Symbolic, otherwise: Symbolic) -> Symbolic:
    if then is otherwise or type(condition) is not Term:
        return otherwise if condition is False else then
    if _is_truth(then) and _is_truth(otherwise):
        return branch(condition, then, otherwise)
    return select([(condition, then), (negate(condition), otherwise)])


def select(options: Sequence[tuple[Bool, Symbolic]]) -> Symbolic:
    """The value whose condition holds. At most one does; if none, nothing may depend on the result."""
    options = [option for option in options if option[0] is not False] or options[:1]
    sample = options[0][1]
    if all(value is sample for _, value in options):
        return sample
    if any(value is None or isinstance(value, Maybe) for _, value in options):
        is_none = any_of(both(when, is_missing(value)) for when, value in options)
        return maybe(is_none, select([(when, unwrapped(value)) for when, value in options if value is not None]))
    if isinstance(sample, tuple | Order) and any(
        type(v) is Order or len(v) != len(as_order(sample).items) for _, v in options
    ):
        return _select_order([(when, as_order(value)) for when, value in options])
    if isinstance(sample, tuple):
        return _like(sample, [select([(when, value[at]) for when, value in options]) for at in range(len(sample))])
    if isinstance(sample, str | Text):
        return _text(n.select([(when, _code(value)) for when, value in options]))
    if _is_truth(sample):
        return any_of(both(when, value) for when, value in options)
    return n.select(options)


def _select_order(options: Sequence[tuple[Bool, Order]]) -> Order:
    longest = max(len(order.items) for _, order in options)
    items = (select([(when, o.items[at]) for when, o in options if at < len(o.items)]) for at in range(longest))
    return Order(n.select([(when, order.length) for when, order in options]), tuple(items))


def equal(left: Symbolic, right: Symbolic) -> Bool:
    if left is None or right is None:
        return both(is_missing(left), is_missing(right))
    if isinstance(left, Maybe) or isinstance(right, Maybe):
        gone, other_gone = is_missing(left), is_missing(right)
        same = equal(unwrapped(left), unwrapped(right))
        return either(both(gone, other_gone), both(negate(gone), negate(other_gone), same))
    if isinstance(left, Offset) or isinstance(right, Offset):
        return both(at_most(left, right), at_most(right, left))
    if isinstance(left, Order) or isinstance(right, Order):
        one, other = as_order(left), as_order(right)
        pairs = enumerate(zip(one.items, other.items, strict=False))
        return both(
            n.equal(one.length, other.length), *(either(n.at_most(one.length, at), equal(*p)) for at, p in pairs)
        )
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and all_of(map(equal, left, right))
    if isinstance(left, str | Text) and isinstance(right, str | Text):
        return n.equal(_code(left), _code(right))
    if any(isinstance(side, tuple | str | Text) for side in (left, right)):
        return False
    if _is_truth(left) and _is_truth(right):
        return same_truth(left, right)
    return n.equal(*(n.pick(side, 1, 0) if _is_truth(side) else side for side in (left, right)))


def at_most(left: Symbolic, right: Symbolic) -> Bool:
    if isinstance(left, Offset):
        return distances.no_longer(left, right) if isinstance(right, Offset) else distances.within(left, right)
    if isinstance(right, Offset):
        return negate(distances.within(right, left, strictly=True))
    return n.at_most(left, right)


COMPARISONS: dict[str, Callable[[Symbolic, Symbolic], Bool]] = {
    "==": equal,
    "!=": lambda left, right: negate(equal(left, right)),
    "<": lambda left, right: negate(at_most(right, left)),
    "<=": at_most,
    ">": lambda left, right: negate(at_most(left, right)),
    ">=": lambda left, right: at_most(right, left),
}


def resolved(value: Symbolic, plain: Callable[[Term], Any]) -> ty.Value:
    """The interpreter's value, given that of each term."""
    if type(value) is Term:
        return plain(value)
    if isinstance(value, Maybe):
        return None if plain(value.is_none) else resolved(value.value, plain)
    if isinstance(value, Order):
        return resolved(value.items[: resolved(value.length, plain)], plain)
    if isinstance(value, Text):
        return _text(plain(value.code))
    if isinstance(value, tuple):
        return _like(value, [resolved(part, plain) for part in value])
    return value


def decode(value: Symbolic, model: Mapping[Term, Any]) -> ty.Value:
    return resolved(value, lambda term: value_in(model, term))


def renamed(value: Symbolic, twins: Mapping[Term, Term]) -> Symbolic:
    """A new unknown of some type, with other variables in place of its own."""
    if isinstance(value, Maybe):
        return Maybe(twins[value.is_none], renamed(value.value, twins))
    if isinstance(value, tuple):
        return _like(value, [renamed(part, twins) for part in value])
    return twins.get(value, value)


def is_among(value: Symbolic, options: Sequence[Expr | Interval], ends: Iterator[Symbolic]) -> Bool:
    """`ends` are the values of `option_operands(options)`."""
    found = []
    for option in options:
        if isinstance(option, Interval):
            low, high = (next(ends) if end else None for end in (option.low, option.high))
            if value is not None:
                some = unwrapped(value)
                fits = (low is None or at_most(low, some)), (high is None or at_most(some, high))
                found.append(both(negate(is_missing(value)), *fits))
        else:
            found.append(equal(value, next(ends)))
    return any_of(found)
