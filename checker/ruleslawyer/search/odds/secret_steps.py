"""A game with secrets, from one moment at which players look at the table to the next."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from math import factorial
from typing import NamedTuple, TypeAlias

from ruleslawyer.core.declarations import State
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.renaming import renamed_state
from ruleslawyer.interpreter.secrets import is_public
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.values.faults import Fault

_GOES_ROUND = "play can come back to where it was, so there is no end to what players may have seen"
_A_MOVE = 5
"""The work of making a move, where to follow one that is known already is 1."""


class Shuffle(NamedTuple):
    """Those who can see into the pile know which piece is which."""

    pile: int
    pieces: tuple[int, ...]
    names: tuple[int, ...]


class Stop(NamedTuple):
    state: StateValues
    shuffles: tuple[Shuffle, ...] = ()


Stops: TypeAlias = dict[Stop, Fraction]
"""With their chances. What is missing from 1 meets a fault."""


class Steps:
    """`spend` is told how much work is done."""

    def __init__(self, world: Configuration, spend: Callable[[int], None]) -> None:
        scenario, slots = world.scenario, layout(world)
        assert scenario.flow and scenario.secrets
        self.world, self._spend, self._flow, self._piles = world, spend, scenario.flow, scenario.secrets.piles
        self._game, self._counter = CompiledGame(world, {}), slots[COUNTER, ()]
        self._places = {own[0]: at for (name, own), at in slots.items() if scenario.get(State, name).role == "place"}
        self.turn, self.after = cache(self._game.turn), cache(self._after)
        self._onward: dict[StateValues, Stops | None] = {}

    def first(self) -> Stops:
        try:
            return self._from(self._game.first_state())
        except Fault:
            return {}

    def refuse_circles(self) -> None:
        following: dict[StateValues, set[StateValues]] = {}
        try:
            pending = [stop.state for stop in self.first()]
            while pending:
                if (state := pending.pop()) not in following:
                    ways = (self.after(state, number) for number in range(len(self.turn(state).options)))
                    following[state] = {stop.state for stops in ways for stop in stops}
                    pending += following[state]
            TopologicalSorter(following).prepare()
        except CycleError:
            raise GaveUp(_GOES_ROUND) from None
        except RecursionError:
            raise GaveUp("too much happens between two decisions") from None

    def _after(self, state: StateValues, number: int) -> Stops:
        """Where the option of that number leads."""
        stops: Stops = defaultdict(Fraction)
        for following, chance in self._game.branches(self.turn(state).options[number], state).chances().items():
            self._spend(_A_MOVE)
            for (shuffled, shuffles), share in () if isinstance(following, Fault) else self._mixed(state, following):
                for stop, rest in self._from(shuffled).items():
                    stops[Stop(stop.state, shuffles + stop.shuffles)] += chance * share * rest
        self._spend(len(stops))
        return dict(stops)

    def _from(self, state: StateValues) -> Stops:
        """Goes through the steps that only lowering made, and through orders that all come to the same."""
        if state not in self._onward:
            self._onward[state], options = None, self.turn(state).options
            is_idle = (
                options and not self._flow.points[state[self._counter]].settled and not any(map(is_public, options))
            )
            ways = [self.after(state, number) for number in range(len(options))] if is_idle else []
            self._onward[state] = ways[0] if ways and ways.count(ways[0]) == len(ways) else {Stop(state): Fraction(1)}
        if (stops := self._onward[state]) is None:
            raise GaveUp(_GOES_ROUND)
        return stops

    def _mixed(self, before: StateValues, after: StateValues) -> Iterator[tuple[Stop, Fraction]]:
        """Pieces that look alike cannot be followed through a secret pile, so they swap names as they go in."""
        heaps: dict[tuple[int, object], list[int]] = defaultdict(list)
        for piece, at in self._places.items():
            if after[at] in self._piles:
                heaps[after[at], self._flow.run_of(piece)].append(piece)
        ways = {Stop(after): Fraction(1)}
        for (pile, _), pieces in heaps.items():
            if any(before[self._places[piece]] != pile for piece in pieces) and self._differ(pieces, after):
                self._spend(_A_MOVE * len(ways) * factorial(len(pieces)))
                ways = {
                    Stop(
                        renamed_state(state, dict(zip(pieces, names, strict=True)), self.world),
                        (*shuffles, Shuffle(pile, tuple(pieces), names)),
                    ): chance / factorial(len(pieces))
                    for (state, shuffles), chance in ways.items()
                    for names in permutations(pieces)
                }
        return iter(ways.items())

    def _differ(self, pieces: list[int], state: StateValues) -> bool:
        return renamed_state(state, dict(zip(pieces, pieces[1:] + pieces[:1], strict=True)), self.world) != state
