"""What is left of a rule without its wording, its layout, the names of its locals and the order of its rows."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import fields, is_dataclass

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.types import EnumType, PlaceType, RangeType, RowType, Run, Type, without_none

_NOT_MEANING = {"span", "extent", "notes", "section", "rulings", "ruling", "answers", "legend", "rolls"}
_NOT_MEANING |= {"host", "amended", "edits", "catalogue"}


def shape(
    node: object, blurred: Collection[str] = (), renames: Mapping[str, str] | None = None, *, counts: bool = True
) -> Hashable:
    """Rules of equal shape mean the same, if all that they name does. The names in `blurred` all look alike.

    Without `counts`, a kind of piece is the same however many there are of it.
    """
    return _Shaper({**dict.fromkeys(blurred, "?"), **(renames or {})}, {}, counts).of(node)


def renamed_in(name: str, names: Mapping[str, str]) -> str:
    """Also within a name that is made of others, such as `lift#2`, `rich.half` or "red's Model 1"."""
    return re.sub(r"(?<![<#])\b\w+", lambda word: names.get(word[0], word[0]), name) if names else name


class _Shaper:
    def __init__(self, marks: Mapping[str, str], numbers: dict[e.Variable, int], counts: bool) -> None:
        self._marks, self._numbers, self._counts = marks, numbers, counts

    def of(self, node: object) -> Hashable:
        match node:
            case str():
                return renamed_in(node, self._marks)
            case tuple() | list():
                return tuple(map(self.of, node))
            case e.Variable() if node in self._numbers:
                return "local", self._numbers[node]
            case e.Variable():
                self._numbers[node] = len(self._numbers)
                return "new local", self.of(node.type)
            case e.Literal(value, type=type_):
                inner = without_none(type_)
                if isinstance(inner, EnumType) and value is not None:
                    return "member", self.of(inner.members[value])
                if isinstance(inner, PlaceType) and value is not None and value < 0:
                    return "place", self.of(inner.names[value])
                return "value", repr(value)
            case PlaceType(runs=runs, tiles=tiles, names=names) if self._counts:
                members = ((self.of(_names(run, names)), self.of(run.size)) for run in runs)
                return "places", tuple(sorted(members, key=repr)), tiles
            case PlaceType(runs=runs, tiles=tiles, names=names):
                kinds = {re.sub(r" \d+$", "", name) for run in runs for name in _names(run, names)}
                return "places", tuple(sorted(renamed_in(kind, self._marks) for kind in kinds)), tiles
            case e.Column(row, position) if isinstance(columns := without_none(row.type), RowType):
                return "column", self.of(row), self.of(columns.columns[position][0])
            case RangeType(low, high, real):
                return "range", self.of(low), self.of(high), real
            case d.Table():
                head = self.of((node.parameters, node.given, node.subject, node.columns))
                rows = sorted(
                    repr(_Shaper(self._marks, dict(self._numbers), self._counts).of(row)) for row in node.rows
                )
                return "table", head, tuple(rows)
            case s.Record():
                return "record", self.of((node.variable.name, node.variable, node.value, node.until))
        if not is_dataclass(node):
            return node
        skipped = {"type"} if isinstance(node, e.Expr) else {"name"} if isinstance(node, d.Declaration) else set()
        skipped |= _NOT_MEANING | ({"options"} if isinstance(node, d.Declaration) else set())
        parts = [getattr(node, field.name) for field in fields(node) if field.name not in skipped]
        return type(node).__name__, self.of(parts), self.of(_ordered_members(node))


def _names(run: Run, names: Sequence[str]) -> list[str]:
    return [names[code] for code in range(run.first, run.first + run.most)]


def _ordered_members(node: object) -> list[object]:
    return [
        [_names(run, type_.names) for run in type_.runs] if isinstance(type_, PlaceType) else type_
        for type_ in ordered_types(node)
        if isinstance(type_, EnumType | PlaceType)
    ]


def ordered_types(node: object) -> list[Type]:
    """The types on the order of whose values this node itself depends."""
    operands: tuple[e.Expr | e.Variable | None, ...] = ()
    match node:
        case e.Compare() if set(node.operators) - {"==", "!="}:
            operands = node.operands
        case e.Interval(low, high):
            operands = low, high
        case e.Builtin("min" | "max"):
            operands = node.arguments
        case e.Aggregate("min" | "max"):
            operands = (node.element,)
        case e.Rank(keys=keys):
            operands = keys
        case s.For(variable) | s.SetupLoop(variable):
            operands = (variable,)
    return [without_none(operand.type) for operand in operands if operand]
