"""The odds of a game's results, for a person."""

from fractions import Fraction

from rich.console import Console

from ruleslawyer.core.declarations import Outcome
from ruleslawyer.english import counted, listed
from ruleslawyer.explain.witness import settings_story
from ruleslawyer.reports.figures import percent, print_table, result_label, rounded, say, short_fraction
from ruleslawyer.reports.odds_json import decimal, largest_error, places_for
from ruleslawyer.search.odds.game import GameOdds, OneFigure
from ruleslawyer.search.odds.reach import NEVER, Figure

_DECIDERS = {"players": "players' choices", "events": "events", "nobody": "choices that the rules give to nobody"}
_HEADINGS = {"random": "random play", "best": "best play", "low": "lowest", "high": "highest"}
_LONGEST_BESIDE = 7


def _cell(figure: Figure | None) -> list[str]:
    if figure is None:
        return ["", ""]
    exact = "" if figure.error or figure.value.denominator == 1 else short_fraction(figure.value)
    return [percent(figure.value), f"({exact})" if 0 < len(exact) <= _LONGEST_BESIDE else ""]


def _print_heading(odds: GameOdds | OneFigure, console: Console) -> None:
    world = odds.world
    say(console, f"{world.scenario.title or world.scenario.span.source.name}: {counted(odds.states, 'state')}", "bold")
    for line in [*settings_story(world), *([f"The board is {world.board.name}."] if world.board else [])]:
        say(console, line)
    console.print()


def print_one_figure(odds: OneFigure, console: Console) -> None:
    _print_heading(odds, console)
    shown = {name: figure for name, figure in odds.results.items() if isinstance(name, int) or figure != NEVER}
    rows = [[result_label(name, odds.world), *_cell(figure)] for name, figure in shown.items()]
    print_table(console, [["result", _HEADINGS[odds.name], ""], *rows], "<><")
    for remark in _roughness(max((figure.error for figure in shown.values()), default=Fraction(0))):
        console.print()
        say(console, remark)


def print_game_odds(odds: GameOdds, console: Console) -> None:
    world = odds.world
    _print_heading(odds, console)
    shown = {name: row for name, row in odds.results.items() if isinstance(name, int) or row.high != NEVER}
    varies = any(row.low != row.high for row in shown.values())
    columns = _HEADINGS if varies else {"random": "chance"}
    rows = [["result", *(cell for heading in columns.values() for cell in (heading, ""))]]
    for name, row in shown.items():
        rows.append([result_label(name, world), *(cell for key in columns for cell in _cell(getattr(row, key)))])
    print_table(console, rows, "<" + "><" * len(columns))
    console.print()
    for remark in [_length(odds), *(_legend(odds) if varies else []), *_cautions(odds, varies)]:
        say(console, remark)


def _length(odds: GameOdds) -> str:
    subject = "With random play, a game" if odds.deciders else "A game"
    if not odds.always_stops:
        return f"{subject} may never end."
    if odds.moves is None or odds.moves.error >= Fraction(1, 2):
        return f"{subject} lasts too long for its mean length to be worked out."
    mean = rounded(odds.moves.value)
    return f"{subject} lasts {mean} {'move' if mean == '1' else 'moves'} on average."


def _legend(odds: GameOdds) -> list[str]:
    causes = listed(words for kind, words in _DECIDERS.items() if kind in odds.deciders)
    seeing = (
        "mixing their choices, when each sees only what they may"
        if odds.world.scenario.secrets
        else "if nothing is hidden"
    )
    lines = [
        "",
        "Random play: each legal move is equally likely.",
        f"Best play: what a player can guarantee against all comers, {seeing}.",
        *([f"Where it is left out, it could not be worked out: {odds.no_best}."] if odds.no_best else []),
        f"Lowest and highest: the extremes, which differ because of {causes}.",
    ]
    if "events" in odds.deciders:
        lines.append("The rules give no odds for events, so random play treats an event like any other move.")
    return lines


def _cautions(odds: GameOdds, varies: bool) -> list[str]:
    is_settled = odds.deciders and not varies and not largest_error(odds)
    lines = ["No choice changes these odds."] if is_settled else []
    if not odds.world.scenario.all(Outcome):
        lines.append("These rules have no `outcome`, so nobody can win.")
    elif odds.results[None].high != NEVER:
        lines.append(
            "No result covers play that never ends, meets a fault, or stops with no result or with two. "
            "`ruleslawyer check` shows how that happens."
        )
    return lines + _roughness(largest_error(odds))


def _roughness(error: Fraction) -> list[str]:
    if not error:
        return []
    places = places_for(error * 100)
    bound = decimal(Fraction(1, 10**places), places) if places else str(int(error * 100) + 1)
    return [f"This game is too large for exact fractions. Each chance was worked out to within {bound}%."]
