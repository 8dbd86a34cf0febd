"""Short ways to write core nodes. Conditions that are already known are folded away."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, cast

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import State
from ruleslawyer.sources import Span


def constant(value: Any, type_: ty.Type, span: Span) -> e.Expr:
    return e.Literal(value, type=type_, span=span)


def number(value: int, span: Span) -> e.Expr:
    return constant(value, ty.NUMBER, span)


def truth(value: bool, span: Span) -> e.Expr:
    return constant(value, ty.BOOL, span)


def nothing(span: Span) -> e.Expr:
    return constant(None, ty.NONE, span)


def counts(low: int, high: int, span: Span) -> ty.RangeType:
    return ty.RangeType(number(low, span), number(high, span))


def optional(type_: ty.Type) -> ty.Type:
    return ty.OptionalType(ty.without_none(type_))


def is_known(test: e.Expr, value: bool) -> bool:
    return isinstance(test, e.Literal) and test.value is value


def local(variable: e.Variable) -> e.Expr:
    return e.Local(variable, type=variable.type, span=variable.span)


def read(state: State, *indexes: e.Expr, span: Span | None = None) -> e.StateRef:
    rolls = any(index.rolls for index in indexes)
    return e.StateRef(state.name, indexes, type=state.type, span=span or state.span, rolls=rolls)


def present(value: e.Expr) -> e.Expr:
    if isinstance(value.type, ty.OptionalType):
        return e.Present(value, type=value.type.inner, span=value.span, rolls=value.rolls)
    return value


def compare(left: e.Expr, *rest: Any) -> e.Expr:
    """Such as `compare(low, "<=", x, "<=", high)`. A whole number stands for itself."""
    operands = (left, *(number(x, left.span) if isinstance(x, int) else x for x in rest[1::2]))
    return e.Compare(rest[::2], operands, type=ty.BOOL, span=left.span, rolls=any(x.rolls for x in operands))


def is_none(value: e.Expr) -> e.Expr:
    return compare(value, "==", nothing(value.span))


def calculate(
    left: e.Expr, symbol: Literal["+", "-", "*", "mod"], right: e.Expr | int, type_: ty.Type = ty.NUMBER
) -> e.Expr:
    other = number(right, left.span) if isinstance(right, int) else right
    return e.Arithmetic(symbol, left, other, type=type_, span=left.span, rolls=left.rolls or other.rolls)


def apply(name: str, type_: ty.Type, *arguments: e.Expr) -> e.Expr:
    return e.Builtin(name, arguments, type=type_, span=arguments[0].span, rolls=any(x.rolls for x in arguments))


def negated(test: e.Expr) -> e.Expr:
    if isinstance(test, e.Literal):
        return truth(not test.value, test.span)
    return e.Not(test, type=ty.BOOL, span=test.span, rolls=test.rolls)


def all_of(tests: Iterable[e.Expr], span: Span) -> e.Expr:
    return _joined("and", list(tests), span)


def any_of(tests: Iterable[e.Expr], span: Span) -> e.Expr:
    return _joined("or", list(tests), span)


def _joined(operator: Literal["and", "or"], tests: Sequence[e.Expr], span: Span) -> e.Expr:
    neutral = operator == "and"
    tests = [test for test in tests if not is_known(test, neutral)]
    if not tests or is_known(tests[0], not neutral):
        return truth(neutral == (not tests), span)
    if len(tests) == 1:
        return tests[0]
    left, right = (_joined(operator, half, span) for half in (tests[: len(tests) // 2], tests[len(tests) // 2 :]))
    return e.Logic(operator, left, right, type=ty.BOOL, span=span, rolls=left.rolls or right.rolls)


def choice(test: e.Expr, then: e.Expr, otherwise: e.Expr, type_: ty.Type | None = None) -> e.Expr:
    if isinstance(test, e.Literal):
        return then if test.value else otherwise
    rolls = test.rolls or then.rolls or otherwise.rolls
    return e.Conditional(test, then, otherwise, type=type_ or then.type, span=then.span, rolls=rolls)


def once(value: e.Expr, use: Callable[[e.Expr], e.Expr]) -> e.Expr:
    """So that `use` may read the value as often as it likes."""
    if isinstance(value, e.Literal | e.Local):
        return use(value)
    variable = e.Variable("value", value.type, value.span)
    body = use(local(variable))
    return e.Bind(variable, value, body, type=body.type, span=body.span, rolls=value.rolls or body.rolls)


def over(
    name: Literal["any", "all", "count"], types: Sequence[ty.Type], test: Callable[..., e.Expr], span: Span
) -> e.Expr:
    """`test` takes a value of each type."""
    variables = [e.Variable("each", type_, span) for type_ in types]
    element = test(*map(local, variables))
    if not variables:
        return choice(element, number(1, span), number(0, span)) if name == "count" else element
    clauses = tuple(map(e.Clause, variables))
    return e.Aggregate(name, element, clauses, type=ty.NUMBER if name == "count" else ty.BOOL, span=span)


def first_of(type_: ty.Type, test: Callable[[e.Expr], e.Expr], span: Span) -> e.Expr:
    variable = e.Variable("each", type_, span)
    return e.Aggregate("min", local(variable), (e.Clause(variable, test(local(variable))),), type=type_, span=span)


def fail(code: e.FaultCode, message: str, span: Span, *shown: e.Expr, type_: ty.Type = ty.BOOL) -> e.Fail:
    return e.Fail(code, message, shown, type=type_, span=span)


def let(variable: e.Variable, value: e.Expr) -> s.Let:
    return s.Let(variable, value, span=value.span)


def kept(value: e.Expr, name: str = "value") -> tuple[list[s.Line], e.Expr]:
    """What works the value out now, and what reads it later."""
    if isinstance(value, e.Literal | e.Local):
        return [], value
    variable = e.Variable(name, value.type, value.span)
    return [let(variable, value)], local(variable)


def assign(target: e.StateRef, value: e.Expr | bool | int, operator: Literal["=", "+=", "-="] = "=") -> s.Assign:
    if not isinstance(value, e.Expr):
        value = truth(value, target.span) if isinstance(value, bool) else number(value, target.span)
    return s.Assign(target, operator, value, span=target.span)


def failing(failure: e.Fail) -> s.Line:
    return let(e.Variable("failure", failure.type, failure.span), failure)


def block(lines: Iterable[s.Line]) -> tuple[s.Statement, ...]:
    """Until it is cut, a script's marks stand among the statements of an `if`."""
    return cast(tuple[s.Statement, ...], tuple(lines))


def branch(test: e.Expr, then: Sequence[s.Line], otherwise: Sequence[s.Line] = ()) -> list[s.Line]:
    if isinstance(test, e.Literal):
        return list(then if test.value else otherwise)
    return [s.If(test, block(then), block(otherwise), span=test.span)]


def for_all(types: Sequence[ty.Type], body: Callable[..., Sequence[s.Line]], span: Span) -> list[s.Line]:
    """`body` takes a value of each type, and must not pause."""
    variables = [e.Variable("each", type_, span) for type_ in types]
    lines = list(body(*map(local, variables)))
    for variable in reversed(variables):
        lines = [s.For(variable, block(lines), span=span)]
    return lines
