"""Running statements. The results are states."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ruleslawyer.core import statements as s
from ruleslawyer.core.declarations import Procedure, State
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.calls import enter
from ruleslawyer.interpreter.configuration import Frame, StateValues
from ruleslawyer.interpreter.evaluate import fitted, is_member, position, rounds
from ruleslawyer.interpreter.rolling import roll, roll_all, roll_let
from ruleslawyer.interpreter.values import slot_name
from ruleslawyer.values.distribution import Distribution, certain
from ruleslawyer.values.numbers import arithmetic


def run(block: Sequence[s.Statement], frame: Frame) -> Distribution:
    """Every state in which the block can end, from `frame.state`, and every fault that it can meet."""
    distribution = certain(frame.state)
    for number, statement in enumerate(block):
        if isinstance(statement, s.Let):
            return distribution.then(partial(_let, statement, block[number + 1 :], frame))
        distribution = distribution.then(partial(_statement, statement, frame))
    return distribution


def _statement(statement: s.Statement, frame: Frame, state: StateValues) -> Distribution:
    return RUNNERS[type(statement)](statement, frame.at(state))


def _let(let: s.Let, rest: Sequence[s.Statement], frame: Frame, state: StateValues) -> Distribution:
    here = frame.at(state)
    return roll_let(let, here).then(lambda value: run(rest, here.binding(let.variable, value)))


def _assign(assign: s.Assign, frame: Frame) -> Distribution:
    target = assign.target
    declared = frame.world.scenario.get(State, target.name)

    def assigned(values: tuple[Value, ...]) -> StateValues:
        indexes, value = values[:-1], values[-1]
        at = position(target, indexes, frame)
        if assign.operator != "=":
            if frame.state[at] is None:
                raise frame.invalid(f"`{target.span.text}` is changed here while it is none.", assign.span)
            value = arithmetic(assign.operator[0], frame.state[at], value)
        if not is_member(value, declared.type, frame):
            name = slot_name(declared, indexes, frame.world)
            fitted(value, declared.type, f"`{name}`", assign.span, frame)
        return (*frame.state[:at], value, *frame.state[at + 1 :])

    return roll_all((*target.indexes, assign.value), frame).map(assigned)


def _for(loop: s.For, frame: Frame) -> Distribution:
    def one_round(inner: Frame, state: StateValues) -> Distribution:
        return run(loop.body, inner.at(state))

    distribution = certain(frame.state)
    for value in rounds(loop.variable.type, frame):
        distribution = distribution.then(partial(one_round, frame.binding(loop.variable, value)))
    return distribution


def _do(do: s.Do, frame: Frame) -> Distribution:
    procedure = frame.world.scenario.get(Procedure, do.procedure)
    return roll_all(do.arguments, frame).then(
        lambda arguments: run(procedure.body, enter(procedure, arguments, do.span, frame))
    )


RUNNERS: dict[type, Callable[[Any, Frame], Distribution]] = {
    s.Assign: _assign,
    s.If: lambda x, frame: roll(x.condition, frame).then(lambda yes: run(x.then if yes else x.otherwise, frame)),
    s.For: _for,
    s.Do: _do,
    s.Pass: lambda _, frame: certain(frame.state),
}
