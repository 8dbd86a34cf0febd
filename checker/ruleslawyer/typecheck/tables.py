"""The rows of a table, and the type that they give."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.english import counted
from ruleslawyer.findings import Label
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck.comparisons import options_of
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.fitting import describe, join
from ruleslawyer.typecheck.lines import line_fields, misplaced
from ruleslawyer.typecheck.references import is_value
from ruleslawyer.typecheck.scope import Scope

_OPEN_ENDED = re.compile("([0-9]+) or (less|lower|fewer|more|higher|better)")
_PERCENTILE = ("d100", "1d100")


def rows(scope: Scope, table: t.Table, subject: e.Expr | None, lines: Sequence[t.Line]) -> tuple[s.Row, ...]:
    if not lines:
        raise scope.error(table.span, "This table has no rows.", "Add rows such as `1..3 -> 0`.")
    if table.subject is None and (numbered := next(filter(_has_numbers, lines), None)):
        message = "This row lists values, but the table does not say what they are values of."
        raise scope.error(numbered.span, message, f"Add `on` and a roll or a number: `table {table.name.text} on d6:`.")
    checked: list[s.Row] = []
    for line in lines:
        with suppress(Failed):
            checked.append(_row(scope, table, subject, line))
    for again in [row for row in checked if not row.keys][1:]:
        scope.error(again.span, "A table can have only one `otherwise`.")
    if not checked:
        raise Failed
    return tuple(checked)


def _has_numbers(line: t.Line) -> bool:
    return isinstance(line.head, t.Row) and any(isinstance(key, t.Number | t.Interval) for key in line.head.keys)


def _row(scope: Scope, table: t.Table, subject: e.Expr | None, line: t.Line) -> s.Row:
    head = line.head
    if not isinstance(head, t.Row):
        raise misplaced(scope.context.errors, line)
    for node in head.keys:
        if (open_ended := _OPEN_ENDED.fullmatch(node.span.text)) and not is_value(scope, open_ended[2]):
            text = f"..{open_ended[1]}" if open_ended[2] in ("less", "lower", "fewer") else f"{open_ended[1]}.."
            raise scope.error(node.span, "An open range is written with `..`.", rewritten(node.span, text))
    keys: tuple[e.Expr | e.Interval, ...]
    if subject is None:
        keys = tuple([scope.condition(key, "A row's condition") for key in head.keys])
    else:
        written = [_with_hundred(key) for key in head.keys] if subject.span.text.lower() in _PERCENTILE else head.keys
        keys = options_of(scope.banning("A row's key", "dice"), subject, written)
        for key in keys:
            if isinstance(key, e.Expr) and key.type == ty.DISTANCE:
                raise scope.error(key.span, "A distance cannot be a row's key.", "Use rows that are conditions.")
    if len(head.results) != (len(table.columns) or 1):
        gives = counted(len(table.columns), "column") if table.columns else "one"
        mend = "" if table.columns else "Name the columns in the table's first line, as in `gives cover, blocking`."
        message = f"This row has {counted(len(head.results), 'result')}, but the table gives {gives}."
        raise scope.error(line.span, message, mend)
    return s.Row(keys, tuple([scope.check(result) for result in head.results]), **line_fields(scope, line))


def _with_hundred(key: t.Node) -> t.Node:
    """Percentile tables print 100 as `00`."""
    if isinstance(key, t.Interval) and key.high:
        return t.Interval(key.low, _with_hundred(key.high), span=key.span)
    return t.Number(100, span=key.span) if key.span.text == "00" else key


def result_type(scope: Scope, table: t.Table, checked: Sequence[s.Row]) -> ty.Type:
    types = [_column_type(scope, column) for column in zip(*(row.results for row in checked), strict=True)]
    names = [column.text for column in table.columns]
    for position, column in enumerate(table.columns):
        if column.text in names[:position]:
            raise scope.error(column.span, f"There are two columns called `{column.text}`.")
    return ty.RowType(tuple(zip(names, types, strict=True))) if names else types[0]


def _column_type(scope: Scope, results: Sequence[e.Expr]) -> ty.Type:
    type_ = results[0].type
    for result in results:
        joined = join(type_, result.type)
        if joined is None:
            raise scope.error(
                result.span,
                f"This row gives {describe(result.type)}, but those above it give {describe(type_)}.",
                "Give all rows the same type of result.",
                related=Label(results[0].span, "the first row's result"),
            )
        type_ = joined
    return type_
