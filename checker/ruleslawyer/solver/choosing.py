"""A legal value for one choice of a setup that is under way."""

from dataclasses import replace

from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.solver.encoding.scope import Scope
from ruleslawyer.solver.encoding.setups import Setups, known_choices
from ruleslawyer.solver.solving import solve


def solved_values(step: Step) -> tuple[Value, ...] | None:
    """`None` if there are none. Raises `GaveUp` if it cannot tell."""
    assert isinstance(step.line, Choose)
    setups = Setups((), known_choices(Scope(step.frame.world), step.choices))
    setups.go_on_with(step.setup, replace(step.line, if_possible=False), step.frame.variables, step.outer)
    model = solve(setups.completed, leading=setups.unknowns[:4])
    if model is None:
        return None
    choices = setups.choices(model)
    return tuple(choices[blank.slot] for blank in step.blanks)
