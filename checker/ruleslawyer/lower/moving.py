"""`move` and `remove`, and the limits on what a piece holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.lower import build as b
from ruleslawyer.lower import script, wording
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.measuring import may_stand, standing
from ruleslawyer.lower.moments import around, rules_on
from ruleslawyer.lower.places import is_one_of
from ruleslawyer.lower.statements import Statements, names_an_owner
from ruleslawyer.model import declarations as md
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import overlap, runs_of
from ruleslawyer.sources import Span

Test = Callable[[e.Expr], e.Expr]


def relocate(self: Statements, line: ms.Relocate | ms.Remove) -> list[s.Line]:
    catalogue, span, things = self.program.catalogue, line.span, line.things
    lines: list[s.Line] = []

    def now(value: e.Expr) -> e.Expr:
        noting, kept = self.kept(self.lower(value))
        lines.extend(noting)
        return kept

    first = now(things) if isinstance(things, e.Expr) else None
    count = now(things.count) if isinstance(things, ms.Some) and things.count else None
    if isinstance(line, ms.Relocate):
        places, part, moment = [now(place) for place in line.places], line.part, md.Moment("move")
    else:
        places, part, moment = [b.constant(catalogue.removed, catalogue.piles, span)], None, md.Moment("remove")

    places[0], point = self.lower.places.parted(places[0])
    if isinstance(line, ms.Relocate) and isinstance(beside := line.places[0], m.PlaceOf) and catalogue.field.runs:
        noting, point = self.kept(self.lower.places.point_of(self.lower(beside.piece)))
        lines += noting

    def placed(piece: e.Expr) -> list[s.Line]:
        # A trial takes `overloaded` to mean that the action is not legal.
        checks = standing(
            self.lower, piece, places[0], point, "overloaded" if self.mode == "trial" else "invalid-value", span
        )
        return [*checks, *put(self.lower, piece, places, span, part, point)]

    def moved(piece: e.Expr) -> list[s.Line]:
        own = [*placed(piece), *limits(self.lower, piece.type, places[0], span)]
        return around(self, moment, [piece, places[0]], own, span)

    if first:
        return [*lines, *moved(first)]
    group = things.group if isinstance(things, ms.Some) else things
    assert isinstance(group, m.Group)
    variable = e.Variable(group.it.span.text, group.it.type, span)
    piece, test = b.local(variable), lambda piece: self.lower.belongs(group, piece)
    if self.mode == "setup" and isinstance(line, ms.Relocate) and group.on_table:
        test = partial(_is_there_or_waiting, self, group)
    clearing: list[s.Line] = []
    ending: list[s.Line] = []
    if count:
        # Which pieces are taken matters only if it still shows once they have moved.
        rejoin = script.Rejoin(span=span)
        picking, chosen = some_of(self, group, test, count, span, rejoin, places[0] if self.mode == "trial" else None)
        lines += picking
        ending += [rejoin] if script.pauses(picking) else []
        test = lambda piece: b.read(chosen, piece)  # noqa: E731
        clearing.append(b.assign(b.read(chosen, piece), False))
    if any(rules_on(self, word, moment, [piece, places[0]]) for word in ("before", "after")):
        return [*lines, *self.each(variable, test, [*clearing, *moved(piece)], span, any_order=True), *ending]
    # With no rule to set off, the order cannot matter, and a limit that holds at last has held throughout.
    body = [*clearing, *placed(piece)]
    return [
        *lines,
        *self.each(variable, test, body, span, any_order=False),
        *limits(self.lower, piece.type, places[0], span),
        *ending,
    ]


def _is_there_or_waiting(self: Statements, group: m.Group, piece: e.Expr) -> e.Expr:
    """A setup's `move` also brings on the pieces that have no first place, and that nothing deploys."""
    lower, span, catalogue = self.lower, group.span, self.program.catalogue
    setups = self.program.written.all(md.ActingSetup)
    deployed = [ms.kind_of(line.things) for line in walk(setups) if isinstance(line, ms.Deploy)]
    waiting = []
    for family in catalogue.families_in(piece.type):
        own = replace(
            family.type, runs=tuple(x for x in family.type.runs if not any(x in runs_of(y) for y in deployed))
        )
        if not (declared := lower.places.declared(family)).place:
            waiting.append(
                b.all_of([is_one_of(piece, own), *([lower(declared.option)] if declared.option else [])], span)
            )
    is_waiting = b.all_of(
        [b.any_of(waiting, span), b.compare(lower.places.place_of(piece), "==", catalogue.aside)], span
    )
    is_there = b.any_of([is_waiting, lower.places.is_on_table(piece)], span)
    return b.all_of([is_there, lower.belongs(replace(group, on_table=False), piece)], span)


