"""What a `Pool` gives, from the values of its operands."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from ruleslawyer import limits
from ruleslawyer.core import expressions as e
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.evaluate import is_among, option_operands, whole
from ruleslawyer.values import dice, pools
from ruleslawyer.values.distribution import Distribution, certain

_MOST_REMEMBERED = 2_000


def operands_of(expr: e.Pool) -> list[e.Expr]:
    found = [*filter(None, [expr.keep]), *option_operands(expr.wanted)]
    for part in expr.parts:
        if isinstance(part, e.Handful):
            found += part.dice, part.sides, *filter(None, [part.most]), *option_operands(part.again)
        else:
            found.append(part)
    return found


def thrown(pool: dice.Pool, frame: Frame) -> Distribution:
    totals = dice.totals(pool)
    if frame.roller is None:
        return totals
    total = frame.roller(pool)
    return certain(total, (total,))


def pool_odds(expr: e.Pool, values: Sequence[Value], frame: Frame) -> Distribution:
    if frame.roller and expr.rolls:
        return _odds(expr, iter(values), frame)
    memo: dict[object, Distribution] = frame.world.memo.setdefault(("pool", expr), {})
    if (key := tuple(values)) not in memo:
        if len(memo) > _MOST_REMEMBERED:
            memo.clear()
        memo[key] = _odds(expr, iter(values), frame)
    return memo[key]


def _odds(expr: e.Pool, values: Iterator[Value], frame: Frame) -> Distribution:
    keep = whole(next(values), "The number of dice to keep", expr.span, frame) if expr.keep else 0
    is_wanted = _test(expr.wanted, values)
    parts = [_part(part, values, expr, frame) for part in expr.parts]
    count = sum(len(faces) for _, faces in parts)
    if not 0 <= keep <= count:
        raise frame.invalid(f"Nobody can keep {keep} of {count} dice.", expr.span)
    each = [odds for die, faces in parts for odds in _dice(die, faces, frame)]
    if keep and all(odds is each[0] for odds in each):
        return pools.best_of_alike(each[0], count, keep, lowest=expr.name == "lowest")
    if expr.keep:
        reading = pools.keeping(keep, lowest=expr.name == "lowest")
    else:
        reading = {"total": pools.TOTAL, "faces": pools.FACES, "showing": pools.showing(is_wanted)}[expr.name]
    return pools.read(each, reading)


def _test(options: Sequence[e.Expr | e.Interval], values: Iterator[Value]) -> pools.Test:
    ends = list(islice(values, len(option_operands(options))))
    return lambda face: is_among(face, options, iter(ends))


def _part(
    part: e.Expr | e.Handful, values: Iterator[Value], expr: e.Pool, frame: Frame
) -> tuple[pools.Die | None, Sequence[Value]]:
    """The kind of die, if any is still to be rolled, and each face, with `None` for a die that has none yet."""
    given = next(values)
    if not isinstance(part, e.Handful):
        return None, given if isinstance(given, tuple) else (given,)
    count = len(given) if isinstance(given, tuple) else whole(given, "The number of dice", expr.span, frame)
    sides = whole(next(values), "The number of sides", expr.span, frame)
    most: float = whole(next(values), "The number of extra rolls", expr.span, frame) if part.most else math.inf
    if count < 0 or sides < 1:
        raise frame.invalid(f"Nobody can roll {count} dice with {sides} sides.", expr.span)
    if most < 0:
        raise frame.invalid(f"Nobody can make {most} extra rolls.", expr.span)
    if part.explodes and sides == 1 and not part.most:
        raise frame.invalid("A die with one side would explode for ever.", expr.span)
    if count > limits.DICE_IN_A_ROLL or (part.most and most > limits.EXTRA_ROLLS):
        limit = f"{limits.DICE_IN_A_ROLL:,} dice, each with {limits.EXTRA_ROLLS} extra rolls"
        raise limits.OverLimit(f"`{expr.span.text[:40]}` is over the limit of {limit}.")
    again = _test(part.again, values) if part.again else None
    return pools.Die(sides, again, most if part.explodes else 0), given if isinstance(given, tuple) else [None] * count


def _dice(die: pools.Die | None, faces: Sequence[Value], frame: Frame) -> Iterator[Distribution]:
    if die is None:
        yield from map(certain, faces)
        return
    throw, known = partial(thrown, dice.Pool(1, die.sides), frame), {}
    for face in faces:
        if frame.roller or face not in known:
            first = throw() if face is None else certain(face)
            known[face] = pools.die_odds(die, first, throw, follows_all=frame.roller is None)
        yield known[face]
