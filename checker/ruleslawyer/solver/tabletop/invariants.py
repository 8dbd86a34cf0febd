"""What holds at each point of the flow, at every size, because it holds at the start and no move breaks it.

The guesses are which values each column has there, the sums that play conserves, and that no goal is shown. They begin
as strong as some sample states allow, and are weakened by each state that a move can lead to, until all hold.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ruleslawyer import clock
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.solver.encoding.values import decode
from ruleslawyer.solver.logic.rewrite import Model, substitute, value_in
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, both, negate
from ruleslawyer.solver.play.asking import Asker
from ruleslawyer.solver.play.induction import without_quantifiers
from ruleslawyer.solver.play.sums import Equations
from ruleslawyer.solver.tabletop.measures import Band, Column, Values, columns_of, measures_of
from ruleslawyer.solver.tabletop.system import Edge, FlowSystem

WORK_A_QUESTION = 1_000_000


class Invariants:
    """`hopes` are, for some points, conditions that may hold there. Each says the same of interchangeable pieces."""

    def __init__(self, system: FlowSystem, hopes: Mapping[int, Sequence[Bool]], asker: Asker) -> None:
        self._system, self._asker = system, asker
        self._columns = list(columns_of(system))
        self.measures = list(measures_of(self._columns))
        self._terms = [measure.term() for measure in self.measures]
        # After the measures comes one number for each point, so that a sum may be out while a move is half done.
        self._equations = Equations(len(self.measures) + len(system.flow.points))
        self._bands: dict[int, dict[Column, frozenset[Band]]] = {}
        self._hopes = {point: list(own) for point, own in hopes.items()}
        self._guesses: dict[int, list[Bool]] = {}
        self._moved: dict[tuple[int, Term], Bool] = {}
        self.given = both(without_quantifiers(system.given), system.fits)

    def admit(self, state: Values) -> None:
        """Weakens the guesses, but for the hopes, until that state meets them."""
        point = state[COUNTER, ()]
        bands = self._bands.setdefault(point, dict.fromkeys(self._columns, frozenset()))
        for column in self._columns:
            bands[column] |= column.bands_in(state)
        places = [int(each == point) for each in range(len(self._system.flow.points))]
        if self._equations.admit([*(measure.of(state) for measure in self.measures), *places]):
            self._guesses.clear()
        self._guesses.pop(point, None)

    def is_reached(self, point: int) -> bool:
        return point in self._bands

    def at(self, point: int) -> list[Bool]:
        if point not in self._bands:
            return [False]
        if point not in self._guesses:
            values = (test for column, bands in self._bands[point].items() for test in column.within(bands))
            terms = [*self._terms, *(int(each == point) for each in range(len(self._system.flow.points)))]
            every = [*values, *self._equations.conditions(terms), *self._hopes.get(point, ())]
            self._guesses[point] = [guess for guess in dict.fromkeys(every) if guess is not True]
        return self._guesses[point]

    def allow(self, point: int, condition: Bool) -> Model | None:
        """A state at the point that meets the guesses and the condition, if there is one. Raises `Undecided`."""
        if condition is False:
            return None
        return self._asker.model(both(condition, *self.at(point), self.given), WORK_A_QUESTION)

    def settle(self) -> None:
        """Raises `Undecided`."""
        system = self._system
        start = system.first.get(system.counter, system.counter)
        if type(start) is Term:
            raise Undecided
        first = {old: new for old, new in system.first.items() if old is not system.counter}
        edges = [Edge(-1, start, both(without_quantifiers(system.given), system.begins), first), *system.edges]
        checked: dict[int, tuple[frozenset[Bool], frozenset[Bool]]] = {}
        is_settled = False
        while not is_settled:
            is_settled = True
            for number, edge in enumerate(edges):
                while edge.source < 0 or self.is_reached(edge.source):
                    clock.tick("proving what no move can break")
                    assumed, shown = (
                        frozenset(self.at(edge.source) if edge.source >= 0 else ()),
                        frozenset(self.at(edge.target)),
                    )
                    if checked.get(number) == (assumed, shown):
                        break
                    if (model := self._breach(edge, assumed)) is None:
                        checked[number] = assumed, shown
                    else:
                        self._weaken(edge, model)
                        is_settled = False

    def moved(self, edge: Edge, term: Any) -> Any:
        if type(term) is not Term:
            return term
        if (key := (id(edge.after), term)) not in self._moved:
            self._moved[key] = substitute(term, edge.after)
        return self._moved[key]

    def _breach(self, edge: Edge, assumed: frozenset[Bool]) -> Model | None:
        needed = [after for guess in self.at(edge.target) if (after := self.moved(edge, guess)) not in assumed]
        broken = both(edge.is_taken, negate(all_of(needed)))
        return self.allow(edge.source, broken) if edge.source >= 0 else self._asker.model(broken, WORK_A_QUESTION)

    def _weaken(self, edge: Edge, model: Model) -> None:
        before = self.at(edge.target)
        after = {**model, **{old: value_in(model, new) for old, new in edge.after.items()}}
        self._hopes[edge.target] = [hope for hope in self._hopes.get(edge.target, ()) if value_in(after, hope)]
        state = {
            slot: decode(value, after)
            for column in self._columns
            for slot, exists, value in zip(column.slots, column.exist, column.values, strict=True)
            if value_in(model, exists)
        }
        self.admit({**state, (COUNTER, ()): edge.target})
        if set(self.at(edge.target)) == set(before):
            # The model is only close to an irrational one.
            raise Undecided
