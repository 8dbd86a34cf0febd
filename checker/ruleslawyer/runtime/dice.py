"""The totals of a handful of dice, and where a single roll of them comes from."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import comb
from random import Random
from typing import TypeAlias

from ruleslawyer import clock, limits
from ruleslawyer.runtime.faults import DoesNotReplay
from ruleslawyer.runtime.spread import Spread


@dataclass(frozen=True)
class Pool:
    count: int
    sides: int
    keep: int | None = None
    lowest: bool = False
    tens_and_units: bool = False

    def __str__(self) -> str:
        if self.tens_and_units:
            return "D66"
        dice = f"{self.count if self.count != 1 else ''}D{self.sides}"
        return dice if self.keep is None else f"the {'lowest' if self.lowest else 'highest'} {self.keep} of {dice}"


D66 = Pool(2, 6, tens_and_units=True)
Roller: TypeAlias = Callable[[Pool], int]


@lru_cache(maxsize=256)
def totals(pool: Pool) -> Spread:
    kept = pool.count if pool.keep is None else pool.keep
    if (
        pool.count > limits.DICE_IN_A_ROLL
        or pool.sides > limits.SIDES_OF_A_DIE
        or kept * pool.sides > limits.TOTALS_OF_A_ROLL
    ):
        raise limits.OverLimit(
            f"A roll of {pool} is over the limit of {limits.DICE_IN_A_ROLL:,} dice, {limits.SIDES_OF_A_DIE:,} sides "
            f"and a total of {limits.TOTALS_OF_A_ROLL:,}."
        )
    if pool.tens_and_units:
        ways = {10 * tens + units: 1 for tens in range(1, 7) for units in range(1, 7)}
    elif kept == pool.count:
        ways = _sums(pool.count, pool.sides)
    elif pool.lowest:
        ways = {kept * (pool.sides + 1) - total: n for total, n in _best_sums(pool.count, pool.sides, kept).items()}
    else:
        ways = _best_sums(pool.count, pool.sides, kept)
    return Spread(dict(sorted(ways.items())), sum(ways.values()), {total: (total,) for total in ways})


def _sums(count: int, sides: int) -> dict[int, int]:
    ways = [1]
    for _ in range(count):
        running = list(accumulate(ways + [0] * (sides - 1)))
        ways = [upto - dropped for upto, dropped in zip(running, [0] * sides + running, strict=False)]
    return dict(enumerate(ways, start=count))


def _best_sums(count: int, sides: int, keep: int) -> dict[int, int]:
    """Deals out the faces from the top down. Once `keep` dice have a face, the rest only need to be counted."""
    if keep == 0:
        return {0: 1}
    ways: dict[int, int] = defaultdict(int)
    partial: dict[int, dict[int, int]] = {0: {0: 1}}
    for face in range(sides, 0, -1):
        following: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for dealt, sums in partial.items():
            clock.tick()
            left, wanted = count - dealt, keep - dealt
            enough = sum(comb(left, showing) * (face - 1) ** (left - showing) for showing in range(wanted, left + 1))
            too_few = [comb(left, showing) for showing in range(wanted)]
            for total, n in sums.items():
                ways[total + wanted * face] += n * enough
                for showing, picks in enumerate(too_few):
                    following[dealt + showing][total + showing * face] += n * picks
        partial = following
    return ways


def at_random(random: Random) -> Roller:
    def roll(pool: Pool) -> int:
        faces = [random.randint(1, pool.sides) for _ in range(pool.count)]
        if pool.tens_and_units:
            return 10 * faces[0] + faces[1]
        return sum(sorted(faces, reverse=not pool.lowest)[: pool.keep])

    return roll


def scripted(rolls: Iterable[int]) -> Roller:
    remaining = iter(rolls)

    def roll(pool: Pool) -> int:
        total = next(remaining, None)
        if total is None or total not in totals(pool).weights:
            raise DoesNotReplay(f"No roll is given for {pool}." if total is None else f"{pool} cannot give {total}.")
        return total

    return roll
