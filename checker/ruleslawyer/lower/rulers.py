"""The distances that the rules name: each thing that is measured, with the length that it is compared with."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.lower.rewriting import substituted
from ruleslawyer.model import expressions as m
from ruleslawyer.model.declarations import Zone


class Ruler(NamedTuple):
    """From a point or a piece to another, or with `to_edge` to an edge: the nearest, if there is no `other`."""

    one: e.Expr
    other: e.Expr | None
    length: e.Expr
    to_edge: bool
    is_limit: bool
    """The test fails wherever the distance is greater."""


def rulers(test: object, written: Scenario, *, must_hold: bool = False) -> Iterator[Ruler]:
    if isinstance(test, e.Logic) and test.operator == "and":
        for side in (test.left, test.right):
            yield from rulers(side, written, must_hold=must_hold)
        return
    for node in walk(test):
        is_needed = must_hold and node is test
        match node:
            case e.Compare(operators, operands):
                for symbol, (left, right) in zip(operators, pairwise(operands), strict=True):
                    yield from _ruler(left, right, is_needed and symbol in ("<", "<=", "=="))
                    yield from _ruler(right, left, is_needed and symbol in (">", ">=", "=="))
            case e.In(subject, options):
                for option in options:
                    for end in (option.low, option.high) if isinstance(option, e.Interval) else (option,):
                        yield from _ruler(subject, end, False) if end else ()
            case m.WordUse(_, _, parameters, arguments, meanings):
                for meaning in substituted(meanings, dict(zip(parameters, arguments, strict=True))):
                    yield from rulers(meaning, written, must_hold=is_needed and is_hairline(node))
            case m.InZone(subject, name, arguments):
                zone = written.get(Zone, name)
                values = dict(zip((zone.it, *zone.parameters), (subject, *arguments), strict=True))
                yield from rulers(substituted(zone.test, values), written, must_hold=is_needed)
            case e.Call(name, arguments) if isinstance(callee := written.by_name.get(name), d.Def):
                values = dict(zip(callee.parameters, arguments, strict=True))
                for let in callee.lets:
                    values[let.variable] = substituted(let.value, values)
                yield from rulers(substituted(callee.result, values), written, must_hold=is_needed)


def _ruler(measured: e.Expr, length: e.Expr, is_limit: bool) -> Iterator[Ruler]:
    if ty.is_numeric(length.type) and not (measured.rolls or length.rolls):
        match measured:
            case m.Measure("distance" | "separation", (one, other)) | e.Builtin("distance", (one, other)):
                yield Ruler(one, other, length, False, is_limit)
                yield Ruler(other, one, length, False, is_limit)
            case m.Measure("edge_distance", (one, *edge)) | e.Builtin("edge_distance", (one, *edge)):
                yield Ruler(one, edge[0] if edge else None, length, True, is_limit and bool(edge))


def is_hairline(use: m.WordUse) -> bool:
    """Whether its meanings compare the same two things, one a distance on a field, and differ only in being strict."""
    forms = set()
    for meaning in use.meanings:
        if not isinstance(meaning, e.Compare) or meaning.operators[0] in ("==", "!=") or meaning.operators[1:]:
            return False
        if not any(x.type == ty.DISTANCE or getattr(x, "name", "") == "edge_distance" for x in meaning.operands):
            return False
        forms.add((meaning.operators[0][0], *map(_form, walk(meaning.operands))))
    return len(forms) == 1


def _form(node: object) -> object:
    return type(node), *(getattr(node, part, None) for part in ("name", "value", "variable", "operator"))
