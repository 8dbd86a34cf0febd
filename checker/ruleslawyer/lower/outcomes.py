"""When outcomes are judged, and how play ends. The core's outcomes read the results from the state."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import FlowPoint
from ruleslawyer.lower import build as b
from ruleslawyer.lower import wording
from ruleslawyer.lower.moments import moment_rules
from ruleslawyer.lower.script import Cut, Goto, Label, Section
from ruleslawyer.lower.statements import Statements, ending_flag
from ruleslawyer.model import statements as ms
from ruleslawyer.model.declarations import PLAY, Moment, TimedOutcome
from ruleslawyer.sources import Span

ONCE = Moment("once")


class Judge:
    def __init__(self, statements: Statements) -> None:
        self._statements, self._lower, self._program = statements, statements.lower, statements.program
        program, span = self._program, statements.program.span
        self.stop = Label(FlowPoint(PLAY, span, "ending", settled=True))
        self.over = Label(FlowPoint(PLAY, span, "over", settled=True))
        self._outcomes = program.written.all(d.Outcome)
        has_check = any(isinstance(node, ms.Step) and node.name == "victory_check" for node in program.nodes)
        self._later = Moment("step", "victory_check") if has_check else Moment("round")
        timed = (outcome.moment for outcome in self._outcomes if isinstance(outcome, TimedOutcome) and outcome.moment)
        self._moments = list(dict.fromkeys((ONCE, self._later, *timed)))
        self._stopped_at = b.read(program.state("#stopped_at", b.counts(0, len(self._moments), span), span))
        self._can_end = any(isinstance(node, ms.End) for node in program.nodes)

    def _is_due(self, outcome: d.Outcome, moment: Moment) -> e.Expr:
        span = outcome.span
        if outcome.at_end or not isinstance(outcome, TimedOutcome):
            return b.truth(not outcome.at_end and moment == ONCE, span)
        if outcome.timing and moment in (ONCE, self._later):
            return self._lower.is_read_as(outcome.timing, int(moment != ONCE), span)
        return b.truth(outcome.moment == moment, span)

    def at(self, moment: Moment, span: Span) -> list[s.Line]:
        """Stops play if an outcome of that moment holds."""
        due = [(outcome, self._is_due(outcome, moment)) for outcome in self._outcomes]
        tests = [b.all_of([test, self._lower.condition_of(x)], span) for x, test in due if not b.is_known(test, False)]
        if not tests:
            return []
        stopping = [b.assign(self._stopped_at, self._moments.index(moment) + 1), Goto(self.stop, span=span)]
        return b.branch(b.any_of(tests, span), stopping)

    def after_move(self, span: Span) -> list[s.Line]:
        ending = b.branch(b.read(ending_flag(self._program)), [Goto(self.stop, span=span)]) if self._can_end else []
        return [*self.at(ONCE, span), *ending]

    def settling(self, span: Span) -> list[s.Line]:
        return [*self.after_move(span), Cut(settled=True, span=span)]

    def ending(self) -> list[s.Line]:
        """From `stop` to `over`."""
        span, early = self._program.span, [outcome for outcome in self._outcomes if not outcome.at_end]
        records = {outcome: self._record(outcome) for outcome in self._outcomes}
        lines: list[s.Line] = []
        for outcome in early:
            moments = enumerate(self._moments, 1)
            tests = (
                b.all_of([self._is_due(outcome, x), b.compare(self._stopped_at, "==", at)], span) for at, x in moments
            )
            lines += b.branch(b.any_of(tests, span), records[outcome])
        for batch in (early, [outcome for outcome in self._outcomes if outcome.at_end]):
            is_open = b.negated(b.any_of(self._results(), span))
            lines += b.branch(is_open, [line for outcome in batch for line in records[outcome]]) if batch else []
        after_game = moment_rules(self._statements, "after", Moment("game"), (), span)
        return [*lines, b.assign(self._stopped_at, 0), *after_game, Goto(self.over, span=span)]

    def _held(self, outcome: d.Outcome) -> e.StateRef:
        """That it holds and names no winner."""
        return b.read(self._program.state(f"{outcome.name}#held", ty.BOOL, outcome.span))

    def _results(self) -> Iterator[e.Expr]:
        for outcome in self._outcomes:
            if outcome.result == "win":
                won = self._lower.tallies.winners(outcome)
                yield b.over("any", [self._program.players], lambda player, won=won: b.read(won, player), outcome.span)
            if _without_winner(outcome) == "draw":
                yield self._held(outcome)

    def _record(self, outcome: d.Outcome) -> list[s.Line]:
        statements, span = self._statements.inside(outcome), outcome.span
        lines: list[s.Line] = [b.assign(self._held(outcome), True)] if outcome.winner is None else []
        if outcome.winner:
            lines = self._record_winners(statements, outcome, outcome.winner)
        lines = b.branch(b.all_of((self._lower(line.test) for line in outcome.when), span), lines)
        for parameter in reversed(self._lower(outcome.parameters)):
            lines = statements.over_type(parameter, lines, span)
        if outcome.winner and outcome.winner.rolls:
            # In a move of their own, so that its rolls are told as the outcome's.
            return [Section(outcome.name, lines, span=span)]
        return statements.performed(outcome.name, lines, span)

    def _record_winners(self, statements: Statements, outcome: d.Outcome, written: e.Expr) -> list[s.Line]:
        span, won = written.span, self._lower.tallies.winners(outcome)
        sharing = self._lower(outcome.sharing) if isinstance(outcome, TimedOutcome) else ()
        picks, statements = statements.picking([written])
        noting, winner = statements.kept(statements.lower(written), "winner")
        refusal = b.failing(b.fail("invalid-value", wording.NO_PLAYER, span, winner))
        is_player = self._lower.is_of_type(b.present(winner), self._program.players)
        lines = b.branch(is_player, [b.assign(b.read(won, b.present(winner), span=span), True)], [refusal])
        if _without_winner(outcome) == "draw":
            lines = b.branch(b.is_none(winner), [b.assign(self._held(outcome), True)], lines)
        lines = [*picks, *noting, *lines]
        for clause in reversed(sharing):
            lines = statements.over_type(
                clause.variable, b.branch(clause.condition or b.truth(True, span), lines), span
            )
        return [b.assign(self._held(outcome), True), *lines] if _without_winner(outcome) == "end" else lines

    def core_outcomes(self, is_over: e.Expr) -> Iterator[d.Outcome]:
        for outcome in self._outcomes:
            span, result = outcome.span, _without_winner(outcome)
            fields = {name: getattr(outcome, name) for name in ("notes", "section", "rulings", "host", "amended")}
            plain = d.Outcome(outcome.name, (), False, (), "end", None, span=span, extent=outcome.extent, **fields)
            if outcome.result == "win":
                winner = e.Variable("winner", self._program.players, span)
                won = b.read(self._lower.tallies.winners(outcome), b.local(winner))
                when = (s.Condition(is_over, span=span), s.Condition(won, span=span))
                together = isinstance(outcome, TimedOutcome) and bool(outcome.sharing)
                yield replace(
                    plain, parameters=(winner,), when=when, result="win", winner=b.local(winner), together=together
                )
                plain = replace(plain, name=self._program.name_for(outcome.name))
            if result:
                yield replace(
                    plain,
                    when=(s.Condition(is_over, span=span), s.Condition(self._held(outcome), span=span)),
                    result=result,
                )


def _without_winner(outcome: d.Outcome) -> Literal["draw", "end"] | None:
    """What it comes to where it names no winner, if that can be."""
    if outcome.result != "win":
        return outcome.result
    if not isinstance(outcome, TimedOutcome):
        return None
    return "draw" if outcome.ties_draw else "end" if outcome.sharing else None
