"""Moves as the lines of a story, and as the steps of a trace."""

from collections.abc import Sequence

from ruleslawyer.core.declarations import Move, written_name
from ruleslawyer.core.types import POINT, TILE, Value
from ruleslawyer.english import capitalized, does, listed, spoken, whose
from ruleslawyer.explain.beats import OWN_STEPS, Beat, Moment, beats, moments
from ruleslawyer.findings import TraceStep
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.names import changes, changes_text, move_name, move_text, player_name
from ruleslawyer.interpreter.replay import Made
from ruleslawyer.interpreter.values import show, to_json, variables_json
from ruleslawyer.model.declarations import Pieces
from ruleslawyer.values.faults import Fault


def moment_text(moment: Moment, world: Configuration) -> str:
    """Such as "round 2, red's turn, movement". Nothing in a game with no sequence of play."""
    if moment.stage != "play":
        return "setting up" if moment.stage == "setup" else "the end of the game"
    if moment.round and moment.is_late and (moment.turn, moment.phase) == (None, None):
        return f"later in round {moment.round}"
    parts = [
        f"round {moment.round}" if moment.round else "",
        "" if moment.turn is None else f"{whose(player_name(moment.turn, world))} turn",
        spoken(moment.phase) if moment.phase else "",
    ]
    return ", ".join(filter(None, parts))


def is_numbered(move: Move, world: Configuration) -> bool:
    return move.role in ("written", "choice", "open") and not gives_field(move, world)


def count_moves(made: Sequence[Made], world: Configuration) -> int:
    return sum(is_numbered(move.option.move, world) for move in made)


def play_story(made: Sequence[Made], world: Configuration, start: int = 0, *, with_ends: bool = False) -> list[str]:
    """The lines for the moves from `start` on. A heading tells where play stands, so a phase's end needs no line."""
    lines, number = [], count_moves(made[:start], world)
    told = moments(made[:start], world)[-1] if start else None
    every = beats(made, world, start)
    for at, beat in enumerate(every):
        move = beat.first.option.move
        if beat.role == "end_phase" and not with_ends and not isinstance(beat.after, Fault):
            continue
        if beat.moment != told and (heading := moment_text(beat.moment, world) or "play begins" * (told is not None)):
            lines.append(f"{capitalized(heading)}:")
        told, number = beat.moment, number + is_numbered(move, world)
        if not gives_field(move, world):
            lines.append(f"{f'{number}.' if is_numbered(move, world) else '-'} {beat_story(beat, world)}")
        elif at and gives_field((earlier := every[at - 1].first.option).move, world):
            is_same_piece = earlier.arguments[0] == beat.first.option.arguments[0]
            lines[-1] += f" and {_given(beat, world, named=False)}" if is_same_piece else f", {_given(beat, world)}"
        else:
            lines.append(f"- The host gives {_given(beat, world)}")
    return lines


def gives_field(move: Move, world: Configuration) -> bool:
    """The host gives a piece a field that has no first value."""
    kinds = (each.name for each in world.scenario.written if isinstance(each, Pieces))
    return move.role == "choice" and move.kind == "event" and written_name(move.name) in kinds


def _given(beat: Beat, world: Configuration, *, named: bool = True) -> str:
    option = beat.first.option
    piece, text = _first_argument(beat, world), chosen_text(option.move, option.arguments, world)
    return text if named else text.removeprefix(f"{piece} ")


def _first_argument(beat: Beat, world: Configuration) -> str | None:
    option = beat.first.option
    return show(option.arguments[0], option.move.parameters[0].type, world) if option.arguments else None


def last_moment(made: Sequence[Made], world: Configuration) -> list[str]:
    """Where play has come to since the last line of its story, if anywhere."""
    now, flow = moments(made, world)[-1], world.scenario.flow
    every = [beat for beat in beats(made, world) if beat.role != "end_phase"]
    told = [beat.moment for beat in every]
    if not flow or not flow.has_sequence or now.stage == "setup" or told[-1:] == [now] or not moment_text(now, world):
        return []
    since = max((beat.position for beat in every), default=0)
    is_idle = any(move.option.move.role == "end_phase" for move in made[since:])
    idly = f", with nothing {'more ' * bool(told)}done" * is_idle
    where = moment_text(now, world)
    return [f"Play {'goes on until' if where.startswith('later') else 'comes to'} {where}{idly}."]


def chosen_text(move: Move, arguments: Sequence[Value], world: Configuration, *, named: bool = True) -> str:
    """The values of a choice, such as "c = hare". Only those of a `choose` have names of the writer's."""
    pairs = [(p.name, show(value, p.type, world)) for p, value in zip(move.parameters, arguments, strict=True)]
    if gives_field(move, world):
        return f"{pairs[0][1]} {pairs[1][0]} {pairs[1][1]}"
    if is_placing(move) and move.takes_points:
        return ", ".join([f"{pairs[0][1]} at {pairs[-1][1]}", *(f"{name} {shown}" for name, shown in pairs[1:-1])])
    if is_placing(move) and pairs[1:]:
        return f"{pairs[0][1]} {'in' if arguments[1] < 0 else 'on'} {listed(shown for _, shown in pairs[1:])}"
    is_named = named and move.span.text.startswith("choose")
    return listed(f"{name} = {shown}" if is_named else shown for name, shown in pairs) if pairs else "no more"


