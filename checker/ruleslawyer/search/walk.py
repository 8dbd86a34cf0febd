"""The breadth-first search of a small game, one state at a time, by the interpreter."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from ruleslawyer import clock
from ruleslawyer.core.declarations import Outcome
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import DecisionPoint, Game, LegalMove
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.search.goals import MANY_STEPS, game_for, goals_of_turn, probed
from ruleslawyer.search.graph import (
    ANYONE,
    DRAW,
    EVENT,
    FAULTY,
    GOES_ON,
    NO_RESULT,
    NOWHERE,
    RULE,
    TWO_RESULTS,
    shared_win,
)
from ruleslawyer.search.space import CutShort, Edges, Errand, Path, Space, players_of
from ruleslawyer.values.faults import Fault

OWNERS = {"rule": RULE, "event": EVENT, "action": ANYONE}


def numbers(*first: int) -> "array[int]":
    """A list of whole numbers that takes four bytes for each."""
    return array("i", first)


class Walk:
    """`firsts` has the first state of each start, or its fault."""

    def __init__(self, errand: Errand, firsts: list[StateValues | Fault]) -> None:
        self.errand = errand
        self._players = {player: position for position, player in enumerate(players_of(errand.world))}
        self._has_outcomes = bool(errand.world.scenario.all(Outcome))
        self._games: dict[int, Game] = {}
        self._numbers: dict[int, dict[StateValues, int]] = defaultdict(dict)
        self._states: list[StateValues] = []
        self._starts, self._parents = numbers(), numbers()
        self._sightings: dict[Goal, int] = {}
        self._contested: dict[str, list[int]] = {}
        self._chances = {Fraction(1): 0}
        self._edges = Edges(numbers(), numbers(0), numbers(), numbers(0), numbers(), numbers(), ())
        self.expanded = 0
        self._first_states = [self._number(start, first, NOWHERE) for start, first in enumerate(firsts)]

    @property
    def waiting(self) -> int:
        return len(self._states) - self.expanded

    @property
    def is_over(self) -> bool:
        return not self.waiting or len(self._states) > self.errand.max_states

    def expand_next(self) -> None:
        try:
            self._expand_next()
        except clock.OutOfTime:
            paths = {goal: self._path_to(state) for goal, state in self._sightings.items()}
            raise CutShort(len(self._states), paths) from None

    def _expand_next(self) -> None:
        number, edges = self.expanded, self._edges
        start, state = self._starts[number], self._states[number]
        clock.tick(None if number % 500 or not number else f"{len(self._states):,} states")
        if number == MANY_STEPS:
            self._games.clear()
        if start not in self._games:
            self._games[start] = game_for(self.errand, start, number)
        game = self._games[start]
        turn = game.turn(state)
        goals = [*goals_of_turn(turn, has_outcomes=self._has_outcomes)]
        goals += (goal for goal, _ in probed(game, self.errand.probes, state))
        for goal in goals:
            self._sightings.setdefault(goal, number)
        if turn.options[1:] and turn.options[0].move.kind == "rule":
            self._contested.setdefault(turn.options[0].move.name, []).append(number)
        for option in turn.options:
            branches = game.branches(option, state)
            for result in branches:
                if isinstance(result, Fault):
                    self._sightings.setdefault(result.key, number)
                edges.targets.append(self._number(start, result, number))
                if self.errand.chances:
                    edges.chance_ids.append(self._chances.setdefault(branches.chance(result), len(self._chances)))
            edges.owners.append(self._owner(option))
            edges.branch_starts.append(len(edges.targets))
        edges.results.append(result_code(turn, self._players))
        edges.choice_starts.append(len(edges.owners))
        self.expanded += 1

    def space(self) -> Space:
        self._numbers.clear()
        edges = self._edges._replace(chances=tuple(self._chances))
        return Space(
            len(self._states),
            self.expanded,
            self._first_states,
            self._sightings,
            self._contested,
            edges,
            ListAnalyses(edges),
            self._path_to,
            self._states.__getitem__,
        )

    def _number(self, start: int, state: StateValues | Fault, parent: int) -> int:
        if isinstance(state, Fault):
            return NOWHERE
        number = self._numbers[start].setdefault(state, len(self._states))
        if number == len(self._states):
            self._states.append(state)
            self._starts.append(start)
            self._parents.append(parent)
        return number

    def _path_to(self, number: int) -> Path:
        start, states = self._starts[number], []
        while number != NOWHERE:
            states.append(self._states[number])
            number = self._parents[number]
        return Path(start, states[::-1])

    def _owner(self, option: LegalMove) -> int:
        return OWNERS[option.move.kind] if option.by is None else self._players[option.by]


def result_code(turn: DecisionPoint, positions: Mapping[int, int]) -> int:
    """As in `StateGraph`, given the position of each player."""
    if turn.options or turn.fault:
        return GOES_ON if turn.options else FAULTY
    if len(results := turn.results) != 1:
        return TWO_RESULTS if results else NO_RESULT
    if isinstance(results[0], tuple):
        return shared_win(sum(1 << positions[winner] for winner in results[0]), len(positions))
    return DRAW if results[0] == "draw" else positions[results[0]]


class ListAnalyses:
    """See `Analyses`."""

    def __init__(self, edges: Edges) -> None:
        self._edges, self._count = edges, len(edges.results)
        starts = edges.choice_starts
        self._sources = array("i", (s for s in range(self._count) for _ in range(starts[s], starts[s + 1])))

    @cached_property
    def _arrivals(self) -> tuple["array[int]", "array[int]", "array[int]"]:
        """Chains of branches: the last to each state, then to unexplored ones, then nowhere; the one before each; and
        the choice of each."""
        edges, last, before, choices = self._edges, numbers(-1) * (self._count + 2), numbers(), numbers()
        for choice in range(len(edges.owners)):
            for target in edges.targets[edges.branch_starts[choice] : edges.branch_starts[choice + 1]]:
                place = min(target, self._count)
                before.append(last[place])
                last[place] = len(choices)
                choices.append(choice)
        return last, before, choices

    def _leading_to(self, place: int) -> Iterator[int]:
        last, before, choices = self._arrivals
        branch = last[place]
        while branch >= 0:
            yield choices[branch]
            branch = before[branch]

    def can_stop(self, *, unexplored_stops: bool) -> list[bool]:
        return [not safe for safe in self._safe(set(self._edges.owners), (), unexplored_stops)]

    def can_go_on(self, theirs: Collection[int], ours: Collection[int]) -> list[bool]:
        return self._safe(theirs, ours, unexplored_stops=True)

    def _safe(self, theirs: Collection[int], ours: Collection[int], unexplored_stops: bool) -> list[bool]:
        owners = self._edges.owners
        safe, ways_out, spoilt = [False] * self._count, numbers(0) * self._count, bytearray(len(owners))
        for state, owner in zip(self._sources, owners, strict=True):
            safe[state] = True
            ways_out[state] += owner in ours
        lost = [NOWHERE, *(state for state in range(self._count) if not safe[state])]
        lost += [self._count] if unexplored_stops else []
        while lost:
            for choice in self._leading_to(lost.pop()):
                state = self._sources[choice]
                if safe[state] and not spoilt[choice]:
                    spoilt[choice] = True
                    ways_out[state] -= 1
                    if owners[choice] in theirs or not ways_out[state]:
                        safe[state] = False
                        lost.append(state)
        return safe

    def first(self, flags: list[bool], other: list[bool] | None = None, *, negated: bool = False) -> int | None:
        return next((s for s, flag in enumerate(flags) if flag != negated and (other is None or other[s])), None)

    def doubtful(self, states: list[int], *, backwards: bool) -> list[int]:
        return states
