"""One version of a game, as players see it: what they may do, and where that leads once the rules have run on."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from ruleslawyer import clock
from ruleslawyer.core.declarations import Outcome, Param, State, written_name
from ruleslawyer.core.flow import COUNTER, FlowPoint
from ruleslawyer.core.reads import reads
from ruleslawyer.core.types import Type
from ruleslawyer.equivalence.seen import Both, Element, Failure, Seen, all_seen, family, seen
from ruleslawyer.equivalence.verdicts import Call, Ending, Manner, View
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import DecisionPoint, Game, Holding, LegalMove, Result
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.interpreter.values import variables_json
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import Fault

NEW_ROUND = Call("play", role="flow")
"""The start of a round is a position of its own, so that a game without decisions is compared a round at a time."""
UNSEEN_ROLES = ("flow", "rule", "draw", "order")
_INTERPRETED_TURNS = 30
_WORK_OF_A_STEP = 300
"""In the units of compiled games: what one step of a comparison costs by itself."""
_LONGEST_RUN = 250
_MOST_TURNS_KEPT = 200
_MOST_KEPT = 20_000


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
    try:
        slots = layout(world)
    except Fault:
        return _NO_LAYOUT
    elements = {}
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


class Entry(NamedTuple):
    """A move that applies, or an outcome that holds. One of a lower `rank` keeps those above it from happening."""

    rank: int
    manner: Manner
    source: LegalMove | Holding | None = None

    def arguments(self, world: Configuration) -> dict[str, Json]:
        if self.source is None:
            return {}
        return variables_json(dict(zip(self.source[0].parameters, self.source.arguments, strict=True)), world)


class Landing(NamedTuple):
    chance: Fraction
    trace: tuple[Played, ...]
    """One way to get there."""


class _Again(NamedTuple):
    """Stands for all that follows a state that the rules have come back to."""

    state: StateValues


Landings: TypeAlias = Mapping[StateValues | Fault, Landing]
"""Where the rules never come to rest, the chances fall short of 1."""
_Reached: TypeAlias = dict[StateValues | Fault | _Again, Landing]


class SeenGame:
    def __init__(self, side: Side, choices: Choices) -> None:
        self.side, self.game = side, Game(side.world, choices)
        self._turns: dict[StateValues, DecisionPoint] = {}
        self._rests: dict[StateValues, _Reached] = {}

    def compiled(self) -> CompiledGame:
        if not isinstance(self.game, CompiledGame):
            self.game = CompiledGame(self.side.world, self.game.choices)
            self.side.billed = self.side.billed or self.game.work
        return self.game

    def bill(self, budget: Budget) -> None:
        """Takes what the compiled rules have done from the budget."""
        if isinstance(self.game, CompiledGame) and (steps := (self.game.work - self.side.billed) // _WORK_OF_A_STEP):
            self.side.billed += steps * _WORK_OF_A_STEP
            budget.left -= steps
            clock.tick()

    def turn(self, state: StateValues) -> DecisionPoint:
        if (turn := self._turns.get(state)) is None:
            if len(self._turns) > _MOST_TURNS_KEPT:
                self._turns.clear()
            self.side.interpreted_turns -= 1
            turn = self._turns[state] = (self.compiled() if self.side.interpreted_turns < 0 else self.game).turn(state)
        return turn

    def runs_on(self, state: StateValues) -> bool:
        """Whether nobody has anything to decide here, but for the order of rules."""
        options = self.turn(state).options if self.side.world.scenario.flow else ()
        return bool(options) and options[0].move.role in UNSEEN_ROLES and options[-1].move.role in UNSEEN_ROLES

    def begins_round(self, state: StateValues) -> bool:
        point = self.side.point(state)
        return point is not None and point.begins == "round"

    def view(self, state: StateValues | Fault) -> View | Failure:
        if isinstance(state, Fault):
            return Failure.of(state)
        point = self.side.point(state)
        held = frozenset(map(self.side.held, self.turn(state).outcomes)) if point and point.stage == "over" else None
        return View(self.side.values(state), held)

    def entries(self, state: StateValues, unchanged: Collection[str] = ()) -> dict[Call, Entry]:
        """A fault in judging the outcomes is put down to one that is not `unchanged`."""
        turn, side, scenario = self.turn(state), self.side, self.side.world.scenario
        if turn.fault:
            outcomes = sorted(scenario.all(Outcome), key=lambda outcome: outcome.name in unchanged)
            blamed = next((o for o in outcomes if turn.fault.subject in reads(scenario, o).names), outcomes[0])
            return {Call(written_name(blamed.name)): Entry(3 * blamed.at_end, Manner("fault"))}
        if self.runs_on(state) and len(turn.options) == 1:
            return {NEW_ROUND: Entry(4, Manner("rule"), turn.options[0])}
        entries = {}
        for holding in turn.outcomes:
            call, manner = side.held(holding)
            while call in entries:
                call = call._replace(role=f"{call.role}'")
            entries[call] = Entry(3 * holding.outcome.at_end, manner, holding)
        for option in turn.options:
            rank = 1 if option.move.kind == "rule" else 2
            entries[side.call(option)] = Entry(rank, manner_of(option.move.kind, option.by, side.world), option)
        return entries

    def opening(self, first: StateValues, budget: Budget) -> Landings:
        return _landings(self._rest(first, budget, {}))

    def follow(self, option: LegalMove, state: StateValues, budget: Budget) -> Landings:
        return _landings(self._after(option, state, budget, {}))

    def _after(self, option: LegalMove, state: StateValues, budget: Budget, path: dict[StateValues, None]) -> _Reached:
        branches = self.game.branches(option, state)
        reached: _Reached = {}
        for result, chance in branches.chances().items():
            played = Played(option.move.name, option.arguments, branches.rolls[result])
            for end, (share, trace) in self._rest(result, budget, path).items():
                known = reached.get(end) or Landing(Fraction(0), (played, *trace))
                reached[end] = Landing(known.chance + (chance if share == 1 else chance * share), known.trace)
        return reached

    def _rest(self, state: StateValues | Fault, budget: Budget, path: dict[StateValues, None]) -> _Reached:
        """An order of rules that matters is a position of its own."""
        here: _Reached = {state: Landing(Fraction(1), ())}
        if isinstance(state, Fault) or not self.runs_on(state):
            return here
        if state in self._rests:
            return self._rests[state]
        options = self.turn(state).options
        if self.begins_round(state):
            return here
        if state in path:
            return {_Again(state): Landing(Fraction(1), ())}
        if len(path) > _LONGEST_RUN:
            raise GaveUp("The rules run on for too long without a decision to be followed.")
        budget.spend()
        path[state] = None
        ways = [self._after(option, state, budget, path) for option in options]
        del path[state]
        odds = [{end: landing.chance for end, landing in way.items()} for way in ways]
        reached = ways[0] if all(own == odds[0] for own in odds) else here
        if again := reached.pop(_Again(state), None):
            reached = {end: Landing(chance / (1 - again.chance), trace) for end, (chance, trace) in reached.items()}
        if not any(isinstance(end, _Again) for end in reached):
            if len(self._rests) > _MOST_KEPT:
                self._rests.clear()
            self._rests[state] = reached
        return reached

    def odds(self, landings: Landings) -> dict[View | Failure, Fraction]:
        odds: dict[View | Failure, Fraction] = defaultdict(Fraction)
        for end, landing in landings.items():
            odds[self.view(end)] += landing.chance
        return dict(odds)


def _landings(reached: _Reached) -> Landings:
    return {end: landing for end, landing in reached.items() if not isinstance(end, _Again)}
