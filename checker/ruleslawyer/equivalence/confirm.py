"""Holding a divergence in play against the interpreter, whatever has found it."""

from ruleslawyer.equivalence.positions import Position, begin, meet, standings
from ruleslawyer.equivalence.seen import each
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.equivalence.sides import sides_of
from ruleslawyer.equivalence.verdicts import Begins, Call, Divergence, Effect, Offer, Results, Standing
from ruleslawyer.interpreter.replay import replay_play
from ruleslawyer.limits import DEFAULT_MAX_STATES
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import DoesNotReplay, Fault


def confirmed(divergence: Divergence) -> Divergence:
    """Raises `DoesNotReplay` unless both cases replay, and the sides then differ as it says."""
    cases, difference = divergence.cases, divergence.difference
    if cases.old.trace is None or not isinstance(difference, Begins | Standing | Offer | Effect | Results):
        return divergence
    replays = each(lambda case, own: replay_play(case.world, own, case.choices, case.trace), cases, divergence.setups)
    sides = sides_of(each(lambda case: case.world, cases), may_compile=False)
    games = each(lambda side, replay: SeenGame(side, replay.game.choices), sides, replays)
    ends, budget = each(lambda replay: replay.end, replays), Budget(DEFAULT_MAX_STATES)
    position = Position(games, each(lambda end: () if isinstance(end, Fault) else end, ends))
    match difference:
        case Results(endings):
            shows = (
                each(lambda own, end: own.side.ending(end if isinstance(end, Fault) else own.turn(end)), games, ends)
                == endings
            )
        case Standing():
            shows = difference in standings(games, position.states)
        case Begins() | Effect(call=None):
            shows = bool(begin(games, budget).differences)
        case Offer():
            again = meet(position, budget, pick=lambda _: []).differences
            shows = any(isinstance(offer, Offer) and offer.endings == difference.endings for offer in again)
        case Effect(call=Call() as call, odds=odds):
            made = games.new.entries(position.states.new)[call].source
            again = meet(position, budget, pick=lambda moves: [own for own in moves if own == made]).differences
            shows = any(isinstance(effect, Effect) and effect.odds == odds for effect in again)
    if not shows:
        raise DoesNotReplay("Play is the same on both sides of the case that was proposed.")
    return divergence
