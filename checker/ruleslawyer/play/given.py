"""Going through the setups with values that a program gives."""

from collections.abc import Mapping
from contextlib import suppress

from ruleslawyer.checks.choosing import refusal
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.english import did_you_mean, listed
from ruleslawyer.interpreter.faults import Fault
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import parse_value
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.facts import values_json
from ruleslawyer.play.position import Match, Position


def set_up(match: Match, given: Mapping[str, object], chance: Chance) -> Position:
    """Chance takes the steps for which nothing is given. Raises `ValueError`."""
    position, left = match.start, dict(given)
    while step := position.step:
        if any(blank.name in left for blank in step.blanks):
            position = position.after_values(_checked(step, left, chance))
        else:
            position = chance.step(position)
    known = values_json(position)
    for name, value in () if position.trouble else left.items():
        if name not in known:
            raise ValueError(f"No setup chooses or rolls `{name}` in this game.{did_you_mean(name, known)}")
        if known[name] != value:
            raise ValueError(f"`{name}` is {known[name]} in this game. A setup does not choose or roll it.")
    return position


def _checked(step: Step, left: dict[str, object], chance: Chance) -> tuple[Value, ...]:
    names = [blank.name for blank in step.blanks]
    if not all(name in left for name in names):
        raise ValueError(f"{listed(names)} are chosen together, so give all of them or none.")
    pairs = [(left.pop(blank.name), blank.type) for blank in step.blanks]
    values = tuple(None if value is None else parse_value(value, type_, step.frame.world) for value, type_ in pairs)
    if not isinstance(step.line, Choose):
        if values not in step.rolls().weights:
            raise ValueError(f"The dice cannot give that value of `{names[0]}`.")
    elif not (step.line.if_possible and set(values) == {None} and chance.chooser.pick(step) == values):
        with suppress(Fault):
            if reason := refusal(step, values):
                raise ValueError(f"{listed(names)}: {reason.strip()}")
    return values
