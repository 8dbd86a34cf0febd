"""Dice that are read one by one: `highest`, `lowest`, `showing`, `explode`, `reroll`, and a `let` that keeps faces."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ruleslawyer import limits
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import nodes_in, unbracketed
from ruleslawyer.typecheck import references
from ruleslawyer.typecheck.comparisons import options_of
from ruleslawyer.typecheck.fitting import present, quoted
from ruleslawyer.typecheck.folding import fold
from ruleslawyer.typecheck.scope import Scope

Part = e.Expr | e.Handful
EXAMPLES = {
    "highest": "highest(2, 3d6)",
    "lowest": "lowest(2, 3d6)",
    "showing": "showing(5..6, 8d6)",
    "reroll": "reroll(1, 3d6)",
    "explode": "explode(d6)",
}
_FACE = "<face>"
"""The name of the range of a kept face, where all the dice are plain and alike."""


def pool_call(scope: Scope, name: Any, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    if name == "explode":
        return _explode(scope, nodes, span)
    if len(nodes) < 2:
        first = "the faces" if name in ("showing", "reroll") else "how many to keep"
        raise scope.error(span, f"`{name}` takes {first}, and then the dice, as in `{EXAMPLES[name]}`.")
    if len(nodes) == 2 and isinstance(nodes[0], t.Dice) and isinstance(nodes[1], t.Number | t.Interval):
        mend = rewritten(span, f"{name}({nodes[1].span.text}, {nodes[0].span.text})")
        raise scope.error(span, f"In `{name}`, the dice come last.", mend)
    if name in ("highest", "lowest"):
        return _kept(scope, name, nodes, span)
    faces = options_of(scope, e.Literal(1, type=ty.NUMBER, span=span), nodes[:1])
    parts = [part for node in nodes[1:] for part in _dice(scope, name, scope.number(node, f"What `{name}` reads"))]
    if name == "showing":
        return _pool(name, parts, span, wanted=faces)
    handfuls = [_handful(scope, name, part, span) for part in parts]
    if any(handful.again for handful in handfuls):
        raise scope.error(span, "These dice are already rolled again.", "Keep the first result with `let`.")
    return _pool("total", [replace(handful, again=faces) for handful in handfuls], span)


def _kept(scope: Scope, name: Any, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    keep, *values = (scope.number(node, f"An argument of `{name}`") for node in nodes)
    if values[1:]:
        return _pool(name, [part for value in values for part in _parts(value) or [value]], span, keep=keep)
    if isinstance(values[0], e.Dice) and not values[0].keep:
        return replace(values[0], keep=keep, lowest=name == "lowest", span=span)
    return _pool(name, _dice(scope, name, values[0]), span, keep=keep)


def _explode(scope: Scope, nodes: Sequence[t.Node], span: Span) -> e.Expr:
    if len(nodes) > 2:
        raise scope.error(span, "`explode` takes the dice, and perhaps the most extra rolls, as in `explode(d6, 2)`.")
    dice, *most = (scope.number(node, "An argument of `explode`") for node in nodes)
    if most and _parts(most[0]):
        mend = rewritten(span, f"explode({nodes[0].span.text}) + explode({nodes[1].span.text})")
        raise scope.error(most[0].span, "`explode` takes dice of one kind, and then the most extra rolls.", mend)
    if most and (fold(scope.context, most[0]) or 0) > limits.EXTRA_ROLLS:
        raise scope.over_limit(span, f"This is over the limit of {limits.EXTRA_ROLLS} extra rolls.")
    handfuls = [_handful(scope, "explode", part, span) for part in _dice(scope, "explode", dice)]
    if any(handful.explodes for handful in handfuls):
        raise scope.error(span, "These dice already explode.")
    return _pool("total", [replace(each, explodes=True, most=next(iter(most), None)) for each in handfuls], span)


def _pool(name: Any, parts: Sequence[Part], span: Span, type_: ty.Type = ty.NUMBER, **rest: Any) -> e.Pool:
    nodes = walk((tuple(parts), *rest.values()))
    rolls = any(isinstance(node, e.Handful) or (isinstance(node, e.Expr) and node.rolls) for node in nodes)
    return e.Pool(name, tuple(parts), type=type_, span=span, rolls=rolls, **rest)


def _parts(value: e.Expr) -> Sequence[Part]:
    """The dice of which it is the total, if it is one."""
    if isinstance(value, e.Dice) and not value.keep:
        return [e.Handful(value.count, value.sides)]
    return value.parts if isinstance(value, e.Pool) and value.name == "total" else ()


def _dice(scope: Scope, name: str, value: e.Expr) -> Sequence[Part]:
    if parts := _parts(value):
        return parts
    message = f"`{name}` needs dice, as in `{EXAMPLES[name]}`, but {quoted(value.span)} is just a number."
    raise scope.error(value.span, message, "Write the dice here, or name a `let` that rolls nothing but dice.")


def _handful(scope: Scope, name: str, part: Part, span: Span) -> e.Handful:
    if isinstance(part, e.Handful):
        return part
    scope.roll(span)
    match part.type:
        case ty.OrderType(ty.RangeType(high=sides)):
            return e.Handful(part, sides)
    message = f"`{name}` needs to know which die is which, but those of {quoted(part.span)} are mixed or exploded."
    raise scope.error(part.span, message, "Keep each kind of die in a `let` of its own.")


def kept_by_let(scope: Scope, name: t.Name, value: e.Expr) -> e.Expr:
    """The faces of the dice if a line asks for them; otherwise only their total is worth keeping."""
    parts = _parts(value)
    if not parts or not scope.entry:
        return value
    if not _is_read_by_faces(scope, name.text, scope.context.lines if scope.setup else (scope.entry.line,)):
        return value
    face: ty.Type = ty.NUMBER
    match parts:
        case [e.Handful(sides=sides, explodes=False)] if fold(scope.context, sides):
            face = ty.RangeType(e.Literal(1, type=ty.NUMBER, span=value.span), sides, name=_FACE)
        case [e.Expr(type=ty.OrderType(element))]:
            face = element
    return _pool("faces", parts, value.span, ty.OrderType(face))


def _is_read_by_faces(scope: Scope, name: str, lines: tuple[t.Line, ...]) -> bool:
    calls = (node for node in nodes_in(lines) if isinstance(node, t.Call) and node.name.text in EXAMPLES)
    return any(
        isinstance(dice := unbracketed(argument), t.Name) and dice.text == name
        for call in calls
        if not references.is_callable(scope, call.name.text)
        for argument in (call.arguments[:1] if call.name.text == "explode" else call.arguments[1:])
    )


def as_total(value: e.Expr) -> e.Expr:
    """Faces that were kept stand for their total, wherever they are not asked for."""
    match ty.without_none(value.type):
        case ty.OrderType((ty.NumberType() | ty.RangeType()) as face) if getattr(face, "name", _FACE) == _FACE:
            return _pool("total", [present(value)], value.span)
    return value
