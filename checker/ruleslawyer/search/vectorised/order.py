"""Setting aside the states in which the order of rules does not matter, so that `search.order` has few to judge.

It folds odds into numbers in the same way, but modulo four 31-bit primes, and leaves longer loops of rules alone.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np

from ruleslawyer import clock
from ruleslawyer.search.graph import RULE
from ruleslawyer.search.space import Edges
from ruleslawyer.search.vectorised.columns import Array, runs
from ruleslawyer.search.vectorised.edges import Backwards, once_each

_PRIMES = (2147483647, 2147483629, 2147483587, 2147483579)
_KNOWN, _IN_A_LOOP, _UNEXPLORED = range(3)
_SLICE = 20_000


class Rests:
    """The worth of each state, when the first (or last) of the rules that apply always goes first.

    The two places after the last state stand for all unexplored states, and for nowhere.
    """

    def __init__(self, edges: Edges, backwards: bool) -> None:
        self._edges, self._count = edges, len(edges.results)
        self._chances = _residues(edges.chances)
        self._retries = _residues([1 / (1 - chance) if chance < 1 else Fraction(0) for chance in edges.chances])
        self._worth = np.random.default_rng(0).integers(min(_PRIMES), size=(self._count + 2, len(_PRIMES)), dtype="i4")
        busy = np.diff(edges.choice_starts).nonzero()[0]
        ruled = busy[edges.owners.take(edges.choice_starts.take(busy)) == RULE]
        self._status = np.full(self._count + 2, _KNOWN, np.int8)
        self._status[ruled], self._status[self._count] = _IN_A_LOOP, _UNEXPLORED
        self._work_back(ruled, edges.choice_starts.take(ruled + backwards) - backwards)

    def _work_back(self, states: Array, choices: Array) -> None:
        """Gives each state its worth as soon as all that its choice leads to have theirs."""
        branches, targets, counts = self._branches(choices)
        stays = targets == states.repeat(counts)
        chances_to_stay = np.full(len(states), -1, np.int32)
        chances_to_stay[np.arange(len(states)).repeat(counts)[stays]] = self._edges.chance_ids.take(branches[stays])
        is_waiting = (self._status.take(targets) == _IN_A_LOOP) & ~stays
        waiters = np.arange(len(states), dtype=np.int32).repeat(counts)[is_waiting]
        waiting_for = Backwards(targets[is_waiting], waiters, self._count)
        missing = np.bincount(waiters, minlength=len(states))
        ready = (missing == 0).nonzero()[0]
        while len(ready):
            clock.tick()
            for first in range(0, len(ready), _SLICE):
                part = ready[first : first + _SLICE]
                self._settle(states[part], choices[part], chances_to_stay[part])
            woken = waiting_for.of(states.take(ready))
            np.subtract.at(missing, woken, 1)
            ready = once_each(woken[missing.take(woken) == 0])

    def _settle(self, states: Array, choices: Array, chances_to_stay: Array) -> None:
        """A rule that may change nothing is tried until it does. One that never does is worth 0."""
        self._worth[states], self._status[states] = 0, _KNOWN
        worth, status = self._after(choices)
        retried = (chances_to_stay >= 0).nonzero()[0]
        worth[retried] = worth[retried] * self._retries[chances_to_stay[retried]] % _PRIMES
        self._worth[states], self._status[states] = worth, status

    def _branches(self, choices: Array) -> tuple[Array, Array, Array]:
        """Their branches, the places that those lead to, and how many each has."""
        starts = self._edges.branch_starts.take(choices)
        counts = self._edges.branch_starts.take(choices + 1) - starts
        branches = runs(starts, counts)
        return branches, np.minimum(self._edges.targets.take(branches), self._count), counts

    def _after(self, choices: Array) -> tuple[Array, Array]:
        """The worth and the status of each."""
        branches, targets, counts = self._branches(choices)
        if len(branches) == len(choices):
            return self._worth.take(targets, axis=0), self._status.take(targets)
        starts = counts.cumsum() - counts
        terms = self._worth.take(targets, axis=0) * self._chances.take(self._edges.chance_ids.take(branches), axis=0)
        worth = np.add.reduceat(terms % _PRIMES, starts) % _PRIMES
        return worth, np.maximum.reduceat(self._status.take(targets), starts)

    def doubtful(self, states: Array) -> Iterator[int]:
        for first in range(0, len(states), _SLICE):
            clock.tick()
            part = states[first : first + _SLICE]
            starts = self._edges.choice_starts.take(part)
            counts = self._edges.choice_starts.take(part + 1) - starts
            worth, status = self._after(runs(starts, counts))
            explored = (status != _UNEXPLORED).nonzero()[0]
            sources, worth = part.repeat(counts)[explored], worth[explored]
            is_open = status[explored] == _IN_A_LOOP
            is_open[1:] |= (sources[1:] == sources[:-1]) & (worth[1:] != worth[:-1]).any(axis=1)
            yield from once_each(sources[is_open]).tolist()


def _residues(fractions: Sequence[Fraction]) -> Array:
    return np.array([[each.numerator * pow(each.denominator, -1, p) % p for p in _PRIMES] for each in fractions])
