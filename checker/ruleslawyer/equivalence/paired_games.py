"""Seeded pairs of games with the same moves and rolls, for games that are too large to go through."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from random import Random
from typing import NamedTuple

from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Move, Setup, written_name
from ruleslawyer.core.types import Value
from ruleslawyer.equivalence.guide import Guide
from ruleslawyer.equivalence.positions import Position
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.same_dice import JointSetup
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.sides import SeenGame, sides_of
from ruleslawyer.equivalence.verdicts import Ending
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.dice import Pool, Roller, at_random
from ruleslawyer.values.faults import Fault, or_fault

_MOST_DECISIONS = 400
_MOST_GAMES = 400


class _Decision(NamedTuple):
    """The seed settles every roll up to the next decision."""

    move: Move
    arguments: tuple[Value, ...]
    seed: int


class _Game(NamedTuple):
    games: Both[SeenGame]
    seed: int
    decisions: list[_Decision]


def play_pairs(pairs: Sequence[Both[Configuration]], setups: Sequence[Setup], record: Record, work: int) -> None:
    """Until the results differ or the work is done. What is found is then shortened, with up to half as much again."""
    guide, budget = Guide(Random(0)), Budget(work)
    tables = [(JointSetup.of(pair, setups), sides_of(pair)) for pair in pairs]
    telling, best = None, record.best
    try:
        for _, (joint, sides) in zip(range(_MOST_GAMES), cycle(tables), strict=False):
            for choices in joint.starts(budget, guide.random):
                game = _Game(each(SeenGame, sides, choices), guide.random.getrandbits(32), [])
                try:
                    _play(game, setups, record, budget, _guided(guide, game.decisions))
                finally:
                    telling, best = telling if record.best is best else game, record.best
                record.games += 1
                break
            if not record.wants("result"):
                break
    except OutOfTime:
        raise
    except GaveUp:
        pass
    if telling:
        with suppress(GaveUp):
            _shorten(telling, setups, record, Budget(work // 2))


def _guided(guide: Guide, made: list[_Decision]) -> Callable[[Sequence[LegalMove]], _Decision | None]:
    def decide(options: Sequence[LegalMove]) -> _Decision | None:
        if len(made) == _MOST_DECISIONS:
            return None
        option = guide.pick(options, lambda option: option.move)
        made.append(_Decision(option.move, option.arguments, guide.random.getrandbits(32)))
        return made[-1]

    return decide


def _scripted(script: Iterator[_Decision], made: list[_Decision]) -> Callable[[Sequence[LegalMove]], _Decision | None]:
    """Passes over the decisions that are no longer legal."""

    def decide(options: Sequence[LegalMove]) -> _Decision | None:
        legal = {option[:2] for option in options}
        decision = next((each for each in script if each[:2] in legal), None)
        made.extend([decision] if decision else ())
        return decision

    return decide


def _shorten(game: _Game, setups: Sequence[Setup], record: Record, budget: Budget) -> None:
    """Leaves out ever shorter runs of decisions, while the same consequence still shows."""
    assert record.best is not None
    consequence, decisions = record.best.consequence, game.decisions
    size = len(decisions)
    while size := size // 2:
        at = len(decisions) - size
        while at >= 0:
            again, made = Record(), list[_Decision]()
            script = _scripted(iter(decisions[:at] + decisions[at + size :]), made)
            _play(game, setups, again, budget, script, is_enough=lambda own: not own.wants(consequence))
            if again.best and again.best.consequence == consequence:
                record.best, decisions = again.best, made
            at = min(at, len(decisions)) - size


def _play(
    game: _Game,
    setups: Sequence[Setup],
    record: Record,
    budget: Budget,
    decide: Callable[[Sequence[LegalMove]], _Decision | None],
    is_enough: Callable[[Record], bool] = lambda _: False,
) -> None:
    games, both_setups = game.games, Both(setups, setups)
    firsts = each(lambda own: or_fault(own.game.first_state), games)
    runs = each(lambda own, first: _run_on(own, first, None, game.seed, budget), games, firsts)
    position = Position(games)
    while True:
        ends = each(lambda run: run[0], runs)
        states = each(lambda end: () if isinstance(end, Fault) else end, ends)
        position = position.after(states, each(lambda run: run[1], runs))
        turns = each(lambda own, end: end if isinstance(end, Fault) else own.turn(end), games, ends)
        options = each(lambda turn: () if isinstance(turn, Fault) else turn.options, turns)
        if not any(isinstance(end, Fault) for end in ends) and all(run[2] for run in runs):
            record.look_at(position, both_setups)
        if not any(options):
            endings: Both[Ending] = each(lambda own, turn: own.side.ending(turn), games, turns)
            record.end_at(position, both_setups, endings)
        open_to_both = _open_to_both(options)
        if is_enough(record) or not open_to_both or (decision := decide(open_to_both)) is None:
            return
        runs = each(
            lambda own, end, theirs, decision=decision: _decided(own, end, theirs, decision, budget),
            games,
            ends,
            options,
        )


def _open_to_both(options: Both[Sequence[LegalMove]]) -> Sequence[LegalMove]:
    """Where one side has stopped, the other plays on alone."""
    if not all(options) or options.old == options.new:
        return options.old or options.new
    theirs = {option[:2] for option in options.new}
    return [option for option in options.old if option[:2] in theirs]


_Run = tuple[StateValues | Fault, tuple[Played, ...], bool]
"""Where a side has got to, by which moves, and whether it was still in play."""


def _decided(
    game: SeenGame, state: StateValues | Fault, options: Sequence[LegalMove], decision: _Decision, budget: Budget
) -> _Run:
    option = next((option for option in options if option[:2] == decision[:2]), None)
    return _run_on(game, state, option, decision.seed, budget) if option else (state, (), False)


def _run_on(game: SeenGame, state: StateValues | Fault, option: LegalMove | None, seed: int, budget: Budget) -> _Run:
    """Each rule has dice of its own, so that one which rolls on one side only does not shift the others' rolls."""
    rollers: dict[str, Roller] = {}
    trace: list[Played] = []

    def roll(pool: Pool) -> int:
        assert option is not None
        name = written_name(option.move.name)
        if name not in rollers:
            rollers[name] = at_random(Random(f"{seed} {name}"))
        return rollers[name](pool)

    while not isinstance(state, Fault):
        if option is None:
            if not game.runs_on(state) or game.begins_round(state):
                break
            options = game.turn(state).options
            option = Random(seed + len(options)).choice(options) if len(options) > 1 else options[0]
        budget.spend()
        branch = game.game.branches(option, state, roll)
        (state,) = branch
        trace.append(Played(option.move.name, option.arguments, branch.rolls[state]))
        option = None
    return state, tuple(trace), True
