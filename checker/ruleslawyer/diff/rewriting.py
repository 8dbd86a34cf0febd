"""Copies of a scenario with some names or nodes replaced."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.types import EnumType
from ruleslawyer.diff.shapes import renamed_in

T = TypeVar("T")

_LEFT_ALONE = {
    "span",
    "extent",
    "notes",
    "answers",
    "board",
    "accepts",
    "sections",
    "terms",
    "skips",
    "files",
    "catalogue",
}


def rewritten(root: T, change: Callable[[Any, Any], Any]) -> T:
    """`change` gets each node and its copy, children first, and returns what is to stand in its place.

    A node that stands in several places, as a `Variable` does, has one copy.
    """
    copies: dict[int, Any] = {}

    def copy(node: Any) -> Any:
        if type(node) is tuple:
            return tuple(map(copy, node))
        if not is_dataclass(node) or isinstance(node, type):
            return node
        if id(node) not in copies:
            names = [field.name for field in fields(node) if field.name not in _LEFT_ALONE]
            copies[id(node)] = change(node, replace(node, **{name: copy(getattr(node, name)) for name in names}))
        return copies[id(node)]

    result: T = copy(root)
    return result


def with_names(node: Any, names: Mapping[str, str]) -> Any:
    """One node, with the names of declarations and setup variables that it holds itself replaced."""
    match node:
        case e.SetupRef():
            holders = ["setup", "name"]
        case d.Route():
            holders = ["name", "via"]
        case e.PathQuery():
            holders = ["via"]
        case s.Do() | e.Meets():
            holders = ["procedure"]
        case d.Declaration() | e.ConstRef() | e.SettingRef() | e.StateRef() | e.Call() | s.Target() | EnumType():
            holders = ["name"]
        case _:
            return node
    return replace(node, **{holder: renamed_in(name, names) for holder in holders if (name := getattr(node, holder))})
