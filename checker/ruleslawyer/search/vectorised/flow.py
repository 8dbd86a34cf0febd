"""Rows that multiply as dice are rolled, and drop out as they meet faults."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ruleslawyer.search.vectorised.batch import Batch
from ruleslawyer.search.vectorised.columns import (
    BOX,
    BOXED,
    Array,
    Column,
    Faults,
    Mask,
    anywhere,
    groups,
    joined,
    negated,
)
from ruleslawyer.search.vectorised.packing import Words


class Branches(NamedTuple):
    """For each branch: the row that it comes from, and its chance, as a whole weight out of `total`.

    `rows` is `None` where each row has just its own branch, and `weights` where they are all 1.
    """

    size: int
    rows: Array | None = None
    weights: Array | None = None
    total: int = 1

    def sources(self) -> Array:
        return np.arange(self.size) if self.rows is None else self.rows

    def out_of(self, total: int) -> Array:
        """The weights for a multiple of the total. Past 64 bits they are Python's own numbers."""
        weights = np.ones(self.size, np.int64) if self.weights is None else self.weights
        weights = weights.astype(object) if total > BOX else weights
        return weights if total == self.total else weights * (total // self.total)

    def take(self, kept: Array) -> Branches:
        weights = None if self.weights is None else self.weights.take(kept)
        return Branches(len(kept), kept if self.rows is None else self.rows.take(kept), weights, self.total)

    def then(self, later: Branches) -> Branches:
        """`later` has these branches as its rows."""
        if later.rows is None and later.weights is None:
            return self
        earlier = self if later.rows is None else self.take(later.rows)
        total = self.total * later.total
        if earlier.weights is None or later.weights is None:
            weights = later.weights if earlier.weights is None else earlier.weights
        else:
            weights = (earlier.weights.astype(object) if total > BOX else earlier.weights) * later.weights
        return Branches(later.size, earlier.rows, weights, total)

    def merged(self, members: Array, places: Array) -> Branches:
        """One branch for each of the `groups`."""
        own = self.out_of(self.total)
        weights = np.zeros(len(members), own.dtype)
        np.add.at(weights, places, own)
        return Branches(len(members), self.sources().take(members), weights, self.total)


class Failed(NamedTuple):
    branches: Branches
    faults: Array


class Spreads(NamedTuple):
    """The counterpart of `Distribution`, for every row of a batch. Without branches there are no values.

    The values are one column for an expression, and the words of the state for a statement.
    """

    branches: Branches
    values: Sequence[Column]
    failed: Sequence[Failed] = ()


NOTHING = Spreads(Branches(0, np.arange(0)), ())


def certain(values: Sequence[Column], size: int, faults: Faults = None) -> Spreads:
    if faults is None or not faults.any():
        return Spreads(Branches(size), values)
    good, bad = (faults == 0).nonzero()[0], faults.nonzero()[0]
    failed = Failed(Branches(len(bad), bad), faults.take(bad))
    return Spreads(Branches(len(good), good), [value.take(good) for value in values] if len(good) else (), [failed])


def sure(value: Column, size: int) -> Spreads:
    return certain([value.sound()], size, value.faults)


def of_words(words: Words) -> list[Column]:
    return [Column(word, 0, 0, BOXED) for word in words]


def together(parts: Sequence[Branches]) -> Branches:
    total = math.lcm(*(part.total for part in parts))
    weights = None if total == 1 else np.concatenate([part.out_of(total) for part in parts])
    return Branches(sum(part.size for part in parts), np.concatenate([p.sources() for p in parts]), weights, total)


def forked(mask: Mask, batch: Batch, yes: Callable[[Batch], Spreads], no: Callable[[Batch], Spreads]) -> Spreads:
    opposite = negated(mask)
    if not anywhere(mask) or not anywhere(opposite):
        return (yes if anywhere(mask) else no)(batch)
    sides = (mask.nonzero()[0], yes), (opposite.nonzero()[0], no)
    return united([(Branches(len(rows), rows), function(batch.take(rows))) for rows, function in sides])


def united(sides: Sequence[tuple[Branches, Spreads]]) -> Spreads:
    """Two sets of branches, each with what comes of them."""
    parts, failed = [], []
    for chosen, spreads in sides:
        failed += [Failed(chosen.then(each.branches), each.faults) for each in spreads.failed]
        if spreads.branches.size:
            parts.append(Spreads(chosen.then(spreads.branches), spreads.values))
    if len(parts) < 2:
        return (parts[0] if parts else NOTHING)._replace(failed=failed)
    sizes = [part.branches.size for part in parts]
    values = [joined(pair, sizes) for pair in zip(parts[0].values, parts[1].values, strict=True)]
    return Spreads(together([part.branches for part in parts]), values, failed)


class Flow:
    """The branches of a batch on their way through several steps. `batch` has a row for each that is still going."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.branches = batch, Branches(batch.size)
        self.failed: list[Failed] = []
        self._sources = self._merged_size = batch.size

    def _follow(self, spreads: Spreads) -> None:
        for branches, faults in spreads.failed:
            self.failed.append(Failed(self.branches.then(branches), faults))
        self.branches = self.branches.then(spreads.branches)

    def bind(self, variable: object, step: Callable[[Batch], Spreads]) -> None:
        if self.batch.size:
            self._follow(spreads := step(self.batch))
            batch = self.batch if spreads.branches.rows is None else self.batch.take(spreads.branches.rows)
            self.batch = batch.binding(variable, spreads.values[0]) if batch.size else batch

    def change(self, step: Callable[[Batch], Spreads]) -> None:
        """For a step that gives states."""
        if self.batch.size:
            self._follow(spreads := step(self.batch))
            words, rows = [word.codes for word in spreads.values], spreads.branches.rows
            self.batch = self.batch.at(words) if rows is None else self.batch.take(rows, words)

    def merge(self) -> None:
        """Keeps branches from multiplying without end, where many have come to the same."""
        batch = self.batch
        if batch.size > 3 * self._merged_size:
            alike = [self._source_column(), *of_words(batch.words), *batch.variables.values()]
            members, places = groups(alike, batch.size)
            self.batch, self.branches = batch.take(members), self.branches.merged(members, places)
            self._merged_size = len(members)

    def _source_column(self) -> Column:
        return Column(self.branches.sources(), 0, self._sources - 1)

    def finish(self, step: Callable[[Batch], Spreads]) -> Spreads:
        if not self.batch.size:
            return NOTHING._replace(failed=self.failed)
        self._follow(spreads := step(self.batch))
        return Spreads(self.branches, spreads.values, self.failed)

    def finish_merged(self, step: Callable[[Batch], Spreads]) -> Spreads:
        spreads = self.finish(step)
        if self.branches.total == 1 or not self.branches.size:
            return spreads
        members, places = groups([self._source_column(), *spreads.values], self.branches.size)
        values = [value.take(members) for value in spreads.values]
        return Spreads(self.branches.merged(members, places), values, self.failed)
