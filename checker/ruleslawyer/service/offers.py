"""What may be done in a position, as plain data for a front end to offer."""

from collections.abc import Sequence

from ruleslawyer.core import types as ty
from ruleslawyer.english import capitalized, spoken
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.names import move_name, player_name
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import show
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.play.position import Position
from ruleslawyer.reports import menus, move_menus


def heading_of(step: Step) -> tuple[str, str]:
    """Who chooses what, and the rule's own words for it."""
    world, player = step.frame.world, step.chooser()
    who = "Choose" if player is None else f"{capitalized(player_name(player, world))} chooses"
    wording = wording_text(step.line.notes.wording or step.setup.notes.wording, world)
    return f"{who} {', '.join(blank.name for blank in step.blanks)}", wording


def choice_offer(step: Step, values: tuple[ty.Value, ...]) -> dict[str, Json]:
    (heading, wording), world = heading_of(step), step.frame.world
    types = [blank.type for blank in step.blanks]
    given = [(value, type_, show(value, type_, world)) for value, type_ in zip(values, types, strict=True)]
    label = menus.values_text(step, values)
    return {"group": heading, "wording": wording, "label": label, "isSetup": True, **_targets(given)}


def move_offer(option: LegalMove, here: Position) -> dict[str, Json]:
    move, world = option.move, here.world
    given = [
        (x, each.type, show(x, each.type, world)) for x, each in zip(option.arguments, move.parameters, strict=True)
    ]
    name = spoken(move_name(move))
    plain = " → ".join(text for _, _, text in given) or capitalized(name)
    return {
        "group": capitalized(name if option.by is None else f"{player_name(option.by, world)}: {name}"),
        "wording": wording_text(move.notes.wording, world),
        "label": plain if move.role in ("written", "end_phase") else move_menus.option_text(option, here),
        "takesPoint": takes_a_point(option),
        **_targets(given),
    }


def takes_a_point(option: LegalMove) -> bool:
    return sum(each.type == ty.POINT for each in option.move.parameters) == 1


def _targets(given: Sequence[tuple[ty.Value, ty.Type, str]]) -> dict[str, Json]:
    return {
        "targets": [text for value, _, text in given if not isinstance(value, ty.Point)],
        "points": [[str(float(part)) for part in value] for value, _, _ in given if isinstance(value, ty.Point)],
    }
