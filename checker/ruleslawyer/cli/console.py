"""Where commands print."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

    from ruleslawyer.findings import Finding

_WIDTH_OF_A_PIPE = 120


def console(*, stderr: bool = False) -> "Console":
    """A console on which users' text stays text: no markup, emoji codes or highlighting."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal and made.width == 80:
        made.width = _WIDTH_OF_A_PIPE
    return made


def print_json(data: object) -> None:
    """In ASCII, so that it reads the same on any console."""
    sys.stdout.write(json.dumps(data, indent=2) + "\n")


def print_utf8(text: str) -> None:
    """For what a program reads, whatever the console's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))


@contextmanager
def progress_line(found: "Sequence[Finding]" = ()) -> Iterator[Callable[[str], None] | None]:
    """Shows how far long work has got, where standard error is a terminal. Quick work shows nothing.

    Under it stands what has been `found` so far, which may grow meanwhile.
    """
    if not sys.stderr.isatty() or (screen := console(stderr=True)).is_dumb_terminal:
        yield None
        return
    from rich.live import Live

    from ruleslawyer.reports.progress import progress_view

    # It is refreshed by hand, since a thread of its own would not survive the fork of a worker.
    area = Live(console=screen, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False)
    next_showing, shown = time.monotonic() + 0.7, 0

    def show(text: str) -> None:
        nonlocal next_showing, shown
        if time.monotonic() > next_showing or (area.is_started and len(found) > shown):
            next_showing, shown = time.monotonic() + 0.1, len(found)
            area.start()
            area.update(progress_view(text, found, screen.height - 2), refresh=True)

    try:
        yield show
    finally:
        area.stop()
