"""What a terminal shows while work goes on."""

import re
from collections.abc import Sequence

from rich.console import Group
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from ruleslawyer.findings import Finding
from ruleslawyer.reports.text import COLOURS, printable

_BAR_WIDTH = 16


def progress_view(doing: str, found: Sequence[Finding], most_lines: int) -> Group:
    """A bar, where `doing` begins with a count such as "[3/14]", and the latest findings a line each."""
    top = Table.grid(padding=(0, 1))
    if count := re.match(r"\[(\d+)/(\d+)\]", doing):
        top.add_column(min_width=_BAR_WIDTH)
        top.add_row(ProgressBar(int(count[2]), int(count[1]), _BAR_WIDTH), _line("", "", doing, "dim"))
    else:
        top.add_row(_line("", "", doing, "dim"))
    latest = found[-max(1, most_lines) :]
    lines = (_line(f"{f.severity}[{f.code}]: ", COLOURS[f.severity], f.question or f.message) for f in latest)
    return Group(top, *lines)


def _line(lead: str, colour: str, words: str, style: str = "") -> Text:
    return Text.assemble((lead, colour), (printable(" ".join(words.split())), style), no_wrap=True, overflow="ellipsis")
