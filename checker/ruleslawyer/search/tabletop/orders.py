"""Whether it matters which of several rules, or which piece, goes first.

After each of them the rest are taken in file order, and again in reverse, until the orders meet again. What comes of it
is the odds of the states there, whichever of some interchangeable pieces is which. Where a player chooses on the way,
it is the set of those states.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction

from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.graph import ANYONE, GOES_ON, RULE
from ruleslawyer.search.order import Rests
from ruleslawyer.search.space import Edges
from ruleslawyer.search.tabletop.table import FlowGame
from ruleslawyer.values.faults import Fault

_MOST_STATES_KEPT = 50_000


class _TooMany(Exception):
    pass


class _Onward:
    """The states from the choice to the point `rejoins`, or else to where no plain rule applies."""

    def __init__(self, game: FlowGame, rejoins: int | None, backwards: bool) -> None:
        self._game, self._rejoins, self._backwards = game, rejoins, backwards
        self._numbers: dict[Hashable, int] = {}
        self._ends: dict[Hashable, int] = {}
        self._waiting: list[Sequence[LegalMove]] = []
        self.states: list[StateValues] = []
        self._chances: list[Fraction] = []
        self._chance_ids: dict[tuple[int, int], int] = {}
        self._edges = Edges([], [0], [], [0], [], [], self._chances)
        self._rests = Rests(self._edges, backwards=False)
        self._has_choices = False

    def differ(self, options: Sequence[LegalMove], state: StateValues, most_states: int) -> bool:
        """Raises `_TooMany`."""
        edges, limit, first = self._edges, len(self.states) + most_states, self._added(state, options)
        while (number := len(edges.results)) < len(self.states):
            if number > limit:
                raise _TooMany
            self._expand(number)
        choices = range(edges.choice_starts[first], edges.choice_starts[first + 1])
        if self._has_choices:
            return len({self._reached(choice) for choice in choices}) > 1
        return len({self._rests.after(choice) for choice in choices}) > 1

    def _added(self, state: StateValues, options: Sequence[LegalMove]) -> int:
        self.states.append(state)
        self._waiting.append(options)
        return len(self.states) - 1

    def _number(self, state: StateValues | Fault) -> int:
        game = self._game
        key = state.key if isinstance(state, Fault) else game.symmetry.key(state)
        game.spend(60 + 2 * game.slots)
        if key in self._numbers:
            return self._numbers[key]
        if not isinstance(state, Fault) and (options := self._options(state)):
            self._numbers[key] = self._added(state, options)
            return self._numbers[key]
        likeness = key if isinstance(state, Fault) else game.symmetry.likeness(state)
        game.spend(10 * game.slots)
        if likeness not in self._ends:
            self._ends[likeness] = self._added((), ())
        return self._numbers.setdefault(key, self._ends[likeness])

    def _options(self, state: StateValues) -> Sequence[LegalMove]:
        game = self._game
        if state[game.counter] == self._rejoins:
            return ()
        options = game.turn(state).options
        if not options or (
            game.point(state).waits and (options[0].move.role, options[0].move.kind) != ("written", "rule")
        ):
            return ()
        if options[0].move.kind == "rule" and options[0].move.role != "open":
            return options[-1:] if self._backwards else options[:1]
        self._has_choices |= len(options) > 1
        return game.symmetry.distinct(options, state)

    def _expand(self, number: int) -> None:
        edges, options = self._edges, self._waiting[number]
        for option in options:
            branches = self._game.branches(option, self.states[number])
            for result, weight in branches.weights.items():
                edges.targets.append(self._number(result))
                if (weight, branches.total) not in self._chance_ids:
                    self._chance_ids[weight, branches.total] = len(self._chances)
                    self._chances.append(Fraction(weight, branches.total))
                edges.chance_ids.append(self._chance_ids[weight, branches.total])
            edges.owners.append(ANYONE if self._has_choices else RULE)
            edges.branch_starts.append(len(edges.targets))
        edges.results.append(GOES_ON)
        edges.choice_starts.append(len(edges.owners))

    def _reached(self, choice: int) -> frozenset[int]:
        edges = self._edges
        seen = set(pending := edges.targets[edges.branch_starts[choice] : edges.branch_starts[choice + 1]])
        while pending:
            state = pending.pop()
            first, end = (edges.branch_starts[edges.choice_starts[each]] for each in (state, state + 1))
            pending += set(edges.targets[first:end]) - seen
            seen.update(edges.targets[first:end])
        self._game.spend(10 * len(seen))
        return frozenset(state for state in seen if not self._waiting[state])


class Orders:
    def __init__(self) -> None:
        self._onward: dict[tuple[FlowGame, int | None, bool], _Onward] = {}

    def matter(self, game: FlowGame, options: Sequence[LegalMove], state: StateValues, most_states: int) -> bool | None:
        """`None` if more than `most_states` new states follow."""
        if options[0].move.role == "open":
            return True
        if len(options := game.symmetry.distinct(options, state)) < 2:
            return False
        if sum(len(each.states) for each in self._onward.values()) > _MOST_STATES_KEPT or len(self._onward) > 64:
            self._onward.clear()
        rejoins = game.point(state).rejoins if options[0].move.role == "order" else None
        for backwards in (False, True):
            if (key := (game, rejoins, backwards)) not in self._onward:
                self._onward[key] = _Onward(*key)
            try:
                if self._onward[key].differ(options, state, most_states):
                    return True
            except _TooMany:
                del self._onward[key]
                return None
        return False
