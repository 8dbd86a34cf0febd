"""Play, from one way of completing the setups."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from ruleslawyer import limits
from ruleslawyer.core.declarations import Move, Outcome, State, written_name
from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.types import POINT, Point, Value
from ruleslawyer.interpreter.agendas import Agenda, agendas_of
from ruleslawyer.interpreter.configuration import Choices, Configuration, Frame, StateValues
from ruleslawyer.interpreter.evaluate import domain, evaluate, fitted, holds, is_member, layout
from ruleslawyer.interpreter.point_moves import PointMove
from ruleslawyer.interpreter.statements import run
from ruleslawyer.nodes import record
from ruleslawyer.values.dice import Roller
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import Fault

Result: TypeAlias = int | tuple[int, ...] | Literal["draw"]
"""The winner, as a value of `Player`; two or more who win together, in order; or a draw."""


class LegalMove(NamedTuple):
    """A move that applies. One whose `when` or `by` meets a fault counts as applying, and leads only to that fault."""

    move: Move
    arguments: tuple[Value, ...]
    by: int | None = None
    fault: Fault | None = None


class Holding(NamedTuple):
    """An outcome that holds. The result of an `end` is `None`."""

    outcome: Outcome
    arguments: tuple[Value, ...]
    result: Result | None


@record
class DecisionPoint:
    """What can happen in a state, in file order. Play has stopped if there are no options.

    If an outcome meets a fault, play leads nowhere from here: there is only `fault`.
    """

    options: tuple[LegalMove, ...] = ()
    outcomes: tuple[Holding, ...] = ()
    fault: Fault | None = None

    @property
    def results(self) -> list[Result]:
        return list(dict.fromkeys(held.result for held in self.outcomes if held.result is not None))

    @property
    def problem(self) -> tuple[str, str] | None:
        """The code and subject of `no-result` or `two-results`, if stopping here would be one."""
        if self.options or self.fault or len(self.results) == 1:
            return None
        if self.results:
            return "two-results", next(held.outcome.name for held in self.outcomes if held.result is not None)
        return "no-result", self.outcomes[0].outcome.name if self.outcomes else "game"


def argument_lists(parameters: Sequence[Variable], frame: Frame) -> Iterator[tuple[Value, ...]]:
    return product(*(domain(parameter.type, frame) for parameter in parameters))


def instances(declaration: Move | Outcome, world: Configuration) -> list[tuple[Value, ...]]:
    """Every list of arguments of a move or an outcome."""
    key = ("instances", declaration.name)
    if key not in world.memo:
        frame = world.frame(declaration.name)
        if math.prod(len(domain(p.type, frame)) for p in declaration.parameters) > limits.LOOP_ROUNDS:
            raise limits.OverLimit(
                f"`{written_name(declaration.name)}` has more than {limits.LOOP_ROUNDS:,} choices of arguments."
            )
        world.memo[key] = list(argument_lists(declaration.parameters, frame))
    found: list[tuple[Value, ...]] = world.memo[key]
    return found


class Game:
    def __init__(self, world: Configuration, choices: Choices) -> None:
        self.world, self.choices = world, choices
        self._frame = world.frame(choices=choices)
        self._agendas = agendas_of(world.scenario)

    @cached_property
    def _counter_at(self) -> int:
        return layout(self.world)[self._agendas[0] or "", ()]

    def agenda(self, state: StateValues) -> Agenda:
        counter, at, elsewhere = self._agendas
        return elsewhere if counter is None else at.get(state[self._counter_at], elsewhere)

    def frame(
        self, owner: str, parameters: Sequence[Variable], arguments: Sequence[Value], state: StateValues
    ) -> Frame:
        variables = dict(zip(parameters, arguments, strict=True))
        return Frame(self.world, owner, variables, self.choices, state, None, self._frame.memo)

    def first_state(self) -> StateValues:
        """Raises `Fault`."""
        values = []
        for name, indexes in layout(self.world):
            state = self.world.scenario.get(State, name)
            frame = self.frame(name, state.indexes, indexes, ())
            value = evaluate(state.initial, frame)
            shown = name if state.role == "written" else f"{written_name(name)}.{state.label or 'place'}"
            values.append(fitted(value, state.type, f"At the start `{shown}`", state.initial.span, frame))
        return tuple(values)

    def turn(self, state: StateValues) -> DecisionPoint:
        outcomes, rules, free_moves, last_outcomes = self.agenda(state)
        try:
            held = self._holding(outcomes, state)
            if not held and (options := self._options(rules, state) or self._options(free_moves, state)):
                return DecisionPoint(options=options)
            if all(holding.result is None for holding in held):
                held += self._holding(last_outcomes, state)
        except Fault as fault:
            return DecisionPoint(fault=fault)
        order = self.world.scenario.declarations
        return DecisionPoint(outcomes=tuple(sorted(held, key=lambda holding: order.index(holding.outcome))))

    def branches(self, option: LegalMove, state: StateValues, roller: Roller | None = None) -> Distribution:
        """The states and faults that the move can lead to; with a roller, the one that it does."""
        if option.fault:
            return certain(option.fault)
        move = option.move
        return run(move.body, self.frame(move.name, move.parameters, option.arguments, state).rolling(roller))

    def _player(self, expr: Expr, frame: Frame) -> int:
        players = self.world.scenario.players
        assert players is not None
        player: int = fitted(evaluate(expr, frame), players, "The player", expr.span, frame)
        return player

    def _holding(self, outcomes: Sequence[Outcome], state: StateValues) -> list[Holding]:
        held: list[Holding] = []
        for outcome in outcomes:
            own = self.holdings_of(outcome, state)
            if own and outcome.together and len(winners := {h.result for h in own if isinstance(h.result, int)}) > 1:
                own = [holding._replace(result=tuple(sorted(winners))) for holding in own]
            held += own
        return held

    def holdings_of(self, outcome: Outcome, state: StateValues) -> list[Holding]:
        """Each with its own winner, even if they win together. Raises `Fault`."""
        held = []
        for arguments in instances(outcome, self.world):
            frame = self.frame(outcome.name, outcome.parameters, arguments, state)
            if holds(outcome.when, frame):
                result: Result | None = "draw" if outcome.result == "draw" else None
                if outcome.winner:
                    result = self._player(outcome.winner, frame)
                held.append(Holding(outcome, arguments, result))
        return held

    def _options(self, moves: Sequence[Move], state: StateValues) -> tuple[LegalMove, ...]:
        options: list[LegalMove] = []
        for move in moves:
            options += self.options_of(move, state)
        return tuple(options)

    def options_of(self, move: Move, state: StateValues) -> list[LegalMove]:
        """Whether or not a rule or an outcome comes first."""
        if move.takes_points:
            return self.point_move(move, state).listed()
        return [found for each in instances(move, self.world) if (found := self.option(move, each, state))]

    def point_move(self, move: Move, state: StateValues) -> PointMove[LegalMove]:
        return PointMove(move, self.frame(move.name, (), (), state), lambda each: self.option(move, each, state))

    def option(self, move: Move, arguments: tuple[Value, ...], state: StateValues) -> LegalMove | None:
        """The arguments must be of the move's types."""
        frame = self.frame(move.name, move.parameters, arguments, state)
        try:
            if holds(move.when, frame):
                return LegalMove(move, arguments, self._player(move.by, frame) if move.by else None)
        except Fault as fault:
            return LegalMove(move, arguments, None, fault)
        return None

    def offered(self, name: str, arguments: tuple[Value, ...], state: StateValues) -> LegalMove | None:
        """That one of `turn(state).options`, found without listing them all."""
        move, (outcomes, rules, _, _) = self.world.scenario.by_name.get(name), self.agenda(state)
        if not isinstance(move, Move) or len(arguments) != len(move.parameters):
            return None
        frame = self.world.frame(name)
        try:
            is_open = all(
                isinstance(value, Point) and is_member(value, POINT, frame)
                if p.type == POINT
                else value in domain(p.type, frame)
                for p, value in zip(move.parameters, arguments, strict=True)
            )
            if not is_open or self._holding(outcomes, state) or (move.kind != "rule" and self._options(rules, state)):
                return None
        except Fault:
            return None
        return self.option(move, arguments, state)
