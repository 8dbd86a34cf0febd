"""Where pieces are and what their fields hold, as core expressions.

Each family has a state for its place (one for each part) and for each field. What is passed in here is core already.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower import wording
from ruleslawyer.lower.program import Program
from ruleslawyer.model.catalogue import Family, contains, has_tiles, overlap, runs_of
from ruleslawyer.model.declarations import Pieces
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span


def is_one_of(value: e.Expr, type_: ty.Type) -> e.Expr:
    """Whether a place is of that type. It may read the place several times."""
    span = value.span
    if contains(type_, value.type) or not overlap(type_, value.type):
        return b.truth(contains(type_, value.type), span)
    stretches: list[tuple[int, int | None]] = []
    for low, high in [
        *((run.first, run.first + run.most - 1) for run in runs_of(type_)),
        *[(0, None)] * has_tiles(type_),
    ]:
        joins = bool(stretches) and stretches[-1][1] == low - 1
        stretches[len(stretches) - joins :] = [(stretches[-1][0] if joins else low, high)]
    tests = [
        b.compare(value, ">=", low) if high is None else b.compare(b.number(low, span), "<=", value, "<=", high)
        for low, high in stretches
    ]
    return b.any_of(tests, span)


@record
class Places:
    """`supposed` gives, for a local or for a piece's code, the place of each part as if the piece stood there."""

    program: Program
    lower_type: Callable[[ty.Type], ty.Type]
    supposed: Mapping[object, Sequence[e.Expr]] = field(default_factory=dict)
    supposed_fields: Mapping[tuple[object, str], e.Expr] = field(default_factory=dict)

    def supposing(self, piece: e.Expr, places: Sequence[e.Expr], fields: Mapping[str, e.Expr]) -> "Places":
        only = runs_of(piece.type)
        keys = [_key(piece), *([only[0].first] if len(only) == 1 and only[0].most == 1 else [])]
        own = {(key, name): value for key in keys for name, value in fields.items()}
        supposed = {**self.supposed, **dict.fromkeys(keys, places)}
        return replace(self, supposed=supposed, supposed_fields={**self.supposed_fields, **own})

    def parted(self, place: e.Expr) -> tuple[e.Expr, e.Expr | None]:
        """A point as the field and that point. Any other place has no point."""
        if place.type != ty.POINT:
            return place, None
        table = self.program.catalogue.field
        return b.constant(table.runs[0].first, table, place.span), place

    def point_state(self, family: Family) -> d.State:
        """It is `none` unless the piece is directly on the field."""
        span = self.declared(family).span
        return self.program.state(f"{family.name}#point", b.optional(ty.POINT), span, [family.type], "field", "point")

    def point_of(self, piece: e.Expr) -> e.Expr:
        nowhere = b.constant(None, b.optional(ty.POINT), piece.span)
        if supposed := self.supposed.get(_key(piece)):
            return self.parted(supposed[0])[1] or nowhere
        if not self.program.catalogue.families_in(piece.type):
            return nowhere
        return self.by_family(
            piece,
            lambda family, own: b.read(self.point_state(family), own, span=piece.span),
            lambda _: nowhere,
            nowhere.type,
        )

    def is_supposed(self, piece: e.Expr) -> bool:
        return _key(piece) in self.supposed

    def place_state(self, family: Family, part: int) -> d.State:
        label = family.parts[min(part, len(family.parts) - 1)] if family.parts else "place"
        type_, span = self.program.catalogue.places_of(family.type), self.declared(family).span
        return self.program.state(f"{family.name}#{label}", type_, span, [family.type], "place", label)

    def field_state(self, family: Family, name: str) -> d.State:
        own = next(each for each in self.declared(family).fields if each.name == name)
        type_ = self.lower_type(own.type)
        return self.program.state(f"{family.name}#{name}", type_, own.span, [family.type], "field", name)

    def declared(self, family: Family) -> Pieces:
        return self.program.written.get(Pieces, family.name)

    def by_family(
        self,
        piece: e.Expr,
        value: Callable[[Family, e.Expr], e.Expr],
        otherwise: Callable[[e.Expr], e.Expr],
        type_: ty.Type,
        among: Sequence[Family] | None = None,
    ) -> e.Expr:
        families = self.program.catalogue.families_in(piece.type) if among is None else among
        if len(families) == 1 and contains(families[0].type, piece.type):
            return value(families[0], piece)

        def dispatch(piece: e.Expr) -> e.Expr:
            is_covered = contains(self.program.catalogue.joined(family.type for family in families), piece.type)
            result = value(families[-1], piece) if is_covered else otherwise(piece)
            for family in reversed(families[: -1 if is_covered else None]):
                result = b.choice(is_one_of(piece, family.type), value(family, piece), result, type_)
            return result

        return b.once(piece, dispatch)

    def place_of(self, piece: e.Expr, part: int | str = 0, span: Span | None = None) -> e.Expr:
        catalogue, where = self.program.catalogue, span or piece.span
        families = [x for x in catalogue.families_in(piece.type) if isinstance(part, int) or part in x.parts]

        def position(family: Family) -> int:
            return part if isinstance(part, int) else family.parts.index(part)

        if supposed := self.supposed.get(_key(piece)):
            return self.parted(supposed[min(position(families[0]), len(supposed) - 1)])[0]
        type_ = catalogue.places_of(piece.type)
        message = wording.NO_PIECE if isinstance(part, int) else wording.NO_FIELD
        return self.by_family(
            piece,
            lambda family, own: b.read(self.place_state(family, position(family)), own, span=where),
            lambda other: b.fail("invalid-value", message, where, other, type_=type_),
            type_,
            families,
        )

    def field_of(self, piece: e.Expr, name: str, type_: ty.Type, span: Span) -> e.Expr:
        return self.supposed_fields.get((_key(piece), name)) or self.by_family(
            piece,
            lambda family, own: b.read(self.field_state(family, name), own, span=span),
            lambda other: b.fail("invalid-value", wording.NO_FIELD, span, other, type_=type_),
            type_,
            [family for family in self.program.catalogue.families_in(piece.type) if name in family.fields],
        )

    def chain(
        self, place: e.Expr, part: int, step: Callable[[e.Expr, e.Expr | None], e.Expr], room: int = -1
    ) -> e.Expr:
        """Goes up through holders. `step` gets each place, with what it gave for the one above, if there can be one."""
        catalogue = self.program.catalogue
        families = catalogue.families_in(place.type)
        # Where a kind can hold itself, no chain is longer than there are holders.
        room = (
            1 + sum(run.most for x in catalogue.families if x.holds.runs for run in x.type.runs) if room < 0 else room
        )
        if not families or room == 0:
            return b.once(place, lambda here: step(here, None))

        def upwards(here: e.Expr) -> e.Expr:
            holder = replace(here, type=catalogue.joined(_within(place.type, catalogue.pieces)))
            return step(here, self.chain(self.place_of(holder, part), part, step, room - 1))

        return b.once(place, upwards)

    def ground(self, place: e.Expr, part: int = 0) -> e.Expr:
        """The area, tile or pile that it comes to, going up through holders."""
        catalogue = self.program.catalogue
        if not catalogue.families_in(place.type):
            return place
        type_ = catalogue.joined([catalogue.table, catalogue.field, catalogue.piles])

        def step(here: e.Expr, above: e.Expr | None) -> e.Expr:
            return here if above is None else b.choice(is_one_of(here, catalogue.pieces), above, here, type_)

        return self.chain(place, part, step)

    def is_within(self, place: e.Expr, piece: e.Expr) -> e.Expr:
        """Whether the place is the piece, or something that it holds."""

        def step(here: e.Expr, above: e.Expr | None) -> e.Expr:
            same = b.compare(here, "==", piece) if overlap(here.type, piece.type) else b.truth(False, here.span)
            if above is None or b.is_known(above, False):
                return same
            is_piece = is_one_of(here, self.program.catalogue.pieces)
            return b.any_of([same, b.all_of([is_piece, above], here.span)], here.span)

        reachable = self.program.catalogue.families_in(place.type)
        for family in reachable:
            reachable += [x for x in self.program.catalogue.holders_of(family.type) if x not in reachable]
        if not any(overlap(family.type, piece.type) for family in reachable):
            return b.truth(False, piece.span)
        return self.chain(place, 0, step)

    def is_on_table(self, piece: e.Expr) -> e.Expr:
        return self.is_table(self.ground(piece))

    def is_table(self, ground: e.Expr) -> e.Expr:
        """The areas, the field and the tiles have the highest codes."""
        catalogue = self.program.catalogue
        return b.compare(ground, ">=", -sum(run.most for run in (*catalogue.areas.runs, *catalogue.field.runs)))

    def tile_of(self, place: e.Expr, span: Span) -> e.Expr:
        def checked(ground: e.Expr) -> e.Expr:
            failure = b.fail("invalid-value", wording.NO_TILE, span, ground, type_=ty.TILE)
            return b.choice(b.compare(ground, ">=", 0), replace(ground, type=ty.TILE), failure, ty.TILE)

        ground = self.ground(place)
        return replace(ground, type=ty.TILE) if not runs_of(ground.type) else b.once(ground, checked)


def _key(piece: e.Expr) -> object:
    return piece.variable if isinstance(piece, e.Local) else piece.value if isinstance(piece, e.Literal) else None


def _within(type_: ty.Type, outer: ty.PlaceType) -> list[ty.Type]:
    return [replace(outer, runs=tuple(run for run in runs_of(type_) if run in outer.runs))]
