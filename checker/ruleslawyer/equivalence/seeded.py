"""Two configurations of one scenario, played by the same decisions. A seed settles every roll up to the next one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple, Protocol
from zlib import crc32

from ruleslawyer.core.declarations import Move, Outcome, Setup, written_name
from ruleslawyer.core.reads import reads
from ruleslawyer.core.types import Value
from ruleslawyer.equivalence.play import differing_settings, unchanged_moves
from ruleslawyer.equivalence.positions import Position
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.seen import Both, Failure, each
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.equivalence.sides import sides_of
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.game import DecisionPoint, LegalMove
from ruleslawyer.interpreter.questions import Played
from ruleslawyer.search.compiled.game import fairly, rolls_of
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.search.tabletop.symmetry import holds_places
from ruleslawyer.values.dice import at_random
from ruleslawyer.values.faults import Fault, or_fault

_MOST_DECISIONS = 600


class Decision(NamedTuple):
    move: Move
    arguments: tuple[Value, ...]
    seed: int

    def renamed(self, codes: Mapping[int, int]) -> "Decision":
        typed = zip(self.arguments, self.move.parameters, strict=True)
        return self._replace(arguments=tuple(codes.get(a, a) if holds_places(p.type) else a for a, p in typed))


class _Run(NamedTuple):
    end: StateValues | Fault
    turn: DecisionPoint
    trace: tuple[Played, ...] = ()
    is_quiet: bool = False
    """Nothing on the way has read a setting in which the sides differ."""


class Spot(NamedTuple):
    position: Position
    runs: Both[_Run]
    are_both_in_play: bool
    decision: Decision | None = None
    earlier: "Spot | None" = None
    seed: int = 0
    """For the first: that of the rolls before any decision."""

    def open_to_both(self) -> Sequence[LegalMove]:
        """Where one side has stopped, the other plays on alone."""
        old, new = self.runs.old.turn.options, self.runs.new.turn.options
        if old is new or not (old and new):
            return old or new
        theirs = {option[:2] for option in new}
        return [option for option in old if option[:2] in theirs]

    def way(self) -> list["Spot"]:
        way = [self]
        while earlier := way[-1].earlier:
            way.append(earlier)
        return way[::-1]


class Watcher(Protocol):
    def at_turn(self, game: SeenGame, state: StateValues, turn: DecisionPoint) -> None: ...

    def at_step(
        self, game: SeenGame, state: StateValues, option: LegalMove, after: StateValues | Fault, rolls: tuple[int, ...]
    ) -> None: ...


class Table:
    """The moves in `true_dice` throw each die. Tables that agree on these can adopt each other's games."""

    def __init__(
        self,
        pair: Both[Configuration],
        setups: Sequence[Setup],
        pinned: Collection[str] = (),
        true_dice: Collection[str] | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self.pair, self.setups, self.pinned, self._watcher = pair, setups, pinned, watcher
        self._sides, self._setups, self._unchanged = sides_of(pair), Both(setups, setups), unchanged_moves(pair)
        scenario = pair.old.scenario
        changed = [move for move in scenario.all(Move) if move.name not in self._unchanged]
        self.true_dice = {move.name for move in changed} if true_dice is None else true_dice
        self._loud = {point for move in changed for point in move.at or (None,)}
        self._has_quiet_outcomes = not reads(scenario, *scenario.all(Outcome)).names & differing_settings(pair)

    def begin(self, choices: Both[Choices], seed: int, budget: Budget) -> Spot:
        games = each(SeenGame, self._sides, choices)
        runs = each(lambda own: self._run(own, or_fault(own.game.first_state), None, seed, budget), games)
        return Spot(_position(Position(games), runs), runs, True, seed=seed)

    def adopt(self, spot: Spot, budget: Budget) -> Spot:
        """Another table's game, which has gone as it would here up to its last decision. That one is made anew."""
        first, *later = spot.way()
        choices = each(lambda own: own.game.choices, first.position.games)
        if not later:
            return self.begin(choices, first.seed, budget)
        own = first._replace(position=_position(Position(each(SeenGame, self._sides, choices)), first.runs))
        for step in later[:-1]:
            own = step._replace(position=_position(own.position, step.runs), earlier=own)
        assert spot.decision is not None
        return self._after(own, spot.decision, budget)

    def spots(
        self, spot: Spot, decide: Callable[[Sequence[LegalMove]], Decision | None], budget: Budget
    ) -> Iterator[Spot]:
        yield spot
        while spot.position.depth < _MOST_DECISIONS and (options := spot.open_to_both()) and (made := decide(options)):
            yield (spot := self._after(spot, made, budget))

    def _after(self, spot: Spot, decision: Decision, budget: Budget) -> Spot:
        def run(game: SeenGame, before: _Run) -> _Run:
            option = next((option for option in before.turn.options if option[:2] == decision[:2]), None)
            return self._run(game, before.end, option, decision.seed, budget) if option else before._replace(trace=())

        games, before = spot.position.games, spot.runs
        old = run(games.old, before.old)
        is_alike = (
            old.is_quiet and before.old.end == before.new.end and games.old.game.choices == games.new.game.choices
        )
        runs = Both(old, old if is_alike and before.new.turn.options else run(games.new, before.new))
        if runs.old is not runs.new and not _have_same_rolls(runs):
            stuck = _Run((), DecisionPoint())
            return Spot(spot.position, Both(stuck, stuck), False, decision, spot)
        return Spot(_position(spot.position, runs), runs, all(own.turn.options for own in before), decision, spot)

    def look(self, spot: Spot, record: Record) -> bool:
        """Whether it is worth playing on."""
        old, new = spot.runs
        if old is new:
            return True
        failures = each(lambda run: run.turn.fault and Failure.of(run.turn.fault), spot.runs)
        if any(failures) and record.is_blocked(spot.position, self._setups, failures):
            return False
        if spot.are_both_in_play and not isinstance(old.end, Fault) and not isinstance(new.end, Fault):
            record.look_at(spot.position, self._setups)
        if not (old.turn.options or new.turn.options):
            endings = each(lambda game, run: game.side.ending(run.turn), spot.position.games, spot.runs)
            record.end_at(spot.position, self._setups, endings)
        return True

    def _run(
        self, game: SeenGame, state: StateValues | Fault, option: LegalMove | None, seed: int, budget: Budget
    ) -> _Run:
        dice: dict[str, Random] = {}
        trace, is_quiet = list[Played](), True
        while not isinstance(state, Fault):
            if option is None:
                turn = game.turn(state)
                if self._watcher:
                    self._watcher.at_turn(game, state, turn)
                is_quiet = is_quiet and self._is_quiet(game, state, turn)
                if not game.runs_on(state) or game.begins_round(state):
                    game.bill(budget)
                    return _Run(state, turn, tuple(trace), is_quiet)
                option = Random(seed + len(turn.options)).choice(turn.options) if turn.options[1:] else turn.options[0]
            budget.spend()
            is_quiet = is_quiet and option.move.name in self._unchanged
            after, rolls = self._step(game, option, state, seed, dice)
            if self._watcher:
                self._watcher.at_step(game, state, option, after, rolls)
            state = after
            trace.append(Played(option.move.name, option.arguments, rolls))
            option = None
        return _Run(state, DecisionPoint(fault=state), tuple(trace), is_quiet)

    def _is_quiet(self, game: SeenGame, state: StateValues, turn: DecisionPoint) -> bool:
        at = game.side.point_number(state)
        is_judged = at is None or not turn.options
        return at not in self._loud and (self._has_quiet_outcomes or not is_judged)

    def _step(
        self, game: SeenGame, option: LegalMove, state: StateValues, seed: int, dice: dict[str, Random]
    ) -> tuple[StateValues | Fault, tuple[int, ...]]:
        """Each rule has dice of its own, so that one which rolls on one side only does not shift the others' rolls."""
        name = written_name(option.move.name)

        def own() -> Random:
            if name not in dice:
                dice[name] = Random(seed + crc32(name.encode()))
            return dice[name]

        # Compiled rules pick among what a roll comes to, which hides the roll where the sides read it differently.
        is_unchanged = option.move.name not in self.true_dice
        after, picked = game.compiled().step(option, state, lambda odds: fairly(own())(odds) if is_unchanged else 0)
        if is_unchanged or not picked:
            return after, rolls_of(picked)
        game.compiled().spend(2_000)
        branch = game.game.branches(option, state, at_random(own()))
        (after,) = branch
        return after, branch.rolls[after]


def _position(position: Position, runs: Both[_Run]) -> Position:
    old, new = runs
    states = Both(() if isinstance(old.end, Fault) else old.end, () if isinstance(new.end, Fault) else new.end)
    return position.after(states, Both(old.trace, new.trace))


def _have_same_rolls(runs: Both[_Run]) -> bool:
    """As far as both sides roll for the same rule."""
    rolls: Both[dict[str, list[int]]] = Both({}, {})
    for run, own in zip(runs, rolls, strict=True):
        for played in run.trace:
            if played.rolls:
                own.setdefault(written_name(played.move), []).extend(played.rolls)
    return all(a == b for name in rolls.old for a, b in zip(rolls.old[name], rolls.new.get(name, ()), strict=False))
