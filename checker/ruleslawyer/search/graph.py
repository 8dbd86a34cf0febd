"""All the states of a game, and the moves between them, in compact arrays."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import record

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Ints: TypeAlias = "NDArray[np.signedinteger[Any]]"
Flags: TypeAlias = "NDArray[np.bool_]"

ANYONE, EVENT, RULE = -1, -2, -3
"""The owners of choices that are no one player's."""
DRAW, NO_RESULT, TWO_RESULTS, FAULTY, GOES_ON = -1, -2, -3, -4, -5
"""The results of states that are no player's win. `FAULTY` is for a state in which an outcome meets a fault."""
NOWHERE = -1
"""Stands for a state where a branch, or the first state of a start, meets a fault."""


MOST_SHARERS = 30


def shared_win(winners: int, players: int) -> int:
    """The result of a win together. `winners` has a bit for the position of each."""
    if players > MOST_SHARERS:
        raise GaveUp(f"A win together can be followed for up to {MOST_SHARERS} players.")
    return players + winners


@record
class StateGraph:
    """States have choices, and choices have branches. Each of the three is numbered from 0.

    A state is the values of the state variables together with the setup variables of its start, so two different
    starts share no state. States are numbered breadth first, from all the starts at once. A choice is one of
    `Turn.options`, in that order: either all of a state's choices are rules, or none is. Play has stopped in exactly
    the states that have no choices. Every choice has at least one branch. Its branches lead to different states
    (though several may lead `NOWHERE`), and their chances are above 0 and add up to 1.

    A player is given as a position in `players`, never as the value itself.
    """

    players: tuple[int, ...]
    """The values of `Player`, in order."""
    first_states: Ints
    """For each start, in the order given: its first state, or `NOWHERE`."""
    results: Ints
    """For each state: the winner, a `shared_win`, `DRAW`, `NO_RESULT`, `TWO_RESULTS`, `FAULTY` or `GOES_ON`."""
    choice_starts: Ints
    """The choices of state `s` are `choice_starts[s]` up to, but not including, `choice_starts[s + 1]`."""
    owners: Ints
    """For each choice: a player, `ANYONE`, `EVENT` or `RULE`. An action whose `when` or `by` meets a fault is
    `ANYONE`'s, and has one branch, to `NOWHERE`."""
    branch_starts: Ints
    """The branches of choice `c` are `branch_starts[c]` up to, but not including, `branch_starts[c + 1]`."""
    targets: Ints
    """For each branch: the state that it leads to, or `NOWHERE`."""
    chance_ids: Ints
    """For each branch: its probability, as a position in `chances`."""
    chances: tuple[Fraction, ...]
    """Different probabilities. The first is always 1."""

    @property
    def states(self) -> int:
        return len(self.results)
