"""Turning any case into one that is easy to read: small numbers, and whole or half inches."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from ruleslawyer.solver.geometry.points import distance_atoms
from ruleslawyer.solver.geometry.polygons import ROUND_CORNERS, tightened, tightened_around
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.algebraic import has_irrational
from ruleslawyer.solver.logic.distances import DISTANCE_OPS
from ruleslawyer.solver.logic.rewrite import Model, holds_in, name_atoms, resting_value, variables
from ruleslawyer.solver.logic.smt import WORK, Session, Undecided, same_as
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, both, conjuncts, in_order, is_coordinate, negate
from ruleslawyer.values.numbers import exact

_MOST_SHRUNK = 8
_PATIENCE = WORK / 30


def tidied(condition: Bool, model: Model, leading: Sequence[Term], upwards: bool = False) -> Model:
    """Another model of a condition without quantifiers. The `leading` variables are made as small as they can be, first
    things first; or with `upwards`, as large."""
    if has_irrational(model.values()):
        return model
    tidy = _Tidy(condition, model)
    for unknown in [u for u in leading if u in tidy.model and not is_coordinate(u)][:_MOST_SHRUNK]:
        tidy.shrink(unknown, unknown.high if upwards and unknown.sort != "bool" else resting_value(unknown))
    tidy.round_off()
    tidy.start_afresh()
    return {**model, **tidy.model}


class _Tidy:
    def __init__(self, condition: Bool, model: Model) -> None:
        self.condition, self.parts = condition, conjuncts(condition)
        self.model = {u: model.get(u, resting_value(u)) for u in in_order(variables(condition))}
        self.kept: Bool = True
        self.is_worth_asking = True

    @cached_property
    def _session(self) -> Session:
        return Session(tightened_around(name_atoms(self.condition, DISTANCE_OPS), self.model, 0.02))

    def _moves(self, unknown: Term, value: Any) -> bool:
        """Changes this one value, if nothing else then has to change."""
        if self.model[unknown] == value:
            return True
        trial = {**self.model, unknown: value}
        parts = (part for part in (*self.parts, self.kept) if unknown in variables(part))
        if is_good := (unknown.low <= value <= unknown.high and all(holds_in(trial, part) for part in parts)):
            self.model = trial
        return bool(is_good)

    def _meets(self, wish: Bool) -> bool:
        if holds_in(self.model, wish):
            return True
        found = None
        if self.is_worth_asking:
            self.is_worth_asking = False
            with suppress(Undecided):
                found = self._session.check(_PATIENCE, both(self.kept, wish))
                self.is_worth_asking = True
        trial = {**self.model, **{u: value for u, value in (found or {}).items() if u in self.model}}
        if is_good := (found is not None and not has_irrational(trial.values()) and holds_in(trial, self.condition)):
            self.model = trial
        return is_good

    def shrink(self, unknown: Term, goal: Any) -> None:
        if self._moves(unknown, goal):
            pass
        elif unknown.sort == "bool":
            self._meets(negate(unknown))
        else:
            too_near, enough = -1, math.ceil(abs(self.model[unknown] - goal))
            while enough - too_near > 1:
                middle = (too_near + enough) // 2
                if self._meets(n.between(unknown, goal - middle, goal + middle)):
                    enough = math.ceil(abs(self.model[unknown] - goal))
                else:
                    too_near = middle
            for value in rounder(self.model[unknown], 2):
                if abs(value - goal) <= enough and (
                    self._moves(unknown, value) or self._meets(n.equal(unknown, value))
                ):
                    break
        self.kept = both(self.kept, same_as({unknown: self.model[unknown]}))

    def round_off(self) -> None:
        reals = [unknown for unknown in self.model if unknown.sort == "real"]
        for grid in (1, 2, 4, 10, 100):
            for unknown in reals:
                any(self._moves(unknown, value) for value in rounder(self.model[unknown], grid))
            loose = [unknown for unknown in reals if unknown not in variables(self.kept)]
            if grid <= 2 and len(loose) <= 12:
                self._meets(all_of(n.is_whole(n.scale(unknown, grid)) for unknown in loose))

    def start_afresh(self) -> None:
        """Where points that touch at an odd angle keep the numbers ugly, they may also touch at a plain one."""
        reals = [unknown for unknown in self.model if unknown.sort == "real"]
        if all(self.model[unknown].denominator <= 2 for unknown in reals) or len(distance_atoms(self.condition)) > 25:
            return
        self._session = Session(tightened(name_atoms(self.condition, DISTANCE_OPS), {}, ROUND_CORNERS))
        for kept, grid in product((self.kept, True), (1, 2)):
            self.kept, self.is_worth_asking = kept, True
            if self._meets(all_of(n.is_whole(n.scale(unknown, grid)) for unknown in reals)):
                return


def rounder(value: Any, finest: int) -> Iterator[Any]:
    """Round numbers next to the value, up to the value itself."""
    for grid in (1, 2, 4, 10, 100):
        if grid <= finest:
            below, above = (exact(Fraction(side(value * grid), grid)) for side in (math.floor, math.ceil))
            yield from dict.fromkeys(sorted((below, above), key=lambda near: abs(near - value)))
            if below == above:
                return
