"""Exact distributions, which remember one way to roll each result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import ClassVar

from ruleslawyer import clock
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.kinds import Value
from ruleslawyer.values.numbers import arithmetic
from ruleslawyer.values.unbounded import UNDECIDED, Unbounded

MOST_RESULTS = 200_000


class Distribution:
    """Each result has a whole weight out of `total`, and rolls that give it. A branch that met a `Fault` has it as its
    result, and `then` and `map` pass it along untouched."""

    __slots__ = ("rolls", "total", "weights")
    followed: ClassVar[int] = 0
    """How many branches `then` has followed in all: a measure of work that does not depend on the machine."""

    def __init__(self, weights: dict[Value, int], total: int, rolls: dict[Value, tuple[int, ...]]) -> None:
        self.weights, self.total, self.rolls = weights, total, rolls

    def __iter__(self) -> Iterator[Value]:
        return iter(self.weights)

    def chance(self, result: Value) -> Fraction:
        return Fraction(self.weights.get(result, 0), self.total)

    def chances(self) -> dict[Value, Fraction]:
        return {result: Fraction(weight, self.total) for result, weight in self.weights.items()}

    @property
    def faults(self) -> list[Fault]:
        return [result for result in self.weights if isinstance(result, Fault)]

    def only(self) -> Value:
        """The result, where nothing was left to chance. Raises it if it is a fault."""
        (result,) = self.weights
        if isinstance(result, Fault):
            raise result.with_traceback(None)
        return result

    def mean(self) -> Value:
        """Raises the first fault among the results."""
        if faults := self.faults:
            raise faults[0].with_traceback(None)
        means: list[tuple[Value, int]] = [
            (result.mean if isinstance(result, Unbounded) else result, w) for result, w in self.weights.items()
        ]
        if any(mean is None for mean, _ in means):
            raise GaveUp(UNDECIDED)
        return arithmetic("/", sum(mean * weight for mean, weight in means), self.total)

    def map(self, function: Callable[[Value], Value]) -> Distribution:
        weights: dict[Value, int] = {}
        rolls: dict[Value, tuple[int, ...]] = {}
        for before, weight in self.weights.items():
            try:
                result = before if isinstance(before, Fault) else function(before)
            except Fault as fault:
                result = fault
            if result in weights:
                weights[result] += weight
            else:
                weights[result], rolls[result] = weight, self.rolls[before]
        return Distribution(weights, self.total, rolls)

    def then(self, function: Callable[[Value], Distribution]) -> Distribution:
        """Goes on from each result, and merges the branches that end alike."""
        weights: dict[Value, int] = {}
        rolls: dict[Value, tuple[int, ...]] = {}
        common = 1
        Distribution.followed += len(self.weights)
        for before, weight in self.weights.items():
            try:
                after = certain(before) if isinstance(before, Fault) else function(before)
            except Fault as fault:
                after = certain(fault)
            earlier = self.rolls[before]
            if self.total == 1:
                rolls = {result: earlier + later for result, later in after.rolls.items()} if earlier else after.rolls
                return Distribution(after.weights, after.total, rolls) if earlier else after
            if common % after.total:
                growth = lcm(common, after.total) // common
                common *= growth
                weights = {result: held * growth for result, held in weights.items()}
            scale = weight * (common // after.total)
            for result, share in after.weights.items():
                if result in weights:
                    weights[result] += scale * share
                else:
                    weights[result], rolls[result] = scale * share, earlier + after.rolls[result]
            clock.tick()
            if len(weights) > MOST_RESULTS:
                raise GaveUp(f"One roll has more than {MOST_RESULTS:,} different results, which is too many to follow.")
        return _reduced(weights, self.total * common, rolls)

    def keeping(self, results: list[Value]) -> Distribution:
        """The same, given that one of `results` came up."""
        weights = {result: self.weights[result] for result in results}
        return _reduced(weights, sum(weights.values()), self.rolls)


def _reduced(weights: dict[Value, int], total: int, rolls: dict[Value, tuple[int, ...]]) -> Distribution:
    factor = gcd(*weights.values())
    if factor > 1:
        weights = {result: weight // factor for result, weight in weights.items()}
    return Distribution(weights, total // factor, rolls)


def certain(result: Value, rolls: tuple[int, ...] = ()) -> Distribution:
    return Distribution({result: 1}, 1, {result: rolls})
