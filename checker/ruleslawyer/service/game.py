"""A game that a program plays. What it gives is plain: names, and values as they stand in JSON reports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ruleslawyer.core.declarations import Setup
from ruleslawyer.explain.beats import thrown
from ruleslawyer.findings import Finding, Json
from ruleslawyer.interpreter.names import move_name, result_key
from ruleslawyer.interpreter.replay import Made
from ruleslawyer.interpreter.values import variables_json
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.service.loading import Loaded, guarded
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import DoesNotReplay

if TYPE_CHECKING:
    from ruleslawyer.interpreter.game import LegalMove
    from ruleslawyer.play.position import Position
    from ruleslawyer.values.dice import Roller


class Scenario:
    """A rules file that has been read, with its settings. `load` makes one."""

    def __init__(self, loaded: Loaded) -> None:
        self._loaded = loaded

    @property
    def title(self) -> str:
        return self._loaded.scenario.title

    def __repr__(self) -> str:
        return f"<Scenario {self._loaded.file}>"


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
        self._since: Position | None = None
        self._file, self._chance = scenario._loaded.file, Chance(seed)
        with guarded(self._file):
            matches = Matches(*scenario._loaded, scenario._loaded.scenario.all(Setup))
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
        named = (option for option in position.turn.options if move_name(option.move) == move.name)
        if (option := next((option for option in named if self._arguments(option) == move.arguments), None)) is None:
            raise ValueError(f"`{move.name}` with the arguments {dict(move.arguments)} is not a legal move now.")
        following = copy(self)
        with guarded(self._file):
            try:
                script = None if given is None else scripted(given)
                moved = position.after_move(option, script or self._chance.roller)
                following._position = self._chance.go_on(moved, script and self._then_chance(script, moved, given))
                following._since = position
            except DoesNotReplay as error:
                raise ValueError(str(error)) from None
        if given is not None and following.rolls[: len(given)] != given:
            raise ValueError(f"`{move.name}` takes only the rolls {list(following.rolls)}.")
        return following

    @property
    def rolls(self) -> tuple[int, ...]:
        """What the dice gave in the move that led here, and in all that then happened by itself."""
        position, rolls = self._position, tuple[int, ...]()
        while position.previous and position is not self._since and isinstance(last := position.last, Made):
            rolls, position = thrown(last) + rolls, position.previous
        return rolls

    def _then_chance(self, script: Roller, moved: Position, given: tuple[int, ...] | None) -> Roller:
        """The rolls that the move itself has left over, and then chance's."""
        left = iter(range(len(given or ()) - len(moved.last.rolls if isinstance(moved.last, Made) else ())))
        return lambda pool: self._chance.roller(pool) if next(left, None) is None else script(pool)

    def _settled(self) -> Position:
        with guarded(self._file):
            self._position.turn  # noqa: B018  (It is worked out when first read.)
        return self._position

    def _arguments(self, option: LegalMove) -> dict[str, Json]:
        return variables_json(dict(zip(option.move.parameters, option.arguments, strict=True)), self._position.world)

    def _move(self, option: LegalMove) -> Move:
        world, move = self._position.world, option.move
        kind = "choice" if move.role in ("choice", "open", "order") else move.kind
        by = None if option.by is None else result_key(option.by, world)
        return Move(move_name(move), self._arguments(option), kind, by, wording_text(move.notes.wording, world))

    def __repr__(self) -> str:
        return f"<Game of {self._file} after {self._position.moves} moves>"
