"""One usual answer to a finding."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ruleslawyer.fixes.cited import Sentence
from ruleslawyer.fixes.written import Block


class Edit(NamedTuple):
    """What is added to the scenario's text, in players' words. It names nothing that only the model has."""

    words: str
    after: Sequence[Sentence] = ()
    """The sentences that it speaks of, where they are not those behind the finding."""
    is_row: bool = False


class Answer(NamedTuple):
    """Of the answers with one title, only the first that works is offered."""

    title: str
    """A sentence for the writer, who knows the model."""
    body: Sequence[Block]
    edits: Sequence[Edit]
    is_sure: bool = False
    """By its form it ends the finding, so it is offered even if the game is too large for its trial to finish."""
    kind: Literal["answer", "house_rule", None] = None
    """Otherwise it is an erratum."""
    is_doubtful: bool = False
    """It may only move the finding to another line, so it is offered only if its trial can cover every game."""


class NoSuchForm(Exception):
    """The finding does not point at the kind of line that these answers are for."""
