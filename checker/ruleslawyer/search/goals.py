"""The goals that one state shows, and the traces that lead to them, by the interpreter."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from ruleslawyer.core.declarations import Outcome
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import DecisionPoint, Game, LegalMove, argument_lists
from ruleslawyer.interpreter.questions import Case, Goal, Played, Probes
from ruleslawyer.interpreter.replay import query_results
from ruleslawyer.search.space import Errand, Path
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import DoesNotReplay, Fault

MANY_STEPS = 500
"""After so many, compiling the rules is sure to pay."""
_MOVES_REMEMBERED = 50_000


def game_for(errand: Errand, start: int, steps: int) -> Game:
    """For work that has taken so many steps."""
    if steps < MANY_STEPS:
        return Game(errand.world, errand.starts[start])
    from ruleslawyer.search.compiled.game import CompiledGame

    return CompiledGame(errand.world, errand.starts[start])


def probe_fault(key: str, fault: Fault) -> Goal:
    return "probe-fault", f"{key} {fault.code} {fault.subject}"


def outcome_fault(fault: Fault) -> Goal:
    """Kept apart from the same fault in a move, whose trace is one move longer."""
    return "outcome-fault", f"{fault.code} {fault.subject}"


def as_asked(goal: Goal) -> Goal:
    code, _, subject = goal[1].partition(" ")
    return (code, subject) if goal[0] == "outcome-fault" else goal


def probed(game: Game, probes: Probes, state: StateValues) -> Iterator[tuple[Goal, tuple[Value, ...]]]:
    """Each with the probe's arguments."""
    for key, query in probes.items():
        for arguments in argument_lists(query.parameters, game.frame(query.owner, (), (), state)):
            for result in query_results(query, game.world, game.choices, arguments, state) or ():
                if isinstance(result, Fault):
                    yield probe_fault(key, result), arguments
                elif result:
                    yield ("probe", key), arguments


def goals_of_turn(turn: DecisionPoint, *, has_outcomes: bool) -> Iterator[Goal]:
    if turn.fault:
        yield outcome_fault(turn.fault)
    yield from (("happens", option.move.name) for option in turn.options)
    yield from (("happens", held.outcome.name) for held in turn.outcomes)
    if has_outcomes and (problem := turn.problem):
        yield problem


def played(option: LegalMove, branches: Distribution, result: StateValues | Fault) -> Played:
    return Played(option.move.name, option.arguments, branches.rolls[result])


def move_to(game: Game, state: StateValues, options: Sequence[LegalMove], result: StateValues | Fault) -> Played:
    """The first of the options that can lead to that state or fault."""
    for option in options:
        if result in (branches := game.branches(option, state)).weights:
            return played(option, branches, result)
    raise DoesNotReplay("The search made a move that the rules do not allow.")


class Tracer:
    """Turns paths into cases. Paths share their beginnings, so each move is worked out once."""

    def __init__(self, errand: Errand) -> None:
        self.errand = errand
        self._steps = 0
        self._games: dict[int, Game] = {}
        self._move = lru_cache(_MOVES_REMEMBERED)(self._find_move)
        self._shared: dict[Played, Played] = {}

    def game(self, start: int) -> Game:
        if start not in self._games:
            self._games[start] = game_for(self.errand, start, self._steps)
        return self._games[start]

    def _find_move(self, start: int, before: StateValues, after: StateValues) -> Played:
        self._steps += 1
        if self._steps == MANY_STEPS:
            self._games.clear()
        game = self.game(start)
        move = move_to(game, before, game.turn(before).options, after)
        return self._shared.setdefault(move, move)

    def case(self, path: Path, arguments: tuple[Value, ...] = (), *last: Played) -> Case:
        trace = map(partial(self._move, path.start), path.states, path.states[1:])
        return Case(self.errand.world, self.errand.starts[path.start], arguments, (*trace, *last))

    def case_for(self, goal: Goal, path: Path) -> Case:
        """For a goal that was sighted at the end of the path."""
        game, state = self.game(path.start), path.states[-1]
        if goal[0] in ("probe", "probe-fault"):
            key = goal[1].partition(" ")[0]
            for met, arguments in probed(game, {key: self.errand.probes[key]}, state):
                if met == goal:
                    return self.case(path, arguments)
        turn = game.turn(state)
        if goal in goals_of_turn(turn, has_outcomes=bool(game.world.scenario.all(Outcome))):
            return self.case(path)
        for option in turn.options:
            branches = game.branches(option, state)
            for fault in branches.faults:
                if fault.key == goal:
                    return self.case(path, (), played(option, branches, fault))
        raise DoesNotReplay(f"The search saw {' '.join(goal)} where the rules do not show it.")
