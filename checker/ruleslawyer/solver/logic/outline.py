"""A condition on points in which each intricate condition on finite choices alone is a mere yes or no."""

from typing import Any

from ruleslawyer.solver.logic.rewrite import REBUILD, containing, variables
from ruleslawyer.solver.logic.terms import Bool, Term, negate, variable


class Outline:
    """`condition` can hold wherever the original can. `flags` has the unknown that stands for each part left out."""

    def __init__(self, original: Bool) -> None:
        self.flags: dict[Term, Term] = {}
        self._finite = frozenset(unknown for unknown in variables(original) if unknown.sort != "real")
        self._quantified = containing(original, ("exists",))
        self._done: dict[Term, Any] = {}
        self.condition: Bool = self._visit(original)

    def _is_finite(self, term: Any) -> bool:
        return type(term) is Term and term not in self._quantified and variables(term) <= self._finite

    def _flag(self, part: Bool) -> Bool:
        if type(part) is not Term or part.op == "variable":
            return part
        if part.op == "not":
            return negate(self._flag(part.args[0]))
        if part not in self.flags:
            self.flags[part] = variable("holds")
        return self.flags[part]

    def _visit(self, term: Any) -> Any:
        if type(term) is not Term or variables(term).isdisjoint(self._finite):
            return term
        if self._is_finite(term):
            return self._flag(term) if term.sort == "bool" else term
        if term not in self._done:
            rebuild, args = REBUILD[term.op], term.args
            if term.op in ("and", "or"):
                finite = self._flag(rebuild([arg for arg in args if self._is_finite(arg)], None))
                self._done[term] = rebuild([finite, *(self._visit(a) for a in args if not self._is_finite(a))], None)
            else:
                self._done[term] = rebuild([self._visit(arg) for arg in args], term.data)
        return self._done[term]
