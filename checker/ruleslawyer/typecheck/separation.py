"""How far apart two things are, for the loose words: in steps on a board, or in inches on a field."""

from collections.abc import Sequence

from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import has_tiles
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck import groups, inches
from ruleslawyer.typecheck.fitting import describe
from ruleslawyer.typecheck.scope import Scope


def is_in_inches(scope: Scope, *ends: e.Expr) -> bool:
    """Pieces that could be on a field or a board are measured on the board."""
    has_points = any(end.type == ty.POINT for end in ends)
    return has_points or (scope.has_pieces_on_a_field and not scope.context.catalogue(ends[0].span).tiles)


def separation(scope: Scope, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    left, right = (scope.check(node) for node in nodes)
    if is_in_inches(scope, left, right):
        return inches.measure(
            "separation", ty.DISTANCE, span, *(inches.spot(scope, x, "What is measured") for x in (left, right))
        )
    catalogue = scope.context.catalogue(span)
    for side in (left, right):
        if not has_tiles(side.type) and not (catalogue.tiles and catalogue.families_in(side.type)):
            message = f"This measures across a board, but {describe(side.type)} is on no tile."
            raise scope.error(span, message, "Add a `board`, or ask with `with` whether they stand together.")
        if catalogue.families_in(side.type):
            groups.read_places(scope, side)
    part = groups.part_reading(scope, span, left.type, right.type, through_holders=True)
    return m.Separation(left, right, part, type=ty.NUMBER, span=span)
