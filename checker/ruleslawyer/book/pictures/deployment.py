"""Pieces as a game begins: on a field to scale, on a board, or in areas. Sides differ in shape and shade."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from ruleslawyer.boards.board import Board
from ruleslawyer.book.document import Picture
from ruleslawyer.book.english.words import decimal, inches
from ruleslawyer.book.marks import capitalized
from ruleslawyer.book.pictures.board import Overlay, board_key, draw_board
from ruleslawyer.book.pictures.canvas import (
    DARK,
    FAINT,
    INK,
    LIGHT,
    MARGIN,
    MID,
    PAPER,
    Canvas,
    Position,
    Swatch,
    text_width,
    trail,
    wrapped,
)
from ruleslawyer.book.pictures.field import ticks
from ruleslawyer.book.pictures.markers import Marker, badges
from ruleslawyer.core.types import Number
from ruleslawyer.english import counted, listed
from ruleslawyer.geometry.figures import Figure

_SIDE, _KEY_WIDTH, _LEFT, _TOP = 232, 190, 28, MARGIN
_WIDTH = 450
_LEAST_RADIUS = 4.5
_CORNERS = (0, 0, 3, 3, 5, 5)
"""For each side: a circle, or a shape with so many. Every second is white."""


@dataclass(frozen=True)
class Thing:
    """A piece. It is at a `figure`, on `tiles` or in an `area`."""

    name: str
    side: int | None = None
    figure: Figure | None = None
    tiles: tuple[int, ...] = ()
    area: str = ""
    is_terrain: bool = False
    load: str = ""
    """To follow its name: what it holds."""


class Field(NamedTuple):
    size: tuple[Number, Number]
    things: Sequence[Thing]
    zones: Mapping[str, Sequence[Sequence[Position]]]
    """By the name of who sets up there."""


def _labels(things: Sequence[Thing]) -> dict[str, str]:
    """A side's commonest piece needs no letter, nor does the commonest terrain. A name in capitals is its own."""
    groups: dict[int | None, Counter[str]] = defaultdict(Counter)
    for each in (each for each in things if (each.is_terrain or each.side is not None) and len(each.tiles) < 2):
        groups[each.side][each.name] += 1
    usual = dict.fromkeys((own.most_common(1)[0][0] for own in groups.values()), "")
    nouns = {each.name: each.name.rpartition("’s ")[2] for each in things if each.name not in usual}
    short = {name: noun for name, noun in nouns.items() if noun.isupper() and len(noun) <= 3}
    letters = badges([Marker(noun, name) for name, noun in nouns.items() if name not in short])
    return usual | short | {marker.place: letter for marker, letter in letters.items()}


def _mark(thing: Thing, label: str, radius: float, canvas: Canvas, x: float, y: float) -> None:
    is_dark = thing.side is not None and thing.side % 2 == 0
    look = {"fill": INK if is_dark else LIGHT if thing.side is None else PAPER, "stroke": INK}
    if thing.side is None:
        canvas.add("rect", x=x - radius, y=y - radius, width=2 * radius, height=2 * radius, rx=2, **look)
    elif corners := _CORNERS[thing.side % len(_CORNERS)]:
        reach, turns = radius * (1.35 if corners == 3 else 1.15), (math.tau * n / corners for n in range(corners))
        points = [(x + reach * math.sin(turn), y - reach * math.cos(turn)) for turn in turns]
        canvas.add("path", d=trail(points) + "Z", stroke_width=1.3, **look)
    else:
        canvas.add("circle", cx=x, cy=y, r=radius, stroke_width=1.3, **look)
    size = min(radius * 1.55, radius * 1.9 / max(0.1, text_width(label, 1)))
    canvas.text(x, y, label, size=size, fill=PAPER if is_dark else INK, bold=True)


def _terrain(label: str, across: float, along: float, radius: float, canvas: Canvas, x: float, y: float) -> None:
    across, along = across + radius, along + radius
    box: dict[str, Any] = {"x": x - across, "y": y - along, "width": 2 * across, "height": 2 * along, "rx": radius}
    canvas.add("rect", fill=MID, fill_opacity=0.75, stroke=DARK if label else "none", **box)
    canvas.text(x - max(0, across - 3 * along), y, label, size=10)


def _key(things: Sequence[Thing], labels: Mapping[str, str]) -> list[tuple[Swatch, str]]:
    kinds = {each.name: each for each in sorted(things, key=lambda x: (x.is_terrain, x.side is None, x.side or 0))}
    return [
        (
            partial(_terrain, labels[name], *((0, 0, 8) if each.figure and each.figure.radius else (9, 7, 0)))
            if each.is_terrain
            else partial(_mark, each, labels[name], 7.5 if labels[name] else 6),
            capitalized(name + each.load),
        )
        for name, each in kinds.items()
    ]


def _number_key(things: Sequence[Thing]) -> list[tuple[Swatch, str]]:
    shared = [(each, count) for each, count in Counter(things).items() if count > 1]
    return [(partial(_mark, each, str(count), 7.5), f"{count} of them") for each, count in shared[:1]]


