"""The moves of a game as its players would count them: without the steps that only lowering made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ruleslawyer.core.declarations import written_name
from ruleslawyer.core.flow import ACTIVE, COUNTER, ROUND, FlowPoint
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.faults import Fault
from ruleslawyer.interpreter.names import changes
from ruleslawyer.interpreter.replay import Made

NUMBERED = ("written", "choice", "open")
"""The roles of the moves that stories number."""


class Moment(NamedTuple):
    """Where play stands in its sequence. `turn` is whose it is, and `turns` tells two of one player's apart."""

    stage: str = "play"
    round: int = 0
    turn: int | None = None
    phase: str | None = None
    turns: int = 0


@dataclass(frozen=True)
class Beat:
    """A move with all that its own statements went on to do, until something else happened."""

    first: Made
    moment: Moment
    rolls: tuple[int, ...]
    after: StateValues | Fault
    reached: StateValues
    """The last state that it came to, even if it then went wrong."""
    position: int
    """That of its first move among the core's."""

    @property
    def name(self) -> str:
        return written_name(self.first.option.move.name)

    @property
    def role(self) -> str:
        return self.first.option.move.role


def kept(name: str, state: StateValues, world: Configuration) -> Value:
    """One of the flow's own states, or `None` if this game has no use for it."""
    at = layout(world).get((name, ()))
    return None if at is None else state[at]


def point_of(state: StateValues, world: Configuration) -> FlowPoint | None:
    flow = world.scenario.flow
    return flow.points[kept(COUNTER, state, world) or 0] if flow and state else None


def _moved_on(moment: Moment, state: StateValues, world: Configuration) -> Moment:
    point = point_of(state, world)
    if point is None:
        return moment
    active = kept(ACTIVE, state, world)
    if point.begins == "round":
        moment = Moment(round=kept(ROUND, state, world) or moment.round + 1, turns=moment.turns)
    elif point.begins == "turn":
        moment = moment._replace(turn=active, phase=None, turns=moment.turns + 1)
    is_in_sequence = point.owner == "play" or point.waits
    phase = point.phase if point.phase or is_in_sequence else moment.phase
    return moment._replace(stage=point.stage, phase=phase, turn=None if active is None else moment.turn)


def moments(made: Sequence[Made], world: Configuration) -> list[Moment]:
    """Where play stood before each move, and where it stands after the last."""
    states = [*(move.before for move in made), *(move.after for move in made[-1:])]
    found = [Moment()]
    for state in states:
        found.append(found[-1] if isinstance(state, Fault) else _moved_on(found[-1], state, world))
    return found[1:] or found


def beats(made: Sequence[Made], world: Configuration, start: int = 0) -> list[Beat]:
    """Those of the moves from `start` on. In a game that was not lowered, each move is one."""
    found: list[Beat] = []
    for position, (move, moment) in enumerate(list(zip(made, moments(made, world), strict=False))[start:], start):
        core, is_fault = move.option.move, isinstance(move.after, Fault)
        rolls = () if core.role == "draw" else move.rolls
        reached = move.before if isinstance(move.after, Fault) else move.after
        is_own_step = core.role in ("flow", "order")
        if is_own_step and not (rolls or is_fault or any(changes(move.before, reached, world))):
            continue
        last = found[-1] if found else None
        if is_own_step and last and last.name == written_name(core.name) and last.name != "play":
            found[-1] = replace(last, rolls=last.rolls + rolls, after=move.after, reached=reached)
        else:
            found.append(Beat(move, moment, rolls, move.after, reached, position))
    return found
