"""Which states can stop, or go on for ever, worked backwards from a whole set of states at a time."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from ruleslawyer import clock
from ruleslawyer.search.space import Edges
from ruleslawyer.search.vectorised.columns import Array, Faults
from ruleslawyer.search.vectorised.edges import Backwards, once_each
from ruleslawyer.search.vectorised.order import Rests

_SLICE = 8192


class _Spares:
    """The choices that need not be made while their state has another way out."""

    def __init__(self, is_spare: Array, ways_out: Array) -> None:
        self._is_spare, self._is_whole, self._ways_out = is_spare, is_spare.copy(), ways_out

    def spoil(self, choices: Array, states: Array, sources: Array) -> Array:
        """Of the states of these choices, those that are lost with them."""
        spoilt = once_each(choices.compress(self._is_whole.take(choices)))
        self._is_whole[spoilt] = False
        np.subtract.at(self._ways_out, sources.take(spoilt), np.int32(1))
        return states.compress(~self._is_spare.take(choices) | (self._ways_out.take(states) == 0))


class ArrayAnalyses:
    """See `Analyses`."""

    def __init__(self, edges: Edges) -> None:
        self._edges, self._count = edges, len(edges.results)
        self._rests: dict[bool, Rests] = {}

    @cached_property
    def _sources(self) -> Array:
        return np.arange(self._count, dtype=np.int32).repeat(np.diff(self._edges.choice_starts))

    @cached_property
    def _leading_to(self) -> Backwards:
        """The choices that can lead to each state, then to unexplored states, then nowhere."""
        edges = self._edges
        places = np.minimum(edges.targets, self._count)
        places[places < 0] = self._count + 1
        choices = np.arange(len(edges.owners), dtype=np.int32).repeat(np.diff(edges.branch_starts))
        return Backwards(places, choices, self._count + 2)

    def can_stop(self, *, unexplored_stops: bool) -> Array:
        return ~self._safe(None, unexplored_stops)

    def can_go_on(self, theirs: Collection[int], ours: Collection[int]) -> Array:
        owners, is_spare = self._edges.owners, np.zeros(len(self._edges.owners), bool)
        for owner in set(ours) - set(theirs):
            is_spare |= owners == owner
        # A choice that both sides may make is fatal once it is spoilt, and until then it is a way out.
        has_shared = np.zeros(self._count, bool)
        for owner in set(ours) & set(theirs):
            has_shared[self._sources[owners == owner]] = True
        ways_out = np.bincount(self._sources[is_spare], minlength=self._count) + has_shared
        return self._safe(_Spares(is_spare, ways_out.astype(np.int32)), unexplored_stops=True)

    def _safe(self, spares: _Spares | None, unexplored_stops: bool) -> Array:
        count, sources = self._count, self._sources
        safe = np.diff(self._edges.choice_starts) > 0
        lost = np.concatenate([(~safe).nonzero()[0], np.arange(count + 1 - unexplored_stops, count + 2)])
        while len(lost):
            clock.tick()
            fallen = []
            # States with near numbers have near predecessors, so slices in order keep to the processor's cache.
            for first in range(0, len(lost), _SLICE):
                choices = self._leading_to.of(lost[first : first + _SLICE])
                states = sources.take(choices)
                matters = safe.take(states).nonzero()[0]
                states = states.take(matters)
                if spares is not None:
                    states = spares.spoil(choices.take(matters), states, sources)
                safe[states] = False
                fallen.append(states)
            lost = once_each(np.concatenate(fallen))
        found: Array = safe
        return found

    def first(self, flags: Array, other: Faults = None, *, negated: bool = False) -> int | None:
        found = (flags != negated) if other is None else (flags != negated) & other
        return int(found.argmax()) if found.any() else None

    def doubtful(self, states: Array, *, backwards: bool) -> Iterator[int]:
        if backwards not in self._rests:
            self._rests = {backwards: Rests(self._edges, backwards)}
        return self._rests[backwards].doubtful(states)
