"""The odds of the whole game, before and after."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from ruleslawyer.core.declarations import Declaration, Outcome
from ruleslawyer.core.reads import play_reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.changes import Change, Contrast
from ruleslawyer.diff.versions import Versions
from ruleslawyer.diff.words import how_often, sentence, settings_values, settings_words
from ruleslawyer.english import counted, listed
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.verdicts import Figure, Manner
from ruleslawyer.explain.seen import players_text, seen_text
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.limits import GaveUp, OverLimit

if TYPE_CHECKING:
    from ruleslawyer.search.odds.game import GameOdds

_MOST_GAMES = 8
_STATES_A_SOLVED_STATE = 25
"""Working out the odds from one state costs about as much as searching this many."""
_DEARER_WITH_PIECES = 10
_MANNERS = {"random": "with random play", "best": "with best play", "low": "at the least", "high": "at the most"}


def odds_changes(versions: Versions, telling: Sequence[Both[Configuration]]) -> tuple[list[Change], list[str]]:
    """The change, if there is one, and remarks. Games like those in which a difference has shown go first."""
    if not all(scenario.all(Outcome) for scenario in versions.scenarios):
        return [], []
    from ruleslawyer.reports.odds_json import largest_error
    from ruleslawyer.search.odds.game import game_odds

    contrasts: list[Contrast] = []
    pairs: list[Both[Configuration]] = []
    solved, room, reason = 0, max(1, versions.options.max_states // _STATES_A_SOLVED_STATE), ""
    if any(own.flow and own.flow.pieces for own in versions.scenarios):
        room = max(1, room // _DEARER_WITH_PIECES)
    error = Fraction(0)
    try:
        needed = versions.reads(each(_read_in_play, versions.scenarios))
        pairs = sorted(versions.closed_worlds(needed, own_boards=True), key=lambda pair: not _is_among(pair, telling))
        for pair in pairs[:_MOST_GAMES]:
            odds = Both(game_odds(pair.old, room), game_odds(pair.new, room))
            contrasts += _contrasts(odds)
            error = max(error, largest_error(odds.old) + largest_error(odds.new))
            solved, room = solved + 1, room - max(odds.old.states, odds.new.states)
            if room < 1:
                break
    except (GaveUp, OverLimit):
        reason = "`ruleslawyer odds` may give them for one choice of params and board."
    notes, margin = [], _margin(error)
    if not solved:
        notes.append(f"The odds of the whole game were not compared. {reason}".strip())
    elif solved < len(pairs):
        found = "compared" if contrasts else f"found to be as they were{margin}"
        ways = f"{solved} of {counted(len(pairs), 'way')} to pick its params, readings and board"
        notes.append(f"The odds of the game were {found} for {ways}. --set picks another.")
    elif not contrasts:
        notes.append(f"The chance of each result of the game is as it was{margin}.")
    if not contrasts:
        return [], notes
    span, is_partial = versions.scenarios.new.span, solved < len(pairs)
    return [Change("game", contrasts[0].text, span, "odds", cases=tuple(contrasts), more_cases=is_partial)], notes


def _read_in_play(scenario: Scenario) -> list[Declaration]:
    return [scenario.by_name[name] for name in play_reads(scenario).names if name in scenario.by_name]


def _margin(error: Fraction) -> str:
    """Figures that are not exact can hide a change as large as their errors."""
    if not error:
        return ""
    bound = next(
        step for step in ("0.0001", "0.01", "1", "10", "100") if 100 * min(error, Fraction(1)) <= Fraction(step)
    )
    return f" (to within {bound}%)"


def _is_among(pair: Both[Configuration], telling: Sequence[Both[Configuration]]) -> bool:
    return any(settings_values(pair).items() <= settings_values(other).items() for other in telling)


def _contrasts(odds: "Both[GameOdds]") -> Iterator[Contrast]:
    from ruleslawyer.equivalence.figures import figures

    worlds = each(lambda one: one.world, odds)
    where = [f"on the board {worlds.new.board.name}"] if worlds.new.board else []
    where += [f"when {listed(words)}"] if (words := settings_words(worlds)) else []
    values = settings_values(worlds) | ({"board": worlds.new.board.name} if worlds.new.board else {})
    has_choices = bool(odds.old.deciders or odds.new.deciders)
    for figure in figures(odds):
        circumstances = " ".join([_MANNERS[figure.play]] * has_choices + where)
        text = sentence(circumstances, f"{_happens(figure)} {how_often(figure.chances.new, figure.chances.old)}")
        about: dict[str, Json] = {"result": _key(figure.result), "play": figure.play}
        yield Contrast(text, values | about, *each(_json, figure.chances, figure.are_exact))


def _key(result: Manner | None) -> str:
    return "none" if result is None else "+".join(sorted(map(seen_text, result.players))) or "draw"


def _happens(figure: Figure) -> str:
    if figure.result is None or figure.result.kind == "draw":
        return "the game is now drawn" if figure.result else "the game now has no clear result"
    if len(figure.result.players) > 1:
        return f"{players_text(figure.result)} now win together"
    return f"{_key(figure.result)} {'can now force a win' if figure.play == 'best' else 'now wins'}"


def _json(chance: Fraction, is_exact: bool) -> Json:
    return str(chance) if is_exact else f"{float(chance):.10f}?"
