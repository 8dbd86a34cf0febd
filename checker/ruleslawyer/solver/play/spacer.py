"""Asking z3's Spacer for an invariant that rules a goal out, and checking the one that it gives."""

from collections.abc import Sequence
from typing import Any

import z3

from ruleslawyer import clock
from ruleslawyer.solver.logic.rewrite import containing, variables
from ruleslawyer.solver.logic.smt import WORK_OF_A_TICK, Translator, Undecided, limit
from ruleslawyer.solver.logic.terms import Bool, any_of, both, in_order
from ruleslawyer.solver.play.induction import without_quantifiers
from ruleslawyer.solver.play.system import Sign, System


def is_unreachable(system: System, invariant: Bool, signs: Sequence[Sign], work: int) -> bool:
    """False means only that no proof was found. Raises `Undecided` where the work runs out."""
    translator, unknowns = Translator(), [*system.fixed, *system.state]
    shown = any_of(sign.condition for sign in signs)
    if not unknowns or containing(shown, ("exists",)):
        raise Undecided
    before = [translator.expr(unknown) for unknown in unknowns]
    reached = z3.Function("reached", *(each.sort() for each in before), z3.BoolSort(translator.context))
    solver = z3.SolverFor("HORN", translator.context)
    solver.set("fp.engine", "spacer")

    def clause(premise: Any, condition: Bool, after: dict[Any, Any] | None) -> None:
        values = [] if after is None else [after.get(unknown, unknown) for unknown in unknowns]
        used = in_order(variables(condition).union(unknowns, *map(variables, values)))
        head = translator.expr(False) if after is None else reached(*map(translator.expr, values))
        body = z3.And(premise, translator.expr(condition), translator.bounds(used))
        solver.add(z3.ForAll([translator.expr(unknown) for unknown in used], z3.Implies(body, head)))

    clause(translator.expr(True), both(without_quantifiers(system.given), system.begins), system.first)
    for way in system.ways:
        clause(reached(*before), both(invariant, way.is_taken), way.after)
    clause(reached(*before), both(invariant, shown), None)
    # The clauses have a solution just where some invariant keeps play from the goal.
    if _verdict(solver, work) == z3.unsat:
        return False
    solution, referee = solver.model(), z3.Solver(ctx=translator.context)
    referee.add(z3.Or(*(z3.Not(solution.eval(each)) for each in solver.assertions())))
    if _verdict(referee, work) == z3.sat:
        raise Undecided
    return True


def _verdict(solver: Any, work: int) -> Any:
    limit(solver, work)
    try:
        verdict = solver.check()
    except z3.Z3Exception:
        verdict = z3.unknown
    if verdict == z3.unknown:
        clock.tick(work=work / WORK_OF_A_TICK)
        raise Undecided
    return verdict
