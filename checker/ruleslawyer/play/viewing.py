"""A game with secrets, as one player sees it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.replay import Made
from ruleslawyer.interpreter.secrets import blanks, sees_arguments
from ruleslawyer.play.position import Position
from ruleslawyer.values.faults import Fault


class Viewer(NamedTuple):
    """With no player, it is whoever sees only what everybody does."""

    player: int | None


def viewer_at(position: Position) -> Viewer | None:
    """The one player who is asked. Where there are no secrets, or the game is over, all is shown."""
    if not position.world.scenario.secrets or position.is_over:
        return None
    asked = {option.by for option in position.turn.options} - {None}
    return Viewer(asked.pop() if len(asked) == 1 else None)


def as_seen(made: Sequence[Made], world: Configuration, viewer: Viewer) -> list[Made]:
    """Without their rolls or secret arguments, and with `...` for each value that is not seen."""

    def masked(state: tuple[object, ...]) -> tuple[object, ...]:
        unseen = blanks(state, world, viewer.player).slots
        return tuple(... if slot in unseen else value for slot, value in zip(layout(world), state, strict=True))

    seen = []
    for option, _, before, after in made:
        if not sees_arguments(option, world, viewer.player):
            option = option._replace(move=replace(option.move, parameters=()), arguments=())
        seen.append(Made(option, (), masked(before), after if isinstance(after, Fault) else masked(after)))
    return seen
