"""What expressions ask of groups, pieces, players and play, and loose words."""

from __future__ import annotations

from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import reads
from ruleslawyer.lower import build as b
from ruleslawyer.lower import wording
from ruleslawyer.lower.expressions import Expressions, Handler
from ruleslawyer.lower.program import player_range, seated_after
from ruleslawyer.model import expressions as m
from ruleslawyer.model.catalogue import Family, runs_of


def _group_query(lower: Expressions, node: m.GroupQuery) -> e.Expr:
    group, span, places = node.group, node.span, lower.places
    match node.name:
        case "count":
            return replace(lower.count(group), span=span)
        case "any" | "no":
            found = b.over("any", [group.it.type], lambda piece: lower.belongs(group, piece), span)
            return found if node.name == "any" else b.negated(found)
        case "count_at_start":
            return lower.tallies.at_start(lower.count(group), group.it.type)
        case "count_in_game":

            def is_in_game(piece: e.Expr) -> e.Expr:
                aside, removed = b.number(lower.catalogue.aside, span), lower.catalogue.removed
                gone = b.compare(aside, "<=", places.ground(piece), "<=", removed)
                return b.all_of([b.negated(gone), lower.belongs(replace(group, on_table=False), piece)], span)

            return b.over("count", [group.it.type], is_in_game, span)

    def only(count: e.Expr) -> e.Expr:
        none = b.fail("invalid-value", wording.NO_MEMBER, span, type_=node.type)
        several = b.fail("undecided", wording.SEVERAL_MEMBERS, span, count, type_=node.type)
        member = b.first_of(group.it.type, lambda piece: lower.belongs(group, piece), span)
        return b.choice(b.compare(count, "==", 1), member, b.choice(b.compare(count, "==", 0), none, several))

    return b.once(lower.count(group), only)


def _owner(lower: Expressions, node: m.OwnerOf) -> e.Expr:
    span, players = node.span, lower.program.players

    def owner(family: Family, piece: e.Expr) -> e.Expr:
        if written := lower.places.declared(family).owner:
            return lower(written)

        def by_run(piece: e.Expr) -> e.Expr:
            runs = [run for run in family.runs if run.run in runs_of(piece.type)]
            owners = [b.nothing(span) if run.owner is None else b.constant(run.owner, players, span) for run in runs]
            result = owners[-1]
            for run, own in reversed(list(zip(runs, owners[:-1], strict=False))):
                if run.owner != runs[-1].owner or isinstance(result, e.Conditional):
                    result = b.choice(b.compare(piece, "<", run.run.first + run.run.most), own, result, players)
            return result

        return b.once(piece, by_run)

    return lower.places.by_family(lower(node.piece), owner, lambda _: b.nothing(span), node.type)


def _pile(lower: Expressions, node: m.PileOf) -> e.Expr:
    first = lower.catalogue.hands[node.name].runs[0].first - lower.catalogue.first_player

    def pile(player: e.Expr) -> e.Expr:
        code, players = b.calculate(player, "+", first, node.type), lower.program.players
        if not isinstance(players, ty.RangeType):
            return code
        failure = b.fail("invalid-value", wording.NO_PLAYER, node.span, player, type_=node.type)
        return b.choice(lower.is_of_type(player, players), code, failure)

    return b.once(lower(node.player), pile)


def _progress(lower: Expressions, node: m.Progress) -> e.Expr:
    if node.name in ("active", "round"):
        return b.read(lower.program.active if node.name == "active" else lower.program.round, span=node.span)
    return b.read(lower.tallies.completed(node.name), span=node.span)


def _opponent(lower: Expressions, node: m.Opponent) -> e.Expr:
    players = lower.program.players
    if isinstance(players, ty.EnumType):
        return seated_after(lower(node.player), 1, players)

    def other(player: e.Expr) -> e.Expr:
        failure = b.fail("invalid-value", wording.NO_OPPONENT, node.span, player, type_=players)
        two_play = b.compare(player_range(players, node.span)[1], "==", 2)
        return b.choice(two_play, seated_after(player, 1, players), failure)

    return b.once(lower(node.player), other)


def _won(lower: Expressions, node: m.Won) -> e.Expr:
    records = [lower.tallies.winners(x) for x in lower.program.written.all(d.Outcome) if x.result == "win"]
    return b.once(lower(node.player), lambda player: b.any_of((b.read(x, player) for x in records), node.span))


def _word(lower: Expressions, node: m.WordUse) -> e.Expr:
    def meant(inner: Expressions) -> e.Expr:
        if node.reading is None:
            return inner(node.meanings[0])
        *earlier, result = map(inner, node.meanings)
        for position, meaning in reversed(list(enumerate(earlier))):
            result = b.choice(lower.is_read_as(node.reading, position, node.span), meaning, result, lower(node.type))
        return result

    return replace(lower.bound(node.parameters, lower(node.arguments), meant), span=node.span)


def _setup_variable(lower: Expressions, node: e.SetupRef) -> e.Expr | None:
    if not isinstance(state := lower.program.made.get(node.name), d.State) or state.role != "variable":
        return None
    indexes = lower(node.indexes)
    value: e.Expr = b.read(state, *indexes, span=node.span)
    value = lower.tried[node.name](indexes, value) if node.name in lower.tried else value
    return value if isinstance(node.type, ty.OptionalType) else b.present(value)


def _call(lower: Expressions, node: e.Call) -> e.Expr | None:
    """A def that is asked about what is only supposed is written out, so that it sees the supposition."""
    if not lower.places.supposed and not lower.tried:
        return None
    callee, arguments = lower.program.written.by_name[node.name], lower(node.arguments)
    if not isinstance(callee, d.Def) or callee.rolls:
        return None
    is_named = any(isinstance(key, int) for key in lower.places.supposed)
    is_tried = bool(lower.tried) and bool(reads(lower.program.written, callee).names - {callee.name})
    if not (is_named or is_tried or any(map(lower.places.is_supposed, arguments))):
        return None

    def after_lets(inner: Expressions, position: int) -> e.Expr:
        if position == len(callee.lets):
            return inner(callee.result)
        let = callee.lets[position]
        return inner.bound([let.variable], [inner(let.value)], lambda then: after_lets(then, position + 1))

    return lower.bound(callee.parameters, arguments, lambda inner: after_lets(inner, 0))


QUERIES: dict[type, Handler] = {
    m.InGroup: lambda x, node: x.belongs(node.group, x(node.piece)),
    m.GroupQuery: _group_query,
    m.PlaceOf: lambda x, node: x.places.place_of(x(node.piece), node.part or 0, node.span),
    m.OwnerOf: _owner,
    m.FieldOf: lambda x, node: x.places.field_of(x(node.piece), node.name, x(node.type), node.span),
    m.PileOf: _pile,
    m.AsTile: lambda x, node: x.places.tile_of(x(node.place), node.span),
    m.Progress: _progress,
    m.Opponent: _opponent,
    m.Won: _won,
    m.OutcomeHolds: lambda x, node: x.condition_of(x.program.written.get(d.Outcome, node.name)),
    m.WordUse: _word,
    e.SetupRef: _setup_variable,
    e.Call: _call,
}
