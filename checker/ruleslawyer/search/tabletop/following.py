"""Playing a script of moves as nearly as the rules allow, to see whether it still shows a goal."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from ruleslawyer.core.declarations import Move, written_name
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import domain, is_member
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.questions import Case, Goal, Played, Probes
from ruleslawyer.search.compiled.game import rolls_of
from ruleslawyer.search.compiled.runtime import Odds
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.table import FlowGame, Trail
from ruleslawyer.search.tabletop.whole import UNENDING, WORK_OF_A_SHORT_CIRCLE, look_for_a_circle
from ruleslawyer.values.faults import Fault

_LOOK_AHEAD = 12
_STATES_OF_AN_ORDER = 300

Stop = tuple[StateValues, Trail]


class Shown(NamedTuple):
    case: Case
    loop: tuple[Played, ...]
    stops: list[Stop]
    """The state before each move of the trace, or of its beginning."""

    @property
    def trace(self) -> tuple[Played, ...]:
        return self.case.trace or ()


def as_rolled(rolls: list[int], odds: Odds) -> int:
    """Picks the result that the next of the rolls give, and uses them up."""
    at = next((at for at, own in enumerate(odds.rolls) if tuple(rolls[: len(own)]) == own), 0)
    del rolls[: len(odds.rolls[at])]
    return at


def _comes(moves: Sequence[Move], script: Sequence[Played], game: FlowGame) -> bool:
    """Whether one of these comes before anybody next acts. Then the choices before it are no longer asked for."""
    later = (game.world.scenario.get(Move, played.move) for played in script)
    return any(move in moves for move in takewhile(lambda move: move.role not in ("written", "end_phase"), later))


class Follower:
    """`watch` makes the lookout, for a goal that the usual one does not know."""

    def __init__(self, goal: Goal, probes: Probes, watch: Callable[[], Lookout] | None = None) -> None:
        key = goal[1].partition(" ")[0]
        own = {key: probes[key]} if goal[0] in ("probe", "probe-fault") else {}
        self._goal, self._watch = goal, watch or partial(Lookout, own, most_states_of_an_order=_STATES_OF_AN_ORDER)
        self._domains: dict[tuple[Configuration, Move], list[set[Value]]] = {}

    def follow(self, game: FlowGame, script: Sequence[Played], most: int, stops: Sequence[Stop] = ()) -> Shown | None:
        """From the last of the stops, or from the start, for no more than `most` moves in all."""
        lookout, at, goal = self._watch(), 0, self._goal
        (state, trail), stops = stops[-1] if stops else (game.first, Trail(game)), list(stops[:-1])
        while not isinstance(state, Fault):
            game.spend(100)
            stops.append((state, trail))
            lookout.at_state(state, trail)
            rules = game.rules(state)
            if rules[1:] and goal == ("undecided", written_name(rules[0].move.name)):
                lookout.at_rules(rules, state, trail)
            if goal[0] in UNENDING and at == len(script):
                look_for_a_circle(state, trail, lookout, 2 * WORK_OF_A_SHORT_CIRCLE, only_idly=goal[0] != "endless")
                break
            if goal in lookout.found:
                break
            option, rolls, at = self._rule(rules, script, at, game) if rules else self._move(state, script, at, game)
            if option is None:
                lookout.at_end(game.turn(state), trail)
            if option is None or trail.length >= most:
                break
            state, picked = game.step(option, state, partial(as_rolled, list(rolls)))
            trail = trail.then(option, rolls_of(picked))
        else:
            lookout.at_fault(state, trail)
        case = lookout.found.get(goal)
        return Shown(case, lookout.loops.get(goal, ()), stops) if case and len(case.trace or ()) <= most else None

    def _rule(
        self, rules: Sequence[LegalMove], script: Sequence[Played], at: int, game: FlowGame
    ) -> tuple[LegalMove, tuple[int, ...], int]:
        """With its rolls, and where the script goes on."""
        for ahead, played in enumerate(script[at : at + _LOOK_AHEAD], at + 1):
            for option in rules:
                if option.move.name == played.move and option.arguments == played.arguments:
                    return option, played.rolls, ahead
            if getattr(game.world.scenario.by_name[played.move], "kind", "") != "rule":
                break
        return rules[0], (), at

    def _move(
        self, state: StateValues, script: Sequence[Played], at: int, game: FlowGame
    ) -> tuple[LegalMove | None, tuple[int, ...], int]:
        """Passes over what is no longer legal. Where the script has nothing, it ends the phase, or does anything."""
        moves, waits, first = game.agenda(state).free_moves, game.point(state).waits, at
        while at < len(script):
            move, played = game.world.scenario.get(Move, script[at].move), script[at]
            if move in moves:
                if self._takes(move, played.arguments, game) and (option := game.option(move, played.arguments, state)):
                    return option, played.rolls, at + 1
            elif move.kind != "rule" and not (move.role == "choice" and (waits or _comes(moves, script[at:], game))):
                break
            at += 1
        ordered = sorted(moves, key=lambda move: move.role != "end_phase")
        anything = next((options[0] for move in ordered if (options := game.options_of(move, state))), None)
        return anything, (), at if anything and anything.move.role == "end_phase" else first

    def _takes(self, move: Move, arguments: Sequence[Value], game: FlowGame) -> bool:
        if move.takes_points:
            return all(
                is_member(x, p.type, game.world.frame()) for x, p in zip(arguments, move.parameters, strict=True)
            )
        if (key := (game.world, move)) not in self._domains:
            self._domains[key] = [set(domain(each.type, game.world.frame())) for each in move.parameters]
        return all(value in values for value, values in zip(arguments, self._domains[key], strict=True))
