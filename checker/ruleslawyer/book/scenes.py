"""Pictures of situations: what has been put where, on the table or on a board."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ruleslawyer.boards.paths import shortest_ways
from ruleslawyer.book.document import Picture
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.grammar import voice_for
from ruleslawyer.book.english.values import index_types
from ruleslawyer.book.pictures.board import Overlay, board_picture
from ruleslawyer.book.pictures.canvas import stacked
from ruleslawyer.book.pictures.field import field_picture
from ruleslawyer.book.pictures.markers import Marker
from ruleslawyer.book.pictures.zones import outlines
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Route, Setup
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Choose, Record, Target
from ruleslawyer.english import counted
from ruleslawyer.explain.table import kind_symbols
from ruleslawyer.interpreter.board_figures import BoardFigures
from ruleslawyer.interpreter.configuration import Choices, Configuration, Slot
from ruleslawyer.interpreter.evaluate import evaluate, field_size
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import Taken
from ruleslawyer.interpreter.tiles import allowed_tiles
from ruleslawyer.values.faults import Fault

_MOST_TRIPS_DRAWN = 3


def placed_by(setups: Iterable[Setup], kind: ty.Type) -> list[str]:
    """The variables of these setups that hold a tile, or those that hold a point."""
    nodes = list(walk(list(setups)))
    variables = [
        node if isinstance(node, Target) else node.variable for node in nodes if isinstance(node, Target | Record)
    ]
    return [variable.name for variable in variables if ty.without_none(variable.type) == kind]


def marker(slot: Slot, place: ty.Value, voice: WordingContext, is_new: bool = True) -> Marker:
    name, indexes = slot
    index = ", ".join(map(voice.literal, indexes, index_types(name, voice))) if indexes else ""
    return Marker(w.words(name), place, index, is_new)


def markers(choices: Choices, kind: ty.Type, world: Configuration, new: Collection[str] | None = None) -> list[Marker]:
    names, voice = placed_by(world.scenario.all(Setup), kind), voice_for(world)
    return [
        marker(slot, place, voice, new is None or slot[0] in new)
        for slot, place in choices.items()
        if slot[0] in names and place is not None
    ]


def board_scene(
    case: Case, shown: Sequence[Marker], caption: str = "", route: Route | None = None, longest: Sequence[int] = ()
) -> Picture:
    assert case.world.board is not None
    return board_picture(case.world.board, replace(route_overlay(case, route), markers=shown, longest=longest), caption)


def route_overlay(case: Case, route: Route | None) -> Overlay:
    board, scenario = case.world.board, case.world.scenario
    assert board is not None
    overlay = Overlay(kind_names=scenario.kinds, symbols=kind_symbols(scenario))
    # A case may stop before the route's ends are chosen, or leave out a setting that only the route reads.
    with suppress(Fault, KeyError):
        if route:
            frame = case.world.frame(route.name, choices=case.choices)
            start, goal = evaluate(route.start, frame), evaluate(route.goal, frame)
            allowed = allowed_tiles(route.via, route.span, frame)
            ways = None if start is None or goal is None else shortest_ways(board, start, goal, allowed)
            barred = () if allowed is None else set(range(len(board.tiles))) - allowed
            overlay = replace(overlay, route=ways.path if ways else (), route_name=route.name, barred=barred)
    return overlay


def zone_scenes(taken: Sequence[Taken], setup: Setup) -> list[Picture]:
    """For each choice of points in a setup, the last time that it is made, when most is in its way.

    A choice that is free, or that has only one answer, needs no picture of its own before the last.
    """
    last = {
        each.step.line: (each, position)
        for each in taken
        if each.step.setup is setup and isinstance(each.step.line, Choose)
        for position, held in enumerate(each.values)
        if isinstance(held, ty.Point)
    }
    drawn = [_zone_scene(*choice) for choice in last.values()]
    return [picture for number, (picture, is_telling) in enumerate(drawn, 1) if is_telling or number == len(drawn)]


def _zone_scene(taken: Taken, position: int) -> tuple[Picture, bool]:
    """Shades where one point could go, with the others where they are."""
    (step, values), world = taken, taken.step.frame.world
    answers = set()

    def is_legal(point: ty.Point) -> bool:
        try:
            answers.add(answer := not step.broken((*values[:position], point, *values[position + 1 :])))
        except Fault:
            return False
        return answer

    own = marker(step.blanks[position].slot, values[position], voice_for(world))
    shown = [replace(m, is_new=m == own) for m in markers(step.filled(values), ty.POINT, world)]
    zone = outlines(*field_size(world), is_legal, 80 if len(values) <= 6 else 30)
    name = f"{own.name} {own.index}" if own.index.isdigit() else f"{own.index}’s {own.name}" if own.index else own.name
    return field_picture(field_size(world), shown, "", zone, f"Legal for {name}"), len(answers) > 1


def boards_svg(boards: Sequence[BoardFigures]) -> str:
    """One file, with each board's longest path and the first few cases of each route."""
    return stacked([picture for figures in boards for picture in _board_pictures(figures)])


def _board_pictures(figures: BoardFigures) -> Iterator[Picture]:
    board, path = figures.board, figures.longest.path if figures.longest else ()
    bare = Overlay(kind_names=figures.kind_names, symbols=figures.symbols)
    name = w.title(board.name) + (" (generated)" if board.generated else "")
    ends = [Marker("end", tile, str(number)) for number, tile in enumerate((path[0], path[-1]), 1)] if path else []
    yield board_picture(
        board, replace(bare, markers=ends, longest=path), f"{name}: {counted(len(board.tiles), 'tile')}"
    )
    for route in figures.routes:
        for trip in sorted(route.trips, key=lambda trip: trip.ways is not None)[:_MOST_TRIPS_DRAWN]:
            shown = [Marker("start", trip.start), Marker("goal", trip.goal)]
            way = trip.ways.path if trip.ways else ()
            overlay = replace(bare, markers=shown, route=way, route_name=route.name, barred=trip.barred)
            between = f"from {w.words(board.tiles[trip.start])} to {w.words(board.tiles[trip.goal])}"
            yield board_picture(
                board, overlay, f"{name}: {w.words(route.name)} {between}{'' if way else ' has no way'}"
            )
