"""Turning a case into the witness that reports show, by replaying it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import Param, Reading, Setup, State
from ruleslawyer.core.expressions import SettingRef, Variable
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Choose, Record
from ruleslawyer.core.types import TileType, Value, without_none
from ruleslawyer.english import capitalized, counted, listed
from ruleslawyer.evidence.example import Example
from ruleslawyer.explain.beats import point_of
from ruleslawyer.explain.story import last_moment, play_story, trace_of
from ruleslawyer.explain.table import Piece, board_lines, kind_symbols, pieces_of, place_lines
from ruleslawyer.findings import Json, Witness
from ruleslawyer.interpreter.cases import case_of, example_of, setups_of
from ruleslawyer.interpreter.configuration import Choices, Configuration, Frame, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.names import (
    choice_text,
    player_name,
)
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import Made, SetupReplay, Taken, completed_choices, replay_play, replay_setups
from ruleslawyer.interpreter.setups import public_names
from ruleslawyer.interpreter.values import show, show_variables, slot_name, to_json, variables_json
from ruleslawyer.values.faults import Fault

TABLE_LEAD = "The pieces stand so"


def witness_of(
    case: Case,
    setups: Sequence[Setup],
    parameters: Sequence[Variable] = (),
    *,
    values: Mapping[str, Json] | None = None,
    ending: Sequence[str] = (),
    untold: Collection[str] = (),
    rival: Choices | None = None,
) -> Witness:
    """Raises `DoesNotReplay` if the case is not legal. `values` and `ending` add to what the case itself shows.

    The story leaves out the settings in `untold`.
    """
    world = case.world
    setup = replay_setups(world, setups, case.choices)
    arguments = dict(zip(parameters, case.arguments, strict=False))
    play = None if case.trace is None else replay_play(world, setups, case.choices, case.trace)
    state = (
        ()
        if play is None
        else play.end
        if not isinstance(play.end, Fault)
        else play.made[-1].before
        if play.made
        else ()
    )
    pieces = pieces_of(state, world) if state else []
    story = [
        *settings_story(world, untold),
        *(() if pieces else _board_story(world, setup)),
        *map(step_story, setup.taken),
    ]
    if play:
        story += [*play_story(play.made, world), *last_moment(play.made, world), *_table_story(pieces, world)]
    if arguments:
        story.append(f"Take the case in which {show_variables(arguments, world)}.")
    return Witness(
        {**_settings_json(world), **_choices_json(setup, setups, world), **variables_json(arguments, world)}
        | (setup_variables_json(play.made, state, world) if play else {})
        | dict(values or {}),
        trace_of(play.made, world) if play else None,
        (*story, *ending),
        _board_json(world) if world.board and world.board.generated else None,
        world.scenario.span.source.name,
        ending=tuple(ending),
        example=example_of(case, setups, parameters, rival),
    )


def witness_for(
    example: Example, scenario: Scenario, parameters: Sequence[Variable] = (), *, ending: Sequence[str] = ()
) -> Witness:
    witness = witness_of(case_of(scenario, example), setups_of(scenario, example), parameters, ending=ending)
    return replace(witness, example=example)


def frame_after(example: Example, scenario: Scenario, owner: str, parameters: Sequence[Variable] = ()) -> Frame:
    """What a declaration reads at the end of the example."""
    case, setups = case_of(scenario, example), setups_of(scenario, example)
    choices = completed_choices(case.world, setups, case.choices)
    state = () if case.trace is None else replay_play(case.world, setups, choices, case.trace).end
    assert not isinstance(state, Fault)
    return case.world.frame(owner, dict(zip(parameters, case.arguments, strict=True)), choices, state)


def _settings(world: Configuration) -> Iterator[tuple[Param | Reading, Value]]:
    for declaration in world.scenario.declarations:
        if isinstance(declaration, Param | Reading) and declaration.name in world.settings:
            yield declaration, world.settings[declaration.name]


def _settings_json(world: Configuration) -> dict[str, Json]:
    values = {setting.name: to_json(value, setting.type, world) for setting, value in _settings(world)}
    return {**values, "board": world.board.name} if world.board else values


def settings_story(world: Configuration, untold: Collection[str] = ()) -> list[str]:
    """A loose word has its first meaning unless the story says otherwise."""
    told = [(each, value) for each, value in _settings(world) if value or not (isinstance(each, Reading) and each.word)]
    parts = [_setting_text(setting, value, world) for setting, value in told if setting.name not in untold]
    return [f"Say that {listed(parts)}."] if parts else []


def _setting_text(setting: Param | Reading, value: Value, world: Configuration) -> str:
    if isinstance(setting, Reading) or not setting.size_of:
        verb = "is read as" if isinstance(setting, Reading) else "is"
        return f"{setting.name} {verb} {show(value, setting.type, world)}"
    pieces, runs = counted(value, f"{setting.size_of} piece"), world.scenario.flow.pieces if world.scenario.flow else ()
    own = (each.owner for each in runs if isinstance(each.run.size, SettingRef) and each.run.size.name == setting.name)
    owner = next(own, None)
    return (
        f"there {'is' if value == 1 else 'are'} {pieces}"
        if owner is None
        else f"{player_name(owner, world)} has {pieces}"
    )


def setup_variables_json(made: Sequence[Made], state: StateValues, world: Configuration) -> dict[str, Json]:
    """Those that the setups of a lowered game have set so far."""
    point = point_of(state, world)
    values = {}
    for (name, indexes), at in layout(world).items() if point else ():
        declared = world.scenario.get(State, name)
        is_set = (point and point.stage != "setup") or any(move.before[at] != state[at] for move in made)
        if declared.role == "variable" and is_set:
            values[slot_name(declared, indexes, world)] = to_json(state[at], declared.type, world)
    return values


def _table_story(pieces: Sequence[Piece], world: Configuration) -> list[str]:
    flow = world.scenario.flow
    if not (flow and pieces) or (not world.board and all(at == flow.aside for x in pieces for _, at, _ in x.places)):
        return []
    board, kinds, symbols = world.board, world.scenario.kinds, kind_symbols(world.scenario) if world.board else {}
    key = [f"{symbols[kind]} is {kinds[kind]}" for kind in sorted(set(board.kinds) - {0})] if board else []
    title = f" on {'a generated board, ' if board.generated else 'the board '}{board.name}" if board else ""
    lines = [*board_lines(pieces, world), *place_lines(pieces, world)]
    return [f"{TABLE_LEAD}{title}{f' ({listed(key)})' if key else ''}:", *(f"  {line}" for line in lines)]


def _board_story(world: Configuration, setup: SetupReplay) -> list[str]:
    if world.board is None:
        return []
    from ruleslawyer.boards.drawing import draw

    board, symbols, kinds = world.board, kind_symbols(world.scenario), world.scenario.kinds
    key = [f"{symbols[kind]} is {kinds[kind]}" for kind in sorted(set(board.kinds) - {0})]
    title = f"a generated board, {board.name}" if board.generated else f"the board {board.name}"
    chosen: dict[str, list[int]] = {}
    for step, values in setup.taken:
        for blank, value in zip(step.blanks, values, strict=True):
            if isinstance(without_none(blank.type), TileType) and value is not None:
                chosen.setdefault(blank.slot[0], []).append(value)
    together: dict[tuple[int, ...], list[str]] = {}
    for name, tiles in chosen.items():
        together.setdefault(tuple(tiles), []).append(name)
    marks: dict[int, str] = {}
    for number, (places, names) in zip("123456789", together.items(), strict=False):
        key.append(f"{number} is {' with '.join(names)}")
        for tile in places:
            marks.setdefault(tile, number + (symbols[board.kinds[tile]] if board.cells and board.kinds[tile] else ""))
    lines = draw(board, marks, symbols=symbols)
    return [f"Take {title}{f' ({listed(key)})' if key else ''}:", *(f"  {line}" for line in lines)]


def _board_json(world: Configuration) -> dict[str, Json]:
    from ruleslawyer.boards.drawing import map_rows

    board, kinds = world.board, world.scenario.kinds
    assert board is not None and board.cells is not None
    return {
        "map": [*map_rows(board, kind_symbols(world.scenario))],
        "tiles": [*board.tiles],
        "cells": [[*cell] for cell in board.cells],
        "links": [[board.tiles[a], board.tiles[b]] for a, b in board.links],
        "kinds": [kinds[kind] if kinds else None for kind in board.kinds],
    }


def _choices_json(setup: SetupReplay, setups: Sequence[Setup], world: Configuration) -> dict[str, Json]:
    values = {
        blank.name: to_json(value, blank.type, world)
        for step, taken in setup.taken
        for blank, value in zip(step.blanks, taken, strict=True)
    }
    reached: Choices = {} if isinstance(setup.end, Fault) else setup.end.choices
    for node in walk(setups):
        if isinstance(node, Record) and (node.variable.name, ()) in reached:
            values[node.variable.name] = to_json(reached[node.variable.name, ()], node.variable.type, world)
    skipped = [each for each in setups if (each.name, ()) in reached]
    return values | dict.fromkeys(sorted(public_names(skipped)))


def step_story(taken: Taken) -> str:
    step, chosen = taken.step, choice_text(*taken)
    if not isinstance(step.line, Choose):
        return f"The dice give {chosen}."
    if (player := step.chooser()) is not None:
        return f"{capitalized(player_name(player, step.frame.world))} chooses {chosen}."
    return f"Chance gives {chosen}." if step.line.chooser == "random" else f"The setup has {chosen}."
