"""Where commands print."""

import json
import sys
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
