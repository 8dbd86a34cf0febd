"""Odds as bars."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ruleslawyer.english import capitalized, counted, spoken
from ruleslawyer.reports.odds_json import game_odds_json, roll_odds_json
from ruleslawyer.service.loading import load
from ruleslawyer.service.odds import game_odds, load_or_dice, roll_odds
from ruleslawyer.service.play import play_many
from ruleslawyer.studio.asking import Asked, Tell, Told

_GAMES, _MOST_MOVES, _MOST_CHARTS, _LONGEST_FRACTION = (20, 200, 1_000), 10_000, 60, 13


def odds(asked: Asked, tell: Tell, progress: Callable[[str], None]) -> Told:
    """Of a roll, of the results of a game, or of ever larger samples of games."""
    workspace, kind = asked.workspace(), asked.details["kind"]
    if kind == "roll":
        expression = str(asked.details["of"])
        rolled = roll_odds(workspace, load_or_dice(workspace, asked.path), expression, progress)
        return _of_roll(roll_odds_json(rolled), expression)
    loaded = load(workspace, asked.path)
    if kind == "exact":
        return _of_game(game_odds_json(game_odds(workspace, loaded, progress)))
    for games in _GAMES:
        tally = play_many(loaded, games, 1, _MOST_MOVES, progress)
        bars = [
            {"label": _result(key), "share": share, "range": [low, high]}
            for key, (won, share, low, high) in tally.shares.items()
            if won or key in tally.players
        ]
        note = f"A sample of {counted(tally.games, 'game')} of random play. The thin lines are 95% intervals."
        note += " Points were picked from a few likely ones, not evenly." * loaded.scenario.chooses_points
        note += f" Games that had not ended count as no result: {tally.unfinished:,}." * bool(tally.unfinished)
        tell({"charts": [{"title": "Who wins", "bars": bars}], "note": note})
    return {}


def _result(key: str) -> str:
    return {"draw": "Draw", "none": "No result"}.get(key, f"{'Player ' * key.isdigit()}{capitalized(key)} wins")


def _bar(label: str, chance: str) -> Told:
    return {"label": label, "share": float(Fraction(chance)), "exact": chance * (len(chance) <= _LONGEST_FRACTION)}


def _of_roll(data: Any, expression: str) -> Told:
    cases, charts = data.get("grid", [data]), []
    title = capitalized(spoken(expression)) if expression.isidentifier() else expression
    for case in cases[:_MOST_CHARTS]:
        given = [f"{name} {value}" for name, value in case.get("arguments", {}).items()]
        mean = [f"average {float(Fraction(case['mean'])):.4g}"] if "mean" in case else []
        bars = [_bar(value, chance) for value, chance in case["distribution"].items()]
        bars += [_bar(f"fault: {fault['code']}", fault["chance"]) for fault in case.get("faults", ())]
        charts.append({"title": ", ".join([title, *given, *mean]), "bars": bars})
    more = f" These are the first {_MOST_CHARTS} of {len(cases):,} cases." * (len(cases) > _MOST_CHARTS)
    return {"charts": charts, "note": f"Worked out, not sampled.{more}"}


def _of_game(data: Any) -> Told:
    results = data["results"]
    random = [
        {**_bar(_result(key), each["random"]), "range": [float(Fraction(each[end])) for end in ("low", "high")]}
        for key, each in results.items()
    ]
    best = [_bar(_result(key), each["best"]) for key, each in results.items() if "best" in each]
    charts = [
        {"title": "With random play", "bars": random},
        *[{"title": "What each can make sure of", "bars": best}] * bool(best),
    ]
    note = f"Worked out over {counted(data['states'], 'state')}. The thin lines span all ways to play."
    return {"charts": charts, "note": note}
