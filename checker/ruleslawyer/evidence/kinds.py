"""One class for each thing that a check can find. `explain` has the words for each."""

from typing import NamedTuple, TypeAlias

from ruleslawyer.core.types import Value
from ruleslawyer.evidence.example import Example, Named, Played
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span


class Stretch(NamedTuple):
    """Values from `low` to `high`. An open end is left out."""

    low: Value
    high: Value
    low_open: bool = False
    high_open: bool = False


@record
class Searched:
    """How far a search went that is no proof."""

    sizes: tuple[Named, ...] = ()
    """The largest games that were searched whole, each as its sizes."""
    games: int = 0
    """How many were played at full size."""
    samples_points: bool = False


@record
class FaultMet:
    """An evaluation stops. `arguments` are those of the table in which it does."""

    example: Example
    code: str
    subject: str
    arguments: Named = ()
    rolls: tuple[int, ...] = ()


@record
class Stopped:
    """Play stops at the end of the trace with no result, or with several."""

    example: Example


@record
class Undecided:
    """Nobody is named to pick among the moves that apply at the end of the trace, and it matters."""

    example: Example


@record
class Unending:
    """`loop` follows the trace and ends in a state seen on the way. It is empty where that takes many moves."""

    example: Example
    code: str
    subject: str
    loop: tuple[Played, ...] = ()


@record
class Watched:
    """The test of a `Watch` holds at the end of the trace, for the example's arguments."""

    example: Example
    watch: str


@record
class NeverHappens:
    """A move or an outcome, by the writer's name."""

    name: str


@record
class NeverSeen:
    name: str
    searched: Searched | None = None


@record
class CannotWin:
    player: str
    """The player's name or number."""


@record
class BrokenClaim:
    example: Example
    claim: str


@record
class ImpossibleClaim:
    claim: str


@record
class VacuousClaim:
    claim: str
    premise: Span


@record
class VacuousAssumption:
    assumption: str
    earlier: tuple[str, ...]


@record
class ImpossibleSetup:
    """`requirements` cannot hold together. Each is its line, and the test in it."""

    example: Example
    setup: str
    requirements: tuple[tuple[Span, Span], ...] = ()
    dead_end: Span | None = None
    """In a setup that acts, the line at which one way through it stops."""


@record
class BlockedSetup:
    """The choice that is due after the example's has no legal value."""

    example: Example


@record
class OpenChoice:
    """Nobody is named to make the example's last choice, which could as well be its `rival`."""

    example: Example


@record
class NoRoute:
    example: Example
    route: str


@record
class DeadRows:
    """Rows by their position, under each combination of the readings that matter."""

    table: str
    cases: tuple[tuple[Named, tuple[int, ...]], ...]


@record
class Unused:
    name: str
    span: Span
    is_printed: bool = False


@record
class UnusedAccepts:
    """`idle` are positions among the ruling's `accept` lines."""

    ruling: str
    idle: tuple[int, ...]


Evidence: TypeAlias = (
    Stopped
    | Undecided
    | Unending
    | Watched
    | NeverHappens
    | NeverSeen
    | CannotWin
    | BrokenClaim
    | ImpossibleClaim
    | VacuousClaim
    | VacuousAssumption
    | ImpossibleSetup
    | BlockedSetup
    | OpenChoice
    | NoRoute
    | DeadRows
    | Unused
    | UnusedAccepts
)
