"""Two versions of a large game, played side by side."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

import numpy as np

from ruleslawyer.core.declarations import Move, Outcome, State
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import reads
from ruleslawyer.core.types import EnumType, TileType, Type, without_none
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import instances
from ruleslawyer.interpreter.play_parting import GamePair
from ruleslawyer.search.space import players_of
from ruleslawyer.search.vectorised.batch import Batch, Machine
from ruleslawyer.search.vectorised.columns import BOXED, Array, Column, constant, groups, joined
from ruleslawyer.search.vectorised.flow import Branches, together
from ruleslawyer.search.vectorised.packing import Packing
from ruleslawyer.search.vectorised.sweep import Sweep
from ruleslawyer.search.vectorised.turns import Made, Rules, Turns

Records = tuple[Branches, list[Column]]
"""Branches whose rows are states, and what there is to say about each."""


def are_alike(world: Configuration, other: Configuration) -> bool:
    """Whether a state of one is a state of the other, with the same names for all its values."""
    return _shape(world) == _shape(other)


def _shape(world: Configuration) -> Hashable:
    def names(type_: Type | None) -> Hashable:
        inner = type_ and without_none(type_)
        if isinstance(inner, TileType):
            return world.board and world.board.tiles
        return inner.members if isinstance(inner, EnumType) else type(inner).__name__

    def of(variables: Sequence[Variable]) -> Hashable:
        return tuple(names(variable.type) for variable in variables)

    scenario = world.scenario
    states = tuple((names(state.type), of(state.indexes)) for state in scenario.all(State))
    judged: list[Move | Outcome] = [*scenario.all(Move), *scenario.all(Outcome)]
    calls = frozenset(
        (each.name, of(each.parameters), tuple(instances(each, world))) for each in judged if each.parameters
    )
    players = scenario.players and (names(scenario.players), *players_of(world)[:1])
    return tuple(layout(world)), states, calls, players


class Comparison:
    def __init__(self, every: Sequence[GamePair], firsts: Sequence[StateValues]) -> None:
        """The worlds must be alike."""
        ours, theirs = every[0].game.world, every[0].other_game.world
        packing = Packing([ours, theirs], len(every))
        one = Machine(ours, [twins.game.choices for twins in every], packing)
        other = Machine(theirs, [twins.other_game.choices for twins in every], packing)
        self._rules = Rules(one, {}), Rules(other, {})
        self._same = _same_moves(ours, theirs)
        self.sweep = Sweep([one, other], firsts)

    def suspects(self, max_states: int) -> Iterator[int]:
        """In order, the states in which the sides may part. They agree in all others."""
        for first, (turns, others) in self.sweep.slices(self._both_turns, max_states):
            yield from (self._differing(turns, others) + first).tolist()
            self.sweep.follow(first, turns)

    def _both_turns(self, batch: Batch) -> tuple[Turns, Turns]:
        ours, theirs = self._rules
        turns = ours.turns(batch)
        return turns, theirs.turns(Batch(theirs.machine, batch.words, batch.owner, {}, {}), unplayed=self._same)

    def _differing(self, turns: Turns, others: Turns) -> Array:
        differs = turns.results != others.results
        subjects: dict[Hashable, tuple[list[Records], list[Records]]] = defaultdict(lambda: ([], []))
        for side, (each, rules) in enumerate(zip((turns, others), self._rules, strict=True)):
            for held in each.held:
                columns = [_whole(held.instances), _whole(held.results)]
                subjects[held.outcome.name][side].append((Branches(len(held.rows), held.rows), columns))
            for made in each.made:
                for _, faults in made.spreads.failed:
                    for number in np.unique(faults).tolist():
                        rules.machine.fault(number)
                subjects[made.move.kind, made.move.name][side].extend(self._records(made))
        for ours, theirs in subjects.values():
            if not _are_identical(ours, theirs):
                differs[_unbalanced(ours, theirs, len(differs))] = True
        return differs.nonzero()[0]

    def _records(self, made: Made) -> Iterator[Records]:
        choices, about = Branches(len(made.rows), made.rows), [_whole(made.instances), _whole(made.owners.codes)]
        if made.move.name in self._same:
            yield choices, about
            return
        nowhere = [constant(0)] * len(self.sweep.store.between(0, 0))
        ends = [
            (made.spreads.branches, made.spreads.values, 0),
            *((each, nowhere, 1) for each, _ in made.spreads.failed),
        ]
        for branches, words, has_failed in ends:
            if branches.size:
                told = [column.take(branches.sources()) for column in about]
                yield choices.then(branches), [*told, constant(has_failed), *words]


def _same_moves(world: Configuration, other: Configuration) -> frozenset[str]:
    """Those that read nothing in which two worlds of one scenario differ."""
    if world.scenario is not other.scenario or world.board is not other.board:
        return frozenset()
    differing = {name for name, _ in world.settings.items() ^ other.settings.items()}
    moves = world.scenario.all(Move)
    return frozenset(move.name for move in moves if not reads(world.scenario, move).names & differing)


def _whole(codes: Array) -> Column:
    return Column(codes, 0, 0, BOXED)


def _are_identical(ours: Sequence[Records], theirs: Sequence[Records]) -> bool:
    def parts(every: Sequence[Records]) -> list[Array]:
        return list(chain.from_iterable((*branches, *(c.codes for c in columns)) for branches, columns in every))

    one, other = parts(ours), parts(theirs)
    return len(one) == len(other) and all(np.array_equal(a, b) for a, b in zip(one, other, strict=True))


def _unbalanced(ours: Sequence[Records], theirs: Sequence[Records], states: int) -> Array:
    """The rows in which something has one chance on one side, and another on the other."""
    every = [*ours, *theirs]
    sizes = [branches.size for branches, _ in every]
    branches = together([branches for branches, _ in every])
    columns = [joined(parts, sizes) for parts in zip(*(columns for _, columns in every), strict=True)]
    signs = np.repeat([1] * len(ours) + [-1] * len(theirs), sizes)
    signed = branches._replace(weights=branches.out_of(branches.total) * signs)
    sums = signed.merged(*groups([Column(branches.rows, 0, states), *columns], branches.size))
    return sums.rows[sums.weights != 0]
