"""The figures of each board, and the routes that the setups lay over it."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from itertools import count
from pathlib import Path

from ruleslawyer import clock
from ruleslawyer.boards.board import Board
from ruleslawyer.boards.drawing import symbols_for
from ruleslawyer.boards.generate import samples
from ruleslawyer.boards.longest import Longest, longest_paths
from ruleslawyer.boards.maps import read_map_with_legend
from ruleslawyer.boards.paths import Ways, shortest_ways
from ruleslawyer.core.declarations import BoardDef, Param, Reading, Route
from ruleslawyer.core.reads import BOARD, Reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Json
from ruleslawyer.interpreter.configuration import Configuration, Frame
from ruleslawyer.interpreter.configurations import SAMPLE_BOARDS, Pins, closings, worlds
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.interpreter.tiles import allowed_tiles
from ruleslawyer.interpreter.values import show, to_json
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span
from ruleslawyer.values.faults import Fault

MOST_TRIPS = 1_000
MOST_SETUPS_TRIED = 200_000


@record
class Trip:
    """One pair of ends of a route. `ways` is None where no way joins them."""

    start: int
    goal: int
    ways: Ways | None
    barred: frozenset[int]
    settings: Mapping[str, tuple[Json, str]] = field(default_factory=dict, compare=False)
    """The params and readings that have just one value whenever this trip occurs, as JSON and as text."""


@record
class RouteFigures:
    name: str
    trips: tuple[Trip, ...]
    remark: str = ""
    """Why there are no trips, or not all of them."""
    is_whole: bool = True


@record
class BoardFigures:
    board: Board
    symbols: Mapping[int, str]
    kind_names: tuple[str, ...]
    longest: Longest | None
    """None where the board is too wide. `findings` then say so."""
    routes: tuple[RouteFigures, ...] = ()
    findings: tuple[Finding, ...] = ()


def map_figures(path: Path) -> BoardFigures:
    board, legend = read_map_with_legend(path)
    return _measured(board, {kind: symbol for symbol, kind in legend.items()}, (), Span.of_file(str(path)))


def scenario_figures(scenario: Scenario, pins: Pins) -> Iterator[BoardFigures]:
    """A generated board is stood for by its first sample that the assumptions allow."""
    declared = {id(each.board): each for each in scenario.all(BoardDef)}
    for given in pins.boards or [each.board for each in declared.values()]:
        if isinstance(given, Board):
            board = given
        else:
            boards = samples(given, SAMPLE_BOARDS)
            board = next((each for each in boards if _is_allowed(each, scenario, pins)), boards[0])
        own = declared.get(id(given))
        span = own.span if own else scenario.span
        figures = _measured(board, _symbols(scenario, own), scenario.kinds, span)
        yield replace(figures, routes=tuple(_route(route, board, scenario, pins) for route in scenario.all(Route)))


def _measured(board: Board, symbols: Mapping[int, str], kind_names: tuple[str, ...], span: Span) -> BoardFigures:
    try:
        return BoardFigures(board, symbols, kind_names, longest_paths(board))
    except GaveUp as reason:
        finding = Finding("inconclusive", board.name, str(reason), span)
        return BoardFigures(board, symbols, kind_names, None, findings=(finding,))


def _symbols(scenario: Scenario, own: BoardDef | None) -> dict[int, str]:
    """The board's own legend comes first, then those of the other boards."""
    written: dict[int, str] = {}
    for declared in ([own] if own else []) + scenario.all(BoardDef):
        for symbol, kind in declared.legend:
            if kind and symbol not in written.values():
                written.setdefault(kind, symbol)
    return symbols_for(scenario.kinds, written)


def _is_allowed(board: Board, scenario: Scenario, pins: Pins) -> bool:
    on_board = worlds(Reads(scenario, frozenset({BOARD})), Pins(pins.settings, (board,)), leave_open=True)
    try:
        return next(on_board, None) is not None
    except GaveUp:
        return False


def _route(route: Route, board: Board, scenario: Scenario, pins: Pins) -> RouteFigures:
    needed, tried = reads(scenario, route), count()
    found: dict[Trip, Mapping[str, tuple[Json, str]]] = {}
    seen_settings: list[Mapping[str, tuple[Json, str]]] = []
    remark, is_whole = "", True

    def spend() -> None:
        clock.tick()
        if next(tried) > MOST_SETUPS_TRIED:
            raise GaveUp("There are too many setups to go through, so it may have other ends too.")

    try:
        for open_world in worlds(needed, Pins(pins.settings, (board,))):
            for world in closings(open_world):
                seen_settings.append(settings := _settings(world))
                for choices in starts(world, needed.setups, spend):
                    try:
                        trip = _trip(route, board, world.frame(route.name, choices=choices))
                    except Fault as fault:
                        remark = f"After some setups it cannot be laid: {fault.message}"
                        continue
                    if trip not in found and len(found) == MOST_TRIPS:
                        raise GaveUp(f"Only the first {MOST_TRIPS:,} pairs of ends were tried.")
                    found[trip] = dict(item for item in found.get(trip, settings).items() if item in settings.items())
    except GaveUp as reason:
        remark, is_whole = str(reason), False
    if not found and not remark:
        remark = "No setup can be completed on this board." if seen_settings else "An `assume` leaves this board out."
    varying = {name for settings in seen_settings for name in settings if settings[name] != seen_settings[0][name]}
    trips = [
        replace(trip, settings={n: v for n, v in shared.items() if n in varying}) for trip, shared in found.items()
    ]
    return RouteFigures(route.name, tuple(sorted(trips, key=lambda trip: (trip.start, trip.goal))), remark, is_whole)


def _settings(world: Configuration) -> dict[str, tuple[Json, str]]:
    return {
        declared.name: (to_json(value, declared.type, world), show(value, declared.type, world))
        for name, value in world.settings.items()
        if isinstance(declared := world.scenario.by_name[name], Param | Reading)
    }


def _trip(route: Route, board: Board, frame: Frame) -> Trip:
    start, goal = evaluate(route.start, frame), evaluate(route.goal, frame)
    if start is None or goal is None:
        raise frame.invalid("One of its ends is none.", route.span)
    allowed = allowed_tiles(route.via, route.span, frame)
    barred = frozenset() if allowed is None else frozenset(range(len(board.tiles))) - allowed
    return Trip(start, goal, shortest_ways(board, start, goal, allowed), barred)
