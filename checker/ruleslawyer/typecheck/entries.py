"""A declaration as it was written, with what hosts, options and rulings have made of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ruleslawyer.core.declarations import FIELD, Accept
from ruleslawyer.model.declarations import PLAY
from ruleslawyer.nodes import node
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t

PLAY_KEY = f"{PLAY}#0"
"""A file may have a move or a state called `play` as well."""


@node
class Entry:
    """Where options declare one name several times, these are called `knack#1`, `knack#2` and so on."""

    name: str
    line: t.Line
    section: str | None
    rulings: tuple[str, ...] = ()
    settled: int | None = None
    accepts: tuple[Accept, ...] = ()
    dropped: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    """Those that it stands under, the outermost first."""
    unless: tuple[tuple[str, ...], ...] = ()
    """For the host's: the options of the declarations that replace it."""
    amended: bool = False

    @property
    def condition(self) -> t.Node | None:
        """When it counts, if not always."""
        span = self.line.span
        tests = [all_hold(self.options, span)] if self.options else []
        tests += [t.Unary("not", all_hold(options, span), span=span) for options in self.unless]
        return _conjunction(tests, span) if tests else None


def all_hold(options: Sequence[str], span: Span) -> t.Node:
    return _conjunction([t.Name(option, span=span) for option in options], span)


def _conjunction(tests: Sequence[t.Node], span: Span) -> t.Node:
    return reduce(lambda left, right: t.Binary(left, "and", right, span=span), tests)


def declared_name(head: t.Node) -> str | None:
    if isinstance(head, t.Named):
        return head.name.text
    if isinstance(head, tt.Areas | tt.Piles):
        return f"{type(head).__name__.lower()}#{head.names[0].text}"
    return {t.Players: "Player", t.Field: FIELD, tt.Play: PLAY_KEY}.get(type(head))


def guard_count(lines: Sequence[t.Line]) -> int:
    """How many lines at the top are `when`, `given`, `spend` or `at`."""
    for position, line in enumerate(lines):
        match line.head:
            case t.Condition("when" | "given") | t.Timing() | tt.Spend():
                continue
        return position
    return len(lines)


def with_lines(entry: Entry, added: Sequence[t.Line]) -> Entry:
    """Conditions go after its conditions, and the rest at its end."""
    old = entry.line.block
    if any(isinstance(line.head, t.Timing) for line in added):
        old = tuple(line for line in old if not isinstance(line.head, t.Timing))
    old_guards, new_guards = guard_count(old), guard_count(added)
    block = (*old[:old_guards], *added[:new_guards], *old[old_guards:], *added[new_guards:])
    return replace(entry, line=replace(entry.line, block=block))
