"""Cuts scripts into moves. A move runs from one point to the next, and ends by setting the counter."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import COUNTER, FlowPoint
from ruleslawyer.lower import build as b
from ruleslawyer.lower import script
from ruleslawyer.lower.program import Program
from ruleslawyer.lower.script import Goto, Label
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span

Lines = tuple[s.Line, ...]


@record
class Stretch:
    """A move whose body has no marks but `Goto`. Its locals may have been bound in an earlier one."""

    at: tuple[Label, ...]
    move: d.Move


def counter(span: Span) -> e.StateRef:
    return e.StateRef(COUNTER, type=ty.NUMBER, span=span)


class Cutter:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.stretches: list[Stretch] = []
        self._rejoins: dict[script.Rejoin, Label] = {}

    def add(self, at: Sequence[Label], move: d.Move, body: Sequence[s.Line], here: FlowPoint) -> None:
        """`here` describes the points at which its script pauses."""
        self.stretches.append(Stretch(tuple(at), replace(move, body=b.block(self._cut(body, (), here)))))

    def run_from(self, label: Label, body: Sequence[s.Line]) -> None:
        here = FlowPoint(label.point.owner, label.point.span, label.point.stage, phase=label.point.phase)
        self._emit(label, self._cut(body, (), here))

    def move(
        self,
        point: FlowPoint,
        role: d.MoveRole = "flow",
        kind: Literal["rule", "action", "event"] = "rule",
        by: e.Expr | None = None,
        way: script.Way | None = None,
    ) -> d.Move:
        owner = (way and way.owner) or point.owner
        written = self._program.written.by_name.get(owner)
        span = written.span if written and way and way.owner else point.span
        return d.Move(
            self._program.name_for(owner),
            kind,
            way.parameters if way else (),
            by,
            tuple(
                s.Condition(test, span=test.span) for test in (way.tests if way else ()) if not b.is_known(test, True)
            ),
            (),
            role,
            guides=way.guides if way else (),
            span=span,
            extent=span,
            host=bool(written and written.host),
            amended=bool(written and written.amended),
        )

    def _emit(self, label: Label, body: Lines, move: d.Move | None = None) -> Lines:
        self.stretches.append(Stretch((label,), replace(move or self.move(label.point), body=b.block(body))))
        return (Goto(label, span=label.point.span),)

    def _shared(self, following: Lines, here: FlowPoint) -> Lines:
        """A way to go on that is short enough to stand in several places."""
        if len(following) == 1 and isinstance(following[0], Goto):
            return following
        return self._emit(Label(_at(here, following)), following)

    def _cut(self, lines: Sequence[s.Line], following: Lines, here: FlowPoint) -> Lines:
        """From the last line back, so that each knows what follows it."""
        for line in reversed(lines):
            following = self._before(line, following, here)
        return following

    def _before(self, line: s.Line, following: Lines, here: FlowPoint) -> Lines:
        match line:
            case Goto():
                return (line,)
            case s.If() if script.pauses([line]):
                return self._if(line, following, here)
            case script.Cut(settled, begins, completes):
                point = replace(_at(here, following), settled=settled, begins=begins, completes=completes)
                return self._emit(Label(point), following)
            case script.Wait(label, resumes):
                self._emit(resumes, following)
                return (Goto(label, span=line.span),)
            case script.Section(owner, body, role):
                inner = replace(here, owner=owner, span=line.span)
                own = self._cut(body, self._shared(following, here), inner)
                return self._emit(Label(inner), own, self.move(inner, role))
            case script.During(phase, body):
                return self._cut(body, following, replace(here, phase=phase))
            case script.Loop(condition, body):
                head = Label(replace(here, span=line.span))
                again = self._cut(body, (Goto(head, span=line.span),), here)
                return self._emit(head, tuple(b.branch(condition, again, following)))
            case script.Rejoin():
                self._rejoins[line] = Label(_at(here, following))
                return self._emit(self._rejoins[line], following)
            case script.Pick():
                return self._pick(line, following, here)
            case script.Unordered():
                return self._unordered(line, following, here)
        return (line, *following)

    def _if(self, line: s.If, following: Lines, here: FlowPoint) -> Lines:
        if following and _goes_on(line.then) and _goes_on(line.otherwise):
            following = self._shared(following, here)
        then, otherwise = (b.block(self._cut(lines, following, here)) for lines in (line.then, line.otherwise))
        return (replace(line, then=then, otherwise=otherwise),)

    def _pick(self, line: script.Pick, following: Lines, here: FlowPoint) -> Lines:
        label = Label(replace(here, span=line.span))
        # The one roll of a draw only picks its value, so no other may share its move.
        if len(line.ways) > 1 or line.role == "draw":
            following = self._shared(following, here)
        for way in line.ways:
            move = self.move(label.point, line.role, line.kind, line.by, way)
            self._emit(label, self._cut(way.body, following, here), move)
        return (Goto(label, span=line.span),)

    def _unordered(self, line: script.Unordered, following: Lines, here: FlowPoint) -> Lines:
        end = Label(_at(here, following))
        label = Label(replace(here, span=line.span), self._rejoins[line.until] if line.until else end)
        onward = tuple(b.branch(line.condition, [Goto(label, span=line.span)], self._emit(end, following)))
        again = self._emit(Label(label.point), onward)
        for way in line.ways:
            self._emit(label, self._cut(way.body, again, here), self.move(label.point, "order", way=way))
        return onward


def _at(here: FlowPoint, lines: Lines) -> FlowPoint:
    return replace(here, span=lines[0].span) if lines else here


def _goes_on(lines: Sequence[s.Line]) -> bool:
    last = lines[-1] if lines else None
    return _goes_on(last.then) or _goes_on(last.otherwise) if isinstance(last, s.If) else not isinstance(last, Goto)
