"""Comparing all the loose words of a large game at once.

Games are played under the first meanings. Only where a rule reads a word is it tried under the others too, and only
where that makes a difference does a pair of games branch off.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from ruleslawyer.core.declarations import Move, Reading, Setup
from ruleslawyer.core.reads import reads
from ruleslawyer.equivalence.effort import until_spent
from ruleslawyer.equivalence.guide import Guide
from ruleslawyer.equivalence.paired_games import Arena
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.seeded import Spot, Table
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.equivalence.shortening import Shortening
from ruleslawyer.equivalence.sides import Side
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.game import DecisionPoint, LegalMove
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import DoesNotReplay, Fault

_MOST_GAMES = 60
_BRANCHES_IN_A_WORLD = 4
_GAMES_FROM_A_BRANCH = 20


@dataclass(eq=False)
class _Word:
    reading: Reading
    left: int
    """The work that its pairs of games may still take."""
    guards: dict[int, list[Move]] = field(default_factory=dict)
    """By point, the moves that read it to tell whether they apply."""
    bodies: set[Move] = field(default_factory=set)
    record: Record = field(default_factory=Record)
    telling: tuple[Table, Spot] | None = None


@dataclass(eq=False)
class _Meaning:
    """A later meaning of a word, in one configuration."""

    word: _Word
    side: Side
    branches: int = 0
    game: SeenGame | None = None
    arena: Arena | None = None

    @property
    def is_wanted(self) -> bool:
        return self.word.left > 0 and self.word.record.wants("result") and self.branches < _BRANCHES_IN_A_WORLD


class _Shadows:
    """The meanings under which the game has gone just as it has under the first ones."""

    def __init__(self, budget: Budget) -> None:
        self.alike: list[_Meaning] = []
        self.parted: list[_Meaning] = []
        self._budget = budget

    def at_turn(self, game: SeenGame, state: StateValues, turn: DecisionPoint) -> None:
        at = game.side.point_number(state) or 0
        ours: dict[Move, list[LegalMove]] = {}
        for meaning in [meaning for meaning in self.alike if at in meaning.word.guards]:
            for move in meaning.word.guards[at]:
                if move not in ours:
                    listed = [option for option in turn.options if option.move is move]
                    ours[move] = listed or game.compiled().options_of(move, state)
            other = self._game(meaning, game).compiled()
            self._judge(meaning, all(other.options_of(m, state) == ours[m] for m in meaning.word.guards[at]))

    def at_step(
        self, game: SeenGame, state: StateValues, option: LegalMove, after: StateValues | Fault, rolls: tuple[int, ...]
    ) -> None:
        for meaning in [meaning for meaning in self.alike if option.move in meaning.word.bodies]:
            other = self._game(meaning, game).compiled()
            theirs, picked = other.step(option, state, lambda _: 0)
            try:
                (theirs,) = other.branches(option, state, scripted(rolls)) if picked else (theirs,)
            except DoesNotReplay:
                self._judge(meaning, False)
            else:
                self._judge(meaning, theirs == after)

    def _game(self, meaning: _Meaning, game: SeenGame) -> SeenGame:
        if meaning.game is None or meaning.game.game.choices is not game.game.choices:
            meaning.game = SeenGame(meaning.side, game.game.choices)
        return meaning.game

    def _judge(self, meaning: _Meaning, is_alike: bool) -> None:
        assert meaning.game is not None
        meaning.game.bill(self._budget)
        if not is_alike:
            self.alike.remove(meaning)
            self.parted.append(meaning)


class Scouting:
    """The words must count only in the moves of a lowered game: not in its first state, nor in the `setups`."""

    def __init__(self, words: Sequence[Reading], setups: Sequence[Setup], work: int, pinned: Collection[str]) -> None:
        self._words, self._setups, self._pinned = [_Word(word, work) for word in words], setups, pinned
        self._work, self._random, self._games = work, Random(0), Counter[Configuration]()
        self._reading_any: set[str] = set()
        self._made: Counter[Move] = Counter()

    def run(self, worlds: Iterable[Configuration], work: int) -> Mapping[str, Record]:
        """Each of the configurations gets this much work."""
        for number, world in enumerate(worlds):
            if not number:
                self._find_uses(world)
            if not any(word.left > 0 and word.record.wants("result") for word in self._words):
                break
            with until_spent(work) as budget:
                self._play_in(world, budget, begins_idly=number % 2 == 1)
        for word in self._words:
            word.record.games = self._games
            if word.telling:
                Shortening(*word.telling, word.record).run(self._work // 4)
        return {word.reading.name: word.record for word in self._words}

    def _find_uses(self, world: Configuration) -> None:
        for move in world.scenario.all(Move):
            asked, done = (
                reads(world.scenario, part).names for part in ((move.parameters, move.when, move.by), move.body)
            )
            for word in self._words:
                for point in move.at or () if word.reading.name in asked else ():
                    word.guards.setdefault(point, []).append(move)
                if word.reading.name in done:
                    word.bodies.add(move)
                    self._reading_any.add(move.name)

    def _play_in(self, plain: Configuration, budget: Budget, *, begins_idly: bool) -> None:
        """A game in which nobody acts is the cheapest way to what the rules bring about late by themselves."""
        firsts = {word.reading.name: 0 for word in self._words}
        world, shadows = plain.closed(firsts), _Shadows(budget)
        later = ((word, {word.reading.name: at}) for word in self._words for at in range(1, len(word.reading.answers)))
        meanings = [_Meaning(word, Side(other := world.closed(own), other)) for word, own in later]
        table = Table(Both(world, world), self._setups, self._pinned, self._reading_any, shadows)
        arena, alike_at = Arena(table, Guide(world, self._random, self._made)), dict[int, list[_Meaning]]()
        for number in range(_MOST_GAMES):
            shadows.alike, shadows.parted = [meaning for meaning in meanings if meaning.is_wanted], []
            if not shadows.alike or (first := arena.start(budget)) is None:
                return
            if id(first) in alike_at:
                shadows.alike = [meaning for meaning in alike_at[id(first)] if meaning.is_wanted]
            self._games[plain] += id(first) not in alike_at
            for spot, is_marked in arena.game_from(first, budget, is_idle=begins_idly and not number):
                while shadows.parted:
                    self._branch(shadows.parted.pop(), world, spot)
                if is_marked:
                    alike_at[id(spot)] = list(shadows.alike)
                if not shadows.alike:
                    break

    def _branch(self, meaning: _Meaning, world: Configuration, spot: Spot) -> None:
        word = meaning.word
        if meaning.arena is None:
            table = Table(Both(world, meaning.side.world), self._setups, self._pinned, self._reading_any)
            meaning.arena = Arena(table, Guide(world, self._random, self._made))
        meaning.branches += 1
        share = min(word.left, self._work // 6)
        with until_spent(share) as budget:
            first: Spot | None = meaning.arena.table.adopt(spot, budget)
            for _ in range(_GAMES_FROM_A_BRANCH):
                if first and word.record.wants("result"):
                    meaning.arena.compare_from(first, word.record, budget)
                first = meaning.arena.parted_mark()
        word.left -= share - budget.left
        if meaning.arena.telling and meaning.arena.best is word.record.best:
            word.telling = meaning.arena.table, meaning.arena.telling