def whole_count(self: Statements, count: e.Expr, most: int, span: Span) -> e.Expr:
    """No more than `most`. It may read the count several times."""
    ends = self.program.extremes(count)
    fewer = count if ends and ends[1] <= most else b.apply("min", ty.NUMBER, count, b.number(most, span))
    if ends and ends[0] >= 0:
        return fewer
    is_whole = b.compare(b.number(0, span), "<=", count, "==", b.apply("floor", ty.NUMBER, count))
    return b.choice(is_whole, fewer, b.fail("invalid-value", wording.NOT_A_COUNT, span, count, type_=ty.NUMBER))


def some_of(
    self: Statements,
    group: m.Group,
    test: Test,
    count: e.Expr,
    span: Span,
    until: script.Rejoin | None = None,
    goal: e.Expr | None = None,
) -> tuple[list[s.Line], d.State]:
    """What marks up to that many of the pieces that pass the test, and the marks. Whoever uses them clears them.

    An action is legal if some pick keeps the limits, so its trial takes first the pieces that are at the `goal`.
    """
    program, kind = self.program, group.it.type
    most = sum(run.most for run in runs_of(kind))
    chosen, left = program.scratch(ty.BOOL, span, [kind]), b.read(program.scratch(b.counts(0, most, span), span))

    def is_free(piece: e.Expr) -> e.Expr:
        return b.all_of([b.negated(b.read(chosen, piece)), test(piece)], span)

    def take(piece: e.Expr) -> list[s.Line]:
        return [b.assign(b.read(chosen, piece), True), b.assign(left, 1, "-=")]

    wants_more = b.compare(left, ">", 0)

    def taking(is_due: Test) -> list[s.Line]:
        return b.for_all([kind], lambda x: b.branch(b.all_of([wants_more, is_due(x)], span), take(x)), span)

    picking = taking(is_free if goal else test)
    if goal:
        picking[:0] = taking(lambda x: b.all_of([test(x), b.compare(self.lower.places.place_of(x), "==", goal)], span))
    if self.mode != "trial" and not are_alike(self, group):
        option = e.Variable(group.it.span.text, kind, span)
        way = script.Way((option,), (is_free(b.local(option)),), take(b.local(option)))
        is_spoilt_for_choice = b.compare(b.over("count", [kind], test, span), ">", left)
        picking = b.branch(is_spoilt_for_choice, [script.Unordered(wants_more, (way,), until, span=span)], picking)
    return [b.assign(left, whole_count(self, count, most, span)), *picking, b.assign(left, 0)], chosen


def are_alike(self: Statements, group: m.Group) -> bool:
    """Whether the form of the rules shows that nothing can tell the group's members apart."""
    program, kind = self.program, group.it.type
    family, *others = program.catalogue.families_in(kind)
    runs = [run for run in family.runs if run.run in runs_of(kind)]
    is_one_run = len(runs) == 1 or (names_an_owner(group) and len({run.owner for run in runs}) == len(runs))
    in_one_place = any(
        isinstance(test, m.Inside) and isinstance(test.region, e.Expr) and not isinstance(test.region.type, ty.EnumType)
        for test in group.tests
    )
    if others or family.fields or family.parts or family.holds.runs or not is_one_run or not in_one_place:
        return False
    is_called = isinstance(self.declaration, d.Procedure | md.MomentRule)
    users = program.written.declarations if is_called else (self.declaration, *program.written.all(md.Play))
    types = [*_local_types(users), *_stored_types(program.written.declarations)]
    return not any(overlap(x.element if isinstance(x, ty.OrderType) else x, kind) for x in types)


def _local_types(declarations: Sequence[d.Declaration]) -> Iterator[ty.Type]:
    for node in walk(declarations):
        if isinstance(node, s.Let | ms.ForEach):
            yield node.variable.type
        elif isinstance(node, d.Move | d.Procedure | md.MomentRule | ms.Choice):
            yield from (each.type for each in (node.kept if isinstance(node, ms.Choice) else node.parameters))


def _stored_types(declarations: Sequence[d.Declaration]) -> Iterator[ty.Type]:
    for node in walk(declarations):
        if isinstance(node, d.State | md.PieceField | s.Target):
            yield node.type
        if isinstance(node, d.State | s.Record | s.SetupLoop):
            yield from (each.type for each in (node.indexes if isinstance(node, d.State) else (node.variable,)))


