"""Between a case, which holds its scenario, and an example, which only names what is in it."""

from collections.abc import Sequence

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.evidence.example import Example
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.questions import Case


def example_of(
    case: Case, setups: Sequence[Setup] = (), parameters: Sequence[Variable] = (), rival: Choices | None = None
) -> Example:
    return Example(
        tuple(case.world.settings.items()),
        case.world.board,
        tuple(setup.name for setup in setups),
        tuple(case.choices.items()),
        tuple(zip((parameter.name for parameter in parameters), case.arguments, strict=False)),
        case.trace,
        tuple((rival or {}).items()),
    )


def case_of(scenario: Scenario, example: Example) -> Case:
    world = Configuration(scenario, dict(example.settings), example.board)
    return Case(world, dict(example.choices), tuple(value for _, value in example.arguments), example.trace)


def setups_of(scenario: Scenario, example: Example) -> list[Setup]:
    return [scenario.get(Setup, name) for name in example.setups]
