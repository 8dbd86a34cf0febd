"""Games that go only as far as the setups, in which everyone leaves the next as little room as they can."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.search.compiled.game import rolls_of
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.search.tabletop.temper import Temper
from ruleslawyer.values.faults import Fault

_TRIES = (1, 4, 8)
_MOST_STEPS_TO_A_CHOICE = 12
_POINTS = 3


def play_setups(
    state: StateValues, trail: Trail, lookout: Lookout, budget: Budget, random: Random, most_steps: int
) -> tuple[StateValues, Trail] | None:
    """Gives where play begins, if it gets there."""
    game, temper, tries = trail.game, Temper(random, None, 0), random.choice(_TRIES)
    is_crowding = tries == 1
    while game.point(state).stage == "setup":
        game.spend(100)
        lookout.at_state(state, trail)
        if not (options := _options(game, state, random)) or trail.length > most_steps or budget.is_spent:
            return None
        options = _crowding(options) if is_crowding else options
        tried = [(option, *game.step(option, state, temper.roll)) for option in _some(options, tries, random)]
        for option, after, picked in tried:
            if isinstance(after, Fault):
                lookout.at_fault(after, trail.then(option, rolls_of(picked)))
        sound = [(option, after, picked) for option, after, picked in tried if not isinstance(after, Fault)]
        if not sound:
            return None
        rooms = [_room(game, after, temper, random) if sound[1:] else () for _, after, _ in sound]
        option, state, picked = sound[rooms.index(min(rooms))]
        trail = trail.then(option, rolls_of(picked))
    lookout.at_state(state, trail)
    return state, trail


def _crowding(options: Sequence[LegalMove]) -> list[LegalMove]:
    """Those in which another piece takes a place from the one that has the fewest, or else all."""
    places: dict[object, set[object]] = {}
    for option in options:
        places.setdefault(option.arguments[:-1], set()).update(option.arguments[-1:])
    fewest = min(places.values(), key=len)
    others = (option for option in options if len(places[option.arguments[:-1]]) > len(fewest))
    return [option for option in others if option.arguments[-1] in fewest] or list(options)


def _some(options: Sequence[LegalMove], count: int, random: Random) -> list[LegalMove]:
    return random.sample(options, min(count, len(options)))


def _options(game: FlowGame, state: StateValues, random: Random) -> list[LegalMove]:
    agenda, options = game.agenda(state), list[LegalMove]()
    for moves in (agenda.rules, agenda.free_moves):
        for move in () if options else moves:
            is_listed = not move.takes_points
            options += (
                game.options_of(move, state) if is_listed else game.point_move(move, state).at_random(_POINTS, random)
            )
    return options


def _room(game: FlowGame, state: StateValues, temper: Temper, random: Random) -> tuple[float, ...]:
    """At the next choice: how many pieces can be placed, and the fewest options that one of them has."""
    for _step in range(_MOST_STEPS_TO_A_CHOICE):
        if game.point(state).stage != "setup" or not (options := _options(game, state, random)):
            break
        if options[0].move.role in ("choice", "open"):
            each = Counter(option.arguments[:-1] for option in options)
            return len(each), min(each.values())
        after, _ = game.step(options[0], state, temper.roll)
        if isinstance(after, Fault):
            return (0,)
        state = after
    return (math.inf,)
