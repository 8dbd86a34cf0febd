"""Playing two versions side by side, through every position that the same moves reach in both."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache

from ruleslawyer import clock
from ruleslawyer.core.declarations import Move, Setup
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import Value
from ruleslawyer.equivalence.confirm import confirmed
from ruleslawyer.equivalence.positions import Meeting, Position, begin, meet
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.equivalence.sides import sides_of, stores_alike
from ruleslawyer.equivalence.starts import paired_starts
from ruleslawyer.equivalence.values import answer, paired_arguments
from ruleslawyer.equivalence.verdicts import Answer, Same, Unknown, Values, Verdict
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.limits import ONLY_SOME_POINTS, GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.explore import has_sound_types, is_large, too_many_states
from ruleslawyer.search.setup_tree import Budget

_STATES_FOR_A_START = 5
_FEWEST_TRIES = 10_000
_MOST_ARGUMENTS = 100_000


def differing_settings(pair: Both[Configuration]) -> set[str]:
    return {name for name, _ in pair.old.settings.items() ^ pair.new.settings.items()}


def unchanged_moves(pair: Both[Configuration]) -> frozenset[str]:
    """Those that read nothing in which two configurations of one scenario differ."""
    scenario = pair.new.scenario
    if pair.old.scenario is not scenario or pair.old.board is not pair.new.board:
        return frozenset()
    return _moves_without(scenario, frozenset(differing_settings(pair)))


@lru_cache(8)
def _moves_without(scenario: Scenario, names: frozenset[str]) -> frozenset[str]:
    return frozenset(move.name for move in scenario.all(Move) if not reads(scenario, move).names & names)


@mutable
class PlayWalk:
    """Breadth first, so that cases are shortest. Raises `GaveUp` when the budget is spent."""

    pair: Both[Configuration]
    budget: Budget
    unchanged: Collection[str] = ()
    """Moves and outcomes that do the same on both sides, given equal states."""
    is_wanted: Callable[[Position], bool] = lambda _: True
    is_billed: bool = True
    """Whether a position with many moves uses up more of the budget."""

    def __post_init__(self) -> None:
        self._sides = sides_of(self.pair)
        self.queue: list[Position] = []
        self._met: set[Hashable] = set()
        # What follows a move by itself may be other rules, which have changed.
        if any(world.scenario.flow for world in self.pair) or not stores_alike(self.pair):
            self.unchanged = ()

    def openings(self, starts: Iterable[Both[Choices]]) -> Iterator[Meeting]:
        for choices in starts:
            yield self._kept(begin(each(SeenGame, self._sides, choices), self.budget))

    def meetings(self) -> Iterator[Meeting]:
        """From where the openings have led."""
        for position in self.queue:
            self.budget.spend()
            for game in position.games if self.is_billed else ():
                game.bill(self.budget)
            is_same_start = position.games.old.game.choices == position.games.new.game.choices
            yield self._kept(meet(position, self.budget, self.unchanged if is_same_start else ()))

    def _kept(self, meeting: Meeting) -> Meeting:
        for position in meeting.onward:
            if (key := (position.games, position.states)) not in self._met and self.is_wanted(position):
                self._met.add(key)
                self.queue.append(position)
        return meeting


def compare_play(
    pair: Both[Configuration],
    setups: Both[Sequence[Setup]],
    max_states: int,
    *,
    figures: Sequence[Both[Query]] = (),
    has_unchanged_setups: bool = False,
    budget: Budget | None = None,
) -> Verdict:
    """With a shortest case. The `figures` read the state, and must agree in every position too.

    With a `budget`, the positions are gone through one by one until it is spent.
    """
    starts: list[Both[Choices]] = []
    tries = budget or Budget(max(_FEWEST_TRIES, max_states // _STATES_FOR_A_START))
    shortfall = ""
    try:
        starts.extend(paired_starts(pair, setups, tries.spend, unchanged=has_unchanged_setups))
    except clock.OutOfTime:
        raise
    except GaveUp as reason:
        shortfall = f"Not every setup could be listed. {reason}"
    walk = PlayWalk(pair, budget or Budget(max_states), unchanged_moves(pair), is_billed=budget is not None)
    try:
        meeting = next((each for each in walk.openings(starts) if each.differences), None)
        meeting = meeting or _first_difference(walk, figures, max_states, may_switch=not (budget or figures))
    except clock.OutOfTime:
        raise
    except GaveUp as reason:
        return Unknown(str(reason))
    if meeting:
        return confirmed(meeting.position.divergence(setups, meeting.differences[0]))
    if any(world.scenario.chooses_points for world in pair):
        return Unknown(ONLY_SOME_POINTS)
    return Unknown(shortfall) if shortfall else Same(have_met=bool(starts))


def figure_differences(queries: Both[Query], position: Position) -> Iterator[Values]:
    """Of something that reads the state, for each list of its arguments."""
    games, parameters = position.games, each(lambda query: query.parameters, queries)

    def given(query: Query, own: SeenGame, state: StateValues, arguments: tuple[Value, ...] | None) -> Answer | None:
        return None if arguments is None else answer(query, Case(own.game.world, own.game.choices, arguments), state)

    frames = each(lambda own: own.game.world.frame(choices=own.game.choices), games)
    for arguments in paired_arguments(parameters, frames, Budget(_MOST_ARGUMENTS)):
        if (answers := each(given, queries, games, position.states, arguments)).old != answers.new:
            yield Values(queries.new.owner, parameters, arguments, answers)


def _first_difference(
    walk: PlayWalk, figures: Sequence[Both[Query]], max_states: int, *, may_switch: bool
) -> Meeting | None:
    (old, new), firsts = walk.pair, list(walk.queue)
    may_switch &= not (old.scenario.flow or new.scenario.flow)
    for number, meeting in enumerate(walk.meetings(), start=1):
        meeting.differences += (each for queries in figures for each in figure_differences(queries, meeting.position))
        if meeting.differences:
            return meeting
        if len(walk.queue) > max_states:
            raise GaveUp(too_many_states(len(walk.queue), max_states))
        if may_switch and is_large(new, number, len(walk.queue) - number):
            from ruleslawyer.equivalence.bulk import are_alike, first_in_bulk

            if may_switch := has_sound_types(old) and are_alike(walk.pair):
                return first_in_bulk(firsts, unchanged_moves(walk.pair), max_states)
        clock.tick(None if number % 500 else f"{len(walk.queue):,} states")
    return None
