"""Payoffs in floating point, between bounds that are proved.

Linear algebra only guesses the bounds. They are then widened until one step of play, with its rounding counted against
it, can never raise the upper bound and always raises the lower. The true payoff is the least solution of its
equations, so it lies below the first. It lies above the second, since at the node where that overshot most, a step
could not raise it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import bicgstab, splu

from ruleslawyer import clock
from ruleslawyer.search.graph import Flags, Ints
from ruleslawyer.search.odds.arena import Arena, Floats, Payoff, distinct, holders, spans, starts_from

_GRAIN = 2.0**-44
_SWEEPS = 60
_MOST_IMPROVEMENTS = 500
_WIDENING_WORK = 300_000_000
_LARGEST_TO_FACTOR = 3_000
_NARROW, _MOST_MERGED = 16, 256


class Bounds(NamedTuple):
    """For each node."""

    low: Floats
    high: Floats


def bounded_payoffs(arena: Arena, payoffs: Sequence[Payoff], picks: Ints) -> list[Bounds]:
    """It takes what `exact_payoffs` does. No sink may pay less than 0 or more than 1."""
    levels, block_sizes = _levels(arena)
    levels = _merged(levels, block_sizes)
    order = np.argsort(levels[arena.sinks :], kind="stable") + arena.sinks
    ordered = arena.reordered(order, arena.sinks, np.arange(arena.size))
    offsets = (picks - arena.choice_starts[:-1])[order]
    found = [Bounds(np.zeros(arena.size), np.zeros(arena.size)) for _ in payoffs]
    for bounds, payoff in zip(found, payoffs, strict=True):
        bounds.low[: arena.sinks] = bounds.high[: arena.sinks] = payoff.sinks
    for first, last in pairwise([0, *(np.flatnonzero(np.diff(levels[order])) + 1).tolist(), len(order)]):
        clock.tick(f"Working out odds: {first:,} of {len(order):,} states")
        level = _Level(ordered, first + arena.sinks, last + arena.sinks, int(block_sizes[order[first:last]].max()))
        level.settle(payoffs, found, offsets[first:last])
    for values in (values for bounds in found for values in bounds):
        values[order] = values[arena.sinks :].copy()
    return found


def _levels(arena: Arena) -> tuple[Ints, Ints]:
    """For each node, its level and the size of its loop. A branch stays in its loop or leads to a lower level."""
    shape = (arena.size, arena.size)
    links = csr_array((np.ones(len(arena.targets), bool), arena.targets.copy(), arena.node_branch_starts.copy()), shape)
    links.sum_duplicates()
    count, blocks = connected_components(links, connection="strong")
    sources, targets = blocks[holders(links.indptr)], blocks[links.indices]
    sources, targets = sources[sources != targets], targets[sources != targets]
    waiting = np.bincount(sources, minlength=count)
    arrival_starts, arrivals = starts_from(np.bincount(targets, minlength=count)), sources[np.argsort(targets)]
    levels, scratch = np.zeros(count, np.int64), np.empty(count, np.int64)
    frontier: Ints = np.flatnonzero(waiting == 0)
    level = 0
    while len(frontier):
        clock.tick()
        levels[frontier], level = level, level + 1
        above = arrivals[spans(arrival_starts, frontier)]
        np.subtract.at(waiting, above, 1)
        frontier = distinct(above[waiting[above] == 0], scratch)
    return levels[blocks], np.bincount(blocks)[blocks]


def _merged(levels: Ints, block_sizes: Ints) -> Ints:
    """Runs of narrow levels without loops become one, since each level has a fixed cost and a chain has many."""
    is_plain = np.bincount(levels) <= _NARROW
    is_plain[levels[block_sizes > 1]] = False
    numbers = np.arange(len(is_plain))
    run_starts = np.maximum.accumulate(np.where(is_plain, 0, numbers + 1))
    begins = ~is_plain | ((numbers - run_starts) % _MOST_MERGED == 0)
    return np.cumsum(begins)[levels]


class _Level:
    """Nodes `first` up to `last`, with their choices and branches numbered from 0."""

    def __init__(self, arena: Arena, first: int, last: int, largest_loop: int) -> None:
        choices, branches = arena.choice_starts[first : last + 1], arena.node_branch_starts[first : last + 1]
        self.nodes, self.size, self.largest_loop = slice(first, last), last - first, largest_loop
        self.choice_starts = choices[:-1] - choices[0]
        self.choice_nodes = holders(choices - choices[0])
        branch_starts = arena.branch_starts[choices[0] : choices[-1] + 1] - branches[0]
        self.branch_starts, self.branch_counts = branch_starts[:-1], np.diff(branch_starts)
        self.sources = holders(branches - branches[0]) + first
        self.targets = arena.targets[branches[0] : branches[-1]]
        self.chances = arena.rough_chances[branches[0] : branches[-1]]
        self.maximises, self.is_move = arena.maximises[self.nodes], arena.is_move[self.nodes]
        self.signs = np.where(self.maximises, 1.0, -1.0)
        self.choice_signs = self.signs[self.choice_nodes]
        self.has_choices = len(self.choice_nodes) > self.size
        self.inner: Any = None
        if (stays := self.targets >= first).any():
            starts = starts_from(np.add.reduceat(stays, self.branch_starts, dtype=np.int64))
            shape = (len(self.choice_nodes), self.size)
            self.inner = csr_array((self.chances[stays], self.targets[stays] - first, starts), shape)

    def each_choice(self, by_branch: Floats) -> Floats:
        return np.add.reduceat(by_branch, self.branch_starts)

    def best(self, by_choice: Floats) -> Floats:
        if not self.has_choices:
            return by_choice
        return np.maximum.reduceat(by_choice * self.choice_signs, self.choice_starts) * self.signs

    def on_leaving(self, values: Floats) -> Floats:
        """For each choice, what its branches to lower levels bring. This level's values must still be 0."""
        return self.each_choice(self.chances * values[self.targets])

    def settle(self, payoffs: Sequence[Payoff], found: Sequence[Bounds], offsets: Ints) -> None:
        picks = self.choice_starts + offsets
        if self.has_choices:
            solve = self.choose_well((self.on_leaving(found[0].low) + self.on_leaving(found[0].high)) / 2, picks)
        else:
            solve = self.solver(picks)
        steps = solve(np.ones(self.size))
        for payoff, bounds in zip(payoffs, found, strict=True):
            earned, ceiling = payoff.move * self.is_move, np.inf if payoff.move else 1.0
            for values, side, limit in ((bounds.low, -1, 0.0), (bounds.high, 1, ceiling)):
                with np.errstate(all="ignore"):
                    guess = solve(self.on_leaving(values)[picks] + earned)
                    grain = _GRAIN * 2.0 ** np.ceil(np.log2(max(1.0, guess.max())))
                    values[self.nodes] = np.round(guess / grain + 3 * side * steps) * grain
                    if not self.widen(values, earned, side, grain, ceiling):
                        values[self.nodes] = limit

    def improve(self, worths: Floats, picks: Ints, among: Flags | None = None) -> bool:
        best = self.best(worths)
        gains = (best - worths[picks]) * self.signs > _GRAIN / 2
        changing = gains if among is None else gains & among
        better = np.flatnonzero(changing[self.choice_nodes] & (worths == best[self.choice_nodes]))
        picks[self.choice_nodes[better]] = better
        return len(better) > 0

    def choose_well(self, on_leaving: Floats, picks: Ints) -> Callable[[Floats], Floats]:
        """Changes `picks` to the best ones, and gives their solver. Cheap sweeps up from 0 get most of them right."""
        if self.inner is None:
            self.improve(on_leaving, picks)
            return self.solver(picks)
        values = np.zeros(self.size)
        for _ in range(_SWEEPS):
            worths = on_leaving + self.inner @ values
            self.improve(worths, picks)
            values, before = worths[picks], values
            if np.abs(values - before).max() < 1e-7:
                break
        for _ in range(_MOST_IMPROVEMENTS):
            clock.tick()
            solve = self.solver(picks)
            worths = on_leaving + self.inner @ solve(on_leaving[picks])
            if not (self.improve(worths, picks, ~self.maximises) or self.improve(worths, picks, self.maximises)):
                return solve
        return self.solver(picks)

    def solver(self, picks: Ints) -> Callable[[Floats], Floats]:
        """From what each node earns in one step, to what it earns until play leaves this level."""
        if self.inner is None:
            return lambda earned: earned
        matrix = eye_array(self.size, format="csr") - self.inner[picks]
        factors: list[Any] = []

        def solve(earned: Floats) -> Any:
            if self.largest_loop > _LARGEST_TO_FACTOR and not factors:
                for values, residual in _iterated(matrix, earned):
                    if residual < _GRAIN / 2 * max(1.0, values.max()):
                        return values
            try:
                factors[:] = factors or [splu(matrix.T, relax=1, panel_size=1)]
            except RuntimeError:
                return np.full(self.size, np.nan)
            return factors[0].solve(earned, trans="T")

        return solve

    def widen(self, values: Floats, earned: Any, side: int, grain: float, ceiling: float) -> bool:
        """Moves the upper (`side` 1) or lower bounds outward until they are proved. False if that takes too long."""
        here = values[self.nodes]
        for _ in range(max(100, _WIDENING_WORK // (len(self.targets) + 5_000))):
            clock.tick()
            if not np.isfinite(here).all():
                return False
            np.clip(here, 0, ceiling, out=here)
            # Differences keep the rounding at nothing where play can circle among nodes of one value.
            changes = values[self.targets] - values[self.sources]
            sizes = self.each_choice((self.chances + 1e-250) * np.abs(changes)) + earned[self.choice_nodes]
            rounding = sizes * (self.branch_counts + 4) * 2.0**-52
            gain = self.best(self.each_choice(self.chances * changes) + earned[self.choice_nodes] + side * rounding)
            fails = ~(gain <= 0) & (here < ceiling) if side > 0 else ~(gain > 0) & (here > 0)
            if not fails.any():
                return True
            # Rounding a step up would let two such nodes leap over each other for ever.
            here[fails] += side * np.maximum(1, np.floor(side * gain[fails] / grain)) * grain
        return False


def _iterated(matrix: Any, earned: Floats) -> Iterator[tuple[Floats, float]]:
    """Better and better solutions. Factoring a large, well-connected loop would fill the memory."""
    values, residual = np.zeros(len(earned)), earned
    for _ in range(4):
        scale = np.abs(residual).max() or 1.0
        correction, status = bicgstab(matrix, residual / scale, rtol=1e-8, maxiter=500, callback=lambda _: clock.tick())
        if status > 0 or not np.isfinite(correction).all():
            return
        values = values + scale * correction
        residual = earned - matrix @ values
        yield values, float(np.abs(residual).max())
