"""The moves of a game as its players would count them: without the steps that only lowering made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.core.declarations import State, written_name
from ruleslawyer.core.flow import ACTIVE, COUNTER, ROUND, FlowPoint
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.names import changes
from ruleslawyer.interpreter.replay import Made
from ruleslawyer.model.declarations import PLAY, Pieces, TabletopState
from ruleslawyer.nodes import record
from ruleslawyer.values.faults import Fault

OWN_STEPS = ("flow", "order", "draw")
"""Those that only go on with what was begun."""


class Moment(NamedTuple):
    """Where play stands in its sequence. `turn` is whose it is, and `turns` tells two of one player's apart."""

    stage: str = "play"
    round: int = 0
    turn: int | None = None
    phase: str | None = None
    turns: int = 0
    is_late: bool = False
    """A turn or a phase of this round has begun."""


@record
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
    is_drawn: bool = False
    """Chance picked something in it."""

    @property
    def name(self) -> str:
        return written_name(self.first.option.move.name)

    @property
    def role(self) -> str:
        return self.first.option.move.role


def thrown(move: Made) -> tuple[int, ...]:
    """Its rolls of real dice. The first roll of a draw only picks the value."""
    return move.rolls[move.option.move.role == "draw" :]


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
    is_in_sequence = point.owner == PLAY or point.waits
    phase = point.phase if point.phase or is_in_sequence else moment.phase
    turn = None if active is None else moment.turn
    return moment._replace(
        stage=point.stage, phase=phase, turn=turn, is_late=moment.is_late or (turn, phase) != (None, None)
    )


def moments(made: Sequence[Made], world: Configuration) -> list[Moment]:
    """Where play stood before each move, and where it stands after the last."""
    states = [*(move.before for move in made), *(move.after for move in made[-1:])]
    found = [Moment()]
    for state in states:
        found.append(found[-1] if isinstance(state, Fault) else _moved_on(found[-1], state, world))
    return found[1:] or found


def _refilled(world: Configuration) -> list[int]:
    """The positions of the states and fields that get their first value again as a round, turn or phase begins."""
    written = world.scenario.written
    names = {each.name for each in written if isinstance(each, TabletopState) and each.refill}
    fields = {(each.name, x.name) for each in written if isinstance(each, Pieces) for x in each.fields if x.refill}
    states = [each for each in world.scenario.all(State) if each.role == "field"]
    names |= {each.name for each in states if (written_name(each.name), each.label) in fields}
    return [at for (name, _), at in layout(world).items() if name in names]


def _without_upkeep(move: Made, refilled: Sequence[int], first: StateValues, world: Configuration) -> Made:
    """Without its refills, or without what it spends of them if it has more to tell."""
    if isinstance(move.after, Fault):
        return move
    is_play, before = written_name(move.option.move.name) == PLAY, list(move.before)
    for at in refilled:
        is_spent = move.option.move.kind == "action" and _is_less(move.after[at], before[at])
        before[at] = move.after[at] if is_spent or (is_play and move.after[at] == first[at]) else before[at]
    return (
        move._replace(before=tuple(before))
        if is_play or move.rolls or any(changes(tuple(before), move.after, world))
        else move
    )


def _is_less(one: Value, other: Value) -> bool:
    return type(one) is int and type(other) is int and one < other


def beats(made: Sequence[Made], world: Configuration, start: int = 0, *, in_full: bool = False) -> list[Beat]:
    """Those of the moves from `start` on. In a game that was not lowered, each move is one.

    A story has no use for refills, or for rules that do nothing. `in_full` keeps them.
    """
    found: list[Beat] = []
    if world.scenario.flow and not in_full and (refilled := _refilled(world)):
        made = [_without_upkeep(move, refilled, made[0].before, world) for move in made]
    stands = moments(made, world)
    for position, move in enumerate(made[start:], start):
        moment = stands[position + _is_told_late(move, world)]
        core, is_fault = move.option.move, isinstance(move.after, Fault)
        rolls = thrown(move)
        reached = move.before if isinstance(move.after, Fault) else move.after
        is_own_step = core.role in OWN_STEPS
        if is_own_step and not (rolls or is_fault or any(changes(move.before, reached, world))):
            continue
        if not in_full and found and _is_idle(found[-1], world) and found[-1].name != written_name(core.name):
            found.pop()
        last, is_drawn = found[-1] if found else None, core.role == "draw"
        if is_own_step and last and last.name == written_name(core.name) and last.name != PLAY:
            found[-1] = replace(
                last, rolls=last.rolls + rolls, after=move.after, reached=reached, is_drawn=last.is_drawn or is_drawn
            )
        else:
            found.append(Beat(move, moment, rolls, move.after, reached, position, is_drawn))
    return [beat for beat in found if in_full or not _is_idle(beat, world)]


def _is_told_late(move: Made, world: Configuration) -> bool:
    """A line of `play:` shares its move with the end of the turn or the phase before it, but belongs to neither."""
    core = move.option.move
    if core.role != "flow" or written_name(core.name) != PLAY or isinstance(move.after, Fault):
        return False
    before, after = point_of(move.before, world), point_of(move.after, world)
    goes_on = bool(before and after and before.stage == after.stage == "play" and not (after.begins or after.waits))
    return goes_on and any(changes(move.before, move.after, world))


def _is_idle(beat: Beat, world: Configuration) -> bool:
    """A `before` or `after` rule that has done nothing."""
    is_bare = beat.role == "rule" and not beat.rolls and not isinstance(beat.after, Fault)
    return is_bare and not any(changes(beat.first.before, beat.reached, world))
