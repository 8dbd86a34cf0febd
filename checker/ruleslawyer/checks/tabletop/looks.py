"""The pieces of work that look at play: a first look, and then more games, a ladder of whole searches, and proofs."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from random import Random

from ruleslawyer import clock
from ruleslawyer.checks.context import CheckContext
from ruleslawyer.checks.tabletop.family import WORK_OF_A_START, Family
from ruleslawyer.checks.tabletop.findings import finding_of
from ruleslawyer.checks.tabletop.notes import Found, Later, Notes
from ruleslawyer.checks.tabletop.questions import PREMISE, questions_of
from ruleslawyer.english import counted
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.points import in_haste
from ruleslawyer.interpreter.questions import Case, Goal, Played
from ruleslawyer.limits import DEFAULT_MAX_STATES, GaveUp
from ruleslawyer.search.starts import listed_starts
from ruleslawyer.search.tabletop.following import Follower
from ruleslawyer.search.tabletop.guided import GuidedGames
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.shrinking import Shrinker
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.search.tabletop.whole import Standing, WholeSearch

# Work is counted in about tenths of a microsecond.
_FIRST_SEARCH = 3_000_000
_FIRST_GAMES = 3_000_000
_LADDER = 10_000_000
_LADDER_WITHOUT_PIECES = 200_000_000
_GAMES = 6_000_000
_SEARCH_OF_SETUPS = 5_000_000
_WORK_OF_A_CONFIGURATION = 30_000
_WORK_OF_GIVING_UP = 500_000
_BATCHES = 2
_CONFIGURATIONS_A_BATCH = 3
_GAMES_A_CONFIGURATION = 100
_MOST_OVERTIME, _MOST_OVERTIME_WITH_POINTS = 6, 12
"""Long games may take this many times their work, to reach that number."""
_SHARE_OF_SETUPS = 5
_STATES_OF_AN_ORDER = 150
_MAY_GIVE_WAY = ("no-time-limit", "blocked-setup")
"""A later look may find something graver, so these are not shown early."""


def first_look(context: CheckContext) -> None:
    look = _Look(context, Notes())
    look.do(lambda: look.climb(_FIRST_SEARCH))
    if not look.notes.is_whole:
        look.do(look.first_games)
    notes = look.finish()
    if not (notes.is_whole or notes.is_out_of_time):
        context.later = (
            Later("ladder", 0, notes),
            *[Later("proofs", 0, notes)] * (context.options.engine != "explore"),
            *(Later("games", number, notes) for number in range(_BATCHES)),
        )


def later_look(context: CheckContext, later: Later) -> None:
    look = _Look(context, later.first)
    flow = context.scenario.flow
    if later.work == "ladder":
        look.do(lambda: look.climb(_LADDER if flow and flow.pieces else _LADDER_WITHOUT_PIECES))
    else:
        look.do(look.prove if later.work == "proofs" else lambda: look.more_games(later.number))
    look.finish()


class _Look:
    def __init__(self, context: CheckContext, first: Notes) -> None:
        self._context, self._first, self.notes = context, first, Notes()
        self._questions = questions_of(context.scenario)
        self._family = Family(self._questions.needed, context.pins)
        self._effort = max(1.0, context.options.max_states / DEFAULT_MAX_STATES)
        self._seen = set(first.seen)
        self._never_completed: dict[str, Case] = {}
        self._cases: dict[Goal, tuple[Case, tuple[Played, ...], bool]] = {}

    def do(self, work: Callable[[], None]) -> None:
        try:
            work()
        except GaveUp as reason:
            self.notes = replace(self.notes, obstacle=str(reason), is_out_of_time=isinstance(reason, clock.OutOfTime))

    def climb(self, work: int) -> None:
        """Searches every game of each size in turn, until the work runs out."""
        budget, sizes = Budget(int(work * self._effort)), self._first.sizes
        for rung in islice(self._family.ladder(), len(sizes), None):
            if not all(self._search(world, budget) for world in self._family.worlds(rung)):
                return
            sizes += (tuple(rung.items()),)
            self.notes = replace(self.notes, sizes=sizes)
        self.notes = replace(self.notes, is_whole=not (self.notes.chose_a_point or self._first.chose_a_point))

    def _search(self, world: Configuration, budget: Budget) -> bool:
        if world.open_params:
            raise GaveUp("Real numbers cannot be tried one by one.")
        if budget.is_spent:
            return False
        lookout = Lookout(self._questions.probes, self._known(only_least=True))
        starts, shortfall = self._starts(world, budget)
        try:
            is_whole = WholeSearch(starts, lookout).run(budget, self._context.options.max_states)
        finally:
            self._collect(lookout, is_least=True)
            self.notes = replace(
                self.notes, left_an_order_open=self.notes.left_an_order_open or lookout.left_an_order_open
            )
            self.notes = replace(self.notes, chose_a_point=self.notes.chose_a_point or lookout.chose_a_point)
            world.memo.clear()
        return is_whole and not shortfall

    def _starts(self, world: Configuration, budget: Budget) -> tuple[list[Standing], str]:
        choices, shortfall = listed_starts(world, self._family.setups, max(1, budget.left // WORK_OF_A_START))
        budget.spend(_WORK_OF_A_CONFIGURATION)
        starts: list[Standing] = []
        for each in choices:
            if budget.is_spent:
                return starts, "There are too many setups."
            budget.watch(game := FlowGame(world, each))
            starts.append((game.first, Trail(game)))
        return starts, shortfall

    def first_games(self) -> None:
        random, family = Random(0), self._family
        largest, smallest = family.largest(), family.smallest()
        self._play(family.drawn(largest, random, is_first=True), _FIRST_GAMES // 2, random, is_full_size=True)
        self._play(family.drawn(smallest, random, is_first=True), _FIRST_GAMES // 2, random, smallest == largest)

    def more_games(self, batch: int) -> None:
        """At full size; at small sizes, where the same work goes further; and at any."""
        random, family = Random(batch + 1), self._family
        count, largest = _CONFIGURATIONS_A_BATCH * int(self._effort**0.5), family.largest()
        for number in range(count):
            sizes = (largest, family.small(random), family.small(random) if batch else {})[number % 3]
            world = family.drawn(sizes, random, is_first=number % 3 == batch) or family.drawn(largest, random)
            is_full_size = bool(world and all(world.settings[name] == size for name, size in largest.items()))
            overtime = _MOST_OVERTIME_WITH_POINTS if self._context.scenario.chooses_points else _MOST_OVERTIME
            self._play(world, int(_GAMES * self._effort / count), random, is_full_size, overtime)

    def _play(
        self, world: Configuration | None, work: int, random: Random, is_full_size: bool, overtime: int = 1
    ) -> None:
        if world is None:
            return
        lookout = Lookout(self._questions.probes, self._known(only_least=False), _STATES_OF_AN_ORDER)
        budget = Budget(work * overtime)
        games = GuidedGames(world, self._family.starter(world, random, budget), lookout, random)
        try:
            with in_haste(world):
                with self._going_on(budget):
                    games.try_setups(Budget(work * overtime // _SHARE_OF_SETUPS))
                spare = work * (overtime - 1)
                while not budget.is_spent and (games.games < _GAMES_A_CONFIGURATION or budget.left > spare):
                    clock.tick(None if games.games % 50 else counted(self.notes.games + games.games, "game"))
                    with self._going_on(budget):
                        if not games.play(budget):
                            break
        finally:
            self._collect(lookout, is_least=False)
            self.notes = replace(self.notes, games=self.notes.games + games.games * is_full_size)

    @contextmanager
    def _going_on(self, budget: Budget) -> Iterator[None]:
        """A game that is too hard to follow is left, and the others are still played."""
        try:
            yield
        except clock.OutOfTime:
            raise
        except GaveUp as reason:
            budget.spend(_WORK_OF_GIVING_UP)
            self.notes = replace(self.notes, obstacle=str(reason))

    def prove(self) -> None:
        from ruleslawyer.checks.tabletop.proofs import proved_goals

        self.notes = replace(self.notes, proved=proved_goals(self._family, self._questions, self._first, self._effort))

    def _known(self, *, only_least: bool) -> Collection[Goal]:
        earlier = [found.goal for found in self._first.found if found.is_least or not only_least]
        return {*self._seen, *earlier, *(goal for goal, held in self._cases.items() if held[2])}

    def _collect(self, lookout: Lookout, *, is_least: bool) -> None:
        self._seen.update(("happens", name) for name in lookout.happened)
        self._seen.update(("completes", setup) for setup in lookout.completed)
        known = self._known(only_least=is_least)
        for goal, case in lookout.found.items():
            if goal in known or (goal[0] == "probe-fault" and goal[1].partition(" ")[0].endswith(PREMISE)):
                continue
            if goal in self._questions.expected:
                self._seen.add(goal)
            elif goal not in self._cases or self._size(case) < self._size(self._cases[goal][0]):
                self._cases[goal] = case, lookout.loops.get(goal, ()), is_least
        for goal, case in lookout.found.items():
            if goal[0] == "blocked-setup" and goal[1] not in lookout.completed:
                self._never_completed.setdefault(goal[1], case)

    def _impossibility(self, setup: str, *cases: Case) -> Iterator[Found]:
        """A setup is impossible in a configuration if every way stops there, and for no other fault."""
        for case in cases:
            lookout, budget = Lookout({}), Budget(_SEARCH_OF_SETUPS)
            starts, shortfall = self._starts(case.world, budget)
            search = WholeSearch(starts, lookout, until=setup)
            is_whole = search.run(budget, self._context.options.max_states) and not (shortfall or lookout.chose_a_point)
            if is_whole and all(kind in ("blocked-setup", "undecided") for kind, _ in lookout.found):
                goal = "impossible-setup", setup
                yield Found(goal, finding_of(goal, case, (), self._questions), self._size(case), is_least=True)
                return

    def _size(self, case: Case) -> tuple[int, ...]:
        """A board that the writer drew is easier to recognise than a generated one."""
        pieces = sum(case.world.settings[name] for name in self._family.sizes)
        return bool(case.world.board and case.world.board.generated), pieces, len(case.trace or ())

    def finish(self) -> Notes:
        found: list[Found] = []
        for goal, (case, loop, is_least) in self._cases.items():
            with suppress(GaveUp):
                shrinker = Shrinker(Follower(goal, self._questions.probes), self._family.least, self._family.resized)
                if not is_least and (shown := shrinker.shrunk(case)):
                    case, loop, _ = shown
            if goal[0] == "blocked-setup" and (stuck := self._never_completed.get(goal[1])):
                with suppress(GaveUp):
                    found += self._impossibility(goal[1], *[case] * (case.world is not stuck.world), stuck)
            # What was found is worth replaying, even if the time has run out. What is too hard to replay is not shown.
            with clock.running(None), suppress(GaveUp):
                found.append(Found(goal, finding_of(goal, case, loop, self._questions), self._size(case), is_least))
        notes = replace(self.notes, found=tuple(found), seen=frozenset(self._seen), is_sampled=self._family.is_sampled)
        self._context.play, self._context.involves_play = notes, True
        self._context.findings += [each.finding for each in found if each.goal[0] not in _MAY_GIVE_WAY]
        return notes
