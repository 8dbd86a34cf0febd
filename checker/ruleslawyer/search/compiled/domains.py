"""Source for what types say: the values of a loop, whether a value fits, and where an element of the state lies."""

from collections.abc import Sequence

from ruleslawyer.core import types as t
from ruleslawyer.core.declarations import State
from ruleslawyer.interpreter.evaluate import domain, is_member
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.search.compiled.runtime import Memo, fail
from ruleslawyer.search.compiled.source import (
    MOST_LISTED,
    Code,
    Module,
    Unsupported,
    Values,
    is_within,
    tidy,
    tuple_of,
)
from ruleslawyer.values.faults import Fault

_LISTABLE = (t.RangeType, t.EnumType, t.BoolType, t.TileType, t.PlaceType)


def is_fixed(type_: t.Type, module: Module) -> bool:
    uses = module.usage.of(type_)
    return not (uses.variables or uses.states or uses.setups)


def fixed_domain(type_: t.Type, module: Module) -> Sequence[t.Value] | None:
    """`None` unless the type has the same values always, and they can be listed."""
    key = "domain", id(type_)
    if key not in module.made:
        values = None
        if isinstance(t.without_none(type_), _LISTABLE) and not t.is_continuous(type_) and is_fixed(type_, module):
            try:
                values = domain(type_, module.world.frame())
            except (Fault, OverLimit, GaveUp):
                values = None
        module.made[key] = values, type_
    found: Sequence[t.Value] | None = module.made[key][0]
    return found


def values_of(type_: t.Type, module: Module) -> Values:
    values = fixed_domain(type_, module)
    return values if values is None or isinstance(values, range) else tidy(values)


def fits(code: Code, type_: t.Type, module: Module) -> str | None:
    """A test of a simple code, or `None` if it needs none."""
    allowed = values_of(type_, module)
    if is_within(code.values, allowed):
        return None
    if not is_fixed(type_, module):
        raise Unsupported
    if allowed is not None and len(allowed) <= MOST_LISTED:
        return f"{code.text} in {module.held(frozenset(allowed))}"
    if isinstance(allowed, range):
        return f"(type({code.text}) is int and {allowed.start} <= {code.text} < {allowed.stop})"
    if isinstance(t.without_none(type_), t.RangeType) and allowed is None and not t.is_continuous(type_):
        raise Unsupported
    frame = module.world.frame()
    return f"{module.held(Memo(lambda value: is_member(value, type_, frame)))}[{code.text}]"


def fitted(code: Code, type_: t.Type, owner: str, module: Module) -> Code:
    first, (simple,) = module.named([code])
    if (test := fits(simple, type_, module)) is None:
        return code
    test = " or ".join([*(f"{each} is ..." for each in first), test])
    return Code(f"({simple.text} if {test} else fail({module.invalid(owner)}))", values_of(type_, module))


def position(state: State, indexes: Sequence[Code], owner: str, module: Module) -> str:
    """Evaluates each index once, in order."""
    if ("slots", state) not in module.made:
        module.made["slots", state] = {
            key[0] if len(key) == 1 else key: at for (name, key), at in module.layout.items() if name == state.name
        }
    slots = module.made["slots", state]
    allowed = [values_of(index.type, module) for index in state.indexes]
    key = indexes[0].text if len(indexes) == 1 else tuple_of(indexes)
    if not all(is_within(index.values, values) for index, values in zip(indexes, allowed, strict=True)):
        invalid = module.names[module.invalid(owner)]
        checked = Memo(lambda key: slots[key] if key in slots else fail(invalid))
        return f"{module.held(checked)}[{key}]"
    if all(index.is_constant for index in indexes):
        return str(module.layout[state.name, tuple(index.value for index in indexes)])
    if len(indexes) == 1 and isinstance(values := allowed[0], range) and values:
        return f"{key} + {slots[values.start] - values.start}"
    return f"{module.held(slots)}[{key}]"
