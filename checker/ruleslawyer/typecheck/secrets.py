"""`known to`, `secretly` and `reveal`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.model import declarations as md
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import references
from ruleslawyer.typecheck.context import Summary
from ruleslawyer.typecheck.fitting import optional, quoted
from ruleslawyer.typecheck.lines import line_fields
from ruleslawyer.typecheck.scope import Scope


def has_secrets(lines: Iterable[t.Line]) -> bool:
    return any(
        (isinstance(head := line.head, t.State | tt.Piles | tt.PieceField) and head.known_to)
        or (isinstance(head, t.Choose) and head.secretly)
        or has_secrets(line.block)
        for line in lines
    )


def known_to(scope: Scope, node: t.Node | None, no_owner: str = "") -> md.KnownTo | None:
    """`no_owner` says why `owner` cannot stand here."""
    if node is None:
        return None
    if isinstance(node, t.Name) and not references.is_value(scope, node.text):
        if node.text == "owner" and no_owner:
            raise scope.error(node.span, no_owner, "Name the player who sees it, or write `known to nobody`.")
        if node.text in ("owner", "nobody"):
            return "owner" if node.text == "owner" else "nobody"
        if node.text in ("all", "anyone", "everyone", "everybody"):
            raise scope.error(node.span, "Everything is known to all, unless it says otherwise.", "Leave this out.")
        if node.text != "active":
            raise references.unknown(scope, node, ["owner", "nobody"])
    # Who sees a thing is no part of its value.
    inner = replace(scope, summary=Summary(), bans={}).banning("What follows `known to`", "dice", "continuous")
    return inner.expect(node, optional(scope.players(node.span)), "What follows `known to`")


def known_state(scope: Scope, head: t.State, indexes: Sequence[e.Variable]) -> md.KnownTo | None:
    if head.known_to is None:
        return None
    owners = [index for index in indexes if index.type == scope.players(head.span)]
    known = known_to(
        scope, head.known_to, "Only a state with one `Player` among its indexes has an owner." * (len(owners) != 1)
    )
    return e.Local(owners[0], type=owners[0].type, span=head.known_to.span) if known == "owner" else known


def is_secret(scope: Scope, head: t.Choose, chooser: ms.Chooser) -> bool:
    if head.secretly and not isinstance(chooser, e.Expr):
        message = "Only a player's choice is made `secretly`."
        drawn = "Leave `secretly` out: a draw is seen only through what it changes."
        raise scope.error(
            head.span, message, drawn if chooser == "random" else "Name the player, as in `by red secretly`."
        )
    return bool(head.secretly)


def reveal(scope: Scope, line: t.Line, head: tt.Reveal) -> ms.Reveal:
    node = unbracketed(head.secret)
    if isinstance(node, t.Name) and node.text not in scope.locals and (whole := _whole(scope, node)):
        secret = whole
    else:
        secret = scope.banning("What is revealed", "dice").check(node)
    if not _can_be_secret(scope, secret):
        catalogue = scope.context.known_catalogue
        is_piece = catalogue and catalogue.are_pieces(secret.type)
        mend = "Name one of its fields, or `move` it to where it is seen." if is_piece else ""
        usual = "`reveal` takes a state, a field or a pile that says `known to`, or a name from `choose` or `let`."
        raise scope.error(node.span, f"{quoted(node.span)} is no secret.", mend or usual)
    return ms.Reveal(secret, **line_fields(scope, line))


def _whole(scope: Scope, name: t.Name) -> e.Expr | None:
    """Without its indexes, a name stands for all its elements."""
    context, span = scope.context, name.span
    if scope.kind_of(name.text) == "state" and name.text not in context.variants:
        return e.StateRef(name.text, type=context.get(d.State, name.text, span).type, span=span)
    if variable := context.variables.get(name.text):
        return e.SetupRef(variable.setup, name.text, type=variable.type, span=span)
    if context.has_places and (hands := context.catalogue(span).hands.get(name.text)):
        return m.PileOf(name.text, e.Literal(None, type=ty.NONE, span=span), type=hands, span=span)
    return None


def _can_be_secret(scope: Scope, secret: e.Expr) -> bool:
    context, span = scope.context, secret.span
    match secret:
        case e.Local() | e.SetupRef():
            return True
        case e.StateRef(name):
            state = context.get(d.State, name, span)
            return isinstance(state, md.TabletopState) and bool(state.known_to)
        case m.FieldOf(piece, name):
            families = [context.get(md.Pieces, x.name, span) for x in context.catalogue(span).families_in(piece.type)]
            return any(field.name == name and field.known_to for each in families for field in each.fields)
        case m.PileOf() | e.Literal():
            name = secret.name if isinstance(secret, m.PileOf) else span.text
            piles = [context.get(md.Places, key, span) for key in list(context.kinds) if key.startswith("piles#")]
            return any(name in each.places and each.known_to for each in piles)
    return False
