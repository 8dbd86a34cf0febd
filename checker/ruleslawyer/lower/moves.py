"""The writer's actions, events and plain rules, at the points where play waits for them."""

from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import FlowPoint
from ruleslawyer.core.reads import walk
from ruleslawyer.lower import build as b
from ruleslawyer.lower import pointing, script
from ruleslawyer.lower.flow import Cutter, counter
from ruleslawyer.lower.moments import doing
from ruleslawyer.lower.moving import has_room
from ruleslawyer.lower.outcomes import Judge
from ruleslawyer.lower.program import call
from ruleslawyer.lower.rewriting import substituted
from ruleslawyer.lower.script import Goto
from ruleslawyer.lower.sequence import Waiting
from ruleslawyer.lower.statements import Statements
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import overlap
from ruleslawyer.model.declarations import END_PHASE, PhasedMove


class Moves:
    def __init__(self, statements: Statements, judge: Judge, cutter: Cutter, waits: Sequence[Waiting]) -> None:
        self._statements, self._judge, self._cutter, self._waits = statements, judge, cutter, waits
        self._lower, self._program = statements.lower, statements.program
        self._keeping_busy: dict[script.Label, list[d.Move]] = {wait.label: [] for wait in waits}
        self._tests: dict[str, e.Expr] = {}

    def add_all(self) -> None:
        for move in self._program.written.all(d.Move):
            self._add(move)
        for has_active in (True, False):
            self._add_end_phase([x for x in self._waits if x.pace == "plain" and x.has_active == has_active])
        for wait in self._waits:
            if wait.when_idle:
                point = wait.label.point
                is_busy = b.any_of(map(self._is_possible, self._keeping_busy[wait.label]), point.span)
                move = self._cutter.move(point, way=script.Way((), (b.negated(is_busy),), ()))
                self._cutter.add([wait.label], move, wait.when_idle, point)

    def _add(self, written: d.Move) -> None:
        span, phased = written.span, written if isinstance(written, PhasedMove) else None
        is_in_turn = bool(phased and written.kind == "action" and not phased.is_reaction)
        waits = [x for x in self._waits if not phased or not phased.during or x.label.point.phase in phased.during]
        by, tests = self._lower(written.by), [self._lower(s.Condition(x.test, span=x.span)) for x in written.when]
        if phased and is_in_turn and (phased.taker != "anyone" or all(wait.has_active for wait in waits)):
            waits = [wait for wait in waits if wait.has_active]
            active = b.read(self._program.active, span=span) if self._program.written.players else b.nothing(span)
            if by:
                is_active = s.Condition(
                    b.compare(by.operand if isinstance(by, e.Present) else by, "==", active), span=span
                )
                tests.insert(0 if isinstance(by, e.Literal) else len(tests), is_active)
            by = by or (b.present(active) if waits else None)
        if written.kind == "action" and (fits := self._keeps_limits(written)):
            tests.append(s.Condition(fits, span=span))
        fields = {
            name: getattr(written, name)
            for name in ("span", "extent", "notes", "section", "rulings", "host", "amended")
        }
        move = d.Move(written.name, written.kind, self._lower(written.parameters), by, tuple(tests), (), **fields)
        if move.takes_points:
            move = self._aimed(move, written)
        for wait in waits:
            if is_in_turn or written.kind == "rule" or wait.pace == "free":
                self._keeping_busy[wait.label].append(move)
        body = self._with_return(doing(self._statements, written), waits, is_in_turn, written)
        self._cutter.add([wait.label for wait in waits], move, body, FlowPoint(written.name, span, "play"))

    def _aimed(self, move: d.Move, written: d.Move) -> d.Move:
        """What reads no point is asked first, since that spares the search for one."""
        is_placed = written.kind == "action" and isinstance(written.body[0], ms.Relocate)
        aim = pointing.aim_at(
            self._lower, [line.test for line in written.when], written.parameters, is_placed=is_placed
        )
        guides = pointing.guides(self._lower, aim, [b.local(x) for x in move.parameters], [x.test for x in move.when])
        when = sorted(move.when, key=lambda line: pointing.reads_any(line, move.parameters))
        return replace(move, when=tuple(when), guides=guides)

    def _with_return(
        self, body: list[s.Line], waits: Sequence[Waiting], is_in_turn: bool, move: d.Move
    ) -> list[s.Line]:
        span = move.span
        ways_on = []
        for wait in waits:
            onward = wait.done if is_in_turn and wait.pace == "once" else wait.label
            passing = wait.after_action if is_in_turn else wait.after_other
            # Claims are judged after every move, also where it ends its phase.
            ways_on.append(
                [*passing, *([] if onward is wait.label else [script.Cut(True, span=span)]), Goto(onward, span=span)]
            )
        judging = self._judge.after_move(span)
        if not script.pauses(body) and all(len(lines) == 1 for lines in ways_on):
            return [*body, *judging]
        if not waits:
            return [*body, Goto(self._judge.stop, span=span)]
        origin = e.Variable("origin", b.counts(0, len(waits) - 1, span), span)
        going_on, position = ways_on[-1], b.number(len(waits) - 1, span)
        for number in reversed(range(len(waits) - 1)):
            going_on = b.branch(b.compare(b.local(origin), "==", number), ways_on[number], going_on)
            is_here = b.compare(counter(span), "==", script.Number(waits[number].label, type=ty.NUMBER, span=span))
            position = b.choice(is_here, b.number(number, span), position)
        return [*([b.let(origin, position)] if len(waits) > 1 else []), *body, *judging, *going_on]

    def _keeps_limits(self, move: d.Move) -> e.Expr | None:
        """An action is not legal if, before any roll or choice, it would overload a piece or misplace one."""
        catalogue, span = self._program.catalogue, move.span
        risky = [
            x
            for x in self._reached(move)
            if isinstance(x, ms.Relocate)
            and (
                catalogue.families_in(x.places[0].type)
                or x.places[0].type == ty.POINT
                or overlap(x.places[0].type, catalogue.field)
            )
        ]
        match risky:
            case []:
                return None
            case [ms.Relocate(e.Expr() as piece, (place,)) as only] if only.span is move.body[0].span and _are_plain(
                piece, place
            ):
                return has_room(self._lower, self._lower(piece), self._lower(place), span)
        parameters = self._lower(move.parameters)
        trial = self._program.procedure(
            move.name, parameters, doing(replace(self._statements, mode="trial"), move), span
        )
        return b.negated(e.Meets(trial, tuple(map(b.local, parameters)), "overloaded", type=ty.BOOL, span=span))

    def _reached(self, move: d.Move) -> list[object]:
        nodes, seen = list(walk(move.body)), set()
        for node in nodes:
            if isinstance(node, s.Do) and node.procedure not in seen:
                seen.add(node.procedure)
                nodes += walk(self._program.written.by_name[node.procedure])
        return nodes

    def _is_possible(self, move: d.Move) -> e.Expr:
        if move.name not in self._tests:
            test = b.all_of((line.test for line in move.when), move.span)

            def holds(*values: e.Expr) -> e.Expr:
                return substituted(test, dict(zip(move.parameters, values, strict=True)))

            if move.takes_points:
                is_possible = pointing.is_possible(move.parameters, [line.test for line in move.when], move.guides)
            else:
                is_possible = b.over("any", [parameter.type for parameter in move.parameters], holds, move.span)
            self._tests[move.name] = call(self._program.define(move.name, (), is_possible))
        return self._tests[move.name]

    def _add_end_phase(self, waits: Sequence[Waiting]) -> None:
        if not waits:
            return
        program, point = self._program, waits[0].label.point
        span, name = point.span, END_PHASE
        is_taken = name in program.written.by_name or any(x.move.name == name for x in self._cutter.stretches)
        by = b.present(b.read(program.active, span=span)) if waits[0].has_active else None
        move = d.Move(
            program.name_for(name) if is_taken else name, "action", (), by, (), (), "end_phase", span=span, extent=span
        )
        body: list[s.Line] = [Goto(waits[-1].done, span=span)]
        for wait in reversed(waits[:-1]):
            is_here = b.compare(counter(span), "==", script.Number(wait.label, type=ty.NUMBER, span=span))
            body = b.branch(is_here, [Goto(wait.done, span=span)], body)
        self._cutter.add([wait.label for wait in waits], move, body, point)


def _are_plain(*values: e.Expr) -> bool:
    return all(isinstance(value, e.Local | e.Literal) for value in values)
