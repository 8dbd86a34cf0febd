"""Playing two versions side by side, to find for each edited move and outcome a position in which it differs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from ruleslawyer.checks.queries import value_query
from ruleslawyer.clock import OutOfTime
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import Value
from ruleslawyer.diff.changes import Both, Change, Contrast
from ruleslawyer.diff.contrasts import statement
from ruleslawyer.diff.formulas import paired_arguments
from ruleslawyer.diff.grafting import grafted, stores_alike
from ruleslawyer.diff.measures import answer
from ruleslawyer.diff.positions import Position, told
from ruleslawyer.diff.turns import first_states, meet
from ruleslawyer.diff.versions import NOTHING_IN_COMMON, Unlike, Versions, each, paired_starts
from ruleslawyer.diff.words import Chances, chances_json
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.names import call_text
from ruleslawyer.interpreter.play_parting import Side, sides_of
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import replay_play
from ruleslawyer.interpreter.values import variables_json
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget

QUICK_STATES = 1_000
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
class PlayComparison:
    """`prove` tries to show, without playing, that a move or an outcome is the same."""

    versions: Versions
    suspects: Suspects
    are_unchanged: Callable[[Sequence[d.Setup]], bool]
    prove: Callable[[str], bool]
    changes: dict[str, Change] = field(default_factory=dict)
    proved: set[str] = field(default_factory=set)
    doubts: list[str] = field(default_factory=list)
    """Why what has neither changed nor been proved is left open. With none, it is the same."""
    telling_worlds: list[Both[Configuration]] = field(default_factory=list)

    def __post_init__(self) -> None:
        def roots(scenario: Scenario) -> list[object]:
            playing = [rule for rule in scenario.declarations if isinstance(rule, d.State | d.Move | d.Outcome)]
            return [*playing, *(scenario.by_name[name] for name in self.suspects.figures)]

        self._needed = self.versions.reads(each(roots, self.versions.scenarios))
        self._setups: Both[Sequence[d.Setup]] = each(lambda read: read.setups, self._needed)
        self._unchanged = all(map(self.are_unchanged, self._setups))
        self._is_tried = self._has_begun = self._has_proved = False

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
            if self.changes and not self._has_begun:
                self._prove_what_is_left()
                raise GaveUp("The two versions have no position in common in which to compare it.")
        except GaveUp as reason:
            self.doubts.append(str(reason))

    def _compare(self, pair: Both[Configuration], budget: Budget) -> None:
        doubt = ""
        for attempt in (partial(self._list, pair, budget), partial(self._search, pair)):
            try:
                attempt()
            except OutOfTime:
                raise
            except GaveUp as reason:
                doubt = str(reason)
            else:
                return
        self.doubts.append(doubt)

    def _list(self, pair: Both[Configuration], budget: Budget) -> None:
        """Where a change parts the versions for good, the rules that are left are compared beyond it too."""
        self._walk(pair, budget)
        passed: list[str] = []
        with suppress(Unlike):
            while self.left and passed != self._changed_rules:
                passed = self._changed_rules
                self.versions.require_alike(pair, self._setups)
                self._walk(self._beyond(pair), budget, is_beyond=True)

    @property
    def _changed_rules(self) -> list[str]:
        return [name for name in self.changes if name in self.suspects.rules]

    def _beyond(self, pair: Both[Configuration]) -> Both[Configuration]:
        """The old version with the changes so far, and with the new ranges of the state, which those may need."""
        states = [name for name in self.suspects.rules if isinstance(self.versions.declared(name).new, d.State)]
        return Both(grafted(pair, {*self._changed_rules, *states}), pair.new)

    def _prove_what_is_left(self) -> None:
        if not self._has_proved:
            self._has_proved = True
            self.proved.update(filter(self.prove, self.left))

    def _search(self, pair: Both[Configuration]) -> None:
        """Each change that is found is copied into the old version, so that the next search gets past it."""
        from ruleslawyer.search.difference import first_difference

        self._prove_what_is_left()
        most, is_beyond = self.versions.options.max_states, False
        try:
            while left := self.left:
                if set(left) & set(self.suspects.figures):
                    raise Unlike
                self.versions.require_alike(pair, self._setups)
                mended = self._beyond(pair).old if is_beyond else grafted(pair, self._changed_rules)
                case = first_difference(pair.new, mended, self._setups.new, self._setups.old, most)
                if case is None:
                    self._has_begun = True
                    return
                self._walk(pair, Budget(most), case)
                if self.left == left and is_beyond:
                    self._walk(Both(mended, pair.new), Budget(most), case, is_beyond=True)
                if self.left == left:
                    if is_beyond or not self._changed_rules:
                        raise Unlike
                    is_beyond = True
        except Unlike:
            self._walk(pair, Budget(max(1, most // _STATES_A_STEP)))

    def _walk(
        self, pair: Both[Configuration], budget: Budget, along: Case | None = None, *, is_beyond: bool = False
    ) -> None:
        """Breadth first, over the positions that the same moves reach in both; or only those `along` a case."""
        sides, is_alike = Both(*sides_of(*pair)), stores_alike(pair)
        made = None if along is None else replay_play(pair.new, self._setups.new, along.choices, along.trace or ()).made
        queue = list(self._first_positions(pair, sides, budget, along))
        seen = {(position.games, position.states) for position in queue}
        for position in queue:
            if not self.left:
                return
            budget.spend()
            games, self._has_begun = position.games, True
            is_same_start = is_alike and games.old.choices == games.new.choices
            meeting = meet(sides, games, position.states, self.suspects.rules, is_alike=is_same_start)
            for name, contrasts in meeting.differences.items():
                self._note(name, contrasts, position, is_beyond)
            for name in self._worth_working_out(meeting.differences):
                self._note(name, list(self._figure_contrasts(name, position)), position, is_beyond)
            for played, after in meeting.onward:
                is_wanted = made is None or [m.after for m in made[position.depth :][:1]] == [after.new]
                if is_wanted and (position.games, after) not in seen:
                    seen.add((position.games, after))
                    queue.append(Position(position.games, after, position.depth + 1, played, position))

    def _first_positions(
        self, pair: Both[Configuration], sides: Both[Side], budget: Budget, along: Case | None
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

    def _worth_working_out(self, differing: Iterable[str]) -> list[str]:
        """The figures, and the helpers of the rules that differ in a position."""
        rules = [(s, s.by_name[name]) for name in differing for s in self.versions.scenarios if name in s.by_name]
        used = {name for scenario, rule in rules for name in reads(scenario, rule).names}
        helpers = [name for name in self.suspects.helpers if name in used]
        return [name for name in (*self.suspects.figures, *helpers) if name not in self.changes]

    def _figure_contrasts(self, name: str, position: Position) -> Iterator[Contrast]:
        declared, pair = self.versions.declared(name), each(lambda game: game.world, position.games)
        queries = each(value_query, self.versions.scenarios, declared)

        def chances(query: Query, game: Game, state: StateValues, given: tuple[Value, ...] | None) -> Chances | None:
            found = None if given is None else answer(query, Case(game.world, game.choices, given), state)
            return found.chances if found else None

        parameters = each(lambda query: query.parameters, queries)
        for arguments in paired_arguments(parameters, each(Configuration.frame, pair), Budget(_MOST_ARGUMENTS)):
            if (odds := each(chances, queries, position.games, position.states, arguments)).old != odds.new:
                side = 0 if arguments.new is None else 1
                given = arguments[side] or ()
                text = statement(odds, call_text(name, parameters[side], given, pair[side]))
                values = variables_json(dict(zip(parameters[side], given, strict=True)), pair[side])
                yield Contrast(text, values, *map(chances_json, odds))

    def _note(self, name: str, contrasts: Sequence[Contrast], position: Position, is_beyond: bool = False) -> None:
        if contrasts and name not in self.changes:
            change = told(self.versions.declared(name), contrasts, position, self._setups)
            self.changes[name] = replace(change, old_witness=None, is_beyond=True) if is_beyond else change
            self.telling_worlds.append(each(lambda game: game.world, position.games))
