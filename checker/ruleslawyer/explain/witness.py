"""Turning a case into the witness that reports show, by replaying it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import BoardDef, Param, Reading, Setup
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Choose, Record
from ruleslawyer.core.types import TileType, Value, without_none
from ruleslawyer.english import capitalized, listed
from ruleslawyer.evidence.example import Example
from ruleslawyer.findings import Json, TraceStep, Witness
from ruleslawyer.interpreter.cases import case_of, example_of, setups_of
from ruleslawyer.interpreter.configuration import Choices, Configuration, Frame
from ruleslawyer.interpreter.faults import Fault
from ruleslawyer.interpreter.names import (
    call_text,
    changes,
    changes_text,
    choice_text,
    player_name,
)
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import Made, SetupReplay, Taken, completed_choices, replay_play, replay_setups
from ruleslawyer.interpreter.setups import public_names
from ruleslawyer.interpreter.values import show, show_variables, to_json, variables_json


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
    story = [*settings_story(world, untold), *_board_story(world, setup), *map(step_story, setup.taken)]
    trace = None
    if case.trace is not None:
        made = replay_play(world, setups, case.choices, case.trace).made
        trace = tuple(trace_step(move, world) for move in made)
        story += [f"{number}. {move_story(move, world)}" for number, move in enumerate(made, start=1)]
    if arguments:
        story.append(f"Take the case in which {show_variables(arguments, world)}.")
    return Witness(
        {**_settings_json(world), **_choices_json(setup, setups, world), **variables_json(arguments, world)}
        | dict(values or {}),
        trace,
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
    parts = [
        f"{setting.name} {'is read as' if isinstance(setting, Reading) else 'is'} {show(value, setting.type, world)}"
        for setting, value in _settings(world)
        if setting.name not in untold
    ]
    return [f"Say that {listed(parts)}."] if parts else []


def kind_symbols(scenario: Scenario) -> Mapping[int, str]:
    from ruleslawyer.boards.drawing import symbols_for

    legends = {kind: symbol for board in scenario.all(BoardDef) for symbol, kind in board.legend}
    return {**symbols_for(scenario.kinds), **legends}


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


def move_story(made: Made, world: Configuration) -> str:
    option, move = made.option, made.option.move
    doer = {"rule": "By rule", "event": "Event", "action": "A player"}[move.kind]
    if option.by is not None:
        doer = capitalized(player_name(option.by, world))
    rolling = f", rolling {listed(map(str, made.rolls))}" if made.rolls else ""
    effect = "it goes wrong" if isinstance(made.after, Fault) else changes_text(made.before, made.after, world)
    return f"{doer}: {call_text(move.name, move.parameters, option.arguments, world)}{rolling} -> {effect}"


def trace_step(made: Made, world: Configuration) -> TraceStep:
    option, players = made.option, world.scenario.players
    changed = () if isinstance(made.after, Fault) else changes(made.before, made.after, world)
    return TraceStep(
        option.move.name,
        variables_json(dict(zip(option.move.parameters, option.arguments, strict=True)), world),
        None if option.by is None or players is None else to_json(option.by, players, world),
        made.rolls,
        {name: to_json(value, type_, world) for name, value, type_ in changed},
    )
