"""Going through the tree, and making changed copies of it."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from typing import Any, TypeVar

from ruleslawyer.syntax import tree as t

T = TypeVar("T")


def unbracketed(node: t.Node) -> t.Node:
    while isinstance(node, t.Brackets) and len(node.items) == 1:
        node = node.items[0]
    return node


def nodes_in(root: object) -> Iterator[t.Node]:
    """In the order of the text. `root` is a node, a line, or a tuple of them."""
    pending = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, tuple):
            pending.extend(reversed(item))
        elif isinstance(item, t.Node | t.Line):
            if isinstance(item, t.Node):
                yield item
            pending.extend(getattr(item, field.name) for field in reversed(fields(item)))


def changed(root: T, change: Callable[[t.Node], t.Node]) -> T:
    """A copy in which every node has been through `change`, the innermost first."""
    result: Any = root
    if isinstance(root, tuple):
        result = tuple([changed(item, change) for item in root])
    elif isinstance(root, t.Node | t.Line):
        result = replace(root, **{field.name: changed(getattr(root, field.name), change) for field in fields(root)})
        result = change(result) if isinstance(result, t.Node) else result
    copy: T = result
    return copy
