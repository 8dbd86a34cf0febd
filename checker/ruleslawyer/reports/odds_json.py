"""Odds as JSON. The keys are a contract with users' scripts."""

from ruleslawyer.findings import Json
from ruleslawyer.model.types import NUMBER, Value
from ruleslawyer.runtime.values import show, to_json, variables_json
from ruleslawyer.search.odds.rolls import Distribution, RollOdds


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
    return {
        "grid": [
            {"arguments": variables_json(dict(zip(odds.parameters, case.arguments, strict=True)), odds.world)}
            | _case_json(case, odds)
            for case in odds.cases
        ]
    }