def _zone_swatch(canvas: Canvas, x: float, y: float) -> None:
    _zone(canvas, [[(x - 9, y - 7), (x + 9, y - 7), (x + 9, y + 7), (x - 9, y + 7)]])


def _zone(canvas: Canvas, lines: Sequence[Sequence[Position]], fill: str = "#e9e9e9") -> None:
    shape = "".join(trail(line) + "Z" for line in lines)
    canvas.add("path", d=shape, fill=fill, fill_rule="evenodd", stroke=INK, stroke_width=0.8, stroke_dasharray="4 2")


def _draw_field(
    field: Field, labels: Mapping[str, str], canvas: Canvas, left: float, top: float, side: float
) -> Position:
    """It gives the far corner. A small one has no scale."""
    width, height = map(float, field.size)
    scale, is_small = side / (max(width, height) or 1), side < _SIDE

    def at(x: Number | float, y: Number | float) -> Position:
        return left + float(x) * scale, top + (height - float(y)) * scale

    zones = [[[at(*point) for point in line] for line in lines] for lines in field.zones.values()]
    for lines in zones:
        _zone(canvas, lines)
    for x in ticks(width, max(width, height)):
        canvas.line([at(x, 0), at(x, height)], MID, 0.5, "1 3")
        canvas.text(at(x, 0)[0], at(x, 0)[1] + 12, "" if is_small else f"{decimal(x)}″", size=10, fill=DARK)
    for y in ticks(height, max(width, height)):
        canvas.line([at(0, y), at(width, y)], MID, 0.5, "1 3")
        canvas.text(left - 6, at(0, y)[1], "" if is_small else f"{decimal(y)}″", "end", 10, DARK)
    canvas.add(
        "rect", x=left, y=top, width=width * scale, height=height * scale, fill="none", stroke=INK, stroke_width=1.6
    )
    for each in sorted(field.things, key=lambda each: (not each.is_terrain, each.side is not None, labels[each.name])):
        while zones and not each.is_terrain:
            _zone(canvas, zones.pop(), "none")  # Its outline once more, over the terrain.
        assert each.figure is not None
        (x, y), label = at(*each.figure.centre), labels[each.name]
        across, along, radius = (float(length) * scale for length in each.figure[1:])
        if each.is_terrain:
            _terrain(label, across, along, radius, canvas, x, y)
        else:
            _mark(each, label, max(radius, _LEAST_RADIUS - is_small + 1.5 * bool(label)), canvas, x, y)
    return at(width, 0)


def _measure(field: Field) -> str:
    return f"{decimal(field.size[0])} by {inches(field.size[1])}"


def on_field(field: Field) -> Picture:
    things, zones, labels = field.things, field.zones, _labels(field.things)
    canvas = Canvas(_LEFT + _SIDE * float(field.size[0] / (max(field.size) or 1)) + _KEY_WIDTH, _TOP - 6)
    right, bottom = _draw_field(field, labels, canvas, _LEFT, _TOP, _SIDE)
    who = "each side" if len(zones) == len({x.side for x in things} - {None}) > 1 else listed(list(zones) or [""])
    canvas.key_beside([*_key(things, labels), *[(_zone_swatch, f"Where {who} may set up")] * bool(zones)], right + 16)
    canvas.lines(f"Table: {_measure(field)}", right + 16)
    canvas.height = max(canvas.height, bottom + 14)
    return canvas.picture(f"A table of {_measure(field)}, with {_told(things)}.")


def side_by_side(fields: Sequence[tuple[str, Field]]) -> Picture:
    """Small tables, each under its name, with one key."""
    things = [each for _, field in fields for each in field.things]
    canvas, labels, columns = Canvas(_WIDTH, 0), _labels(things), 2 if len(fields) in (2, 4) else 3
    pitch, top = (_WIDTH - MARGIN) / columns, 0.0
    names = [wrapped(name, pitch - 20) for name, _ in fields]
    head = 6 + 15 * max(map(len, names))
    for number, ((_, field), lines) in enumerate(zip(fields, names, strict=True)):
        left, top = MARGIN + number % columns * pitch, top if number % columns else canvas.height
        for row, line in enumerate(lines):
            canvas.text(left, top + 9 + 15 * row, line, "start", bold=True)
        bottom = _draw_field(field, labels, canvas, left, top + head, pitch - 12)[1]
        canvas.height = max(canvas.height, bottom + 6)
    canvas.key([*_key(things, labels), *[(_zone_swatch, "Where a side may set up")] * any(x.zones for _, x in fields)])
    measures = listed(dict.fromkeys(_measure(field) for _, field in fields), "or")
    caption = f"One way to set up each, on a table of {measures}."
    return canvas.picture(f"Tables set up for {listed(name for name, _ in fields)}.", caption)


def _told(things: Sequence[Thing]) -> str:
    return listed(f"{name} ({count})" for name, count in Counter(each.name for each in things).items()) or "no pieces"


