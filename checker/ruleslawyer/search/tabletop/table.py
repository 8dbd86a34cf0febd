"""What the searches of a game with a flow share: the game, the way to a state, and the work that is left."""

from functools import cached_property
from typing import NamedTuple

from ruleslawyer import clock
from ruleslawyer.core.flow import COUNTER, FlowPoint
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Choices, Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.questions import Case, Played
from ruleslawyer.search.compiled.game import CompiledGame
from ruleslawyer.search.tabletop.symmetry import Symmetry, named_by
from ruleslawyer.values.faults import Fault, or_fault

_WORK_OF_A_SLOT = 150
_TICKS_A_QUESTION = 2


class FlowGame(CompiledGame):
    def __init__(self, world: Configuration, choices: Choices) -> None:
        super().__init__(world, choices)
        flow = world.scenario.flow
        assert flow is not None
        self.points, self.counter, self.slots = flow.points, layout(world)[COUNTER, ()], len(layout(world))

    def point(self, state: StateValues) -> FlowPoint:
        point: FlowPoint = self.points[state[self.counter]]
        return point

    @cached_property
    def stop(self) -> int | None:
        """The point at which play has stopped and the outcomes are still to be judged, if it can ever stop."""
        return next((at for at, point in enumerate(self.points) if point.stage == "ending" and point.settled), None)

    def rules(self, state: StateValues) -> list[LegalMove]:
        return [option for move in self.agenda(state).rules for option in self.options_of(move, state)]

    @cached_property
    def first(self) -> StateValues | Fault:
        self.spend(_WORK_OF_A_SLOT * self.slots)
        return or_fault(self.first_state)

    @cached_property
    def symmetry(self) -> Symmetry:
        key = "symmetry", named_by(self.choices)
        if key not in self.world.memo:
            self.world.memo[key] = Symmetry(self.world, key[1])
        found: Symmetry = self.world.memo[key]
        return found


class Trail(NamedTuple):
    """The moves that led to a state, the last one first. Games that begin alike share it."""

    game: FlowGame
    length: int = 0
    earlier: "Trail | None" = None
    option: LegalMove | None = None
    rolls: tuple[int, ...] = ()

    def then(self, option: LegalMove, rolls: tuple[int, ...] = ()) -> "Trail":
        return tuple.__new__(Trail, (self.game, self.length + 1, self, option, rolls))

    def case(self, arguments: tuple[Value, ...] = ()) -> Case:
        trail, trace = self, []
        while trail.earlier and trail.option:
            trace.append(Played(trail.option.move.name, trail.option.arguments, trail.rolls))
            trail = trail.earlier
        return Case(self.game.world, self.game.choices, arguments, tuple(reversed(trace)))


class Budget:
    """Counts the work of the games that it is shown, so that the same input always gets as far."""

    def __init__(self, work: int) -> None:
        self._left, self._asked = work, 0
        self._game: CompiledGame | None = None
        self._seen = 0

    def watch(self, game: CompiledGame) -> None:
        self._left = self.left
        self._game, self._seen = game, game.work

    def spend(self, work: int) -> None:
        self._left -= work

    @property
    def left(self) -> int:
        return self._left - (self._game.work - self._seen if self._game else 0)

    @property
    def is_spent(self) -> bool:
        """Raises `OutOfTime`."""
        self._asked += 1
        if not self._asked % 64:
            clock.tick(work=64 * _TICKS_A_QUESTION)
        return self.left <= 0
