"""One usual answer to a finding."""

from collections.abc import Sequence
from typing import NamedTuple

from ruleslawyer.fixes.written import Block


class Answer(NamedTuple):
    """Of the answers with one title, only the first that works is offered."""

    title: str
    """A sentence for players."""
    body: Sequence[Block]
    is_sure: bool = False
    """By its form it ends the finding, so it is offered even if the game is too large for its trial to finish."""


class NoSuchForm(Exception):
    """The finding does not point at the kind of line that these answers are for."""
