"""Looking for the cases in which two versions of a table, a def or the like differ."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ruleslawyer.checks.engines import engine_for
from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import Reads
from ruleslawyer.core.types import Value
from ruleslawyer.diff.changes import Both
from ruleslawyer.diff.measures import Answer, Formula
from ruleslawyer.diff.shapes import family
from ruleslawyer.diff.versions import NOTHING_IN_COMMON, Unlike, Versions, by_name, each, paired_starts
from ruleslawyer.interpreter.configuration import Choices, Configuration, Frame
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.faults import DoesNotReplay, Fault
from ruleslawyer.interpreter.game import argument_lists
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget

QUICK_CASES = 3_000
"""So many are tried one by one first, since that shows every case that differs, and not just one."""


class Differing(NamedTuple):
    """A side has no case if the arguments are outside its types."""

    worlds: Both[Configuration]
    cases: Both[Case | None]
    answers: Both[Answer | None]


@dataclass
class ValueComparison:
    versions: Versions
    formulas: Both[Formula]
    are_unchanged: Callable[[Sequence[Setup]], bool]
    found: list[Differing] = field(default_factory=list)
    is_whole: bool = False
    """Whether `found` has every case that differs."""

    def __post_init__(self) -> None:
        self.needed: Both[Reads] = self.versions.reads(each(lambda formula: formula.roots, self.formulas))
        self.setups: Both[Sequence[Setup]] = each(lambda read: tuple(read.setups), self.needed)

    def run(self) -> bool:
        """Whether they differ. Raises `GaveUp` where it cannot tell."""
        quickly_or_by_engine(self.versions, QUICK_CASES, self._list, self._ask_engines)
        return bool(self.found)

    def _list(self, budget: Budget) -> None:
        unchanged = self.are_unchanged(self.setups.new) and len(self.setups.old) == len(self.setups.new)
        parameters, is_tried = each(lambda formula: formula.parameters, self.formulas), unchanged
        try:
            for pair in self.versions.closed_worlds(self.needed):
                for choices in paired_starts(pair, self.setups, budget.spend, unchanged=unchanged):
                    is_tried = True
                    for arguments in paired_arguments(parameters, each(Configuration.frame, pair), budget):
                        self._try(pair, choices, arguments)
                    # A list of cases has no room to say on which board or after which setup each holds.
                    if self.found and (pair.new.board or self.setups.new):
                        return
        except GaveUp:
            if not self.found:
                raise
            return
        if not is_tried:
            raise GaveUp(NOTHING_IN_COMMON)
        self.is_whole = True

    def _try(
        self, pair: Both[Configuration], choices: Both[Choices], arguments: Both[tuple[Value, ...] | None]
    ) -> None:
        cases = each(
            lambda world, own, given: None if given is None else Case(world, own, given), pair, choices, arguments
        )
        answers = each(lambda formula, case: case and formula.measure(case), self.formulas, cases)
        if answers.old != answers.new:
            self.found.append(Differing(pair, cases, answers))

    def _ask_engines(self) -> None:
        old, new = (formula.query for formula in self.formulas)
        if old is None or new is None or _interface(old) != _interface(new):
            raise Unlike
        old, new = replace(old, setups=tuple(self.setups.old)), replace(new, setups=tuple(self.setups.new))
        engine = engine_for(self.versions.options)
        for pair in self.versions.worlds(self.needed, leave_open=True):
            self.versions.require_alike(pair, self.setups)
            if case := engine.difference(pair.new, new, pair.old, old):
                closed = Both(self.versions.closed_like(pair.old, case.world), case.world)
                self._try(closed, Both(case.choices, case.choices), Both(case.arguments, case.arguments))
                if not self.found:
                    raise DoesNotReplay(f"The two versions of `{new.owner}` agree in the case that was proposed.")
                return


def quickly_or_by_engine(
    versions: Versions, quick_cases: int, list_cases: Callable[[Budget], None], ask_engines: Callable[[], None]
) -> None:
    """A short listing; then the engines; or a long listing, where the versions are too `Unlike` for those."""
    try:
        list_cases(Budget(min(quick_cases, versions.options.max_states)))
    except OutOfTime:
        raise
    except GaveUp:
        try:
            ask_engines()
        except Unlike:
            list_cases(Budget(max(1, versions.options.max_states // 10)))


def _interface(query: Query) -> Hashable:
    return family(query.value.type), *(family(parameter.type) for parameter in query.parameters)


def paired_arguments(
    parameters: Both[Sequence[Variable]], frames: Both[Frame], budget: Budget
) -> Iterator[Both[tuple[Value, ...] | None]]:
    """Every list of arguments that either side takes."""

    def by_names(own: Sequence[Variable], frame: Frame) -> dict[Hashable, tuple[Value, ...]]:
        try:
            size = math.prod(len(domain(parameter.type, frame)) for parameter in own)
        except Fault as fault:
            raise GaveUp(fault.message) from None
        if size > budget.left:
            raise GaveUp(f"There are over {budget.cases:,} cases to try one by one. --max-states raises that.")
        types = [parameter.type for parameter in own]
        return {tuple(map(by_name, values, types)): values for values in argument_lists(own, frame)}

    olds, news = each(by_names, parameters, frames)
    for key in news | olds:
        budget.spend()
        yield Both(olds.get(key), news.get(key))