def is_placing(move: Move) -> bool:
    return move.span.text.startswith("deploy")


def picks_first_player(move: Move, world: Configuration) -> bool:
    is_player = [each.type for each in move.parameters] == [world.scenario.players]
    return move.role == "open" and is_player and not move.span.text.startswith(("choose", "reveal"))


def _effect(beat: Beat, world: Configuration) -> str:
    """Its rolls, and what came of it."""
    rolling = f", rolling {listed(map(str, beat.rolls))}" if beat.rolls else ", at random" * beat.is_drawn
    is_changed = any(changes(beat.first.before, beat.reached, world))
    effect = changes_text(beat.first.before, beat.reached, world)
    if isinstance(beat.after, Fault):
        return f"{rolling} -> {f'{effect}, and then ' * is_changed}{_went_wrong(beat.after)}"
    return f"{rolling} -> {effect}" if is_changed or not world.scenario.flow else rolling


def _went_wrong(fault: Fault) -> str:
    return "there is a tie" if fault.code == "tie" else "it goes wrong"


def _only_walks(beat: Beat, world: Configuration) -> bool:
    """Its two arguments are a piece and a tile, and all that it does is put the one on the other."""
    option = beat.first.option
    if not world.scenario.flow or beat.rolls or isinstance(beat.after, Fault) or len(option.arguments) != 2:
        return False
    piece, tile = option.move.parameters
    changed = [(name, value) for name, value, _ in changes(beat.first.before, beat.reached, world)]
    return tile.type in (TILE, POINT) and changed == [
        (
            f"{show(option.arguments[0], piece.type, world)}.{'place' if tile.type == TILE else 'point'}",
            option.arguments[1],
        )
    ]


def beat_story(beat: Beat, world: Configuration) -> str:
    option, move, effect = beat.first.option, beat.first.option.move, _effect(beat, world)
    doer = {"rule": "By rule", "event": "Event", "action": "A player"}[move.kind]
    doer = doer if option.by is None else capitalized(player_name(option.by, world))
    if move.role == "end_phase":
        return f"{does(doer, 'end')} the phase{effect}"
    if move.role in OWN_STEPS:
        is_bare = isinstance(beat.after, Fault) and effect == f" -> {_went_wrong(beat.after)}"
        name = written_name(beat.after.subject) if is_bare and isinstance(beat.after, Fault) else beat.name
        effect = effect.replace(" ->", ",") if is_bare else effect
        return f"In {'the order of play' if name == 'play' else name}{effect}"
    if move.role not in ("choice", "open"):
        return f"{doer}: {move_text(move, option.arguments, world)}{'' if _only_walks(beat, world) else effect}"
    chosen, who = (
        chosen_text(move, option.arguments, world),
        {"rule": "Somebody", "event": "The host"}.get(move.kind, doer),
    )
    if move.span.text.startswith("reveal"):
        return f"Everybody sees that {move.parameters[0].name} = {chosen}{effect}"
    if world.scenario.secrets and move.name in world.scenario.secrets.choices:
        chosen = f"{chosen} in secret" if option.arguments else "in secret"
    if picks_first_player(move, world):
        return f"Say that {chosen} goes first{effect}"
    if not is_placing(move):
        effect = "" if effect == f" -> {chosen}" else effect
        return f"{does(who, 'choose')} {chosen}{f' for {beat.name}' * (beat.name != 'play')}{effect}"
    piece = _first_argument(beat, world)
    if option.by is not None and chosen.startswith(own := f"{whose(player_name(option.by, world))} "):
        chosen = f"their {chosen.removeprefix(own)}"
    changed = [name.rpartition(".")[0] for name, _, _ in changes(beat.first.before, beat.reached, world)]
    says_all = option.arguments[1:] and set(changed) <= {piece} and not (beat.rolls or isinstance(beat.after, Fault))
    return f"{does(who, 'place')} {chosen}{'' if says_all else effect}"


def trace_of(made: Sequence[Made], world: Configuration) -> tuple[TraceStep, ...]:
    return tuple(_trace_step(beat, world) for beat in beats(made, world, in_full=True))


def _trace_step(beat: Beat, world: Configuration) -> TraceStep:
    option, players = beat.first.option, world.scenario.players
    arguments = {} if beat.role in OWN_STEPS else dict(zip(option.move.parameters, option.arguments, strict=True))
    return TraceStep(
        move_name(option.move),
        variables_json(arguments, world),
        None if option.by is None or players is None else to_json(option.by, players, world),
        beat.rolls,
        {name: to_json(value, type_, world) for name, value, type_ in changes(beat.first.before, beat.reached, world)},
    )
