"""The questions that the declarations of a scenario give rise to."""

from collections.abc import Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Row
from ruleslawyer.core.types import BOOL
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.sources import Span

Valued = d.Table | d.Def | d.Const | d.Odds | d.Claim | d.Assumption | d.Route


def value_query(scenario: Scenario, declaration: Valued) -> Query:
    """What it gives, for all of its arguments. For a route: whether a way joins its ends."""
    name, span, setups = declaration.name, declaration.span, tuple(reads(scenario, declaration).setups)
    match declaration:
        case d.Table() | d.Def():
            type_ = declaration.type if isinstance(declaration, d.Table) else declaration.result.type
            arguments = tuple(e.Local(p, type=p.type, span=p.span) for p in declaration.parameters)
            call = e.Call(name, arguments, type=type_, span=span, rolls=declaration.rolls)
            return Query(name, declaration.parameters, declaration.given, call, setups)
        case d.Const():
            return Query(name, (), (), declaration.value, setups)
        case d.Odds():
            return Query(name, declaration.parameters, declaration.given, declaration.value, setups)
        case d.Claim():
            return Query(name, declaration.parameters, declaration.given, declaration.test, setups)
        case d.Assumption():
            return Query(name, (), (), declaration.test, setups)
        case d.Route():
            joined = e.PathQuery(
                "connected", (declaration.start, declaration.goal), declaration.via, type=BOOL, span=span
            )
            return Query(name, (), declaration.given, joined, setups)


def anything(owner: str, span: Span, setups: Sequence[d.Setup] = ()) -> Query:
    """True wherever there is a case at all."""
    return Query(owner, (), (), e.Literal(True, type=BOOL, span=span), tuple(setups))


def negated(test: e.Expr) -> e.Expr:
    return e.Not(test, type=BOOL, span=test.span, rolls=test.rolls)


def telling_case(claim: d.Claim) -> e.Expr:
    """True in a case that settles the claim: one that breaks it or, for `possible`, one that bears it out."""
    return claim.test if claim.kind in ("never", "possible") else negated(claim.test)


def premise(test: e.Expr) -> e.Expr | None:
    """True where the `a` of `a implies b` is, also inside `all`."""
    if isinstance(test, e.Logic) and test.operator == "implies":
        return test.left
    if isinstance(test, e.Aggregate) and test.name == "all" and (inner := premise(test.element)):
        return e.Aggregate("any", inner, test.clauses, type=BOOL, span=inner.span)
    return None


def row_matches(table: d.Table, row: Row) -> e.Expr:
    keys = row.keys or tuple(key for other in table.rows for key in other.keys)
    if not keys:
        return e.Literal(True, type=BOOL, span=row.span)
    if table.subject:
        test: e.Expr = e.In(table.subject, keys, type=BOOL, span=row.span, rolls=table.subject.rolls)
    else:
        test = _either([key for key in keys if isinstance(key, e.Expr)])
    return test if row.keys else negated(test)


def _either(tests: Sequence[e.Expr]) -> e.Expr:
    if len(tests) == 1:
        return tests[0]
    middle = len(tests) // 2
    return e.Logic("or", _either(tests[:middle]), _either(tests[middle:]), type=BOOL, span=tests[0].span)
