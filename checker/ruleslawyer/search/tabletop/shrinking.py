"""Making a case that a random game met as short, and its game as small, as a little work allows."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ruleslawyer.core.declarations import Move
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.questions import Case, Goal, Played, Probes
from ruleslawyer.search.compiled.game import rolls_of
from ruleslawyer.search.compiled.runtime import Odds
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.symmetry import holds_places, piece_runs
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.values.faults import Fault

Resize = Callable[[Case, Mapping[str, int]], FlowGame | None]
"""The case's game with these sizes instead, if there is one."""

_LOOK_AHEAD = 12


def _as_rolled(rolls: list[int], odds: Odds) -> int:
    """Picks the result that the next of the rolls give, and uses them up."""
    at = next((at for at, own in enumerate(odds.rolls) if tuple(rolls[: len(own)]) == own), 0)
    del rolls[: len(odds.rolls[at])]
    return at


class Shrinker:
    """`least` has the smallest value of each size that may change."""

    def __init__(self, goal: Goal, probes: Probes, least: Mapping[str, int], resize: Resize) -> None:
        key = goal[1].partition(" ")[0]
        self._probes = {key: probes[key]} if goal[0] in ("probe", "probe-fault") else {}
        self._goal, self._least, self._resize = goal, least, resize
        self._domains: dict[tuple[Configuration, Move], list[set[Value]]] = {}

    def shrunk(self, case: Case, work: int) -> Case:
        if (game := self._resize(case, {})) is None:
            return case
        case = self._shortened(case, game, Budget(work // 3))
        case = self._with_fewer_pieces(case, Budget(work // 3))
        return self._shortened(case, self._resize(case, {}) or game, Budget(work // 3))

    def _shortened(self, case: Case, game: FlowGame, budget: Budget) -> Case:
        """Leaves out stretches of the players' moves: long ones, then short ones, from the end backwards."""
        budget.watch(game)
        moves = game.world.scenario.by_name
        stops: list[tuple[StateValues, Trail]] = []
        case = self._follow(game, case.trace or (), stops) or case
        stretch = len(stops) // 2
        while stretch and not budget.is_spent:
            trace = case.trace or ()
            starts = [at for at, played in enumerate(trace) if getattr(moves[played.move], "kind", "") != "rule"]
            stretch, end, length = min(stretch, len(starts)), len(starts), len(trace)
            while end > 0 and not budget.is_spent:
                first, trace = starts[max(0, end - stretch)], case.trace or ()
                rest = trace[starts[end] :] if end < len(starts) else ()
                tried = stops[: first + 1]
                if first < len(stops) and (shorter := self._follow(game, rest, tried, len(trace) - 1)):
                    case, stops = shorter, tried
                    starts[max(0, end - stretch) :] = [first]
                end -= stretch
            stretch = stretch // 2 or int(len(case.trace or ()) < length)
        return case

    def _with_fewer_pieces(self, case: Case, budget: Budget) -> Case:
        def smaller(sizes: Mapping[str, int]) -> Case | None:
            if (game := self._resize(case, sizes)) is None:
                return None
            budget.watch(game)
            return self._follow(game, _busiest_first(case), [], 2 * len(case.trace or ()))

        if all(case.world.settings[name] == least for name, least in self._least.items()):
            return case
        if smallest := smaller(self._least):
            return smallest
        for name, low in self._least.items():
            is_first = True
            while low < case.world.settings[name] and not budget.is_spent:
                middle = low if is_first else (low + case.world.settings[name]) // 2
                found, is_first = smaller({name: middle}), False
                case, low = found or case, low if found else middle + 1
        return case

    def _follow(
        self, game: FlowGame, script: Sequence[Played], stops: list[tuple[StateValues, Trail]], most: int | None = None
    ) -> Case | None:
        """Plays the script as nearly as it can, from the last of the stops. It adds each state to them."""
        lookout, at = Lookout(self._probes, most_states_of_an_order=300), 0
        state, trail = stops.pop() if stops else (game.first, Trail(game))
        while not isinstance(state, Fault):
            game.spend(150)
            stops.append((state, trail))
            lookout.at_state(state, trail)
            rules = game.rules(state)
            if rules[1:] and self._goal[0] == "undecided" and rules[0].move.name.startswith(self._goal[1]):
                lookout.at_rules(rules, state, trail)
            if self._goal in lookout.found:
                return lookout.found[self._goal]
            option, rolls, at = self._rule(rules, script, at, game) if rules else self._move(state, script, at, game)
            if option is None:
                lookout.at_end(game.turn(state), trail)
            if option is None or trail.length >= (len(script) if most is None else most):
                return lookout.found.get(self._goal)
            state, picked = game.step(option, state, partial(_as_rolled, list(rolls)))
            trail = trail.then(option, rolls_of(picked))
        lookout.at_fault(state, trail)
        return lookout.found.get(self._goal)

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
            elif move.kind != "rule" and not (waits and move.role == "choice"):
                break
            at += 1
        ordered = sorted(moves, key=lambda move: move.role != "end_phase")
        anything = next((options[0] for move in ordered if (options := game.options_of(move, state))), None)
        return anything, (), at if anything and anything.move.role == "end_phase" else first

    def _takes(self, move: Move, arguments: Sequence[Value], game: FlowGame) -> bool:
        if (key := (game.world, move)) not in self._domains:
            self._domains[key] = [set(domain(each.type, game.world.frame())) for each in move.parameters]
        return all(value in values for value, values in zip(arguments, self._domains[key], strict=True))


def _busiest_first(case: Case) -> list[Played]:
    """The trace with the pieces renamed, so that a smaller game lacks those that matter least."""
    scenario, trace = case.world.scenario, case.trace or ()
    weights: dict[Value, float] = {}
    for at, played in enumerate(trace):
        for value in played.arguments:
            weight = 1.0 if scenario.get(Move, played.move).role == "written" else 0.01
            weights[value] = weights.get(value, 0) + weight * (1 + at / len(trace))
    names = {
        old: new
        for run in piece_runs(case.world)
        for old, new in zip(sorted(run, key=lambda piece: -weights.get(piece, 0)), run, strict=True)
    }

    def renamed(played: Played) -> Played:
        typed = zip(played.arguments, scenario.get(Move, played.move).parameters, strict=True)
        return played._replace(arguments=tuple(names.get(a, a) if holds_places(p.type) else a for a, p in typed))

    return [renamed(played) for played in trace]
