"""Reading what `--set` and `--board` fix."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.core.declarations import BoardDef, Param, Reading
from ruleslawyer.core.reads import declared_ranges, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import Value
from ruleslawyer.english import did_you_mean, listed
from ruleslawyer.findings import Finding, Label, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins, with_assumptions, worlds
from ruleslawyer.interpreter.evaluate import bounds, evaluate, fitted
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.interpreter.values import parse_value, show
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.faults import Fault

_SETUPS_TRIED = 2_000


def settable(scenario: Scenario) -> list[str]:
    settings = [declaration for declaration in scenario.declarations if isinstance(declaration, Param | Reading)]
    names = list(dict.fromkeys(name for each in settings for name in (_shared_name(each), each.name) if name))
    return [*names, "board"] if scenario.all(BoardDef) else names


def _shared_name(setting: Param | Reading) -> str | None:
    """The name that sets it together with its fellows: a kind of piece, or a loose word."""
    return setting.size_of if isinstance(setting, Param) else setting.word


def _settings_called(name: str, scenario: Scenario) -> list[Param | Reading]:
    if isinstance(declaration := scenario.by_name.get(name), Param | Reading):
        return [declaration]
    every = [each for each in scenario.declarations if isinstance(each, Param | Reading) and _shared_name(each) == name]
    return [each for each in every if isinstance(each, Param) or each.settled is None] or every


def pin(scenario: Scenario, given: Mapping[str, object] | None = None, board_file: Path | None = None) -> Pins:
    """Reads `--set` values and a `--board` map. Raises `Refusal`."""
    settings: dict[str, Value] = {}
    boards: tuple[Board | Recipe, ...] | None = (_board_from(board_file, scenario),) if board_file else None
    for name, text in (given or {}).items():
        called = _settings_called(name, scenario)
        declaration = called[0] if called else scenario.by_name.get(name)
        try:
            if called:
                # A setting's own name wins over a shared one.
                meant = [each for each in called if each.name == name or each.name not in (given or {})]
                settings.update({each.name: _parsed(each, text, scenario) for each in meant})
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
    _refuse_rival_options(scenario)
    return pins


def _parsed(declaration: Param | Reading, text: object, scenario: Scenario) -> Value:
    world = Configuration(scenario)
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


def _refuse_rival_options(scenario: Scenario) -> None:
    """Where their conditions read what is set in play, this cannot tell, and the first of them counts."""
    for rivalry in scenario.rivalries:
        needed = reads(scenario, rivalry.test)
        with suppress(GaveUp, Fault):
            for world in () if needed.state else worlds(needed, Pins()):
                cases = () if world.open_params else islice(starts(world, needed.setups), _SETUPS_TRIED)
                if any(evaluate(rivalry.test, world.frame(choices=choices)) for choices in cases):
                    message = f"`{rivalry.name}` is declared under two options that can hold together."
                    first = (Label(rivalry.first, "it is first declared here"),)
                    mend = "Rename one of them, or keep the options apart with `when` or an `assume`."
                    raise Refusal([Finding("type", rivalry.name, message, rivalry.second, related=first, mend=mend)])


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
