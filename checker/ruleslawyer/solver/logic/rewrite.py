"""Walking through terms, putting values into them, and quantifying over their variables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.distances import Offset, no_longer, within
from ruleslawyer.solver.logic.terms import (
    Bool,
    Term,
    all_of,
    any_of,
    both,
    conjuncts,
    copy_of,
    in_order,
    make,
    negate,
    same_truth,
    variable,
)

Model: TypeAlias = dict[Term, Any]
"""A plain value for each variable."""

_NOTHING: frozenset[Term] = frozenset()

REBUILD: dict[str, Callable[[Sequence[Any], Any], Any]] = {
    "not": lambda args, _: negate(args[0]),
    "and": lambda args, _: all_of(args),
    "or": lambda args, _: any_of(args),
    "sum": lambda args, data: n.weighted(zip(args, data[0], strict=True), data[1]),
    "cases": lambda args, data: n.cases(zip(args, data, strict=True)),
    "pick": lambda args, _: n.pick(*args),
    "least": lambda args, _: n.least(*args),
    "greatest": lambda args, _: n.greatest(*args),
    "product": lambda args, _: n.multiply(*args),
    "quotient": lambda args, _: n.divide(*args),
    "floor": lambda args, _: n.floor(args[0]),
    "remainder": lambda args, data: n.modulo(args[0], data),
    "at_most_zero": lambda args, _: n.at_most(args[0], 0),
    "is": lambda args, data: n.equal(args[0], data),
    "lookup": lambda args, data: n.lookup(data, *args),
    "within": lambda args, data: within(Offset(*args[:2]), args[2], data),
    "no_longer": lambda args, _: no_longer(Offset(*args[:2]), Offset(*args[2:])),
    "exists": lambda args, data: _bound(data, args[0]),
}
"""For each operation, the term with other `args` and the same `data`."""


def nodes(root: Any, skip: Callable[[Term], bool] = lambda _: False) -> Iterator[Term]:
    """Each term in it once, operands first. What `skip` names is left out, with all that only it holds."""
    seen: set[Term] = set()
    pending = [(root, False)]
    while pending:
        term, is_ready = pending.pop()
        if is_ready:
            yield term
        elif type(term) is Term and term not in seen and not skip(term):
            seen.add(term)
            pending.append((term, True))
            pending.extend([(arg, False) for arg in reversed(term.args)])


def variables(root: Any) -> frozenset[Term]:
    """Those that no quantifier in it binds."""
    if type(root) is not Term:
        return _NOTHING
    if root.free is None:
        for term in nodes(root, lambda term: term.free is not None):
            inner = [arg.free or _NOTHING for arg in term.args if type(arg) is Term]
            free = frozenset((term,)) if not inner else inner[0] if len(inner) == 1 else _NOTHING.union(*inner)
            term.free = free.difference(term.data) if term.op == "exists" else free
    return root.free or _NOTHING


def substitute(root: Any, values: Mapping[Term, Any]) -> Any:
    """Puts values or terms in place of variables. They must keep to the variables' bounds."""
    if variables(root).isdisjoint(values):
        return root
    names = frozenset(values)
    done: dict[Term, Any] = {}
    for term in nodes(root, lambda term: names.isdisjoint(term.free or _NOTHING)):
        if term.op == "variable":
            done[term] = values[term]
        else:
            args = [done.get(arg, arg) if type(arg) is Term else arg for arg in term.args]
            done[term] = REBUILD[term.op](args, term.data)
    return done[root]


def resting_value(unknown: Term) -> Any:
    """What a variable is given where nothing constrains it."""
    return False if unknown.sort == "bool" else min(max(0, unknown.low), unknown.high)


def value_in(model: Mapping[Term, Any], root: Any) -> Any:
    """The plain value of a term without quantifiers."""
    return substitute(root, {free: model[free] if free in model else resting_value(free) for free in variables(root)})


def exists(unknowns: Iterable[Term], condition: Bool) -> Bool:
    """Some values of these variables, within their bounds, meet the condition. They stay free for use elsewhere."""
    copies = {unknown: copy_of(unknown) for unknown in unknowns if unknown in variables(condition)}
    return _bound(tuple(copies.values()), substitute(condition, copies))


def _bound(unknowns: Sequence[Term], condition: Bool) -> Bool:
    used = tuple(unknown for unknown in unknowns if unknown in variables(condition))
    if not used:
        return condition
    parts = conjuncts(condition)
    inside = all_of(part for part in parts if not variables(part).isdisjoint(used))
    outside = all_of(part for part in parts if variables(part).isdisjoint(used))
    return both(outside, make("exists", (inside,), used) if type(inside) is Term else inside)


def replace_atoms(root: Bool, ops: Sequence[str], replacement: Callable[[Term, bool], Bool], sign: bool = True) -> Bool:
    """Replaces each term with one of those operations. `replacement` is told whether it counts for the whole (`True`)
    or against it: if it always errs towards its sign, the result is implied by `root`; if against, it implies it.

    The atoms must not stand inside numbers: see `name_atoms`.
    """
    holding = containing(root, ops)
    done: dict[tuple[Term, bool], Bool] = {}

    def visit(term: Bool, sign: bool) -> Bool:
        if type(term) is not Term or term not in holding:
            return term
        if (term, sign) not in done:
            if term.op in ops:
                done[term, sign] = replacement(term, sign)
            else:
                assert term.op in ("not", "and", "or", "exists")
                args = [visit(arg, sign != (term.op == "not")) for arg in term.args]
                done[term, sign] = REBUILD[term.op](args, term.data)
        return done[term, sign]

    return visit(root, sign)


def containing(root: Any, ops: Sequence[str]) -> set[Term]:
    """The terms that have one of those operations, or hold a term that has."""
    holding: set[Term] = set()
    for term in nodes(root):
        if term.op in ops or any(type(arg) is Term and arg in holding for arg in term.args):
            holding.add(term)
    return holding


def name_atoms(root: Bool, ops: Sequence[str]) -> Bool:
    """The same condition, in which a new variable stands for each such atom inside a number, as in a `count`."""
    holding = containing(root, ops)
    names: dict[Term, Term] = {}
    done: dict[tuple[Term, bool], Any] = {}

    def visit(term: Any, is_inside: bool) -> Any:
        if type(term) is not Term or term not in holding:
            return term
        if (term, is_inside) not in done:
            if term.op in ops and is_inside:
                names.setdefault(term, variable("holds"))
            if term.op == "exists":
                body = name_atoms(term.args[0], ops)
                result = _bound([*term.data, *in_order(variables(body) - variables(term.args[0]))], body)
            else:
                is_deeper = is_inside or term.op not in ("not", "and", "or")
                result = REBUILD[term.op]([visit(arg, is_deeper) for arg in term.args], term.data)
            done[term, is_inside] = result
        return names[term] if is_inside and term in names else done[term, is_inside]

    result = visit(root, False)
    return both(result, *(same_truth(name, done[atom, True]) for atom, name in names.items()))


def holds_in(model: Mapping[Term, Any], condition: Bool) -> bool:
    return value_in(model, condition) is True
