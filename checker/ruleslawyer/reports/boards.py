"""What the `board` command prints."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import fill
from typing import TYPE_CHECKING

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.drawing import draw, map_rows
from ruleslawyer.boards.paths import diameter, loops, parts
from ruleslawyer.english import counted, listed, spoken
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.board_figures import BoardFigures, RouteFigures, Trip
from ruleslawyer.reports.json import findings_json

if TYPE_CHECKING:
    from rich.console import Console

_DRAWING = "    "
_PAIRS_LISTED = 8
_TRIPS_DRAWN = 2


def boards_json(boards: Sequence[BoardFigures]) -> dict[str, Json]:
    findings = tuple(finding for figures in boards for finding in figures.findings)
    return {"version": 1, "boards": [_board_json(figures) for figures in boards], "findings": findings_json(findings)}


def print_boards(boards: Sequence[BoardFigures], console: "Console") -> None:
    from ruleslawyer.reports.text import print_finding, printable

    for number, figures in enumerate(boards):
        for line in [""] * bool(number) + _board_text(figures):
            if line and not line.startswith(_DRAWING):
                line = fill(line, console.width, subsequent_indent="  ", break_on_hyphens=False)
            console.print(printable(line), style="bold" if line[:1].strip() else None, soft_wrap=True)
        for finding in figures.findings:
            console.print()
            print_finding(finding, console)


def _board_json(figures: BoardFigures) -> dict[str, Json]:
    board, longest = figures.board, figures.longest
    return {
        "name": board.name,
        "tiles": len(board.tiles),
        "loops": loops(board),
        "generated": board.generated,
        "map": [*map_rows(board, figures.symbols)] if board.cells else None,
        "longest_path": longest.tiles if longest else None,
        "longest_ends": [_names(board, pair) for pair in sorted(longest.ends)] if longest else None,
        "longest_example": _names(board, longest.path) if longest else None,
        "diameter": diameter(board),
        "routes": [_trip_json(board, route, trip) for route in figures.routes for trip in route.trips],
        "unfinished_routes": [route.name for route in figures.routes if not route.is_whole],
    }


def _names(board: Board, tiles: Iterable[int]) -> list[Json]:
    return [board.tiles[tile] for tile in tiles]


def _trip_json(board: Board, route: RouteFigures, trip: Trip) -> Json:
    return {
        "name": route.name,
        "from": board.tiles[trip.start],
        "to": board.tiles[trip.goal],
        "steps": trip.ways.steps if trip.ways else None,
        "ways": trip.ways.count if trip.ways else 0,
        "path": _names(board, trip.ways.path if trip.ways else ()),
        **({"when": {name: value for name, (value, _) in trip.settings.items()}} if trip.settings else {}),
    }


def _board_text(figures: BoardFigures) -> list[str]:
    board = figures.board
    pieces = f", in {parts(board)} separate parts" if parts(board) > 1 else ""
    rings = counted(loops(board), "loop") if loops(board) else "no loop"
    lines = [f"Board {board.name}: {counted(len(board.tiles), 'tile')} and {rings}{pieces}."]
    if board.generated:
        lines.append("  It is generated: this is only the first of the samples that are checked.")
    if any(board.kinds) and figures.kind_names:
        kinds = [kind for kind in sorted(set(board.kinds)) if kind or board.cells]
        lines.append(f"  Kinds: {listed(f'{figures.symbols[k]} is {spoken(figures.kind_names[k])}' for k in kinds)}.")
    lines.append(
        f"  The farthest tiles{' of one part' if pieces else ''} are {counted(diameter(board), 'step')} apart."
    )
    lines += _longest_text(figures)
    for route in figures.routes:
        lines += _route_text(figures, route)
    return lines


def _longest_text(figures: BoardFigures) -> Iterator[str]:
    names, longest = figures.board.tiles, figures.longest
    if longest is None:
        yield "  The longest path could not be worked out."
        yield from _picture(figures, {}, ())
        return
    start, end = longest.path[0], longest.path[-1]
    if longest.tiles == 1:
        yield "  The longest path has 1 tile, since no tiles are joined."
        yield from _picture(figures, {}, ())
        return
    yield f"  The longest path has {longest.tiles:,} tiles. It runs from {names[start]} (S) to {names[end]} (E)."
    if len(longest.ends) > 1:
        pairs = [f"{names[a]}-{names[b]}" for a, b in sorted(longest.ends)[:_PAIRS_LISTED]]
        more = [f"{rest:,} more"] if (rest := len(longest.ends) - len(pairs)) else []
        yield f"  {len(longest.ends):,} pairs of ends tie for it: {listed(pairs + more)}."
    yield from _picture(figures, {start: "S", end: "E"}, longest.path)


def _route_text(figures: BoardFigures, route: RouteFigures) -> Iterator[str]:
    yield ""
    # What has no way comes first: it is what a writer most needs to see.
    trips = sorted(route.trips, key=lambda trip: trip.ways is not None)
    if len(trips) > 1:
        cut_off = sum(trip.ways is None for trip in trips)
        ending = f", {cut_off:,} with no way" if cut_off else ""
        yield f"  Route {route.name} has {'' if route.is_whole else 'at least '}{len(trips):,} cases{ending}."
    if route.remark:
        yield f"  Route {route.name}: {route.remark}"
    for number, trip in enumerate(trips[:_PAIRS_LISTED]):
        is_drawn = number < _TRIPS_DRAWN
        if number and number <= _TRIPS_DRAWN:
            yield ""
        yield f"  Route {route.name} {_trip_sentence(figures.board, trip, is_drawn)}"
        if is_drawn:
            marks = dict.fromkeys(trip.barred, "X") | {trip.goal: "E", trip.start: "S"}
            yield from _picture(figures, marks, trip.ways.path if trip.ways else ())
    if len(trips) > _PAIRS_LISTED:
        yield f"  --format json lists the other {len(trips) - _PAIRS_LISTED:,}."


def _trip_sentence(board: Board, trip: Trip, is_drawn: bool) -> str:
    start, goal = (" (S)", " (E)" if trip.goal != trip.start else "") if is_drawn else ("", "")
    when = listed(f"{name} is {text}" for name, (_, text) in trip.settings.items())
    ends = f"from {board.tiles[trip.start]}{start} to {board.tiles[trip.goal]}{goal}"
    if trip.ways:
        ties = "one shortest way" if trip.ways.count == 1 else f"{trip.ways.count:,} equally short ways"
        result = f"{counted(trip.ways.steps, 'step')}, by {ties}."
    elif barred := [board.tiles[end] for end in dict.fromkeys((trip.start, trip.goal)) if end in trip.barred]:
        result = f"no way, since it may not enter {listed(barred, 'or')}."
    else:
        result = "no way."
    key = " It may not enter X." if is_drawn and trip.barred - {trip.start, trip.goal} else ""
    return f"{ends}{f', when {when}' if trip.settings else ''}: {result}{key}"


def _picture(figures: BoardFigures, marks: Mapping[int, str], path: Sequence[int]) -> list[str]:
    return ["", *((_DRAWING + line).rstrip() for line in draw(figures.board, marks, path, figures.symbols))]
