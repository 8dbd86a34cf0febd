"""Arithmetic and comparison of terms, kept linear wherever one side has few values."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from ruleslawyer.solver.logic.terms import Bool, Num, Sort, Term, any_of, both, is_op, make, negate
from ruleslawyer.values.numbers import exact

FEW = 64
Options = list[tuple[Bool, Any]]
"""Values, each with the condition under which it is the one. No two conditions hold together."""


def low_of(number: Num) -> Any:
    return number.low if type(number) is Term else number


def high_of(number: Num) -> Any:
    return number.high if type(number) is Term else number


def is_integral(number: Num) -> bool:
    return number.sort == "int" if type(number) is Term else isinstance(number, int)


def _sort_of(numbers: Iterable[Num]) -> Sort:
    return "int" if all(map(is_integral, numbers)) else "real"


def linear_parts(number: Num) -> tuple[Sequence[tuple[Term, Any]], Any]:
    """Its terms with their factors, and its constant."""
    if type(number) is not Term:
        return (), number
    if number.op == "sum":
        return list(zip(number.args, number.data[0], strict=True)), number.data[1]
    return ((number, 1),), 0


def _rank(part: tuple[Term, Any]) -> Any:
    return part[0].data[0] if part[0].op == "variable" else math.inf


def weighted(parts: Iterable[tuple[Num, Any]], constant: Any = 0) -> Num:
    """The sum of numbers, each times a plain factor."""
    factors: dict[Term, Any] = {}
    for number, factor in parts:
        if type(number) is not Term:
            constant += number * factor
        elif number.op == "sum":
            constant += number.data[1] * factor
            for term, inner in zip(number.args, number.data[0], strict=True):
                factors[term] = factors.get(term, 0) + inner * factor
        else:
            factors[number] = factors.get(number, 0) + factor
    constant = exact(constant)
    kept = sorted([(term, exact(factor)) for term, factor in factors.items() if factor], key=_rank)
    if not kept:
        return constant
    if len(kept) == 1:
        term, factor = kept[0]
        if factor == 1 and not constant:
            return term
        if term.op in ("cases", "lookup"):
            return mapped(term, lambda value: exact(value * factor + constant))
    low = high = constant
    is_whole = type(constant) is int
    for term, factor in kept:
        low += factor * (term.low if factor > 0 else term.high)
        high += factor * (term.high if factor > 0 else term.low)
        is_whole = is_whole and type(factor) is int and term.sort == "int"
    terms, weights = zip(*kept, strict=True)
    return make("sum", terms, (weights, constant), "int" if is_whole else "real", low, high)


def total(numbers: Iterable[Num]) -> Num:
    return weighted((number, 1) for number in numbers)


def add(left: Num, right: Num) -> Num:
    return weighted(((left, 1), (right, 1)))


def subtract(left: Num, right: Num) -> Num:
    return weighted(((left, 1), (right, -1)))


def scale(number: Num, factor: Any) -> Num:
    return weighted(((number, factor),))


def how_many(conditions: Iterable[Bool]) -> Num:
    return total(pick(condition, 1, 0) for condition in conditions)


def cases(options: Iterable[tuple[Bool, Any]]) -> Num:
    """One of some plain values, numbers or truths. Exactly one of the conditions must hold."""
    by_value: dict[Any, list[Bool]] = {}
    for condition, value in options:
        if condition is True:
            return value
        if condition is not False:
            by_value.setdefault(value, []).append(condition)
    if len(by_value) < 2:
        return next(iter(by_value), 0)
    if isinstance(next(iter(by_value)), bool):
        return any_of(by_value[True])
    values = sorted(by_value)
    conditions = tuple(any_of(by_value[value]) for value in values)
    if any(condition is True for condition in conditions):
        return cases(zip(conditions, values, strict=True))
    return make("cases", conditions, tuple(values), _sort_of(values), values[0], values[-1])


def options_of(number: Any, most: int = FEW) -> Options | None:
    """Every value of a number or a condition, unless it has more than `most`."""
    if type(number) is not Term:
        return [(True, number)]
    if number.sort == "bool":
        return [(negate(number), False), (number, True)]
    if number.op == "cases":
        return list(zip(number.args, number.data, strict=True)) if len(number.args) <= most else None
    if number.sort != "int" or number.high - number.low >= most:
        return None
    options = ((equal(number, value), value) for value in range(number.low, number.high + 1))
    return [option for option in options if option[0] is not False]


def pick(condition: Bool, then: Num, otherwise: Num) -> Num:
    if type(condition) is not Term:
        return then if condition else otherwise
    if then is otherwise:
        return then
    if all(type(side) is not Term or side.op == "cases" for side in (then, otherwise)):
        ours, theirs = options_of(then), options_of(otherwise)
        if ours and theirs:
            sides = ((condition, ours), (negate(condition), theirs))
            return cases((both(side, when), value) for side, options in sides for when, value in options)
    low, high = min(low_of(then), low_of(otherwise)), max(high_of(then), high_of(otherwise))
    return make("pick", (condition, then, otherwise), None, _sort_of((then, otherwise)), low, high)


def select(options: Sequence[tuple[Bool, Num]]) -> Num:
    """The number whose condition holds. At most one does; if none, the result is one of them."""
    *others, (_, result) = options
    if all(type(number) is not Term for _, number in options):
        return cases([*others, (negate(any_of(condition for condition, _ in others)), result)])
    for condition, number in reversed(others):
        result = pick(condition, number, result)
    return result


def least(left: Num, right: Num) -> Num:
    return _extreme("least", left, right, min)


def greatest(left: Num, right: Num) -> Num:
    return _extreme("greatest", left, right, max)


def _extreme(op: str, left: Num, right: Num, best: Callable[[Any, Any], Any]) -> Num:
    gap = subtract(left, right)
    if high_of(gap) <= 0 or low_of(gap) >= 0:
        return left if (high_of(gap) <= 0) == (op == "least") else right
    for one, other in ((left, right), (right, left)):
        if is_op(one, "cases") and type(other) is not Term:
            return cases((when, best(value, other)) for when, value in zip(one.args, one.data, strict=True))
    low, high = best(low_of(left), low_of(right)), best(high_of(left), high_of(right))
    return make(op, (left, right), None, _sort_of((left, right)), low, high)


def absolute(number: Num) -> Num:
    return greatest(greatest(number, scale(number, -1)), 0)


def multiply(left: Num, right: Num) -> Num:
    if type(left) is not Term or type(right) is not Term:
        return scale(left, right) if type(left) is Term else scale(right, left)
    for one, other in sorted(((left, right), (right, left)), key=lambda pair: pair[0].high - pair[0].low):
        if options := options_of(one):
            return select([(when, value * value if one is other else scale(other, value)) for when, value in options])
    ends = [a * b if a and b else 0 for a in (left.low, left.high) for b in (right.low, right.high)]
    low = max(0, min(ends)) if left is right else min(ends)
    return make("product", (left, right), None, _sort_of((left, right)), low, max(ends))


def divide(left: Num, right: Num) -> Num:
    """Dividing by zero gives zero."""
    if type(right) is not Term:
        return scale(left, exact(Fraction(1) / right)) if right else 0
    if options := options_of(right, 4 * FEW):
        return select([(when, divide(left, value)) for when, value in options])
    size: Any = max(abs(low_of(left)), abs(high_of(left)))
    nearest = max(right.low, -right.high, 1 if right.sort == "int" else 0)
    size = size / Fraction(nearest) if nearest else math.inf
    return make("quotient", (left, right), None, "real", 0 if min(low_of(left), right.low) >= 0 else -size, size)


def floor(number: Num) -> Num:
    if is_integral(number):
        return number
    if type(number) is not Term:
        return math.floor(number)
    if number.op in ("cases", "lookup"):
        return mapped(number, math.floor)
    if number.op == "pick":
        return pick(number.args[0], floor(number.args[1]), floor(number.args[2]))
    low, high = (end if isinstance(end, float) else math.floor(end) for end in (number.low, number.high))
    return low if low == high else make("floor", (number,), None, "int", low, high)


def ceil(number: Num) -> Num:
    return scale(floor(scale(number, -1)), -1)


def is_whole(number: Num) -> Bool:
    if is_op(number, "cases"):
        return mapped(number, lambda value: isinstance(value, int))
    return equal(floor(number), number)


def modulo(left: Num, right: Num) -> Num:
    if type(right) is Term and (options := options_of(right, 4 * FEW)):
        return select([(when, modulo(left, value)) for when, value in options])
    if type(right) is Term or type(left) is not Term or not right:
        return subtract(left, multiply(right, floor(divide(left, right))))
    if left.op == "cases":
        return mapped(left, lambda value: modulo(value, right))
    if left.sort == "int" and type(right) is int and right > 0:
        return make("remainder", (left,), right, "int", 0, right - 1)
    return subtract(left, scale(floor(divide(left, right)), right))


def at_most(left: Num, right: Num) -> Bool:
    if type(left) is not Term and type(right) is not Term:
        return left <= right
    gap = subtract(left, right)
    if high_of(gap) <= 0 or low_of(gap) > 0:
        return high_of(gap) <= 0
    if gap.op in ("cases", "lookup"):
        return mapped(gap, lambda value: value <= 0)
    parts, constant = linear_parts(gap)
    if len(parts) == 1 and parts[0][0].op in ("least", "greatest"):
        # Being at least 6 from every edge is four plain bounds, which the geometry can read.
        term, factor = parts[0]
        sides = [at_most(weighted(((side, factor),), constant), 0) for side in term.args]
        return any_of(sides) if (term.op == "least") == (factor > 0) else both(*sides)
    return make("at_most_zero", (gap,))


def below(left: Num, right: Num) -> Bool:
    return negate(at_most(right, left))


def between(number: Num, low: Num, high: Num) -> Bool:
    return both(at_most(low, number), at_most(number, high))


def equal(left: Num, right: Num) -> Bool:
    if type(left) is not Term:
        if type(right) is not Term:
            return left == right
        left, right = right, left
    if type(right) is not Term and left.op != "sum":
        if not left.low <= right <= left.high or (left.sort == "int" and not isinstance(right, int)):
            return False
        if left.op in ("cases", "lookup"):
            return mapped(left, lambda value: value == right)
        return make("is", (left,), right)
    gap = subtract(left, right)
    parts, constant = linear_parts(gap)
    if not parts or not gap.low <= 0 <= gap.high:
        return not parts and constant == 0
    if len(parts) == 1:
        return equal(parts[0][0], exact(Fraction(-constant) / parts[0][1]))
    return make("is", (gap if parts[0][1] > 0 else scale(gap, -1),), 0)


class Grid:
    """Plain values by row and column, such as the steps between each two tiles. Both indexes count from 0."""

    def __init__(self, rows: Sequence[Sequence[Any]]) -> None:
        self.rows = rows
        self.values = sorted({value for row in rows for value in row})
        self._mapped: dict[tuple[Any, ...], Grid] = {}

    @cached_property
    def is_symmetric(self) -> bool:
        return list(map(tuple, self.rows)) == list(zip(*self.rows, strict=True))

    def mapped(self, function: Callable[[Any], Any]) -> Grid:
        results = {value: function(value) for value in self.values}
        key = tuple((type(result), result) for result in results.values())
        if key not in self._mapped:
            self._mapped[key] = Grid([[results[value] for value in row] for row in self.rows])
        return self._mapped[key]


def lookup(grid: Grid, row: Num, column: Num) -> Any:
    """Both indexes must lie inside the grid."""
    if len(grid.values) == 1:
        return grid.values[0]
    if type(row) is not Term or type(column) is not Term or row is column:
        index = row if type(row) is Term else column
        return cases(
            (when, grid.rows[value if row is index else row][value if column is index else column])
            for when, value in options_of(index, len(grid.rows) + 1) or ()
        )
    if isinstance(grid.values[0], bool):
        return make("lookup", (row, column), grid)
    return make("lookup", (row, column), grid, _sort_of(grid.values), grid.values[0], grid.values[-1])


def mapped(term: Term, function: Callable[[Any], Any]) -> Any:
    """A function of each value of `cases` or of a `lookup`."""
    if term.op == "lookup":
        return lookup(term.data.mapped(function), *term.args)
    return cases((when, function(value)) for when, value in zip(term.args, term.data, strict=True))
