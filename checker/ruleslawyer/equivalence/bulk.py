"""Two versions of a large game, played side by side."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.equivalence.positions import Meeting, Position, meet
from ruleslawyer.equivalence.seen import Both, family
from ruleslawyer.equivalence.sides import stores_alike
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.game import instances
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.explore import too_many_states
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.search.space import players_of
from ruleslawyer.search.vectorised.batch import Batch, Machine
from ruleslawyer.search.vectorised.columns import BOXED, Array, Column, constant, groups, joined
from ruleslawyer.search.vectorised.flow import Branches, together
from ruleslawyer.search.vectorised.packing import Packing
from ruleslawyer.search.vectorised.sweep import Sweep
from ruleslawyer.search.vectorised.turns import Made, Rules, Turns

Records = tuple[Branches, list[Column]]
"""Branches whose rows are states, and what there is to say about each."""


def are_alike(pair: Both[Configuration]) -> bool:
    """Whether a state of one is a state of the other, and a move's arguments mean the same on both sides."""

    def calls(world: Configuration) -> Hashable:
        judged: list[Move | Outcome] = [*world.scenario.all(Move), *world.scenario.all(Outcome)]
        return players_of(world)[:1], frozenset(
            (each.name, tuple(family(p.type) for p in each.parameters), tuple(instances(each, world)))
            for each in judged
            if each.parameters
        )

    return stores_alike(pair) and calls(pair.old) == calls(pair.new)


def first_in_bulk(firsts: Sequence[Position], unchanged: frozenset[str], max_states: int) -> Meeting | None:
    """The first position in which the sides differ. They must be alike. Raises `GaveUp` past `max_states`."""
    comparison, budget = _Comparison(firsts, unchanged), Budget(max_states)
    for state in comparison.suspects(max_states):
        clock.tick()
        path = comparison.sweep.path_to(state)
        position, last = firsts[path.start], path.states[-1]
        if meet(position._replace(states=Both(last, last)), budget).differences:
            for after in path.states[1:]:
                position = next(p for p in meet(position, budget).onward if p.states.new == after)
            return meet(position, budget)
    if comparison.sweep.expanded < comparison.sweep.store.size:
        raise GaveUp(too_many_states(comparison.sweep.store.size, max_states))
    return None


class _Comparison:
    def __init__(self, firsts: Sequence[Position], unchanged: frozenset[str]) -> None:
        theirs, ours = ([position.games[side].game for position in firsts] for side in (0, 1))
        packing = Packing([ours[0].world, theirs[0].world], len(firsts))
        one, other = (Machine(own[0].world, [game.choices for game in own], packing) for own in (ours, theirs))
        self._rules = Rules(one, {}), Rules(other, {})
        is_same_start = all(a.choices == b.choices for a, b in zip(ours, theirs, strict=True))
        self._same = unchanged if is_same_start else frozenset()
        self.sweep = Sweep([one, other], [position.states.new for position in firsts])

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
        found: Array = differs.nonzero()[0]
        return found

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


def _whole(codes: Array) -> Column:
    return Column(codes, 0, 0, BOXED)


def _are_identical(ours: Sequence[Records], theirs: Sequence[Records]) -> bool:
    def parts(every: Sequence[Records]) -> list[Any]:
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
    found: Array = sums.sources()[sums.weights != 0]
    return found
