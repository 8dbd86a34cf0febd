"""The one place where SVG is written. It uses no ids, so that any number of drawings can share a page."""

import math
import textwrap
from collections.abc import Callable, Sequence
from html import escape
from typing import TypeAlias
from unicodedata import east_asian_width

from ruleslawyer.book.document import Picture
from ruleslawyer.book.marks import unmarked

INK, DARK, MID, LIGHT, FAINT, PAPER = "#1a1a1a", "#555555", "#a8a8a8", "#d4d4d4", "#f0f0f0", "#ffffff"
FONT_SIZE = 13
LINE = 17
MARGIN = 10

Position: TypeAlias = tuple[float, float]
Swatch: TypeAlias = Callable[["Canvas", float, float], None]
"""Draws a sample, about 20 wide, around a position."""


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous guess, since the reader's font is not known."""
    return size * sum(1.0 if east_asian_width(c) in "WF" else 0.72 if c.isupper() else 0.54 for c in unmarked(text))


def wrapped(text: str, room: float) -> list[str]:
    text = unmarked(text)
    return textwrap.wrap(text, max(4, int(len(text) * room / max(1, text_width(text))))) or [""]


def trail(points: Sequence[Position]) -> str:
    return "M" + "L".join(f"{number(x)} {number(y)}" for x, y in points)


class Canvas:
    """It grows downwards: `height` is where the next thing goes."""

    def __init__(self, width: float, height: float = MARGIN) -> None:
        self.width, self.height = round(width), height
        self._elements: list[str] = []

    def add(self, tag: str, content: str = "", **attributes: float | str) -> None:
        written = "".join(
            f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else number(value)}"'
            for name, value in attributes.items()
        )
        self._elements.append(f"<{tag}{written}>{escape(content)}</{tag}>" if content else f"<{tag}{written}/>")

    def box(self, x: float, y: float, width: float, height: float, fill: str, stroke: str = "none") -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, stroke=stroke)

    def line(self, points: Sequence[Position], stroke: str = INK, width: float = 1, dashes: str = "none") -> None:
        self.add("path", d=trail(points), fill="none", stroke=stroke, stroke_width=width, stroke_dasharray=dashes)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: str = "middle",
        size: float = FONT_SIZE,
        fill: str = INK,
        bold: bool = False,
    ) -> None:
        """`y` is the middle of the line."""
        weight = {"font_weight": "bold"} if bold else {}
        if shown := unmarked(text):
            self.add("text", shown, x=x, y=y + size * 0.33, text_anchor=align, font_size=size, fill=fill, **weight)

    def lines(self, text: str, x: float = MARGIN, *, bold: bool = False) -> None:
        for line in wrapped(text, (self.width - x - MARGIN) * (0.88 if bold else 1)):
            self.text(x, self.height + LINE / 2, line, "start", bold=bold)
            self.height += LINE

    def badge(self, x: float, y: float, label: str, *, dark: bool = False, radius: float = 9) -> None:
        self.add("circle", cx=x, cy=y, r=radius, fill=INK if dark else PAPER, stroke=INK, stroke_width=1.4)
        size = min(radius * 1.35, radius * 1.45 / max(0.1, text_width(label, 1)))
        self.text(x, y, label, size=size, fill=PAPER if dark else INK, bold=True)

    def key(self, entries: Sequence[tuple[Swatch, str]]) -> None:
        """Entries run on in a line while there is room."""
        x, column = float(MARGIN), (self.width - 2 * MARGIN) / max(1, (self.width - 2 * MARGIN) // 50)
        self.height += 6
        for swatch, words in entries:
            needed = 34 + text_width(words)
            if x > MARGIN and x + needed > self.width - MARGIN:
                x, self.height = MARGIN, self.height + LINE + 6
            swatch(self, x + 10, self.height + LINE / 2)
            self.lines(words, x + 26)
            x, self.height = x + math.ceil(needed / column) * column, self.height - LINE
        self.height += LINE if entries else 0

    def key_beside(self, entries: Sequence[tuple[Swatch, str]], x: float) -> None:
        """One below another, to the right of `x`."""
        for swatch, words in entries:
            self.height += 5
            swatch(self, x + 10, self.height + LINE / 2)
            self.lines(words, x + 26)
        self.height += 5

    def nest(self, picture: Picture) -> None:
        self._elements.append(f'<g transform="translate(0 {number(self.height)})">{picture.svg}</g>')
        self.height += picture.height + MARGIN

    def svg(self, description: str) -> str:
        size = f"{self.width} {round(self.height + MARGIN)}"
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" width="{self.width}" '
                f'height="{size.split()[1]}" role="img" aria-label="{escape(unmarked(description))}" '
                'font-family="\'Libertinus Serif\', Charter, Georgia, serif" stroke-linejoin="round">',
                f'<rect width="100%" height="100%" fill="{PAPER}"/>',
                *self._elements,
                "</svg>",
            ]
        )

    def picture(self, description: str, caption: str = "") -> Picture:
        return Picture(self.svg(description), self.width, round(self.height + MARGIN), unmarked(description), caption)


def stacked(pictures: Sequence[Picture]) -> str:
    """One SVG file with the pictures below one another, each under its caption."""
    canvas = Canvas(max(320, *(picture.width for picture in pictures)))
    for picture in pictures:
        canvas.lines(picture.caption, bold=True)
        canvas.nest(picture)
    return canvas.svg(" ".join(picture.description for picture in pictures)) + "\n"
