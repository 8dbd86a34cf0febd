"""The table, to scale."""

import math
from collections.abc import Sequence

from ruleslawyer.book.document import Picture
from ruleslawyer.book.english.words import decimal, inches
from ruleslawyer.book.pictures.canvas import DARK, INK, LIGHT, MARGIN, MID, PAPER, Canvas, Position, Swatch, trail
from ruleslawyer.book.pictures.markers import Marker, badges, marker_key
from ruleslawyer.core.types import Number
from ruleslawyer.english import listed

_SIDE = 208
_LEFT, _TOP = 30, MARGIN + 6
_MOST_MEASURED = 4


def field_picture(
    size: tuple[Number, Number],
    markers: Sequence[Marker],
    caption: str = "",
    zone: Sequence[Sequence[Position]] = (),
    zone_words: str = "",
) -> Picture:
    width, height = map(float, size)
    scale = _SIDE / (max(width, height) or 1)
    canvas = Canvas(_LEFT + _SIDE + 1.5 * MARGIN, _TOP + height * scale + 40)

    def at(x: float, y: float) -> Position:
        return _LEFT + x * scale, _TOP + (height - y) * scale

    if zone:
        shape = "".join(trail([at(*point) for point in line]) + "Z" for line in zone)
        canvas.add("path", d=shape, fill=LIGHT, fill_rule="evenodd", stroke=DARK)
    for line in zone:
        if len({x for x, _ in line}) == 1 or len({y for _, y in line}) == 1:
            canvas.add(
                "path", d=trail([at(*x) for x in line]) + "Z", stroke=LIGHT, stroke_width=9, stroke_linecap="round"
            )
    for x in ticks(width, max(width, height)):
        canvas.line([at(x, 0), at(x, height)], MID, 0.6, "1 3")
        canvas.text(at(x, 0)[0], at(x, 0)[1] + 14, decimal(x), size=11, fill=DARK)
    for y in ticks(height, max(width, height)):
        canvas.line([at(0, y), at(width, y)], MID, 0.6, "1 3")
        canvas.text(_LEFT - 9, at(0, y)[1], decimal(y), "end", 11, DARK)
    canvas.add(
        "rect", x=_LEFT, y=_TOP, width=width * scale, height=height * scale, fill="none", stroke=INK, stroke_width=2
    )
    measure = f"{decimal(width)} by {inches(size[1])}"
    canvas.text(_LEFT + _SIDE / 2, canvas.height - 9, f"The table: {measure}", size=12, fill=DARK)
    places = [(float(marker.place.x), float(marker.place.y)) for marker in markers]
    if 1 < len(places) <= _MOST_MEASURED:
        # From the marker that is being placed to its nearest neighbour.
        odd = [n for n, marker in enumerate(markers) if sum(m.is_new == marker.is_new for m in markers) == 1]
        others = list(places)
        one = others.pop(odd[-1] if odd else -1)
        other = min(others, key=lambda place: math.dist(one, place))
        _measure(canvas, at(*one), at(*other), math.dist(one, other))
    labels = badges(markers)
    for marker, place in zip(markers, places, strict=True):
        canvas.badge(*at(*place), labels[marker], dark=marker.is_new, radius=7.5)
    shading: list[tuple[Swatch, str]] = [(lambda c, x, y: c.box(x - 9, y - 7, 18, 14, LIGHT, DARK), zone_words)]
    canvas.key(marker_key(markers) + (shading if zone else []))
    told = [
        m.name + f" ({m.index})" * bool(m.index) + f" at {decimal(x)}, {decimal(y)}"
        for m, (x, y) in zip(markers, places, strict=True)
    ]
    return canvas.picture(f"A table of {measure}{f', with {listed(told)}' if told else ''}.", caption)


def ticks(length: float, longest: float) -> list[float]:
    step = next((x for x in (1, 2, 3, 6, 12, 24) if longest / x <= 8), 10 ** math.ceil(math.log10(max(1, longest / 8))))
    return [n * step for n in range(math.ceil(length / step - 0.4))] + [length]


def _measure(canvas: Canvas, one: Position, other: Position, length: float) -> None:
    if (apart := math.dist(one, other)) < 1:
        return
    canvas.line([one, other], INK, 1, "4 3")
    # Beside the line, where it hides neither marker.
    across = (other[1] - one[1]) / apart, (one[0] - other[0]) / apart
    reach = (12 + 10 * abs(across[0])) * (-1 if across[1] > 0 else 1)
    x, y = ((one[n] + other[n]) / 2 + across[n] * reach for n in (0, 1))
    words = f"{decimal(round(length, 1))}″"
    canvas.add("rect", x=x - 3.6 * len(words), y=y - 7, width=7.2 * len(words), height=14, rx=3, fill=PAPER)
    canvas.text(x, y, words, size=11)
