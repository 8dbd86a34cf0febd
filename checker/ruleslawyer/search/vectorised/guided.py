"""Looking for goals that lie too deep for a search of every state. It can find things, but rules nothing out.

It goes forward a move at a time, and keeps only a few of the states that it reaches: some for each value of each
*feature*. The features are each element of the state, the elements that share their indexes (one fighter's place and
load, say), and the quantities that the goals compare. So whatever is rare survives, and progress is never lost.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from typing import TypeAlias

import numpy as np

from ruleslawyer import clock
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Def, Move, Outcome
from ruleslawyer.core.types import BOOL, NUMBER, is_numeric
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.search.space import Errand, Path
from ruleslawyer.search.vectorised.batch import Batch, Machine, TooManyRows
from ruleslawyer.search.vectorised.columns import Array, Column, groups
from ruleslawyer.search.vectorised.evaluate import evaluate
from ruleslawyer.search.vectorised.packing import Field
from ruleslawyer.search.vectorised.store import Store
from ruleslawyer.search.vectorised.sweep import Sweep, rules_for, successors
from ruleslawyer.search.vectorised.turns import Rules
from ruleslawyer.values.faults import Fault

Reader: TypeAlias = Callable[[Batch], Column]
Feature: TypeAlias = tuple[Reader, ...]

_FIRST_QUOTA = 8
"""How many states are kept for a feature. Each fresh attempt keeps more."""
_MOST_FEATURES = 200
_MOST_VALUES = 256
_PATIENCE = 30
"""An attempt ends after so many moves that bring no feature a new value."""
_LEAST_EFFORT, _USUAL_EFFORT = 300_000, 5_000_000
_EFFORT_OF_A_MOVE = 2_000
"""Effort is counted in branches followed, and even a move with few of them takes time."""


def guided_search(errand: Errand, firsts: Sequence[StateValues | Fault], goals: Collection[Goal]) -> dict[Goal, Path]:
    """Paths to the goals that were met, and to any others that turned up on the way, even if the time runs out."""
    search = _Search(
        rules_for(errand), goals, max(_LEAST_EFFORT, min(10 * errand.max_states, _USUAL_EFFORT), errand.max_states)
    )
    quota = _FIRST_QUOTA
    with suppress(TooManyRows, clock.OutOfTime):
        while search.goes_on and not search.attempt(firsts, quota):
            quota *= 3
        if search.is_spent:
            search.climb(firsts)
    return search.found


class _Search:
    def __init__(self, rules: Rules, goals: Collection[Goal], effort: int) -> None:
        self._rules, self._goals, self._effort = rules, sorted(goals), effort
        self._random = np.random.default_rng(0)
        self.found: dict[Goal, Path] = {}

    @property
    def goes_on(self) -> bool:
        return self._effort > 0 and any(goal not in self.found for goal in self._goals)

    @property
    def is_spent(self) -> bool:
        return self._effort <= 0

    def climb(self, firsts: Sequence[StateValues | Fault]) -> None:
        """Where each state has very many moves, only an attempt that keeps very few states gets deep."""
        self._effort = _LEAST_EFFORT
        if self.goes_on:
            self.attempt(firsts, 0)

    def attempt(self, firsts: Sequence[StateValues | Fault], quota: int) -> bool:
        """Whether it kept every state that it reached, so that no attempt could do better.

        With no quota, it keeps only the lowest and the highest of what the goals compare.
        """
        rules, machine = self._rules, self._rules.machine
        features = _features(rules, [goal for goal in self._goals if goal not in self.found], of_state=quota > 0)
        sweep = Sweep([machine], firsts)
        known: list[set[tuple[int, ...]]] = [set() for _ in features]
        reached, idle, kept_all = Store(machine.packing.width), 0, True
        for first, (turns, seen) in sweep.slices(rules.observed, np.inf):
            for goal, rows in seen:
                if goal not in self.found:
                    self.found[goal] = sweep.path_to(first + int(rows.min()))
            words, rows = successors(turns, machine.packing.width)
            sweep.pace(len(turns.results), len(rows))
            self._effort -= len(rows) + _EFFORT_OF_A_MOVE
            if not self.goes_on:
                return False
            fresh = (~sweep.store.holds(words)).nonzero()[0]
            reached.add([word.take(fresh) for word in words], rows.take(fresh) + first)
            if sweep.expanded < sweep.store.size or not reached.size:
                continue
            batch = Batch(machine, reached.between(0, reached.size), "game", {}, {})
            kept, has_news = self._chosen(batch, features, known, quota)
            sweep.store.add([word.take(kept) for word in batch.words], reached.parents_of(kept))
            idle, kept_all = 0 if has_news else idle + 1, kept_all and len(kept) == reached.size
            reached = Store(machine.packing.width)
            if idle > _PATIENCE:
                return False
        return kept_all

    def _chosen(
        self, batch: Batch, features: Sequence[Feature], known: list[set[tuple[int, ...]]], quota: int
    ) -> tuple[Array, bool]:
        """The rows to keep, and whether some feature has a value for the first time."""
        order = self._random.permutation(batch.size)
        batch, rows = batch.take(order), np.arange(batch.size)
        is_kept, has_news = np.zeros(batch.size, bool), False
        columns = {reader: reader(batch) for feature in features for reader in feature}
        for feature, values in zip(features, known, strict=True):
            clock.tick()
            parts = [columns[reader] for reader in feature]
            members, places = groups(parts, batch.size)
            if not quota:
                members = members.take([0, -1])
            elif len(members) > _MOST_VALUES + quota:
                # The lowest and the highest values are the likeliest to be progress.
                share = np.linspace(0, len(members) - 1, _MOST_VALUES + quota).astype(int)
                members = members.take(share)
            elif (each := quota // len(members)) > 1:
                seats = np.zeros(len(members) * each, int)
                seats[places * each + rows - rows // each * each] = rows
                is_kept[seats] = True
            is_kept[members] = True
            before = len(values)
            values.update(zip(*(part.take(members).spelt_out(len(members)).tolist() for part in parts), strict=True))
            has_news |= len(values) > before
        return order[is_kept], has_news


def _features(rules: Rules, goals: Sequence[Goal], *, of_state: bool) -> list[Feature]:
    machine = rules.machine
    features: list[Feature] = []
    for goal in goals:
        readers = tuple(partial(_measured, measure) for measure in _measures_of(goal, rules))
        features += [*((reader,) for reader in readers), *([readers] if readers[1:] else [])]
    if not of_state:
        return features[:_MOST_FEATURES]
    sharing: dict[object, list[Reader]] = defaultdict(list)
    for name, field in machine.packing.fields.items():
        for spot, indexes in zip(field.spots, product(*field.indexes), strict=True):
            sharing[(field.indexes, indexes) if indexes else name].append(partial(_element, field, spot))
    features += (tuple(readers) for readers in sharing.values() if readers[1:])
    features += ((reader,) for readers in sharing.values() for reader in readers)
    return features[:_MOST_FEATURES]


def _element(field: Field, spot: int, batch: Batch) -> Column:
    return field.read(batch.words, spot)


def _measured(measure: e.Expr, batch: Batch) -> Column:
    return evaluate(measure, batch).sound()


def _measures_of(goal: Goal, rules: Rules) -> Iterator[e.Expr]:
    """Expressions whose values tell how near the goal is."""
    kind, subject = goal
    declared = rules.machine.world.scenario.by_name.get(subject)
    if kind == "probe" and subject in rules.probes:
        parameters, tests = rules.probes[subject].parameters, [rules.probes[subject].value]
    elif kind == "happens" and isinstance(declared, Move | Outcome):
        parameters, tests = declared.parameters, [line.test for line in declared.when]
    else:
        return
    for part in (part for test in tests for part in _parts(test, rules.machine)):
        variables, fields = rules.machine.needs(part)
        if part.rolls or not fields or not set(variables) <= set(parameters):
            continue
        clauses = tuple(map(e.Clause, variables))
        if not clauses:
            yield part
        elif part.type == BOOL:
            yield e.Aggregate("count", part, clauses, type=NUMBER, span=part.span)
        elif is_numeric(part.type):
            yield e.Aggregate("min", part, clauses, type=NUMBER, span=part.span)
            yield e.Aggregate("max", part, clauses, type=NUMBER, span=part.span)


def _parts(test: e.Expr, machine: Machine) -> list[e.Expr]:
    match test:
        case e.Logic(left=left, right=right):
            return [*_parts(left, machine), *_parts(right, machine)]
        case e.Not(operand):
            return _parts(operand, machine)
        case e.Compare(operands=operands):
            return list(operands)
        case e.In(subject):
            return [subject]
        case e.Aggregate("all" | "any"):
            return [replace(test, name="count", type=NUMBER)]
        case e.Call(name, ()) if isinstance(callee := machine.world.scenario.by_name[name], Def) and not callee.lets:
            return _parts(callee.result, machine)
    return [test]
