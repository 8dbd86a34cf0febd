"""The figures of one arena: by its shape if that is enough, else as fractions, else between bounds."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ruleslawyer.search.graph import Flags, Ints
from ruleslawyer.search.odds.arena import Arena, Payoff
from ruleslawyer.search.odds.certain import drawn_to, needs_no_luck, reached, sure

if TYPE_CHECKING:
    from ruleslawyer.search.odds.bounds import Bounds

FEW_BRANCHES = 3_000
"""Up to here, fractions are tried before floating point has ruled out the poor choices."""
MOST_BRANCHES = 60_000
"""Beyond this, fractions are not tried."""
_WORK = 3_000_000
_CLEARLY = 1e-9
_WINNING = Payoff((0, 1))


class Figure(NamedTuple):
    """The true figure is no further than `error` from `value`."""

    value: Fraction
    error: Fraction = Fraction(0)

    def complement(self) -> Figure:
        return Figure(1 - self.value, self.error)


NEVER, ALWAYS = Figure(Fraction(0)), Figure(Fraction(1))


class RandomPlay(NamedTuple):
    chances: list[Figure]
    """For each sink. The last includes play that never stops."""
    moves: Figure | None
    """`None` if play may never stop, or takes too long to tell how long."""
    always_stops: bool


def _marked(arena: Arena, nodes: Collection[int]) -> Flags:
    flags = np.zeros(arena.size, bool)
    flags[list(nodes)] = True
    return flags


def chance_of(arena: Arena, sinks: Collection[int]) -> Figure:
    """The chance of ending in one of these sinks, when each node chooses as well as it can."""
    goal = _marked(arena, sinks)
    if needs_no_luck(arena, goal):
        return ALWAYS
    possible = drawn_to(arena, goal, arena.maximises).nodes
    if not possible[arena.start]:
        return NEVER
    won = sure(arena, goal, possible)
    if won[arena.start]:
        return ALWAYS
    arena = arena.reordered(reached(arena, possible & ~won), 2, won.astype(np.int32))
    picks = _safe_picks(arena)
    if len(arena.targets) <= FEW_BRANCHES and (found := _exact(arena, [_WINNING], picks)):
        return found[0]
    from ruleslawyer.search.odds.bounds import bounded_payoffs

    (bounds,) = bounded_payoffs(arena, [_WINNING], picks)
    smaller = _without_poor_choices(arena, bounds)
    if smaller and (found := _exact(smaller, [_WINNING], _safe_picks(smaller))):
        return found[0]
    return _between(bounds, arena.start)


def _safe_picks(arena: Arena) -> Ints:
    return drawn_to(arena, _marked(arena, [1]), arena.maximises).picks


def _exact(arena: Arena, payoffs: Sequence[Payoff], picks: Ints) -> list[Figure] | None:
    from ruleslawyer.search.odds.exact import exact_payoffs

    found = exact_payoffs(arena, payoffs, picks, _WORK)
    return None if found is None else [Figure(value) for value in found]


def _without_poor_choices(arena: Arena, bounds: Bounds) -> Arena | None:
    """What is left of the arena without the choices that the bounds rule out, if that is small enough for fractions."""
    nodes = arena.choice_nodes
    kept = np.where(
        arena.maximises[nodes],
        arena.expected(bounds.high) + _CLEARLY >= bounds.low[nodes],
        arena.expected(bounds.low) - _CLEARLY <= bounds.high[nodes],
    )
    left = reached(arena, arena.choice_counts > 0, kept)
    if len(left) > MOST_BRANCHES:
        return None
    smaller = arena.reordered(left, 2, np.arange(arena.size).clip(0, 1), kept)
    return smaller if len(smaller.targets) <= MOST_BRANCHES else None


def _between(bounds: Bounds, node: int) -> Figure:
    low, high = Fraction(bounds.low[node]), Fraction(bounds.high[node])
    return Figure((low + high) / 2, (high - low) / 2)


def random_play(arena: Arena) -> RandomPlay:
    """For an arena with one choice at each node."""
    sinks, in_play = arena.sinks, arena.choice_counts > 0
    can_stop = drawn_to(arena, ~in_play, in_play).nodes
    endless = sinks
    arena = arena.reordered(reached(arena, can_stop & in_play), sinks + 1, np.arange(arena.size).clip(0, endless))
    met = np.bincount(np.append(arena.targets, arena.start), minlength=sinks + 1)[: sinks + 1] > 0
    groups = [[sink] for sink in range(sinks - 1)] + [[sinks - 1, endless]]
    possible = [number for number, group in enumerate(groups) if met[group].any()]
    unsure = possible if len(possible) > 1 else []
    payoffs = [Payoff(tuple(int(sink in groups[number]) for sink in range(sinks + 1))) for number in unsure]
    payoffs += [] if met[endless] else [Payoff((0,) * (sinks + 1), move=1)]
    figures = _averages(arena, payoffs) if payoffs and arena.start > endless else [NEVER]
    chances = [ALWAYS if number in possible else NEVER for number in range(sinks)]
    for number, figure in zip(unsure, figures, strict=False):
        assert figure is not None
        chances[number] = figure
    return RandomPlay(chances, None if met[endless] else figures[-1], not met[endless])


def _averages(arena: Arena, payoffs: Sequence[Payoff]) -> Sequence[Figure | None]:
    picks = arena.choice_starts[:-1]
    if len(arena.targets) <= MOST_BRANCHES and (found := _exact(arena, payoffs, picks)):
        return found
    from ruleslawyer.search.odds.bounds import bounded_payoffs

    every = bounded_payoffs(arena, payoffs, picks)
    return [_between(bounds, arena.start) if np.isfinite(bounds.high[arena.start]) else None for bounds in every]
