"""Bounds on how many points fit at a distance from each other. They only ever rule a case out."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from ruleslawyer.solver.geometry.points import Spot, spots_in, unsigned
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.bounds import Ranges
from ruleslawyer.solver.logic.counting import cliques
from ruleslawyer.solver.logic.terms import Bool, Num, Term, conjuncts


def _by_count(figures: str) -> dict[int, Fraction]:
    return dict(enumerate(map(Fraction, figures.split()), start=2))


# The proved optima for 2, 3, … points, rounded up: how far apart they can all be in a unit square (Schaer, Meir,
# Peikert, Nurmela and Östergård), in a disc of radius 1 (Pirl), and within 1 of each other (Bateman and Erdős).
IN_A_SQUARE = _by_count(
    "1.41422 1.03528 1 .70711 .60093 .5359 .51764 .5 .42128 .39821 .38874 .3661 .34892 .34109 1/3 .30616 .30047 .28955 "
    ".28662 .27182 .26796 .25882 .25434 .25"
)
IN_A_DISC = _by_count("2 1.73206 1.41422 1.17558 1 1 .86777 .76537 .71098")
IN_A_CLUSTER = _by_count("1 1 .70711 .61804 .52574 .5")
_PI, _TWO_BY_ROOT_THREE = Fraction("3.1416"), Fraction("1.15471")


class _Crowd(NamedTuple):
    """Points that are all at least `gap` apart, or with `strictly`, more."""

    points: int
    gap: Any
    strictly: bool

    def is_over(self, best: dict[int, Fraction], size: Any) -> bool:
        widest = size * best[min(self.points, max(best))]
        return bool(self.gap > widest or (self.strictly and self.gap == widest))

    def breaks_olers_bound(self, area: Any, perimeter: Any) -> bool:
        """For a convex region."""
        return bool(self.points > _TWO_BY_ROOT_THREE * area / self.gap**2 + Fraction(perimeter) / (2 * self.gap) + 1)

    def overfills_round(self, radius: Any) -> bool:
        return self.breaks_olers_bound(_PI * radius * radius, 2 * _PI * radius)

    def overfills_box(self, width: Any, height: Any) -> bool:
        if self.is_over(IN_A_SQUARE, max(width, height)) or self.breaks_olers_bound(
            width * height, 2 * (width + height)
        ):
            return True
        # With fewer cells than points, two share a cell.
        for columns in range(1, self.points):
            diagonal = Fraction(width, columns) ** 2 + Fraction(height, (self.points - 1) // columns) ** 2
            if diagonal < self.gap**2 or (self.strictly and diagonal == self.gap**2):
                return True
        return False


def centres(offset: Sequence[Num], spots: Sequence[Spot]) -> Iterator[tuple[Spot, tuple[Num, Num]]]:
    """Each point of which an offset is the distance, with the place from which it is."""
    across, along = (dict(n.linear_parts(side)[0]) for side in offset[:2])
    for x, y in spots:
        if (sign := across.get(x)) in (1, -1) and along.get(y) == sign:
            yield (x, y), (n.weighted(((x, 1), (offset[0], -sign))), n.weighted(((y, 1), (offset[1], -sign))))


def is_overfull(condition: Bool) -> bool:
    """Whether the condition asks for more points in some space than it can hold."""
    parts, spots = conjuncts(condition), spots_in(condition)
    ranges, known = Ranges(parts), set(spots)
    apart: dict[tuple[Spot, Any], tuple[Any, bool]] = {}
    near: dict[tuple[Spot, Any], Any] = {}
    for atom, is_near in (unsigned(part) for part in parts if type(part) is Term):
        for spot, centre in centres(atom.args, spots) if atom.op == "within" else ():
            least, most = ranges.of(atom.args[2])
            if is_near and most < math.inf:
                near[spot, centre] = min(most, near.get((spot, centre), most))
            elif not is_near and least > 0 and centre in known:
                apart[spot, centre] = max((least, not atom.data), apart.get((spot, centre), (0, False)))
    for gap in sorted(set(apart.values()))[-8:]:
        joined = {spot: {other for other in spots if apart.get((spot, other), (0, False)) >= gap} for spot in spots}
        if any(len(group) > 1 and _is_crowded(group, gap, ranges, near) for group in cliques(joined)):
            return True
    return False


def _is_crowded(group: list[Spot], gap: tuple[Any, bool], ranges: Ranges, near: dict[tuple[Spot, Any], Any]) -> bool:
    crowd = _Crowd(len(group), *gap)
    boxes = {spot: (*ranges[spot[0]], *ranges[spot[1]]) for spot in group}
    lefts, rights, tops, bottoms = zip(*boxes.values(), strict=True)
    for left, right, top, bottom in dict.fromkeys(
        [(min(lefts), max(rights), min(tops), max(bottoms)), *boxes.values()]
    ):
        count = sum(left <= a and b <= right and top <= c and d <= bottom for a, b, c, d in boxes.values())
        if count > 1 and crowd._replace(points=count).overfills_box(max(0, right - left), max(0, bottom - top)):
            return True
    for centre, radius in dict.fromkeys((centre, radius) for (_, centre), radius in near.items()):
        inside = crowd._replace(
            points=sum(spot == centre or near.get((spot, centre), math.inf) <= radius for spot in group)
        )
        if inside.points > 1 and (inside.is_over(IN_A_DISC, radius) or inside.overfills_round(radius)):
            return True
    # Of all shapes with one diameter, the disc has the most area and the longest way round.
    diameter = max(near.get(pair, math.inf) for pair in combinations(group, 2))
    return diameter < math.inf and (
        crowd.is_over(IN_A_CLUSTER, diameter) or crowd.overfills_round(Fraction(diameter, 2))
    )
