"""Arguments by counting, which a solver would take an age to find: eight stashes cannot fill nine tiles."""

import math
from collections.abc import Collection, Hashable, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import product
from typing import TypeVar

from ruleslawyer import clock
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import substitute, variables
from ruleslawyer.solver.logic.terms import Bool, Num, Term, all_of, any_of, both, conjuncts, in_order, is_op, negate

T = TypeVar("T", bound=Hashable)
_MOST_VALUES = 500


def cliques(joined: Mapping[T, Collection[T]]) -> Iterator[list[T]]:
    """Some large groups in which each two are joined."""
    covered: set[T] = set()
    by_degree = sorted(joined, key=lambda member: -len(joined[member]))
    for first in by_degree:
        if first not in covered:
            group = [first]
            for other in by_degree:
                if all(other in joined[member] for member in group):
                    group.append(other)
            covered.update(group)
            yield group


def _sides(equality: Term) -> tuple[Term, Term] | None:
    parts, constant = n.linear_parts(equality.args[0])
    is_plain = constant == equality.data and [factor for _, factor in parts] == [1, -1]
    return (parts[0][0], parts[1][0]) if is_plain else None


def room_for_all(condition: Bool) -> Bool:
    """What follows from the condition: whole numbers that all differ take up as many values."""
    differing: dict[Term, set[Term]] = {}
    for part in conjuncts(condition):
        if is_op(part, "not") and part.args[0].op == "is" and (sides := _sides(part.args[0])):
            for one, other in (sides, sides[::-1]):
                differing.setdefault(one, set()).add(other)
    lemmas = []
    for group in cliques(differing):
        low, high = min(term.low for term in group), max(term.high for term in group)
        if len(group) > 5 and all(term.sort == "int" for term in group) and high - low < 3 * len(group) + 40:
            taken = (any_of(n.equal(term, value) for term in group) for value in range(low, high + 1))
            lemmas.append(n.at_most(len(group), n.how_many(taken)))
    return all_of(lemmas)


def plainly_follows(conclusion: Bool, premise: Bool) -> bool:
    """Whether trying the few values that it reads shows the conclusion to follow from parts of the premise."""
    unknowns = variables(conclusion)
    if any(u.sort != "int" for u in unknowns) or math.prod(u.high - u.low + 1 for u in unknowns) > 50:
        return False
    known = [part for part in conjuncts(premise) if variables(part) <= unknowns]
    return _is_never(both(*known, negate(conclusion)))


@lru_cache(maxsize=1000)
def _is_never(condition: Bool) -> bool:
    unknowns = in_order(variables(condition))
    every = product(*(range(unknown.low, unknown.high + 1) for unknown in unknowns))
    return all(substitute(condition, dict(zip(unknowns, values, strict=True))) is False for values in every)


def leaves_a_value(unknown: Term, condition: Bool) -> Bool:
    """Something that implies that a whole number can meet the condition: more values pass some of its parts than all
    its other parts can rule out."""
    if unknown.sort != "int" or (size := unknown.high - unknown.low + 1) > _MOST_VALUES:
        return False
    parts = conjuncts(condition)
    _most_meeting.cache_clear()
    lost = {part: _most_meeting(negate(part), unknown, size) for part in parts if len(variables(part)) > 1}
    lemmas = []
    for most in sorted({n.high_of(number) for number in lost.values() if n.high_of(number) < size})[:3]:
        counted = [part for part in lost if n.high_of(lost[part]) <= most]
        rest = all_of(part for part in parts if part not in counted)
        passing = n.how_many(substitute(rest, {unknown: value}) for value in range(unknown.low, unknown.high + 1))
        lemmas.append(n.below(n.total(lost[part] for part in counted), passing))
    return any_of(lemmas)


@cache
def _most_meeting(condition: Bool, unknown: Term, size: int) -> Num:
    """No more values of the unknown than this meet the condition, whose parts may be shared many times over."""
    clock.tick(work=size)
    if unknown not in variables(condition):
        return n.pick(condition, size, 0)
    if len(variables(condition)) == 1:
        return sum(substitute(condition, {unknown: v}) is not False for v in range(unknown.low, unknown.high + 1))
    is_negated = condition.op == "not"
    atom = condition.args[0] if is_negated else condition
    if atom.op in ("and", "or"):
        parts = [negate(arg) if is_negated else arg for arg in atom.args]
        if (atom.op == "or") != is_negated:
            return n.total(_most_meeting(part, unknown, size) for part in parts)
        most = reduce(n.least, (_most_meeting(part, unknown, size) for part in parts if unknown in variables(part)))
        return n.pick(all_of(part for part in parts if unknown not in variables(part)), most, 0)
    if atom.op == "lookup" and unknown in atom.args and sum(unknown in variables(arg) for arg in atom.args) == 1:
        lines = atom.data.rows if atom.args[1] is unknown else zip(*atom.data.rows, strict=True)
        return max(sum(cell != is_negated for cell in line) for line in lines)
    if atom.op not in ("is", "at_most_zero"):
        return size
    reading = [part for part in n.linear_parts(atom.args[0])[0] if unknown in variables(part[0])]
    if atom.op == "is" and not is_negated and len(reading) == 1 and reading[0][0] is unknown:
        return 1
    if atom.op == "at_most_zero":
        return _most_exceeding(n.scale(atom.args[0], 1 if is_negated else -1), is_negated, unknown, size)
    gap = n.subtract(atom.args[0], atom.data)
    if is_negated and 0 in (n.low_of(gap), n.high_of(gap)):
        return _most_exceeding(gap if n.low_of(gap) == 0 else n.scale(gap, -1), True, unknown, size)
    return size


def _most_exceeding(number: Num, strictly: bool, unknown: Term, size: int) -> Num:
    """For how many values a count, such as that of the pieces in an area, can reach zero or pass it."""
    parts, constant = n.linear_parts(number)
    if not n.is_integral(number) or not all(term.op == "cases" and len(term.args) == 2 for term, _ in parts):
        return size
    gains = []
    for term, factor in parts:
        worse, better = sorted(factor * value for value in term.data)
        constant += worse
        gains.append(n.scale(_most_meeting(term.args[factor > 0], unknown, size), better - worse))
    needed = strictly - constant
    return n.floor(n.scale(n.total(gains), Fraction(1, needed))) if needed > 0 else size
