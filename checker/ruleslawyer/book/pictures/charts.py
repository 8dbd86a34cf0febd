"""Bar charts for odds, and number lines for bands."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleslawyer.book.document import Picture
from ruleslawyer.book.pictures.canvas import DARK, FAINT, INK, LINE, MARGIN, MID, PAPER, Canvas, text_width, wrapped
from ruleslawyer.evidence.kinds import Stretch
from ruleslawyer.explain.tables import stretch_text
from ruleslawyer.interpreter.values import number_text

_WIDTH = 330
_MOST_BARS_ACROSS = 14


class Bar(NamedTuple):
    label: str
    size: float
    figure: str


class Lane(NamedTuple):
    label: str
    stretches: Sequence[Stretch]
    is_fault: bool = False


def bar_chart(bars: Sequence[Bar], axis: str, full: float | None = None) -> Picture:
    """`axis` says what the labels are. `full` is the size that fills the chart; by default, that of the largest bar."""
    canvas = Canvas(_WIDTH)
    scale = full or max(bar.size for bar in bars) or 1
    if len(bars) > _MOST_BARS_ACROSS and all(len(bar.label) <= 5 for bar in bars):
        _upright(canvas, bars, axis)
    else:
        _across(canvas, bars, axis, scale, full is not None)
    return canvas.picture(f"A bar chart. {' '.join(f'{axis} {bar.label}: {bar.figure}.'.strip() for bar in bars)}")


def _across(canvas: Canvas, bars: Sequence[Bar], axis: str, scale: float, has_track: bool) -> None:
    left = MARGIN + min(120, max(text_width(bar.label) for bar in bars)) + 8
    room = _WIDTH - left - max(text_width(bar.figure, 12) for bar in bars) - MARGIN - 6
    if axis:
        canvas.lines(axis, bold=True)
    for bar in bars:
        lines, length = wrapped(bar.label, 120), room * max(0, bar.size) / scale
        for number, line in enumerate(lines):
            canvas.text(left - 8, canvas.height + LINE * (number + 0.5), line, "end")
        middle = canvas.height + LINE * len(lines) / 2
        if has_track:
            canvas.box(left, middle - 6, room, 12, FAINT, MID)
        canvas.box(left, middle - 6, length, 12, DARK)
        canvas.text(left + (room if has_track else length) + 6, middle, bar.figure, "start", 12)
        canvas.height += LINE * len(lines) + 1


def _upright(canvas: Canvas, bars: Sequence[Bar], axis: str) -> None:
    highest, floor, left = max(bars, key=lambda bar: bar.size), 130, 2 * MARGIN
    pitch = (_WIDTH - 2 * left) / len(bars)
    every = int((max(text_width(bar.label, 11) for bar in bars) + 5) // pitch) + 1
    for number, bar in enumerate(bars):
        x, height = left + number * pitch, 100 * max(0, bar.size) / (highest.size or 1)
        canvas.box(x + pitch * 0.1, floor - height, pitch * 0.8, height, DARK)
        if number % every == 0:
            canvas.text(x + pitch / 2, floor + 11, bar.label, size=11)
    canvas.line([(left, floor), (_WIDTH - left, floor)])
    canvas.line([(left, floor - 100), (_WIDTH - left, floor - 100)], MID, 1, "2 3")
    canvas.text(left, floor - 110, f"{highest.figure} at {highest.label}", "start", 12)
    canvas.text(_WIDTH / 2, floor + 28, axis, bold=True)
    canvas.height = floor + 34


def number_line(lanes: Sequence[Lane], axis: str) -> Picture:
    """A full dot is an end that counts, and a hollow one an end that does not."""
    canvas, left = Canvas(_WIDTH), 2.5 * MARGIN
    ends = sorted({end for lane in lanes for stretch in lane.stretches for end in stretch[:2]})
    span = float(ends[-1] - ends[0]) or 1
    x_of = {end: left + (_WIDTH - 2 * left) * float(end - ends[0]) / span for end in ends}
    placed = []
    for lane in lanes:
        start = min(x_of[stretch.low] for stretch in lane.stretches) - 4
        x = max(MARGIN, min(start, _WIDTH - MARGIN - 1.15 * text_width(lane.label) - 2))
        canvas.lines(lane.label, x, bold=lane.is_fault)
        placed += [(stretch, canvas.height + 6, lane.is_fault) for stretch in lane.stretches]
        canvas.height += 16
    floor = canvas.height + 4
    for stretch, y, is_fault in placed:
        low, high = x_of[stretch.low], x_of[stretch.high]
        canvas.line([(low, y), (high, y)], INK if is_fault else DARK, 4, "3 3" if is_fault else "none")
        for x, is_open in ((low, stretch.low_open), (high, stretch.high_open)):
            canvas.line([(x, y), (x, floor)], MID, 0.6, "1 3")
            canvas.add("circle", cx=x, cy=y, r=4.5, fill=PAPER if is_open else INK, stroke=INK, stroke_width=1.5)
    canvas.line([(left - 8, floor), (_WIDTH - left + 8, floor)])
    free_from = [0.0, 0.0]
    for end, x in x_of.items():
        canvas.line([(x, floor - 3), (x, floor + 4)])
        half = text_width(number_text(end), 12) / 2 + 1
        if (level := next((n for n, free in enumerate(free_from) if x - half >= free), None)) is not None:
            canvas.text(x, floor + 13 + 12 * level, number_text(end), size=12)
            free_from[level] = x + half
    canvas.height = floor + 22 + 12 * bool(free_from[1])
    has_open = any(stretch.low_open or stretch.high_open for stretch, _, _ in placed)
    canvas.lines(axis + (". A hollow dot is not included." if has_open else ""))
    told = (f"{lane.label}: {', '.join(map(stretch_text, lane.stretches))}." for lane in lanes)
    return canvas.picture(f"A number line. {' '.join(told)}")
