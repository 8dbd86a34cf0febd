"""The meanings that measure pieces on a field. A piece that is not on it has `None` for its figure."""

from ruleslawyer.builtins.meanings import Invalid
from ruleslawyer.geometry import figures
from ruleslawyer.geometry.figures import Figure, Size, enlarged, halved
from ruleslawyer.values.kinds import Number, Point
from ruleslawyer.values.numbers import Distance

Standing = Figure | None
_OUT_OF_REACH = Distance(10**18)


def figure(centre: Point | None, width: Number, depth: Number, diameter: Number) -> Standing:
    return (
        None if centre is None else Figure(centre, width and halved(width), depth and halved(depth), halved(diameter))
    )


def separation(one: Standing, other: Standing) -> Distance:
    return figures.gap(one, other) if one and other else _OUT_OF_REACH


def margin(size: Size, own: Figure, edge: int | None) -> Number:
    """With no edge, to the nearest."""
    return min(figures.margin(size, own, each) for each in (range(4) if edge is None else (edge,)))


def touches(one: Standing, other: Standing) -> bool:
    return bool(one and other and figures.touch(*enlarged(one, other)))


def overlaps(one: Standing, other: Standing) -> bool:
    return bool(one and other and figures.bases_overlap(*enlarged(one, other)))


def stands_on(one: Standing, other: Standing) -> bool:
    return bool(one and other and figures.covers(other, one.centre))


def crosses(mover: Standing, goal: Point, other: Standing) -> bool:
    if not (mover and other):
        return False
    mover, end, other = enlarged(mover, Figure(goal), other)
    return figures.touches_on_the_way(mover, end.centre, other)


def hides(blocker: Standing, one: Figure, other: Figure) -> bool:
    if blocker is None:
        return False
    blocker, one, other = enlarged(blocker, one, other)
    return figures.hides(blocker, one.centre, other.centre)


def in_arc(one: Standing, facing: int, other: Standing, degrees: Number) -> bool:
    if degrees not in (90, 180, 360):
        raise Invalid("An arc is 90, 180 or 360 degrees wide.")
    return bool(one and other and figures.is_in_arc(one.centre, facing, other.centre, degrees))


def at_centre(own: Standing) -> Standing:
    return own and Figure(own.centre)


def around(anchor: Standing, mover: Figure, reach: Number) -> Standing:
    return anchor and figures.widened(anchor, mover, reach)
