"""Many questions about the same terms, which are translated only once."""

from typing import Any

import z3

from ruleslawyer import clock
from ruleslawyer.solver.logic.rewrite import Model, variables
from ruleslawyer.solver.logic.smt import WORK_OF_A_TICK, Translator, Undecided, limit
from ruleslawyer.solver.logic.terms import Bool, Term, in_order


class Asker:
    """All its questions together may use `work`, as z3 counts it."""

    def __init__(self, work: int) -> None:
        self.translator = Translator()
        self.left, self._counted = work, 0

    def bounded(self, condition: Bool) -> Any:
        """With its variables' bounds, as a z3 expression."""
        return z3.And(self.translator.expr(condition), self.translator.bounds(in_order(variables(condition))))

    def model(self, condition: Bool, work: int) -> Model | None:
        """Raises `Undecided`."""
        if type(condition) is not Term:
            return {} if condition else None
        solver = z3.SimpleSolver(self.translator.context)
        solver.add(self.bounded(condition))
        return self.translator.read(solver.model()) if self.is_satisfiable(solver, work) else None

    def is_satisfiable(self, solver: Any, work: int, *assumed: Any) -> bool:
        """For a solver in this context. Raises `Undecided`."""
        if self.left <= 0:
            raise Undecided
        limit(solver, min(work, self.left))
        try:
            verdict = solver.check(*assumed)
        except z3.Z3Exception:
            verdict = z3.unknown
        statistics = solver.statistics()
        counted = statistics.get_key_value("rlimit count") if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
        # The count runs on through a context, and wraps around.
        self.left -= (done := (counted - self._counted) % 2**32)
        clock.spend(done / WORK_OF_A_TICK)
        self._counted = counted
        if verdict == z3.unknown:
            clock.tick()
            raise Undecided
        return bool(verdict == z3.sat)
