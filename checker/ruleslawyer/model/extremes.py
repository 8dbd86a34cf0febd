"""The least and the most that a whole number can be, as far as its form tells."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TypeAlias

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.statements import Let
from ruleslawyer.limits import BOARD_TILES
from ruleslawyer.model import expressions as m

Extremes: TypeAlias = tuple[int, int] | None
"""`None` where it may be a fraction, or where no limit can be told."""


def extremes(
    value: e.Expr, declarations: Mapping[str, d.Declaration], known: Mapping[e.Variable | str, Extremes] | None = None
) -> Extremes:
    return _Estimate(declarations, dict(known or {})).of(value)


def type_extremes(
    type_: ty.Type, declarations: Mapping[str, d.Declaration], known: Mapping[e.Variable | str, Extremes] | None = None
) -> Extremes:
    return _Estimate(declarations, dict(known or {})).of_type(type_)


def hull(parts: Iterable[Extremes]) -> Extremes:
    every = list(parts)
    ends = [end for part in every if part for end in part]
    return (min(ends), max(ends)) if every and all(every) else None


class _Estimate:
    def __init__(self, declarations: Mapping[str, d.Declaration], known: dict[e.Variable | str, Extremes]) -> None:
        self._declarations, self._known = declarations, known
        self._defs: dict[str, Extremes] = {}

    def of_type(self, type_: ty.Type) -> Extremes:
        inner = ty.without_none(type_)
        if isinstance(inner, ty.RangeType) and not inner.real:
            low, high = self.of(inner.low), self.of(inner.high)
            return (low[0], max(low[0], high[1])) if low and high else None
        return None

    def of(self, value: e.Expr) -> Extremes:
        match value:
            case e.Literal(int() as number):
                return number, number
            case e.Local(variable) if variable in self._known:
                return self._known[variable]
            case e.SetupRef(name=name) if name in self._known:
                return self._known[name]
            case m.GroupQuery("count" | "count_at_start" | "count_in_game", group):
                return 0, self._size(group.it.type)
            case m.WordUse(_, _, parameters, arguments, meanings):
                self._known.update(zip(parameters, map(self.of, arguments), strict=True))
                return hull(map(self.of, meanings))
            case e.Builtin("length", (e.Expr(type=ty.OrderType(element)),)) if size := self._size(element):
                return 0, size
            case e.Builtin("exits") | e.PathQuery("steps" | "longest_path"):
                return 0, BOARD_TILES
            case e.Present(operand):
                return self.of(operand)
            case e.ConstRef(name) | e.Call(name):
                if name not in self._defs:
                    self._defs[name] = self._of_declared(self._declarations.get(name))
                return self._defs[name]
            case e.Column(e.Call(name), position) if isinstance(table := self._declarations.get(name), d.Table):
                return hull(self.of(row.results[position]) for row in table.rows if table.columns)
            case e.Conditional(_, then, otherwise):
                return hull(self.of(branch) for branch in (then, otherwise) if not isinstance(branch, e.Fail))
            case e.Bind(variable, bound, body):
                self._known[variable] = self.of(bound)
                return self.of(body)
            case e.Arithmetic("+" | "-" | "*" as symbol, left, right):
                return _combined(symbol, self.of(left), self.of(right))
            case e.Arithmetic("mod", left, right) if self.of(left) and (divisor := self.of(right)) and divisor[0] > 0:
                return 0, divisor[1] - 1
            case e.Builtin("floor" | "ceil" as name, (e.Arithmetic("/", left, right),)):
                return _divided(name, self.of(left), self.of(right))
            case e.Builtin("min" | "max" | "floor" | "ceil", arguments):
                return hull(map(self.of, arguments))
            case e.Dice(count, sides, keep) if (dice := self.of(keep or count)) and (faces := self.of(sides)):
                return max(0, dice[0]), max(0, dice[1] * faces[1])
            case e.TensAndUnits():
                return 11, 66
            case e.Aggregate("min" | "max", element):
                return self.of(element)
            case e.Aggregate("count" | "sum" as name, element, clauses):
                times = [self._size(clause.variable.type) for clause in clauses]
                each = (0, 1) if name == "count" else self.of(element)
                return _combined("*", (0, math.prod(times)), each) if all(times) else None
        return self.of_type(value.type)

    def _of_declared(self, declaration: d.Declaration | None) -> Extremes:
        match declaration:
            case d.Const():
                return self.of(declaration.value)
            case d.Def():
                for let in declaration.lets:
                    self._note(let)
                return self.of(declaration.result)
            case d.Table(columns=()):
                return hull(self.of(row.results[0]) for row in declaration.rows)
        return None

    def _note(self, let: Let) -> None:
        self._known[let.variable] = self.of(let.value)

    def _size(self, type_: ty.Type) -> int:
        """0 where it cannot be told."""
        match type_:
            case ty.EnumType(members=members):
                return len(members)
            case ty.PlaceType(runs=runs, tiles=False):
                return sum(run.most for run in runs)
            case ty.BoolType():
                return 2
        ends = self.of_type(type_)
        return ends[1] - ends[0] + 1 + isinstance(type_, ty.OptionalType) if ends else 0


def _combined(symbol: str, left: Extremes, right: Extremes) -> Extremes:
    if not left or not right:
        return None
    corners = [a + b if symbol == "+" else a - b if symbol == "-" else a * b for a in left for b in right]
    return min(corners), max(corners)


def _divided(rounding: str, left: Extremes, right: Extremes) -> Extremes:
    if not left or not right or right[0] <= 0:
        return None
    corners = [(math.floor if rounding == "floor" else math.ceil)(Fraction(a, b)) for a in left for b in right]
    return min(corners), max(corners)
