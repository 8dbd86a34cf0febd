"""What can happen in each state of a batch: the counterpart of `Game`."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.interpreter.game import argument_lists, instances
from ruleslawyer.interpreter.questions import Goal, Probes, Query
from ruleslawyer.nodes import mutable
from ruleslawyer.search.goals import outcome_fault, probe_fault
from ruleslawyer.search.graph import ANYONE, DRAW, FAULTY, GOES_ON, NO_RESULT, TWO_RESULTS, shared_win
from ruleslawyer.search.space import players_of
from ruleslawyer.search.vectorised import operations as op
from ruleslawyer.search.vectorised.batch import Batch, Machine
from ruleslawyer.search.vectorised.columns import (
    Array,
    Column,
    Faults,
    anywhere,
    column_of,
    constant,
    either,
    rows_where,
)
from ruleslawyer.search.vectorised.evaluate import evaluate, holds
from ruleslawyer.search.vectorised.flow import NOTHING, Spreads
from ruleslawyer.search.vectorised.rolling import entered, roll
from ruleslawyer.search.vectorised.statements import run
from ruleslawyer.search.walk import OWNERS
from ruleslawyer.values.faults import Fault

_WIDE = 1_500
"""With this many states, each list of arguments is tried by itself; with fewer, all are tried at once."""


class Matches(NamedTuple):
    """The states and lists of arguments, by position, for which some conditions hold or meet a fault.

    Those of one state come in the order of their arguments. `batch` has a row for each, with the arguments in it.
    """

    rows: Array
    instances: Array
    faults: Faults
    batch: Batch


class Trial:
    """The conditions of a move, an outcome or a probe, for each list of its arguments."""

    def __init__(self, subject: Move | Outcome | Query, machine: Machine) -> None:
        if isinstance(subject, Query):
            self._owner = subject.owner
            tests = [*(line.test for line in subject.given), *([] if subject.value.rolls else [subject.value])]
            lists = list(argument_lists(subject.parameters, machine.world.frame(subject.owner)))
        else:
            self._owner, tests = subject.name, [line.test for line in subject.when]
            lists = instances(subject, machine.world)
        self._count = len(lists)
        self._arguments: dict[object, Column] = {
            parameter: column_of([machine.boxes.code(arguments[at]) for arguments in lists])
            for at, parameter in enumerate(subject.parameters if lists else ())
        }
        self._each = [
            {p: column_of([machine.boxes.code(a)]) for p, a in zip(self._arguments, arguments, strict=True)}
            for arguments in lists
        ]
        tests = [part for test in tests for part in e.conjuncts(test)]
        shared = next((at for at, test in enumerate(tests) if machine.needs(test).variables), len(tests))
        self._shared, self._own = tests[:shared], tests[shared:]

    def matches(self, batch: Batch) -> Matches | None:
        if not self._count or not batch.size:
            return None
        batch = batch.inside(self._owner, {})
        shared = holds(self._shared, batch)
        hopeful = either(shared.codes, shared.faults is not None and shared.faults != 0)
        if not anywhere(hopeful):
            return None
        hopes = batch.size if hopeful is True else np.count_nonzero(hopeful)
        if not self._own or (self._count > 1 and hopes < _WIDE):
            found = self._all_at_once(batch, rows_where(hopeful, batch.size), shared)
        elif hopes * 4 < batch.size:
            rows = rows_where(hopeful, batch.size)
            found = self._one_by_one(batch.take(rows), shared.take(rows))
            found = rows.take(found[0]), *found[1:]
        else:
            found = self._one_by_one(batch, shared)
        return Matches(*found, self._batch(batch, *found[:2])) if len(found[0]) else None

    def _batch(self, batch: Batch, rows: Array, which: Array) -> Batch:
        arguments = {parameter: column.take(which) for parameter, column in self._arguments.items()}
        return batch.take(rows).inside(self._owner, arguments)

    def _all_at_once(self, batch: Batch, rows: Array, shared: Column) -> tuple[Array, Array, Faults]:
        batch.machine.allow(len(rows) * self._count)
        rows, which = np.tile(rows, self._count), np.arange(self._count).repeat(len(rows))
        if not self._own:
            return rows, which, shared.take(rows).faults
        kept, faults = self._kept(self._batch(batch, rows, which), shared.take(rows))
        return rows.take(kept), which.take(kept), faults

    def _one_by_one(self, batch: Batch, shared: Column) -> tuple[Array, Array, Faults]:
        parts, size = [], 0
        for arguments in self._each:
            parts.append(self._kept(batch.inside(self._owner, arguments), shared))
            batch.machine.allow(size := size + len(parts[-1][0]))
        faults = None
        if any(met is not None for _, met in parts):
            faults = np.concatenate([np.zeros(len(rows), int) if met is None else met for rows, met in parts])
        which = np.arange(self._count).repeat([len(rows) for rows, _ in parts])
        return np.concatenate([rows for rows, _ in parts]), which, faults

    def _kept(self, batch: Batch, shared: Column) -> tuple[Array, Faults]:
        verdict = holds(self._own, batch, shared.codes).after(shared.faults)
        if verdict.faults is None:
            return rows_where(verdict.codes, batch.size), None
        rows = rows_where(either(verdict.codes, verdict.faults != 0), batch.size)
        return rows, verdict.faults.take(rows)


class Made(NamedTuple):
    """The choices that one move offers, and where they lead. `owners` are as in `StateGraph`."""

    move: Move
    rows: Array
    instances: Array
    owners: Column
    spreads: Spreads


class Held(NamedTuple):
    """`results` are as in `StateGraph`, with `NO_RESULT` for an `end`."""

    outcome: Outcome
    rows: Array
    instances: Array
    results: Array


@mutable
class Turns:
    """`faults` are those of outcomes. States that have one are in neither of the lists."""

    results: Array
    faults: Array
    made: list[Made]
    held: list[Held]


class Rules:
    """The moves and outcomes of one world, and the probes to try in it."""

    def __init__(self, machine: Machine, probes: Probes) -> None:
        self.machine, self.probes = machine, probes
        scenario = machine.world.scenario
        self._moves = [(move, Trial(move, machine)) for move in scenario.all(Move)]
        self._outcomes = [(outcome, Trial(outcome, machine)) for outcome in scenario.all(Outcome)]
        self._probes = {key: Trial(query, machine) for key, query in probes.items()}
        self._first_player = constant(machine.boxes.code(next(iter(players_of(machine.world)), 0)))

    def observed(self, batch: Batch) -> tuple[Turns, list[tuple[Goal, Array]]]:
        """With the goals that are met, each with rows that meet it. A goal may come several times."""
        turns = self.turns(batch)
        return turns, list(self._sightings(batch, turns))

    def turns(self, batch: Batch, unplayed: Collection[str] = ()) -> Turns:
        """The `unplayed` moves are offered, but given no branches."""
        turns = Turns(np.full(batch.size, GOES_ON, np.int32), np.zeros(batch.size, int), [], [])
        self._judge(turns, batch, None, at_end=False)
        is_idle = turns.faults == 0
        for held in turns.held:
            is_idle[held.rows] = False
        has_stopped = ~is_idle
        for are_rules in (True, False):
            moves = [(move, trial) for move, trial in self._moves if (move.kind == "rule") == are_rules]
            rows, idle = _part(batch, is_idle) if moves else (None, batch)
            for move, trial in moves:
                if matches := trial.matches(idle):
                    turns.made.append(self._made(move, matches, rows, is_played=move.name not in unplayed))
                    is_idle[turns.made[-1].rows] = False
        has_stopped |= is_idle
        if has_stopped.any():
            self._conclude(turns, batch, has_stopped)
        return turns

    def _conclude(self, turns: Turns, batch: Batch, has_stopped: Array) -> None:
        is_open = has_stopped & (turns.faults == 0)
        for held in turns.held:
            is_open[held.rows[held.results != NO_RESULT]] = False
        rows, last = _part(batch, is_open)
        self._judge(turns, last, rows, at_end=True)
        if turns.faults.any():
            sound = [(held, turns.faults.take(held.rows) == 0) for held in turns.held]
            turns.held = [Held(held.outcome, *(part[kept] for part in held[1:])) for held, kept in sound if kept.any()]
        decided = [(held.rows[(has := held.results != NO_RESULT)], held.results[has]) for held in turns.held]
        turns.results[has_stopped] = NO_RESULT
        for rows, results in decided:
            turns.results[rows] = results
        for rows, results in decided:
            turns.results[rows[turns.results.take(rows) != results]] = TWO_RESULTS
        turns.results[turns.faults != 0] = FAULTY

    def _judge(self, turns: Turns, batch: Batch, within: Array | None, *, at_end: bool) -> None:
        for outcome, trial in self._outcomes:
            if outcome.at_end != at_end or not (matches := trial.matches(batch)):
                continue
            rows = matches.rows if within is None else within.take(matches.rows)
            results = self._player(outcome.winner, matches, DRAW if outcome.result == "draw" else NO_RESULT)
            each = self._shared(rows, results) if outcome.together else results.spelt_out(len(rows))
            turns.held.append(Held(outcome, rows, matches.instances, each))
            if results.faults is not None:
                fresh = ((results.faults != 0) & (turns.faults.take(rows) == 0)).nonzero()[0]
                faulty, firsts = np.unique(rows.take(fresh), return_index=True)
                turns.faults[faulty] = results.faults.take(fresh.take(firsts))

    def _shared(self, rows: Array, winners: Column) -> Array:
        """For each match of a win together: the result that all those of its state share."""
        offset, own = shared_win(0, len(players_of(self.machine.world))), winners.spelt_out(len(rows))
        bits = np.zeros(rows.max() + 1, np.int64)
        np.bitwise_or.at(bits, rows, 1 << own)
        bits = bits.take(rows)
        return np.where(bits & (bits - 1), bits + offset, own)

    def _player(self, expr: e.Expr | None, matches: Matches, otherwise: int) -> Column:
        """As a position. Its faults include those of the conditions."""
        players = self.machine.world.scenario.players
        if expr is None or players is None:
            return Column(otherwise, otherwise, otherwise, faults=matches.faults)
        player = op.fitted(evaluate(expr, matches.batch), players, matches.batch)
        return op.combined("-", player, self._first_player, matches.batch).after(matches.faults)

    def _made(self, move: Move, matches: Matches, within: Array | None, *, is_played: bool) -> Made:
        owners = self._player(move.by, matches, OWNERS[move.kind])
        spreads = entered(matches.batch, owners.faults).finish(partial(run, move.body)) if is_played else NOTHING
        if owners.faults is not None and move.by:
            owners = Column(np.where(owners.faults, ANYONE, owners.codes), 0, 0)
        rows = matches.rows if within is None else within.take(matches.rows)
        return Made(move, rows, matches.instances, owners.sound(), spreads)

    def _sightings(self, batch: Batch, turns: Turns) -> Iterator[tuple[Goal, Array]]:
        if turns.faults.any():
            yield from ((outcome_fault(f), rows) for f, rows in self._faults(np.arange(batch.size), turns.faults))
        for made in turns.made:
            yield ("happens", made.move.name), made.rows
            for branches, faults in made.spreads.failed:
                yield from ((f.key, rows) for f, rows in self._faults(made.rows.take(branches.sources()), faults))
        yield from ((("happens", held.outcome.name), held.rows) for held in turns.held)
        if self._outcomes:
            yield from self._problems(turns)
        yield from self._probed(batch)

    def _probed(self, batch: Batch) -> Iterator[tuple[Goal, Array]]:
        for key, trial in self._probes.items():
            if not (matches := trial.matches(batch)):
                continue
            value = self.probes[key].value
            flow = entered(matches.batch, matches.faults)
            if value.rolls:
                flow.bind(value, partial(roll, value))
            for branches, faults in flow.failed:
                met = self._faults(matches.rows.take(branches.sources()), faults)
                yield from ((probe_fault(key, fault), rows) for fault, rows in met)
            rows = matches.rows.take(flow.branches.sources())
            if value.rolls and len(rows):
                rows = rows.take(rows_where(flow.batch.variables[value].truth(), len(rows)))
            if len(rows):
                yield ("probe", key), rows

    def _faults(self, rows: Array, faults: Array) -> Sequence[tuple[Fault, Array]]:
        numbers = np.bincount(faults).nonzero()[0].tolist()
        return [(self.machine.fault(number), rows[faults == number]) for number in numbers if number]

    def _problems(self, turns: Turns) -> Iterator[tuple[Goal, Array]]:
        order = self.machine.world.scenario.declarations
        for code, result in (("no-result", NO_RESULT), ("two-results", TWO_RESULTS)):
            unnamed = turns.results == result
            if not unnamed.any():
                continue
            for held in sorted(turns.held, key=lambda held: order.index(held.outcome)):
                rows = held.rows[unnamed.take(held.rows)]
                if len(rows) and (result == NO_RESULT or held.outcome.result != "end"):
                    unnamed[rows] = False
                    yield (code, held.outcome.name), rows
            if unnamed.any():
                yield (code, "game"), unnamed.nonzero()[0]


def _part(batch: Batch, mask: Array) -> tuple[Array | None, Batch]:
    """The rows of the mask, or `None` for all, and a batch of them."""
    if mask.all():
        return None, batch
    rows = mask.nonzero()[0]
    return rows, batch.take(rows)
