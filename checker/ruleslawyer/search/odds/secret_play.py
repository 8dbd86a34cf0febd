"""What a player can guarantee, mixing their choices, when everybody sees only what the rules show them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from ruleslawyer import clock
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.secrets import closed_piles, is_public, sees_arguments, view
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.odds.reach import Figure
from ruleslawyer.search.odds.secret_steps import Steps, Stops
from ruleslawyer.search.odds.sequence_form import Side, guarantee

DIVIDED = "several opponents have secrets from each other"
_STATES_FOR_A_STEP = 5
"""A way that play can go takes the time and memory of several states."""


class _Memory(NamedTuple):
    """All that one player has seen, by its number, and the table as they last saw it."""

    past: int = 0
    table: int = -1


class _Node(NamedTuple):
    """One way that play can have gone. The last memory is that of an onlooker."""

    state: StateValues
    memories: tuple[_Memory, ...]
    own: int
    theirs: int


class SecretPlay:
    def __init__(self, world: Configuration, max_states: int) -> None:
        assert world.scenario.players
        self._world, self._most, self._work = world, max_states // _STATES_FOR_A_STEP, 0
        self._viewers: list[int | None] = [*domain(world.scenario.players, world.frame()), None]
        self._steps, self._numbers = Steps(world, self._spend), dict[Hashable, int]()
        self._tables = cache(lambda state: [self._number(view(state, world, each)) for each in self._viewers])

    def best(self, player: int) -> Figure:
        """Raises `GaveUp` with the reason, as a clause, if it cannot be worked out."""
        self._work = 0
        self._steps.refuse_circles()
        sides, wins = (Side(), Side()), defaultdict[tuple[int, int], Fraction](Fraction)
        start, pooled = _Node((), (_Memory(),) * len(self._viewers), 0, 0), dict[Hashable, Hashable]()
        level = self._reached(start, self._steps.first(), None, Fraction(1), defaultdict(Fraction))
        while level:
            nodes, level = level, defaultdict(Fraction)
            for node, chance in nodes.items():
                turn = self._steps.turn(node.state)
                if len(turn.results) == 1 and player in (x if isinstance(x := turn.results[0], tuple) else [x]):
                    wins[node.own, node.theirs] += chance
                for number, after in self._decided(node, turn.options, player, sides, pooled):
                    self._reached(after, self._steps.after(node.state, number), turn.options[number], chance, level)
        return guarantee(*sides, wins)

    def _spend(self, work: int) -> None:
        self._work += work
        clock.tick()
        if self._work > self._most:
            raise GaveUp("there are too many ways for play to go, and --max-states allows more")

    def _number(self, thing: Hashable) -> int:
        return self._numbers.setdefault(thing, len(self._numbers) + 1)

    def _told(self, memory: _Memory, news: Hashable) -> _Memory:
        return _Memory(self._number((memory.past, news)), memory.table)

    def _reached(
        self, node: _Node, stops: Stops, made: LegalMove | None, chance: Fraction, level: dict[_Node, Fraction]
    ) -> dict[_Node, Fraction]:
        """Adds to the level all that the move leads to."""
        before = list(node.memories)
        for at, viewer in enumerate(self._viewers) if made and is_public(made) else ():
            assert made
            arguments = made.arguments if sees_arguments(made, self._world, viewer) else None
            before[at] = self._told(before[at], (made.move.name, made.by, arguments))
        self._spend(len(stops))
        for (state, shuffles), share in stops.items():
            memories = []
            for viewer, memory, table in zip(self._viewers, before, self._tables(state), strict=True):
                if seen := tuple(
                    x for x in shuffles if x.pile not in closed_piles(node.state or state, self._world, viewer)
                ):
                    memory = self._told(memory, seen)
                memories.append(memory if table == memory.table else _Memory(self._told(memory, table).past, table))
            level[_Node(state, tuple(memories), node.own, node.theirs)] += chance * share
        return level

    def _decided(
        self,
        node: _Node,
        options: Sequence[LegalMove],
        player: int,
        sides: tuple[Side, Side],
        pooled: dict[Hashable, Hashable],
    ) -> Iterator[tuple[int, _Node]]:
        """The number of each option, with the sequences that take it. The others decide whether the player moves."""
        menus: dict[int | None, list[int]] = defaultdict(list)
        for number, option in enumerate(options):
            menus[option.by].append(number)

        def named(numbers: Sequence[int]) -> Hashable:
            return tuple((options[number].move.name, options[number].arguments) for number in numbers)

        # Whoever is asked sees what they may do, even if that rests on a secret.
        memories = tuple(
            self._told(memory, named(menus[viewer])) if viewer is not None and viewer in menus else memory
            for viewer, memory in zip(self._viewers, node.memories, strict=True)
        )
        pasts = {viewer: memory.past for viewer, memory in zip(self._viewers, memories, strict=True)}
        own_past, is_alone = pasts.pop(player), len(self._viewers) == 2
        shared = [number for number in menus.get(None, ()) if options[number].move.kind == "action"]
        own = menus.get(player, []) + shared if player in menus or is_alone else []
        theirs = [n for n, option in enumerate(options) if option.by != player and not (is_alone and n in shared)]
        their_ways = [node.theirs]
        if len(theirs) + bool(own) > 1:
            knowledge = (tuple(pasts.values()), named(theirs), bool(own))
            for rival in menus.keys() & pasts.keys() - {None}:
                if pooled.setdefault((rival, pasts[rival]), knowledge[0]) != knowledge[0]:
                    raise GaveUp(DIVIDED)
            their_ways = list(sides[1].facing(knowledge, node.theirs, len(theirs) + bool(own)))
        for number, way in zip(theirs, their_ways, strict=False):
            yield number, _Node(node.state, memories, node.own, way)
        own_ways = sides[0].facing((own_past, named(own)), node.own, len(own)) if own[1:] else [node.own]
        for number, way in zip(own, own_ways, strict=False):
            yield number, _Node(node.state, memories, way, their_ways[-1])
