"""Putting the moves of each batch in the order of `StateGraph`."""

from fractions import Fraction

import numpy as np

from ruleslawyer.search.graph import NOWHERE
from ruleslawyer.search.space import Edges
from ruleslawyer.search.vectorised.columns import Array, Column, distinct, groups, runs
from ruleslawyer.search.vectorised.flow import Branches
from ruleslawyer.search.vectorised.turns import Turns


class EdgeWriter:
    def __init__(self, *, with_chances: bool) -> None:
        self._with_chances = with_chances
        self._chances = {Fraction(1): 0}
        self._parts: list[list[Array]] = [[np.zeros(0, np.int32)] for _ in range(6)]

    def add(self, turns: Turns, targets: list[Array]) -> None:
        """`targets` has, for each move that was made, the state that each of its branches leads to."""
        results, choice_counts, owners, branch_counts, all_targets, chance_ids = self._parts
        size = len(turns.results)
        results.append(turns.results)
        if not turns.made:
            choice_counts.append(np.zeros(size, np.int32))
            return
        rows = np.concatenate([made.rows for made in turns.made])
        order = rows.astype(np.min_scalar_type(size)).argsort(kind="stable")
        ranks = np.empty(len(rows), np.int64)
        ranks[order] = np.arange(len(rows))
        choice_counts.append(np.bincount(rows, minlength=size).astype(np.int32))
        owned = np.concatenate([made.owners.spelt_out(len(made.rows)) for made in turns.made])
        owners.append(owned.astype(np.int32).take(order))
        choices, ends, chances, first = [], [], [], 0
        for made, reached in zip(turns.made, targets, strict=True):
            failed = [(branches, np.full(branches.size, NOWHERE, np.int32)) for branches, _ in made.spreads.failed]
            for branches, leads_to in (self._merged(made.spreads.branches, reached, len(made.rows)), *failed):
                choices.append(ranks[first : first + len(made.rows)].take(branches.sources()))
                ends.append(leads_to)
                chances += [self._chance_ids(branches)] if self._with_chances else []
            first += len(made.rows)
        sources = np.concatenate(choices)
        branch_counts.append(np.bincount(sources, minlength=len(rows)).astype(np.int32))
        order = _in_order_of(sources, np.arange(len(sources)))
        all_targets.append(np.concatenate(ends).take(order))
        chance_ids += [np.concatenate(chances).take(order)] if self._with_chances else []

    def _merged(self, branches: Branches, targets: Array, choices: int) -> tuple[Branches, Array]:
        if not self._with_chances or branches.total == 1 or not branches.size:
            return branches, targets
        alike = Column(branches.sources(), 0, choices), Column(targets.astype(np.int64), 0, 2**31)
        members, places = groups(alike, branches.size)
        return branches.merged(members, places), targets.take(members)

    def _chance_ids(self, branches: Branches) -> Array:
        if branches.total == 1 or not branches.size:
            return np.zeros(branches.size, np.int32)
        weights = branches.out_of(branches.total)
        different: Array | list[int]
        if weights.dtype == object:
            different, places = np.unique(weights, return_inverse=True)
        else:
            cases, places = distinct([Column(weights, 0, branches.total)], branches.size)
            different = [weight for (weight,) in cases]
        known = self._chances
        ids = [known.setdefault(Fraction(weight, branches.total), len(known)) for weight in different]
        return np.array(ids, np.int32).take(places)

    def edges(self) -> Edges:
        columns = []
        for part in self._parts:
            columns.append(np.concatenate(part))
            part.clear()
        results, choice_counts, owners, branch_counts, targets, chance_ids = columns
        choice_starts, branch_starts = starts_from(choice_counts), starts_from(branch_counts)
        return Edges(results, choice_starts, owners, branch_starts, targets, chance_ids, tuple(self._chances))


def _in_order_of(keys: Array, items: Array) -> Array:
    """Both are numbers from 0 to 2^31. Sorting them as one is several times faster than `argsort`."""
    pairs = keys.astype(np.int64)
    pairs <<= 32
    pairs |= items
    pairs.sort()
    pairs &= 2**32 - 1
    return pairs


def starts_from(counts: Array) -> Array:
    starts = np.zeros(len(counts) + 1, np.int32 if counts.sum() < 2**31 else np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


class Backwards:
    """For each of `count` places, the items that lead to it."""

    def __init__(self, places: Array, items: Array, count: int) -> None:
        self._starts = starts_from(np.bincount(places, minlength=count))
        self._items = _in_order_of(places, items).astype(np.int32)

    def of(self, places: Array) -> Array:
        starts = self._starts.take(places)
        return self._items.take(runs(starts, self._starts.take(places + 1) - starts))


def once_each(numbers: Array) -> Array:
    """In order. It is several times faster than `np.unique`."""
    ordered = np.sort(numbers)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered.compress(is_first)
