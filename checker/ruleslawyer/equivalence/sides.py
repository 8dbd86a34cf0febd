"""What players can see of one version: its state, moves and results, by name."""

import math
from collections.abc import Hashable
from typing import Literal

from ruleslawyer.core.declarations import Param, State, written_name
from ruleslawyer.core.flow import COUNTER, FlowPoint
from ruleslawyer.core.types import Type
from ruleslawyer.equivalence.seen import Both, Element, Failure, Seen, all_seen, family, seen
from ruleslawyer.equivalence.verdicts import Call, Ending, Manner
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import DecisionPoint, Holding, LegalMove, Result
from ruleslawyer.values.faults import Fault

_INTERPRETED_TURNS = 30


class Side:
    """A version, seen through the elements of the state that the other has too."""

    def __init__(self, world: Configuration, other: Configuration, *, may_compile: bool = True) -> None:
        self.world = world
        is_small = world.board is None and not any(param.size_of for param in world.scenario.all(Param))
        self.interpreted_turns = _INTERPRETED_TURNS * is_small if may_compile else math.inf
        """So many more go to the interpreter. A small game is over before compiling would pay."""
        self.billed = 0
        ours, theirs = _elements(world), _elements(other)
        self.elements = tuple(sorted((element for element in ours if element in theirs), key=repr))
        self._stored = [ours[element] for element in self.elements]
        self._counter = layout(world)[COUNTER, ()] if world.scenario.flow and ours is not _NO_LAYOUT else None

    def values(self, state: StateValues) -> tuple[Seen, ...]:
        return tuple(seen(state[at], type_, self.world) for at, type_ in self._stored)

    def point_number(self, state: StateValues) -> int | None:
        return None if self._counter is None else int(state[self._counter])

    def point(self, state: StateValues) -> FlowPoint | None:
        flow = self.world.scenario.flow
        return None if flow is None or self._counter is None else flow.points[state[self._counter]]

    def call(self, option: LegalMove) -> Call:
        move = option.move
        return Call(written_name(move.name), all_seen(option.arguments, move.parameters, self.world), move.role)

    def ending(self, turn: DecisionPoint | Fault) -> Ending:
        if isinstance(turn, Fault):
            return Ending(False, failure=Failure.of(turn))
        if turn.fault:
            return self.ending(turn.fault)
        return Ending(bool(turn.options), frozenset(manner_of("win", result, self.world) for result in turn.results))

    def held(self, holding: Holding) -> tuple[Call, Manner]:
        """Lowering gives an outcome arguments of its own, to carry the result."""
        outcome = holding.outcome
        arguments = () if self.world.scenario.flow else all_seen(holding.arguments, outcome.parameters, self.world)
        return Call(written_name(outcome.name), arguments), manner_of("win", holding.result, self.world)


def manner_of(kind: Literal["action", "event", "rule", "win"], who: Result | None, world: Configuration) -> Manner:
    """Of a move, given who makes it, or of an outcome, given its result."""
    if who is None or who == "draw":
        return Manner("draw" if who else "end" if kind == "win" else kind)
    type_ = world.scenario.players
    assert type_ is not None
    return Manner(kind, frozenset(seen(player, type_, world) for player in (who if isinstance(who, tuple) else (who,))))


_NO_LAYOUT: dict[Element, tuple[int, Type]] = {}


def _elements(world: Configuration) -> dict[Element, tuple[int, Type]]:
    """Whose turn it is shows in who may move."""
    if "elements" in world.memo:
        known: dict[Element, tuple[int, Type]] = world.memo["elements"]
        return known
    try:
        slots = layout(world)
    except Fault:
        return _NO_LAYOUT
    elements = world.memo["elements"] = {}
    for (name, indexes), at in slots.items():
        state = world.scenario.get(State, name)
        if state.role not in ("hidden", "active"):
            label = name if state.role == "written" else state.label or state.role
            element = Element(label, all_seen(indexes, state.indexes, world), state.role in ("place", "field"))
            elements[element] = at, state.type
    return elements


def sides_of(pair: Both[Configuration], *, may_compile: bool = True) -> Both[Side]:
    return Both(Side(pair.old, pair.new, may_compile=may_compile), Side(pair.new, pair.old, may_compile=may_compile))


def stores_alike(pair: Both[Configuration]) -> bool:
    """Whether equal values stand for the same position on both sides."""

    def storage(world: Configuration) -> Hashable:
        states, players = world.scenario.all(State), world.scenario.players
        types = [family(own) for state in states for own in (state.type, *(index.type for index in state.indexes))]
        return tuple(layout(world)), tuple(types), players and family(players)

    try:
        return storage(pair.old) == storage(pair.new)
    except Fault:
        return False
