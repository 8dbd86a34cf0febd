"""Which steps of a game with pieces or a sequence of play need somebody to decide."""

from collections.abc import Sequence

from ruleslawyer.core.flow import COUNTER
from ruleslawyer.explain.beats import kept, point_of
from ruleslawyer.interpreter.configuration import StateValues
from ruleslawyer.interpreter.game import Game, LegalMove
from ruleslawyer.values.faults import Fault

_MOST_STEPS_TRIED = 400


def is_decision(options: Sequence[LegalMove], game: Game, state: StateValues) -> bool:
    """A player, the host or an open choice has a say. An order is chance's, unless it is seen to matter."""
    if not options or game.world.scenario.flow is None:
        return bool(options)
    move = options[0].move
    if move.role == "order" and len(options) > 1:
        return _order_matters(options, game, state)
    return move.role != "draw" and (move.kind != "rule" or len(options) > 1)


def _order_matters(options: Sequence[LegalMove], game: Game, state: StateValues) -> bool:
    """Tries the first order against the last. It only spares players idle questions: `check` is the judge."""
    point, left = point_of(state, game.world), _MOST_STEPS_TRIED
    ends: list[set[StateValues | Fault]] = []
    for pick in (0, -1):
        seen: set[StateValues] = set()
        reached: set[StateValues | Fault] = set()
        frontier = [(options[pick], state)]
        while frontier and left > 0:
            left -= 1
            for after in game.branches(*frontier.pop()):
                if isinstance(after, Fault) or (point and kept(COUNTER, after, game.world) == point.rejoins):
                    reached.add(after)
                elif after not in seen:
                    seen.add(after)
                    following = game.turn(after).options
                    is_order = following and following[0].move.role == "order"
                    frontier += [(option, after) for option in ([following[pick]] if is_order else following)]
        ends.append(reached)
    return left > 0 and ends[0] != ends[1]
