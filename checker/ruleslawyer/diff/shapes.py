"""What is left of a rule without its wording, its layout, the names of its locals and the order of its rows."""

from collections.abc import Collection, Hashable
from dataclasses import fields, is_dataclass

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.types import EnumType, RangeType, RowType, Type, without_none

_NOT_MEANING = {"span", "extent", "notes", "section", "rulings", "ruling", "answers", "legend", "rolls"}


def shape(node: object, blurred: Collection[str] = ()) -> Hashable:
    """Rules of equal shape mean the same, if all that they name does. The names in `blurred` all look alike."""
    return _Shaper(blurred, {}).of(node)


class _Shaper:
    def __init__(self, blurred: Collection[str], numbers: dict[e.Variable, int]) -> None:
        self._blurred, self._numbers = blurred, numbers

    def of(self, node: object) -> Hashable:
        match node:
            case str():
                return "?" if node in self._blurred else node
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
                return "value", repr(value)
            case e.Column(row, position) if isinstance(columns := without_none(row.type), RowType):
                return "column", self.of(row), self.of(columns.columns[position][0])
            case RangeType(low, high, real):
                return "range", self.of(low), self.of(high), real
            case d.Table():
                head = self.of((node.parameters, node.given, node.subject, node.columns))
                rows = sorted(repr(_Shaper(self._blurred, dict(self._numbers)).of(row)) for row in node.rows)
                return "table", head, tuple(rows)
            case s.Record():
                return "record", self.of((node.variable.name, node.variable, node.value, node.until))
        if not is_dataclass(node):
            return node
        skipped = {"type"} if isinstance(node, e.Expr) else {"name"} if isinstance(node, d.Declaration) else set()
        parts = [getattr(node, field.name) for field in fields(node) if field.name not in _NOT_MEANING | skipped]
        return type(node).__name__, self.of(parts), self.of(_ordered_enums(node))


def _ordered_enums(node: object) -> list[Type]:
    return [type_ for type_ in ordered_types(node) if isinstance(type_, EnumType)]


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
        case s.For(variable) | s.SetupLoop(variable):
            operands = (variable,)
    return [without_none(operand.type) for operand in operands if operand]
