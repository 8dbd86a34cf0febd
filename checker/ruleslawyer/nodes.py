"""The classes of the trees that a scenario goes through."""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(kind: type[T]) -> type[T]:
    """A dataclass that compares by identity, and that the type checker holds to be frozen.

    There are hundreds, and `dataclass` compiles each method and docstring that it adds, on every start.
    """
    kind.__doc__ = kind.__doc__ or kind.__name__
    kind.__repr__ = _shown  # type: ignore[method-assign]
    return dataclass(eq=False, repr=False)(kind)


def _shown(own: Any) -> str:
    parts = (f"{each.name}={getattr(own, each.name)!r}" for each in fields(own) if each.repr)
    return f"{type(own).__name__}({', '.join(parts)})"
