"""What is known of a number that an exploding die has sent beyond where it is followed.

It stands for all those rolls at once. What is the same for all of them is answered exactly; the rest raises `GaveUp`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import node
from ruleslawyer.values.kinds import Number

End: TypeAlias = Number | float
"""A float is infinite."""
UNDECIDED = (
    "The answer depends on just how far a die explodes, and that has no end. "
    "Limit the extra rolls, as in `explode(d6, 10)`."
)


@node
class Unbounded:
    low: End
    high: End
    mean: Number | None = None
    is_whole: bool = True

    def __hash__(self) -> int:
        return hash((self.low, self.high, self.mean))

    def __eq__(self, other: object) -> bool:
        """Two of these are equal if they stand for the same, so that branches merge."""
        if isinstance(other, int | Fraction) and self.low <= other <= self.high:
            raise GaveUp(UNDECIDED)
        return isinstance(other, Unbounded) and vars(self) == vars(other)

    def __lt__(self, other: Any) -> bool:
        return _decided(self.high < spread(other).low, self.low >= spread(other).high)

    def __le__(self, other: Any) -> bool:
        return _decided(self.high <= spread(other).low, self.low > spread(other).high)

    def __gt__(self, other: Any) -> bool:
        return not self <= other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __add__(self, other: Any) -> Any:
        other = spread(other)
        mean = None if self.mean is None or other.mean is None else self.mean + other.mean
        return between(self.low + other.low, self.high + other.high, mean, self.is_whole and other.is_whole)

    def __mul__(self, other: Any) -> Any:
        mean = None if self.mean is None or isinstance(other, Unbounded) else self.mean * other
        other = spread(other)
        corners = [a * b if a and b else 0 for a in (self.low, self.high) for b in (other.low, other.high)]
        return between(min(corners), max(corners), mean, self.is_whole and other.is_whole)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        raise GaveUp(UNDECIDED)

    def __abs__(self) -> Any:
        return extreme(max, extreme(max, self, -self), 0)

    def __floor__(self) -> Any:
        ends = (end if isinstance(end, float) else math.floor(end) for end in (self.low, self.high))
        return self if self.is_whole else between(next(ends), next(ends), None, True)

    def __ceil__(self) -> Any:
        return -math.floor(-self)


def _decided(is_so: bool, is_not: bool) -> bool:
    if not (is_so or is_not):
        raise GaveUp(UNDECIDED)
    return is_so


def spread(number: Number | Unbounded) -> Unbounded:
    return number if isinstance(number, Unbounded) else Unbounded(number, number, number, isinstance(number, int))


def between(low: End, high: End, mean: Number | None, is_whole: bool) -> Any:
    """The number itself, if there is only one."""
    low, high = (end.numerator if isinstance(end, Fraction) and end.denominator == 1 else end for end in (low, high))
    return low if low == high else Unbounded(low, high, mean, is_whole)


def extreme(pick: Callable[..., Any], *numbers: Any) -> Any:
    """`min` or `max`, of any values that have an order."""
    if Unbounded not in map(type, numbers):
        return pick(numbers)
    spreads = list(map(spread, numbers))
    low, high = pick(each.low for each in spreads), pick(each.high for each in spreads)
    for at, own in enumerate(spreads):
        others = spreads[:at] + spreads[at + 1 :]
        if all(own.low >= other.high if pick is max else own.high <= other.low for other in others):
            return numbers[at]
    return between(low, high, None, all(each.is_whole for each in spreads))


def least_of(value: Any) -> Any:
    """A key for sorting."""
    return value.low if isinstance(value, Unbounded) else value


def is_unbounded(value: object) -> bool:
    return isinstance(value, Unbounded) or (isinstance(value, tuple) and any(map(is_unbounded, value)))


def tails(weights: Mapping[Any, Any]) -> dict[Any, Any]:
    """For each number whose own chance cannot be told: the one range that it joins, at the top or at the bottom."""
    loose = [value for value in weights if isinstance(value, Unbounded)]
    if not loose:
        return {}
    top = min((each.low for each in loose if each.high == math.inf or each.low >= 0), default=math.inf)
    bottom = max((each.high for each in loose if each.low < top), default=-math.inf)
    if bottom >= top or top == -math.inf:
        raise GaveUp(UNDECIDED)
    numbers = {value: spread(value) for value in weights if isinstance(value, int | Fraction | Unbounded)}
    joined: dict[Any, Any] = {}
    for group in ([v for v, s in numbers.items() if s.low >= top], [v for v, s in numbers.items() if s.high <= bottom]):
        if group:
            parts = [numbers[value] for value in group]
            sums = [None if s.mean is None else s.mean * weights[v] for v, s in zip(group, parts, strict=True)]
            mean = None if None in sums else Fraction(sum(filter(None, sums))) / sum(weights[v] for v in group)
            low, high = min(part.low for part in parts), max(part.high for part in parts)
            joined |= dict.fromkeys(group, Unbounded(low, high, mean, all(part.is_whole for part in parts)))
    return joined


def shortened(chances: Mapping[Any, Fraction]) -> Mapping[Any, Fraction]:
    """For chances in rising order: an endless tail at the top takes in the last hundredth."""
    values = list(chances)
    if not values or not isinstance(values[-1], Unbounded):
        return chances
    first, rest = len(values) - 1, chances[values[-1]]
    while first and rest + chances[values[first - 1]] < Fraction(1, 100):
        first -= 1
        rest += chances[values[first]]
    return {**{x: chances[x] for x in values[:first]}, Unbounded(least_of(values[first]), values[-1].high): rest}
