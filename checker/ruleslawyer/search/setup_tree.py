"""Every way through finite setups, and what is wrong with the last of them."""

from collections.abc import Collection, Sequence
from dataclasses import field, replace

from ruleslawyer import clock
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.statements import Choose, Condition, SetupLoop, SetupStep
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.setups import Completed, Stage, Step, following, start
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.values.faults import Fault


class Budget:
    def __init__(self, cases: int) -> None:
        self.cases = self.left = cases

    def spend(self) -> None:
        self.left -= 1
        if self.left % 256 == 0:
            clock.tick(work=100)
        if self.left < 0:
            raise GaveUp(f"{self.cases:,} cases were tried one by one, and there are more. --max-states raises that.")


@mutable
class SetupTree:
    """With a `shortfall`, the walk stopped early: what it holds is real, but there may be more."""

    completions: list[Choices] = field(default_factory=list)
    blocked: Choices | None = None
    undecided: tuple[Choices, Choices] | None = None
    faults: dict[Fault, Choices] = field(default_factory=dict)
    shortfall: str = ""

    def require_whole(self) -> "SetupTree":
        if self.shortfall:
            raise GaveUp(self.shortfall)
        return self


def explore_setups(
    world: Configuration, setups: Sequence[Setup], budget: Budget, *, first_only: bool = False
) -> SetupTree:
    tree = SetupTree()

    def visit(stage: Stage | Fault, choices: Choices) -> None:
        if isinstance(stage, Completed):
            tree.completions.append(stage.choices)
        elif isinstance(stage, Fault):
            tree.faults.setdefault(stage, choices)
        else:
            try:
                take(stage)
            except Fault as fault:
                tree.faults.setdefault(fault, stage.choices)

    def take(step: Step) -> None:
        step.chooser()
        is_asked_about = step.setup is setups[-1]
        is_left_to_nobody = isinstance(step.line, Choose) and step.line.chooser == "nobody" and is_asked_about
        first, is_stuck = None, True
        for values in step.legal(budget.spend) if isinstance(step.line, Choose) else step.rolls():
            budget.spend()
            is_stuck = False
            if isinstance(values, Fault):
                tree.faults.setdefault(values, step.filled(values.tried))
                continue
            if is_left_to_nobody and first is not None and not tree.undecided:
                tree.undecided = step.filled(first), step.filled(values)
            first = values if first is None else first
            visit(following(step, values), step.filled(values))
            if first_only and tree.completions:
                return
        if is_stuck and is_asked_about and tree.blocked is None:
            tree.blocked = step.choices

    try:
        visit(start(world, setups), {})
    except clock.OutOfTime:
        raise
    except GaveUp as reason:
        tree.shortfall = str(reason)
    return tree


def without_requirements(setup: Setup, spare: Collection[Condition]) -> Setup:
    def eased(step: SetupStep) -> SetupStep:
        if isinstance(step, SetupLoop):
            return replace(step, body=tuple(map(eased, step.body)))
        if isinstance(step, Choose):
            return replace(step, requires=tuple(line for line in step.requires if line not in spare))
        return step

    return replace(setup, steps=tuple(map(eased, setup.steps)))
