"""A table of a text as a table of the model, so that the same checks judge both."""

from fractions import Fraction
from functools import reduce

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Table
from ruleslawyer.core.statements import Row
from ruleslawyer.core.types import BOOL, NUMBER, RangeType
from ruleslawyer.prose.rolls.dice import Roll
from ruleslawyer.prose.rolls.table import ProseTable, Stretch
from ruleslawyer.sources import Span
from ruleslawyer.values.numbers import exact


def as_table(found: ProseTable) -> Table:
    """It has a row for each line, in order. Each gives a result of its own: its position."""
    span = found.span
    subject: e.Expr | None = None
    parameters: tuple[e.Variable, ...] = ()
    keys: list[tuple[e.Expr | e.Interval, ...]]
    if isinstance(found.subject, Roll):
        subject = _rolled(found.subject, span)
        keys = [tuple(_interval(stretch, span) for stretch in line.stretches) for line in found.lines]
    else:
        scale = found.subject
        values = RangeType(_number(scale.low, span), _number(scale.high, span), real=scale.continuous)
        parameters = (e.Variable("value", values, span),)
        value = e.Local(parameters[0], type=values, span=span)
        keys = [tuple(_condition(stretch, value) for stretch in line.stretches) for line in found.lines]
    rows = tuple(
        Row(own, (_number(position, line.span),), span=line.span)
        for position, (own, line) in enumerate(zip(keys, found.lines, strict=True))
    )
    return Table("table", parameters, (), subject, (), rows, NUMBER, span=span, extent=span)


def _number(value: int | Fraction, span: Span) -> e.Expr:
    return e.Literal(exact(Fraction(value)), type=NUMBER, span=span)


def _rolled(roll: Roll, span: Span) -> e.Expr:
    def joined(left: e.Expr, right: e.Expr) -> e.Expr:
        return e.Arithmetic("+", left, right, type=NUMBER, span=span, rolls=True)

    def shifted(left: e.Expr, right: e.Expr) -> e.Expr:
        return joined(e.Arithmetic("*", left, _number(10, span), type=NUMBER, span=span, rolls=True), right)

    dice: list[e.Expr] = [
        e.Dice(_number(count, span), _number(sides, span), type=NUMBER, span=span, rolls=True)
        for count, sides in roll.dice
    ]
    total = reduce(shifted if roll.digits else joined, dice)
    return joined(total, _number(roll.plus, span)) if roll.plus else total


def _interval(stretch: Stretch, span: Span) -> e.Expr | e.Interval:
    low, high = (None if end is None else _number(end, span) for end in (stretch.low, stretch.high))
    return low if low and stretch.low == stretch.high else e.Interval(low, high, span)


def _condition(stretch: Stretch, value: e.Expr) -> e.Expr:
    operators: list[e.Comparison] = []
    operands = [value]
    if stretch.low is not None:
        operators.append("<" if stretch.strict_low else "<=")
        operands.insert(0, _number(stretch.low, value.span))
    if stretch.high is not None:
        operators.append("<" if stretch.strict_high else "<=")
        operands.append(_number(stretch.high, value.span))
    return e.Compare(tuple(operators), tuple(operands), type=BOOL, span=value.span)
