"""The configurations of a game: its sizes in order, and at each size its boards, options and other params."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from random import Random

from ruleslawyer.boards.board import Board
from ruleslawyer.checks.choosing import Chooser, random_value
from ruleslawyer.core.declarations import BoardDef, Param, Reading
from ruleslawyer.core.reads import Reads, reads
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import BoolType, RangeType, Value
from ruleslawyer.interpreter.configuration import Choices, Configuration, Frame
from ruleslawyer.interpreter.configurations import Pins, boards_of, with_assumptions, worlds
from ruleslawyer.interpreter.evaluate import domain
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import completed_choices
from ruleslawyer.interpreter.setups import Step, begin
from ruleslawyer.search.tabletop.table import Budget, FlowGame
from ruleslawyer.values.faults import DoesNotReplay, Fault

_MOST_SIZES_TRIED = 2_000
_DRAWS = 12
_SMALL = 4
WORK_OF_A_START = 5_000
_GAMES_KEPT = 40


class Family:
    def __init__(self, needed: Reads, pins: Pins) -> None:
        self.scenario, self.setups, self._needed, self._pins = needed.scenario, needed.setups, needed, pins
        read = with_assumptions(needed)
        settings: list[Param | Reading] = [*read.open_readings, *(self.scenario.get(Param, n) for n in read.all(Param))]
        unpinned = [each for each in settings if each.name not in pins.settings]
        self._independent = [each for each in unpinned if not reads(self.scenario, each.type).all(Param)]
        assert self.scenario.flow is not None
        counts = reads(self.scenario, *(each.run.size for each in self.scenario.flow.pieces))
        frame = Configuration(self.scenario).frame()
        self.sizes: dict[str, Sequence[int]] = {
            each.name: domain(each.type, frame)
            for each in self._independent
            if each.name in counts.names and isinstance(each.type, RangeType) and not each.type.real
        }
        self.options = [each.name for each in self._independent if isinstance(each.type, BoolType)]
        self._games: dict[object, FlowGame | None] = {}

    @property
    def is_sampled(self) -> bool:
        every = self._pins.boards or [declared.board for declared in self.scenario.all(BoardDef)]
        return self._needed.board and not all(isinstance(board, Board) for board in every)

    @property
    def least(self) -> dict[str, int]:
        """The smallest value of each size, and `False` for each option."""
        return dict.fromkeys(self.options, False) | {name: sizes[0] for name, sizes in self.sizes.items()}

    @cached_property
    def _boards(self) -> list[Board]:
        return list(boards_of(self.scenario, self._pins)) if self._needed.board else []

    def ladder(self, *, downwards: bool = False) -> Iterator[dict[str, int]]:
        """Every choice of sizes, by the number of pieces."""
        ranges = [values[::-1] if downwards else values for values in self.sizes.values()]
        waiting = [(0, (0,) * len(ranges))] if all(ranges) else []
        seen = {steps for _, steps in waiting}
        while waiting:
            total, steps = heapq.heappop(waiting)
            yield {name: values[at] for name, values, at in zip(self.sizes, ranges, steps, strict=True)}
            for at, values in enumerate(ranges):
                following = (*steps[:at], steps[at] + 1, *steps[at + 1 :])
                if following[at] < len(values) and following not in seen:
                    seen.add(following)
                    heapq.heappush(waiting, (total + 1, following))

    def worlds(self, settings: Mapping[str, Value], board: Board | None = None) -> Iterator[Configuration]:
        """All that have these settings, and that the assumptions allow."""
        return worlds(self._needed, Pins({**self._pins.settings, **settings}, (board,) if board else self._pins.boards))

    def largest(self) -> dict[str, int]:
        return self._first_allowed(downwards=True)

    def smallest(self) -> dict[str, int]:
        return self._first_allowed(downwards=False)

    def small(self, random: Random) -> dict[str, int]:
        """The assumptions may not allow them."""
        return {name: random.choice(values[:_SMALL]) for name, values in self.sizes.items()}

    def _first_allowed(self, *, downwards: bool) -> dict[str, int]:
        tried = islice(self.ladder(downwards=downwards), _MOST_SIZES_TRIED)
        return next((sizes for sizes in tried if next(self.worlds(sizes), None)), {})

    def drawn(self, sizes: Mapping[str, int], random: Random, *, is_first: bool = False) -> Configuration | None:
        """One at random. The first is on the first board, with every option in use and every param at its highest."""
        frame = Configuration(self.scenario).frame()
        for attempt in range(_DRAWS):
            plain = is_first and not attempt
            board = None if plain or not self._boards else self._board(random)
            settings = dict(sizes)
            for each in self._independent:
                if plain and isinstance(each.type, BoolType | RangeType) and not getattr(each.type, "real", False):
                    settings.setdefault(each.name, domain(each.type, frame)[-1])
                elif each.name not in settings:
                    settings[each.name] = random_value(each.type, self._frame_on(board), random)
            if found := [
                world for world in islice(self.worlds(settings, board), 1 if plain else 50) if not world.open_params
            ]:
                return random.choice(found)
        return next((world for world in islice(self.worlds(sizes), 1) if not world.open_params), None)

    def _frame_on(self, board: Board | None) -> Frame:
        return Configuration(self.scenario, {}, board).frame()

    def _board(self, random: Random) -> Board:
        """Half of the time, one that the writer drew."""
        drawn = [board for board in self._boards if not board.generated]
        return random.choice(drawn if drawn and random.random() < 0.5 else self._boards)

    def starter(self, world: Configuration, random: Random, budget: Budget) -> Callable[[], FlowGame | None]:
        """Gives games with their setups done at random."""
        chooser, only = Chooser(random), FlowGame(world, {})
        game_of = lru_cache(_GAMES_KEPT)(lambda chosen: FlowGame(world, dict(chosen)))

        def start() -> FlowGame | None:
            budget.spend(WORK_OF_A_START * len(self.setups))
            choices = self._set_up(world, chooser, random)
            return None if choices is None else game_of(tuple(choices.items()))

        return start if self.setups else lambda: only

    def _set_up(self, world: Configuration, chooser: Chooser, random: Random) -> Choices | None:
        """The setups' own checks report where they go wrong."""
        for _ in range(_DRAWS):
            with suppress(Fault):
                stage = begin(world, self.setups)
                while isinstance(stage, Step):
                    if isinstance(stage.line, Choose):
                        values = chooser.pick(stage)
                    else:
                        values = random.choice(list(stage.rolls()))
                    if values is None or isinstance(values, Fault):
                        break
                    stage = stage.after(values)
                else:
                    return stage.choices
        return None

    def resized(self, case: Case, sizes: Mapping[str, int]) -> FlowGame | None:
        """The case's game with these sizes instead, if the assumptions and its setups allow."""
        settings = {**case.world.settings, **sizes}
        key = tuple(settings.items()), id(case.world.board), tuple(case.choices.items())
        if key not in self._games:
            if len(self._games) > _GAMES_KEPT:
                self._games.clear()
            is_same = settings == case.world.settings
            world = case.world if is_same else next(self.worlds(settings, case.world.board), None)
            try:
                self._games[key] = (
                    FlowGame(world, completed_choices(world, self.setups, case.choices)) if world else None
                )
            except DoesNotReplay:
                self._games[key] = None
        return self._games[key]
