"""Players, moves and changes of state, by the names that the writer gave them."""

from collections.abc import Iterator, Sequence

from ruleslawyer.core.declarations import Move, State, written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import EnumType, Type, Value
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import Result
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.interpreter.values import element_name, show

_MOST_CHANGES_TOLD = 12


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


def changes(before: StateValues, after: StateValues, world: Configuration) -> Iterator[tuple[str, Value, Type]]:
    """The name, new value and type of each element of the state that differs."""
    for (name, indexes), at in layout(world).items():
        if before[at] != after[at]:
            state = world.scenario.get(State, name)
            yield element_name(name, indexes, [index.type for index in state.indexes], world), after[at], state.type


def changes_text(before: StateValues, after: StateValues, world: Configuration) -> str:
    told = [f"{name} = {show(value, type_, world)}" for name, value, type_ in changes(before, after, world)]
    if len(told) > _MOST_CHANGES_TOLD:
        told[_MOST_CHANGES_TOLD - 1 :] = [f"and {len(told) - _MOST_CHANGES_TOLD + 1} more changes"]
    return ", ".join(told) or "nothing changes"


def call_text(name: str, parameters: Sequence[Variable], arguments: Sequence[Value], world: Configuration) -> str:
    """`advance`, or `drain(2)`."""
    shown = [show(value, parameter.type, world) for parameter, value in zip(parameters, arguments, strict=True)]
    return f"{name}({', '.join(shown)})" if shown else name


def move_text(move: Move, arguments: Sequence[Value], world: Configuration) -> str:
    return call_text(written_name(move.name), move.parameters, arguments, world)
