"""Changed copies of nodes."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk

T = TypeVar("T")

_UNCHANGING = {"span", "extent", "board", "accepts", "catalogue", "first", "second", "label", "resumes"}


@cache
def _parts(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.name not in _UNCHANGING)


class Rewriter:
    """Goes through the parts of a node, types and variables too. What has no changed part is not copied."""

    def __init__(self) -> None:
        self._copies: dict[int, tuple[object, Any]] = {}

    def special(self, node: Any) -> Any:
        """What takes the place of the node, or `None` to go through its parts."""
        return None

    def __call__(self, node: T) -> T:
        result: Any = node
        if isinstance(node, tuple):
            items = [self(item) for item in node]
            result = node if all(new is old for new, old in zip(items, node, strict=True)) else tuple(items)
        elif isinstance(node, e.Variable | ty.RangeType):
            # A variable is known by its identity, so all its uses must get the same copy.
            if id(node) not in self._copies:
                self._copies[id(node)] = node, self.parts(node)
            result = self._copies[id(node)][1]
        elif is_dataclass(node) and not isinstance(node, ty.PlaceType | ty.EnumType):
            result = self.special(node) or self.parts(node)
        copy: T = result
        return copy

    def parts(self, node: Any) -> Any:
        kind: Any = type(node)
        changes = {name: new for name in _parts(kind) if (new := self(old := getattr(node, name))) is not old}
        return replace(node, **changes) if changes else node


class _Replacer(Rewriter):
    def __init__(self, change: Callable[[Any], Any]) -> None:
        super().__init__()
        self._change = change

    def special(self, node: Any) -> Any:
        return self._change(node)


def replaced(root: T, change: Callable[[Any], Any]) -> T:
    """`change` gives what takes the place of a node, or `None`."""
    return _Replacer(change)(root)


def substituted(root: T, values: Mapping[e.Variable, e.Expr]) -> T:
    return replaced(root, lambda node: values.get(node.variable) if isinstance(node, e.Local) else None)


def free_variables(root: object) -> list[e.Variable]:
    """Those that it reads and does not bind, in order."""
    nodes = list(walk(root))
    bound = {node.variable for node in nodes if isinstance(node, e.Clause | e.Bind | s.For | s.Let)}
    return [*dict.fromkeys(node.variable for node in nodes if isinstance(node, e.Local) and node.variable not in bound)]
