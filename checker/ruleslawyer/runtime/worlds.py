"""The combinations of params, readings and boards over which a question ranges."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ruleslawyer import clock
from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.english import did_you_mean, listed
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.model.declarations import Assumption, BoardDef, Param, Reading
from ruleslawyer.model.expressions import Dice, Expectation, PathQuery
from ruleslawyer.model.reads import BOARD, Reads, declared_ranges, reads, walk
from ruleslawyer.model.scenario import Scenario
from ruleslawyer.model.types import RangeType, Value, is_continuous
from ruleslawyer.runtime.evaluate import bounds, domain, evaluate, fitted, is_member
from ruleslawyer.runtime.faults import Fault
from ruleslawyer.runtime.tiles import NO_BOARD
from ruleslawyer.runtime.values import parse_value, show
from ruleslawyer.runtime.world import World

SAMPLE_BOARDS = 20
MOST_WORLDS = 20_000
_WORTH_LISTING = 64
"""With more values than this, a param is better left open for the solver."""


@dataclass(frozen=True)
class Pins:
    """What `--set` and `--board` fix."""

    settings: Mapping[str, Value] = field(default_factory=dict)
    boards: tuple[Board | Recipe, ...] | None = None


def settable(scenario: Scenario) -> list[str]:
    names = [declaration.name for declaration in scenario.declarations if isinstance(declaration, Param | Reading)]
    return [*names, "board"] if scenario.all(BoardDef) else names


def pin(scenario: Scenario, given: Mapping[str, object] | None = None, board_file: Path | None = None) -> Pins:
    """Reads `--set` values and a `--board` map. Raises `Refusal`."""
    settings: dict[str, Value] = {}
    boards: tuple[Board | Recipe, ...] | None = (_board_from(board_file, scenario),) if board_file else None
    for name, text in (given or {}).items():
        declaration = scenario.by_name.get(name)
        try:
            if isinstance(declaration, Param | Reading):
                settings[name] = _parsed(declaration, text, scenario)
            elif name == "board" and name in settable(scenario):
                boards = boards or (_board_named(str(text), scenario),)
            else:
                raise ValueError(f"There is no param or reading of that name.{did_you_mean(name, settable(scenario))}")
        except (ValueError, Fault) as error:
            span = declaration.span if declaration else scenario.span
            raise Refusal([Finding("input", name, f"--set {name}={text}: {error}", span)]) from None
    pins = Pins(settings, boards)
    _require_a_world(scenario, pins)
    _refuse_empty_types(scenario, pins)
    return pins


def _parsed(declaration: Param | Reading, text: object, scenario: Scenario) -> Value:
    world = World(scenario)
    value = parse_value(text, declaration.type, world)
    if isinstance(declaration, Reading) and declaration.settled not in (None, value):
        raise ValueError("A ruling settles this reading the other way. Add --as-written to ignore the rulings.")
    bounds_read = reads(scenario, declaration.type)
    if not (bounds_read.all(Param) or bounds_read.open_readings or bounds_read.board):
        fitted(value, declaration.type, f"`{declaration.name}`", declaration.span, world.frame())
    return value


def _require_a_world(scenario: Scenario, pins: Pins) -> None:
    pinned = [scenario.by_name[name] for name in pins.settings]
    if pinned and next(worlds(reads(scenario, *pinned), pins, leave_open=True), None) is None:
        message = "The values given with --set leave nothing to check: a type or an `assume` line rules them out."
        raise Refusal([Finding("input", pinned[0].name, message, pinned[0].span)])


def _refuse_empty_types(scenario: Scenario, pins: Pins) -> None:
    """The type checker has seen to the types whose bounds read no param."""
    for type_, owner in declared_ranges(scenario).items():
        needed = with_assumptions(reads(scenario, type_))
        if needed.board or needed.setups or not (needed.all(Param) or needed.open_readings):
            continue
        # What is too much to try, or goes wrong, is for the checks to report.
        with suppress(GaveUp, Fault):
            for world in worlds(needed, pins):
                low, high = bounds(type_, world.frame(owner))
                if low > high and not world.open_params:
                    settings = (scenario.by_name[name] for name in world.settings)
                    when = listed(
                        f"`{each.name}` is {show(world.settings[each.name], each.type, world)}"
                        for each in settings
                        if isinstance(each, Param | Reading)
                    )
                    message = f"This type is empty when {when}: it runs from {low} to {high}."
                    mend = "Widen it, or leave that case out with an `assume`."
                    raise Refusal([Finding("type", owner, message, type_.high.span, mend=mend)])


def _board_named(name: str, scenario: Scenario) -> Board | Recipe:
    boards = {declared.name: declared.board for declared in scenario.all(BoardDef)}
    if name not in boards:
        raise ValueError(f"The boards are {listed(boards)}.")
    return boards[name]


def _board_from(path: Path, scenario: Scenario) -> Board:
    from ruleslawyer.boards.maps import read_map

    initials = [kind[0] for kind in scenario.kinds]
    legend = {letter: kind for kind, letter in enumerate(initials) if initials.count(letter) == 1}
    for declared in scenario.all(BoardDef):
        legend.update(declared.legend)
    return read_map(path, legend)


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


def open_assumptions(world: World) -> list[Assumption]:
    """The assumptions that an engine must keep when it chooses the open params."""
    still_open = {param.name for param in world.open_params}
    return [a for a in world.scenario.all(Assumption) if reads(world.scenario, a).names & still_open]


def is_assumed(world: World, assumptions: Sequence[Assumption]) -> bool:
    """An assumption that meets a fault does not hold."""
    try:
        return all(evaluate(assumption.test, world.frame(assumption.name)) for assumption in assumptions)
    except Fault:
        return False


def worlds(needed: Reads, pins: Pins, *, leave_open: bool = False) -> Iterator[World]:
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
    count = 0
    for board in boards_of(scenario, pins) if needed.board else (None,):
        for world in _combinations(World(scenario, {}, board), settings, pins, openable, 1):
            count += 1
            clock.tick()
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
    shapes = [node for node in walk(declarations) if isinstance(node, RangeType | Dice | Expectation | PathQuery)]
    return set(needed.all(Param)) - reads(scenario, *shapes).names


def _combinations(
    world: World, settings: Sequence[Param | Reading], pins: Pins, openable: set[str], so_far: int
) -> Iterator[World]:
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
        opened = World(world.scenario, world.settings, world.board, (*world.open_params, setting))
        yield from _combinations(opened, settings[1:], pins, openable, so_far)
        return
    for value in values:
        following = world.closed({setting.name: value})
        yield from _combinations(following, settings[1:], pins, openable, so_far * len(values))


def closings(world: World) -> Iterator[World]:
    """The world with each choice of its open params. Raises `GaveUp` if they are real or too many."""
    if not world.open_params:
        yield world
        return
    if math.prod(len(domain(param.type, world.frame())) for param in world.open_params) > MOST_WORLDS:
        raise GaveUp(f"There are over {MOST_WORLDS:,} combinations of params to try. Pin some with --set.")
    assumptions = open_assumptions(world)
    every = _combinations(World(world.scenario, world.settings, world.board), world.open_params, Pins(), set(), 1)
    yield from (closed for closed in every if is_assumed(closed, assumptions))


def single_world(needed: Reads, pins: Pins) -> World:
    """The one world for `odds` and `play`: unsettled readings take their first option. Raises `Refusal`."""
    scenario = needed.scenario
    firsts = {reading.name: 0 for reading in with_assumptions(needed).open_readings}
    found = list(islice(worlds(needed, Pins({**firsts, **pins.settings}, pins.boards)), 200))
    if not found:
        raise Refusal([Finding("input", "game", "The `assume` lines leave no way to set this up.", scenario.span)])
    if pins.boards and isinstance(pins.boards[0], Recipe):
        found = [world for world in found if world.board is found[0].board]
    problems = [
        Finding("input", param.name, f"Say which value `{param.name}` has, with --set {param.name}=VALUE.", param.span)
        for param in scenario.all(Param)
        if param in found[0].open_params or len({world.settings.get(param.name) for world in found}) > 1
    ]
    if len(names := dict.fromkeys(world.board.name for world in found if world.board)) > 1:
        message = f"Say which board to use, with --set board=NAME. The boards are {listed(names)}."
        problems.append(Finding("input", "board", message, scenario.all(BoardDef)[0].span))
    if problems:
        raise Refusal(problems)
    return found[0]
