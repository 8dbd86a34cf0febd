"""Putting a question to each engine in turn, in an order that does not depend on the clock."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.clock import OutOfTime
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Target
from ruleslawyer.core.types import is_continuous
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.questions import Case, Clash, Engine, Query
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.listing import Listing
from ruleslawyer.search.setup_tree import SetupTree

T = TypeVar("T")

_QUICK_CASES = 10_000
"""About as many cases as can be listed in the time that the solver needs to start."""
_STATES_A_CASE = 10
"""Listing a case costs about as much as searching this many states."""


class EngineChain:
    """An `Engine` that tries a short listing, then the solver, then a long listing; or only the engine asked for."""

    def __init__(self, options: CheckOptions, trees: dict[Hashable, SetupTree] | None = None) -> None:
        self._options, self._trees = options, {} if trees is None else trees
        self._solver_first = False
        self.name = ""
        """The engine that the answers since `reset` rest on: the solver, if any of them does."""
        self.reset()

    def reset(self) -> None:
        self.name = "z3" if self._options.engine == "z3" else "explore"

    def _solver(self) -> Engine:
        from ruleslawyer.solver.engine import Solver

        return Solver(self._options.effort)

    def _long_listing(self) -> Engine:
        return Listing(max(1, self._options.max_states // _STATES_A_CASE), self._trees)

    def _short_listing(self) -> Engine:
        return Listing(min(_QUICK_CASES, self._options.max_states), self._trees)

    def _rungs(self, is_finite: bool) -> list[Callable[[], Engine]]:
        if self._options.engine == "explore":
            return [self._long_listing]
        if self._options.engine == "z3" or not is_finite:
            return [self._solver]
        return [*(() if self._solver_first else (self._short_listing,)), self._solver, self._long_listing]

    def _ask(
        self,
        question: Callable[[Engine], T],
        world: Configuration,
        setups: Sequence[Setup],
        arguments: Sequence[Variable] = (),
    ) -> T:
        targets = [node for node in walk(setups) if isinstance(node, Target)]
        types = [each.type for group in (world.open_params, arguments, targets) for each in group]
        reasons = []
        for rung in self._rungs(not any(map(is_continuous, types))):
            engine = rung()
            if engine.name == "z3":
                self.name = engine.name
            try:
                answer = question(engine)
            except OutOfTime:
                raise
            except GaveUp as reason:
                reasons.append(str(reason))
                continue
            # The next world is likely to be as large as this one.
            self._solver_first |= bool(reasons) and engine.name == "z3"
            return answer
        raise GaveUp(reasons[-1])

    def satisfy(self, world: Configuration, query: Query) -> Case | None:
        return self._ask(lambda engine: engine.satisfy(world, query), world, query.setups, query.parameters)

    def faults(self, world: Configuration, query: Query) -> list[Case]:
        return self._ask(lambda engine: engine.faults(world, query), world, query.setups, query.parameters)

    def impossible(self, world: Configuration, setups: Sequence[Setup]) -> Clash | None:
        return self._ask(lambda engine: engine.impossible(world, setups), world, setups)

    def blocked(self, world: Configuration, setups: Sequence[Setup]) -> Case | None:
        return self._ask(lambda engine: engine.blocked(world, setups), world, setups)

    def undecided(self, world: Configuration, setups: Sequence[Setup]) -> tuple[Case, Case] | None:
        return self._ask(lambda engine: engine.undecided(world, setups), world, setups)

    def setup_faults(self, world: Configuration, setups: Sequence[Setup]) -> list[Case]:
        return self._ask(lambda engine: engine.setup_faults(world, setups), world, setups)


def engine_for(options: CheckOptions) -> Engine:
    return EngineChain(options)
