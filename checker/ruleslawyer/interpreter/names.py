"""Players, moves and changes of state, by the names that the writer gave them."""

from collections.abc import Iterator, Sequence
from itertools import compress
from operator import ne

from ruleslawyer.core.declarations import Move, State, written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import EnumType, Type, Value
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Configuration, Slot, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import Holding, Result
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import show, slot_name

_MOST_CHANGES_TOLD = 12
_UNTOLD = ("hidden", "round", "active")


def player_name(player: int, world: Configuration) -> str:
    players = world.scenario.players
    return players.members[player] if isinstance(players, EnumType) else f"player {player}"


def winner_names(winners: int | tuple[int, ...], world: Configuration) -> str:
    if isinstance(winners, int):
        return player_name(winners, world)
    return f"{listed(player_name(winner, world) for winner in winners)} together"


def result_clause(result: Result | None, world: Configuration) -> str:
    if isinstance(result, tuple):
        return f"{listed(player_name(winner, world) for winner in result)} win together"
    return f"{player_name(result, world)} wins" if isinstance(result, int) else "it is a draw"


def result_key(result: Result | None, world: Configuration) -> str:
    """A winner's name or number, `draw` or `none`. Those who win together are joined by `+`."""
    if isinstance(result, tuple):
        return "+".join(result_key(winner, world) for winner in result)
    players = world.scenario.players
    return players.members[result] if isinstance(players, EnumType) and isinstance(result, int) else str(result).lower()


def choice_text(step: Step, values: Sequence[Value]) -> str:
    """Such as "start = A1 and goal = E3"."""
    pairs = zip(step.blanks, values, strict=True)
    return listed(f"{blank.name} = {show(value, blank.type, step.frame.world)}" for blank, value in pairs)


def _differing(before: StateValues, after: StateValues, world: Configuration) -> Iterator[tuple[State, Slot, Value]]:
    """In a player's own view of a game with secrets, `...` stands for what is not seen."""
    for slot, at in compress(layout(world).items(), map(ne, before, after)):
        if after[at] is not ... and (state := world.scenario.get(State, slot[0])).role not in _UNTOLD:
            yield state, slot, after[at]


def changes(before: StateValues, after: StateValues, world: Configuration) -> Iterator[tuple[str, Value, Type]]:
    """The name, new value and type of each element of the writer's state that differs."""
    for state, (_, indexes), value in _differing(before, after, world):
        yield slot_name(state, indexes, world), value, state.type


def changes_text(before: StateValues, after: StateValues, world: Configuration) -> str:
    """Pieces that move come first."""
    flow, moved, others = world.scenario.flow, dict[str, str](), []
    for state, (_, indexes), value in _differing(before, after, world):
        if state.role == "place" and flow:
            place = "is removed" if value == flow.removed else f"to {show(value, state.type, world)}"
            piece = slot_name(state, indexes, world).removesuffix(".place")
            moved[piece if world.board and value >= 0 else piece.rpartition(".")[0] or piece] = place
        elif state.role == "field" and state.label == "point" and flow and flow.field:
            if value:
                moved[slot_name(state, indexes, world).rpartition(".")[0]] = f"to {show(value, state.type, world)}"
        else:
            others.append(f"{slot_name(state, indexes, world)} = {show(value, state.type, world)}")
    told = [*(f"{piece} {place}" for piece, place in moved.items()), *others]
    if len(told) > _MOST_CHANGES_TOLD:
        told[_MOST_CHANGES_TOLD - 1 :] = [f"and {len(told) - _MOST_CHANGES_TOLD + 1} more changes"]
    return ", ".join(told) or "nothing changes"


def call_text(name: str, parameters: Sequence[Variable], arguments: Sequence[Value], world: Configuration) -> str:
    """`advance`, or `drain(2)`."""
    shown = [show(value, parameter.type, world) for parameter, value in zip(parameters, arguments, strict=True)]
    return f"{name}({', '.join(shown)})" if shown else name


def outcome_text(held: Holding, world: Configuration) -> str:
    """The argument of a lowered outcome is only its winner."""
    outcome = held.outcome
    if world.scenario.flow:
        return written_name(outcome.name)
    return call_text(outcome.name, outcome.parameters, held.arguments, world)


def move_name(move: Move) -> str:
    return "end_phase" if move.role == "end_phase" else written_name(move.name)


def move_text(move: Move, arguments: Sequence[Value], world: Configuration) -> str:
    return call_text(move_name(move), move.parameters, arguments, world)
