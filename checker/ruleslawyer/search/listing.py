"""The engine that tries every case with the interpreter. It answers only finite questions."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import field

from ruleslawyer import clock
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import reads, walk
from ruleslawyer.core.statements import Choose, Condition
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, Frame
from ruleslawyer.interpreter.configurations import closings
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.questions import Case, Clash, Query
from ruleslawyer.interpreter.replay import query_results
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.search.setup_tree import Budget, SetupTree, explore_setups, without_requirements
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import Fault


@mutable
class Listing:
    """`most_cases` bounds the work on one question. `trees` may be shared by the listings of one scenario."""

    most_cases: int = 500_000
    trees: dict[Hashable, SetupTree] = field(default_factory=dict)
    name: str = "explore"

    def satisfy(self, world: Configuration, query: Query) -> Case | None:
        return next((case for case, results in self._results(world, query) if results and True in results), None)

    def faults(self, world: Configuration, query: Query) -> list[Case]:
        found: dict[Fault, Case] = {}
        for case, results in self._results(world, query):
            for fault in results.faults if results else ():
                found.setdefault(fault, case)
        return list(found.values())

    def impossible(self, world: Configuration, setups: Sequence[Setup]) -> Clash | None:
        for closed in closings(world):
            if not self._can_complete(closed, setups) and self._can_complete(closed, setups[:-1]):
                return Clash(Case(closed), self._clashing(closed, setups))
        return None

    def blocked(self, world: Configuration, setups: Sequence[Setup]) -> Case | None:
        for closed in closings(world):
            tree = self._tree(closed, setups)
            if tree.blocked is not None and (not world.open_params or self._can_complete(closed, setups)):
                return Case(closed, tree.blocked)
            tree.require_whole()
        return None

    def undecided(self, world: Configuration, setups: Sequence[Setup]) -> tuple[Case, Case] | None:
        for closed in closings(world):
            tree = self._tree(closed, setups)
            if tree.undecided:
                return Case(closed, tree.undecided[0]), Case(closed, tree.undecided[1])
            tree.require_whole()
        return None

    def setup_faults(self, world: Configuration, setups: Sequence[Setup]) -> list[Case]:
        found: dict[Fault, Case] = {}
        for closed in closings(world):
            earlier = self._whole_tree(closed, setups[:-1]).faults
            for fault, choices in self._whole_tree(closed, setups).faults.items():
                if fault not in earlier:
                    found.setdefault(fault, Case(closed, choices))
        return list(found.values())

    def _tree(self, world: Configuration, setups: Sequence[Setup]) -> SetupTree:
        read = reads(world.scenario, *setups)
        settings = tuple((name, value) for name, value in world.settings.items() if name in read.names)
        key = (tuple(setups), settings, world.board if read.board else None, self.most_cases)
        if key not in self.trees:
            self.trees[key] = explore_setups(world, setups, Budget(self.most_cases))
        return self.trees[key]

    def _whole_tree(self, world: Configuration, setups: Sequence[Setup]) -> SetupTree:
        return self._tree(world, setups).require_whole()

    def _can_complete(self, world: Configuration, setups: Sequence[Setup]) -> bool:
        tree = self._tree(world, setups)
        return bool(tree.completions or tree.require_whole().completions)

    def _clashing(self, world: Configuration, setups: Sequence[Setup]) -> tuple[Condition, ...]:
        """Leaves out, one at a time, each requirement without which the setup is still impossible."""
        every = [line for step in walk(setups[-1]) if isinstance(step, Choose) for line in step.requires]
        spare: set[Condition] = set()
        for line in every:
            eased = [*setups[:-1], without_requirements(setups[-1], spare | {line})]
            tree = explore_setups(world, eased, Budget(self.most_cases), first_only=True)
            if not (tree.completions or tree.faults or tree.shortfall):
                spare.add(line)
        return tuple(line for line in every if line not in spare)

    def _results(self, world: Configuration, query: Query) -> Iterator[tuple[Case, Distribution | None]]:
        budget = Budget(self.most_cases)
        for closed in closings(world):
            tree = self._tree(closed, query.setups)
            for choices in tree.completions:
                for arguments in _argument_lists(query.parameters, closed.frame(query.owner, choices=choices)):
                    budget.spend()
                    yield Case(closed, choices, arguments), query_results(query, closed, choices, arguments)
            tree.require_whole()


def _argument_lists(parameters: Sequence[Variable], frame: Frame) -> Iterator[tuple[Value, ...]]:
    """Lazy, unlike `itertools.product`, which would first copy a range of a billion values."""
    if not parameters:
        yield ()
        return
    try:
        values = domain(parameters[0].type, frame)
    except Fault as fault:
        raise GaveUp(fault.message) from None
    for value in values:
        clock.tick()
        for rest in _argument_lists(parameters[1:], frame):
            yield (value, *rest)
