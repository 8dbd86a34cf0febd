"""The value of a game of two sides with secrets: Koller, Megiddo and von Stengel's linear programme.

HiGHS only proposes a way of playing for each side. The figure comes from the best reply to each, in fractions.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.odds.reach import Figure

_LARGEST_DENOMINATOR = 10**6

Wins: TypeAlias = Mapping[tuple[int, int], Fraction]
"""For a sequence of the player and one of the others: the chance that the dice then give the player the win."""


class Situation(NamedTuple):
    """A decision, as one side knows it: the sequence that led to it, and the sequence that each option makes."""

    before: int
    options: range


@mutable
class Side:
    """A sequence is all of one side's decisions so far. They are numbered, and 0 is the empty one."""

    situations: dict[Hashable, Situation] = field(default_factory=dict)
    sequences: int = 1

    def facing(self, knowledge: Hashable, before: int, options: int) -> range:
        key = (knowledge, before)
        if key not in self.situations:
            self.situations[key] = Situation(before, range(self.sequences, self.sequences + options))
            self.sequences += options
        return self.situations[key].options


def guarantee(player: Side, others: Side, wins: Wins) -> Figure:
    own_plan, their_plan = _proposed(player, others, wins)
    own, theirs = _exact_plan(player, own_plan), _exact_plan(others, their_plan)
    least = -_best_reply(others, ((them, -chance * own[me]) for (me, them), chance in wins.items()))
    most = _best_reply(player, ((me, chance * theirs[them]) for (me, them), chance in wins.items()))
    return Figure((least + most) / 2, (most - least) / 2)


def _flows(side: Side) -> Any:
    """One row for the empty sequence, then one for each situation: its options, less the sequence before it."""
    from scipy.sparse import coo_array

    entries = [(1, 0, 0)]
    for row, situation in enumerate(side.situations.values(), start=1):
        entries += [(-1, row, situation.before), *((1, row, option) for option in situation.options)]
    values, rows, columns = zip(*entries, strict=True)
    return coo_array((values, (rows, columns)), shape=(len(side.situations) + 1, side.sequences))


def _proposed(player: Side, others: Side, wins: Wins) -> tuple[Sequence[float], Sequence[float]]:
    """The weight of each sequence of each side. The unknowns are the player's, then a value for each row of theirs."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array, hstack

    own, theirs = _flows(player), _flows(others)
    where = [them for _, them in wins], [me for me, _ in wins]
    payoffs = coo_array((list(map(float, wins.values())), where), shape=(others.sequences, player.sequences))
    situations = len(others.situations)
    solved = linprog(
        [0] * player.sequences + [-1] + [0] * situations,
        A_ub=hstack([-payoffs, theirs.T]),
        b_ub=[0] * others.sequences,
        A_eq=hstack([own, coo_array((own.shape[0], situations + 1))]),
        b_eq=[1] + [0] * len(player.situations),
        bounds=[(0, None)] * player.sequences + [(None, None)] * (situations + 1),
        method="highs",
    )
    if not solved.success:
        raise GaveUp("the best mix of choices could not be found")
    return solved.x[: player.sequences].tolist(), (-solved.ineqlin.marginals).tolist()


def _exact_plan(side: Side, rough: Sequence[float]) -> list[Fraction]:
    """A true way of playing that is close to the rough one, and is the one meant if its fractions are simple."""
    plan = [Fraction(1)] * side.sequences
    for before, options in side.situations.values():
        weights = [Fraction(max(0, rough[option])).limit_denominator(_LARGEST_DENOMINATOR) for option in options]
        total = sum(weights)
        for option, weight in zip(options, weights, strict=True):
            plan[option] = plan[before] * (weight / total if total else Fraction(1, len(options)))
    return plan


def _best_reply(side: Side, gains: Iterable[tuple[int, Fraction]]) -> Fraction:
    values = [Fraction(0)] * side.sequences
    for sequence, gain in gains:
        values[sequence] += gain
    for before, options in reversed(side.situations.values()):
        values[before] += max(values[option] for option in options)
    return values[0]
