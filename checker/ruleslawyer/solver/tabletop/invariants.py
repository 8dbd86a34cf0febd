"""What holds at each point of the flow, at every size, because it holds at the start and no move breaks it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from ruleslawyer import clock
from ruleslawyer.solver.encoding.expressions import encode
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import Model, nodes, value_in
from ruleslawyer.solver.logic.smt import Undecided
from ruleslawyer.solver.logic.terms import Bool, Num, all_of, both, negate
from ruleslawyer.solver.play.sums import Equations
from ruleslawyer.solver.tabletop.measures import counts_of
from ruleslawyer.solver.tabletop.reach import Reach
from ruleslawyer.solver.tabletop.system import START, Edge


class Invariants:
    """`hopes` are, for some points, conditions that may hold there. Each says the same of interchangeable pieces."""

    def __init__(self, reach: Reach, hopes: Mapping[int, Sequence[Bool]]) -> None:
        self.reach = reach
        self.counts: list[Num] = []
        self._independent: list[Num] = []
        for column in reach.columns:
            bands = [band for band in column.bands if any(band in own[column] for own in reach.bands.values())]
            self.counts += counts_of(column, bands)
            # The number in one band follows from those in the others.
            self._independent += counts_of(column, bands if column.is_number else bands[1:])
        self._changes: dict[int, dict[Num, Num]] = {}
        self._kept: dict[tuple[int, Bool], tuple[Bool, ...]] = {}
        """For an edge and a hope, the hopes with which it was shown to keep it."""
        self._hopes = {point: list(hopes.get(point, ())) for point in reach.bands}
        while not all([self._keeps_hopes(edge) for edge in reach.edges]):  # noqa: C419
            clock.tick("proving what no move can break")

    def rule_out(self, point: int, condition: Bool) -> bool:
        """The solver is told more only if less will not do, since sums slow it."""
        may_hold, hopes = self.reach.may_hold, self._hopes.get(point, ())
        if negate(condition) in hopes or not may_hold(point, condition):
            return True
        if hopes and not may_hold(point, both(condition, *hopes)):
            return True
        return point != START and not may_hold(point, both(condition, *hopes, *self._sums.conditions(self._at(point))))

    def changes(self, edge: Edge) -> dict[Num, Num]:
        """What the edge adds to each count that it changes, in terms of only the pieces that it changes."""
        if id(edge) not in self._changes:
            parts = {count: n.linear_parts(count)[0] for count in self.counts}
            same = self.reach.unchanged(edge, dict.fromkeys(part for own in parts.values() for part, _ in own))
            self._changes[id(edge)] = {
                count: n.weighted((n.subtract(self.reach.moved(edge, part), part), factor) for part, factor in changed)
                for count, own in parts.items()
                if (changed := [(part, factor) for part, factor in own if part not in same])
            }
        return self._changes[id(edge)]

    def _at(self, point: int) -> list[Num]:
        """One number stands for each point, so that a sum may be out while a move is half done."""
        system = self.reach.system
        sizes = [encode(each.run.size, system.setups.scope.apart()) for each in system.flow.pieces]
        return [*self._independent, *sizes, *(int(each == point) for each in self.reach.bands)]

    @cached_property
    def _sums(self) -> Equations:
        """Those that are zero at the start, and that no edge changes."""
        equations = Equations(len(self._at(START)))
        for edge in self.reach.edges:
            before, after = self._at(edge.source), self._at(edge.target)
            if edge.source == START:
                steps = [self.reach.moved(edge, number) for number in after]
            else:
                steps = [self.changes(edge).get(count, 0) for count in self._independent]
                steps += [n.subtract(new, old) for new, old in zip(after, before, strict=True)][len(steps) :]
            try:
                while (model := self._breach(edge, equations.conditions(steps))) is not None:
                    if not equations.admit([value_in(model, step) for step in steps]):
                        raise Undecided
            except Undecided:
                equations.keep([condition is True for condition in equations.conditions(steps)])
        return equations

    def _breach(self, edge: Edge, conditions: Sequence[Bool]) -> Model | None:
        return self.reach.case(edge.source, both(edge.is_taken, negate(all_of(conditions))))

    def _keeps_hopes(self, edge: Edge) -> bool:
        """Drops those of its target that it may break."""
        hopes = self._hopes[edge.target]
        self._hopes[edge.target] = [hope for hope in hopes if self._keeps(edge, hope)]
        return len(self._hopes[edge.target]) == len(hopes)

    def _keeps(self, edge: Edge, hope: Bool) -> bool:
        after, assumed = self.reach.moved(edge, hope), tuple(self._hopes.get(edge.source, ()))
        if after in assumed or self._kept.get((id(edge), hope)) == assumed:
            return True
        # Left to itself, the solver would try every way to split a sum among the pieces.
        parts = [part for node in nodes(hope) if node.op == "sum" for part, _ in n.linear_parts(node)[0]]
        same = () if edge.source == START else self.reach.unchanged(edge, parts := list(dict.fromkeys(parts)))
        lemmas = [n.equal(self.reach.moved(edge, part), part) for part in parts if part in same]
        self._kept[id(edge), hope] = assumed
        return self.rule_out(
            edge.source, both(edge.is_taken, negate(after), hope if hope in assumed else True, *lemmas)
        )
