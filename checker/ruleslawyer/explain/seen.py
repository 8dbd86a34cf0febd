"""The values, moves and endings of a comparison, in words."""

from ruleslawyer.core.types import Point
from ruleslawyer.english import listed
from ruleslawyer.equivalence.seen import Element, Failure, Ranking, Row, Seen, Text
from ruleslawyer.equivalence.verdicts import Call, Due, Ending, Manner
from ruleslawyer.interpreter.values import number_text

_FAULTS = {
    "gap": "a gap",
    "overlap": "an overlap",
    "invalid-value": "an invalid value",
    "tie": "a tie that nothing breaks",
    "blocked-choice": "a choice with no legal value",
    "blocked-setup": "a dead end",
    "overloaded": "more than can be held",
    "undecided": "a choice that nobody is named to make",
}


def seen_text(value: Seen) -> str:
    match value:
        case None:
            return "none"
        case str():
            return value
        case Text(text):
            return f'"{text}"'
        case Row(cells):
            return ", ".join(f"{name} {seen_text(cell)}" for name, cell in cells)
        case Ranking(members):
            return ", ".join(map(seen_text, members)) or "empty"
        case Point(x, y):
            return f"({number_text(x)}, {number_text(y)})"
        case Failure():
            return failure_text(value)
    return number_text(value)


def failure_text(failure: Failure) -> str:
    return f"{_FAULTS[failure.code]} in `{failure.subject}`"


def element_text(element: Element) -> str:
    """`alarm`, `carried[red, 2]` or `runner's Model 1.actions`."""
    indexes = ", ".join(map(seen_text, element.indexes))
    if element.is_of_piece:
        return f"{indexes}.{element.name}"
    return f"{element.name}[{indexes}]" if indexes else element.name


def call_text(call: Call) -> str:
    """`advance`, or `drain(2)`."""
    return f"{call.name}({', '.join(map(seen_text, call.arguments))})" if call.arguments else call.name


def deed_text(call: Call, quote: str = "") -> str:
    """What follows "may"."""
    values, rule = listed(map(seen_text, call.arguments)), f"{quote}{call.name}{quote}"
    if call.role in ("choice", "open"):
        return f"choose {values} for {rule}" if call.arguments else f"stop choosing for {rule}"
    if call.role == "end_phase":
        return "end the phase"
    return f"{'do ' * bool(quote)}{quote}{call_text(call)}{quote}"


def player_text(player: Seen) -> str:
    return player if isinstance(player, str) else f"player {seen_text(player)}"


def players_text(manner: Manner) -> str:
    return listed(sorted(map(player_text, manner.players))) if manner.players else "anyone"


def result_text(manner: Manner) -> str:
    return {"draw": "a draw", "end": "no result"}.get(manner.kind) or f"a win for {players_text(manner)}"


def results_text(ending: Ending) -> str:
    return listed(sorted(map(result_text, ending.results))) if ending.results else "no result"


def ending_text(ending: Ending) -> str:
    if ending.failure:
        return f"play meets {failure_text(ending.failure)}"
    return "play goes on" if ending.goes_on else f"play stops with {results_text(ending)}"


def due_text(due: Due) -> str:
    names = listed(map(element_text, due.elements))
    if due.kind in ("fault", "done"):
        return "the setup goes wrong" if due.kind == "fault" else "there is nothing more to set up"
    if due.kind in ("roll", "random"):
        return f"{names} is {'rolled' if due.kind == 'roll' else 'picked at random'}"
    return f"{player_text(due.chooser) if due.kind == 'player' else due.kind} chooses {names}"
