"""Terms, and the logic that joins them.

Wherever a term may stand, so may a plain `bool`, `int` or `Fraction`, and every constructor folds what it can. Equal
terms are one object, so compare them with `is`, and test for a settled condition with `is True` or `is False`.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, Literal, TypeAlias
from weakref import WeakValueDictionary

Sort: TypeAlias = Literal["bool", "int", "real"]
Bool: TypeAlias = Any
"""A `bool`, or a term of that sort."""
Num: TypeAlias = Any
"""An `int`, a `Fraction`, or a term of a numeric sort."""

_SHORT = 16


class Term:
    """`args` are the operands that may be terms, and `data` the rest. A number always lies in `low..high`."""

    __slots__ = ("__weakref__", "args", "data", "free", "high", "low", "op", "sort")

    def __init__(self, op: str, args: tuple[Any, ...], data: Any, sort: Sort, low: Any, high: Any) -> None:
        self.op, self.args, self.data, self.sort, self.low, self.high = op, args, data, sort, low, high
        self.free: frozenset[Term] | None = None

    def __bool__(self) -> bool:
        raise TypeError("A term is neither true nor false until it is solved.")

    def __repr__(self) -> str:
        if self.op == "variable":
            return str(self.data[1])
        return f"{self.op}{'' if self.data is None else [self.data]}({', '.join(map(repr, self.args))})"


_made: WeakValueDictionary[Any, Term] = WeakValueDictionary()
_serials = count()


def make(op: str, args: tuple[Any, ...], data: Any = None, sort: Sort = "bool", low: Any = 0, high: Any = 1) -> Term:
    key = (op, args, data)
    term = _made.get(key)
    if term is None:
        term = _made[key] = Term(op, args, data, sort, low, high)
    return term


def variable(name: str, sort: Sort = "bool", low: Any = -math.inf, high: Any = math.inf) -> Term:
    """A new unknown. Its bounds need no asserting: folding relies on them, and every solver is told of them."""
    if sort == "bool":
        low, high = 0, 1
    return Term("variable", (), (next(_serials), name), sort, low, high)


def copy_of(unknown: Term) -> Term:
    return variable(unknown.data[1], unknown.sort, unknown.low, unknown.high)


def in_order(unknowns: Iterable[Term]) -> list[Term]:
    """Variables in the order in which they were made."""
    return sorted(unknowns, key=lambda unknown: unknown.data[0])


def is_coordinate(term: Term, axes: str = "xy") -> bool:
    """The variables of a point are named for their axes, and its `y` is made right after its `x`."""
    return term.op == "variable" and term.data[1][-2:-1] == "." and term.data[1][-1] in axes


def is_op(value: object, op: str) -> bool:
    return type(value) is Term and value.op == op


def negate(condition: Bool) -> Bool:
    if type(condition) is not Term:
        return not condition
    return condition.args[0] if condition.op == "not" else make("not", (condition,))


def _join(op: str, conditions: Iterable[Bool], settles: bool) -> Bool:
    parts: dict[Term, None] = {}
    for condition in conditions:
        if type(condition) is not Term:
            if bool(condition) is settles:
                return settles
        elif condition.op == op and len(condition.args) <= _SHORT:
            parts.update(dict.fromkeys(condition.args))
        else:
            parts[condition] = None
    if len(parts) < 2:
        return next(iter(parts), not settles)
    for part in parts:
        if part.op == "not":
            inner = part.args[0]
            if inner in parts or (inner.op == op and all(piece in parts for piece in inner.args)):
                return settles
    return make(op, tuple(parts))


def all_of(conditions: Iterable[Bool]) -> Bool:
    return _join("and", conditions, False)


def any_of(conditions: Iterable[Bool]) -> Bool:
    return _join("or", conditions, True)


def both(*conditions: Bool) -> Bool:
    return _join("and", conditions, False)


def either(*conditions: Bool) -> Bool:
    return _join("or", conditions, True)


def implies(premise: Bool, conclusion: Bool) -> Bool:
    return either(negate(premise), conclusion)


def branch(condition: Bool, then: Bool, otherwise: Bool) -> Bool:
    if then is otherwise:
        return then
    if then is True or otherwise is True:
        return either(condition, otherwise) if then is True else implies(condition, then)
    return either(both(condition, then), both(negate(condition), otherwise))


def same_truth(one: Bool, other: Bool) -> Bool:
    return True if one is other else branch(one, other, negate(other))


def conjuncts(condition: Bool) -> list[Bool]:
    """Conditions that together say the same, split as far as `and` and `not … or` allow."""

    def pieces() -> Iterator[Bool]:
        pending, seen = [condition], set()
        while pending:
            part = pending.pop()
            if part is True or part in seen:
                continue
            seen.add(part)
            if is_op(part, "and"):
                pending.extend(reversed(part.args))
            elif is_op(part, "not") and part.args[0].op == "or":
                pending.extend(map(negate, reversed(part.args[0].args)))
            else:
                yield part

    return list(pieces())
