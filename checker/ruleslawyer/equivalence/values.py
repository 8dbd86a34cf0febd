"""Whether two versions of a table, a def or the like give the same in every case."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import field, replace
from fractions import Fraction
from functools import partial

from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Setup, Table
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import Value
from ruleslawyer.equivalence.effort import Effort, Pairs, Unlike, closed_like, in_turn
from ruleslawyer.equivalence.seen import Both, Seen, all_seen, each, family, seen
from ruleslawyer.equivalence.starts import paired_starts, require_alike
from ruleslawyer.equivalence.verdicts import Answer, Divergence, Odds, Same, Values, Verdict
from ruleslawyer.interpreter import calls
from ruleslawyer.interpreter.configuration import Choices, Configuration, Frame, StateValues
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.game import argument_lists
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import query_results
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable, record
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import DoesNotReplay, Fault

QUICK_CASES = 10_000
"""About as many cases as can be listed in the time that the solver needs to start."""


@record
class Formula:
    """One version of something that is worked out without play. The solver can take it on only if it has a `query`."""

    name: str
    roots: Sequence[object]
    """What it reads."""
    measure: Callable[[Case], Answer | None]
    """`None` where the case's arguments do not occur."""
    parameters: tuple[Variable, ...] = ()
    query: Query | None = None


def of_query(query: Query, roots: Sequence[object] = (), table: Table | None = None) -> Formula:
    """With a `table`, what each roll gives counts too, and not only the odds."""
    return Formula(query.owner, roots, partial(answer, query, table=table), query.parameters, query)


def answer(query: Query, case: Case, state: StateValues = (), table: Table | None = None) -> Answer | None:
    def odds(results: Distribution) -> Odds:
        chances: dict[Seen, Fraction] = defaultdict(Fraction)
        for result, chance in results.chances().items():
            chances[seen(result, query.value.type, case.world)] += chance
        return dict(chances)

    results = query_results(query, case.world, case.choices, case.arguments, state)
    if results is None:
        return None
    found = Answer(odds(results))
    if table and (subject := table.subject):
        frame = case.world.frame(table.name, dict(zip(query.parameters, case.arguments, strict=True)), case.choices)
        for value in certain(None).then(lambda _: roll(subject, frame)):
            if not isinstance(value, Fault):
                gives = certain(value).then(lambda rolled: calls.look_up(table, rolled, frame))
                found.by_roll[seen(value, subject.type, case.world)] = odds(gives)
    return found


@mutable
class ValueComparison:
    pairs: Pairs
    formulas: Both[Formula]
    setups: Both[Sequence[Setup]]
    effort: Effort
    has_unchanged_setups: bool = False
    wants_every_case: bool = False
    found: list[Divergence] = field(default_factory=list)
    is_whole: bool = False
    """Whether `found` has every case that differs."""

    def run(self) -> Verdict:
        return in_turn(self.effort, QUICK_CASES, self._list, self.solve)

    def _list(self, budget: Budget) -> Verdict:
        parameters, have_met = each(lambda formula: formula.parameters, self.formulas), self.has_unchanged_setups
        try:
            for pair in self.pairs(False):
                for choices in paired_starts(pair, self.setups, budget.spend, unchanged=self.has_unchanged_setups):
                    have_met = True
                    frames = each(lambda world, own: world.frame(choices=own), pair, choices)
                    for arguments in paired_arguments(parameters, frames, budget):
                        self._try(pair, choices, arguments)
                        if self.found and not self.wants_every_case:
                            return self.found[0]
                    # A list of cases has no room to say on which board or after which setup each holds.
                    if self.found and (pair.new.board or self.setups.new):
                        return self.found[0]
            self.is_whole = True
        except GaveUp as reason:
            if not self.found or (isinstance(reason, OutOfTime) and not self.wants_every_case):
                raise
        return self.found[0] if self.found else Same(have_met=have_met)

    def _try(
        self, pair: Both[Configuration], choices: Both[Choices], arguments: Both[tuple[Value, ...] | None]
    ) -> None:
        cases = each(lambda world, own, given: Case(world, own, given or ()), pair, choices, arguments)
        answers = each(
            lambda own, case, given: None if given is None else own.measure(case), self.formulas, cases, arguments
        )
        if answers.old != answers.new:
            parameters = each(lambda formula: formula.parameters, self.formulas)
            self.found.append(
                Divergence(cases, self.setups, Values(self.formulas.new.name, parameters, arguments, answers))
            )

    def solve(self) -> Verdict:
        old, new = (formula.query for formula in self.formulas)
        if old is None or new is None or _interface(old) != _interface(new):
            raise Unlike
        from ruleslawyer.solver.engine import Solver

        old, new = replace(old, setups=tuple(self.setups.old)), replace(new, setups=tuple(self.setups.new))
        for pair in self.pairs(True):
            require_alike(pair, self.setups)
            if case := Solver(self.effort.effort).difference(pair.new, new, pair.old, old):
                choices, arguments = Both(case.choices, case.choices), Both(case.arguments, case.arguments)
                self._try(closed_like(pair.old, case.world), choices, arguments)
                if not self.found:
                    raise DoesNotReplay(f"The two versions of `{new.owner}` agree in the case that was proposed.")
                return self.found[0]
        return Same()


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
        return {all_seen(values, own, frame.world): values for values in argument_lists(own, frame)}

    olds, news = each(by_names, parameters, frames)
    for key in news | olds:
        budget.spend()
        yield Both(olds.get(key), news.get(key))
