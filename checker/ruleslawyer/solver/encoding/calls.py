"""Using a def or looking up a table."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any

from ruleslawyer.core.declarations import Def, Procedure, Table
from ruleslawyer.core.expressions import Interval
from ruleslawyer.interpreter import calls as plain_calls
from ruleslawyer.interpreter.evaluate import option_operands
from ruleslawyer.solver.encoding import domains, odds
from ruleslawyer.solver.encoding.dispatch import encode, holds
from ruleslawyer.solver.encoding.folding import gathered, split
from ruleslawyer.solver.encoding.script import Branch
from ruleslawyer.solver.encoding.values import Symbolic, is_among, placeholder, select
from ruleslawyer.solver.logic.terms import Bool, any_of, both, negate

if TYPE_CHECKING:
    from ruleslawyer.core.expressions import Call
    from ruleslawyer.core.statements import Row
    from ruleslawyer.solver.encoding.scope import Scope


def remembered(key: Hashable, scope: Scope, work: Callable[[Scope], Symbolic]) -> Symbolic:
    """Work that rolls no dice is encoded once, however often it is used."""
    if key not in scope.memo:
        inner = scope.apart()
        scope.memo[key] = work(inner), inner.run
    value, run = scope.memo[key]
    scope.run.absorb(run, scope.path)
    return value


def call(expr: Call, arguments: tuple[Symbolic, ...], scope: Scope) -> Symbolic:
    callee = scope.world.scenario.by_name[expr.name]
    assert isinstance(callee, Def | Table)

    def spelt_out(inner: Scope) -> Symbolic:
        return results(callee, enter(callee, arguments, inner))

    def folded(inner: Scope) -> Symbolic:
        known = split(lambda frame, plain: plain_calls.call(expr, plain(arguments), frame).only(), None, inner, 1)
        return gathered(known, expr.type, inner) if known else spelt_out(inner)

    return spelt_out(scope) if expr.rolls else remembered((callee, scope.owner, arguments), scope, folded)


def enter(callee: Def | Table | Procedure, arguments: Sequence[Symbolic], scope: Scope) -> Scope:
    """The callee's scope. An argument that it does not take is the caller's fault."""
    inner = scope.inside(scope.owner, {})
    for parameter, value in zip(callee.parameters, arguments, strict=True):
        inner = inner.binding(parameter, domains.fitted(value, parameter.type, inner))
    inner = inner.inside(callee.name, inner.variables)
    if not isinstance(callee, Procedure):
        scope.invalid(negate(holds(callee.given, inner)))
    return inner


def results(callee: Def | Table, scope: Scope) -> Symbolic:
    """What a def or table gives, in a scope that holds its arguments."""
    if isinstance(callee, Table):
        return _look_up(callee, encode(callee.subject, scope) if callee.subject else None, scope)
    for let in callee.lets:
        scope = scope.binding(let.variable, odds.roll_let(let, scope))
    return encode(callee.result, scope)


def _span(row: Row, ends: Sequence[Symbolic]) -> tuple[Any, Any] | None:
    """Numbers between which all of a row's keys lie."""
    if not ends or any(isinstance(end, bool) or not hasattr(end, "denominator") for end in ends):
        return None
    intervals = [key for key in row.keys if isinstance(key, Interval)]
    low = min(ends) if all(key.low for key in intervals) else float("-inf")
    return low, max(ends) if all(key.high for key in intervals) else float("inf")


def _look_up(table: Table, subject: Symbolic, scope: Scope) -> Symbolic:
    matches: dict[Row, Bool] = {}
    spans = {}
    for row in table.rows:
        ends = [encode(operand, scope) for operand in option_operands(row.keys)]
        matches[row] = is_among(subject, row.keys, iter(ends)) if table.subject else any_of(ends)
        spans[row] = _span(row, ends)
    unmatched = negate(any_of(matches.values()))
    matches.update({row: unmatched for row in table.rows if not row.keys})
    rows = [row for row in table.rows if matches[row] is not False]
    scope.fail(("gap", table.name), all(row.keys for row in table.rows) and unmatched)

    def can_meet(row: Row, other: Row) -> bool:
        ours, theirs = spans[row], spans[other]
        is_apart = ours and theirs and (ours[1] < theirs[0] or theirs[1] < ours[0])
        return bool(row.keys) == bool(other.keys) and not is_apart and both(matches[row], matches[other]) is not False

    rivals = {row: [other for other in rows[:at] if can_meet(row, other)] for at, row in enumerate(rows)}
    contested = dict.fromkeys(one for row in rows for other in rivals[row] for one in (other, row))
    chances = {row: _row_odds(table, row, scope) for row in contested}
    clashes = (
        both(matches[row], matches[other], odds.differ(chances[row], chances[other]))
        for row in rows
        for other in rivals[row]
    )
    scope.fail(("overlap", table.name), any_of(clashes))
    firsts = [both(matches[row], *(negate(matches[other]) for other in rivals[row])) for row in rows]
    options = [(first, _row_result(table, row, scope.under(first))) for first, row in zip(firsts, rows, strict=True)]
    return select(options) if options else placeholder(table.type)


def _row_result(table: Table, row: Row, scope: Scope) -> Symbolic:
    cells = tuple([encode(result, scope) for result in row.results])
    return cells if table.columns else cells[0]


def _row_odds(table: Table, row: Row, scope: Scope) -> list[Branch]:
    rolls = any(result.rolls for result in row.results)
    exactly = (lambda frame: plain_calls.row_results(table, row, frame)) if rolls else None
    return odds.odds_of(lambda inner: _row_result(table, row, inner), exactly, row, scope)
