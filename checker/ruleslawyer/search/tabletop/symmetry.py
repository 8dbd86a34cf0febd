"""States that differ only in which of some interchangeable pieces is which."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from ruleslawyer.core.declarations import State
from ruleslawyer.core.types import OrderType, PlaceType, Type, Value, without_none
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.evaluate import evaluate, layout
from ruleslawyer.interpreter.game import LegalMove

_ROUNDS_OF_COLOURING = 3


class _Numbers(dict[Hashable, int]):
    """Numbers things as it first meets them, so that any can be sorted."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


class _Run(NamedTuple):
    pieces: list[int]
    columns: list[Callable[[Any], tuple[Value, ...]]]
    """Each gives one thing about every piece, such as its place."""


def piece_runs(world: Configuration) -> Iterator[range]:
    flow = world.scenario.flow
    for each in flow.pieces if flow else ():
        yield range(each.run.first, each.run.first + evaluate(each.run.size, world.frame()))


def holds_places(type_: Type) -> bool:
    inner = without_none(type_)
    return holds_places(inner.element) if isinstance(inner, OrderType) else isinstance(inner, PlaceType)


def named_by(choices: Choices) -> frozenset[int]:
    """At least the pieces that a setup's variables single out."""
    values = (each for (_, indexes), value in choices.items() for each in (*indexes, *_members(value)))
    return frozenset(value for value in values if type(value) is int and value < 0)


def _members(value: Value) -> tuple[Value, ...]:
    return value if type(value) is tuple else (value,)


def _getter(slots: Sequence[int]) -> Callable[[Any], tuple[Value, ...]]:
    return itemgetter(*slots) if slots[1:] else lambda state: tuple(state[at] for at in slots)


