"""`choose`: the pauses at which somebody, or chance, picks a value."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower import pointing, script, wording
from ruleslawyer.lower.expressions import Expressions
from ruleslawyer.lower.statements import Statements
from ruleslawyer.model import statements as ms
from ruleslawyer.sources import Span


class Offer(NamedTuple):
    """Values to pick from. `is_legal` and `then` take one for each variable, whose types must be listable."""

    variables: Sequence[e.Variable]
    is_legal: Callable[..., Sequence[e.Expr]]
    then: Callable[..., Sequence[s.Line]]
    aiming: Callable[..., tuple[Expressions, pointing.Aim]] | None = None
    """Where some are points: how the choice is written, and what lowers it for these values."""

    @property
    def has_points(self) -> bool:
        return any(variable.type == ty.POINT for variable in self.variables)

    def _conditions(self, options: Sequence[e.Variable]) -> tuple[tuple[e.Expr, ...], tuple[e.Guide, ...]]:
        values = [b.local(option) for option in options]
        tests = tuple(self.is_legal(*values))
        if not (self.aiming and self.has_points):
            return tests, ()
        guides = pointing.guides(*self.aiming(*values), values, tests)
        return tuple(sorted(tests, key=lambda test: pointing.reads_any(test, options))), guides

    def tally(self, name: Literal["any", "count"], span: Span) -> e.Expr:
        if self.has_points:
            options = [replace(variable) for variable in self.variables]
            return pointing.is_possible(options, *self._conditions(options))
        types = [variable.type for variable in self.variables]
        return b.over(name, types, lambda *values: b.all_of(self.is_legal(*values), span), span)

    def way(self) -> script.Way:
        options = tuple(replace(variable) for variable in self.variables)
        tests, guides = self._conditions(options)
        return script.Way(options, tests, self.then(*map(b.local, options)), guides=guides)


def picked(self: Statements, chooser: ms.Chooser, offers: Sequence[Offer], span: Span) -> list[s.Line]:
    """Some value must be legal. A chooser that is an expression is core already."""
    if chooser == "random" and any(offer.has_points for offer in offers):
        # No die picks among all points, so any may come, as with an event.
        chooser = "host"
    if chooser == "random":
        return [script.Pick("draw", "rule", None, (script.Way((), (), _draw(self, offers, span)),), span=span)]
    ways = tuple(offer.way() for offer in offers)
    if chooser == "nobody":
        return [script.Pick("open", "rule", None, ways, span=span)]
    by = chooser if isinstance(chooser, e.Expr) else None
    return [script.Pick("choice", "event" if chooser == "host" else "action", by, ways, span=span)]


def _draw(self: Statements, offers: Sequence[Offer], span: Span) -> list[s.Line]:
    """Rolls a die with a side for each legal value, and counts through them."""
    program, total = self.program, offers[0].tally("count", span)
    for offer in offers[1:]:
        total = b.calculate(total, "+", offer.tally("count", span))
    ends = program.extremes(total)
    left = b.read(program.scratch(b.counts(0, ends[1], span) if ends else ty.NUMBER, span))
    lines: list[s.Line] = [b.assign(left, e.Dice(b.number(1, span), total, type=ty.NUMBER, span=span, rolls=True))]
    taking: list[s.Line] = []
    for offer in offers:
        found = [b.read(program.scratch(b.optional(x.type), span)) for x in offer.variables]
        is_drawn = b.read(program.scratch(ty.BOOL, span))

        def counting(
            *values: e.Expr, offer: Offer = offer, marks: Sequence[e.StateRef] = (is_drawn, *found)
        ) -> list[s.Line]:
            noting = [b.assign(mark, value) for mark, value in zip(marks, (b.truth(True, span), *values), strict=True)]
            step = [b.assign(left, 1, "-="), *b.branch(b.compare(left, "==", 0), noting)]
            return b.branch(b.all_of([b.compare(left, ">", 0), *offer.is_legal(*values)], span), step)

        lines += b.for_all([variable.type for variable in offer.variables], counting, span)
        variables = [replace(variable) for variable in offer.variables]
        reading = [
            b.let(x, mark if isinstance(x.type, ty.OptionalType) else b.present(mark))
            for x, mark in zip(variables, found, strict=True)
        ]
        clearing = [b.assign(is_drawn, False), *(b.assign(mark, b.nothing(span)) for mark in found)]
        own = [*reading, *clearing, *offer.then(*map(b.local, variables))]
        taking = b.branch(is_drawn, own, taking) if taking else own
    return [*lines, *taking]


def blocked(self: Statements, message: str, span: Span) -> s.Line:
    return b.failing(b.fail("blocked-setup" if self.mode == "setup" else "blocked-choice", message, span))


def chooser_of(self: Statements, chooser: ms.Chooser) -> ms.Chooser:
    return self.lower(chooser) if isinstance(chooser, e.Expr) else chooser


def choose(self: Statements, line: ms.Choice) -> list[s.Line]:
    span, kept = line.span, self.lower(line.kept)

    def is_legal(*values: e.Expr) -> list[e.Expr]:
        lower = self.lower.with_values(dict(zip(line.tried, values, strict=True)))
        fitting = [lower.is_of_type(value, lower(x.type)) for x, value in zip(line.tried, values, strict=True)]
        return [*fitting, *(lower(each.test) for each in line.requires)]

    def then(*values: e.Expr) -> list[s.Line]:
        return [b.let(variable, value) for variable, value in zip(kept, values, strict=True)]

    def aiming(*values: e.Expr) -> tuple[Expressions, pointing.Aim]:
        lower = self.lower.with_values(dict(zip(line.tried, values, strict=True)))
        return lower, pointing.aim_at(
            lower, [x.test for x in line.requires], (*line.tried, *line.kept), is_placed=False
        )

    offer = Offer(
        [replace(x, type=self.program.listable(self.lower(x.type), x.span)) for x in line.tried], is_legal, then, aiming
    )
    otherwise = then(*(b.nothing(span) for _ in kept)) if line.if_possible else [blocked(self, wording.NO_VALUE, span)]
    return offered(self, chooser_of(self, line.chooser), offer, otherwise, span, is_needed=not line.if_possible)


def offered(
    self: Statements, chooser: ms.Chooser, offer: Offer, otherwise: list[s.Line], span: Span, *, is_needed: bool = True
) -> list[s.Line]:
    """Where it is needed, `otherwise` leads nowhere."""
    is_possible, pick = offer.tally("any", span), picked(self, chooser, [offer], span)
    return (
        [*b.branch(b.negated(is_possible), otherwise), *pick] if is_needed else b.branch(is_possible, pick, otherwise)
    )


def first_player(self: Statements, span: Span) -> tuple[list[s.Line], e.Expr]:
    """Nobody is named to go first, so each player may."""
    first = e.Variable("first", self.program.players, span)
    offer = Offer([first], lambda _: [], lambda player: [b.let(first, player)])
    return picked(self, "nobody", [offer], span), b.local(first)
