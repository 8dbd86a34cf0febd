"""The lines of `play:`, and the moments that rules and outcomes name."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ruleslawyer.core import expressions as e
from ruleslawyer.english import listed
from ruleslawyer.model import statements as ms
from ruleslawyer.model.declarations import END_PHASE, Moment
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck import placing, tabletop_calls
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.lines import leading_conditions, line_fields
from ruleslawyer.typecheck.scope import Scope

Body = Callable[[Scope, Sequence[t.Line]], ms.Block]
_DOINGS = ("rule", "action", "reaction", "event", "procedure")


def play_line(scope: Scope, line: t.Line, body: Body) -> ms.Rounds | ms.Turns | ms.Phase | ms.Step:
    fields = line_fields(scope, line)
    match head := line.head:
        case tt.Rounds(count):
            if "round" in scope.within:
                raise scope.error(
                    line.span, "Rounds cannot stand inside rounds.", "For a repeat, use `for i in 1..3:`."
                )
            rounds = scope.number(count, "The number of rounds") if count else None
            return ms.Rounds(rounds, body(_inside(scope, "round"), line.block), **fields)
        case tt.Turns(order):
            if "turn" in scope.within:
                raise scope.error(line.span, "Turns cannot stand inside a turn.", "Use `for p in Player:` instead.")
            scope.players(line.span)
            turns = (_rolled_order if order.word == "by" else placing.turn_order)(scope, order) if order else None
            when, rest = leading_conditions(scope, line.block, "when")
            return ms.Turns(turns, when, body(_inside(scope, "turn"), rest), **fields)
        case tt.Step(name):
            if name.text in scope.context.sequence.phases:
                raise scope.error(name.span, f"`{name.text}` is already the name of a phase.", "Rename one of them.")
            return ms.Step(name.text, body(scope, line.block), **fields)
    assert isinstance(head, tt.Phase)
    if not isinstance(head.pace, tt.Alternating):
        player = placing.actor(scope, head.by) if head.by else None
        return ms.Phase(head.name.text, "once" if head.pace else "plain", player, **fields)
    if head.by:
        raise scope.error(head.by.span, "An alternating phase belongs to all the players.", "Use `alternating from`.")
    players, first = scope.players(line.span), head.pace.first
    player = scope.expect(first, players, "What follows `from`") if first else None
    return ms.Phase(head.name.text, "alternating", player, **fields)


def _inside(scope: Scope, loop: str) -> Scope:
    return replace(scope, within=(*scope.within, loop))


def _rolled_order(scope: Scope, order: tt.TurnOrder) -> ms.TurnOrder:
    """In the roll, `active` is the player who makes it."""
    roll, settlement = _without_ties(order.operand)
    inner, player = scope.bind(t.Name("active", span=order.span), scope.players(order.span))
    keys = tabletop_calls.keys_of(inner, roll)
    return ms.TurnOrder("by", tabletop_calls.ranked(scope, "ranking", e.Clause(player), keys, settlement, order.span))


def _without_ties(node: t.Node) -> tuple[t.Node, t.Node | None]:
    """The grammar gives `ties` to the last operand, but here it is about the whole roll."""
    if isinstance(node, t.Ties):
        return node.call, node.settlement
    if isinstance(node, t.Binary):
        right, settlement = _without_ties(node.right)
        return replace(node, right=right), settlement
    return node, None


def phases(scope: Scope, names: Sequence[t.Name]) -> tuple[str, ...]:
    outline = scope.context.sequence
    for name in names:
        outline.require(scope, "phase", name.span)
        if name.text in outline.steps:
            mend = f"Make it `phase {name.text}`, or write a `rule … after {name.text}:`."
            raise scope.error(name.span, f"`{name.text}` is a step, and moves are made only during a phase.", mend)
        if name.text not in outline.phases:
            mend = f"It has {listed(f'`{phase}`' for phase in dict.fromkeys(outline.phases))}."
            raise scope.context.errors.misspelt(name, f"`play:` has no phase `{name.text}`.", outline.phases, mend)
    return tuple(name.text for name in names)


def moment(scope: Scope, name: t.Name, *, has_arguments: bool) -> Moment:
    """What follows `before` or `after`."""
    outline, text = scope.context.sequence, name.text
    is_doing = scope.kind_of(text) in _DOINGS and not (scope.entry and scope.entry.name == text)
    if text in (*outline.steps, *outline.phases) and not (is_doing and has_arguments):
        return Moment("step" if text in outline.steps else "phase", text)
    if is_doing:
        return Moment("doing", text)
    if text == END_PHASE:
        outline.require(scope, "phase", name.span)
        return Moment("doing", text)
    if text in ("turn", "round"):
        outline.require(scope, text, name.span)
    for kind in ("turn", "round", "game", "remove", "move"):
        if text == kind:
            return Moment(kind)
    doings = [other for other, kind in scope.context.kinds.items() if kind in _DOINGS]
    known = [*outline.steps, *outline.phases, *doings, "turn", "round", "game", "remove", "move"]
    mend = "Name a step, a phase, a move or a procedure, or write `turn`, `round`, `game`, `remove` or `move`."
    raise scope.context.errors.misspelt(name, f"No moment is called `{text}`.", known, mend)


def timing(scope: Scope, head: t.Timing) -> Moment | None:
    """What follows `at`. It is `None` for the end of the game."""
    outline, word = scope.context.sequence, head.name.text
    if head.of and word != "end":
        raise scope.error(head.span, "Only `at end` can be followed by `of`.", rewritten(head.name.span, "end"))
    if head.of is None and word in ("end", "once"):
        return Moment("once") if word == "once" else None
    name = head.of or head.name
    if name.text in (*outline.steps, *(outline.phases if head.of else ())):
        return Moment("step" if name.text in outline.steps else "phase", name.text)
    if head.of and name.text in ("turn", "round", "game"):
        return None if name.text == "game" else moment(scope, name, has_arguments=False)
    raise _no_such_time(scope, head, name)


def _no_such_time(scope: Scope, head: t.Timing, name: t.Name) -> Failed:
    outline = scope.context.sequence
    if name.text in (*outline.phases, "turn", "round"):
        return scope.error(head.span, "Only a step is a single moment.", rewritten(head.span, f"at end of {name.text}"))
    known = [*outline.steps, *(("turn", "round", *outline.phases) if head.of else ("once", "end"))]
    mend = "An outcome is judged `at once`, at a step of `play:`, `at end of turn`, `at end of round` or `at end`."
    return scope.context.errors.misspelt(name, f"`play:` has no step `{name.text}`.", known, mend)
