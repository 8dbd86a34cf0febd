"""Two versions of a scenario, and the situations that both allow. Values pair up by name, never by position."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ruleslawyer.boards.board import Board, Recipe
from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import BOARD, Reads, reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Choose, Let, Record, SetupLoop, SetupStep
from ruleslawyer.core.types import EnumType, Type, Value, without_none
from ruleslawyer.diff.changes import Both
from ruleslawyer.diff.shapes import family
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.configurations import (
    Pins,
    boards_of,
    is_assumed,
    open_assumptions,
    with_assumptions,
    worlds,
)
from ruleslawyer.interpreter.evaluate import is_member
from ruleslawyer.interpreter.setups import kept_name, starts
from ruleslawyer.limits import GaveUp

U = TypeVar("U")

NOTHING_IN_COMMON = "The two versions have no way of setting up in common in which to compare it."


class Unlike(Exception):
    """The engines cannot compare these, since they would take one side's values for the other's."""


def each(function: Callable[..., U], *arguments: Both[Any]) -> Both[U]:
    """The function applied to the old ones, and to the new ones."""
    return Both(function(*(pair[0] for pair in arguments)), function(*(pair[1] for pair in arguments)))


def by_name(value: Value, type_: Type) -> Hashable:
    """What a value is on either side. Both sides always have the same board."""
    inner = without_none(type_)
    if isinstance(inner, EnumType) and value is not None:
        return inner.members[value]
    return (value,) if isinstance(value, bool) else value


def from_name(name: Hashable, type_: Type) -> Value:
    """Raises `ValueError` if the type is an enum without that member."""
    inner = without_none(type_)
    if isinstance(inner, EnumType) and name is not None:
        return inner.members.index(str(name))
    return name[0] if type(name) is tuple else name


@dataclass(frozen=True)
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
                yield Both(replace(board, kinds=tuple(old.kinds.index(new.kinds[k]) for k in board.kinds)), board)

    @staticmethod
    def _written(scenario: Scenario, pins: Pins) -> list[Board]:
        every = pins.boards or [declared.board for declared in scenario.all(d.BoardDef)]
        return [board for board in every if isinstance(board, Board)]

    def require_alike(self, pair: Both[Configuration], setups: Both[Sequence[d.Setup]]) -> None:
        params = each(lambda world: [(p.name, family(p.type)) for p in world.open_params], pair)
        variables = each(lambda scenario, own: _slot_families(own, scenario), self.scenarios, setups)
        if params.old != params.new or variables.old != variables.new:
            raise Unlike

    def closed_worlds(self, needed: Both[Reads], *, own_boards: bool = False) -> Iterator[Both[Configuration]]:
        for pair in self.worlds(needed, own_boards=own_boards):
            if left := pair.old.open_params or pair.new.open_params:
                raise GaveUp(f"The values of `{left[0].name}` cannot be tried one by one. Pin it with --set.")
            yield pair

    @staticmethod
    def closed_like(old: Configuration, new: Configuration) -> Configuration:
        """The old world, with the values that an engine has picked for the new one's open params."""
        closed = old.closed({param.name: new.settings[param.name] for param in old.open_params})
        fits = all(is_member(closed.settings[param.name], param.type, closed.frame()) for param in old.open_params)
        if not (fits and is_assumed(closed, open_assumptions(old))):
            raise GaveUp("They differ for param values that only the new version allows. Pin some with --set.")
        return closed


def _open_names(world: Configuration) -> frozenset[str]:
    return frozenset(param.name for param in world.open_params)


def _paired_worlds(every: Both[list[Configuration]]) -> Iterator[Both[Configuration]]:
    if not all(every):
        return
    shared = sorted(every.old[0].settings.keys() & every.new[0].settings.keys())

    def key(world: Configuration) -> Hashable:
        declared = [world.scenario.by_name[name] for name in shared]
        return tuple(
            by_name(world.settings.get(setting.name), setting.type)
            for setting in declared
            if isinstance(setting, d.Param | d.Reading)
        )

    olds = defaultdict(list)
    for world in every.old:
        olds[key(world)].append(world)
    yield from (Both(old, new) for new in every.new for old in olds[key(new)])


def slot_types(setups: Sequence[d.Setup], scenario: Scenario) -> dict[str, tuple[Type, ...]]:
    """For each name among the choices: the types of its indexes, then that of its value."""
    types: dict[str, tuple[Type, ...]] = {}

    def add(steps: Sequence[SetupStep], loops: tuple[Type, ...]) -> None:
        for step in steps:
            if isinstance(step, SetupLoop):
                add(step.body, (*loops, step.variable.type))
            elif isinstance(step, Choose):
                types.update({target.name: (*loops, *target.shape, target.type) for target in step.targets})
            elif isinstance(step, Record) or step.value.rolls:
                types[kept_name(step, scenario)] = (*loops, step.variable.type)

    for setup in setups:
        add(setup.steps, ())
    return types


def _slot_families(setups: Sequence[d.Setup], scenario: Scenario) -> Hashable:
    families = {name: tuple(map(family, types)) for name, types in slot_types(setups, scenario).items()}
    return tuple(setup.name for setup in setups), frozenset(families.items())


def paired_starts(
    pair: Both[Configuration], setups: Both[Sequence[d.Setup]], spend: Callable[[], None], *, unchanged: bool = False
) -> Iterator[Both[Choices]]:
    """The ways to set up in which all that both sides choose or roll is alike.

    If the setups are `unchanged`, the first comes without going through them all.
    """
    news = starts(pair.new, setups.new, spend)
    if unchanged and _slot_families(setups.old, pair.old.scenario) == _slot_families(setups.new, pair.new.scenario):
        yield from (Both(choices, choices) for choices in news)
        return
    types = each(lambda world, own: slot_types(own, world.scenario), pair, setups)
    lets = [node for node in walk(setups) if isinstance(node, Record | Let)]
    derived = {let.variable.name for let in lets if isinstance(let, Let) or not let.value.rolls}
    shared = (types.old.keys() & types.new.keys()) - derived

    def key(choices: Choices, own: dict[str, tuple[Type, ...]]) -> Hashable:
        slots = [(name, (*at, value)) for (name, at), value in choices.items() if name in shared]
        return frozenset((name, *map(by_name, values, own[name])) for name, values in slots)

    olds = defaultdict(list)
    for choices in starts(pair.old, setups.old, spend):
        olds[key(choices, types.old)].append(choices)
    for new in news:
        for old in olds.get(key(new, types.new), ()):
            spend()
            yield Both(old, new)
