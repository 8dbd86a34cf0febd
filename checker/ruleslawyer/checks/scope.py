"""Values of the open params at which to try a question again."""

from collections.abc import Iterator
from fractions import Fraction

from ruleslawyer.core.declarations import Param
from ruleslawyer.core.types import RangeType, Value, is_continuous, without_none
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import bounds, domain
from ruleslawyer.values.numbers import exact


def spot_checks(world: Configuration, steps: int = 1) -> Iterator[Configuration]:
    """The world with all its open params at their highest, at their lowest, and at even steps between."""
    if world.open_params:
        for step in range(steps, -1, -1):
            share = Fraction(step, steps)
            values = {param.name: _part_way(param, share, world) for param in world.open_params}
            if None not in values.values():
                yield world.closed(values)


def _part_way(param: Param, share: Fraction, world: Configuration) -> Value:
    type_, frame = without_none(param.type), world.frame(param.name)
    if isinstance(type_, RangeType) and type_.real:
        low, high = bounds(type_, frame)
        return exact(low + (high - low) * share)
    if is_continuous(type_):
        return None
    values = domain(type_, frame)
    return values[round((len(values) - 1) * share)]
