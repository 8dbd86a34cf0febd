"""Two versions of a scenario, and the situations that both allow. Values pair up by name, never by position."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace

from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import BOARD, Reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.equivalence.effort import Pairs
from ruleslawyer.equivalence.seen import Both, each, seen
from ruleslawyer.equivalence.verdicts import Divergence, Same, Unknown, Verdict
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import (
    Pins,
    boards_of,
    with_assumptions,
    worlds,
)
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import record

NOTHING_IN_COMMON = "The two versions have no way of setting up in common in which to compare it."


@record
class Versions:
    scenarios: Both[Scenario]
    pins: Both[Pins]
    options: CheckOptions

    def declared(self, name: str) -> Both[d.Declaration | None]:
        return each(lambda scenario: scenario.by_name.get(name), self.scenarios)

    def reads(self, roots: Both[Sequence[object]]) -> Both[Reads]:
        """What each side reads, and the params, readings, setups and board that only the other side does."""
        names = each(lambda scenario, own: reads(scenario, *own).names, self.scenarios, roots)
        while True:
            shared = [name for name in names.old | names.new if self._is_input(name)]
            wider = each(self._widened, self.scenarios, names, Both(shared, shared))
            if wider == names:
                return each(Reads, self.scenarios, names)
            names = wider

    def samples_boards(self, names: Collection[str]) -> bool:
        """Whether these rules are compared on generated boards, of which there are too many to try all."""
        new = self.scenarios.new
        boards = self.pins.new.boards or [declared.board for declared in new.all(d.BoardDef)]
        roots = each(lambda side: [side.by_name[name] for name in names if name in side.by_name], self.scenarios)
        return any(isinstance(board, Recipe) for board in boards) and self.reads(roots).new.board

    def _is_input(self, name: str) -> bool:
        old, new = self.declared(name)
        return name == BOARD or (type(old) is type(new) and isinstance(new, d.Param | d.Reading | d.Setup))

    @staticmethod
    def _widened(scenario: Scenario, names: frozenset[str], shared: Collection[str]) -> frozenset[str]:
        more = reads(scenario, *(scenario.by_name[name] for name in shared if name != BOARD)).names
        return with_assumptions(Reads(scenario, names | more | set(shared))).names

    def worlds(
        self, needed: Both[Reads], *, leave_open: bool = False, own_boards: bool = False
    ) -> Iterator[Both[Configuration]]:
        """The pairs that agree on all that both sides leave to be settled. Raises `GaveUp` if there is none."""
        found = some = False
        for boards in self._boards(own_boards) if needed.new.board else [None]:
            pins = (
                self.pins if boards is None else each(lambda p, board: replace(p, boards=(board,)), self.pins, boards)
            )
            every = each(lambda read, own: list(worlds(read, own, leave_open=leave_open)), needed, pins)
            if leave_open and len({_open_names(world) for world in (*every.old, *every.new)}) > 1:
                every = each(lambda read, own: list(worlds(read, own)), needed, pins)
            some |= any(every)
            for pair in _paired_worlds(every):
                found = True
                yield pair
        if not found and (some or needed.new.board):
            raise GaveUp(NOTHING_IN_COMMON)

    def _boards(self, own_boards: bool) -> Iterator[Both[Board]]:
        """Rules are compared on the new boards. A change to a board itself is reported apart."""
        old, new = self.scenarios
        if own_boards:
            before = {board.name: board for board in self._written(old, self.pins.old)}
            yield from (Both(before[b.name], b) for b in self._written(new, self.pins.new) if b.name in before)
            return
        for board in boards_of(new, self.pins.new):
            if old.kinds == new.kinds or not (old.kinds and new.kinds):
                yield Both(board if old.kinds else replace(board, kinds=(0,) * len(board.kinds)), board)
            elif all(new.kinds[kind] in old.kinds for kind in board.kinds):
                codes = {kind: old.kinds.index(new.kinds[kind]) for kind in board.kinds}
                opaque = frozenset(code for kind, code in codes.items() if kind in board.opaque)
                yield Both(replace(board, kinds=tuple(codes[kind] for kind in board.kinds), opaque=opaque), board)

    @staticmethod
    def _written(scenario: Scenario, pins: Pins) -> list[Board]:
        every = pins.boards or [declared.board for declared in scenario.all(d.BoardDef)]
        return [board for board in every if isinstance(board, Board)]

    def closed_worlds(self, needed: Both[Reads], *, own_boards: bool = False) -> Iterator[Both[Configuration]]:
        for pair in self.worlds(needed, own_boards=own_boards):
            if left := pair.old.open_params or pair.new.open_params:
                raise GaveUp(f"The values of `{left[0].name}` cannot be tried one by one. Pin it with --set.")
            yield pair

    def pairs(self, needed: Both[Reads]) -> Pairs:
        return lambda leave_open: self.worlds(needed, leave_open=True) if leave_open else self.closed_worlds(needed)


def divergence_in(verdict: Verdict) -> Divergence | None:
    """`None` is a proof. Raises `GaveUp` where there is neither."""
    if isinstance(verdict, Unknown):
        raise GaveUp(verdict.reason)
    if isinstance(verdict, Same) and not verdict.have_met:
        raise GaveUp(NOTHING_IN_COMMON)
    return verdict if isinstance(verdict, Divergence) else None


def _open_names(world: Configuration) -> frozenset[str]:
    return frozenset(param.name for param in world.open_params)


def _paired_worlds(every: Both[list[Configuration]]) -> Iterator[Both[Configuration]]:
    if not all(every):
        return
    shared = sorted(every.old[0].settings.keys() & every.new[0].settings.keys())

    def key(world: Configuration) -> Hashable:
        declared = [world.scenario.by_name[name] for name in shared]
        return tuple(
            seen(world.settings.get(setting.name), setting.type, world)
            for setting in declared
            if isinstance(setting, d.Param | d.Reading)
        )

    olds = defaultdict(list)
    for world in every.old:
        olds[key(world)].append(world)
    yield from (Both(old, new) for new in every.new for old in olds[key(new)])
