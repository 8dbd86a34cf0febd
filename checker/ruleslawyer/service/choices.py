"""What a front end can offer to set, and to give the odds of."""

from contextlib import suppress
from typing import NamedTuple

from ruleslawyer.boards.board import Board
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import BoardDef, Odds, Outcome, Param, Reading, Table
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import bounds
from ruleslawyer.values.faults import Fault

_MOST_LISTED = 100
_USUAL_SIZE = 3


class Choice(NamedTuple):
    """A name for `--set`. Without `values`, there are too many to list, or they depend on other settings."""

    name: str
    values: list[str]
    usual: str
    is_reading: bool = False


def choices(scenario: Scenario) -> list[Choice]:
    """The params and sizes, the board, and the readings that no ruling settles."""
    found: dict[str, Choice] = {}
    for param in scenario.all(Param):
        values = _values(param.type, scenario)
        usual = str(_USUAL_SIZE) if param.size_of and str(_USUAL_SIZE) in values else values[0] if values else ""
        found[param.name] = Choice(param.name, values, usual)
    written = [each.name for each in scenario.all(BoardDef) if isinstance(each.board, Board)]
    if written and len(scenario.all(BoardDef)) > 1:
        found["board"] = Choice("board", written, written[0])
    for reading in scenario.all(Reading):
        if reading.settled is None:
            found[reading.name] = Choice(reading.name, [*reading.type.members], reading.type.members[0], True)
    return list(found.values())


def rolls_of(scenario: Scenario) -> list[str]:
    """The names that have odds of their own."""
    return [x.name for x in scenario.written if isinstance(x, Odds) or (isinstance(x, Table) and x.rolls)]


def players_of(scenario: Scenario) -> list[str]:
    """Those that have names."""
    return list(scenario.players.members) if isinstance(scenario.players, ty.EnumType) else []


def has_results(scenario: Scenario) -> bool:
    return bool(scenario.all(Outcome))


def _values(type_: ty.Type, scenario: Scenario) -> list[str]:
    if isinstance(type_, ty.EnumType):
        return list(type_.members)
    if isinstance(type_, ty.RangeType):
        with suppress(Fault, KeyError):
            low, high = bounds(type_, Configuration(scenario).frame())
            if isinstance(low, int) and isinstance(high, int) and high - low < _MOST_LISTED:
                return [str(number) for number in range(low, high + 1)]
    return ["false", "true"] if type_ == ty.BOOL else []
