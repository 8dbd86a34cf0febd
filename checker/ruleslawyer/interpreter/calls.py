"""Using a def or looking up a table."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

from ruleslawyer.core.declarations import Def, Procedure, Table, written_name
from ruleslawyer.core.reads import reads
from ruleslawyer.findings import Label
from ruleslawyer.interpreter import evaluate as plain
from ruleslawyer.interpreter import rolling
from ruleslawyer.interpreter.values import show, show_variables, to_json, variables_json
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import Fault

if TYPE_CHECKING:
    from ruleslawyer.core.expressions import Call
    from ruleslawyer.core.statements import Let, Row
    from ruleslawyer.core.types import Value
    from ruleslawyer.interpreter.configuration import Frame
    from ruleslawyer.sources import Span

_MOST_REMEMBERED = 200_000


def memo_for(name: str, frame: Frame) -> dict[Hashable, Value]:
    """Where results of that def or table stay good: in the world, with the choices, or while its state is unchanged."""
    world, key = frame.world, ("reads", name)
    if key not in world.memo:
        read = reads(world.scenario, world.scenario.by_name[name])
        slots = [at for (state, _), at in plain.layout(world).items() if state in read.names] if read.state else ()
        world.memo[key] = itemgetter(*slots) if slots else None, bool(read.setups)
    read_state, reads_setups = world.memo[key]
    if read_state is None:
        return frame.memo if reads_setups else world.memo
    values, last = read_state(frame.state), frame.memo.get(("last read", name))
    if last is None or last[0] != values:
        last = frame.memo["last read", name] = values, {}
    memo: dict[Hashable, Value] = last[1]
    return memo


def call(expr: Call, arguments: tuple[Value, ...], frame: Frame) -> Distribution:
    callee = frame.world.scenario.by_name[expr.name]
    assert isinstance(callee, Def | Table)
    memo = memo_for(expr.name, frame) if frame.roller is None or not expr.rolls else None
    key = (callee, arguments)
    if memo is not None and key in memo:
        remembered: Distribution = memo[key]
        return remembered
    distribution = results(callee, enter(callee, arguments, expr.span, frame))
    if memo is not None and len(memo) < _MOST_REMEMBERED:
        memo[key] = distribution
    return distribution


def enter(callee: Def | Table | Procedure, arguments: Sequence[Value], span: Span, frame: Frame) -> Frame:
    """The callee's frame. An argument that it does not take is the caller's fault."""
    inner = frame.inside(callee.name, {})
    blamed = inner.inside(frame.owner, inner.variables)
    for parameter, value in zip(callee.parameters, arguments, strict=True):
        if not plain.is_member(value, parameter.type, blamed):
            plain.fitted(value, parameter.type, f"`{parameter.name}` of `{written_name(callee.name)}`", span, blamed)
        inner.variables[parameter] = value
    if not isinstance(callee, Procedure) and (broken := plain.first_broken(callee.given, inner)):
        when = f" when {show_variables(inner.variables, frame.world)}" if inner.variables else ""
        message = f"`{written_name(callee.name)}` is used{when}, which its `given` line rules out."
        raise Fault("invalid-value", frame.owner, message, span, (Label(broken.span, "this does not hold"),))
    return inner


def results(callee: Def | Table, frame: Frame) -> Distribution:
    """What a def or table gives, in a frame that holds its arguments."""
    if isinstance(callee, Def):
        return _after_lets(callee, callee.lets, frame)
    subjects = rolling.roll(callee.subject, frame) if callee.subject else certain(None)
    return subjects.then(lambda subject: look_up(callee, subject, frame))


def _after_lets(callee: Def, lets: Sequence[Let], frame: Frame) -> Distribution:
    if not lets:
        return rolling.roll(callee.result, frame)
    return rolling.roll_let(lets[0], frame).then(
        lambda value: _after_lets(callee, lets[1:], frame.binding(lets[0].variable, value))
    )


def matching_rows(table: Table, subject: Value, frame: Frame) -> list[Row]:
    """Every row's keys are evaluated, since rows have no order."""

    def matches(row: Row) -> bool:
        values = [plain.evaluate(operand, frame) for operand in plain.option_operands(row.keys)]
        return plain.is_among(subject, row.keys, iter(values)) if table.subject else any(values)

    return [row for row in table.rows if row.keys and matches(row)] or [row for row in table.rows if not row.keys]


def row_results(table: Table, row: Row, frame: Frame) -> Distribution:
    return rolling.roll_all(row.results, frame) if table.columns else rolling.roll(row.results[0], frame)


def clashing_rows(table: Table, rows: Sequence[Row], frame: Frame) -> tuple[Row, Row] | None:
    """Two of the rows that give different results. Rows that roll are the same if their odds are."""
    if len(rows) > 1:
        first, *others = (row_results(table, row, frame.rolling(None)).chances() for row in rows)
        for row, chances in zip(rows[1:], others, strict=True):
            if chances != first:
                return rows[0], row
    return None


def look_up(table: Table, subject: Value, frame: Frame) -> Distribution:
    rows = matching_rows(table, subject, frame)
    clash = clashing_rows(table, rows, frame)
    if rows and not clash:
        return row_results(table, rows[0], frame)
    world = frame.world
    values = variables_json(frame.variables, world)
    case = f"the case in which {show_variables(frame.variables, world)}" if frame.variables else "this case"
    if table.subject:
        values["roll"] = values.get("roll", to_json(subject, table.subject.type, world))
        case = f"{'a roll of ' if table.subject.rolls else ''}{show(subject, table.subject.type, world)}"
    arguments = tuple((variable.name, value) for variable, value in frame.variables.items())
    if not clash:
        raise Fault("gap", table.name, f"No row covers {case}.", table.span, values=values, arguments=arguments)
    related = (Label(clash[0].span, "this row covers it"),)
    message = f"Two rows cover {case}, with different results."
    raise Fault("overlap", table.name, message, clash[1].span, related, values, arguments)
