"""Values that a condition treats alike can be taken in order, which spares trying every shuffle of them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import nodes, substitute, variables
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, conjuncts


class _Shapes:
    """Gives one number to terms that differ only in an order that does not matter."""

    def __init__(self) -> None:
        self._of_term: dict[Term, int] = {}
        self._numbers: dict[Hashable, int] = {}

    def of(self, root: Any) -> Hashable:
        if type(root) is not Term:
            return (root,)
        for term in nodes(root, self._of_term.__contains__):
            self._of_term[term] = self._numbers.setdefault(self._outline(term), len(self._numbers))
        return self._of_term[root]

    def _outline(self, term: Term) -> Hashable:
        if term.op == "and":
            return "and", frozenset(map(self.of, conjuncts(term)))
        args = [self._of_term[arg] if type(arg) is Term else (arg,) for arg in term.args]
        if term.op == "sum":
            return "sum", frozenset(Counter(zip(args, term.data[0], strict=True)).items()), term.data[1]
        is_unordered = term.op == "or" or (term.op == "lookup" and term.data.is_symmetric)
        return term.op, term.data, frozenset(args) if is_unordered else tuple(args)


def in_turn(condition: Bool, groups: Sequence[tuple[Term, ...]]) -> Bool:
    """That neighbouring groups of variables which can change places are in order of their first variables. If the
    condition can hold, it can hold together with this."""
    parts, shapes = conjuncts(condition), _Shapes()

    def are_alike(one: tuple[Term, ...], other: tuple[Term, ...]) -> bool:
        if any((a.sort, a.low, a.high) != (b.sort, b.low, b.high) for a, b in zip(one, other, strict=True)):
            return False
        swap = dict(zip((*one, *other), (*other, *one), strict=True))
        touched = [part for part in parts if not variables(part).isdisjoint(swap)]
        before = set(map(shapes.of, touched))
        return all(shapes.of(substitute(part, swap)) in before for part in touched)

    return all_of(n.at_most(one[0], other[0]) for one, other in pairwise(groups) if are_alike(one, other))
