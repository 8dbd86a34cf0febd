"""The library. What it gives is plain: names, and values as they stand in JSON reports."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ruleslawyer import clock, limits
from ruleslawyer.core.declarations import Setup
from ruleslawyer.findings import Finding, Json, Refusal, Report
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.dice import scripted
from ruleslawyer.interpreter.faults import DoesNotReplay
from ruleslawyer.interpreter.names import result_key
from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.interpreter.replay import Made
from ruleslawyer.interpreter.values import variables_json
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.typecheck import load as loading

if TYPE_CHECKING:
    from ruleslawyer.core import scenario as core
    from ruleslawyer.interpreter.game import LegalMove
    from ruleslawyer.play.position import Position

AnyPath: TypeAlias = str | os.PathLike[str]


@contextmanager
def _guarded(name: str, timeout: float | None = None) -> Iterator[None]:
    """Gives deep rules and long fractions the room that the command gives them, and makes limits refusals."""
    depth, digits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
    sys.setrecursionlimit(max(depth, limits.RECURSION))
    sys.set_int_max_str_digits(0)
    try:
        with clock.running(timeout):
            yield
    except (limits.OverLimit, limits.GaveUp) as error:
        raise Refusal.of_file(name, str(error)) from None
    finally:
        sys.setrecursionlimit(depth)
        sys.set_int_max_str_digits(digits)


class Scenario:
    """A rules file that has been read, with its settings. `load` makes one."""

    def __init__(self, scenario: core.Scenario, pins: Pins) -> None:
        self._scenario, self._pins, self._file = scenario, pins, scenario.span.source.name

    @property
    def title(self) -> str:
        return self._scenario.title

    def __repr__(self) -> str:
        return f"<Scenario {self._file}>"


def load(
    path: AnyPath,
    *,
    as_written: bool = False,
    settings: Mapping[str, object] | None = None,
    board: AnyPath | None = None,
    sources: Iterable[AnyPath] = (),
) -> Scenario:
    """Reads a rules file. `settings` are what `--set` gives, and `board` is a `.map` file. Raises `Refusal`."""
    with _guarded(os.fspath(path)):
        scenario = loading.load(Path(path), as_written=as_written, sources=_paths(sources))
        return Scenario(scenario, pin(scenario, settings, None if board is None else Path(board)))


def _paths(paths: Iterable[AnyPath]) -> tuple[Path, ...]:
    return (Path(paths),) if isinstance(paths, str | os.PathLike) else tuple(map(Path, paths))


def check(
    *paths: AnyPath,
    as_written: bool = False,
    settings: Mapping[str, object] | None = None,
    board: AnyPath | None = None,
    sources: Iterable[AnyPath] = (),
    max_states: int = limits.DEFAULT_MAX_STATES,
    timeout: float | None = None,
) -> Report:
    """Checks rules files, prose files and folders. A file that cannot be used gives a finding, and raises nothing."""
    from ruleslawyer.project.run import check_paths
    from ruleslawyer.project.settings import Settings

    if not paths:
        raise TypeError("check() needs at least one path.")
    chosen = Settings(
        as_written=as_written,
        values=dict(settings or {}),
        board=None if board is None else Path(board),
        sources=_paths(sources),
        max_states=max_states,
        timeout=timeout,
    )
    with _guarded(os.fspath(paths[0])):
        return check_paths(_paths(paths), chosen)


def odds(
    scenario: Scenario | None = None,
    *,
    of: str | None = None,
    max_states: int = limits.DEFAULT_MAX_STATES,
    timeout: float | None = None,
) -> dict[str, Any]:
    """What `ruleslawyer odds --format json` prints: of an expression, or else of the game. Raises `Refusal`."""
    from ruleslawyer.reports.odds_json import game_odds_json, roll_odds_json
    from ruleslawyer.search.odds.rolls import NO_SCENARIO, roll_odds

    if not isinstance(scenario, Scenario) and (scenario is not None or of is None):
        raise TypeError('odds() takes a scenario from load(), or dice such as of="2d6", or both.')
    scenario = scenario or Scenario(NO_SCENARIO, Pins())
    with _guarded(scenario._file, timeout):
        if of is not None:
            return roll_odds_json(roll_odds(scenario._scenario, of, scenario._pins, max_states))
        from ruleslawyer.search.odds.game import scenario_odds

        return game_odds_json(scenario_odds(scenario._scenario, scenario._pins, max_states))


@dataclass(frozen=True)
class Move:
    """A rule, an action or an event, with its arguments. Moves are equal if their names and arguments are."""

    name: str
    arguments: Mapping[str, Json] = field(default_factory=dict, hash=False)
    kind: str = field(default="", compare=False)
    by: str | None = field(default=None, compare=False)
    wording: str = field(default="", compare=False, repr=False)


class Game:
    """One position of a game. It never changes: `apply` gives the next.

    `setup` has values for setup variables by name, such as `{"stash[2]": "B4"}`. Chance picks the others, and any
    params that were not pinned, from `seed`. Raises `ValueError` for a value that is not legal, and `Refusal`.
    """

    def __init__(
        self, scenario: Scenario, *, seed: int | None = None, setup: Mapping[str, object] | None = None
    ) -> None:
        from ruleslawyer.play.chance import Chance
        from ruleslawyer.play.given import set_up
        from ruleslawyer.play.matches import Matches

        if not isinstance(scenario, Scenario):
            raise TypeError("Game() takes a scenario from load().")
        self._file, self._chance = scenario._file, Chance(seed)
        with _guarded(self._file):
            matches = Matches(scenario._scenario, scenario._pins, scenario._scenario.all(Setup))
            self._position: Position = set_up(matches.draw(self._chance.random), setup or {}, self._chance)

    @property
    def values(self) -> dict[str, Json]:
        """The params, readings, board and setup variables."""
        from ruleslawyer.play.facts import values_json

        return values_json(self._position)

    @property
    def state(self) -> dict[str, Json]:
        from ruleslawyer.play.facts import state_json

        return state_json(self._position)

    @property
    def outcome(self) -> str | None:
        """`None` while play goes on. Then a key of the results of `odds`: the winner, `"draw"` or `"none"`."""
        position = self._settled()
        return result_key(position.result, position.world) if position.is_over else None

    @property
    def fault(self) -> Finding | None:
        """Why the game has ended with no result, where the rules are to blame."""
        return self._settled().problem

    def legal_moves(self) -> list[Move]:
        """In file order. There are none once the game is over."""
        return [self._move(option) for option in self._settled().turn.options]

    def apply(self, move: Move, rolls: Iterable[int] | None = None) -> Game:
        """`rolls` has one total for each throw of dice in the move. Raises `ValueError` if either is not legal."""
        position, given = self._settled(), None if rolls is None else tuple(rolls)
        if not isinstance(move, Move):
            raise TypeError('apply() takes one of legal_moves(), or a move such as Move("advance").')
        named = (option for option in position.turn.options if option.move.name == move.name)
        if (option := next((option for option in named if self._arguments(option) == move.arguments), None)) is None:
            raise ValueError(f"`{move.name}` with the arguments {dict(move.arguments)} is not a legal move now.")
        following = copy(self)
        with _guarded(self._file):
            try:
                roller = self._chance.roller if given is None else scripted(given)
                following._position = position.after_move(option, roller)
            except DoesNotReplay as error:
                raise ValueError(str(error)) from None
        if given is not None and following.rolls != given:
            raise ValueError(f"`{move.name}` takes only the rolls {list(following.rolls)}.")
        return following

    @property
    def rolls(self) -> tuple[int, ...]:
        """What the dice gave in the move that led here."""
        return self._position.last.rolls if isinstance(self._position.last, Made) else ()

    def _settled(self) -> Position:
        with _guarded(self._file):
            self._position.turn  # noqa: B018  (It is worked out when first read.)
        return self._position

    def _arguments(self, option: LegalMove) -> dict[str, Json]:
        return variables_json(dict(zip(option.move.parameters, option.arguments, strict=True)), self._position.world)

    def _move(self, option: LegalMove) -> Move:
        world, move = self._position.world, option.move
        by = None if option.by is None else result_key(option.by, world)
        return Move(move.name, self._arguments(option), move.kind, by, wording_text(move.notes.wording, world))

    def __repr__(self) -> str:
        return f"<Game of {self._file} after {self._position.moves} moves>"
