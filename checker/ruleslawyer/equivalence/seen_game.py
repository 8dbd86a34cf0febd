"""One version of a game, as players see it: what they may do, and where that leads once the rules have run on."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ruleslawyer import clock
from ruleslawyer.core.declarations import Outcome, written_name
from ruleslawyer.core.reads import reads
from ruleslawyer.equivalence.seen import Failure
from ruleslawyer.equivalence.sides import Side, manner_of
from ruleslawyer.equivalence.verdicts import Call, Manner, View
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.game import DecisionPoint, Game, Holding, LegalMove
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.interpreter.values import variables_json
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import Fault

NEW_ROUND = Call("play", role="flow")
"""The start of a round is a position of its own, so that a game without decisions is compared a round at a time."""
UNSEEN_ROLES = ("flow", "rule", "draw", "order")
_WORK_OF_A_STEP = 300
"""In the units of compiled games: what one step of a comparison costs by itself."""
_LONGEST_RUN = 250
_MOST_TURNS_KEPT = 200
_MOST_KEPT = 20_000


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
