"""The totals of a handful of dice, and where a single roll of them comes from."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import accumulate
from math import comb
from random import Random
from typing import TypeAlias

from ruleslawyer import clock, limits
from ruleslawyer.nodes import record
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import DoesNotReplay


@record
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
def totals(pool: Pool) -> Distribution:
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
    return Distribution(dict(sorted(ways.items())), sum(ways.values()), {total: (total,) for total in ways})


def _with_another(ways: list[int], sides: int) -> list[int]:
    """From the ways to roll each total, lowest first, the same with one more die."""
    running = list(accumulate(ways + [0] * (sides - 1)))
    return [upto - dropped for upto, dropped in zip(running, [0] * sides + running, strict=False)]


def _sums(count: int, sides: int) -> dict[int, int]:
    ways = [1]
    for _ in range(count):
        clock.tick(work=0)  # Its result is remembered, so it must not count.
        ways = _with_another(ways, sides)
    return dict(enumerate(ways, start=count))


def _best_sums(count: int, sides: int, keep: int) -> dict[int, int]:
    """Splits the rolls by the worst face that is kept, and by how many dice are above it: those are a plain sum."""
    if keep == 0:
        return {0: 1}
    ways: dict[int, int] = defaultdict(int)
    for face in range(1, sides + 1):
        higher = [1]
        for above in range(keep if face < sides else 1):
            clock.tick(work=0)
            rest = count - above
            others = comb(count, above) * (face**rest - _too_few(rest, face, keep - above))
            higher = _with_another(higher, sides - face) if above else higher
            for total, n in enumerate(higher, start=keep * face + above):
                ways[total] += n * others
    return ways


def _too_few(count: int, sides: int, wanted: int) -> int:
    """The rolls in which fewer than `wanted` dice show their top face."""
    total, picks = 0, 1
    for showing in range(wanted):
        total = total * (sides - 1) + picks
        picks = picks * (count - showing) // (showing + 1)
    return total * int((sides - 1) ** (count - wanted + 1))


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
