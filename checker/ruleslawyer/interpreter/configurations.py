"""The combinations of params, readings and boards over which a question ranges."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from itertools import islice

from ruleslawyer import clock
from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.core.declarations import Assumption, BoardDef, Param, Reading
from ruleslawyer.core.expressions import Dice, Expectation, PathQuery, Pool
from ruleslawyer.core.reads import BOARD, Reads, reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import PlaceType, RangeType, Value, is_continuous
from ruleslawyer.english import listed, set_option
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.interpreter.configuration import NO_BOARD, Configuration
from ruleslawyer.interpreter.evaluate import domain, evaluate, is_member
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.nodes import record
from ruleslawyer.values.faults import Fault

SAMPLE_BOARDS = 20
MOST_WORLDS = 20_000
_WORTH_LISTING = 64
"""With more values than this, a param is better left open for the solver."""


@record
class Pins:
    """What `--set` and `--board` fix."""

    settings: Mapping[str, Value] = field(default_factory=dict)
    boards: tuple[Board | Recipe, ...] | None = None


def recipe_of(board: Board, scenario: Scenario) -> Recipe:
    recipe = scenario.get(BoardDef, board.name).board
    assert isinstance(recipe, Recipe)
    return recipe


def boards_of(scenario: Scenario, pins: Pins) -> Iterator[Board]:
    """The boards that are written out, then the samples of those that are generated."""
    every = pins.boards or [declared.board for declared in scenario.all(BoardDef)]
    if not every:
        raise OverLimit(NO_BOARD)
    yield from (board for board in every if isinstance(board, Board))
    for recipe in every:
        if isinstance(recipe, Recipe):
            from ruleslawyer.boards.generate import samples

            yield from samples(recipe, SAMPLE_BOARDS)


def with_assumptions(needed: Reads) -> Reads:
    """Adds each assumption about something that is read, and what else that reads."""
    scenario, names = needed.scenario, needed.names
    variable = {BOARD, *(declared.name for declared in scenario.declarations if isinstance(declared, Param | Reading))}
    others = [reads(scenario, assumption).names for assumption in scenario.all(Assumption)]
    while linked := [read for read in others if read & names & variable and not read <= names]:
        names = names.union(*linked)
    return Reads(scenario, names)


def open_assumptions(world: Configuration) -> list[Assumption]:
    """The assumptions that an engine must keep when it chooses the open params."""
    still_open = {param.name for param in world.open_params}
    return [a for a in world.scenario.all(Assumption) if reads(world.scenario, a).names & still_open]


def is_assumed(world: Configuration, assumptions: Sequence[Assumption]) -> bool:
    """An assumption that meets a fault does not hold."""
    try:
        return all(evaluate(assumption.test, world.frame(assumption.name)) for assumption in assumptions)
    except Fault:
        return False


def worlds(needed: Reads, pins: Pins, *, leave_open: bool = False) -> Iterator[Configuration]:
    """Every combination of what is read that the assumptions allow.

    Real params are always open unless pinned. With `leave_open`, so are finite ones that have many values.
    """
    needed = with_assumptions(needed)
    scenario = needed.scenario
    settings = _in_dependency_order(
        [*needed.open_readings, *(scenario.get(Param, n) for n in needed.all(Param))], needed
    )
    assumptions = [a for a in scenario.all(Assumption) if a.name in needed.names]
    openable = _openable(needed) if leave_open else set()
    words = {word.name: pins.settings[word.name] for word in needed.open_words if word.name in pins.settings}
    count = 0
    for board in boards_of(scenario, pins) if needed.board else (None,):
        for world in _combinations(Configuration(scenario, words, board), settings, pins, openable, 1):
            count += 1
            clock.tick(work=100)
            if count > MOST_WORLDS:
                raise GaveUp(f"There are over {MOST_WORLDS:,} combinations of params to try. Pin some with --set.")
            waiting = open_assumptions(world) if world.open_params else ()
            if is_assumed(world, [assumption for assumption in assumptions if assumption not in waiting]):
                yield world


def _in_dependency_order(settings: list[Param | Reading], needed: Reads) -> list[Param | Reading]:
    """File order, except that a param comes after those that its bounds read."""
    scenario = needed.scenario
    names = {setting.name for setting in settings}
    settings.sort(key=scenario.declarations.index)
    return sorted(settings, key=lambda setting: len(reads(scenario, setting).names & names))


def _openable(needed: Reads) -> set[str]:
    """The params on which the shape of the rules does not depend: no bounds, dice, odds or ways read them."""
    scenario = needed.scenario
    declarations = [declared for declared in scenario.declarations if declared.name in needed.names]
    shapes = [
        node
        for node in walk(declarations)
        if isinstance(node, RangeType | PlaceType | Dice | Pool | Expectation | PathQuery)
    ]
    return set(needed.all(Param)) - reads(scenario, *shapes).names


def _combinations(
    world: Configuration, settings: Sequence[Param | Reading], pins: Pins, openable: set[str], so_far: int
) -> Iterator[Configuration]:
    if not settings:
        yield world
        return
    setting, frame = settings[0], world.frame(settings[0].name)
    try:
        if setting.name in pins.settings:
            value = pins.settings[setting.name]
            values: Sequence[Value] | None = [value] if is_member(value, setting.type, frame) else []
        else:
            values = None if is_continuous(setting.type) else domain(setting.type, frame)
    except Fault as fault:
        raise Refusal([Finding("type", setting.name, fault.message, fault.span)]) from None
    is_wide = values is not None and len(values) > 2 and len(values) * so_far > _WORTH_LISTING
    if values is None or (is_wide and setting.name in openable):
        assert isinstance(setting, Param)
        opened = Configuration(world.scenario, world.settings, world.board, (*world.open_params, setting))
        yield from _combinations(opened, settings[1:], pins, openable, so_far)
        return
    for value in values:
        following = world.closed({setting.name: value})
        yield from _combinations(following, settings[1:], pins, openable, so_far * len(values))


def closings(world: Configuration) -> Iterator[Configuration]:
    """The world with each choice of its open params. Raises `GaveUp` if they are real or too many."""
    if not world.open_params:
        yield world
        return
    if math.prod(len(domain(param.type, world.frame())) for param in world.open_params) > MOST_WORLDS:
        raise GaveUp(f"There are over {MOST_WORLDS:,} combinations of params to try. Pin some with --set.")
    assumptions = open_assumptions(world)
    every = _combinations(
        Configuration(world.scenario, world.settings, world.board), world.open_params, Pins(), set(), 1
    )
    yield from (closed for closed in every if is_assumed(closed, assumptions))


def single_world(needed: Reads, pins: Pins) -> Configuration:
    """The one world for `odds` and `play`: unsettled readings take their first option. Raises `Refusal`."""
    scenario = needed.scenario
    firsts = {reading.name: 0 for reading in with_assumptions(needed).open_readings}
    found = list(islice(worlds(needed, Pins({**firsts, **pins.settings}, pins.boards)), 200))
    if not found:
        raise Refusal([Finding("input", "game", "The `assume` lines leave no way to set this up.", scenario.span)])
    if pins.boards and isinstance(pins.boards[0], Recipe):
        found = [world for world in found if world.board is found[0].board]
    problems = [
        Finding("input", x.name, f"Say which value `{x.name}` has, with {set_option(x.name, 'VALUE')}.", x.span)
        for x in scenario.all(Param)
        if x in found[0].open_params or len({world.settings.get(x.name) for world in found}) > 1
    ]
    if len(names := dict.fromkeys(world.board.name for world in found if world.board)) > 1:
        message = f"Say which board to use, with --set board=NAME. The boards are {listed(names)}."
        problems.append(Finding("input", "board", message, scenario.all(BoardDef)[0].span))
    if problems:
        raise Refusal(problems)
    return found[0]