class Symmetry:
    """The pieces in `fixed` keep their names."""

    def __init__(self, world: Configuration, fixed: Collection[int] = ()) -> None:
        runs = [free for run in piece_runs(world) if len(free := [p for p in run if p not in fixed]) > 1]
        self._run_of = {piece: number for number, run in enumerate(runs) for piece in run}
        self._numbers = _Numbers()
        self._owners: list[tuple[int, ...]] = []
        """For each slot, the pieces among its indexes."""
        self._sorts: list[int] = []
        """For each slot, what it is, but for those pieces."""
        self._references: list[int] = []
        own: dict[int, dict[int, int]] = {piece: {} for piece in self._run_of}
        has_orders = False
        for (name, indexes), at in layout(world).items():
            state = world.scenario.get(State, name)
            typed = zip(indexes, state.indexes, strict=True)
            marked = [(index, holds_places(variable.type) and index in self._run_of) for index, variable in typed]
            self._owners.append(tuple(index for index, is_piece in marked if is_piece))
            self._sorts.append(self._numbers[name, *(... if is_piece else index for index, is_piece in marked)])
            if len(self._owners[at]) == 1:
                own[self._owners[at][0]][self._sorts[at]] = at
            if _can_hold(state.type, self._run_of):
                self._references.append(at)
                has_orders |= isinstance(without_none(state.type), OrderType)
        self._runs = [_Run(run, [_getter([own[p][sort] for p in run]) for sort in own[run[0]]]) for run in runs]
        self._own = {piece: [own[piece][sort] for sort in own[run[0]]] for run in runs for piece in run}
        self._shared = _getter([at for at, owners in enumerate(self._owners) if not owners])
        self._pairs = {(self._sorts[at], owners): at for at, owners in enumerate(self._owners) if owners[1:]}
        self._referred, self._has_orders = _getter(self._references), has_orders
        self._is_reference = set(self._references)

    def _named_in(self, state: StateValues) -> set[int]:
        values = self._referred(state)
        return self._run_of.keys() & (
            [each for value in values for each in _members(value)] if self._has_orders else values
        )

    def _rows(self, run: _Run, state: Sequence[Value]) -> list[int]:
        rows = zip(*[column(state) for column in run.columns], strict=True)
        return list(map(self._numbers.__getitem__, rows)) or [0] * len(run.pieces)

    def key(self, state: StateValues) -> Hashable:
        """Equal only for states that are renamings of each other, and for nearly all that are."""
        if not self._runs:
            return state
        if self._pairs or self._named_in(state):
            return self._renamed_key(state)
        return self._shared(state), *[tuple(sorted(self._rows(run, state))) for run in self._runs]

    def _renamed_key(self, state: StateValues) -> Hashable:
        """Sorts pieces by what they are and what refers to them; then by the new names of those that they refer to."""
        run_of, numbers = self._run_of, self._numbers
        masked, links = list(state), []
        for at in self._references:
            if type(value := state[at]) is tuple or value in run_of:
                links += [(at, position, each) for position, each in enumerate(_members(value)) if each in run_of]
                masked[at] = ...
        colours = {p: row for run in self._runs for p, row in zip(run.pieces, self._rows(run, masked), strict=True)}
        incoming: dict[int, list[tuple[int, int, int]]] = {}
        outgoing: dict[int, list[int]] = {}
        for at, position, target in links:
            source = self._owners[at][0] if self._owners[at] else 0
            incoming.setdefault(target, []).append((self._sorts[at], position, colours.get(source, 0)))
            outgoing.setdefault(source, []).append(target)
        names: dict[Value, int] = {}
        orders: dict[int, list[int]] = {}
        for number in sorted(
            range(len(self._runs)), key=lambda n: not outgoing.keys().isdisjoint(self._runs[n].pieces)
        ):
            pieces = self._runs[number].pieces
            orders[number] = sorted(
                pieces,
                key=lambda p: (colours[p], sorted(incoming.get(p, ())), [names.get(t, 0) for t in outgoing.get(p, ())]),
            )
            names.update(zip(orders[number], pieces, strict=True))
        renamed = list(state)
        for at, _, _ in links:
            value = state[at]
            renamed[at] = tuple(names.get(each, each) for each in value) if type(value) is tuple else names[value]
        rows = [numbers[tuple([renamed[at] for at in self._own[p]])] for n in sorted(orders) for p in orders[n]]
        old = {new: old for old, new in names.items()} if self._pairs else {}
        pairs = tuple(renamed[self._pairs[sort, tuple(old[p] for p in owners)]] for sort, owners in self._pairs)
        return self._shared(renamed), tuple(rows), pairs, None

    def likeness(self, state: StateValues) -> Hashable:
        """Equal for all states that are renamings of each other, and for hardly any others."""
        if not (self._runs and (self._pairs or self._named_in(state))):
            return self.key(state)
        colours = {piece: self._numbers["run", number] for piece, number in self._run_of.items()}
        for _ in range(_ROUNDS_OF_COLOURING):
            facts, about = [], {piece: [(colour, -1)] for piece, colour in colours.items()}
            for at, value in enumerate(state):
                members = _members(value) if at in self._is_reference else ()
                told = tuple(("piece", colours[each]) if each in colours else each for each in members) or (value,)
                facts.append(self._numbers[self._sorts[at], tuple(colours[p] for p in self._owners[at]), told])
                for position, piece in enumerate((*self._owners[at], *members)):
                    if piece in about:
                        about[piece].append((facts[-1], position))
            colours = {piece: self._numbers["about", *sorted(each)] for piece, each in about.items()}
        return tuple(sorted(facts))

    def distinct(self, options: Sequence[LegalMove], state: StateValues) -> Sequence[LegalMove]:
        """Leaves out those that differ from an earlier one only by pieces that nothing tells apart."""
        if len(options) < 2 or self._pairs:
            return options
        named, twins = self._named_in(state), {}
        for number, run in enumerate(self._runs):
            if len(set(rows := self._rows(run, state))) < len(rows):
                twins.update({p: (number, row) for p, row in zip(run.pieces, rows, strict=True) if p not in named})
        if not twins:
            return options
        kept: dict[Hashable, LegalMove] = {}
        for option in options:
            arguments, typed = option.arguments, zip(option.arguments, option.move.parameters, strict=True)
            shape = [(twins[a], arguments.index(a)) if a in twins and holds_places(p.type) else a for a, p in typed]
            kept.setdefault((option.move, *shape), option)
        return list(kept.values())


def _can_hold(type_: Type, pieces: Collection[int]) -> bool:
    inner = without_none(type_)
    if isinstance(inner, OrderType):
        return _can_hold(inner.element, pieces)
    runs = inner.runs if isinstance(inner, PlaceType) else ()
    return any(run.first <= piece < run.first + run.most for run in runs for piece in pieces)
