"""The completed setups that play begins from."""

from collections.abc import Sequence

from ruleslawyer import clock
from ruleslawyer.core.declarations import Setup
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget

_STATES_FOR_A_START = 50
"""A start takes about as long to list as this many states take to search."""
_FEWEST_STARTS = 1_000
_TRIES_FOR_A_START = 10


def listed_starts(world: Configuration, setups: Sequence[Setup], max_states: int) -> tuple[list[Choices], str]:
    """With a sentence on how far the listing got, if there may be more."""
    most = min(max_states, max(_FEWEST_STARTS, max_states // _STATES_FOR_A_START))
    found: list[Choices] = []
    try:
        for choices in starts(world, setups, Budget(max(most, _FEWEST_STARTS) * _TRIES_FOR_A_START).spend):
            if len(found) == most:
                return found, f"Play was followed from only the first {most:,} setups. --max-states raises the limit."
            found.append(choices)
    except clock.OutOfTime:
        raise
    except GaveUp as reason:
        return found, f"Not every setup could be listed. {reason}"
    return found, ""
