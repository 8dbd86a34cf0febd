"""Handing work to the interpreter: at once if it reads nothing unknown, or else for each value of what it reads."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from ruleslawyer import clock
from ruleslawyer.core.expressions import Local, Variable
from ruleslawyer.core.reads import walk
from ruleslawyer.core.types import Type, Value
from ruleslawyer.interpreter.configuration import Configuration, Frame, Slot
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.values import Symbolic, placeholder, resolved, select
from ruleslawyer.solver.logic.numbers import options_of
from ruleslawyer.solver.logic.terms import Bool, Term, any_of, both
from ruleslawyer.values.faults import Fault

T = TypeVar("T")
Plain: TypeAlias = Callable[[Symbolic], Value]
Work: TypeAlias = Callable[[Frame, Plain], T]
"""Gets a frame, and a function that gives the interpreter's value for a symbolic one."""

MOST_CASES = 4_000


class _Needs(Exception):
    def __init__(self, term: Term) -> None:
        self.term = term


class _Settings(Mapping[str, Value]):
    def __init__(self, scope: Scope, plain: Plain) -> None:
        self.every, self.plain = {**scope.world.settings, **scope.params}, plain

    def __getitem__(self, name: str) -> Value:
        return self.plain(self.every[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.every)

    def __len__(self) -> int:
        return len(self.every)


class _Choices(Mapping[Slot, Value]):
    def __init__(self, scope: Scope, plain: Plain) -> None:
        self.scope, self.plain = scope, plain

    def __getitem__(self, slot: Slot) -> Value:
        held = self.scope.choices.get(slot)
        if held is not None and self.plain(held.is_set):
            return self.plain(held.value)
        if self.plain(self.scope.skipped.get(slot[0], False)):
            return None
        raise KeyError(slot)

    def __iter__(self) -> Iterator[Slot]:
        return (slot for slot in self.scope.choices if slot in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _State:
    def __init__(self, scope: Scope, plain: Plain) -> None:
        self.values, self.plain = scope.state, plain

    def __getitem__(self, at: int) -> Value:
        return self.plain(self.values[at])


_LOCALS: WeakKeyDictionary[Any, list[Variable]] = WeakKeyDictionary()


def _locals_in(node: object) -> list[Variable]:
    if node not in _LOCALS:
        _LOCALS[node] = list(dict.fromkeys(inner.variable for inner in walk(node) if isinstance(inner, Local)))
    return _LOCALS[node]


def _attempt(work: Work[T], node: object, scope: Scope, known: Mapping[Term, Value]) -> T | Fault:
    def term_value(term: Term) -> Value:
        if term not in known:
            raise _Needs(term)
        return known[term]

    def plain(value: Symbolic) -> Value:
        return resolved(value, term_value)

    world = scope.world
    if scope.params:
        # What was worked out from a supposed value of a param must not be remembered for other values.
        memo = {key: world.memo[key] for key in world.memo.keys() & {"layout"}} if known else world.memo
        world = Configuration(world.scenario, _Settings(scope, plain), world.board, (), memo)
    read = _locals_in(node) if node else ()
    variables = {local: plain(scope.variables[local]) for local in read if local in scope.variables}
    state: Any = _State(scope, plain)
    try:
        return work(Frame(world, scope.owner, variables, _Choices(scope, plain), state, None, {}), plain)
    except Fault as fault:
        return fault


def split(work: Work[T], node: object, scope: Scope, most: int = MOST_CASES) -> list[tuple[Bool, T | Fault]] | None:
    """The result in each case, or `None` if there are more than `most`. The frame has the locals that `node` reads."""
    results: list[tuple[Bool, T | Fault]] = []
    pending: list[tuple[Bool, dict[Term, Value], int]] = [(True, {}, 1)]
    while pending:
        when, known, width = pending.pop()
        try:
            results.append((when, _attempt(work, node, scope, known)))
        except _Needs as needs:
            clock.tick()
            options = options_of(needs.term, most) if most > 1 else None
            if options is None or len(results) + len(pending) + len(options) > most or width > 50 * most:
                return None
            for condition, value in reversed(options):
                if (case := both(when, condition)) is not False:
                    pending.append((case, {**known, needs.term: value}, width * len(options)))
    return results


def gathered(results: list[tuple[Bool, Value | Fault]], type_: Type, scope: Scope) -> Symbolic:
    """One value for the results of `split`. Their faults go into the scope's run."""
    for key in dict.fromkeys(result.key for _, result in results if isinstance(result, Fault)):
        scope.fail(key, any_of(when for when, result in results if isinstance(result, Fault) and result.key == key))
    values = [(when, result) for when, result in results if not isinstance(result, Fault)]
    return select(values) if values else placeholder(type_)
