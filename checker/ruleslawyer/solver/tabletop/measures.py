"""What can be said of a state without telling interchangeable pieces apart."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ruleslawyer.core import types as t
from ruleslawyer.core.declarations import State
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.interpreter.configuration import Slot
from ruleslawyer.solver.encoding.values import Symbolic, equal, is_missing, unwrapped
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, any_of, both, implies, negate
from ruleslawyer.solver.tabletop.system import FlowSystem

Values = Mapping[Slot, t.Value]
"""A state of some size: the slots that it has."""

_MOST_MEMBERS = 12


class Band(NamedTuple):
    """The values from `low` to `high`; with neither, `none`."""

    low: int | None = None
    high: int | None = None

    def holds(self, value: t.Value) -> bool:
        return self.low is None if value is None else self.low is not None and self.low <= value <= self.high

    def test(self, value: Symbolic) -> Bool:
        if self.low is None or value is None:
            return both(self.low is None, is_missing(value))
        some = unwrapped(value)
        within = equal(some, self.low) if self.low == self.high else n.between(some, self.low, self.high)
        return both(negate(is_missing(value)), within)


@dataclass(frozen=True, eq=False)
class Column:
    """Slots that renaming mixes, such as the places of one player's models. The `bands` part their values."""

    slots: Sequence[Slot]
    exist: Sequence[Bool]
    values: Sequence[Symbolic]
    bands: Sequence[Band]
    is_number: bool

    def bands_in(self, state: Values) -> set[Band]:
        values = {state[slot] for slot in self.slots if slot in state}
        return {band for band in self.bands if any(band.holds(value) for value in values)}

    def within(self, bands: frozenset[Band]) -> list[Bool]:
        """For each slot, that its value is in one of them."""
        if bands not in self._within:
            chosen, pairs = [band for band in self.bands if band in bands], zip(self.exist, self.values, strict=True)
            tests = [implies(exists, any_of(band.test(value) for band in chosen)) for exists, value in pairs]
            self._within[bands] = tests if len(chosen) < len(self.bands) else []
        return self._within[bands]

    @cached_property
    def _within(self) -> dict[frozenset[Band], list[Bool]]:
        return {}


class Measure(NamedTuple):
    """How many of a column's values are in the band; with no band, their sum."""

    column: Column
    band: Band | None

    def of(self, state: Values) -> int:
        values = (state[slot] for slot in self.column.slots if slot in state)
        return sum(map(self.band.holds, values)) if self.band else sum(value or 0 for value in values)

    def term(self) -> Num:
        pairs = zip(self.column.exist, self.column.values, strict=True)
        if band := self.band:
            return n.how_many(both(exists, band.test(value)) for exists, value in pairs)
        return n.total(n.pick(both(exists, negate(is_missing(value))), unwrapped(value), 0) for exists, value in pairs)


def columns_of(system: FlowSystem) -> Iterator[Column]:
    """Of all the state that holds truths, whole numbers, members or places."""
    scenario = system.world.scenario
    mixed: dict[Hashable, list[tuple[Slot, Bool]]] = {}
    for slot in system.slots:
        marked = zip(slot[1], system.runs_in(slot), strict=True)
        key = slot[0], *(index if run is None else ("run", run) for index, run in marked)
        mixed.setdefault(key, []).append((slot, system.has_slot(slot)))
    for members in mixed.values():
        slots, exist = zip(*members, strict=True)
        type_, values = scenario.get(State, slots[0][0]).type, [system.values[system.slots[slot]] for slot in slots]
        if slots[0][0] != COUNTER and (bands := _bands(t.without_none(type_), unwrapped(values[0]), system)):
            nothing = [Band()] * isinstance(type_, t.OptionalType)
            yield Column(slots, exist, values, [*nothing, *bands], isinstance(t.without_none(type_), t.RangeType))


def _bands(type_: t.Type, value: Symbolic, system: FlowSystem) -> list[Band]:
    if isinstance(type_, t.BoolType):
        return [Band(False, False), Band(True, True)]
    if not isinstance(type_, t.PlaceType | t.EnumType | t.TileType | t.RangeType) or t.is_continuous(type_):
        return []
    low, high = n.low_of(value), n.high_of(value)
    if isinstance(type_, t.PlaceType):
        runs = [each.run for each in system.flow.pieces]
        codes = [code for run in type_.runs for code in range(run.first, run.first + run.most)]
        kinds = [Band(run.first, run.first + run.most - 1) for run in runs if run.first in codes]
        others = [Band(code, code) for code in codes if code not in system.run_of]
        return [*others, *kinds, *[Band(0, high)] * type_.tiles]
    if high - low < (_MOST_MEMBERS if isinstance(type_, t.EnumType) else 4):
        return [Band(each, each) for each in range(low, high + 1)]
    return [Band(low, low), Band(low + 1, high - 1), Band(high, high)]


def measures_of(columns: Sequence[Column]) -> Iterator[Measure]:
    for column in columns:
        if column.is_number:
            yield Measure(column, None)
        yield from (Measure(column, band) for band in column.bands if not column.is_number or band.low is None)
