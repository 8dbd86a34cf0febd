"""Statements. Each gives the state that it leaves, which counts only where the scope's run is `ok`."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from ruleslawyer.core import statements as s
from ruleslawyer.core.declarations import Procedure, State
from ruleslawyer.core.expressions import Meets
from ruleslawyer.core.types import Type
from ruleslawyer.interpreter.configuration import Slot
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.solver.encoding import calls, domains, odds
from ruleslawyer.solver.encoding.dispatch import ENCODERS
from ruleslawyer.solver.encoding.expressions import ARITHMETIC, encode, positions
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import Symbolic, is_missing, merge, select, unwrapped
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, any_of, negate

SymbolicState: TypeAlias = tuple[Symbolic, ...]


def any_state(
    scope: Scope, fresh: Callable[[str, Type, Scope], domains.Fresh] = domains.fresh
) -> tuple[SymbolicState, Bool, tuple[Term, ...]]:
    """A state of new unknowns, the condition that each value is of its type, and those unknowns."""
    scenario = scope.world.scenario
    slots = [
        fresh(f"{name}{list(indexes) or ''}", scenario.get(State, name).type, scope)
        for name, indexes in layout(scope.world)
    ]
    unknowns = tuple(unknown for slot in slots for unknown in slot.unknowns)
    return tuple(slot.value for slot in slots), all_of(slot.fits for slot in slots), unknowns


def first_state(scope: Scope, has_slot: Callable[[Slot], Bool] = lambda _: True) -> SymbolicState:
    values = []
    for name, indexes in layout(scope.world):
        state = scope.world.scenario.get(State, name)
        inner = scope.inside(name, dict(zip(state.indexes, indexes, strict=True))).under(has_slot((name, indexes)))
        values.append(domains.fitted(encode(state.initial, inner), state.type, inner))
    return tuple(values)


def run(block: Sequence[s.Statement], scope: Scope) -> SymbolicState:
    if scope.path is not False:
        for statement in block:
            if isinstance(statement, s.Let):
                scope = scope.binding(statement.variable, odds.roll_let(statement, scope))
            else:
                scope = scope.at(RUNNERS[type(statement)](statement, scope))
    return scope.state


def merge_states(condition: Bool, then: SymbolicState, otherwise: SymbolicState) -> SymbolicState:
    if type(condition) is not Term:
        return then if condition else otherwise
    return tuple([merge(condition, ours, theirs) for ours, theirs in zip(then, otherwise, strict=True)])


def _assign(assign: s.Assign, scope: Scope) -> SymbolicState:
    target = assign.target
    indexes = tuple([encode(index, scope) for index in target.indexes])
    value = encode(assign.value, scope)
    found = positions(target, indexes, scope)
    if not found:
        return scope.state
    if assign.operator != "=":
        old = select([(when, scope.state[at]) for when, at in found])
        scope.invalid(is_missing(old))
        value = ARITHMETIC[assign.operator[0]](0 if old is None else unwrapped(old), value)
    value = domains.fitted(value, scope.world.scenario.get(State, target.name).type, scope)
    state = list(scope.state)
    for when, at in found:
        state[at] = merge(when, value, state[at])
    return tuple(state)


def _if(statement: s.If, scope: Scope) -> SymbolicState:
    condition = encode(statement.condition, scope)
    then = run(statement.then, scope.under(condition))
    return merge_states(condition, then, run(statement.otherwise, scope.under(negate(condition))))


def _for(loop: s.For, scope: Scope) -> SymbolicState:
    for when, value in domains.rounds(loop.variable.type, scope):
        after = run(loop.body, scope.binding(loop.variable, value).under(when))
        scope = scope.at(merge_states(when, after, scope.state))
    return scope.state


def _do(do: s.Do, scope: Scope) -> SymbolicState:
    procedure = scope.world.scenario.get(Procedure, do.procedure)
    return run(procedure.body, calls.enter(procedure, [encode(argument, scope) for argument in do.arguments], scope))


def _meets(expr: Meets, scope: Scope) -> Bool:
    procedure, inner = scope.world.scenario.get(Procedure, expr.procedure), scope.apart()
    run(procedure.body, calls.enter(procedure, [encode(argument, scope) for argument in expr.arguments], inner))
    return any_of(when for (code, _), when in inner.run.faults.items() if code == expr.code)


ENCODERS[Meets] = _meets
RUNNERS: dict[type, Callable[[Any, Scope], SymbolicState]] = {
    s.Assign: _assign,
    s.If: _if,
    s.For: _for,
    s.Do: _do,
    s.Pass: lambda _, scope: scope.state,
}
