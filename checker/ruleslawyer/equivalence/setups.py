"""Going through two versions of a setup side by side, to the first step at which they part."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Choose, Record
from ruleslawyer.core.types import Value
from ruleslawyer.equivalence.effort import Effort, Pairs, Unlike, closed_like, in_turn
from ruleslawyer.equivalence.seen import Both, Element, Failure, Seen, each, family, seen, stored
from ruleslawyer.equivalence.starts import paired_starts, require_alike, slot_types
from ruleslawyer.equivalence.verdicts import (
    Choice,
    Difference,
    Divergence,
    Due,
    Fate,
    NextStep,
    Same,
    Skipped,
    Standing,
    Verdict,
)
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import completed_choices, replay_setups
from ruleslawyer.interpreter.setups import Stage, Step, following
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import DoesNotReplay, Fault

QUICK_CASES = 10_000

Offers: TypeAlias = Callable[[Step], list[tuple[Value, ...]]]
"""The values to try at a step."""


@mutable
class SetupComparison:
    """Of the last of the `setups`. The others are followed wherever both sides allow: they get their own verdicts."""

    pairs: Pairs
    setups: Both[Sequence[Setup]]
    effort: Effort
    has_unchanged_start: bool = False

    def __post_init__(self) -> None:
        self._earlier: Both[Sequence[Setup]] = each(lambda own: own[:-1], self.setups)
        self._last: Both[Setup] = each(lambda own: own[-1], self.setups)

    def run(self) -> Verdict:
        return in_turn(self.effort, QUICK_CASES, self._list, self.solve)

    def _list(self, budget: Budget) -> Verdict:
        have_met = self.has_unchanged_start
        for pair in self.pairs(False):
            for before in paired_starts(pair, self._earlier, budget.spend, unchanged=self.has_unchanged_start):
                have_met = True
                if divergence := self._first(pair, before, partial(_every_offer, budget)):
                    return divergence
        return Same(have_met=have_met)

    def solve(self) -> Verdict:
        from ruleslawyer.solver.engine import Solver

        for pair in self.pairs(True):
            self._require_alike(pair)
            is_sure = True
            for case in Solver(self.effort.effort).setup_differences(
                pair.new, self.setups.new, pair.old, self.setups.old
            ):
                if divergence := self.along(closed_like(pair.old, case.world), case.choices):
                    return divergence
                is_sure = False
            if not is_sure and self.has_unchanged_start:
                raise GaveUp("The two versions take their steps in ways too unlike to be compared in full.")
            if not is_sure:
                raise GaveUp("It follows a setup that differs too, and has too many cases to try.")
        return Same()

    def _require_alike(self, pair: Both[Configuration]) -> None:
        require_alike(pair, self._earlier)
        old, new = each(lambda own, world: slot_types(own, world.scenario), self.setups, pair)
        players = {family(world.scenario.players) for world in pair if world.scenario.players}
        if len(players) > 1 or any([*map(family, old[name])] != [*map(family, new[name])] for name in old.keys() & new):
            raise Unlike

    def along(self, pair: Both[Configuration], choices: Choices) -> Divergence | None:
        """Where the sides part, if they do on the way through these choices."""
        try:
            before = each(completed_choices, pair, self._earlier, Both(choices, choices))
        except DoesNotReplay:
            return None
        return self._first(pair, before, partial(_proposed, choices))

    def _first(self, pair: Both[Configuration], before: Both[Choices], offers: Offers) -> Divergence | None:
        stages = each(lambda *replayed: replay_setups(*replayed).end, pair, self.setups, before)
        for shared, difference in self._differences(pair, stages, before, offers):
            return Divergence(each(Case, pair, shared), self.setups, difference)
        return None

    def _differences(
        self, pair: Both[Configuration], stages: Both[Stage | Fault], shared: Both[Choices], offers: Offers
    ) -> Iterator[tuple[Both[Choices], Difference]]:
        old, new = stages
        dues = each(due, stages)
        if worked_out := self._worked_out(pair, stages):
            yield shared, worked_out
        elif dues.old != dues.new:
            yield shared, NextStep(dues, each(lambda at: Failure.of(at) if isinstance(at, Fault) else None, stages))
        elif isinstance(old, Step) and isinstance(new, Step) and dues.new.kind != "fault":
            steps, onward = Both(old, new), []
            offered = each(partial(_by_names, offers), steps)
            # Choosing nothing, by `if possible`, differs whenever something else does, and says less.
            for names in sorted(offered.new | offered.old, key=lambda names: set(names) == {None}):
                values = each(partial(_values, names), steps, offered)
                fates = each(_fate, steps, values, Both(names in offered.old, names in offered.new))
                if fates.old != fates.new:
                    side = 0 if values.new is None else 1
                    yield shared, Choice(steps[side], values[side] or (), fates)
                elif fates.new not in ("forbidden", "faulty", 0):
                    onward.append(values)
            for values in onward:
                yield from self._differences(
                    pair, each(following, steps, values), each(Step.filled, steps, values), offers
                )

    def _worked_out(self, pair: Both[Configuration], stages: Both[Stage | Fault]) -> Difference | None:
        """How they differ in what takes neither a choice nor dice."""
        if isinstance(stages.old, Fault) or isinstance(stages.new, Fault):
            return None
        choices = Both(stages.old.choices, stages.new.choices)
        skipped = each(lambda setup, own: (setup.name, ()) in own, self._last, choices)
        if skipped.old != skipped.new:
            return Skipped(self._last.new.name, skipped, any(isinstance(node, Choose) for node in walk(self._last)))
        old, new = each(_records, self._last, choices, pair)
        differing = (name for name in new if old.get(name, new[name]) != new[name])
        return next((Standing(Element(name), Both(old[name], new[name])) for name in differing), None)


def due(stage: Stage | Fault) -> Due:
    if not isinstance(stage, Step):
        return Due("fault" if isinstance(stage, Fault) else "done")
    world = stage.frame.world
    try:
        elements = tuple(_element(stage, *blank.slot) for blank in stage.blanks)
        if not isinstance(stage.line, Choose):
            return Due("roll", elements)
        if isinstance(stage.line.chooser, str):
            return Due(stage.line.chooser, elements)
        assert world.scenario.players is not None
        return Due("player", elements, seen(stage.chooser(), world.scenario.players, world))
    except Fault:
        return Due("fault")


def _element(step: Step, name: str, indexes: tuple[Value, ...]) -> Element:
    world, key = step.frame.world, ("slot types", step.setup.name)
    if key not in world.memo:
        world.memo[key] = slot_types([step.setup], world.scenario)
    return Element(name, tuple(seen(*typed, world) for typed in zip(indexes, world.memo[key][name], strict=False)))


def _records(setup: Setup, choices: Choices, world: Configuration) -> dict[str, Seen]:
    variables = [step.variable for step in setup.steps if isinstance(step, Record)]
    return {v.name: seen(choices[v.name, ()], v.type, world) for v in variables if (v.name, ()) in choices}


def _every_offer(budget: Budget, step: Step) -> list[tuple[Value, ...]]:
    every = step.legal(budget.spend) if isinstance(step.line, Choose) else step.rolls()
    found = [values.tried if isinstance(values, Fault) else values for values in every]
    budget.spend()
    return [values for values in found if len(values) == len(step.blanks)]


def _proposed(choices: Choices, step: Step) -> list[tuple[Value, ...]]:
    """That `if possible` finds nothing is a claim about all values, which the solver answers for."""
    if any(blank.slot not in choices for blank in step.blanks):
        return []
    return [tuple(choices[blank.slot] for blank in step.blanks)]


def _by_names(offers: Offers, step: Step) -> dict[tuple[Seen, ...], tuple[Value, ...]]:
    try:
        every = offers(step)
    except Fault:
        return {}
    types, world = [blank.type for blank in step.blanks], step.frame.world
    return {tuple(seen(*typed, world) for typed in zip(values, types, strict=True)): values for values in every}


def _values(
    names: tuple[Seen, ...], step: Step, offered: dict[tuple[Seen, ...], tuple[Value, ...]]
) -> tuple[Value, ...] | None:
    if names in offered:
        return offered[names]
    try:
        return tuple(stored(name, blank.type, step.frame.world) for name, blank in zip(names, step.blanks, strict=True))
    except ValueError:
        return None


def _fate(step: Step, values: tuple[Value, ...] | None, is_offered: bool) -> Fate:
    try:
        if not isinstance(step.line, Choose):
            return step.rolls().chance(values)
        if values is None:
            return "forbidden"
        if is_offered and step.line.if_possible and all(value is None for value in values):
            return "allowed"
        return "forbidden" if step.outside_type(values) or step.broken(values) else "allowed"
    except Fault:
        return "faulty"
