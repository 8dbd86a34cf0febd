"""Rounds, turns, phases and steps."""

from dataclasses import field, replace
from typing import Literal

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import FlowPoint
from ruleslawyer.lower import build as b
from ruleslawyer.lower import script
from ruleslawyer.lower.choosing import first_player
from ruleslawyer.lower.moments import around, moment_rules
from ruleslawyer.lower.outcomes import Judge
from ruleslawyer.lower.program import player_range, seated_after
from ruleslawyer.lower.script import Goto, Label
from ruleslawyer.lower.statements import Handler, Statements, in_order
from ruleslawyer.model import statements as ms
from ruleslawyer.model.declarations import END_PHASE, PLAY, Moment
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span


@record
class Waiting:
    """A point at which play waits for the writer's moves, and how it goes on after each sort of them."""

    label: Label
    pace: Literal["plain", "once", "alternating", "free"]
    has_active: bool
    done: Label
    after_action: list[s.Line] = field(default_factory=list)
    after_other: list[s.Line] = field(default_factory=list)
    """Statements to run before the outcomes are judged."""
    when_idle: list[s.Line] = field(default_factory=list)
    """What happens where no action is legal and no rule applies. A plain phase waits all the same."""


class Sequence:
    def __init__(self, judge: Judge, refills: dict[str, list[s.Line]]) -> None:
        self._judge, self._refills = judge, refills
        self.waits: list[Waiting] = []
        self.handlers: dict[type, Handler] = {
            ms.Rounds: self._rounds,
            ms.Turns: self._turns,
            ms.Phase: self._phase,
            ms.Step: self._step,
        }

    def free_play(self, span: Span) -> list[s.Line]:
        """A file without `play:` goes on until no move is left."""
        label, done = Label(FlowPoint(PLAY, span, "play", True, True)), Label(FlowPoint(PLAY, span, "play"))
        self.waits.append(Waiting(label, "free", False, done, when_idle=[Goto(done, span=span)]))
        return [script.Wait(label, done, span=span)]

    def _opening(self, statements: Statements, moment: Moment, span: Span) -> list[s.Line]:
        begins: Literal["round", "turn"] | None = (
            "round" if moment.kind == "round" else "turn" if moment.kind == "turn" else None
        )
        refills, rules = self._refills.get(moment.kind, []), moment_rules(statements, "before", moment, (), span)
        if not rules and not self._judge.after_move(span):
            return [*refills, script.Cut(True, begins, span=span)]
        return [*refills, script.Cut(False, begins, span=span), *rules, *self._judge.settling(span)]

    def _after(self, statements: Statements, moment: Moment, span: Span) -> list[s.Line]:
        counting = statements.lower.tallies.counting(f"completed_{moment.kind}s")
        lines = [*counting, *moment_rules(statements, "after", moment, (), span)]
        return [*lines, *self._judge.settling(span)] if lines else []

    def _closing(self, statements: Statements, moment: Moment, span: Span) -> list[s.Line]:
        return [*self._after(statements, moment, span), *self._judge.at(moment, span)]

    def _rounds(self, statements: Statements, line: ms.Rounds) -> list[s.Line]:
        span, moment = line.span, Moment("round")
        noting, count = statements.kept(statements.lower(line.count), "rounds") if line.count else ([], None)
        body = [
            *self._opening(statements, moment, span),
            *statements.block(line.body),
            *self._closing(statements, moment, span),
        ]
        if count is None:
            return [script.Loop(b.truth(True, span), body, span=span)]
        number = b.read(statements.program.round, span=span)
        is_next_due = b.compare(b.calculate(number, "+", 1), "<=", count)
        return [*noting, b.assign(number, 0), script.Loop(is_next_due, [b.assign(number, 1, "+="), *body], span=span)]

    def _first(self, statements: Statements, named: e.Expr | None, span: Span) -> tuple[list[s.Line], e.Expr]:
        """One player is taken as the first for the whole game."""
        if named:
            return statements.kept(statements.lower(named), "first")
        program = statements.program
        first = b.read(program.state("#first", b.optional(program.players), span, label="first"))
        picking, player = first_player(statements, span)
        return b.branch(b.is_none(first), [*picking, b.assign(first, player)]), b.present(first)

    def _turns(self, statements: Statements, line: ms.Turns) -> list[s.Line]:
        span, moment, program = line.span, Moment("turn"), statements.program
        active, players = b.read(program.active, span=span), program.players
        inner = replace(statements, within=(*statements.within, "turn"))
        turn = [*self._opening(inner, moment, span), *inner.block(line.body), *self._closing(inner, moment, span)]
        turn = b.branch(b.all_of((statements.lower(each.test) for each in line.when), span), turn)
        if line.order and line.order.word != "from":
            noting, order = statements.kept(statements.lower(line.order.value), "order")
            player = e.Variable("player", players, span)
            turns = in_order(statements, player, order, [b.assign(active, b.local(player)), *turn], span)
        else:
            noting, first = self._first(statements, line.order.value if line.order else None, span)
            last = b.calculate(player_range(players, span)[1], "-", 1)
            seat = e.Variable("seat", ty.RangeType(b.number(0, span), last), span)
            turns = statements.over_type(
                seat, [b.assign(active, seated_after(first, b.local(seat), players)), *turn], span
            )
        return [*noting, *turns, b.assign(active, b.nothing(span))]

    def _step(self, statements: Statements, line: ms.Step) -> list[s.Line]:
        span, moment = line.span, Moment("step", line.name)
        before = moment_rules(statements, "before", moment, (), span)
        body = [*before, *(self._judge.settling(span) if before else []), *statements.block(line.body)]
        body += [*self._judge.at(moment, span), *self._after(statements, moment, span)]
        return [script.During(line.name, body, span=span)]

    def _phase(self, statements: Statements, line: ms.Phase) -> list[s.Line]:
        span, moment, program = line.span, Moment("phase", line.name), statements.program
        in_turn, takes_over = "turn" in statements.within, bool(line.player) or line.pace == "alternating"
        label = Label(FlowPoint(PLAY, span, "play", True, True, line.name))
        done = Label(FlowPoint(PLAY, span, "play", phase=line.name))
        waiting = Waiting(label, line.pace, in_turn or takes_over, done)
        entering: list[s.Line] = []
        leaving: list[s.Line] = []
        if takes_over:
            active = b.read(program.active, span=span)
            noting, outer = statements.kept(active, "outer") if in_turn else ([], b.nothing(span))
            picking, player = self._first(statements, line.player, span)
            entering, leaving = [*noting, *picking, b.assign(active, player)], [b.assign(active, outer)]
        if line.pace == "alternating":
            waiting = _alternating(statements, waiting, span)
        elif line.pace == "once":
            waiting = replace(waiting, when_idle=[Goto(done, span=span)])
        self.waits.append(waiting)
        closing = self._closing(statements, moment, span)
        if line.pace == "plain" and END_PHASE not in program.written.by_name:
            ending = around(statements, Moment("doing", END_PHASE), (), [], span)
            closing = [*ending, *(self._judge.settling(span) if ending else []), *closing]
        # When an alternating phase is over, it is nobody's go.
        rest = [*leaving, *closing] if line.pace == "alternating" else [*closing, *leaving]
        body = [*entering, *self._opening(statements, moment, span), script.Wait(label, done, span=span), *rest]
        return [script.During(line.name, body, span=span)]


def _alternating(statements: Statements, waiting: Waiting, span: Span) -> Waiting:
    """It ends when all the players have been passed over in a row."""
    program = statements.program
    active, count = b.read(program.active, span=span), player_range(program.players, span)[1]
    passes = b.read(program.state("#passes", ty.RangeType(b.number(0, span), count), span))
    onward, restart = b.assign(active, seated_after(b.present(active), 1, program.players)), b.assign(passes, 0)
    is_over = b.compare(b.calculate(passes, "+", 1), "==", count)
    passing = [b.assign(passes, 1, "+="), onward, Goto(waiting.label, span=span)]
    when_idle = b.branch(is_over, [restart, Goto(waiting.done, span=span)], passing)
    return replace(waiting, after_action=[restart, onward], after_other=[restart], when_idle=when_idle)
