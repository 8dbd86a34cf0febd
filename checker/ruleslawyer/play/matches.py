"""Picking the params and the board of a game, where they are not pinned."""

from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random

from ruleslawyer.boards.board import Board
from ruleslawyer.checks.choosing import random_value
from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import BoardDef, Declaration, Move, Outcome, Setup
from ruleslawyer.core.reads import play_reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import BOOL
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins, is_assumed, open_assumptions, with_assumptions, worlds
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.play.position import Match

_MOST_WORLDS = 5_000
_THROWS = 500
_MATCHES_KEPT = 16


class Matches:
    """The games of a scenario: with the setups that play reads, and those in or behind `also`.

    Those in `first` are done first. An unsettled reading takes its first option.
    Boards that are written out are preferred to generated ones.
    """

    def __init__(
        self, scenario: Scenario, pins: Pins, also: Iterable[Declaration] = (), first: Sequence[Setup] = ()
    ) -> None:
        if not any(isinstance(each, Move | Outcome | Setup) for each in scenario.declarations):
            message = "There is nothing to play: these rules have no setup, no moves and no outcome."
            raise Refusal.of_file(scenario.span.source.name, message)
        needed = play_reads(scenario, [*first, *also])
        self._setups = [*first, *(setup for setup in needed.setups if setup not in first)]
        settings = {**{reading.name: 0 for reading in with_assumptions(needed).open_readings}, **pins.settings}
        written = tuple(each.board for each in scenario.all(BoardDef) if isinstance(each.board, Board))
        for boards in (pins.boards,) if pins.boards or not written else (written, None):
            self._worlds = list(islice(worlds(needed, Pins(settings, boards), leave_open=True), _MOST_WORLDS))
            if self._worlds:
                break
        else:
            raise _nothing_left(scenario)
        self._made: dict[Configuration, Match] = {}

    @property
    def varying(self) -> list[str]:
        """The names of the params, and `board`, that are left to chance."""
        one = self._worlds[0]
        names = [
            each.name
            for each in one.scenario.declarations
            if each in one.open_params
            or (
                each.name in one.settings
                and any(w.settings.get(each.name) != one.settings[each.name] for w in self._worlds)
            )
        ]
        return [*names, "board"] if any(world.board is not one.board for world in self._worlds) else names

    def draw(self, random: Random) -> Match:
        for _ in range(20):
            world = random.choice(self._worlds)
            if world.open_params:
                if closed := _closed(world, random):
                    return Match(closed, self._setups)
                continue
            if world not in self._made:
                if len(self._made) > _MATCHES_KEPT:
                    self._made.clear()
                self._made[world] = Match(world, self._setups)
            return self._made[world]
        raise _nothing_left(world.scenario)


def _nothing_left(scenario: Scenario) -> Refusal:
    return Refusal([Finding("input", "game", "The `assume` lines leave no way to set this up.", scenario.span)])


def _closed(world: Configuration, random: Random) -> Configuration | None:
    assumptions = open_assumptions(world)
    for _ in range(_THROWS):
        closed = world.closed(
            {param.name: random_value(param.type, world.frame(), random) for param in world.open_params}
        )
        if is_assumed(closed, assumptions):
            return closed
    from ruleslawyer.solver.engine import Solver

    case = Solver().satisfy(world, Query("game", (), (), e.Literal(True, type=BOOL, span=world.scenario.span)))
    return case.world if case and is_assumed(case.world, assumptions) else None
