"""What can be said of a state without telling interchangeable pieces apart."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ruleslawyer.core import types as t
from ruleslawyer.core.declarations import State
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.interpreter.configuration import Slot
from ruleslawyer.nodes import node
from ruleslawyer.solver.encoding.values import Symbolic, equal, is_missing, unwrapped
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import variables
from ruleslawyer.solver.logic.terms import Bool, Num, Term, any_of, both, implies, negate
from ruleslawyer.solver.tabletop.system import FlowSystem

_MOST_MEMBERS = 12


class Band(NamedTuple):
    """The values from `low` to `high`; with neither, `none`."""

    low: int | None = None
    high: int | None = None

    def test(self, value: Symbolic) -> Bool:
        if self.low is None or value is None:
            return both(self.low is None, is_missing(value))
        some = unwrapped(value)
        within = equal(some, self.low) if self.low == self.high else n.between(some, self.low, self.high)
        return both(negate(is_missing(value)), within)


@node
class Column:
    """Slots that renaming mixes, such as the places of one player's models. The `bands` part their values."""

    slots: Sequence[Slot]
    exist: Sequence[Bool]
    values: Sequence[Symbolic]
    bands: Sequence[Band]
    is_number: bool

    @cached_property
    def unknowns(self) -> list[frozenset[Term]]:
        """For each slot."""
        return [variables(is_missing(value)) | variables(unwrapped(value)) for value in self.values]

    def within(self, bands: frozenset[Band]) -> list[Bool]:
        """For each slot, that its value is in one of them."""
        if bands not in self._within:
            chosen, pairs = [band for band in self.bands if band in bands], zip(self.exist, self.values, strict=True)
            tests = [implies(exists, any_of(band.test(value) for band in chosen)) for exists, value in pairs]
            self._within[bands] = tests if len(chosen) < len(self.bands) else [True] * len(tests)
        return self._within[bands]

    @cached_property
    def _within(self) -> dict[frozenset[Band], list[Bool]]:
        return {}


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


def counts_of(column: Column, bands: Iterable[Band]) -> Iterator[Num]:
    """The sum of its values, if they are numbers; and how many of them are in each of the bands."""
    pairs = list(zip(column.exist, column.values, strict=True))
    if column.is_number:
        yield n.total(n.pick(both(exists, negate(is_missing(value))), unwrapped(value), 0) for exists, value in pairs)
    for band in bands:
        if not column.is_number or band.low is None:
            yield n.how_many(both(exists, band.test(value)) for exists, value in pairs)
