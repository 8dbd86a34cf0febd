"""A position as plain data, for a front end that draws it."""

from collections import Counter
from collections.abc import Collection, Iterator

from ruleslawyer.boards.layout import positions
from ruleslawyer.core import types as ty
from ruleslawyer.english import capitalized
from ruleslawyer.explain.beats import moments
from ruleslawyer.explain.story import moment_text, play_story
from ruleslawyer.explain.table import Piece, pieces_of
from ruleslawyer.explain.witness import step_story
from ruleslawyer.findings import Json
from ruleslawyer.geometry.figures import COMPASS
from ruleslawyer.interpreter.configuration import Configuration, Slot
from ruleslawyer.interpreter.evaluate import field_size
from ruleslawyer.interpreter.names import player_name, result_clause
from ruleslawyer.interpreter.replay import Taken
from ruleslawyer.interpreter.secrets import Blanks, blanks
from ruleslawyer.interpreter.values import show
from ruleslawyer.play.facts import setup_facts, state_facts
from ruleslawyer.play.position import Position
from ruleslawyer.play.viewing import Viewer, as_seen
from ruleslawyer.service.regions import zones_of
from ruleslawyer.service.rulers import Asking, rulers_of


def table_of(world: Configuration) -> dict[str, Json]:
    """What stays the same through a game. Lengths are text, since JSON reports hold no floats."""
    scenario, board = world.scenario, world.board
    tiles: list[Json] = []
    for tile, (x, y) in enumerate(positions(board) if board else ()):
        assert board is not None
        kind = scenario.kinds[board.kinds[tile]] if board.kinds[tile] else ""
        tiles.append({"name": board.tiles[tile], "x": str(x), "y": str(y), "kind": kind})
    try:
        size: Json = [str(float(side)) for side in field_size(world)] if scenario.field else None
    except KeyError:  # It reads a param that this game has no use for.
        size = None
    flow = scenario.flow
    codes = [run.first + n for run in flow.areas.runs for n in range(run.most)] if flow else []
    return {
        "tiles": tiles,
        "links": [[a, b] for a, b in board.links] if board and board.cells is None else [],
        "areas": [flow.areas.names[code] for code in codes] if flow else [],
        "field": size,
    }


def scene_of(
    position: Position,
    since: Position | None = None,
    viewer: Viewer | None = None,
    *,
    asking: Asking | None = None,
    is_whole_story: bool = False,
) -> dict[str, Json]:
    """With what has happened since an earlier position of the game. What a `viewer` does not see is left out."""
    world = position.world
    unseen, heaps = blanks(position.state, world, viewer.player) if viewer else Blanks(frozenset(), Counter())
    made = as_seen(position.made, world, viewer) if viewer else position.made
    pieces = pieces_of(position.state, world, unseen) if position.state else []
    piles = world.scenario.flow.piles.names if world.scenario.flow else ()
    face_down: list[Json] = [
        {"name": f"face down in {piles[pile]}", "value": f"{count} {family}"}
        for (pile, family), count in sorted(heaps.items())
    ]
    told = None if is_whole_story else since
    taken = position.history[len(told.history) if told else 0 :]
    story = [step_story(done) for done in taken if isinstance(done, Taken)]
    story += play_story(made, world, len(told.made) if told else 0, with_ends=True)
    is_timed = world.scenario.flow and position.state and not position.is_over
    return {
        "moment": capitalized(moment_text(moments(position.made, world)[-1], world))
        if is_timed
        else "Setting up" * bool(position.step),
        "story": [*story],
        "pieces": [_piece(piece, world) for piece in pieces],
        "facts": [*_facts(position, unseen), *face_down],
        "zones": zones_of(position, unseen),
        # What was measured could give a secret away.
        "rulers": [] if viewer else rulers_of(position, since, asking),
        "ending": _ending(position),
    }


def _piece(piece: Piece, world: Configuration) -> Json:
    fields = [(name, value, type_) for name, value, type_ in piece.fields if value is not None and value is not False]
    figure, facing = piece.figure, next((value for _, value, type_ in fields if type_ == ty.FACING), None)
    return {
        "facing": None if facing is None else [*COMPASS[facing]],
        "point": [str(float(part)) for part in figure.centre] if figure else None,
        "reach": [str(float(part)) for part in (figure.across, figure.along, figure.radius)] if figure else [],
        "name": piece.name,
        "mark": piece.letter + piece.number,
        "owner": "" if piece.run.owner is None else player_name(piece.run.owner, world),
        "places": [*dict.fromkeys(name for _, _, name in piece.places)],
        "fields": [name if value is True else f"{name} {show(value, type_, world)}" for name, value, type_ in fields],
    }


def _facts(position: Position, unseen: Collection[Slot]) -> Iterator[Json]:
    for fact in (*setup_facts(position), *state_facts(position, ("written",))):
        if fact.slot in unseen:
            continue
        data: dict[str, Json] = {"name": fact.name, "value": show(fact.value, fact.type, position.world)}
        if isinstance(fact.value, bool):
            data["value"] = "yes" if fact.value else "no"
        elif fact.value is not None and ty.without_none(fact.type) == ty.POINT:
            data["point"] = [str(float(part)) for part in fact.value]
        elif fact.value is not None and ty.without_none(fact.type) == ty.TILE:
            data["tile"] = data["value"]
        yield data


def _ending(position: Position) -> str:
    if not position.is_over:
        return ""
    if problem := position.problem:
        return problem.message
    if position.result is None:
        return "Nothing more can happen."
    return f"{capitalized(result_clause(position.result, position.world))}."
