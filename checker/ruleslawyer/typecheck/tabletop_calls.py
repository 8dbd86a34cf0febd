"""The built-ins about groups, players and the state of play."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.model import expressions as m
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.builder import as_group
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import groups, references
from ruleslawyer.typecheck.fitting import describe, is_ordered, join, optional, present, quoted
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.written_types import clause_of

RANKS = ("most", "least", "ranking")
CALLS = ("no", "the", "opponent", "won", *RANKS)
NAMES = ("active", "round", "aside", "removed")
_TIED = {
    "most": "Several are level for the most, and nothing says what happens then.",
    "least": "Several are level for the least, and nothing says what happens then.",
    "ranking": "Several are level, and nothing says which of them comes first.",
}


def named(scope: Scope, node: t.Name) -> e.Expr | None:
    """A built-in value, or an outcome as a condition."""
    text, span, kind = node.text, node.span, scope.kind_of(node.text)
    if kind == "outcome":
        outcome = scope.use(d.Outcome, text, span)
        if outcome.parameters:
            message = f"`{text}` has arguments, so it cannot be read as a condition."
            raise scope.error(span, message, "Put its conditions in a `def`, and use that in both places.")
        return m.OutcomeHolds(text, type=ty.BOOL, span=span)
    if text in ("aside", "removed") and scope.context.has_places:
        return references.place(scope, node, (), span)
    if text == "active" and scope.context.sequence.exists:
        scope.read(text, span)
        return m.Progress("active", type=optional(scope.players(span)), span=span)
    if text == "round" and scope.context.sequence.exists:
        scope.context.sequence.require(scope, "numbered round", span)
        scope.read(text, span)
        return m.Progress("round", type=ty.NUMBER, span=span)
    return None


def called(scope: Scope, node: t.Call) -> e.Expr | None:
    name: Any = node.name.text
    nodes, span = node.arguments, node.span
    if name in ("count", "any") and (len(nodes) != 1 or not _looks_like_a_group(scope, nodes[0])):
        return None
    if name in ("count", "any", "no", "the"):
        group = groups.group_of(scope, _only(scope, node, "a group, such as `Troop in camp`"))
        type_ = ty.NUMBER if name == "count" else group.it.type if name == "the" else ty.BOOL
        return m.GroupQuery(name, group, type=type_, span=span)
    if name in ("opponent", "won"):
        players = scope.players(span)
        player = scope.expect(_only(scope, node, "a player"), players, f"The argument of `{name}`")
        if name == "won":
            if scope.stage in ("move", "setup", "play", "outcome"):
                raise scope.error(span, "Who has won is known only `after game`.", "Move this into such a rule.")
            scope.read("won", span)
            return m.Won(player, type=ty.BOOL, span=span, rolls=player.rolls)
        if isinstance(players, ty.EnumType) and len(players.members) != 2:
            mend = "Write `not of p` in a group, or go through the others with `for q in Player if q != p`."
            raise scope.error(span, "`opponent` is the only other player, so it needs exactly two players.", mend)
        return m.Opponent(player, type=players, span=span, rolls=player.rolls)
    if name in RANKS:
        raise scope.error(span, f"`{name}` takes a `for`, as in `{name}(score[p] for p in Player)`.")
    return None


def _looks_like_a_group(scope: Scope, node: t.Node) -> bool:
    if groups.is_group(scope, node, even_single=True):
        return True
    head = as_group(node).head
    return scope.context.has_places and isinstance(head, t.Name) and not references.is_value(scope, head.text)


def _only(scope: Scope, node: t.Call, what: str) -> t.Node:
    if len(node.arguments) != 1:
        raise scope.error(node.span, f"`{node.name.text}` takes one argument: {what}.")
    return node.arguments[0]


def with_ties(scope: Scope, node: t.Ties) -> e.Expr:
    call = unbracketed(node.call)
    if not isinstance(call, t.Generator) or call.name.text not in RANKS:
        raise scope.error(node.span, "`ties` follows `most(…)`, `least(…)` or `ranking(…)`.")
    return rank(scope, call, node.settlement, node.span)


def rank(scope: Scope, node: t.Generator, settlement: t.Node | None, span: Span) -> e.Expr:
    if len(node.clauses) > 1:
        raise scope.error(node.clauses[1].span, f"`{node.name.text}` gives the value of one `for`, so it takes one.")
    inner, clause = clause_of(scope.allowing("dice") if scope.stage == "win" else scope, node.clauses[0])
    return ranked(scope, node.name.text, clause, keys_of(inner, node.element), settlement, span)


def keys_of(scope: Scope, node: t.Node) -> tuple[e.Expr, ...]:
    node = unbracketed(node)
    keys = tuple([present(scope.check(item)) for item in (node.items if isinstance(node, t.Brackets) else (node,))])
    for key in keys:
        if not is_ordered(key.type):
            mend = f"To count it, write `(if {key.span.text} then 1 else 0)`." if key.type == ty.BOOL else ""
            message = f"They are ranked by numbers, but {quoted(key.span)} is {describe(key.type)}."
            raise scope.error(key.span, message, mend)
    return keys


def ranked(
    scope: Scope, name: Any, clause: e.Clause, keys: Sequence[e.Expr], settlement: t.Node | None, span: Span
) -> e.Rank:
    element = clause.variable.type
    type_: ty.Type = ty.OrderType(element) if name == "ranking" else element
    rolls = any(key.rolls for key in keys)
    word = settlement.text if isinstance(settlement, t.Name) else ""
    word = "" if word in NAMES or references.is_value(scope, word) else word
    result = e.Rank(name, tuple(keys), clause, None, type=type_, span=span, rolls=rolls)
    if settlement is None:
        return replace(result, ties=e.Fail("tie", _TIED[name], type=type_, span=span))
    if word == "reroll":
        if not rolls:
            raise scope.error(settlement.span, "Nothing is rolled here, so to roll again would never break the tie.")
        return result
    if name == "ranking":
        raise scope.error(settlement.span, "An order can only say `ties reroll`.", "Or rank by a list, as in `(a, b)`.")
    if word == "draw" and scope.stage != "win":
        raise scope.error(settlement.span, "`ties draw` can only follow `win`.", rewritten(settlement.span, "none"))
    if word and word != "draw":
        raise references.unknown(scope, t.Name(word, span=settlement.span), ["reroll", "draw"])
    ties = e.Literal(None, type=ty.NONE, span=settlement.span) if word else scope.check(settlement)
    if not (both := join(element, ties.type)):
        message = f"A tie must give {describe(element)}, but {quoted(ties.span)} is {describe(ties.type)}."
        raise scope.error(ties.span, message)
    return replace(result, ties=ties, type=both, rolls=rolls or ties.rolls)
