"""A scenario with its params, readings and board fixed, and the frames in which its rules are evaluated."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from ruleslawyer.boards.board import Board
from ruleslawyer.core.declarations import Param
from ruleslawyer.core.expressions import Builtin, Variable
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import Value
from ruleslawyer.limits import OverLimit
from ruleslawyer.nodes import node
from ruleslawyer.sources import Span
from ruleslawyer.values.dice import Roller
from ruleslawyer.values.faults import Fault

Slot: TypeAlias = tuple[str, tuple[Value, ...]]
"""One element of a state or setup variable: its name and indexes."""
Choices: TypeAlias = Mapping[Slot, Value]
"""The setup variables that are set. A skipped setup has the slot `(its name, ())` instead of its variables."""
StateValues: TypeAlias = tuple[Value, ...]
"""A value for each slot of `layout(world)`."""


@node
class Configuration:
    """`settings` has the params and unsettled readings that matter to the question in hand, in file order.

    `open_params` matter too, but are left for an engine to choose, within their types and the assumptions. No type's
    bounds read them. The interpreter needs them `closed`.
    """

    scenario: Scenario
    settings: Mapping[str, Value] = field(default_factory=dict)
    board: Board | None = None
    open_params: tuple[Param, ...] = ()
    memo: dict[Hashable, Value] = field(default_factory=dict, repr=False)
    log: list[tuple[Builtin, Sequence[Value]]] | None = field(default=None, repr=False)
    """If there is one, each built-in that is worked out is added to it, with its arguments."""

    def closed(self, values: Mapping[str, Value]) -> Configuration:
        """The same with these settings added or replaced."""
        still_open = tuple(param for param in self.open_params if param.name not in values)
        return Configuration(self.scenario, {**self.settings, **values}, self.board, still_open)

    def on(self, board: Board) -> Configuration:
        return Configuration(self.scenario, self.settings, board, self.open_params)

    def frame(
        self,
        owner: str = "game",
        variables: Mapping[Variable, Value] | None = None,
        choices: Choices | None = None,
        state: StateValues = (),
        roller: Roller | None = None,
    ) -> Frame:
        return Frame(self, owner, dict(variables or {}), choices or {}, state, roller, {})


@dataclass(slots=True)
class Frame:
    """All that an expression can read. An invalid value is blamed on the declaration called `owner`.

    With a `roller`, dice are rolled once each; without, every result is followed. `memo` is good for these `choices`.
    """

    world: Configuration
    owner: str
    variables: dict[Variable, Value]
    choices: Choices
    state: StateValues
    roller: Roller | None
    memo: dict[Hashable, Value]

    def inside(self, owner: str, variables: dict[Variable, Value]) -> Frame:
        return Frame(self.world, owner, variables, self.choices, self.state, self.roller, self.memo)

    def binding(self, variable: Variable, value: Value) -> Frame:
        variables = {**self.variables, variable: value}
        return Frame(self.world, self.owner, variables, self.choices, self.state, self.roller, self.memo)

    def at(self, state: StateValues) -> Frame:
        return Frame(self.world, self.owner, self.variables, self.choices, state, self.roller, self.memo)

    def rolling(self, roller: Roller | None) -> Frame:
        return Frame(self.world, self.owner, self.variables, self.choices, self.state, roller, self.memo)

    def choosing(self, choices: Choices) -> Frame:
        return Frame(self.world, self.owner, self.variables, choices, self.state, self.roller, {})

    def invalid(self, message: str, span: Span) -> Fault:
        return Fault("invalid-value", self.owner, message, span)


NO_BOARD = "These rules use tiles, but there is no board. Add a `board`, or name a map with --board."


def board_of(frame: Frame) -> Board:
    if frame.world.board is None:
        raise OverLimit(NO_BOARD)
    return frame.world.board
