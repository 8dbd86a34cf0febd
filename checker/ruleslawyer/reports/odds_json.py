"""Odds as JSON. The keys are a contract with users' scripts."""

from fractions import Fraction
from typing import TYPE_CHECKING

from ruleslawyer.core.types import NUMBER, Value
from ruleslawyer.english import capitalized
from ruleslawyer.findings import Json
from ruleslawyer.interpreter.names import result_key
from ruleslawyer.interpreter.values import show, to_json, variables_json
from ruleslawyer.search.odds.rolls import Distribution, RollOdds

if TYPE_CHECKING:
    from ruleslawyer.search.odds.game import GameOdds, OneFigure
    from ruleslawyer.search.odds.reach import Figure

_MOST_PLACES = 12


def value_key(value: Value, odds: RollOdds) -> str:
    """`true`, `21/2`, `none`, a name, or a text without its quotation marks."""
    plain = to_json(value, odds.type, odds.world)
    return plain if isinstance(plain, str) else show(value, odds.type, odds.world)


def _case_json(case: Distribution, odds: RollOdds) -> dict[str, Json]:
    data: dict[str, Json] = {
        "distribution": {value_key(value, odds): str(chance) for value, chance in case.chances.items()}
    }
    if case.mean is not None:
        data["mean"] = to_json(case.mean, NUMBER, odds.world)
    if case.mishaps:
        data["faults"] = [
            {"code": finding.code, "subject": finding.subject, "message": finding.message, "chance": str(chance)}
            for finding, chance in case.mishaps
        ]
    return data


def roll_odds_json(odds: RollOdds) -> dict[str, Json]:
    if not odds.parameters:
        return _case_json(odds.cases[0], odds)
    grid: list[Json] = []
    for case in odds.cases:
        arguments = variables_json(dict(zip(odds.parameters, case.arguments, strict=True)), odds.world)
        grid.append({"arguments": arguments, **_case_json(case, odds)})
    return {"grid": grid}


def places_for(error: Fraction) -> int:
    """The most decimal places at which a figure with this error, once rounded, is out by at most 1 in the last."""
    return next((places for places in range(_MOST_PLACES, 0, -1) if 2 * error * 10**places <= 1), 0)


def decimal(number: Fraction, places: int) -> str:
    whole, rest = divmod(round(number * 10**places), 10**places)
    return f"{whole}.{rest:0{places}}" if places else str(whole)


def largest_error(odds: "GameOdds") -> Fraction:
    return max(figure.error for figures in odds.results.values() for figure in figures if figure)


def game_odds_json(odds: "GameOdds") -> dict[str, Json]:
    error = largest_error(odds)
    data: dict[str, Json] = {
        "results": {
            result_key(result, odds.world): {name: _chance(f, error) for name, f in figures._asdict().items() if f}
            for result, figures in odds.results.items()
        },
        "states": odds.states,
        "moves": None,
    }
    if odds.no_best:
        data["best_left_out"] = f"{capitalized(odds.no_best)}."
    if odds.moves and not odds.moves.error:
        data["moves"] = to_json(odds.moves.value, NUMBER, odds.world)
    elif odds.moves and odds.moves.error < Fraction(1, 2):
        data["moves"] = decimal(odds.moves.value, places_for(odds.moves.error))
    return data | _error_json(error)


def one_figure_json(odds: "OneFigure") -> dict[str, Json]:
    error = max((figure.error for figure in odds.results.values()), default=Fraction(0))
    results: Json = {
        result_key(result, odds.world): {odds.name: _chance(f, error)} for result, f in odds.results.items()
    }
    return {"results": results, "states": odds.states, **_error_json(error)}


def _chance(figure: "Figure", error: Fraction) -> str:
    return decimal(figure.value, places_for(error)) if figure.error else str(figure.value)


def _error_json(error: Fraction) -> dict[str, Json]:
    return {"error": decimal(Fraction(1, 10 ** places_for(error)), places_for(error))} if error else {}