def put(
    lower: Expressions,
    piece: e.Expr,
    places: Sequence[e.Expr],
    span: Span,
    part: str | None = None,
    point: e.Expr | None = None,
) -> list[s.Line]:
    """One place stands for all of its parts. The piece and the places must be locals or constants."""
    catalogue, place = lower.catalogue, places[0]
    inside_itself = b.failing(b.fail("invalid-value", wording.INSIDE_ITSELF, span, piece))
    lines = [b.failing(b.fail("invalid-value", wording.NO_FIELD if part else wording.NO_PIECE, span, piece))]
    families = [family for family in catalogue.families_in(piece.type) if part is None or part in family.parts]
    is_covered = len(families) == len(catalogue.families_in(piece.type)) and catalogue.are_pieces(piece.type)
    for family in reversed(families):
        positions = [family.parts.index(part)] if part else range(max(1, len(family.parts)))
        own: list[s.Line] = [
            b.assign(b.read(lower.places.place_state(family, at), piece, span=span), places[min(at, len(places) - 1)])
            for at in positions
        ]
        if catalogue.field.runs:
            own.append(b.assign(b.read(lower.places.point_state(family), piece, span=span), point or b.nothing(span)))
        own[:0] = _refusals(lower, family.type, piece, place, span)
        lines = own if is_covered and family is families[-1] else b.branch(is_one_of(piece, family.type), own, lines)
    return [*b.branch(lower.places.is_within(place, piece), [inside_itself]), *lines]


def _refusals(lower: Expressions, kind: ty.Type, piece: e.Expr, place: e.Expr, span: Span) -> list[s.Line]:
    """Where the place turns out to be a piece that has no `holds` line for it."""
    lines: list[s.Line] = []
    for family in lower.catalogue.families_in(place.type):
        holding = [line for line in lower.places.declared(family).holds if overlap(line.kind, kind)]
        takes = b.any_of((b.all_of([_in_force(lower, x), is_one_of(piece, x.kind)], span) for x in holding), span)
        if not b.is_known(takes, True):
            failure = b.fail("overloaded", wording.CANNOT_HOLD, span, place, piece)
            lines += _blaming(lower, family.name, place, b.negated(takes), failure)
    return lines


def _in_force(lower: Expressions, line: md.Holds) -> e.Expr:
    return lower(line.option) if line.option else b.truth(True, line.span)


def _blaming(lower: Expressions, name: str, place: e.Expr, test: e.Expr, failure: e.Fail) -> list[s.Line]:
    """The subject is the holder's own kind."""
    family = next(family for family in lower.catalogue.families if family.name == name)
    lines: list[s.Line] = []
    for kind in dict.fromkeys(run.kind for run in family.runs):
        own = replace(family.type, runs=tuple(run.run for run in family.runs if run.kind == kind))
        is_over = b.all_of([is_one_of(place, own), test], failure.span)
        lines += b.branch(is_over, [b.failing(replace(failure, subject=kind))])
    return lines


def limits(lower: Expressions, kind: ty.Type, place: e.Expr, span: Span) -> list[s.Line]:
    """Whether the place holds too much, now that pieces of that kind have gone there."""
    lines: list[s.Line] = []
    for family in lower.catalogue.families_in(place.type):
        for line in lower.places.declared(family).holds:
            if line.limit and overlap(line.kind, kind):
                held = b.over("count", [line.kind], lambda x: b.compare(lower.places.place_of(x), "==", place), span)
                is_over = b.all_of([_in_force(lower, line), b.compare(held, ">", lower(line.limit))], span)
                message = wording.TOO_MANY.replace("KIND", line.kind.name)
                failure = b.fail("overloaded", message, span, place, held, lower(line.limit))
                lines += _blaming(lower, family.name, place, is_over, failure)
    return lines


def has_room(lower: Expressions, piece: e.Expr, place: e.Expr, span: Span) -> e.Expr:
    """Whether to put the piece there would break no limit."""
    if place.type == ty.POINT:
        return may_stand(lower, piece, place, span)
    tests = []
    for family in lower.catalogue.families_in(place.type):
        holding = [line for line in lower.places.declared(family).holds if overlap(line.kind, piece.type)]
        applying = [b.all_of([_in_force(lower, line), is_one_of(piece, line.kind)], span) for line in holding]
        own = [b.any_of(applying, span)]
        for line, applies in zip(holding, applying, strict=True):
            if line.limit:

                def is_held(other: e.Expr) -> e.Expr:
                    there = b.compare(lower.places.place_of(other), "==", place)
                    return b.any_of([b.compare(other, "==", piece), there], span)

                fits = b.compare(b.over("count", [line.kind], is_held, span), "<=", lower(line.limit))
                own.append(b.any_of([b.negated(applies), fits], span))
        tests.append(b.any_of([b.negated(is_one_of(place, family.type)), b.all_of(own, span)], span))
    return b.all_of(tests, span)
