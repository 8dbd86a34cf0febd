"""Dice that are rolled one by one: those that explode or are rolled again, and pools that are read by their faces."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from ruleslawyer import limits
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.kinds import Value
from ruleslawyer.values.numbers import exact
from ruleslawyer.values.unbounded import Unbounded, between, spread, tails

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
FACES = Reading((), lambda faces, face: tuple(sorted((*faces, face), key=_size, reverse=True)))


def showing(is_wanted: Test) -> Reading:
    return Reading(0, lambda count, face: count + is_wanted(face))


def keeping(count: int, *, lowest: bool) -> Reading:
    sign = -1 if lowest else 1

    def add(kept: tuple[Value, ...], face: Value) -> tuple[Value, ...]:
        faces = FACES.add(kept, face * sign)
        plain = [each for each in faces if not isinstance(each, Unbounded)]
        return (*plain[:count], *(each for each in faces if isinstance(each, Unbounded)))

    return Reading((), add, lambda kept: exact(_best_total(kept, count) * sign))


def _size(face: Value) -> Any:
    return face.low if isinstance(face, Unbounded) else face


def _best_total(faces: Sequence[Value], count: int) -> Value:
    ordered = sorted(faces, key=_size, reverse=True)
    kept, dropped = ordered[:count], ordered[count:]
    if all(spread(other).high <= _size(face) for face in kept[-1:] for other in dropped):
        return sum(kept)
    highs = sorted((spread(face).high for face in faces), reverse=True)
    return between(sum(map(_size, kept)), sum(highs[:count]), None, all(spread(face).is_whole for face in faces))


def read(dice: Iterable[Distribution], reading: Reading) -> Distribution:
    so_far = certain(reading.start)
    for die in dice:
        so_far = so_far.then(partial(_with_die, die, reading))
        if reading is TOTAL and (joined := tails(so_far.weights)):
            so_far = so_far.map(partial(_joined, joined))
    return so_far.map(reading.finish)


def _with_die(die: Distribution, reading: Reading, so_far: Value) -> Distribution:
    return die.map(partial(reading.add, so_far))


def _joined(joined: dict[Value, Value], total: Value) -> Value:
    return joined.get(total, total)
