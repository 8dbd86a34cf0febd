"""Going through the setups with values that a program gives."""

from collections.abc import Mapping
from contextlib import suppress

from ruleslawyer import clock
from ruleslawyer.checks.choosing import refusal
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.english import did_you_mean, listed
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import parse_value, to_json
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.facts import state_facts, values_json
from ruleslawyer.play.position import Match, Position
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import Fault


def set_up(match: Match, given: Mapping[str, object], chance: Chance) -> Position:
    """Chance takes the steps for which nothing is given. Raises `ValueError`."""
    position, left = match.start, dict(given)
    while step := position.step:
        if any(blank.name in left for blank in step.blanks):
            position = position.after_values(_checked(step, left, chance))
        else:
            position = chance.step(position)
    while position.is_setting_up:
        clock.tick()
        position = _towards(position, left, chance) if left else chance.step(position)
    known = values_json(position) | _placings(position)
    for name, value in () if position.trouble else left.items():
        if name not in known:
            raise ValueError(f"No setup chooses or rolls `{name}` in this game.{did_you_mean(name, known)}")
        if known[name] != value:
            how = "The setups cannot give it that value" if position.made else "A setup does not choose or roll it"
            raise ValueError(f"`{name}` is {known[name]} in this game. {how}.")
    return chance.go_on(position)


def _placings(position: Position) -> dict[str, Json]:
    facts = state_facts(position, ("place", "field", "variable"))
    return {fact.name: to_json(fact.value, fact.type, position.world) for fact in facts}


def _towards(position: Position, given: Mapping[str, object], chance: Chance) -> Position:
    """A step of a setup that moves pieces: one that spoils nothing that is given, and meets the most of it."""
    assert position.game is not None
    before, ways = _placings(position), []
    for option in position.turn.options:
        branches = position.game[0].branches(option, position.state)
        for result in branches:
            following = position.after_move(option, scripted(branches.rolls[result]))
            after = _placings(following)
            met = sum(after.get(name) == value for name, value in given.items())
            spoilt = sum(after.get(name) not in (value, before.get(name)) for name, value in given.items())
            ways.append(((-spoilt, met), following, branches.chance(result)))
    best = max(score for score, _, _ in ways)
    kept = [(following, float(weight)) for score, following, weight in ways if score == best]
    return chance.random.choices([following for following, _ in kept], [weight for _, weight in kept])[0]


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
