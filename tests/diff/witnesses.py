"""Reading a witness as a user's script would, by its names, so that it can be tried on the other version too."""

from collections.abc import Mapping
from typing import Any

from ruleslawyer.boards.board import Board
from ruleslawyer.core.declarations import BoardDef, Move, Param, Reading, Setup
from ruleslawyer.core.reads import play_reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import TraceStep, Witness
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.interpreter.setups import Step, begin, public_names
from ruleslawyer.interpreter.values import parse_value
from ruleslawyer.values.faults import DoesNotReplay, Fault


def setups_of(scenario: Scenario, witness: Witness) -> list[Setup]:
    """The setups that a witness goes through."""
    names = {name.partition("[")[0] for name in witness.values}
    shown = [setup for setup in scenario.all(Setup) if public_names(setup) & names]
    return (reads(scenario, *shown) if witness.trace is None else play_reads(scenario, shown)).setups


def case_of(scenario: Scenario, witness: Witness, board: Board | None = None) -> Case:
    """The world, choices and moves of a witness. `board` is the one that --board gave. Raises `DoesNotReplay`."""
    try:
        world = Configuration(scenario, {}, board or _board_of(scenario, witness))
        settings = {
            setting.name: parse_value(witness.values[setting.name], setting.type, world)
            for setting in scenario.declarations
            if isinstance(setting, Param | Reading) and setting.name in witness.values
        }
        world = world.closed(settings)
        trace = None if witness.trace is None else tuple(_played(step, world) for step in witness.trace)
        return Case(world, _choices_of(world, witness), (), trace)
    except (ValueError, KeyError) as error:
        raise DoesNotReplay(f"The witness does not fit these rules: {error}") from None


def _board_of(scenario: Scenario, witness: Witness) -> Board | None:
    name = str(witness.values.get("board"))
    if witness.board is None:
        declared = scenario.by_name.get(name)
        return declared.board if isinstance(declared, BoardDef) and isinstance(declared.board, Board) else None
    data: Mapping[str, Any] = witness.board
    tiles = tuple(data["tiles"])
    return Board(
        name,
        tiles,
        tuple((tiles.index(a), tiles.index(b)) for a, b in data["links"]),
        tuple(scenario.kinds.index(kind) if kind else 0 for kind in data["kinds"]),
        tuple((column, row) for column, row in data["cells"]),
        generated=True,
    )


def _choices_of(world: Configuration, witness: Witness) -> Choices:
    choices: Choices = {}
    try:
        stage = begin(world, setups_of(world.scenario, witness))
        while isinstance(stage, Step) and all(blank.name in witness.values for blank in stage.blanks):
            given = [(witness.values[blank.name], blank.type) for blank in stage.blanks]
            values = [None if value is None else parse_value(value, type_, world) for value, type_ in given]
            choices = stage.filled(values)
            stage = stage.after(values)
    except Fault:
        return choices
    return stage.choices


def _played(step: TraceStep, world: Configuration) -> Played:
    move = world.scenario.by_name[step.move]
    if not isinstance(move, Move):
        raise DoesNotReplay(f"`{step.move}` is not a move.")
    arguments = tuple(parse_value(step.arguments[p.name], p.type, world) for p in move.parameters)
    return Played(step.move, arguments, step.rolls)
