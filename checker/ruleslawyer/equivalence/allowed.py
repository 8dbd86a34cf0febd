"""Whether two options of a reading allow the same params and boards."""

from collections.abc import Iterator, Sequence
from functools import reduce

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Assumption
from ruleslawyer.core.reads import reads
from ruleslawyer.core.types import BOOL, RangeType, is_continuous, without_none
from ruleslawyer.equivalence.effort import Effort, beside
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.verdicts import Allowed, Divergence, Same, Verdict
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import closings, is_assumed, open_assumptions
from ruleslawyer.interpreter.evaluate import bounds
from ruleslawyer.interpreter.questions import Case, Query
from ruleslawyer.interpreter.replay import check_settings
from ruleslawyer.sources import Span
from ruleslawyer.values.faults import DoesNotReplay


def all_of(tests: Sequence[e.Expr], span: Span) -> e.Expr:
    always: e.Expr = e.Literal(True, type=BOOL, span=span)
    return reduce(lambda left, test: e.Logic("and", left, test, type=BOOL, span=span), tests, always)


def is_allowed(world: Configuration, assumptions: list[Assumption]) -> bool:
    """As far as can be told before its open params are chosen."""
    try:
        check_settings(world)
    except DoesNotReplay:
        return False
    waiting = open_assumptions(world)
    return is_assumed(world, [assumption for assumption in assumptions if assumption not in waiting])


def compare_allowed(pair: Both[Configuration], assumptions: list[Assumption], effort: Effort) -> Verdict:
    """Looks for what the old side allows and the new one does not."""
    for old in _telling(pair, assumptions, effort):
        closed = Both(old, beside(pair.new, old))
        if (allowed := each(lambda world: is_allowed(world, assumptions), closed)) == (True, False):
            return Divergence(each(Case, closed), Both((), ()), Allowed(allowed))
    return Same("z3" if pair.old.open_params else "explore")


def _telling(pair: Both[Configuration], assumptions: list[Assumption], effort: Effort) -> Iterator[Configuration]:
    old, new = pair
    if not any(is_continuous(param.type) for param in old.open_params):
        yield from closings(old)
        return
    from ruleslawyer.solver.engine import Solver

    span, frame = old.scenario.span, new.frame()
    tests = [assumption.test for assumption in assumptions]
    for param in old.open_params:
        if isinstance(type_ := without_none(param.type), RangeType) and reads(old.scenario, type_).names:
            low, high = (e.Literal(end, type=type_, span=span) for end in bounds(type_, frame))
            value = e.SettingRef(param.name, type=type_, span=span)
            tests.append(e.Compare(("<=", "<="), (low, value, high), type=BOOL, span=span))
    always, asked = (Query("game", (), (), all_of(own, span)) for own in ([], tests))
    if case := Solver(effort.effort).difference(old, always, new, asked):
        yield case.world
