"""The same position, with some interchangeable pieces under each other's names."""

from collections.abc import Mapping, Sequence

from ruleslawyer.core.declarations import State
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import OrderType, PlaceType, Type, Value, without_none
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.evaluate import layout


def renamed_state(state: StateValues, names: Mapping[int, int], world: Configuration) -> StateValues:
    slots, values = layout(world), list(state)
    for (name, indexes), at in slots.items():
        declared = world.scenario.get(State, name)
        values[slots[name, renamed_all(indexes, declared.indexes, names)]] = _renamed(state[at], declared.type, names)
    return tuple(values)


def renamed_all(values: Sequence[Value], variables: Sequence[Variable], names: Mapping[int, int]) -> tuple[Value, ...]:
    return tuple(_renamed(value, variable.type, names) for value, variable in zip(values, variables, strict=True))


def _renamed(value: Value, type_: Type, names: Mapping[int, int]) -> Value:
    inner = without_none(type_)
    if isinstance(inner, OrderType) and value is not None:
        return tuple(_renamed(each, inner.element, names) for each in value)
    return names.get(value, value) if isinstance(inner, PlaceType) else value
