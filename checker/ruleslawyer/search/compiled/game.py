"""`Game`, by compiled functions. Its faults have the right code and subject; replay the case for their words."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from math import lcm
from random import Random
from typing import Any, TypeAlias

from ruleslawyer.core.declarations import Move, Outcome
from ruleslawyer.core.expressions import Expr
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter import points
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.game import Game, Holding, LegalMove, argument_lists, instances
from ruleslawyer.interpreter.questions import Query
from ruleslawyer.interpreter.replay import query_results
from ruleslawyer.search.compiled import listings
from ruleslawyer.search.compiled.domains import fitted
from ruleslawyer.search.compiled.expressions import expression
from ruleslawyer.search.compiled.runtime import Memo, Odds
from ruleslawyer.search.compiled.source import Module, Scope, Unsupported, tuple_of
from ruleslawyer.values.dice import Roller
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.faults import Fault

Choose: TypeAlias = Callable[[Odds], int]
"""Picks a result of a roll, by its position."""
Picked: TypeAlias = list[tuple[Odds, int]]

_MOST_WAYS_TO_ROLL = 300
"""Past this the interpreter is quicker, since it merges the branches of a move as it goes."""
_WORK_OF_INTERPRETING = 2_000
_WORK_OF_A_POINT = 1_000


def fairly(random: Random) -> Choose:
    return lambda odds: bisect_right(odds.running, random.randrange(odds.total))


def rolls_of(picked: Picked) -> tuple[int, ...]:
    return tuple(roll for odds, at in picked for roll in odds.rolls[at])


class _Program:
    """The functions of one configuration, each made when first needed. `None` leaves one to the interpreter."""

    def __init__(self, world: Configuration) -> None:
        self.module = Module(world)
        self.listings = Memo(partial(self._function, listings.listing))
        self.part_listings = Memo(partial(self._function, partial(listings.listing, given=1)))
        self.singles = Memo(partial(self._function, listings.single))
        self.bodies = Memo(self._body)
        self.choose: Choose = lambda _: 0
        self.picked: Picked = []
        self.module.names["pick"] = self._pick

    def _pick(self, odds: Odds) -> Value:
        at = self.choose(odds)
        self.picked.append((odds, at))
        if isinstance(result := odds.results[at], Fault):
            raise result.with_traceback(None)
        return result

    def _body(self, move: Move) -> Any:
        try:
            return listings.body(move, self.module)
        except Unsupported:
            return None

    def _function(self, make: Callable[..., Any], asked: Move | Outcome | Query) -> Any:
        module = self.module
        if isinstance(asked, Query):
            owner, tests = asked.owner, [*(condition.test for condition in asked.given), asked.value]
        else:
            if not (isinstance(asked, Move) and asked.takes_points):
                instances(asked, module.world)
            owner, tests = asked.name, [condition.test for condition in asked.when]
        try:
            is_plain = not any(test.rolls for test in tests)
            return make(owner, asked.parameters, tests, partial(self._entry, asked), module) if is_plain else None
        except Unsupported:
            return None

    def _entry(self, asked: Move | Outcome | Query, scope: Scope) -> str:
        held, arguments = self.module.held, tuple_of(scope.variables.values())
        if isinstance(asked, Query):
            return arguments
        if isinstance(asked, Move):
            return f"new({held(LegalMove)}, ({held(asked)}, {arguments}, {self._player(asked.by, scope)}, None))"
        result = held("draw") if asked.result == "draw" else self._player(asked.winner, scope)
        return f"{held(Holding)}({held(asked)}, {arguments}, {result})"

    def _player(self, expr: Expr | None, scope: Scope) -> str:
        players = self.module.world.scenario.players
        if expr is None or players is None:
            return "None"
        return fitted(expression(expr, scope, self.module), players, scope.owner, self.module).text


class CompiledGame(Game):
    """The games of one configuration share its functions."""

    def __init__(self, world: Configuration, choices: Choices) -> None:
        super().__init__(world, choices)
        if "program" not in world.memo:
            world.memo["program"] = _Program(world)
        self._program: _Program = world.memo["program"]
        self._names = self._program.module.names

    @property
    def work(self) -> int:
        """What all the games of this configuration have done, in about tenths of a microsecond."""
        return int(self._names["work"] + self.world.memo.get(points.WORK, 0))

    def spend(self, work: int) -> None:
        self._names["work"] += work

    def steps_of_all_moves(self) -> int:
        """How large the rules are, with their loops gone through."""
        program = _Program(self.world)
        for move in self.world.scenario.all(Move):
            _ = program.singles[move], program.bodies[move]
        return program.module.cost

    def options_of(self, move: Move, state: StateValues) -> list[LegalMove]:
        self._names["C"] = self._frame
        if not move.takes_points and (function := self._program.listings[move]):
            try:
                found: list[LegalMove] = function(state)
                return found
            except Fault:
                pass
        return super().options_of(move, state)

    def options_with(self, move: Move, first: Value, state: StateValues) -> list[LegalMove]:
        """Those of `options_of` that have this first argument."""
        self._names["C"] = self._frame
        if function := self._program.part_listings[move]:
            try:
                found: list[LegalMove] = function(state, first)
                return found
            except Fault:
                pass
        return [option for option in self.options_of(move, state) if option.arguments[0] == first]

    def option(self, move: Move, arguments: tuple[Value, ...], state: StateValues) -> LegalMove | None:
        self._names["C"] = self._frame
        if move.takes_points:
            self.spend(_WORK_OF_A_POINT)
        if (function := self._program.singles[move]) is None:
            self.spend(_WORK_OF_INTERPRETING)
            return super().option(move, arguments, state)
        try:
            found: LegalMove | None = function(state, *arguments)
        except Fault as fault:
            return LegalMove(move, arguments, None, fault)
        return found

    def holdings_of(self, outcome: Outcome, state: StateValues) -> list[Holding]:
        self._names["C"] = self._frame
        if function := self._program.listings[outcome]:
            try:
                found: list[Holding] = function(state)
                return found
            except Fault:
                pass
        self.spend(_WORK_OF_INTERPRETING)
        return super().holdings_of(outcome, state)

    def probe(self, query: Query, state: StateValues) -> Sequence[tuple[tuple[Value, ...], Fault | None]]:
        """The arguments for which the query can be true, and those for which it can meet a fault, with that fault."""
        self._names["C"] = self._frame
        if function := self._program.listings[query]:
            try:
                return [(arguments, None) for arguments in found] if (found := function(state)) else ()
            except Fault:
                pass
        self.spend(_WORK_OF_INTERPRETING)
        return [
            (arguments, result if isinstance(result, Fault) else None)
            for arguments in argument_lists(query.parameters, self.frame(query.owner, (), (), state))
            for result in query_results(query, self.world, self.choices, arguments, state) or ()
            if result
        ]

    def step(self, option: LegalMove, state: StateValues, choose: Choose) -> tuple[StateValues | Fault, Picked]:
        """One way in which the move can go."""
        move, arguments, _, fault = option
        program = self._program
        if fault:
            return fault, []
        if (function := program.bodies[move]) is None:
            self.spend(_WORK_OF_INTERPRETING)
            odds = Odds(super().branches(option, state))
            at = choose(odds)
            return odds.results[at], [(odds, at)]
        self._names["C"], program.choose = self._frame, choose
        picked = program.picked = []
        try:
            return function(state, *arguments), picked
        except Fault as met:
            return met, picked

    def branches(self, option: LegalMove, state: StateValues, roller: Roller | None = None) -> Distribution:
        if roller:
            return super().branches(option, state, roller)
        result, picked = self.step(option, state, _first)
        return self._every_way(option, state, result, picked) if picked else certain(result)

    def only_way(self, option: LegalMove, state: StateValues) -> tuple[StateValues | Fault, tuple[int, ...]] | None:
        """Where the move leads, and by which rolls, unless it can lead to several states."""
        result, picked = self.step(option, state, _first)
        if not picked:
            return result, ()
        branches = self._every_way(option, state, result, picked)
        return next((only, branches.rolls[only]) for only in branches) if len(branches.weights) == 1 else None

    def _every_way(
        self, option: LegalMove, state: StateValues, result: StateValues | Fault, picked: Picked
    ) -> Distribution:
        """From the first way."""
        ways = [(result, picked)]
        while script := _following(picked):
            if len(ways) > _MOST_WAYS_TO_ROLL:
                self.spend(20 * _WORK_OF_INTERPRETING)
                return super().branches(option, state)
            result, picked = self.step(option, state, partial(_scripted, iter(script)))
            ways.append((result, picked))
        self.spend(40 * len(ways))
        return _merged(ways)


def _first(_: Odds) -> int:
    return 0


def _scripted(script: Any, _: Odds) -> int:
    return int(next(script, 0))


def _following(picked: Picked) -> list[int]:
    """The picks that begin the next way to roll, as an odometer counts."""
    for last in reversed(range(len(picked))):
        odds, at = picked[last]
        if at + 1 < len(odds.results):
            return [*(at for _, at in picked[:last]), at + 1]
    return []


def _merged(ways: Sequence[tuple[StateValues | Fault, Picked]]) -> Distribution:
    shares = []
    for _, picked in ways:
        weight = total = 1
        for odds, at in picked:
            weight, total = weight * odds.weights[at], total * odds.total
        shares.append((weight, total))
    common = lcm(*(total for _, total in shares))
    weights: dict[Value, int] = {}
    rolls: dict[Value, tuple[int, ...]] = {}
    for (result, picked), (weight, total) in zip(ways, shares, strict=True):
        if result not in weights:
            weights[result], rolls[result] = 0, rolls_of(picked)
        weights[result] += weight * (common // total)
    return Distribution(weights, common, rolls).keeping(list(weights))
