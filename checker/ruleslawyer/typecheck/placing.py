"""The statements that choose, deploy, move and remove."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.english import counted, listed
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import groups, inches, references
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.fitting import describe, optional, quoted
from ruleslawyer.typecheck.lines import condition, line_fields
from ruleslawyer.typecheck.pieces import destination
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.secrets import is_secret
from ruleslawyer.typecheck.written_types import argument_of, refuse_continuous


def actor(scope: Scope, node: t.Node) -> e.Expr | None:
    """What follows `by`. It is `None` for `anyone`."""
    if isinstance(node, t.Name) and not references.is_value(scope, node.text):
        if node.text == "anyone":
            return None
        if node.text != "active" or not scope.context.sequence.exists:
            scope.players(node.span)
            raise references.unknown(scope, node, ["anyone"])
    return scope.banning("What follows `by`", "dice").expect(node, scope.players(node.span), "What follows `by`")


def chooser_of(scope: Scope, node: t.Node | str | None) -> ms.Chooser:
    if not isinstance(node, t.Node):
        return "random" if node else "nobody"
    if isinstance(node, t.Name) and node.text == "host" and not references.is_value(scope, "host"):
        return "host"
    return actor(scope, node) or "anyone"


def requirements(scope: Scope, lines: Sequence[t.Line]) -> list[s.Condition]:
    found = []
    for line in lines:
        with suppress(Failed):
            if isinstance(line.head, tt.RequireFinally):
                raise scope.error(line.span, "`require finally` follows a `deploy`.", "Leave `finally` out.")
            found.append(condition(scope, line))
    return found


def choice(scope: Scope, line: t.Line, head: t.Choose, below: Sequence[t.Line]) -> tuple[Scope, ms.Choice | None]:
    """The scope of the lines after it, and the choice unless it has an error."""
    inner, tried, requires = scope, [], list[s.Condition]()
    try:
        chooser = chooser_of(scope, head.chooser)
        secretly = is_secret(scope, head, chooser)
        for target in head.targets:
            if target.indexes:
                mend = "Choose one value at a time, in a `for`, and keep each in a state."
                raise scope.error(target.span, "Here a chosen name is local, so it takes no indexes.", mend)
            inner, variable, belongs = argument_of(inner, target.name, target.type, declared=False)
            refuse_continuous(
                scope, variable.type, target.type.span, "A choice in play", but_points=not target.type.or_none
            )
            tried.append(variable)
            requires += belongs
    except Failed:
        for target in head.targets:
            scope = scope.spoil(target.name)
        return scope, None
    requires += requirements(inner, below)
    kept = [replace(variable, type=optional(variable.type)) if head.if_possible else variable for variable in tried]
    after = replace(scope, locals={**scope.locals, **{variable.name: variable for variable in kept}})
    fields = line_fields(scope, line)
    return after, ms.Choice(
        tuple(tried), tuple(kept), chooser, bool(head.if_possible), tuple(requires), secretly, **fields
    )


def _things(scope: Scope, node: t.Node, verb: str) -> e.Expr | m.Group | ms.Some:
    if isinstance(node, t.Counted):
        return ms.Some(scope.number(node.count, "A number of pieces"), groups.group_of(scope, node.things))
    if groups.is_group(scope, node) or isinstance(node, t.Group | t.Binary):
        return groups.group_of(scope, node)
    return groups.a_piece(scope, scope.check(node), f"What follows `{verb}`")


def removal(scope: Scope, line: t.Line, head: tt.Remove) -> ms.Remove:
    things = _things(scope, head.things, "remove")
    if isinstance(things, m.PlaceOf) and things.part:
        raise scope.error(things.span, "A piece is removed whole.", rewritten(things.span, things.piece.span.text))
    return ms.Remove(things, **line_fields(scope, line))


def relocation(scope: Scope, line: t.Line, head: tt.MovePieces) -> ms.Relocate:
    node, part = unbracketed(head.things), None
    catalogue = scope.context.catalogue(line.span)
    parts_known = [part for family in catalogue.families for part in family.parts]
    if isinstance(node, t.Column) and node.name.text in parts_known:
        scope.check(node)
        part, node = node.name.text, node.row
    things = _things(scope, node, "move")
    kind = ms.kind_of(things)
    if part or len(head.places) > 1:
        families = catalogue.families_in(kind)
        if wrong := [family for family in families if not part and len(family.parts) != len(head.places)]:
            parts = listed(f"`{name}`" for name in wrong[0].parts)
            has = f"covers {parts}" if wrong[0].parts else "stands in one place"
            raise scope.error(line.span, f"This piece {has}, but {counted(len(head.places), 'place')} are given.")
        if part and len(head.places) > 1:
            raise scope.error(head.places[1].span, "One part goes to one tile.")
        places = [scope.expect(place, ty.TILE, "Where a part goes") for place in head.places]
    else:
        places = [destination(scope, head.places[0], kind)]
    return ms.Relocate(things, tuple(places), part, **line_fields(scope, line))


def deployment(scope: Scope, line: t.Line, head: tt.Deploy, below: Sequence[t.Line]) -> ms.Deploy:
    catalogue, node = scope.context.catalogue(line.span), head.things
    group = groups.group_of(scope, node.things if isinstance(node, t.Counted) else node, on_table=False)
    scope.read(f"{group.it.span.text}.place", line.span)
    things: m.Group | ms.Some = group
    if isinstance(node, t.Counted):
        is_open = (
            isinstance(node.count, t.Name) and node.count.text == "some" and not references.is_value(scope, "some")
        )
        things = ms.Some(None if is_open else scope.number(node.count, "A number of pieces"), group)
    placer = _placer(scope, head.placer)
    inner, it = scope.bind(t.Name("it", span=group.it.span), group.it.type)
    place, among, requires = None, catalogue.table, []
    is_bare = not among.runs and not among.tiles
    if catalogue.field.runs and (_is_any_point(scope, head.destination) or (is_bare and not head.destination)):
        among = catalogue.field
    elif head.destination and _is_one_place(scope, unbracketed(head.destination)):
        place = destination(inner.banning("Where a piece is deployed", "dice"), head.destination, it.type)
        if isinstance(place, m.PlaceOf) and catalogue.field.runs and is_bare:
            place = inches.as_point(scope, place, "It")
    elif head.destination:
        span = head.destination.span
        test = groups.inside(inner, e.Local(it, type=it.type, span=span), head.destination, span)
        zones = [scope.context.checked[x.zone] for x in walk(test) if isinstance(x, m.InZone)]
        among = catalogue.joined([catalogue.table, catalogue.piles, *(x.type for x in catalogue.holders_of(it.type))])
        among = among if isinstance(test, m.Inside | e.Logic) else catalogue.table
        if catalogue.field.runs and zones and (is_bare or any(isinstance(x, m.Measure) for x in walk(zones))):
            among = catalogue.field
        requires.append(s.Condition(test, span=span))
    elif is_bare:
        mend = "Add a line such as `areas camp, ford`, a `board` or a `field`."
        raise scope.error(line.span, "There is nowhere to deploy to: the table has no areas and no tiles.", mend)
    requires += requirements(inner, [each for each in below if isinstance(each.head, t.Condition)])
    at_last = []
    for each in below:
        if isinstance(each.head, tt.RequireFinally):
            test = scope.condition(each.head.test, "A `require finally` line")
            at_last.append(s.Condition(test, **line_fields(scope, each)))
    fields = line_fields(scope, line)
    return ms.Deploy(
        things, place, among, placer, it, tuple(requires), tuple(at_last), bool(head.if_possible), **fields
    )


def _is_any_point(scope: Scope, node: t.Node | None) -> bool:
    return isinstance(node, t.Name) and node.text == "point" and not references.is_value(scope, "point")


def _is_one_place(scope: Scope, node: t.Node) -> bool:
    if isinstance(node, t.Brackets) or groups.is_region(scope, node):
        return False
    if isinstance(node, t.Name | t.Group | t.Binary):
        return isinstance(groups.region_of(scope, node), e.Expr)
    return True


def _placer(scope: Scope, node: t.Node | str | None) -> ms.Chooser | ms.TakingTurns:
    if not isinstance(node, tt.TakingTurns):
        return chooser_of(scope, node)
    scope.players(node.span)
    each = node.at_a_time.value if node.at_a_time else 1
    if not isinstance(each, int) or each < 1:
        raise scope.error(node.span, "Pieces are placed a whole number at a time, from 1 up.")
    return ms.TakingTurns(turn_order(scope, node.order) if node.order else None, each)


def turn_order(scope: Scope, node: tt.TurnOrder) -> ms.TurnOrder:
    """For `from` and `in`."""
    players = scope.players(node.span)
    if node.word == "from":
        return ms.TurnOrder("from", scope.expect(node.operand, players, "What follows `from`"))
    order = scope.check(node.operand)
    if not isinstance(inner := ty.without_none(order.type), ty.OrderType) or inner.element != players:
        message = f"An order of the players is due here, but {quoted(order.span)} is {describe(order.type)}."
        raise scope.error(order.span, message, "Make one with `ranking(…)`, or name the first player with `from`.")
    return ms.TurnOrder("in", scope.expect(node.operand, inner, "An order"))
