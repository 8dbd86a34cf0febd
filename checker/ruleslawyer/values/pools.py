"""Dice that are rolled one by one: those that explode or are rolled again, and pools that are read by their faces."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import comb
from typing import NamedTuple, TypeAlias

from ruleslawyer import clock, limits
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.kinds import Value
from ruleslawyer.values.numbers import exact
from ruleslawyer.values.unbounded import Unbounded, between, least_of, spread, tails

Test: TypeAlias = Callable[[Value], bool]
Throw: TypeAlias = Callable[[], Distribution]


class Die(NamedTuple):
    """A first face that passes `again` is rolled once more. The top face adds a roll, `explosions` times at most."""

    sides: int
    again: Test | None = None
    explosions: float = 0


def die_odds(die: Die, first: Distribution, throw: Throw, *, follows_all: bool) -> Distribution:
    """With `follows_all`, `throw` gives every face, and explosions without end are followed only so far."""
    depth = max(limits.FEWEST_EXPLOSIONS, -(-limits.EXPLODING_TOTAL // die.sides))

    def onward(done: int, face: int) -> Distribution:
        if face != die.sides or done >= die.explosions:
            return certain(face)
        if follows_all and math.isinf(die.explosions) and done + 1 == depth:
            mean = Fraction(face * (face + 1), 2 * (face - 1))
            return certain(Unbounded(face + 1, math.inf, face + mean), (1,))
        return throw().then(partial(onward, done + 1)).map(lambda more: face + more)

    if again := die.again:
        first = first.then(lambda face: throw() if again(face) else certain(face))
    return first.then(partial(onward, 0)) if die.explosions else first


class Reading(NamedTuple):
    """How a pool is read, a die at a time. Only what still matters is kept, so that large pools stay small."""

    start: Value
    add: Callable[[Value, Value], Value]
    finish: Callable[[Value], Value] = exact


TOTAL = Reading(0, lambda total, face: total + face)
FACES = Reading((), lambda faces, face: tuple(sorted((*faces, face), key=least_of, reverse=True)))


def showing(is_wanted: Test) -> Reading:
    return Reading(0, lambda count, face: count + is_wanted(face))


def keeping(count: int, *, lowest: bool) -> Reading:
    sign = -1 if lowest else 1

    def add(kept: tuple[Value, ...], face: Value) -> tuple[Value, ...]:
        faces = FACES.add(kept, face * sign)
        plain = [each for each in faces if not isinstance(each, Unbounded)]
        return (*plain[:count], *(each for each in faces if isinstance(each, Unbounded)))

    return Reading((), add, lambda kept: exact(_best_total(kept, count) * sign))


def _best_total(faces: Sequence[Value], count: int) -> Value:
    ordered = sorted(faces, key=least_of, reverse=True)
    kept, dropped = ordered[:count], ordered[count:]
    if all(spread(other).high <= least_of(face) for face in kept[-1:] for other in dropped):
        return sum(kept)
    highs = sorted((spread(face).high for face in faces), reverse=True)
    return between(sum(map(least_of, kept)), sum(highs[:count]), None, all(spread(face).is_whole for face in faces))


def best_of_alike(die: Distribution, count: int, keep: int, *, lowest: bool) -> Distribution:
    """`keeping`, for dice that are all alike: it goes through the faces from the best, deciding how many show each."""
    faces, left = sorted(die, key=least_of, reverse=not lowest), die.total
    open_: dict[tuple[int, Value], tuple[int, tuple[int, ...]]] = {(0, 0): (1, ())}
    """By how many dice are better than the face in hand, and their total: a weight, and rolls."""
    weights: dict[Value, int] = {}
    rolls: dict[Value, tuple[int, ...]] = {}
    for face in faces:
        clock.tick()
        ways, own = die.weights[face], die.rolls[face]
        left -= ways
        shares = [[comb(rest, n) * ways**n for n in range(rest + 1)] for rest in range(count, count - keep, -1)]
        enough = [
            sum(share * left ** (count - used - n) for n, share in enumerate(row) if used + n >= keep)
            for used, row in enumerate(shares)
        ]
        for (used, total), (weight, before) in list(open_.items()):
            for n in range(1, keep - used):
                earlier, known = open_.get(key := (used + n, total + n * face), (0, before + own * n))
                open_[key] = earlier + weight * shares[used][n], known
            result = total + (keep - used) * face
            if isinstance(face, Unbounded) and count > keep:
                result = replace(result, mean=None)
            weights[result] = weights.get(result, 0) + weight * enough[used]
            if result not in rolls:
                rolls[result] = before + own * (count - used)
    return _with_one_tail(Distribution(weights, die.total**count, rolls))


def read(dice: Iterable[Distribution], reading: Reading) -> Distribution:
    so_far = certain(reading.start)
    for die in dice:
        so_far = so_far.then(partial(_with_die, die, reading))
        so_far = _with_one_tail(so_far) if reading is TOTAL else so_far
    return so_far.map(reading.finish)


def _with_die(die: Distribution, reading: Reading, so_far: Value) -> Distribution:
    return die.map(partial(reading.add, so_far))


def _with_one_tail(totals: Distribution) -> Distribution:
    joined = tails(totals.weights)
    return totals.map(lambda total: joined.get(total, total)) if joined else totals
