"""Makes core moves of the stretches: points get numbers, and locals that outlive a move are kept in the state."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import COUNTER, FlowPoint
from ruleslawyer.core.reads import walk
from ruleslawyer.lower import build as b
from ruleslawyer.lower.flow import Stretch, counter
from ruleslawyer.lower.program import Program
from ruleslawyer.lower.rewriting import Rewriter, free_variables
from ruleslawyer.lower.script import Goto, Label, Number, marks_in
from ruleslawyer.sources import Span

Live = dict[e.Variable, None]


class Linker(Rewriter):
    def __init__(self, program: Program, stretches: Sequence[Stretch], start: Label) -> None:
        super().__init__()
        self._program = program
        self._onward = _shortcuts(stretches)
        start = self._target(start)
        self._stretches = [each for each in stretches if self._onward.keys().isdisjoint(each.at)]
        reached = _in_order_of_play(self._stretches, start, self._target)
        # Settled points come last, so that one comparison tells them.
        labels = sorted(reached, key=lambda label: label.point.settled)
        self._numbers = {label: number for number, label in enumerate(labels)}
        self._first_settled = sum(not label.point.settled for label in labels)
        self.points: tuple[FlowPoint, ...] = tuple(
            replace(x.point, rejoins=self._numbers.get(x.rejoins) if x.rejoins else None) for x in labels
        )
        span, first = program.span, b.number(self._numbers[start], program.span)
        program.add(d.State(COUNTER, (), b.counts(0, len(labels) - 1, span), first, "hidden", span=span, extent=span))
        self._live: dict[Label, Live] = {}
        self._read_by = cache(lambda node: dict.fromkeys(free_variables(node)))
        self._find_live()
        self._kept = {variable: self._store(variable) for live in self._live.values() for variable in live}
        self._unkept: set[e.Variable] = set()
        self._dirty: Live = {}

    def is_settled(self, span: Span) -> e.Expr:
        return b.compare(counter(span), ">=", self._first_settled)

    def is_at(self, labels: Iterable[Label], span: Span) -> e.Expr:
        numbers = sorted(self._numbers[label] for label in labels if label in self._numbers)
        return b.any_of((b.compare(counter(span), "==", number) for number in numbers), span)

    def moves(self) -> list[d.Move]:
        """The writer's own stay even where play never comes to them, so that they are found unreachable."""
        wanted = (x for x in self._stretches if x.move.role in ("written", "rule") or set(x.at) & self._numbers.keys())
        return [self._linked(stretch) for stretch in wanted]

    def _target(self, label: Label) -> Label:
        while label in self._onward:
            label = self._onward[label]
        return label

    def _find_live(self) -> None:
        is_growing = True
        while is_growing:
            is_growing = False
            for stretch in self._stretches:
                move = stretch.move
                live = self._live_before(move.body, {}) | self._read_by((move.when, move.by, move.guides))
                needed = {variable: None for variable in live if variable not in move.parameters}
                for label in stretch.at:
                    is_growing |= not needed.keys() <= self._live.setdefault(label, {}).keys()
                    self._live[label] |= needed

    def _live_before(self, lines: Sequence[s.Line], live: Live) -> Live:
        for line in reversed(lines):
            match line:
                case Goto(label):
                    live = self._live.get(self._target(label), {})
                case s.If(condition, then, otherwise):
                    branches = self._live_before(then, live) | self._live_before(otherwise, live)
                    live = self._read_by(condition) | branches
                case s.Let(variable, value, until):
                    later = [other for other in (*live, *self._read_by(until)) if other is not variable]
                    live = dict.fromkeys((*self._read_by(value), *later))
                case s.For(variable, body):
                    inner = [other for other in self._live_before(body, {}) if other is not variable]
                    live = dict.fromkeys((*self._read_by(variable), *inner, *live))
                case _:
                    live = self._read_by(line) | live
        return live

    def _store(self, variable: e.Variable) -> d.State:
        type_ = self._program.storable(variable.type, self._program.known.get(variable))
        type_ = b.optional(ty.BOOL if type_ == ty.NONE else type_)
        return self._program.scratch(type_, variable.span, label=variable.name)

    def _linked(self, stretch: Stretch) -> d.Move:
        move, span = stretch.move, stretch.move.span
        self._unkept, self._copies = set(move.parameters), {}
        when, by, guides = self((move.when, move.by, move.guides))
        self._unkept = set()
        kept = [variable for variable in move.parameters if variable in self._kept]
        bound = (node.variable for node in walk(move.body) if isinstance(node, s.Let) and node.variable in self._kept)
        self._dirty = dict.fromkeys((*(x for at in stretch.at for x in self._live.get(at, ())), *kept, *bound))
        body = [*(b.assign(b.read(self._kept[x]), b.local(x)) for x in kept), *self._lines(move.body)]
        at = frozenset(self._numbers[label] for label in stretch.at if label in self._numbers)
        here = s.Condition(self.is_at(stretch.at, span), span=span)
        return replace(move, when=(here, *when), by=by, guides=guides, body=b.block(body), at=at)

    def _lines(self, lines: Sequence[s.Line]) -> list[s.Line]:
        linked: list[s.Line] = []
        for line in lines:
            match line:
                case Goto(label):
                    label = self._target(label)
                    dead = (variable for variable in self._dirty if variable not in self._live.get(label, ()))
                    linked += [b.assign(b.read(self._kept[variable]), b.nothing(line.span)) for variable in dead]
                    linked.append(b.assign(counter(line.span), self._numbers.get(label, 0)))
                case s.If(condition, then, otherwise):
                    linked += b.branch(self(condition), self._lines(then), self._lines(otherwise))
                case s.For(variable, body):
                    self._unkept.add(variable)
                    linked.append(replace(line, variable=self(variable), body=b.block(self._lines(body))))
                    self._unkept.discard(variable)
                case s.Let(variable, value, until) if variable in self._kept:
                    value = self(value)
                    if until:
                        self._unkept.add(variable)
                        linked.append(replace(line, variable=self(variable), value=value, until=self(until)))
                        value = b.local(self(variable))
                        self._unkept.discard(variable)
                    linked.append(s.Assign(b.read(self._kept[variable]), "=", value, span=line.span))
                case _:
                    linked.append(self(line))
        return linked

    def special(self, node: Any) -> Any:
        if isinstance(node, Number):
            return b.number(self._numbers.get(node.label, -1), node.span)
        if isinstance(node, e.Local) and node.variable in self._kept and node.variable not in self._unkept:
            value = b.read(self._kept[node.variable], span=node.span)
            return value if isinstance(node.type, ty.OptionalType | ty.NoneType) else b.present(value)
        return None


