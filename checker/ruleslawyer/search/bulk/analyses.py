"""Which states can stop, or go on for ever, worked backwards from a whole set of states at a time."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from ruleslawyer import clock
from ruleslawyer.search.bulk.columns import Array
from ruleslawyer.search.bulk.edges import Backwards, once_each
from ruleslawyer.search.bulk.order import Rests
from ruleslawyer.search.graph import RULE
from ruleslawyer.search.space import Edges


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
        return ~self._safe(np.ones(len(self._edges.owners), bool), None, unexplored_stops)

    def can_go_on(self, theirs: Collection[int], ours: Collection[int]) -> Array:
        return self._safe(self._owned_by(theirs), self._owned_by(ours), unexplored_stops=True)

    def _owned_by(self, owners: Collection[int]) -> Array:
        table = np.zeros(int(self._edges.owners.max(initial=0)) + 1 - RULE, bool)
        table[[owner for owner in owners if owner < len(table) + RULE]] = True
        return table[self._edges.owners]

    def _safe(self, is_theirs: Array, is_ours: Array, unexplored_stops: bool) -> Array:
        count, sources = self._count, self._sources
        safe = np.diff(self._edges.choice_starts) > 0
        ways_out = None if is_ours is None else np.bincount(sources[is_ours], minlength=count)
        is_whole = np.ones(len(sources), bool)
        scratch = np.empty(max(count, len(sources)), np.int32)
        lost = np.concatenate([(~safe).nonzero()[0], np.arange(count + 1 - unexplored_stops, count + 2)])
        while len(lost):
            clock.tick()
            choices = self._leading_to.of(lost)
            if ways_out is None:
                states = sources.take(choices)
            else:
                choices = once_each(choices[is_whole.take(choices)], scratch)
                is_whole[choices] = False
                states = sources.take(choices)
                np.subtract.at(ways_out, states, 1)
                states = states[is_theirs.take(choices) | (ways_out.take(states) == 0)]
            lost = once_each(states[safe.take(states)], scratch)
            safe[lost] = False
        return safe

    def first(self, flags: Array, other: Array = None, *, negated: bool = False) -> int | None:
        found = (flags != negated) if other is None else (flags != negated) & other
        return int(found.argmax()) if found.any() else None

    def doubtful(self, states: Array, *, backwards: bool) -> Iterator[int]:
        if backwards not in self._rests:
            self._rests = {backwards: Rests(self._edges, backwards)}
        return self._rests[backwards].doubtful(states)
