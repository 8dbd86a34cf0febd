"""Going through setups a step at a time."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeAlias

from ruleslawyer import clock, limits
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Choose, Condition, Let, Record, SetupLoop, SetupStep
from ruleslawyer.core.types import Type, Value
from ruleslawyer.interpreter.configuration import Choices, Configuration, Frame, Slot
from ruleslawyer.interpreter.evaluate import domain, evaluate, first_broken, fitted, holds, is_member, rounds
from ruleslawyer.interpreter.rolling import roll_let
from ruleslawyer.interpreter.values import element_name
from ruleslawyer.nodes import node
from ruleslawyer.values.dice import Roller
from ruleslawyer.values.distribution import Distribution
from ruleslawyer.values.faults import Fault, NotSetYet, or_fault


class ChoiceSlot(NamedTuple):
    """One value that a step has to supply. `name` is how reports show it, such as `stash[2]`."""

    slot: Slot
    type: Type
    name: str


class _Todo(NamedTuple):
    """A linked list of what is left: steps, each with its loop variables and lets, and setups not yet begun."""

    setup: Setup
    steps: Sequence[SetupStep] | None
    variables: dict[Variable, Value]
    loops: tuple[Variable, ...]
    later: _Todo | None


@node
class Step:
    """A choice or a roll that is due. Lets that do not roll, loops and `when` lines have been dealt with."""

    line: Choose | Record | Let
    frame: Frame
    _todo: _Todo

    @property
    def setup(self) -> Setup:
        return self._todo.setup

    @property
    def choices(self) -> Choices:
        return self.frame.choices

    @property
    def outer(self) -> tuple[Value, ...]:
        """The values of the loop variables."""
        return tuple(self.frame.variables[loop] for loop in self._todo.loops)

    @cached_property
    def blanks(self) -> tuple[ChoiceSlot, ...]:
        """Raises `Fault`, as every method here may."""
        world, loops, outer = self.frame.world, self._todo.loops, self.outer

        def blank(name: str, shape: Sequence[Type], indexes: tuple[Value, ...], type_: Type) -> ChoiceSlot:
            types = [*(loop.type for loop in loops), *shape]
            return ChoiceSlot((name, outer + indexes), type_, element_name(name, outer + indexes, types, world))

        if not isinstance(self.line, Choose):
            return (blank(kept_name(self.line, world.scenario), (), (), self.line.variable.type),)
        blanks: list[ChoiceSlot] = []
        for target in self.line.targets:
            domains = [domain(index, self.frame) for index in target.shape]
            if math.prod(map(len, domains)) > limits.STATE_VALUES:
                raise limits.OverLimit(f"`{target.name}` has more than {limits.STATE_VALUES:,} values to choose.")
            blanks += (blank(target.name, target.shape, indexes, target.type) for indexes in product(*domains))
        return tuple(blanks)

    def chooser(self) -> int | None:
        """The player who is named to choose, if one is."""
        players = self.frame.world.scenario.players
        if not isinstance(self.line, Choose) or not isinstance(self.line.chooser, Expr) or players is None:
            return None
        by = self.line.chooser
        player: int = fitted(evaluate(by, self.frame), players, "The player", by.span, self.frame)
        return player

    def rolls(self, roller: Roller | None = None) -> Distribution:
        """For a `let`: its results, each as a tuple of one value, and its faults."""
        assert not isinstance(self.line, Choose)
        return roll_let(self.line, self.frame.rolling(roller)).map(lambda value: (value,))

    def filled(self, values: Sequence[Value]) -> Choices:
        return {**self.choices, **{blank.slot: value for blank, value in zip(self.blanks, values, strict=False)}}

    def outside_type(self, values: Sequence[Value]) -> ChoiceSlot | None:
        pairs = zip(self.blanks, values, strict=True)
        return next((blank for blank, value in pairs if not is_member(value, blank.type, self.frame)), None)

    def broken(self, values: Sequence[Value]) -> Condition | None:
        """For a `choose`: the first requirement that these values break."""
        assert isinstance(self.line, Choose)
        return first_broken(self.line.requires, self.frame.choosing(self.filled(values)))

    def legal(self, spend: Callable[[], None] = clock.tick) -> Iterator[tuple[Value, ...] | Fault]:
        """For a finite `choose`: each legal list of values, and each fault that testing one meets.

        `spend` is called for every list that is tested. Where `if possible` finds none, all the values are `None`.
        """
        assert isinstance(self.line, Choose)
        domains = [domain(blank.type, self.frame) for blank in self.blanks]
        found = False
        for result in self._extensions((), domains, spend):
            found = True
            yield result
        if not found and self.line.if_possible:
            yield (None,) * len(domains)

    def _extensions(
        self, values: tuple[Value, ...], domains: Sequence[Sequence[Value]], spend: Callable[[], None]
    ) -> Iterator[tuple[Value, ...] | Fault]:
        spend()
        is_whole = len(values) == len(domains)
        try:
            # A requirement that fails before it reads a missing value fails whatever that value is.
            if (values or is_whole) and self.broken(values):
                return
        except Fault as fault:
            if is_whole or not isinstance(fault, NotSetYet):
                if all(domains):
                    fault.tried = (*values, *(rest[0] for rest in domains[len(values) :]))
                    yield fault
                return
        if is_whole:
            yield values
        else:
            for value in domains[len(values)]:
                yield from self._extensions((*values, value), domains, spend)

    def after(self, values: Sequence[Value]) -> Stage:
        """Goes on with these values, which are not checked."""
        todo = self._todo
        if isinstance(self.line, Let):
            todo = todo._replace(variables={**todo.variables, self.line.variable: values[0]})
        return _advance(self.frame.world, todo, self.filled(values))


class Completed(NamedTuple):
    choices: Choices


Stage: TypeAlias = Step | Completed


def begin(world: Configuration, setups: Sequence[Setup]) -> Stage:
    """The first step of these setups. They must be in file order, and include all that they read."""
    todo = None
    for setup in reversed(setups):
        todo = _Todo(setup, None, {}, (), todo)
    return _advance(world, todo, {})


def start(world: Configuration, setups: Sequence[Setup]) -> Stage | Fault:
    return or_fault(lambda: begin(world, setups))


def following(step: Step, values: Sequence[Value]) -> Stage | Fault:
    return or_fault(lambda: step.after(values))


def _advance(world: Configuration, todo: _Todo | None, choices: Choices) -> Stage:
    while todo:
        frame = world.frame(todo.setup.name, todo.variables, choices)
        if todo.steps is None:
            is_wanted = holds(todo.setup.when, frame)
            choices = choices if is_wanted else {**choices, (todo.setup.name, ()): None}
            todo = todo._replace(steps=todo.setup.steps if is_wanted else ())
            continue
        if not todo.steps:
            todo = todo.later
            continue
        line, here = todo.steps[0], todo
        todo = todo._replace(steps=todo.steps[1:])
        if isinstance(line, SetupLoop):
            for value in reversed(rounds(line.variable.type, frame)):
                variables = {**here.variables, line.variable: value}
                todo = _Todo(here.setup, line.body, variables, (*here.loops, line.variable), todo)
        elif isinstance(line, Choose) or line.value.rolls:
            return Step(line, frame, todo)
        elif isinstance(line, Record):
            choices = {**choices, (line.variable.name, ()): roll_let(line, frame).only()}
        else:
            todo = todo._replace(variables={**todo.variables, line.variable: roll_let(line, frame).only()})
    return Completed(choices)


def kept_name(let: Let | Record, scenario: Scenario) -> str:
    """The name under which a `let` is kept among the choices. One inside a loop gets primes until it is unique."""
    name = let.variable.name
    if isinstance(let, Record):
        return name
    nodes = list(walk(scenario.all(Setup)))
    lets = [node for node in nodes if isinstance(node, Let) and node.variable.name == name]
    is_taken = name in scenario.by_name or name in public_names(nodes)
    return name + "'" * (lets.index(let) + is_taken)


def public_names(setups: object) -> set[str]:
    """The variables of these setups that other rules can read."""
    names = {node.variable.name for node in walk(setups) if isinstance(node, Record)}
    return names | {target.name for node in walk(setups) if isinstance(node, Choose) for target in node.targets}


def completions(stage: Stage, spend: Callable[[], None] = clock.tick) -> Iterator[Choices]:
    """Every way to finish finite setups. Branches that are blocked or meet a fault are left out."""
    if isinstance(stage, Completed):
        yield stage.choices
        return
    try:
        stage.chooser()
        for values in stage.legal(spend) if isinstance(stage.line, Choose) else stage.rolls():
            spend()
            if not isinstance(values, Fault):
                yield from _completions_after(stage, values, spend)
    except Fault:
        return


def _completions_after(step: Step, values: Sequence[Value], spend: Callable[[], None]) -> Iterator[Choices]:
    try:
        following = step.after(values)
    except Fault:
        return
    yield from completions(following, spend)


def starts(world: Configuration, setups: Sequence[Setup], spend: Callable[[], None] = clock.tick) -> Iterator[Choices]:
    """The completions that play begins from: those that differ only in a roll inside a loop count once."""
    try:
        first = begin(world, setups)
    except Fault:
        return
    public = public_names(setups) | {setup.name for setup in setups}
    seen = set()
    for choices in completions(first, spend):
        key = tuple(item for item in choices.items() if item[0][0] in public)
        if key not in seen:
            seen.add(key)
            yield choices
