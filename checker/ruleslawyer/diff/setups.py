"""Going through two versions of a setup side by side, to the first step at which they part."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

from ruleslawyer.checks.engines import engine_for
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.statements import Choose, Record
from ruleslawyer.core.types import Value
from ruleslawyer.diff.changes import Both, Change
from ruleslawyer.diff.formulas import quickly_or_by_engine
from ruleslawyer.diff.shapes import family
from ruleslawyer.diff.versions import (
    NOTHING_IN_COMMON,
    Unlike,
    Versions,
    by_name,
    each,
    from_name,
    paired_starts,
    slot_types,
)
from ruleslawyer.diff.words import how_often, sentence, settings_words
from ruleslawyer.english import listed
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.faults import DoesNotReplay, Fault
from ruleslawyer.interpreter.names import choice_text
from ruleslawyer.interpreter.parting import following, what_is_due
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import completed_choices, replay_setups
from ruleslawyer.interpreter.setups import Stage, Step
from ruleslawyer.interpreter.values import show, to_json
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget

QUICK_CASES = 10_000
_ALLOWED, _FORBIDDEN, _FAULTY = "allowed", "not allowed", "faulty"

Names: TypeAlias = tuple[Hashable, ...]
"""The values of one step, by name."""
Offers: TypeAlias = Callable[[Step], list[Names]]
Fate: TypeAlias = str | Fraction
"""Whether a choice is allowed, or the chance of a roll."""


class _Parting(NamedTuple):
    statement: str
    shared: Both[Choices]
    """What was chosen before, which both sides allow."""
    tried: Mapping[str, Json] = {}


@dataclass
class SetupComparison:
    """The setups before it are followed wherever both versions allow: where they part, that is their own change."""

    versions: Versions
    setup: Both[Setup]
    are_unchanged: Callable[[Sequence[Setup]], bool]
    change: Change | None = None

    def __post_init__(self) -> None:
        self._needed = self.versions.reads(each(lambda setup: [setup], self.setup))
        self._earlier: Both[Sequence[Setup]] = each(
            lambda r, own: r.setups[: r.setups.index(own)], self._needed, self.setup
        )
        self._setups: Both[Sequence[Setup]] = each(lambda earlier, own: [*earlier, own], self._earlier, self.setup)

    def run(self) -> Change | None:
        """`None` is a proof. Raises `GaveUp`."""
        quickly_or_by_engine(self.versions, QUICK_CASES, self._list, self._ask_engines)
        return self.change

    def _list(self, budget: Budget) -> None:
        is_tried = unchanged = all(map(self.are_unchanged, self._earlier))
        for pair in self.versions.closed_worlds(self._needed):
            for before in paired_starts(pair, self._earlier, budget.spend, unchanged=unchanged):
                is_tried = True
                if self._part(pair, before, partial(_every_offer, budget)):
                    return
        if not is_tried:
            raise GaveUp(NOTHING_IN_COMMON)

    def _ask_engines(self) -> None:
        old, new = each(slot_types, self._setups, self.versions.scenarios)
        players = {family(scenario.players) for scenario in self.versions.scenarios if scenario.players}
        if len(players) > 1 or any([*map(family, old[name])] != [*map(family, new[name])] for name in old.keys() & new):
            raise Unlike
        engine = engine_for(self.versions.options)
        for pair in self.versions.worlds(self._needed, leave_open=True):
            self.versions.require_alike(pair, self._earlier)
            if case := engine.setup_difference(pair.new, self._setups.new, pair.old, self._setups.old):
                closed = Both(self.versions.closed_like(pair.old, case.world), case.world)
                try:
                    before = each(completed_choices, closed, self._earlier, Both(case.choices, case.choices))
                    if not self._part(closed, before, partial(_proposed, case.choices)):
                        raise DoesNotReplay(f"The versions of `{self.setup.new.name}` agree in the proposed case.")
                except DoesNotReplay:
                    if self.are_unchanged(self._earlier.new):
                        raise
                    raise GaveUp("It follows a setup that has changed, and has too many cases to try.") from None
                return

    def _part(self, pair: Both[Configuration], before: Both[Choices], offers: Offers) -> bool:
        stages = each(lambda *replayed: replay_setups(*replayed).end, pair, self._setups, before)
        parting = next(self._partings(pair, stages, before, offers), None)
        if parting is None:
            return False
        cases = each(Case, pair, parting.shared)
        old, new = each(partial(witness_of, values=parting.tried), cases, self._setups)
        name, when = self.setup.new.name, f" when {listed(words)}" if (words := settings_words(pair)) else ""
        message = sentence(f"in the setup `{name}`{when}", parting.statement)
        is_staged = bool(parting.shared.new or pair.new.board)
        self.change = Change(name, message, self.setup.new.span, witness=new, old_witness=old, is_staged=is_staged)
        return True

    def _partings(
        self, pair: Both[Configuration], stages: Both[Stage | Fault], shared: Both[Choices], offers: Offers
    ) -> Iterator[_Parting]:
        old, new = stages
        if statement := self._worked_out(pair, stages):
            yield _Parting(statement, shared)
        elif (due := each(what_is_due, stages)).old != due.new:
            yield _Parting(f"at this point {due.new}; before, {due.old}", shared)
        elif isinstance(old, Step) and isinstance(new, Step):
            steps, onward = Both(old, new), []
            try:
                offered = each(lambda step: dict.fromkeys(offers(step)), steps)
            except Fault:
                return
            # Choosing nothing, by `if possible`, differs whenever something else does, and says less.
            for names in sorted(offered.new | offered.old, key=lambda names: set(names) == {None}):
                values = each(partial(_values, names), steps)
                fates = each(_fate, steps, values, Both(names in offered.old, names in offered.new))
                if fates.old != fates.new:
                    side = 0 if values.new is None else 1
                    yield _fate_parting(steps[side], values[side] or (), fates, shared)
                elif fates.new not in (_FORBIDDEN, _FAULTY, 0):
                    onward.append(values)
            for values in onward:
                yield from self._partings(
                    pair, each(following, steps, values), each(Step.filled, steps, values), offers
                )

    def _worked_out(self, pair: Both[Configuration], stages: Both[Stage | Fault]) -> str:
        """How they differ in what takes neither a choice nor dice."""
        if isinstance(stages.old, Fault) or isinstance(stages.new, Fault):
            return ""
        choices = Both(stages.old.choices, stages.new.choices)
        skipped = each(lambda own: (self.setup.new.name, ()) in own, choices)
        if skipped.old != skipped.new:
            return f"all its steps are {'now' if skipped.new else 'no longer'} skipped"
        old, new = each(_records, self.setup, choices, pair)
        return next(
            (
                f"{name} is now {new[name]} instead of {old[name]}"
                for name in new
                if old.get(name, new[name]) != new[name]
            ),
            "",
        )


def _records(setup: Setup, choices: Choices, world: Configuration) -> dict[str, str]:
    variables = [step.variable for step in setup.steps if isinstance(step, Record)]
    return {v.name: show(choices[v.name, ()], v.type, world) for v in variables if (v.name, ()) in choices}


def _names(step: Step, values: Sequence[Value]) -> Names:
    return tuple(by_name(value, blank.type) for value, blank in zip(values, step.blanks, strict=True))


def _every_offer(budget: Budget, step: Step) -> list[Names]:
    every = step.legal(budget.spend) if isinstance(step.line, Choose) else step.rolls()
    found = [values.tried if isinstance(values, Fault) else values for values in every]
    budget.spend()
    return [_names(step, values) for values in found if len(values) == len(step.blanks)]


def _proposed(choices: Choices, step: Step) -> list[Names]:
    if any(blank.slot not in choices for blank in step.blanks):
        return []
    return [_names(step, [choices[blank.slot] for blank in step.blanks])]


def _values(names: Names, step: Step) -> tuple[Value, ...] | None:
    try:
        return tuple(from_name(name, blank.type) for name, blank in zip(names, step.blanks, strict=True))
    except ValueError:
        return None


def _fate(step: Step, values: tuple[Value, ...] | None, is_offered: bool) -> Fate:
    if not isinstance(step.line, Choose):
        return step.rolls().chance(values)
    if values is None:
        return _FORBIDDEN
    if is_offered and step.line.if_possible and all(value is None for value in values):
        return _ALLOWED
    try:
        return _FORBIDDEN if step.outside_type(values) or step.broken(values) else _ALLOWED
    except Fault:
        return _FAULTY


def _fate_parting(step: Step, values: tuple[Value, ...], fates: Both[Fate], shared: Both[Choices]) -> _Parting:
    chosen = choice_text(step, values)
    if isinstance(fates.old, Fraction) and isinstance(fates.new, Fraction):
        statement = f"the dice now give {chosen} {how_often(fates.new, fates.old)}"
    elif _FAULTY in fates:
        statement = f"choosing {chosen} {'now' if fates.new == _FAULTY else 'no longer'} goes wrong"
    else:
        statement = f"choosing {chosen} is {'now' if fates.new == _ALLOWED else 'no longer'} allowed"
    pairs = zip(step.blanks, values, strict=True)
    return _Parting(statement, shared, {b.name: to_json(value, b.type, step.frame.world) for b, value in pairs})
