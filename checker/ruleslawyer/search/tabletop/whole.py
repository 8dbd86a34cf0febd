"""The search of every state of a small game, the nearest first.

A state stands for all its renamings. Those that lead on by one certain step are gone through, and not stored.
"""

import sys
from collections.abc import Hashable, Sequence

from ruleslawyer import clock
from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.english import counted
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.search.endings import Step, unending
from ruleslawyer.search.graph import ANYONE, EVENT, FAULTY, GOES_ON, NO_RESULT, NOWHERE
from ruleslawyer.search.space import Edges, players_of
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.search.walk import OWNERS, ListAnalyses
from ruleslawyer.values.faults import Fault

_LONGEST_RUN = 200
"""Certain steps may go round in a circle."""
_MOST_LAPS = 6
_UNEXPLORED = sys.maxsize
WORK_OF_A_SHORT_CIRCLE = 50_000
UNENDING = ("endless", "stall", "no-time-limit")

Standing = tuple[StateValues | Fault, Trail]


def look_for_a_circle(state: StateValues, trail: Trail, lookout: Lookout, work: int, *, only_idly: bool) -> None:
    """For a game that goes on and on: it may be among a few states that it need not leave."""
    for idly in (True,) if only_idly else (True, False):
        if trail.game.world.scenario.all(Outcome):
            WholeSearch([(state, trail)], lookout, idly=idly).run(Budget(work), work)