def _shortcuts(stretches: Sequence[Stretch]) -> dict[Label, Label]:
    """The points at which nothing happens and nothing is to be seen, each with the next."""
    onward: dict[Label, Label] = {}
    ends = {stretch.at[0].rejoins for stretch in stretches if stretch.at}
    for stretch in stretches:
        match stretch.at, stretch.move.role, stretch.move.body:
            case (label,), "flow", (Goto(following),) if label not in ends and not stretch.move.when:
                while following in onward:
                    following = onward[following]
                point = label.point
                is_seen = (
                    point.begins or point.completes or point.waits or (point.settled and not following.point.settled)
                )
                if not is_seen and following is not label:
                    onward[label] = following
    return onward


def _in_order_of_play(stretches: Sequence[Stretch], start: Label, target: Callable[[Label], Label]) -> list[Label]:
    following: dict[Label, list[Label]] = {}
    for stretch in stretches:
        for label in stretch.at:
            gotos = (mark for mark in marks_in(stretch.move.body) if isinstance(mark, Goto))
            following.setdefault(label, []).extend(target(goto.label) for goto in gotos)
    reached, pending = dict[Label, None](), [start]
    while pending:
        if (label := pending.pop()) not in reached:
            reached[label] = None
            pending += reversed(following.get(label, ()))
    return list(reached)
