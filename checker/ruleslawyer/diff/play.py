"""Playing two versions side by side, to find for each edited move and outcome a position in which it differs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace
from functools import cached_property, partial
from typing import NamedTuple

from ruleslawyer.checks.queries import value_query
from ruleslawyer.clock import OutOfTime
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.changes import Change
from ruleslawyer.diff.grafting import grafted
from ruleslawyer.diff.positions import told
from ruleslawyer.diff.versions import NOTHING_IN_COMMON, Versions
from ruleslawyer.equivalence.effort import Unlike
from ruleslawyer.equivalence.play import PlayWalk, compare_play, figure_differences
from ruleslawyer.equivalence.positions import Meeting, Position
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.starts import paired_starts, require_alike
from ruleslawyer.equivalence.verdicts import Begins, Difference, Divergence, Effect, Offer, Standing, Unknown
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import replay_play
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget

QUICK_STATES = 1_000
"""So many are gone through one by one first, since that looks for all the differences at once."""
_MOST_DOUBTS = 3
_STATES_A_STEP = 50
"""A step side by side costs about as much as searching this many states."""


class Suspects(NamedTuple):
    rules: Sequence[str]
    """The state, moves and outcomes that an edit may have touched."""
    helpers: Sequence[str]
    """Such defs that read state and that play uses. They matter only where a move or an outcome differs."""
    figures: Sequence[str]
    """Such defs and `odds` that play does not use. They matter in every position."""


@mutable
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

    @cached_property
    def _followed_twice(self) -> set[str]:
        """The suspects, and moves that may throw other dice for the same odds: each side needs its own rolls."""
        rewritten = {
            new.name
            for old, new in map(self.versions.declared, self.versions.scenarios.new.by_name)
            if isinstance(old, d.Def | d.Table) and isinstance(new, d.Def | d.Table)
            if (old.rolls or new.rolls) and old.extent.text != new.extent.text
        }
        moves = ((side, move) for side in self.versions.scenarios for move in side.all(d.Move))
        return {*self.suspects.rules, *(move.name for side, move in moves if reads(side, move).names & rewritten)}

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
                require_alike(pair, self._setups)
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
        self._prove_what_is_left()
        most, is_beyond = self.versions.options.max_states, False
        try:
            while left := self.left:
                if set(left) & set(self.suspects.figures):
                    raise Unlike
                mended = self._beyond(pair).old if is_beyond else grafted(pair, self._changed_rules)
                verdict = compare_play(Both(mended, pair.new), self._setups, most, has_unchanged_setups=self._unchanged)
                if isinstance(verdict, Unknown):
                    raise GaveUp(verdict.reason)
                if not isinstance(verdict, Divergence):
                    self._has_begun = True
                    return
                case = verdict.cases.new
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
        made = None if along is None else replay_play(pair.new, self._setups.new, along.choices, along.trace or ()).made

        def is_wanted(position: Position) -> bool:
            steps = () if made is None else made[position.depth - 1 : position.depth]
            return made is None or not position.depth or [step.after for step in steps] == [position.states.new]

        walk = PlayWalk(pair, budget, pair.new.scenario.by_name.keys() - self._followed_twice, is_wanted, False)
        for meeting in walk.openings(self._starts(pair, budget, along)):
            self._note_all(meeting, is_beyond=False)
            if not self.left:
                return
        for meeting in walk.meetings():
            self._has_begun = True
            for name in self._worth_working_out(self._note_all(meeting, is_beyond=is_beyond)):
                queries = each(value_query, self.versions.scenarios, self.versions.declared(name))
                self._note(name, list(figure_differences(queries, meeting.position)), meeting.position, is_beyond)
            if not self.left:
                return

    def _starts(self, pair: Both[Configuration], budget: Budget, along: Case | None) -> Iterator[Both[Choices]]:
        for choices in paired_starts(pair, self._setups, budget.spend, unchanged=self._unchanged):
            self._is_tried = True
            if along is None or along.choices.items() <= choices.new.items():
                yield choices

    def _worth_working_out(self, differing: Iterable[str]) -> list[str]:
        """The figures, and the helpers of the rules that differ in a position."""
        rules = [(s, s.by_name[name]) for name in differing for s in self.versions.scenarios if name in s.by_name]
        used = {name for scenario, rule in rules for name in reads(scenario, rule).names}
        helpers = [name for name in self.suspects.helpers if name in used]
        return [name for name in (*self.suspects.figures, *helpers) if name not in self.changes]

    def _note_all(self, meeting: Meeting, *, is_beyond: bool) -> list[str]:
        """Returns the rules that differ."""
        by_rule: dict[str, list[Difference]] = {}
        for difference in meeting.differences:
            by_rule.setdefault(_rule_of(difference), []).append(difference)
        for name, differences in by_rule.items():
            self._note(name, differences, meeting.position, is_beyond)
        return list(by_rule)

    def _note(self, name: str, differences: Sequence[Difference], position: Position, is_beyond: bool) -> None:
        if differences and name not in self.changes:
            change = told(name, self.versions.declared(name), differences, position, self._setups)
            self.changes[name] = replace(change, old_witness=None, is_beyond=True) if is_beyond else change
            self.telling_worlds.append(each(lambda game: game.side.world, position.games))


def _rule_of(difference: Difference) -> str:
    match difference:
        case Standing(element):
            return element.name
        case Begins(failures):
            return next(failure.subject for failure in failures if failure)
    assert isinstance(difference, Offer | Effect) and difference.call is not None
    return difference.call.name
