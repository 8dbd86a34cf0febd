"""Playing two versions side by side, to find for each edited move and outcome a position in which it differs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ruleslawyer.checks.queries import value_query
from ruleslawyer.clock import OutOfTime
from ruleslawyer.compare.changes import Both, Change, Contrast
from ruleslawyer.compare.contrasts import statement
from ruleslawyer.compare.formulas import paired_arguments
from ruleslawyer.compare.grafting import grafted, stores_alike
from ruleslawyer.compare.measures import answer
from ruleslawyer.compare.positions import Position, told
from ruleslawyer.compare.turns import first_states, meet
from ruleslawyer.compare.versions import NOTHING_IN_COMMON, Unlike, Versions, each, paired_starts
from ruleslawyer.compare.words import Chances, chances_json
from ruleslawyer.limits import GaveUp
from ruleslawyer.model import declarations as d
from ruleslawyer.model.reads import reads
from ruleslawyer.model.types import Value
from ruleslawyer.runtime.game import Game
from ruleslawyer.runtime.play_parting import Side
from ruleslawyer.runtime.questions import Case, Query
from ruleslawyer.runtime.replay import replay_play
from ruleslawyer.runtime.values import variables_json
from ruleslawyer.runtime.witness import call_text
from ruleslawyer.runtime.world import StateValues, World
from ruleslawyer.search.setup_tree import Budget

QUICK_STATES = 4_000
"""So many are gone through one by one first, since that looks for all the differences at once."""
_MOST_DOUBTS = 3
_STATES_A_STEP = 50
"""A step side by side costs about as much as searching this many states."""
_MOST_ARGUMENTS = 100_000


class Suspects(NamedTuple):
    rules: Sequence[str]
    """The state, moves and outcomes that an edit may have touched."""
    helpers: Sequence[str]
    """Such defs that read state and that play uses. They matter only where a move or an outcome differs."""
    figures: Sequence[str]
    """Such defs and `odds` that play does not use. They matter in every position."""


@dataclass
class PlayHunt:
    """`prove` tries to show, without playing, that a move or an outcome is the same."""

    versions: Versions
    suspects: Suspects
    are_unchanged: Callable[[Sequence[d.Setup]], bool]
    prove: Callable[[str], bool]
    changes: dict[str, Change] = field(default_factory=dict)
    proved: set[str] = field(default_factory=set)
    doubts: list[str] = field(default_factory=list)
    """Why what has neither changed nor been proved is left open. With none, it is the same."""
    telling_worlds: list[Both[World]] = field(default_factory=list)

    def __post_init__(self) -> None:
        def roots(side: int) -> list[object]:
            scenario = self.versions.scenarios[side]
            playing = [each for each in scenario.declarations if isinstance(each, d.State | d.Move | d.Outcome)]
            return [*playing, *(scenario.by_name[name] for name in self.suspects.figures)]

        self._needed = self.versions.reads(Both(roots(0), roots(1)))
        self._setups: Both[Sequence[d.Setup]] = each(lambda read: read.setups, self._needed)
        self._unchanged = all(map(self.are_unchanged, self._setups))
        self._is_tried = self._has_proved = False

    @property
    def left(self) -> list[str]:
        every = (*self.suspects.rules, *self.suspects.figures)
        return [name for name in every if name not in self.changes and name not in self.proved]

    def run(self) -> None:
        budget = Budget(min(QUICK_STATES, self.versions.options.max_states))
        try:
            for pair in self.versions.closed_worlds(self._needed):
                self._compare(pair, budget)
                if not self.left or len(self.doubts) == _MOST_DOUBTS:
                    return
            if not (self._is_tried or self._unchanged or self.doubts):
                raise GaveUp(NOTHING_IN_COMMON)
        except GaveUp as reason:
            self.doubts.append(str(reason))

    def _compare(self, pair: Both[World], budget: Budget) -> None:
        doubt = ""
        for attempt in (partial(self._walk, pair, budget), partial(self._search, pair)):
            try:
                attempt()
            except OutOfTime:
                raise
            except GaveUp as reason:
                doubt = str(reason)
            else:
                return
        self.doubts.append(doubt)

    def _search(self, pair: Both[World]) -> None:
        """Each change that is found is copied into the old version, so that the next search gets past it."""
        from ruleslawyer.search.difference import first_difference

        if not self._has_proved:
            self._has_proved = True
            self.proved.update(filter(self.prove, self.left))
        most = self.versions.options.max_states
        try:
            while left := self.left:
                if set(left) & set(self.suspects.figures):
                    raise Unlike
                self.versions.require_alike(pair, self._setups)
                mended = grafted(pair, [name for name in self.changes if name in self.suspects.rules])
                case = first_difference(pair.new, mended, self._setups.new, self._setups.old, most)
                if case is None:
                    return
                self._walk(pair, Budget(most), case)
                if self.left == left:
                    raise Unlike
        except Unlike:
            self._walk(pair, Budget(max(1, most // _STATES_A_STEP)))

    def _walk(self, pair: Both[World], budget: Budget, along: Case | None = None) -> None:
        """Breadth first, over the positions that the same moves reach in both; or only those `along` a case."""
        sides, is_alike = Both(Side(pair.old, pair.new), Side(pair.new, pair.old)), stores_alike(pair)
        made = None if along is None else replay_play(pair.new, self._setups.new, along.choices, along.trace or ()).made
        queue = list(self._first_positions(pair, sides, budget, along))
        seen = {(position.games, position.states) for position in queue}
        for position in queue:
            if not self.left:
                return
            budget.spend()
            meeting = meet(
                sides,
                position.games,
                position.states,
                self.suspects.rules,
                is_alike=is_alike and position.games.old.choices == position.games.new.choices,
            )
            for name, contrasts in meeting.differences.items():
                self._note(name, contrasts, position)
            for name in (*self.suspects.figures, *(self.suspects.helpers if meeting.differences else ())):
                if name not in self.changes and (
                    name in self.suspects.figures or self._is_used(name, meeting.differences)
                ):
                    self._note(name, list(self._figure_contrasts(name, position)), position)
            for played, after in meeting.onward:
                is_wanted = made is None or [m.after for m in made[position.depth :][:1]] == [after.new]
                if is_wanted and (position.games, after) not in seen:
                    seen.add((position.games, after))
                    queue.append(Position(position.games, after, position.depth + 1, played, position))

    def _first_positions(
        self, pair: Both[World], sides: Both[Side], budget: Budget, along: Case | None
    ) -> Iterator[Position]:
        for choices in paired_starts(pair, self._setups, budget.spend, unchanged=self._unchanged):
            self._is_tried = True
            if along is None or along.choices.items() <= choices.new.items():
                games = each(Game, pair, choices)
                states, differences = first_states(sides, games)
                for name, text in differences.items():
                    self._note(name, [Contrast(text, {}, None, None)], Position(games, Both((), ())))
                if states:
                    yield Position(games, states)
                if not self.left:
                    return

    def _is_used(self, helper: str, users: Iterable[str]) -> bool:
        declared = [(s, s.by_name[user]) for user in users for s in self.versions.scenarios if user in s.by_name]
        return any(helper in reads(scenario, user).names for scenario, user in declared)

    def _figure_contrasts(self, name: str, position: Position) -> Iterator[Contrast]:
        declared, pair = self.versions.declared(name), each(lambda game: game.world, position.games)
        queries = each(value_query, self.versions.scenarios, declared)

        def chances(query: Query, game: Game, state: StateValues, given: tuple[Value, ...] | None) -> Chances | None:
            found = None if given is None else answer(query, Case(game.world, game.choices, given), state)
            return found.chances if found else None

        parameters = each(lambda query: query.parameters, queries)
        for arguments in paired_arguments(parameters, each(World.frame, pair), Budget(_MOST_ARGUMENTS)):
            if (odds := each(chances, queries, position.games, position.states, arguments)).old != odds.new:
                side = 0 if arguments.new is None else 1
                given = arguments[side] or ()
                text = statement(odds, call_text(name, parameters[side], given, pair[side]))
                values = variables_json(dict(zip(parameters[side], given, strict=True)), pair[side])
                yield Contrast(text, values, *map(chances_json, odds))

    def _note(self, name: str, contrasts: Sequence[Contrast], position: Position) -> None:
        if contrasts and name not in self.changes:
            self.changes[name] = told(self.versions.declared(name), contrasts, position, self._setups)
            self.telling_worlds.append(each(lambda game: game.world, position.games))
