"""The pictures that go with boards and setups."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.longest import longest_paths
from ruleslawyer.book import scenes
from ruleslawyer.book.document import Picture
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.settled import in_force
from ruleslawyer.book.examples import legal_example
from ruleslawyer.book.marks import sentence
from ruleslawyer.book.parts.plan import Plan
from ruleslawyer.book.parts.tables import settings_text
from ruleslawyer.book.pictures.markers import Marker
from ruleslawyer.core import declarations as d
from ruleslawyer.core import types as ty
from ruleslawyer.core.expressions import PathQuery
from ruleslawyer.core.reads import BOARD, Reads, named_in, reads
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configurations import worlds
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import replay_setups
from ruleslawyer.interpreter.tiles import allowed_tiles
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.values.faults import Fault


def shown_on_boards(plan: Plan) -> Reads:
    """What the first route needs, or else the first setup that measures the longest path."""
    scenario = plan.core
    rooms = [setup for setup in scenario.all(d.Setup) if _longest_queries(setup, plan)]
    return Reads(scenario, reads(scenario, *[*scenario.all(d.Route), *rooms][:1]).names | {BOARD})


def board_pictures(declared: d.BoardDef, plan: Plan, caption: str) -> list[Picture]:
    """With a legal place for the ends of the first route. Nothing for a board that the assumptions leave out."""
    scenario, pins = plan.core, replace(plan.edition.pins, boards=(declared.board,))
    route = next(iter(scenario.all(d.Route)), None)
    try:
        world = next(worlds(Reads(scenario, frozenset({BOARD})), pins, leave_open=True), None)
    except GaveUp:
        world = None
    if world is None:
        return []
    case = legal_example(shown_on_boards(plan), pins)
    caption += "" if isinstance(declared.board, Board) else " This is one of them."
    if case is None:
        return [scenes.board_scene(Case(world), (), caption, longest=_longest(Case(world), plan))]
    ends = {getattr(end, "name", "") for end in (route.start, route.goal)} if route else None
    shown = scenes.markers(case.choices, ty.TILE, case.world, ends)
    # A marker that shares its tile with an end of the route would only crowd it.
    shown = [m for m in shown if m.is_new or not any(other.is_new and other.place == m.place for other in shown)]
    return [scenes.board_scene(case, shown, caption, route, _longest(case, plan))]


def _longest_queries(root: object, plan: Plan) -> list[PathQuery]:
    read = [plan.core.by_name[name] for name in sorted(reads(plan.core, root).names - {BOARD, d.FIELD})]
    return [x for x in in_force(read, plan.voice) if isinstance(x, PathQuery) and x.name.startswith("longest")]


def _longest(case: Case, plan: Plan) -> Sequence[int]:
    """Only where the rules in force measure it, or the board has nothing else to show."""
    board, scenario = case.world.board, plan.core
    queries = _longest_queries(scenario.declarations, plan)
    is_bare = not scenario.flow and not any(isinstance(each, d.Route | d.Setup) for each in scenario.declarations)
    if board is None or not (queries or is_bare):
        return ()
    with suppress(GaveUp, Fault, KeyError):
        frame = case.world.frame(choices=case.choices)
        longest = longest_paths(board, allowed_tiles(queries[0].via, queries[0].span, frame) if queries else None)
        if not longest.path:
            return ()
        chosen = {marker.place for marker in scenes.markers(case.choices, ty.TILE, case.world)}
        # Of tied paths only one is known, and it would mislead beside rooms at the ends of another.
        is_elsewhere = not {longest.path[0], longest.path[-1]} <= chosen and any(set(e) <= chosen for e in longest.ends)
        return () if is_elsewhere else longest.path
    return ()


def table_pictures(setup: d.Setup, plan: Plan) -> list[Picture]:
    """One for each point that the setup places, with the zone in which it may go."""
    setup = plan.core.get(d.Setup, setup.name)
    needed = reads(plan.core, setup)
    case = scenes.placed_by([setup], ty.POINT) and legal_example(needed, plan.edition.pins, setup)
    if not case:
        return []
    pictures = scenes.zone_scenes(replay_setups(case.world, needed.setups, case.choices).taken, setup)
    counts = [f" ({n} of {len(pictures)})" * (len(pictures) > 1) for n in range(1, len(pictures) + 1)]
    return [replace(x, caption=_caption([setup], case, plan, n)) for x, n in zip(pictures, counts, strict=True)]


def tile_pictures(setups: Sequence[d.Setup], plan: Plan) -> list[Picture]:
    """As few as show all that these setups put on the board."""
    setups = [plan.core.get(d.Setup, setup.name) for setup in setups]
    waiting, pictures = [setup for setup in setups if scenes.placed_by([setup], ty.TILE)], []
    while waiting:
        try:
            case = legal_example(reads(plan.core, *waiting), plan.edition.pins, waiting[0])
        except OverLimit:
            break
        done = [setup for setup in waiting if case and (setup.name, ()) not in case.choices]
        if case and (shown := scenes.markers(case.choices, ty.TILE, case.world, scenes.placed_by(done, ty.TILE))):
            shown = [
                m for m in shown if m.is_new or sum(other.place == m.place for other in shown) < 3 or _is_last(m, shown)
            ]
            pictures.append(scenes.board_scene(case, shown, _caption(done, case, plan), longest=_longest(case, plan)))
        waiting = [setup for setup in waiting[1:] if setup not in done]
    return pictures


def table_picture(setup: d.Setup, plan: Plan) -> list[Picture]:
    """Only the last, in which all is placed."""
    return [_small(replace(x, caption="One legal way to set this up.")) for x in table_pictures(setup, plan)[-1:]]


def fullest_table_picture(plan: Plan) -> list[Picture]:
    def points(setup: d.Setup) -> int:
        return len(scenes.placed_by(reads(plan.core, setup).setups, ty.POINT))

    placing = [setup for setup in plan.core.all(d.Setup) if scenes.placed_by([setup], ty.POINT)]
    return table_picture(max(placing, key=points), plan) if placing else []


def _small(picture: Picture) -> Picture:
    return replace(picture, width=picture.width * 3 // 4, height=picture.height * 3 // 4)


def _is_last(marker: Marker, shown: Sequence[Marker]) -> bool:
    return marker == [other for other in shown if other.place == marker.place and not other.is_new][-1]


def _caption(setups: Sequence[d.Setup], case: Case, plan: Plan, count: str = "") -> str:
    """Names the board, and the settings that these setups themselves speak of."""
    spoken_of = {name: x for name, x in case.world.settings.items() if name in named_in(list(setups))}
    settings = settings_text(replace(case.world, settings=spoken_of), plan.voice)
    names = listed(w.words(setup.name) for setup in setups)
    return sentence(f"{names}{count}: a legal example{f', with {listed(settings)}' * bool(settings)}")
