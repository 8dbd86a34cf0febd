"""Moves as the lines of a story, and as the steps of a trace."""

from collections.abc import Sequence

from ruleslawyer.core.declarations import Move
from ruleslawyer.core.types import Value
from ruleslawyer.english import capitalized, listed, spoken
from ruleslawyer.explain.beats import NUMBERED, Beat, Moment, beats, moments
from ruleslawyer.findings import TraceStep
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.faults import Fault
from ruleslawyer.interpreter.names import changes, changes_text, move_name, move_text, player_name
from ruleslawyer.interpreter.replay import Made
from ruleslawyer.interpreter.values import show, to_json, variables_json


def moment_text(moment: Moment, world: Configuration) -> str:
    """Such as "round 2, red's turn, movement". Nothing in a game with no sequence of play."""
    if moment.stage != "play":
        return "setting up" if moment.stage == "setup" else "the end of the game"
    parts = [
        f"round {moment.round}" if moment.round else "",
        "" if moment.turn is None else f"{player_name(moment.turn, world)}'s turn",
        spoken(moment.phase) if moment.phase else "",
    ]
    return ", ".join(filter(None, parts))


def count_moves(made: Sequence[Made]) -> int:
    return sum(move.option.move.role in NUMBERED for move in made)


def play_story(made: Sequence[Made], world: Configuration, start: int = 0, *, with_ends: bool = False) -> list[str]:
    """The lines for the moves from `start` on. A heading tells where play stands, so a phase's end needs no line."""
    lines, number = [], count_moves(made[:start])
    told = moments(made[:start], world)[-1] if start else None
    for beat in beats(made, world, start):
        if beat.role == "end_phase" and not with_ends and not isinstance(beat.after, Fault):
            continue
        if beat.moment != told and (heading := moment_text(beat.moment, world) or "play begins" * (told is not None)):
            lines.append(f"{capitalized(heading)}:")
        told, number = beat.moment, number + (beat.role in NUMBERED)
        lines.append(f"{f'{number}.' if beat.role in NUMBERED else '-'} {beat_story(beat, world)}")
    return lines


def last_moment(made: Sequence[Made], world: Configuration) -> list[str]:
    """Where play has come to since the last line of its story, if anywhere."""
    now, flow = moments(made, world)[-1], world.scenario.flow
    every = [beat for beat in beats(made, world) if beat.role != "end_phase"]
    told = [beat.moment for beat in every]
    if not flow or not flow.has_sequence or told[-1:] == [now] or not moment_text(now, world):
        return []
    since = max((beat.position for beat in every), default=0)
    is_idle = any(move.option.move.role == "end_phase" for move in made[since:])
    done = "more " * bool(told)
    return [f"Play comes to {moment_text(now, world)}{f', with nothing {done}done' * is_idle}."]


def chosen_text(move: Move, arguments: Sequence[Value], world: Configuration, *, named: bool = True) -> str:
    """The values of a choice: "c = hare". Those of a `deploy` have no names of the writer's."""
    pairs = [(p.name, show(value, p.type, world)) for p, value in zip(move.parameters, arguments, strict=True)]
    if is_placing(move):
        return " in ".join(shown for _, shown in pairs) or "no more"
    return listed(f"{name} = {shown}" if named else shown for name, shown in pairs) if pairs else "nothing"


def is_placing(move: Move) -> bool:
    return move.span.text.startswith("deploy")


def beat_story(beat: Beat, world: Configuration) -> str:
    option, move = beat.first.option, beat.first.option.move
    doer = {"rule": "By rule", "event": "Event", "action": "A player"}[move.kind]
    doer = doer if option.by is None else capitalized(player_name(option.by, world))
    rolling = f", rolling {listed(map(str, beat.rolls))}" if beat.rolls else ""
    is_changed = any(changes(beat.first.before, beat.reached, world))
    effect = changes_text(beat.first.before, beat.reached, world)
    if isinstance(beat.after, Fault):
        effect = f"{effect}, and then it goes wrong" if is_changed else "it goes wrong"
    tail = (
        f"{rolling} -> {effect}" if is_changed or isinstance(beat.after, Fault) or not world.scenario.flow else rolling
    )
    match move.role:
        case "end_phase":
            return f"{doer} ends the phase{tail}"
        case "choice" | "draw" | "open":
            who = {"draw": "Chance", "open": "Somebody"}.get(move.role, "The host" if move.kind == "event" else doer)
            return f"{who} chooses {chosen_text(move, option.arguments, world)} for {beat.name}{tail}"
        case "flow" | "order":
            return f"{'In the order of play' if beat.name == 'play' else f'By {beat.name}'}{tail}"
    return f"{doer}: {move_text(move, option.arguments, world)}{tail}"


def trace_of(made: Sequence[Made], world: Configuration) -> tuple[TraceStep, ...]:
    return tuple(_trace_step(beat, world) for beat in beats(made, world))


def _trace_step(beat: Beat, world: Configuration) -> TraceStep:
    option, players = beat.first.option, world.scenario.players
    arguments = (
        {} if beat.role in ("flow", "order") else dict(zip(option.move.parameters, option.arguments, strict=True))
    )
    return TraceStep(
        move_name(option.move),
        variables_json(arguments, world),
        None if option.by is None or players is None else to_json(option.by, players, world),
        beat.rolls,
        {name: to_json(value, type_, world) for name, value, type_ in changes(beat.first.before, beat.reached, world)},
    )