class WholeSearch:
    """The starts share one configuration.

    With `until`, it gives up as soon as that setup is completed. `idly`, it follows a move only if that ends a phase or
    no move does, and leaves the rest unexplored.
    """

    def __init__(
        self, starts: Sequence[Standing], lookout: Lookout, *, until: str | None = None, idly: bool = False
    ) -> None:
        self._lookout, self._until, self._starts = lookout, until, starts
        self._numbers: dict[tuple[FlowGame, Hashable], int] = {}
        self._states: list[StateValues] = []
        self._trails: list[Trail] = []
        self._moves: list[Move] = []
        """For each choice."""
        self._edges = Edges([], [0], [], [0], [], [], ())
        self._idly, self._has_way_back = idly, False

    @property
    def states(self) -> int:
        return len(self._states)

    def run(self, budget: Budget, most_states: int) -> bool:
        """Says whether it saw every state."""
        if not self._starts:
            return True
        world = self._starts[0][1].game.world
        players = {player: position for position, player in enumerate(players_of(world))}
        budget.watch(self._starts[0][1].game)
        for state, trail in self._starts:
            self._number(*self._run_on(state, trail, self._lookout))
        while (number := len(self._edges.results)) < self.states <= most_states and not budget.is_spent:
            if self._until in self._lookout.completed:
                return False
            if not number % 2048:
                clock.tick(counted(self.states, "state"))
            self._expand(number, players)
        is_whole = number == self.states and not self._idly and self._until not in self._lookout.completed
        if self._has_way_back and world.scenario.all(Outcome):
            for goal, state_number, loop in unending(self._edges, ListAnalyses(self._edges), world, trusting=True):
                self._lookout.note(goal, self._trails[state_number])
                if self._lookout.found[goal] == self._trails[state_number].case():
                    self._lookout.loops[goal] = self._circle(state_number, loop)
        return is_whole

    def _run_on(self, state: StateValues | Fault, trail: Trail, lookout: Lookout) -> Standing:
        game = trail.game
        for _ in range(_LONGEST_RUN):
            if isinstance(state, Fault):
                break
            point = game.point(state)
            if point.waits or len(options := game.rules(state)) != 1:
                break
            if options[0].move.role == "draw" or (only := game.only_way(options[0], state)) is None:
                break
            lookout.at_state(state, trail)
            lookout.at_option(options[0])
            game.spend(60)
            state, rolls = only
            trail = trail.then(options[0], rolls)
        return state, trail

    def _number(self, state: StateValues | Fault, trail: Trail) -> int:
        if isinstance(state, Fault):
            self._lookout.at_fault(state, trail)
            return NOWHERE
        game = trail.game
        game.spend(100 + 3 * game.slots)
        number = self._numbers.setdefault((game, game.symmetry.key(state)), len(self._states))
        if number == len(self._states):
            self._states.append(state)
            self._trails.append(trail)
        elif number <= len(self._edges.results):
            self._has_way_back = True
        return number

    def _expand(self, number: int, players: dict[int, int]) -> None:
        state, trail, edges, lookout = self._states[number], self._trails[number], self._edges, self._lookout
        game, result = trail.game, GOES_ON
        lookout.at_state(state, trail)
        if self._idly and self._ends_a_phase_of_points(state, trail, players):
            return
        turn = game.turn(state)
        options = game.symmetry.distinct(turn.options, state)
        game.spend(100 + 2 * game.slots + 15 * len(turn.options))
        if not options:
            lookout.at_end(turn, trail)
            result = FAULTY if turn.fault else NO_RESULT
        elif turn.options[1:] and options[0].move.kind == "rule":
            lookout.at_rules(turn.options, state, trail)
        is_passed_over = self._idly and any(option.move.role == "end_phase" for option in options)
        # One more way to make each such move stands for all the points that were not tried.
        untried = {option[::2]: option for option in options if option.move.takes_points}
        for at, option in enumerate((*options, *untried.values())):
            lookout.at_option(option)
            if at >= len(options) or (is_passed_over and option.move.role != "end_phase"):
                edges.targets.append(_UNEXPLORED)
            else:
                self._follow(option, state, trail)
            self._moves.append(option.move)
            edges.owners.append(OWNERS[option.move.kind] if option.by is None else players[option.by])
            edges.branch_starts.append(len(edges.targets))
        # Only whether play has stopped is read from these.
        edges.results.append(result)
        edges.choice_starts.append(len(edges.owners))

    def _ends_a_phase_of_points(self, state: StateValues, trail: Trail, players: dict[int, int]) -> bool:
        """Moves to points take long to list, so it is only supposed that something else might happen."""
        game, edges, moves = trail.game, self._edges, trail.game.agenda(state).free_moves
        endings = [option for move in moves if move.role == "end_phase" for option in game.options_of(move, state)]
        if not endings or not any(move.takes_points for move in moves) or game.rules(state):
            return False
        self._follow(endings[0], state, trail)
        edges.branch_starts.extend((len(edges.targets), len(edges.targets) + 1))
        edges.targets.append(_UNEXPLORED)
        self._moves += [endings[0].move] * 2
        edges.owners.extend((ANYONE if endings[0].by is None else players[endings[0].by], EVENT))
        edges.results.append(GOES_ON)
        edges.choice_starts.append(len(edges.owners))
        return True

    def _follow(self, option: LegalMove, state: StateValues, trail: Trail) -> None:
        branches = trail.game.branches(option, state)
        for after in branches:
            standing = self._run_on(after, trail.then(option, branches.rolls[after]), self._lookout)
            self._edges.targets.append(self._number(*standing))

    def _circle(self, number: int, loop: Sequence[Step]) -> tuple[Played, ...]:
        """A loop among the stored states may come back with the pieces renamed: it goes round until it does not."""
        if not loop:
            return ()
        state, game = self._states[number], self._trails[number].game
        lap = loop[[step.state for step in loop].index(loop[-1].target) :]
        trail, seen = Trail(game), {state}
        for step in (*loop, *list(lap) * _MOST_LAPS):
            move = self._moves[self._edges.choice_starts[step.state] + step.option]
            if (found := self._step_to(step.target, game.options_of(move, state), state, trail)) is None:
                break
            state, trail = found
            if state in seen:
                return trail.case().trace or ()
            seen.add(state)
        return ()

    def _step_to(
        self, target: int, options: Sequence[LegalMove], state: StateValues, trail: Trail
    ) -> tuple[StateValues, Trail] | None:
        game, unheeded = trail.game, Lookout({})
        for option in options:
            branches = game.branches(option, state)
            for result in branches:
                after, longer = self._run_on(result, trail.then(option, branches.rolls[result]), unheeded)
                if not isinstance(after, Fault) and self._numbers.get((game, game.symmetry.key(after))) == target:
                    return after, longer
        return None
