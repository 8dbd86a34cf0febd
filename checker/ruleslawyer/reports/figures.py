"""Chances and tables of them, as people read them."""

import textwrap
from collections.abc import Sequence
from fractions import Fraction

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.game import Result
from ruleslawyer.interpreter.names import result_clause
from ruleslawyer.reports.text import printable

_LONGEST_FRACTION = 15
_EIGHTHS = " ▏▎▍▌▋▊▉"
_WIDEST_PROSE = 100


def result_label(result: Result | None, world: Configuration) -> str:
    return result_clause(result, world) if isinstance(result, int | tuple) else result or "no result"


def percent(chance: Fraction | float) -> str:
    """Only what is impossible or certain shows as 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    text = f"{float(chance) * 100:.2f}"
    return {"0.00": "<0.01%", "100.00": ">99.99%"}.get(text, f"{text}%")


def short_fraction(number: Fraction) -> str:
    """Nothing, where it would be too long to take in."""
    is_short = max(abs(number.numerator), number.denominator) < 10**_LONGEST_FRACTION
    return str(number) if is_short and len(str(number)) <= _LONGEST_FRACTION else ""


def rounded(number: Fraction) -> str:
    whole, hundredths = divmod(round(abs(number) * 100), 100)
    return f"{'-' if number < 0 else ''}{whole:,}.{hundredths:02}".rstrip("0").rstrip(".")


def bar(share: Fraction | float, width: int, console: Console) -> str:
    if not console.encoding.startswith("utf"):
        return "#" * round(share * width)
    whole, eighths = divmod(round(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()


def say(console: Console, text: str, style: str = "", indent: int = 0, hang: int = 0) -> None:
    """A paragraph, wrapped. No-break spaces hold words together, and are printed as plain ones."""
    lines = textwrap.wrap(
        printable(text),
        max(20, min(console.width, _WIDEST_PROSE)),
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hang),
        break_long_words=False,
        break_on_hyphens=False,
    )
    console.print(Text("\n".join(lines).replace("\N{NO-BREAK SPACE}", " "), style), soft_wrap=True)


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(cell_len(printable(cell)) for cell in column) for column in zip(*rows, strict=True)]


def print_table(console: Console, rows: Sequence[Sequence[str]], sides: str, *, bars: bool = False) -> None:
    """The first row is the heading. `sides` has `<` or `>` for each column, and empty columns are left out.

    A table that is too wide is printed in parts, each with the first column.
    """
    parts = [list(range(len(sides)))] if bars else _parts(rows[0], column_widths(rows), console.width)
    for number, part in enumerate(parts):
        if number:
            console.print()
        _print_part(console, [[row[at] for at in part] for row in rows], "".join(sides[at] for at in part), bars)


def _parts(headings: Sequence[str], widths: Sequence[int], room: int) -> list[list[int]]:
    """The columns of each. One without a heading stays with the one before it."""
    groups: list[list[int]] = []
    for place in range(1, len(headings)):
        if headings[place] or not groups:
            groups.append([])
        groups[-1].append(place)
    parts = [[0]]
    for group in groups:
        if len(parts[-1]) > 1 and sum(widths[at] + 2 for at in (*parts[-1], *group) if widths[at]) > room:
            parts.append([0])
        parts[-1] += group
    return parts


def _print_part(console: Console, rows: Sequence[Sequence[str]], sides: str, bars: bool) -> None:
    widths = column_widths(rows)
    lines = []
    for number, row in enumerate(rows):
        line = Text(style="" if number else "bold")
        for place, (cell, width, side) in enumerate(zip(map(printable, row), widths, sides, strict=True)):
            padding = " " * (width - cell_len(cell))
            if width:
                is_bar = bars and number and place == len(row) - 1
                line.append("  " + (cell + padding if side == "<" else padding + cell), "cyan" if is_bar else None)
        line.rstrip()
        lines.append(line)
    console.print(Text("\n").join(lines), soft_wrap=True)
