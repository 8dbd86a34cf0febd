"""A board with its kinds of tile, its markers, a longest path and a route."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from ruleslawyer.boards.board import Board
from ruleslawyer.boards.layout import positions
from ruleslawyer.boards.maps import column_name
from ruleslawyer.book.document import Picture
from ruleslawyer.book.english.words import title, words
from ruleslawyer.book.marks import capitalized
from ruleslawyer.book.pictures.canvas import (
    DARK,
    FAINT,
    INK,
    LIGHT,
    MARGIN,
    MID,
    Canvas,
    Position,
    Swatch,
    text_width,
    trail,
)
from ruleslawyer.book.pictures.markers import Marker, badges, marker_key
from ruleslawyer.english import counted

_SQUARE, _LARGEST_SQUARE = 30, 54
_LEAST_WIDTH = 326


@dataclass(frozen=True)
class Overlay:
    markers: Sequence[Marker] = ()
    longest: Sequence[int] = ()
    route: Sequence[int] = ()
    route_name: str = ""
    barred: Collection[int] = ()
    kind_names: Sequence[str] = ()
    symbols: Mapping[int, str] = field(default_factory=dict)
    crowded: Collection[int] = ()
    """Tiles on which more will be drawn."""


def board_picture(board: Board, overlay: Overlay, caption: str = "") -> Picture:
    canvas, centres, _ = draw_board(board, overlay)
    _markers(canvas, overlay.markers, centres)
    canvas.key([*marker_key(overlay.markers), *board_key(board, overlay)])
    told = "".join(
        f" {capitalized(m.name)} {m.index}".rstrip() + f" is on {words(board.tiles[m.place])}." for m in overlay.markers
    )
    return canvas.picture(f"A board of {counted(len(board.tiles), 'tile')}.{told}", caption)


def draw_board(board: Board, overlay: Overlay, room: float = 0) -> tuple[Canvas, list[Position], float]:
    """Without markers or key. It gives the tiles' centres and side too. With `room`, they grow to fill that width."""
    spots, is_map = positions(board), board.cells is not None
    columns, rows = (max(spot[axis] for spot in spots) + 1 for axis in (0, 1))
    side = max(_SQUARE, min(_LARGEST_SQUARE, (room - 2 * MARGIN - 20) / max(columns, rows)))
    pitch = side if is_map else max(side + 32, 14 + max(text_width(words(name), 11) for name in board.tiles))
    width = max(_LEAST_WIDTH, room, columns * pitch + 2 * MARGIN + 20)
    left = MARGIN + 16 + pitch / 2 if room else (width - (columns - 1) * pitch) / 2 + 8 * is_map
    top = MARGIN + side / 2 + 16 * is_map
    centres = [(left + x * pitch, top + y * pitch) for x, y in spots]
    canvas = Canvas(width, top + (rows - 1) * pitch + side / 2 + (6 if is_map else 20))
    if is_map:
        for column in range(int(columns)):
            canvas.text(left + column * pitch, top - side / 2 - 9, column_name(column), size=11, fill=DARK)
        for row in range(int(rows)):
            canvas.text(left - side / 2 - 6, top + row * pitch, str(row + 1), "end", 11, DARK)
    for a, b in () if is_map else board.links:
        canvas.line([centres[a], centres[b]], DARK, 2)
    for tile, (x, y) in enumerate(centres):
        _tile(board.kinds[tile] != 0, tile in overlay.barred, side, canvas, x, y)
        if not is_map:
            canvas.text(x, y + side / 2 + 9, words(board.tiles[tile]), size=11, fill=DARK)
    _longest(canvas, [centres[tile] for tile in overlay.longest])
    _route(canvas, [centres[tile] for tile in overlay.route])
    used = {*overlay.route, *overlay.longest, *overlay.crowded, *(marker.place for marker in overlay.markers)}
    for tile, (x, y) in enumerate(centres):
        if kind := board.kinds[tile]:
            shift = 5.5 - side / 2 if tile in used else 0
            canvas.text(x + shift, y + shift, _symbol(kind, overlay), size=10 if shift else 15, bold=True)
    return canvas, centres, side


def _symbol(kind: int, overlay: Overlay) -> str:
    return overlay.symbols.get(kind, str(kind))


def _tile(is_special: bool, is_barred: bool, side: float, canvas: Canvas, x: float, y: float) -> None:
    x, y = x - side / 2, y - side / 2
    canvas.box(x, y, side, side, LIGHT if is_special else FAINT)
    for third in (side * n / 3 for n in (1, 2, 3) if is_barred):
        canvas.line([(x, y + third), (x + third, y)], MID, 1.5)
        canvas.line([(x + third, y + side), (x + side, y + third)], MID, 1.5)
    canvas.box(x, y, side, side, "none", DARK)


def _longest(canvas: Canvas, points: Sequence[Position]) -> None:
    if len(points) > 1:
        canvas.add("path", d=trail(points), fill="none", stroke=MID, stroke_width=11, stroke_linecap="round")


def _route(canvas: Canvas, points: Sequence[Position]) -> None:
    if len(points) > 1:
        canvas.line(points, INK, 2.4)
    for one, other in list(pairwise(points))[::-2]:
        middle, heading = complex(*one) / 2 + complex(*other) / 2, complex(*other) - complex(*one)
        corners = [middle + corner * heading / abs(heading) for corner in (5, -4 + 5j, -4 - 5j)]
        canvas.add("path", d=trail([(corner.real, corner.imag) for corner in corners]) + "Z", fill=INK)


def _markers(canvas: Canvas, markers: Sequence[Marker], centres: Sequence[Position]) -> None:
    """Those that share a tile stand in a ring on it."""
    labels = badges(markers)
    for marker in markers:
        sharing = [other for other in markers if other.place == marker.place]
        x, y = centres[marker.place]
        if len(sharing) > 1:
            angle = math.tau * (sharing.index(marker) / len(sharing) + 0.625)
            x, y = x + 9.5 * math.cos(angle), y + 9.5 * math.sin(angle)
        canvas.badge(x, y, labels[marker], dark=marker.is_new, radius=10.5 if len(sharing) == 1 else 8)


def _kind_swatch(symbol: str, canvas: Canvas, x: float, y: float) -> None:
    _tile(True, False, 17, canvas, x, y)
    canvas.text(x, y - 1, symbol, size=12, bold=True)


def board_key(board: Board, overlay: Overlay) -> list[tuple[Swatch, str]]:
    entries: list[tuple[Swatch, str]] = []
    for kind in sorted(set(board.kinds) - {0}) if overlay.kind_names else ():
        entries.append((partial(_kind_swatch, _symbol(kind, overlay)), title(overlay.kind_names[kind])))
    if len(overlay.longest) > 1:
        length = f"Longest path: {counted(len(overlay.longest), 'tile')}"
        entries.append((lambda canvas, x, y: _longest(canvas, [(x - 5, y), (x + 5, y)]), length))
    if len(overlay.route) > 1:
        length = f"{title(overlay.route_name)}: {counted(len(overlay.route) - 1, 'step')}"
        entries.append((lambda canvas, x, y: _route(canvas, [(x - 10, y), (x + 10, y)]), length))
    if overlay.barred:
        entries.append((partial(_tile, False, True, 17), "Barred to the route"))
    return entries
