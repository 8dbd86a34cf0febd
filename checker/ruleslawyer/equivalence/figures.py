"""How the odds of the whole game differ."""

from collections.abc import Iterator
from typing import Literal

from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.sides import manner_of
from ruleslawyer.equivalence.verdicts import Figure, Manner
from ruleslawyer.search.odds.game import GameOdds, ResultOdds
from ruleslawyer.search.odds.reach import NEVER

_Plays = tuple[Literal["random", "best", "low", "high"], ...]


def figures(odds: Both[GameOdds]) -> Iterator[Figure]:
    """Those that differ by more than their errors. The least and the most count only where no other does."""
    old, new = each(_by_name, odds)
    rounds: tuple[_Plays, ...] = (("random", "best"), ("low", "high"))
    for plays in rounds if odds.old.deciders or odds.new.deciders else (("random",),):
        is_told = False
        for play, result in ((play, result) for play in plays for result in new | old):
            before, after = (getattr(side.get(result), play, NEVER) for side in (old, new))
            if before and after and abs(before.value - after.value) > before.error + after.error:
                is_told = True
                yield Figure(result, play, Both(before.value, after.value), Both(not before.error, not after.error))
        if is_told:
            return


def _by_name(odds: GameOdds) -> dict[Manner | None, ResultOdds]:
    return {None if key is None else manner_of("win", key, odds.world): own for key, own in odds.results.items()}
