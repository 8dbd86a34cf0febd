"""Dataclasses that are quick to declare. Only the type checker holds them to be frozen.

There are hundreds, and `dataclass` compiles each method and docstring that it adds, on every start: a fifth of a small
check. Here it compiles `__init__` alone, and only for the classes that are used.
"""

from copy import copy
from dataclasses import dataclass, field, fields, make_dataclass
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(kind: type[T]) -> type[T]:
    """One that compares by identity, as the parts of a tree do."""
    kind.__doc__ = kind.__doc__ or kind.__name__
    if "__repr__" not in vars(kind):
        kind.__repr__ = _shown  # type: ignore[method-assign]
    _init_on_first_use(kind)
    return dataclass(init=False, eq=False, repr=False)(kind)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(kind: type[T]) -> type[T]:
    """One that compares by its fields."""
    made: Any = node(kind)
    names = [each.name for each in fields(made) if each.compare]
    key = attrgetter(*names) if names else lambda _: ()
    made.__eq__ = lambda own, other: key(own) == key(other) if type(other) is type(own) else NotImplemented
    made.__hash__ = lambda own: hash(key(own))
    return kind


@dataclass_transform(field_specifiers=(field,))
def mutable(kind: type[T]) -> type[T]:
    """One whose fields may change, so that it has no hash."""
    record(kind).__hash__ = None  # type: ignore[assignment]
    return kind


def _init_on_first_use(kind: Any) -> None:
    def first(own: Any, /, *values: Any, **named: Any) -> None:
        specs = [(each.name, Any, copy(each)) for each in fields(kind)]
        namespace = {name: getattr(kind, name) for name in ("__doc__", "__post_init__") if hasattr(kind, name)}
        twin = make_dataclass(kind.__name__, specs, namespace=namespace, eq=False, repr=False)
        kind.__init__ = vars(twin)["__init__"]
        kind.__init__(own, *values, **named)

    kind.__init__ = first


def _shown(own: Any) -> str:
    parts = (f"{each.name}={getattr(own, each.name)!r}" for each in fields(own) if each.repr)
    return f"{type(own).__name__}({', '.join(parts)})"
