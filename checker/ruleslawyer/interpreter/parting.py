"""Where two versions of a setup part, along given choices."""

from collections.abc import Sequence

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.faults import Fault, or_fault
from ruleslawyer.interpreter.names import choice_text, player_name
from ruleslawyer.interpreter.setups import Stage, Step, begin


def start(world: Configuration, setups: Sequence[Setup]) -> Stage | Fault:
    return or_fault(lambda: begin(world, setups))


def following(step: Step, values: Sequence[Value]) -> Stage | Fault:
    return or_fault(lambda: step.after(values))


def what_is_due(stage: Stage | Fault) -> str:
    """Equal on two sides just where the same step is due, with the same chooser."""
    try:
        if not isinstance(stage, Step):
            return "the setup goes wrong" if isinstance(stage, Fault) else "there is nothing more to set up"
        names = listed(blank.name for blank in stage.blanks)
        if not isinstance(stage.line, Choose):
            return f"{names} is rolled"
        if (player := stage.chooser()) is not None:
            return f"{player_name(player, stage.frame.world)} chooses {names}"
        return f"{'chance' if stage.line.chooser == 'random' else stage.line.chooser} chooses {names}"
    except Fault:
        return "the setup goes wrong"


def verdict_on(step: Step, values: tuple[Value, ...]) -> str:
    """Equal on two sides just where these values fare alike."""
    chosen = choice_text(step, values)
    try:
        if not isinstance(step.line, Choose):
            return f"{chosen} has a chance of {step.rolls().chance(values)}"
        is_legal = not step.outside_type(values) and not step.broken(values)
    except Fault:
        return f"{chosen} goes wrong"
    return f"{chosen} is {'allowed' if is_legal else 'not allowed'}"


def derived_difference(one: Stage | Fault, other: Stage | Fault) -> tuple[str, str] | None:
    """A value that both sides have worked out, without choice or dice, and differently."""
    if isinstance(one, Fault) or isinstance(other, Fault):
        return None
    differing = [slot[0] for slot, value in one.choices.items() if other.choices.get(slot, value) != value]
    return (f"{differing[0]} has one value", "it has another") if differing else None


def parting(
    world: Configuration, setups: Sequence[Setup], other_world: Configuration, others: Sequence[Setup], choices: Choices
) -> tuple[Choices, str, str, Choices] | None:
    """The choices that both sides allow, what then happens on each, and any choice that fares differently.

    `None` if they agree all along `choices`.
    """
    one, other = start(world, setups), start(other_world, others)
    shared: Choices = {}
    while True:
        if sides := derived_difference(one, other):
            return shared, *sides, {}
        if what_is_due(one) != what_is_due(other):
            return shared, what_is_due(one), what_is_due(other), {}
        if not isinstance(one, Step) or not isinstance(other, Step):
            return None
        if any(blank.slot not in choices for blank in one.blanks):
            return None
        values = tuple(choices[blank.slot] for blank in one.blanks)
        if verdict_on(one, values) != verdict_on(other, values):
            disputed = {blank.slot: choices[blank.slot] for blank in one.blanks}
            return shared, verdict_on(one, values), verdict_on(other, values), disputed
        shared = one.filled(values)
        one, other = following(one, values), following(other, values)
