"""A picture of each way to set up, labelled in the words of the writer's text."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.book import scenes
from ruleslawyer.book.cited import Cited
from ruleslawyer.book.document import Picture
from ruleslawyer.book.english import words as w
from ruleslawyer.book.marks import typed, unmarked
from ruleslawyer.book.openings import Opening, opening, zones
from ruleslawyer.book.parts.plan import SETUPS, Plan
from ruleslawyer.book.pictures.deployment import Field, Thing, in_areas, on_board, on_field
from ruleslawyer.core import declarations as d
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.explain.table import Piece, pieces_of
from ruleslawyer.interpreter.evaluate import field_size
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.model.catalogue import overlap
from ruleslawyer.model.declarations import Pieces, Places
from ruleslawyer.model.statements import Deploy, kind_of

_MOST_VARIANTS = 12


class Deployment(NamedTuple):
    picture: Picture
    setup: d.Declaration | None
    """The optional setup that it shows. `None` for the game without any."""
    name: str
    field: Field | None


def deployments(plan: Plan, cited: Cited) -> Iterator[Deployment]:
    """Where the dice or the players pick one of several ways to deploy, one for each."""
    variants = {each.options: each for each in plan.declarations if each.options and _deploys_a_side(each, plan)}
    is_picked = any(isinstance(plan.core.by_name.get(name), d.Def) for options in variants for name in options)
    pins, file = plan.edition.pins, plan.scenario.files[0].name
    every = [*([] if is_picked else [((), None)]), *variants.items()]
    wanted = [(options, setup) for options, setup in every if all(pins.settings.get(name, True) for name in options)]
    if len(wanted) > _MOST_VARIANTS:
        plan.warnings.append(f"{file} has {len(wanted)} ways to set up, and only the first {_MOST_VARIANTS} are drawn.")
    for options, setup in wanted[:_MOST_VARIANTS]:
        heading = next((typed(each.heading) for each in cited.first(setup)), "") if setup else ""
        name = heading or (w.title(options[-1]) if options else "")
        if found := opening(plan.core, pins, options):
            scene = _Scene(found, plan, cited)
            if picture := scene.picture():
                caption = f"{name}: one way to set up." if name else "One way to set up."
                yield Deployment(replace(picture, caption=caption), setup, name, scene.field)
        elif plan.scenario.all(Pieces):
            which = f"the setup “{unmarked(name)}”" if name else "its setup"
            plan.warnings.append(f"{file} gets no picture of {which}, since random tries found no legal one.")


def _deploys_a_side(declaration: d.Declaration, plan: Plan) -> bool:
    lines = [node for node in walk(declaration) if isinstance(node, Deploy)] if isinstance(declaration, SETUPS) else []
    sides = [each for each in plan.scenario.all(Pieces) if _is_a_side(each, plan)]
    return any(overlap(kind_of(line.things), each.it.type) for line in lines for each in sides)


def _is_a_side(pieces: Pieces, plan: Plan) -> bool:
    """Whether its owners matter. They do not for terrain of several sorts that the players only bring."""
    (family,) = (each for each in pieces.catalogue.families if each.name == pieces.name)
    moves = plan.scenario.all(d.Move)
    is_used = any(overlap(parameter.type, family.type) for move in moves for parameter in move.parameters)
    is_owned = any(run.owner is not None for run in family.runs)
    return is_owned and (is_used or len({run.kind for run in family.runs}) == 1)


class _Scene:
    def __init__(self, found: Opening, plan: Plan, cited: Cited) -> None:
        self.found, self.plan, self.cited, self.world = found, plan, cited, found.position.world
        self.pieces = pieces_of(found.position.state, self.world)
        self.field: Field | None = None
        if placed := [self._thing(piece) for piece in self.pieces if piece.figure]:
            shaded = {cited.player(owner): lines for owner, lines in zones(found).items()}
            self.field = Field(field_size(self.world), placed, shaded)

    def picture(self) -> Picture | None:
        world, position = self.world, self.found.position
        if world.board:
            route = next(iter(world.scenario.all(d.Route)), None)
            overlay = scenes.route_overlay(Case(world, position.choices), route)
            kinds = [self.cited.phrase(name) or "special tile" for name in overlay.kind_names]
            overlay = replace(
                overlay, kind_names=kinds, route_name=(route and self.cited.phrase(route.name)) or "route"
            )
            things = [self._thing(piece) for piece in self.pieces if piece.tiles]
            return on_board(world.board, overlay, things, self._spots())
        if self.field:
            return on_field(self.field)
        names = [name for each in self.plan.scenario.all(Places) if each.on_table for name in each.places]
        areas = {name: self.cited.phrase(name) or f"area {number}" for number, name in enumerate(names, 1)}
        things = [self._thing(x, area=areas[x.places[0][2]]) for x in self.pieces if x.places[0][2] in areas]
        return in_areas(list(areas.values()), things) if things else None

    def _spots(self) -> dict[int, str]:
        """The tiles that the setups name, such as rooms. A tile takes the first of its names that the text has."""
        named: dict[int, str] = {}
        for marker in scenes.markers(self.found.position.choices, ty.TILE, self.world):
            if name := self.cited.phrase(marker.name):
                named.setdefault(marker.place, name)
        return named

    def _thing(self, piece: Piece, area: str = "") -> Thing:
        declared = self.plan.scenario.get(Pieces, piece.run.family)
        side = self._side(piece) if _is_a_side(declared, self.plan) else None
        is_terrain = bool(piece.figure and not declared.body.is_base and any(piece.figure[1:]) and side is None)
        name = self._noun(piece) or ("terrain" if is_terrain else "marker" if side is None else self.cited.soldier())
        if side is not None and piece.run.owner is not None:
            name = f"{self.cited.player(piece.run.owner).removeprefix('the ')}’s {name}"
        held = Counter(self._noun(x) or "marker" for x in self.pieces if x.places and x.places[0][1] == piece.code)
        load = "".join(f", with {n} {w.plural(x) if n > 1 else x}" for x, n in held.items())
        return Thing(name, side, piece.figure, tuple(piece.tiles), area, is_terrain, load)

    def _side(self, piece: Piece) -> int | None:
        owners = sorted({each.run.owner for each in self.pieces if each.run.owner is not None})
        return None if piece.run.owner is None else owners.index(piece.run.owner)

    def _noun(self, piece: Piece) -> str:
        run = piece.run
        is_only = all(each.run.kind == run.kind for each in self.pieces if each.run.family == run.family)
        return self.cited.noun(run.kind, self.plan.scenario.by_name[run.family], run.run.most, is_only=is_only)
