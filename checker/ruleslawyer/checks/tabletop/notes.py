"""What one look at play has learnt, and the work that is left. Both can pass between processes."""

from typing import Literal, NamedTuple

from ruleslawyer.evidence.example import Named
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.questions import Goal
from ruleslawyer.nodes import record


class Found(NamedTuple):
    goal: Goal
    finding: Finding
    size: tuple[int, ...]
    """Of two for one goal, the smaller is shown."""
    is_least: bool
    """A whole search met it, so no later one can do better."""


@record
class Notes:
    found: tuple[Found, ...] = ()
    seen: frozenset[Goal] = frozenset()
    """What should be possible, and is."""
    proved: frozenset[Goal] = frozenset()
    """What the solver has ruled out at every size. The subject `*` stands for all of that kind."""
    sizes: tuple[Named, ...] = ()
    """Those at which every game was searched, the smallest first."""
    chose_a_point: bool = False
    """A whole search tried only a sample of points, so it proves nothing."""
    is_whole: bool = False
    """Every size is among them."""
    is_sampled: bool = False
    """Some boards are generated."""
    left_an_order_open: bool = False
    games: int = 0
    """Played at full size."""
    obstacle: str = ""
    """A sentence on what stopped the work before its budget did."""
    is_out_of_time: bool = False


class Later(NamedTuple):
    """Work that the first look leaves. None of it depends on any other."""

    work: Literal["games", "ladder", "proofs"]
    number: int
    first: Notes
