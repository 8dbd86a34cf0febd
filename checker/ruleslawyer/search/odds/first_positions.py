"""How things can stand when play begins, where setups move pieces. Every choice is made at random."""

from collections import defaultdict
from fractions import Fraction

from ruleslawyer import clock
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import Game
from ruleslawyer.limits import GaveUp
from ruleslawyer.values.faults import Fault, or_fault

_STATES_A_POSITION = 25
"""A position here costs about as much as this many states of a search."""


def first_positions(game: Game, max_states: int) -> dict[StateValues | Fault, Fraction]:
    flow, room = game.world.scenario.flow, max_states // _STATES_A_POSITION
    pending: dict[StateValues | Fault, Fraction] = {or_fault(game.first_state): Fraction(1)}
    found: dict[StateValues | Fault, Fraction] = defaultdict(Fraction)
    while pending:
        following: dict[StateValues | Fault, Fraction] = defaultdict(Fraction)
        for state, chance in pending.items():
            if (
                flow is None
                or isinstance(state, Fault)
                or flow.points[state[layout(game.world)[COUNTER, ()]]].stage != "setup"
            ):
                found[state] += chance
                continue
            clock.tick()
            options = game.turn(state).options
            if (room := room - len(options)) < 0:
                raise GaveUp("The setups can go too many ways to list. Pin sizes with --set, or raise --max-states.")
            for option in options:
                for after, share in game.branches(option, state).chances().items():
                    following[after] += chance * share / len(options)
        pending = following
    return found
