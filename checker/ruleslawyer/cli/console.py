"""Where commands print."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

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
def progress_line() -> Iterator[Callable[[str], None] | None]:
    """Shows how far long work has got, where standard error is a terminal. Quick work shows nothing."""
    if not sys.stderr.isatty() or (screen := console(stderr=True)).is_dumb_terminal:
        yield None
        return
    from rich.live import Live
    from rich.text import Text

    from ruleslawyer.reports.text import printable

    # It is refreshed by hand, since a thread of its own would not survive the fork of a worker.
    line = Live(console=screen, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False)
    next_showing = time.monotonic() + 0.7

    def show(text: str) -> None:
        nonlocal next_showing
        if time.monotonic() > next_showing:
            next_showing = time.monotonic() + 0.1
            line.start()
            line.update(Text(printable(" ".join(text.split())), "dim", no_wrap=True, overflow="ellipsis"), refresh=True)

    try:
        yield show
    finally:
        line.stop()
