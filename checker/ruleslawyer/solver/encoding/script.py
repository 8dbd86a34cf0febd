"""The ways in which dice can fall, and going through them one by one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from typing import NamedTuple, TypeAlias

from ruleslawyer.nodes import mutable
from ruleslawyer.solver.encoding.values import Symbolic
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.terms import Bool, Num, both

FaultKey: TypeAlias = tuple[str, str]
"""A code and a subject, as `Fault.key`."""


class Branch(NamedTuple):
    """One way for dice to fall. Where `when` holds, it has the chance `weight`, which is then above zero."""

    when: Bool
    weight: Num
    value: Symbolic
    fault: FaultKey | None = None

    @property
    def chance(self) -> Num:
        return n.pick(self.when, self.weight, 0)


@mutable
class Script:
    """Which branch to take at each throw of one evaluation. `advance` moves on to the next way for all to fall."""

    picks: list[int] = field(default_factory=list)
    widths: list[int] = field(default_factory=list)
    when: Bool = True
    weight: Num = 1

    def take(self, branches: Sequence[Branch]) -> Branch:
        if len(self.picks) == len(self.widths):
            self.picks.append(0)
        taken = branches[self.picks[len(self.widths)]]
        self.widths.append(len(branches))
        self.when, self.weight = both(self.when, taken.when), n.multiply(self.weight, taken.weight)
        return taken

    def advance(self) -> Script | None:
        for at in reversed(range(len(self.widths))):
            if self.picks[at] + 1 < self.widths[at]:
                return Script([*self.picks[:at], self.picks[at] + 1])
        return None
