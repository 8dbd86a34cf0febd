"""Deciding a condition that compares distances, and has no quantifier."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, permutations

from ruleslawyer.solver.geometry import polygons
from ruleslawyer.solver.geometry.packing import is_overfull
from ruleslawyer.solver.geometry.placement import Placer
from ruleslawyer.solver.geometry.points import distance_atoms, spots_in
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.algebraic import has_irrational
from ruleslawyer.solver.logic.distances import DISTANCE_OPS, Offset, turned
from ruleslawyer.solver.logic.nonlinear import solve_nonlinear
from ruleslawyer.solver.logic.rewrite import (
    Model,
    holds_in,
    name_atoms,
    replace_atoms,
    resting_value,
    substitute,
    variables,
)
from ruleslawyer.solver.logic.smt import MORE_TIME, WORK, Session, Undecided, same_as
from ruleslawyer.solver.logic.symmetry import in_turn
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, both, implies, in_order, negate, same_truth, variable

_ROUNDS = 24
_FEW_ATOMS = 60
_FEW_UNKNOWNS = 10
_MOST_REGULAR = 32
TOO_CLOSE = f"The distances between the points are too close to call. {MORE_TIME}"


def solve_distances(condition: Bool, effort: float) -> Model | None:
    return _Ladder(name_atoms(condition, DISTANCE_OPS), effort).climb()


class _Ladder:
    """At first z3 takes each comparison of distances for a mere yes or no. One that it gets wrong is given a polygon,
    which gains corners wherever it goes wrong again."""

    def __init__(self, condition: Bool, effort: float) -> None:
        self.condition, self.effort = condition, effort
        self.flags = {atom: variable("holds") for atom in distance_atoms(condition)}
        self.signs: dict[tuple[Term, bool], None] = {}
        self.polygons: dict[Term, polygons.Polygon] = {}
        self.discrete = [unknown for unknown in in_order(variables(condition)) if unknown.sort != "real"]
        self.placers: dict[tuple[int, ...], Placer] = {}
        self.outline = both(replace_atoms(condition, DISTANCE_OPS, self._flag), *_plain_facts(self.flags))

    def _flag(self, atom: Term, sign: bool) -> Term:
        self.signs[atom, sign] = None
        return self.flags[atom]

    def climb(self) -> Model | None:
        if not self.discrete:
            if is_overfull(self.condition):
                return None
            if model := self._placed({}, 3):
                return model
        try:
            return self._by_polygons()
        except Undecided:
            for placer in self.placers.values():
                if model := placer.place(int(100 * self.effort / len(self.placers)), WORK * self.effort / 20):
                    return model
        return self._by_polynomials()

    def _placed(self, hint: Model, tries: int) -> Model | None:
        fixed = {unknown: hint.get(unknown, resting_value(unknown)) for unknown in self.discrete}
        if (key := tuple(fixed.values())) not in self.placers:
            self.placers[key] = Placer(self.condition, fixed, hint)
        return self.placers[key].place(tries, WORK * self.effort / 20)

    def _by_polygons(self) -> Model | None:
        session, work = Session(self.outline), 5 * WORK * self.effort
        for round_ in range(int(_ROUNDS * min(1, 2 * self.effort) * self.effort**0.5) + 4):
            model = session.check(work - session.work_done)
            if model and has_irrational(model.values()):
                break
            if model is None or holds_in(model, self.condition):
                return model
            fixed = {unknown: model[unknown] for unknown in self.discrete if unknown in model}
            if fixed and is_overfull(substitute(self.condition, fixed)):
                session.add(negate(same_as(fixed)))
                continue
            if (round_ % 4 == 1 or (fixed and round_ < 4)) and (found := self._placed(model, 4)):
                return found
            if round_ == 2:
                session.add(in_turn(self.condition, spots_in(self.condition)))
            if round_ == 6 and len(variables(self.condition)) <= _FEW_UNKNOWNS:
                is_settled, found = self._by_polynomials_early()
                if is_settled:
                    return found
            session.add(all_of(self._refinements(model, round_)))
            if round_ % 3 == 2 and len(self.flags) <= _FEW_ATOMS:
                with suppress(Undecided):
                    if found := Session(polygons.tightened(self.condition, self.polygons)).check(work / 100):
                        return found
        raise Undecided

    def _refinements(self, model: Model, round_: int) -> Iterator[Bool]:
        for atom, sign in self.signs:
            flag = self.flags[atom]
            if model.get(flag) == sign != holds_in(model, atom):
                old = self.polygons.get(atom)
                new = polygons.OCTAGON
                if old and holds_in(model, polygons.loose(atom, old, sign)):
                    # Where the whole figure can turn, single corners would have to be added all the way round.
                    finer = polygons.regular(min(_MOST_REGULAR, 1 << len(old).bit_length()))
                    new = _with_corner(atom, old | finer if round_ > 2 else old, sign, model, round_)
                self.polygons[atom] = new = new | (old or new)
                yield implies(flag if sign else negate(flag), polygons.loose(atom, new, sign))

    def _by_polynomials_early(self) -> tuple[bool, Model | None]:
        """Polygons never close in on points that must touch exactly. Pinning a figure that can slide and turn helps."""
        for placer in self.placers.values():
            if placer.near_miss:
                pins = {**placer.fixed, **dict(list(placer.near_miss.items())[:3])}
                with suppress(Undecided):
                    if (model := solve_nonlinear(substitute(self.condition, pins), self.effort / 5)) is not None:
                        return True, {**model, **pins}
        with suppress(Undecided):
            return True, solve_nonlinear(self.condition, self.effort / 5)
        return False, None

    def _by_polynomials(self) -> Model | None:
        """The comparisons that never went wrong are most likely beside the point, so they are first left out."""
        if 0 < len(self.polygons) < len(self.flags):
            exactly = (same_truth(self.flags[atom], atom) for atom in self.polygons)
            with suppress(Undecided):
                if solve_nonlinear(both(self.outline, *exactly), self.effort / 2) is None:
                    return None
        if len(self.flags) > _FEW_ATOMS:
            raise Undecided(TOO_CLOSE)
        return solve_nonlinear(self.condition, self.effort, TOO_CLOSE)


def _with_corner(atom: Term, old: polygons.Polygon, sign: bool, model: Model, round_: int) -> polygons.Polygon:
    """A polygon that shuts the model out, with corners as simple as will do that."""
    for error in (0.1 / 4**power for power in range(round_ // 6, 12)):
        new = old | polygons.directions_in(model, atom, error)
        if not holds_in(model, polygons.loose(atom, new, sign)):
            break
    return new


def _plain_facts(flags: dict[Term, Term]) -> Iterator[Bool]:
    """What holds right up to the edge of a circle, where no polygon can show it."""
    by_offset: dict[Offset, list[Term]] = {}
    for atom in flags:
        if atom.op == "within":
            by_offset.setdefault(Offset(*atom.args[:2]), []).append(atom)

    def spans(parts: Sequence[Term], whole: Term) -> Bool:
        fits = n.below if whole.data and not any(part.data for part in parts) else n.at_most
        return implies(
            both(*(flags[p] for p in parts), fits(n.total(p.args[2] for p in parts), whole.args[2])), flags[whole]
        )

    for atoms in by_offset.values():
        yield from (spans([one], other) for one, other in permutations(atoms[:20], 2))
    if len(flags) <= _FEW_ATOMS / 2:
        for one, other in combinations(by_offset, 2):
            for combine in (n.add, n.subtract):
                for whole in by_offset.get(turned(Offset(*map(combine, one, other))), ()):
                    yield from (spans([a, b], whole) for a in by_offset[one] for b in by_offset[other])
