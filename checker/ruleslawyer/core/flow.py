"""What the state and the moves of a lowered game stand for, so that engines can be quick and reports can be plain."""

from dataclasses import field
from typing import Literal

from ruleslawyer.core.types import PlaceType, Run
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span

COUNTER = "#point"
"""The state that says at which point of the flow play stands."""
ROUND, ACTIVE = "#round", "#active"
"""The states behind `round` and `active`. A game that has no use for one does not have it."""


@record
class FlowPoint:
    """Somewhere that play can stand between two moves of the core."""

    owner: str
    """The writer's declaration that is under way, or `play`."""
    span: Span = field(repr=False)
    stage: Literal["setup", "play", "ending", "over"]
    settled: bool = False
    """No move is half done, so claims are judged here."""
    waits: bool = False
    """The writer's own actions, events and plain rules happen here."""
    phase: str | None = None
    """The phase or step that it lies in. A pause inside an action has none, since phases share their actions."""
    begins: Literal["round", "turn"] | None = None
    """What play has just begun, on coming here."""
    completes: str | None = None
    """The setup that has just been completed, on coming here."""
    rejoins: int | None = None
    """For `order` moves: the point at which all the orders have been run through."""


@record
class PieceRun:
    """Pieces of one kind and owner. They are interchangeable: any renaming among them gives the same game."""

    kind: str
    family: str
    """The declaration: `Terrain` for the sort `Wood`."""
    owner: int | None
    run: Run


@record
class Flow:
    points: tuple[FlowPoint, ...]
    pieces: tuple[PieceRun, ...]
    areas: PlaceType
    piles: PlaceType
    aside: int
    removed: int
    has_sequence: bool
    """Whether the file has `play:`."""
    field: int | None = None
    """The place of the pieces that stand at points. Each has its point in the state that is labelled `point`."""

    def run_of(self, piece: int) -> PieceRun:
        return next(each for each in self.pieces if each.run.first <= piece < each.run.first + each.run.most)


def figure_name(family: str) -> str:
    """Of the def that gives what a piece of the family covers of the field, for drawings."""
    return f"{family}#figure"
