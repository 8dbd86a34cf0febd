"""Where a game stands, from the first step of its setups to its result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from ruleslawyer.core.declarations import Outcome, Setup, written_name
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import Value
from ruleslawyer.english import listed
from ruleslawyer.explain.beats import point_of
from ruleslawyer.explain.story import is_numbered
from ruleslawyer.findings import Finding, Label
from ruleslawyer.interpreter.configuration import Choices, Configuration, Slot, StateValues
from ruleslawyer.interpreter.game import DecisionPoint, Game, LegalMove, Result
from ruleslawyer.interpreter.names import result_clause
from ruleslawyer.interpreter.replay import Made, Taken
from ruleslawyer.interpreter.setups import Stage, Step, begin
from ruleslawyer.nodes import node
from ruleslawyer.play.flow import is_decision
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.search.odds.opening import Blocked
from ruleslawyer.values.dice import Roller
from ruleslawyer.values.faults import Fault

_GAMES_KEPT = 64
_TURNS_KEPT = 4_096


def _quick_turns(game: Game) -> Callable[[StateValues], DecisionPoint]:
    """Compiled rules list the moves of a large game far sooner, but only the interpreter can word a fault."""
    compiled = CompiledGame(game.world, game.choices)

    def turn(state: StateValues) -> DecisionPoint:
        found = compiled.turn(state)
        return game.turn(state) if found.fault or any(option.fault for option in found.options) else found

    return turn


class Match:
    """A world and the setups to go through. It remembers what can happen in states that it has met."""

    def __init__(self, world: Configuration, setups: Sequence[Setup]) -> None:
        self.world, self.setups = world, setups

        def game_of(choices: tuple[tuple[Slot, Value], ...]) -> tuple[Game, Callable[[StateValues], DecisionPoint]]:
            game = Game(world, dict(choices))
            return game, lru_cache(_TURNS_KEPT)(_quick_turns(game) if world.scenario.flow else game.turn)

        self.game_of = lru_cache(_GAMES_KEPT)(game_of)

    @cached_property
    def start(self) -> Position:
        return Position(self, {}).reaching(lambda: begin(self.world, self.setups))


@node
class Position:
    """A `step` of a setup is due, or else `game` is under way, unless `trouble` has put an end to either."""

    match: Match
    choices: Choices
    step: Step | None = None
    game: tuple[Game, Callable[[StateValues], DecisionPoint]] | None = None
    state: StateValues = ()
    trouble: Finding | None = None
    previous: Position | None = None
    last: Taken | Made | None = None
    moves: int = 0
    """The moves of play so far, as a story numbers them."""

    @property
    def world(self) -> Configuration:
        return self.match.world

    @cached_property
    def turn(self) -> DecisionPoint:
        return self.game[1](self.state) if self.game and not self.trouble else DecisionPoint()

    def offered(self, name: str, arguments: tuple[Value, ...]) -> LegalMove | None:
        """Any legal point may be taken, not only those that `turn` lists."""
        return self.game[0].offered(name, arguments, self.state) if self.game and not self.trouble else None

    @property
    def is_over(self) -> bool:
        return not self.step and not self.turn.options

    @cached_property
    def is_decision(self) -> bool:
        """Somebody has a say in the next move. Where the rules were not lowered, every move counts as one."""
        return self.game is not None and is_decision(self.turn.options, self.game[0], self.state)

    @property
    def is_setting_up(self) -> bool:
        point = point_of(self.state, self.world)
        return bool(self.step or (point and point.stage == "setup" and self.turn.options))

    @property
    def made(self) -> list[Made]:
        return [done for done in self.history if isinstance(done, Made)]

    @property
    def result(self) -> Result | None:
        return self.turn.results[0] if len(self.turn.results) == 1 else None

    @property
    def history(self) -> list[Taken | Made]:
        position, done = self, []
        while position.previous:
            done += [position.last] if position.last else []
            position = position.previous
        return done[::-1]

    @property
    def problem(self) -> Finding | None:
        """What is wrong with how the game has ended."""
        turn, scenario = self.turn, self.world.scenario
        if turn.fault or self.trouble or self.step:
            found = turn.fault.finding if turn.fault else self.trouble
            return found and replace(found, subject=written_name(found.subject))
        if not turn.problem or not any(isinstance(each, Outcome) for each in scenario.written):
            return None
        code, subject = turn.problem[0], written_name(turn.problem[1])
        if code == "no-result":
            span = turn.outcomes[0].outcome.span if turn.outcomes else scenario.span
            return Finding(code, subject, "Play has stopped, and no outcome says who wins.", span)
        held = [holding for holding in turn.outcomes if holding.result is not None]
        told = [result_clause(holding.result, self.world) for holding in held]
        related = tuple(Label(holding.outcome.span, text) for holding, text in zip(held[1:], told[1:], strict=True))
        message = f"The game has more than one result: {listed(dict.fromkeys(told))}."
        return Finding(code, subject, message, held[0].outcome.span, told[0], related)

    def reaching(self, advance: Callable[[], Stage]) -> Position:
        """This, at the stage of the setups that `advance` gives."""
        try:
            stage = advance()
            if isinstance(stage, Step):
                stage.chooser()
                return replace(self, choices=stage.filled(()), step=stage)
            game = self.match.game_of(tuple(stage.choices.items()))
            return replace(self, choices=stage.choices, game=game, state=game[0].first_state())
        except Fault as fault:
            return replace(self, trouble=fault.finding)

    def after_values(self, values: tuple[Value, ...] | Fault | None) -> Position:
        """Takes the step. Its values are legal or meet a fault, and `None` says that there are no such values."""
        step = self.step
        assert step is not None
        following = Position(self.match, self.choices, previous=self)
        if values is None or isinstance(values, Fault):
            return replace(following, trouble=(values or Blocked(step)).finding)

        def advance() -> Stage:
            if isinstance(step.line, Choose) and not (step.line.if_possible and set(values) <= {None}):
                step.broken(values)
            return step.after(values)

        return replace(following, choices=step.filled(values), last=Taken(step, values)).reaching(advance)

    def after_move(self, option: LegalMove, roller: Roller) -> Position:
        assert self.game is not None
        branch = self.game[0].branches(option, self.state, roller)
        (after,) = branch
        state, trouble = (self.state, after.finding) if isinstance(after, Fault) else (after, None)
        made = Made(option, branch.rolls[after], self.state, after)
        return Position(
            self.match,
            self.choices,
            None,
            self.game,
            state,
            trouble,
            self,
            made,
            self.moves + is_numbered(option.move, self.world),
        )
