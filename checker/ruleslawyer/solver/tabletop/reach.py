"""Which points play can come to, and which values each column can have there, at any size."""

from collections.abc import Iterable, Iterator
from typing import Any

from ruleslawyer import clock
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import Model, substitute, value_in, variables
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, Num, Term, all_of, any_of, both, conjuncts, negate
from ruleslawyer.solver.play.asking import Asker
from ruleslawyer.solver.play.induction import without_quantifiers
from ruleslawyer.solver.tabletop.measures import Band, Column, columns_of
from ruleslawyer.solver.tabletop.system import START, Edge, FlowSystem

_WORK_A_QUESTION = 200_000
_WORK_OF_ASKING = 10_000
_FEW_UNKNOWNS = 150


class Reach:
    """It errs only by allowing too much. `edges` are those that can be taken."""

    def __init__(self, system: FlowSystem, asker: Asker) -> None:
        self.system, self._asker = system, asker
        self.columns = list(columns_of(system))
        self.bands: dict[int, dict[Column, frozenset[Band]]] = {}
        self._given, self._state = without_quantifiers(system.given), frozenset(system.state)
        self._fits = conjuncts(system.fits)
        self._moved: dict[tuple[int, Term], Any] = {}
        self._answers: dict[Bool, Model | None] = {}
        taken: set[int] = set()
        waiting = {START: None}
        while waiting:
            del waiting[source := next(iter(waiting))]
            clock.tick("proving what no move can break")
            for number, edge in enumerate(system.edges):
                if edge.source == source and (number in taken or self.may_hold(source, edge.is_taken)):
                    taken.add(number)
                    waiting |= {edge.target: None} if self._follow(edge) else {}
        self.edges = [edge for number, edge in enumerate(system.edges) if number in taken]

    def case(self, point: int, condition: Bool) -> Model | None:
        """A state at the point that meets the condition, as far as it reads it. Raises `Undecided`."""
        if condition is False:
            return None
        if self._asker.left <= 0:
            raise Undecided
        read = variables(condition) & self._state
        known = [fact for fact in self._facts(point) if not read.isdisjoint(variables(fact))] if read else []
        if (question := both(condition, self._given, *known)) not in self._answers:
            self._asker.left -= _WORK_OF_ASKING
            self._answers[question] = self._asker.model(question, _WORK_A_QUESTION)
        return self._answers[question]

    def may_hold(self, point: int, condition: Bool) -> bool:
        try:
            return self.case(point, condition) is not None
        except Undecided:
            return True

    def moved(self, edge: Edge, term: Any) -> Any:
        """What it comes to after the edge."""
        if type(term) is not Term:
            return term
        if (key := (id(edge.after), term)) not in self._moved:
            self._moved[key] = substitute(term, edge.after)
        return self._moved[key]

    def _facts(self, point: int) -> Iterator[Bool]:
        yield from self._fits
        for column, bands in self.bands.get(point, {}).items():
            yield from column.within(bands)

    def _follow(self, edge: Edge) -> bool:
        """Widens the target's bands to hold all that the edge leads to. Says whether anything changed."""
        before = self.bands.get(edge.target)
        bands, read = dict(before or dict.fromkeys(self.columns, frozenset())), variables(edge.is_taken)
        asked: dict[Column, list[int]] = {}
        for column in self.columns:
            is_told = len(column.slots) == 1 and not read.isdisjoint(column.unknowns[0])
            touched = [at for at, own in enumerate(column.unknowns) if not edge.after.keys().isdisjoint(own)]
            if is_told or edge.source == START or len(touched) == len(column.slots):
                touched = list(range(len(column.slots)))
            else:
                bands[column] |= self.bands[edge.source][column]
            asked |= {column: touched} if touched else {}
        try:
            while (model := self.case(edge.source, both(edge.is_taken, self._strays(edge, asked, bands)))) is not None:
                if not self._admit(edge, asked, bands, model):
                    # The model is only close to an irrational one.
                    raise Undecided
        except Undecided:
            bands |= {column: frozenset(column.bands) for column in asked}
        self.bands[edge.target] = bands
        return bands != before

    def _strays(self, edge: Edge, asked: dict[Column, list[int]], bands: dict[Column, frozenset[Band]]) -> Bool:
        tests = (column.within(bands[column])[at] for column, touched in asked.items() for at in touched)
        return negate(all_of(self.moved(edge, test) for test in tests))

    def _admit(
        self, edge: Edge, asked: dict[Column, list[int]], bands: dict[Column, frozenset[Band]], model: Model
    ) -> bool:
        """Only for the slots that the question read: the model says nothing true of the others."""
        has_grown = False
        for column, touched in asked.items():
            for at in touched:
                if not value_in(model, self.moved(edge, column.within(bands[column])[at])):
                    met = [b for b in column.bands if value_in(model, self.moved(edge, b.test(column.values[at])))]
                    has_grown |= not bands[column].issuperset(met)
                    bands[column] |= frozenset(met)
        return has_grown

    def unchanged(self, edge: Edge, parts: Iterable[Num]) -> set[Num]:
        """Those of the numbers that the edge leaves as they were."""
        changes = {part: negate(n.equal(self.moved(edge, part), part)) for part in parts}
        same = {part for part, change in changes.items() if change is False}
        changes = {part: change for part, change in changes.items() if part not in same}
        # Asked all at once, a few are quickly settled, but many are far harder than each by itself.
        while len(changes) > 1 and sum(len(variables(change)) for change in changes.values()) < _FEW_UNKNOWNS:
            try:
                model = self.case(edge.source, both(edge.is_taken, any_of(changes.values())))
            except Undecided:
                break
            if model is None:
                return same | set(changes)
            before, changes = changes, {part: change for part, change in changes.items() if not value_in(model, change)}
            if len(changes) == len(before):
                break
        return same | {
            p for p, change in changes.items() if not self.may_hold(edge.source, both(edge.is_taken, change))
        }
