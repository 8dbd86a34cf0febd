"""Whether any points at all pass a test.

The test is run on unknowns that note each comparison which is made of them. All points that compare alike fare alike,
so z3 is asked for points that compare in some new way, until one passes or there are none.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import z3

from ruleslawyer import clock
from ruleslawyer.geometry.curves import tidy
from ruleslawyer.geometry.figures import Size
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.kinds import Point

_MOST_CASES = 400
_WORK = 5_000_000
"""For all the cases together, as z3 counts it."""


def passing_points(
    passes: Callable[[Sequence[Point]], bool], count: int, size: Size, effort: float = 1
) -> tuple[Point, ...] | None:
    """`None` is a proof that there are none on the table. Raises `GaveUp`."""
    context, work = z3.Context(), int(_WORK * effort)
    unknowns = [z3.Real(f"coordinate {number}", context) for number in range(2 * count)]
    solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set(rlimit=work)
    for number, unknown in enumerate(unknowns):
        solver.add(unknown >= 0, unknown <= z3.RealVal(str(size[number % 2]), context))
    is_unwritable = False
    for _ in range(int(_MOST_CASES * effort)):
        clock.tick()
        if (answer := solver.check()) != z3.sat:
            if answer == z3.unsat and not is_unwritable:
                return None
            break
        if solver.statistics().get_key_value("rlimit count") > work:
            break
        run = _Run(solver.model(), context)
        traced: list[Any] = [_Traced(unknown, run) for unknown in unknowns]
        if passes([Point(*traced[at : at + 2]) for at in range(0, len(traced), 2)]):
            values = [run.near(unknown) for unknown in unknowns]
            for rounded in (*([round(value, digits) for value in values] for digits in range(5)), values):
                points = tuple(tidy(*rounded[at : at + 2]) for at in range(0, len(rounded), 2))
                if all(0 <= x <= size[0] and 0 <= y <= size[1] for x, y in points) and passes(points):
                    return points
            is_unwritable = True
        if not run.facts and not is_unwritable:
            return None
        solver.add(z3.Not(z3.And(*run.facts, context)))
    if is_unwritable:
        raise GaveUp("The only legal points that were found here cannot be written as fractions.")
    raise GaveUp("It is too hard to tell whether any legal point is left.")


class _Run:
    def __init__(self, model: Any, context: Any) -> None:
        self.model, self.context, self.facts = model, context, list[Any]()

    def decided(self, fact: Any) -> bool:
        holds = bool(z3.is_true(self.model.eval(fact, model_completion=True)))
        self.facts.append(fact if holds else z3.Not(fact))
        return holds

    def near(self, term: Any) -> Fraction:
        value = self.model.eval(term, model_completion=True)
        return Fraction((value.approx(12) if z3.is_algebraic_value(value) else value).as_fraction())


def _arithmetic(operation: Callable[[Any, Any], Any], *, swapped: bool = False) -> Any:
    def method(self: "_Traced", other: Any) -> "_Traced":
        terms = self.term, self.term_of(other)
        return _Traced(operation(*(terms[::-1] if swapped else terms)), self.run)

    return method


def _comparison(operation: Callable[[Any, Any], Any]) -> Any:
    def method(self: "_Traced", other: Any) -> Any:
        if not isinstance(other, int | Fraction | _Traced):
            return NotImplemented
        return self.run.decided(operation(self.term, self.term_of(other)))

    return method


class _Traced:
    """A number that depends on the points."""

    def __init__(self, term: Any, run: _Run) -> None:
        self.term, self.run = term, run

    def term_of(self, other: Any) -> Any:
        return other.term if isinstance(other, _Traced) else z3.RealVal(str(Fraction(other)), self.run.context)

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, swapped=True)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv), _arithmetic(operator.truediv, swapped=True)
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __hash__ = object.__hash__

    def __neg__(self) -> "_Traced":
        return _Traced(-self.term, self.run)

    def __abs__(self) -> "_Traced":
        return self if self.run.decided(self.term >= 0) else -self

    def __float__(self) -> float:
        return float(self.run.near(self.term))

    def __floor__(self) -> int:
        whole = round(self.run.near(self.term))
        whole -= self.run.decided(self.term < whole)
        self.run.facts.append(z3.And(whole <= self.term, self.term < whole + 1))
        return whole

    def __ceil__(self) -> int:
        return -(-self).__floor__()
