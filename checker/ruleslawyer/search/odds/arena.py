"""A game reduced to what its odds depend on: nodes, their choices, and the branches of those."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from ruleslawyer.nodes import record
from ruleslawyer.search.graph import Flags, Ints

if TYPE_CHECKING:
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float64]"


def starts_from(counts: Ints) -> Ints:
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def spans(starts: Ints, picked: Ints) -> Ints:
    """The numbers from `starts[i]` up to `starts[i + 1]` for each picked `i`, joined."""
    first = starts.take(picked)
    counts = starts[1:].take(picked) - first
    ends = counts.cumsum()
    joined: Ints = (first - ends + counts).repeat(counts) + np.arange(ends[-1] if len(ends) else 0)
    return joined


def holders(starts: Ints) -> Ints:
    """For each item, the `i` for which it lies from `starts[i]` up to `starts[i + 1]`."""
    return np.arange(len(starts) - 1, dtype=np.int32).repeat(np.diff(starts))


def distinct(items: Ints, scratch: Ints) -> Ints:
    """Without repeats, and without sorting. `scratch` has a place for every possible item."""
    places = np.arange(len(items))
    scratch[items] = places
    kept: Ints = items.compress(scratch.take(items) == places)
    return kept


class Payoff(NamedTuple):
    """What is being averaged: so much for ending in each sink, and so much for each move."""

    sinks: tuple[int, ...]
    move: int = 0


@record
class Arena:
    """The first `sinks` nodes are results. All others have choices, and each choice has branches."""

    sinks: int
    start: int
    maximises: Flags
    """For each node: whether its choice is made to raise the payoff, or else to lower it."""
    is_move: Flags
    """For each node: whether leaving it counts as a move."""
    choice_starts: Ints
    branch_starts: Ints
    targets: Ints
    chance_ids: Ints
    chances: tuple[Fraction, ...]

    @property
    def size(self) -> int:
        return len(self.maximises)

    @cached_property
    def choice_counts(self) -> Ints:
        return np.diff(self.choice_starts)

    @cached_property
    def choice_nodes(self) -> Ints:
        return holders(self.choice_starts)

    @cached_property
    def node_branch_starts(self) -> Ints:
        return self.branch_starts[self.choice_starts]

    @cached_property
    def arrivals(self) -> tuple[Ints, Ints]:
        """The choices that can lead to each node: where each node's begin, and all of them."""
        packed = self.targets.astype(np.int64) << 32 | holders(self.branch_starts)
        packed.sort()
        return starts_from(np.bincount(self.targets, minlength=self.size)), packed.astype(np.int32)

    @cached_property
    def rough_chances(self) -> Floats:
        return np.array([float(chance) for chance in self.chances])[self.chance_ids]

    def with_maximisers(self, maximises: Flags) -> Arena:
        """It shares what has been worked out from the shape alone."""
        other = replace(self, maximises=maximises)
        vars(other).update(arrivals=self.arrivals, choice_nodes=self.choice_nodes, choice_counts=self.choice_counts)
        return other

    def expected(self, values: Floats) -> Floats:
        """For each choice, roughly."""
        return np.add.reduceat(self.rough_chances * values[self.targets], self.branch_starts[:-1])

    def regrouped(self, choices: Ints, nodes: Ints, maximises: Flags, is_move: Flags) -> Arena:
        """Has only these choices, each at the node given for it."""
        choices = choices[np.argsort(nodes, kind="stable")]
        branches = spans(self.branch_starts, choices)
        return Arena(
            self.sinks,
            self.start,
            maximises,
            is_move,
            starts_from(np.bincount(nodes, minlength=len(maximises))),
            starts_from(np.diff(self.branch_starts)[choices]),
            self.targets[branches],
            self.chance_ids[branches],
            self.chances,
        )

    def reordered(self, nodes: Ints, sinks: int, sink_of: Ints, kept: Flags | None = None) -> Arena:
        """Has new sinks and then `nodes`, with their `kept` choices. Any other node `n` becomes `sink_of[n]`."""
        numbers = sink_of.astype(np.int32)
        numbers[nodes] = np.arange(sinks, sinks + len(nodes))
        choices = spans(self.choice_starts, nodes)
        choices = choices if kept is None else choices[kept[choices]]
        branches, padding = spans(self.branch_starts, choices), np.zeros(sinks, bool)
        return Arena(
            sinks,
            int(numbers[self.start]),
            np.concatenate([padding, self.maximises[nodes]]),
            np.concatenate([padding, self.is_move[nodes]]),
            starts_from(np.bincount(numbers[self.choice_nodes[choices]], minlength=sinks + len(nodes))),
            starts_from(np.diff(self.branch_starts)[choices]),
            numbers[self.targets[branches]],
            self.chance_ids[branches],
            self.chances,
        )
