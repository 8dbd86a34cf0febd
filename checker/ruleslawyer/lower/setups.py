"""All that comes before play: first values, open fields, and the setups that act."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.flow import figure_name
from ruleslawyer.core.reads import reads
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.lower import build as b
from ruleslawyer.lower import pointing, script, wording
from ruleslawyer.lower.choosing import Offer, blocked, chooser_of, offered
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.measuring import own_figure, standing
from ruleslawyer.lower.moving import limits
from ruleslawyer.lower.program import Program, default_of
from ruleslawyer.lower.rewriting import substituted
from ruleslawyer.lower.statements import Handler, Statements
from ruleslawyer.model import declarations as md
from ruleslawyer.model.catalogue import Family
from ruleslawyer.model.extremes import type_extremes
from ruleslawyer.sources import Span


def declare_variables(program: Program, lower: Expressions) -> None:
    """The variables of a setup that acts become states. They are `none` until they are set."""

    def visit(steps: Sequence[s.Line], loops: tuple[ty.Type, ...], acts: bool) -> None:
        for step in steps:
            if isinstance(step, s.SetupLoop):
                visit(step.body, (*loops, step.variable.type), acts)
            elif isinstance(step, s.Let):
                program.known[step.variable] = program.extremes(step.value)
            elif isinstance(step, s.Record):
                program.known[step.variable.name] = program.extremes(step.value)
            for each in (
                step.targets if isinstance(step, s.Choose) else [step.variable] if isinstance(step, s.Record) else []
            ):
                if isinstance(each, s.Target):
                    program.known[each.name] = type_extremes(each.type, program.written.by_name, program.known)
                if acts:
                    type_ = b.optional(lower(program.storable(each.type, program.known[each.name])))
                    shape = (*loops, *(each.shape if isinstance(each, s.Target) else ()))
                    indexes = [lower(program.listable(index, each.span)) for index in shape]
                    program.state(each.name, type_, each.span, indexes, "variable", d.written_name(each.name))

    for setup in program.written.declarations:
        if isinstance(setup, d.Setup | md.ActingSetup):
            visit(setup.steps, (), isinstance(setup, md.ActingSetup))


class Opening:
    """Gives every state its first value: at once or, if it reads a setup that acts, when that is over."""

    def __init__(self, lower: Expressions) -> None:
        self._lower, self._program = lower, lower.program
        self._setups = self._program.written.all(md.ActingSetup)
        self._late: dict[str, list[s.Line]] = defaultdict(list)
        self.refills: dict[str, list[s.Line]] = defaultdict(list)
        for declaration in self._program.written.declarations:
            if isinstance(declaration, d.State):
                self._declare_state(declaration)
        for family in self._program.catalogue.families:
            self._declare_pieces(family, lower.places.declared(family))

    def _declare_state(self, written: d.State) -> None:
        fields = {
            name: getattr(written, name)
            for name in ("span", "extent", "notes", "section", "rulings", "host", "amended")
        }
        state = d.State(
            written.name, self._lower(written.indexes), self._lower(written.type), written.initial, **fields
        )
        option, refill = (written.option, written.refill) if isinstance(written, md.TabletopState) else (None, None)
        self._first_value(state, written.initial, option, default_of(state.type, state.span), refill)

    def _declare_pieces(self, family: Family, pieces: md.Pieces) -> None:
        places, catalogue = self._lower.places, self._program.catalogue
        aside = b.constant(catalogue.aside, catalogue.piles, pieces.span)

        def own(state: d.State) -> d.State:
            return replace(state, indexes=(pieces.it,), section=pieces.section, host=pieces.host)

        place, point = places.parted(pieces.place or aside)
        for part in range(max(1, len(family.parts))):
            self._first_value(own(places.place_state(family, part)), place, pieces.option, aside, None, point)
        if catalogue.field.runs:
            state = own(places.point_state(family))
            self._first_value(state, point or state.initial, pieces.option, state.initial, None)
            figure, span = own_figure(self._lower, b.local(pieces.it)), pieces.span
            self._program.add(d.Def(figure_name(family.name), (pieces.it,), (), (), figure, span=span, extent=span))
        for field in pieces.fields:
            state = own(places.field_state(family, field.name))
            self._first_value(state, field.initial or state.initial, pieces.option, state.initial, field.refill)

    def _first_value(
        self,
        state: d.State,
        first: e.Expr,
        option: e.Expr | None,
        default: e.Expr,
        refill: str | None,
        also: e.Expr | None = None,
    ) -> None:
        """It waits for the setups that `also` reads, too."""
        value = self._lower(first)
        if (option and not isinstance(first, e.Literal)) or (option and state.role == "place"):
            value = b.choice(self._lower(option), value, default, state.type)
        read = reads(self._program.written, first, option, also).names
        last = next((setup.name for setup in reversed(self._setups) if setup.name in read), None)
        self._program.add(replace(state, initial=default if last else value))

        def giving(*indexes: e.Expr) -> list[s.Line]:
            return [
                b.assign(b.read(state, *indexes), substituted(value, dict(zip(state.indexes, indexes, strict=True))))
            ]

        lines = b.for_all([index.type for index in state.indexes], giving, state.span)
        if last:
            self._late[last] += lines
        if refill:
            self.refills[refill] += lines

    def lines(self, statements: Statements) -> list[s.Line]:
        statements = replace(statements, mode="setup", handlers={**statements.handlers, **_handlers(())})
        lines: list[s.Line] = []
        for family in self._program.catalogue.families:
            lines += self._open_fields(statements, family)
        for setup in self._setups:
            inner, span = statements.inside(setup), setup.span
            when = b.all_of((self._lower(line.test) for line in setup.when), span)
            body = [*b.branch(when, inner.block(setup.steps)), *self._late[setup.name]]
            lines += [script.Section(setup.name, [*body, script.Cut(completes=setup.name, span=span)], span=span)]
        first = [*self._first_loads(), *self._first_points()]
        return [*first, *lines, *(first if self._late else [])]

    def _first_points(self) -> Iterator[s.Line]:
        """Whether a piece begins where it cannot stand."""
        places = self._lower.places
        for family in self._program.catalogue.families:
            if (first := places.declared(family).place) and first.type == ty.POINT:

                def check(piece: e.Expr, span: Span = first.span) -> list[s.Line]:
                    return standing(
                        self._lower, piece, places.place_of(piece), places.point_of(piece), "invalid-value", span
                    )

                yield from b.for_all([family.type], check, first.span)

    def _first_loads(self) -> Iterator[s.Line]:
        """Whether a piece begins with more than it may hold."""
        catalogue = self._program.catalogue
        for family in catalogue.families:
            if (place := self._lower.places.declared(family).place) and (holders := catalogue.families_in(place.type)):
                check = partial(limits, self._lower, family.type, span=place.span)
                yield from b.for_all([catalogue.joined(holder.type for holder in holders)], check, place.span)

    def _open_fields(self, statements: Statements, family: Family) -> list[s.Line]:
        pieces, places = self._lower.places.declared(family), self._lower.places
        fields = [field for field in pieces.fields if field.initial is None]
        if not fields:
            return []
        span, kind = pieces.span, family.type
        piece, given = e.Variable(d.written_name(family.name), kind, span), self._program.scratch(ty.BOOL, span, [kind])
        body: list[s.Line] = []
        for field in fields:
            state = places.field_state(family, field.name)

            def is_legal(
                own: e.Expr, value: e.Expr, state: d.State = state, dealt: bool = field.one_each
            ) -> list[e.Expr]:
                def has_it(other: e.Expr) -> e.Expr:
                    return b.all_of([b.read(given, other), b.compare(b.read(state, other), "==", value)], span)

                return [
                    b.compare(own, "==", b.local(piece)),
                    *([b.negated(b.over("any", [kind], has_it, span))] * dealt),
                ]

            def then(own: e.Expr, value: e.Expr, state: d.State = state) -> list[s.Line]:
                return [b.assign(b.read(state, own), value)]

            offer = Offer([piece, e.Variable(field.name, state.type, field.span)], is_legal, then)
            too_few = [blocked(statements, wording.TOO_FEW_VALUES, field.span)]
            body += offered(statements, "random" if field.one_each else "host", offer, too_few, field.span)
        body.append(b.assign(b.read(given, b.local(piece)), True))
        lines = [
            *statements.over_type(piece, body, span),
            *b.for_all([kind], lambda x: [b.assign(b.read(given, x), False)], span),
        ]
        is_early = pieces.option and not reads(self._program.written, pieces.option).all(md.ActingSetup)
        lines = b.branch(self._lower(pieces.option), lines) if pieces.option and is_early else lines
        return [script.Section(family.name, lines, span=span)]


def _handlers(loops: tuple[e.Variable, ...]) -> dict[type, Handler]:
    return {s.Record: _record, s.SetupLoop: partial(_loop, loops), s.Choose: partial(_choose, loops)}


def _variable(self: Statements, name: str) -> d.State:
    state = self.program.made[name]
    assert isinstance(state, d.State)
    return state


def _record(self: Statements, line: s.Record) -> list[s.Line]:
    let = self.lower(s.Let(line.variable, line.value, line.until, span=line.span))
    return [let, b.assign(b.read(_variable(self, line.variable.name), span=line.span), b.local(let.variable))]


def _loop(loops: tuple[e.Variable, ...], self: Statements, line: s.SetupLoop) -> list[s.Line]:
    variable = self.lower(line.variable)
    inner = replace(self, handlers={**self.handlers, **_handlers((*loops, variable))})
    return self.over_type(variable, inner.block(line.body), line.span)


def _choose(loops: tuple[e.Variable, ...], self: Statements, line: s.Choose) -> list[s.Line]:
    span, program = line.span, self.program
    slots = [
        (target, (*map(b.local, loops), *indexes))
        for target in line.targets
        for indexes in product(*(_fixed_values(self, index, target) for index in target.shape))
    ]

    def trying(values: Sequence[e.Expr]) -> Expressions:
        def tried(name: str, indexes: Sequence[e.Expr], stored: e.Expr) -> e.Expr:
            for (target, own), value in zip(slots, values, strict=True):
                if target.name == name:
                    is_it = b.all_of((b.compare(x, "==", y) for x, y in zip(indexes, own, strict=True)), span)
                    stored = b.choice(is_it, value, stored, stored.type)
            return stored

        lower = self.lower.with_values({})
        lower.tried = {target.name: partial(tried, target.name) for target in line.targets}
        return lower

    def aiming(*values: e.Expr) -> tuple[Expressions, pointing.Aim]:
        tests, names = [each.test for each in line.requires], [target.name for target in line.targets]
        return trying(values), pointing.aim_at(self.lower, tests, names, is_placed=False)

    def is_legal(*values: e.Expr) -> list[e.Expr]:
        lower = trying(values)
        fitting = [
            lower.is_of_type(value, lower(target.type)) for (target, _), value in zip(slots, values, strict=True)
        ]
        return [*fitting, *(lower(each.test) for each in line.requires)]

    def then(*values: e.Expr) -> list[s.Line]:
        pairs = zip(slots, values, strict=True)
        return [
            b.assign(b.read(_variable(self, target.name), *own, span=span), value) for (target, own), value in pairs
        ]

    def name_of(target: s.Target, own: Sequence[e.Expr]) -> str:
        fixed = ", ".join(str(index.value) for index in own if isinstance(index, e.Literal))
        return d.written_name(target.name) + (f"[{fixed}]" if fixed else "")

    variables = [e.Variable(name_of(x, own), program.listable(self.lower(x.type), x.span), x.span) for x, own in slots]
    otherwise = [] if line.if_possible else [blocked(self, wording.NO_VALUE, span)]
    offer = Offer(variables, is_legal, then, aiming)
    return offered(self, chooser_of(self, line.chooser), offer, otherwise, span, is_needed=not line.if_possible)


def _fixed_values(self: Statements, index: ty.Type, target: s.Target) -> list[e.Expr]:
    values: Sequence[object] | None = None
    if isinstance(index, ty.EnumType | ty.BoolType):
        values = range(len(index.members)) if isinstance(index, ty.EnumType) else (False, True)
    elif isinstance(index, ty.RangeType):
        low, high = self.program.extremes(index.low), self.program.extremes(index.high)
        values = range(low[0], high[0] + 1) if low and high and low[0] == low[1] and high[0] == high[1] else None
    if values is None:
        message = "This setup is part of play, so the number of values that are chosen together must be fixed."
        raise Refusal([Finding("type", target.name, message, target.span, mend="Choose them one by one, in a `for`.")])
    return [b.constant(value, index, target.span) for value in values]
