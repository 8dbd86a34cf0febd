"""Rules, actions, events, procedures and outcomes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.findings import Label
from ruleslawyer.model import declarations as md
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import nodes_in
from ruleslawyer.typecheck import placing, references, sequence
from ruleslawyer.typecheck import written_types as written
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.fitting import optional
from ruleslawyer.typecheck.lines import DeclarationFields, leading_conditions, misplaced
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.statements import spending, statements

_RESULTS = (t.Win, t.Ending, tt.WinTogether)


def procedure(scope: Scope, head: t.Procedure, lines: Sequence[t.Line], fields: DeclarationFields) -> d.Procedure:
    scope, parameters, belongs = written.parameters(
        scope, head.parameters, finite=True, but_points=True, on_table=False
    )
    body = statements(replace(scope, stage="procedure"), lines)
    written.require_all(parameters, head.parameters)
    checks = []
    for line in belongs:
        fail = e.Fail(
            "invalid-value", f"This is given a piece that is no `{line.span.text}`.", type=ty.BOOL, span=line.span
        )
        refusal = s.Let(e.Variable("refused", ty.BOOL, line.span), fail, span=line.span)
        checks.append(s.If(line.test, (), (refusal,), span=line.span))
    return d.Procedure(head.name.text, parameters, (*checks, *body), **fields)


def move(scope: Scope, head: t.Move, lines: Sequence[t.Line], fields: DeclarationFields) -> d.Declaration:
    if head.moment:
        return _moment_rule(scope, head, head.moment, lines, fields)
    scope, parameters, belongs = written.parameters(
        replace(scope, stage="move"), head.parameters, finite=True, but_points=True
    )
    name, in_sequence = head.name.text, scope.context.sequence.exists
    by, during = None, tuple[str, ...]()
    with suppress(Failed):
        by = _doer(scope, head)
    with suppress(Failed):
        during = sequence.phases(scope, head.during or ())
    when, rest = _guards(scope, lines)
    kind = "action" if head.kind == "reaction" else head.kind
    core = (name, kind, parameters, by, (*belongs, *when), statements(scope, rest))
    if not in_sequence:
        return d.Move(*core, **fields)
    taker: Literal["active", "named", "anyone"] = "named" if by else "anyone" if head.by else "active"
    return md.PhasedMove(*core, during=during, taker=taker, is_reaction=head.kind == "reaction", **fields)


def _doer(scope: Scope, head: t.Move) -> e.Expr | None:
    is_chosen = head.kind in ("action", "reaction")
    if head.kind == "reaction" and not scope.context.sequence.exists:
        mend = rewritten(head.span, "action" + head.span.text.removeprefix(head.kind))
        raise scope.error(head.span, "A reaction is made out of turn, and with no `play:` there are no turns.", mend)
    if is_chosen and head.by is None and (head.kind == "reaction" or not scope.context.sequence.exists):
        start = head.span.text[:-1].rstrip().partition(" during ")
        mend = rewritten(head.span, f"{start[0]} by anyone{start[1]}{start[2]}:")
        message = (
            f"{references.a_kind(head.kind).capitalize()} needs `by` and the player who may do it, or `by anyone`."
        )
        raise scope.error(head.span, message, mend)
    if not is_chosen and head.by:
        mend = rewritten(head.span, "action" + head.span.text.removeprefix(head.kind))
        raise scope.error(
            head.by.span, f"Only an action is done by a player, not {references.a_kind(head.kind)}.", mend
        )
    return placing.actor(scope, head.by) if head.by else None


def _guards(scope: Scope, lines: Sequence[t.Line]) -> tuple[list[s.Condition], Sequence[t.Line]]:
    """The `when` and `spend` lines at the top, and the lines after them."""
    guards: list[s.Condition] = []
    while True:
        when, lines = leading_conditions(scope, lines, "when")
        guards += when
        if not lines or not isinstance(head := lines[0].head, tt.Spend):
            return guards, lines
        with suppress(Failed):
            guards.append(spending(scope, lines[0], head, guards))
        lines = lines[1:]


def _moment_rule(
    scope: Scope, head: t.Move, written_moment: t.Moment, lines: Sequence[t.Line], fields: DeclarationFields
) -> md.MomentRule:
    if head.kind != "rule" or head.by or head.during:
        message = f"Only a `rule` runs `{written_moment.word}` something, and it takes no `by` or `during`."
        raise scope.error(head.span, message, "For something that a player may do then, `choose` inside the rule.")
    moment = sequence.moment(scope, written_moment.name, has_arguments=bool(head.parameters))
    if moment.kind in ("remove", "move") and not scope.context.has_places:
        raise scope.error(written_moment.span, "This is about pieces, and there are none.")
    scope = replace(scope, stage="after game" if (written_moment.word, moment.kind) == ("after", "game") else "move")
    scope, parameters, belongs = written.parameters(
        scope, head.parameters, finite=True, but_points=moment.kind == "doing", on_table=not moment.has_arguments
    )
    when, rest = _guards(scope, lines)
    body = statements(scope, rest)
    written.require_all(parameters, head.parameters)
    return md.MomentRule(head.name.text, written_moment.word, moment, parameters, (*belongs, *when), body, **fields)


def outcome(scope: Scope, head: t.Outcome, lines: Sequence[t.Line], fields: DeclarationFields) -> d.Outcome:
    scope, parameters, belongs = written.parameters(replace(scope, stage="outcome"), head.parameters, finite=True)
    results = [line.head for line in lines if isinstance(line.head, _RESULTS)]
    tests = [line for line in lines if not isinstance(line.head, (*_RESULTS, t.Timing))]
    when, rest = leading_conditions(scope, tests, "when")
    if rest:
        raise misplaced(scope.context.errors, rest[0], "An outcome holds `when` lines, and then its result.")
    if not results:
        raise scope.error(head.span, "This outcome has no result.", "End it with `win` and a player, `draw` or `end`.")
    result, *others = results
    if others:
        message, first = "An outcome has only one result.", Label(result.span, "its first result")
        raise scope.error(others[0].span, message, "Give this one an outcome of its own.", related=first)
    times = {sequence.timing(scope, line.head): line for line in lines if isinstance(line.head, t.Timing)}
    if len(times) > 1:
        raise scope.error(list(times.values())[1].span, "An outcome is judged at one time.", "Keep one `at` line.")
    winner, sharing, ties_draw = _winner(scope, result)
    kind = result.kind if isinstance(result, t.Ending) else "win"
    core = (head.name.text, parameters, None in times, (*belongs, *when), kind, winner)
    if not (scope.context.sequence.exists or sharing or ties_draw or (winner and winner.rolls)):
        return d.Outcome(*core, **fields)
    is_loose = scope.context.sequence.exists and not times
    timing = scope.context.words.reading(scope, "timing", head.span, 2) if is_loose else None
    moment = next(iter(times), None if timing else md.Moment("once"))
    return md.TimedOutcome(*core, moment=moment, timing=timing, sharing=sharing, ties_draw=ties_draw, **fields)


def _winner(scope: Scope, result: t.Node) -> tuple[e.Expr | None, tuple[e.Clause, ...], bool]:
    if not isinstance(result, t.Win | tt.WinTogether):
        return None, (), False
    place, players, clauses = "What follows `win`", scope.players(result.span), []
    for node in result.clauses if isinstance(result, tt.WinTogether) else ():
        scope, clause = written.clause_of(scope, node)
        clauses.append(clause)
    words = (node.settlement for node in nodes_in(result.winner) if isinstance(node, t.Ties))
    draws = not references.is_value(scope, "draw") and any(word.span.text == "draw" for word in words)
    inner = replace(scope, stage="win").banning(place, "dice")
    return inner.expect(result.winner, optional(players) if draws else players, place), tuple(clauses), draws
