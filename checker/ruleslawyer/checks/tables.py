"""All that is wrong with a table's rows, where its cases can be listed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from ruleslawyer import clock
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Table
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Row
from ruleslawyer.core.types import RangeType, Type, Value, is_continuous, is_numeric, without_none
from ruleslawyer.evidence.kinds import Stretch
from ruleslawyer.explain.tables import measured_type
from ruleslawyer.interpreter.calls import clashing_rows, matching_rows
from ruleslawyer.interpreter.configuration import Configuration, Frame
from ruleslawyer.interpreter.evaluate import bounds, domain, evaluate, holds, option_operands
from ruleslawyer.interpreter.game import argument_lists
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import record
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.numbers import exact

_FEW_CASES = 200
_MOST_CASES = 20_000


class Overlap(NamedTuple):
    earlier: Row
    later: Row
    stretches: tuple[Stretch, ...]


@record
class TableFaults:
    """Stretches are values of the subject; without one, of the only parameter; with several, tuples of arguments."""

    uncovered: tuple[Stretch, ...]
    overlaps: tuple[Overlap, ...]
    dead_rows: tuple[Row, ...]


class _Cell(NamedTuple):
    """Values that every row treats alike, and one case of them."""

    stretch: Stretch
    subject: Value
    frame: Frame


def table_faults(scenario: Scenario, table: Table, world: Configuration | None = None) -> TableFaults:
    """Raises `GaveUp` where the cases cannot be listed. `world` is needed if the table reads params or readings."""
    frame = (world or Configuration(scenario)).frame(table.name)
    uncovered: list[Stretch] = []
    overlaps: dict[tuple[Row, Row], list[Stretch]] = {}
    live: set[Row] = set()
    try:
        for cell in _cells(table, frame):
            clock.tick()
            rows = matching_rows(table, cell.subject, cell.frame)
            live.update(rows)
            if not rows:
                uncovered.append(cell.stretch)
            for at, later in enumerate(rows):
                if clashes := [row for row in rows[:at] if clashing_rows(table, (row, later), cell.frame)]:
                    overlaps.setdefault((clashes[0], later), []).append(cell.stretch)
    except Fault as fault:
        raise GaveUp(fault.message) from None
    is_real = any(is_continuous(parameter.type) for parameter in table.parameters)
    type_ = measured_type(table)
    return TableFaults(
        _joined(uncovered, type_, is_real),
        tuple(Overlap(*rows, _joined(stretches, type_, is_real)) for rows, stretches in overlaps.items()),
        tuple(row for row in table.rows if row not in live),
    )


def covered_stretches(table: Table, world: Configuration) -> dict[Row, tuple[Stretch, ...]]:
    """What each row takes, leaving out dead rows. Raises as `table_faults` does, and `Fault`."""
    covered: dict[Row, list[Stretch]] = {row: [] for row in table.rows}
    for cell in _cells(table, world.frame(table.name)):
        clock.tick()
        for row in matching_rows(table, cell.subject, cell.frame):
            covered[row].append(cell.stretch)
    is_real = any(is_continuous(parameter.type) for parameter in table.parameters)
    return {row: _joined(own, measured_type(table), is_real) for row, own in covered.items() if own}


def _cells(table: Table, frame: Frame) -> Iterator[_Cell]:
    parameters = table.parameters
    size = math.inf if any(is_continuous(p.type) for p in parameters) else _size(parameters, frame)
    if size > _FEW_CASES:
        try:
            yield from list(_bands(table, frame))
            return
        except GaveUp:
            if size > _MOST_CASES:
                raise
    for arguments in argument_lists(parameters, frame):
        inner = frame.inside(table.name, dict(zip(parameters, arguments, strict=True)))
        if not holds(table.given, inner):
            continue
        if table.subject:
            subjects = [value for value in roll(table.subject, inner) if not isinstance(value, Fault)]
            yield from (_Cell(Stretch(value, value), value, inner) for value in subjects)
        else:
            key = arguments[0] if len(arguments) == 1 else arguments
            yield _Cell(Stretch(key, key), None, inner)


def _size(parameters: Sequence[e.Variable], frame: Frame) -> int:
    return math.prod(len(domain(parameter.type, frame)) for parameter in parameters)


def _bands(table: Table, frame: Frame) -> Iterator[_Cell]:
    """For one number that is only ever compared with fixed numbers: those numbers, and the stretches between them."""
    parameter, *others = table.parameters
    type_ = parameter.type
    if others or not isinstance(type_, RangeType) or not (table.subject is None or _is(table.subject, parameter)):
        raise GaveUp("The cases of this table cannot be listed.")
    low, high = bounds(type_, frame)
    marks = {evaluate(mark, frame) for mark in _marks(table, parameter)} - {None}
    if not type_.real:
        marks = {rounded(mark) for mark in marks for rounded in (math.floor, math.ceil)}
    ends = sorted({low, high} | {mark for mark in marks if low < mark < high})
    stretches = [(Stretch(end, end), end) for end in ends]
    for left, right in pairwise(ends):
        if type_.real:
            stretches.append((Stretch(left, right, True, True), exact(Fraction(left + right) / 2)))
        elif right - left > 1:
            stretches.append((Stretch(left + 1, right - 1), left + 1))
    for stretch, value in stretches:
        inner = frame.binding(parameter, value)
        if holds(table.given, inner):
            yield _Cell(stretch, value if table.subject else None, inner)


def _is(expr: e.Expr, variable: e.Variable) -> bool:
    return isinstance(expr, e.Local) and expr.variable is variable


def _mentions(root: object) -> bool:
    return any(isinstance(node, e.Local) for node in walk(root))


def _marks(table: Table, parameter: e.Variable) -> Iterator[e.Expr]:
    """The numbers with which the parameter is compared. Raises `GaveUp` if it is used in any other way."""
    keys = [key for row in table.rows for key in option_operands(row.keys)]
    tests = [line.test for line in table.given] + ([] if table.subject else keys)
    compared = keys if table.subject else []
    while tests:
        match tests.pop():
            case e.Logic(_, left, right):
                tests += left, right
            case e.Not(operand):
                tests.append(operand)
            case e.Compare(_, operands) as test if _mentions(test):
                compared += operands
            case e.In(subject, options) as test if _mentions(test):
                compared += subject, *option_operands(options)
            case test if _mentions(test):
                compared.append(test)
    for operand in compared:
        if not _is(operand, parameter):
            if _mentions(operand) or not is_numeric(operand.type):
                raise GaveUp("The cases of this table cannot be listed.")
            yield operand


def _joined(stretches: Iterable[Stretch], type_: Type | None, is_real: bool) -> tuple[Stretch, ...]:
    distinct = list(dict.fromkeys(stretches))
    if type_ is None or not is_numeric(without_none(type_)):
        return tuple(distinct)
    joined: list[Stretch] = []
    for stretch in sorted((s for s in distinct if s.low is not None), key=lambda s: (s.low, s.low_open)):
        if joined and _touch(joined[-1], stretch, is_real):
            joined[-1] = joined[-1]._replace(high=stretch.high, high_open=stretch.high_open)
        else:
            joined.append(stretch)
    return (*(s for s in distinct if s.low is None), *joined)


def _touch(left: Stretch, right: Stretch, is_real: bool) -> bool:
    if is_real:
        return bool(left.high == right.low and not (left.high_open and right.low_open))
    return isinstance(left.high, int) and left.high + 1 == right.low