def _cluster(
    things: Sequence[Thing], labels: Mapping[str, str], side: float, canvas: Canvas, x: float, y: float
) -> None:
    """Like pieces share one mark, with their number."""
    counts = Counter(things)
    columns = math.ceil(math.sqrt(len(counts)))
    rows, pitch = math.ceil(len(counts) / columns), min(21, (side - 2) / columns)
    for number, (each, count) in enumerate(counts.items()):
        row, column = divmod(number, columns)
        across = min(columns, len(counts) - row * columns)
        label = f"{count if count > 1 else ''}{labels[each.name]}"
        spot = x + (column - (across - 1) / 2) * pitch, y + (row - (rows - 1) / 2) * pitch
        _mark(each, label, pitch * 0.43, canvas, *spot)


def _spot(label: str, side: float, canvas: Canvas, x: float, y: float) -> None:
    x, y, width = x - side / 2, y - side / 2, 6 + text_width(label, 10)
    canvas.add("rect", x=x, y=y, width=side, height=side, fill="none", stroke=INK, stroke_width=2.4)
    canvas.box(x, y, width, 12.5, INK)
    canvas.text(x + width / 2, y + 6, label, size=10, fill=PAPER, bold=True)


def _long_piece(label: str, breadth: float, canvas: Canvas, centres: Sequence[Position]) -> None:
    for stroke, width in ((INK, breadth), (LIGHT, breadth - 3)):
        canvas.add("path", d=trail(centres), fill="none", stroke=stroke, stroke_width=width, stroke_linecap="round")
    (x, y), (other_x, other_y) = centres[:2]
    canvas.text((x + other_x) / 2, (y + other_y) / 2, label, size=10, bold=True)


def _long_swatch(label: str, canvas: Canvas, x: float, y: float) -> None:
    _long_piece(label, 14, canvas, [(x - 9, y), (x + 5, y)])


def on_board(board: Board, overlay: Overlay, things: Sequence[Thing], spots: Mapping[int, str]) -> Picture:
    """`spots` are the tiles that have a name."""
    crowded = {tile for each in things for tile in each.tiles}
    canvas, centres, side = draw_board(board, replace(overlay, crowded=crowded), _WIDTH)
    labels = _labels([*things, *(Thing(name) for name in spots.values())])
    small, long = ([each for each in things if (len(each.tiles) > 1) == is_long] for is_long in (False, True))
    for each in long:
        _long_piece(labels[each.name], side * 0.4, canvas, [centres[tile] for tile in each.tiles])
    for tile in dict.fromkeys(each.tiles[0] for each in small):
        own, (x, y) = [each for each in small if each.tiles[0] == tile], centres[tile]
        if any(tile in each.tiles for each in long):
            _cluster(own, labels, side * 0.46, canvas, x - side * 0.05, y + side * 0.28)
        else:
            _cluster(own, labels, side * (0.65 if tile in spots else 1), canvas, x, y + 2 * (tile in spots))
    for tile, name in spots.items():
        _spot(labels[name], side, canvas, *centres[tile])
    entries: list[tuple[Swatch, str]] = [
        *_key(small, labels),
        *{x.name: (partial(_long_swatch, labels[x.name]), capitalized(x.name + x.load)) for x in long}.values(),
        *((partial(_spot, labels[name], 18), capitalized(name)) for name in dict.fromkeys(spots.values())),
        *_number_key(small),
        *board_key(board, overlay),
    ]
    right = max(x for x, _ in centres) + side / 2 + 20
    if canvas.width - right >= _KEY_WIDTH - 40:
        bottom, canvas.height = canvas.height, _TOP + 14
        canvas.key_beside(entries, right)
        canvas.height = max(canvas.height, bottom - MARGIN)
    else:
        canvas.key(entries)
    return canvas.picture(f"A board of {counted(len(board.tiles), 'tile')}, with {_told(things)}.")


def in_areas(areas: Sequence[str], things: Sequence[Thing]) -> Picture:
    """Areas have no shape or neighbours, so they are boxes in a row."""
    columns = min(4, len(areas))
    width, canvas, labels = min(140, (_WIDTH - 2 * MARGIN) / columns), Canvas(_WIDTH), _labels(things)
    names = [wrapped(capitalized(area), width - 14) for area in areas]
    head = 8 + 15 * max(map(len, names))
    for number, (area, lines) in enumerate(zip(areas, names, strict=True)):
        x, y = MARGIN + number % columns * width, MARGIN + number // columns * (head + 60)
        canvas.add("rect", x=x, y=y, width=width - 6, height=head + 54, rx=6, fill=FAINT, stroke=DARK)
        for row, line in enumerate(lines):
            canvas.text(x + width / 2 - 3, y + 13 + 15 * row, line, bold=True)
        if own := [each for each in things if each.area == area]:
            _cluster(own, labels, 54, canvas, x + width / 2 - 3, y + head + 25)
        canvas.height = y + head + 56
    canvas.key([*_key(things, labels), *_number_key(things)])
    return canvas.picture(f"The areas {listed(areas)}, with {_told(things)}.")
