"""Where an expression stands: the local names that it sees, and what it may not do there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import Literal, TypeAlias

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.core.types import BOOL, NUMBER, POINT, Type, without_none
from ruleslawyer.findings import Label
from ruleslawyer.model.expressions import AsTile, Group, Measure, PlaceOf
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck.context import Context, D, Failed, Summary
from ruleslawyer.typecheck.entries import Entry
from ruleslawyer.typecheck.fitting import fit, present

Ban: TypeAlias = Literal["dice", "state", "setup variable", "continuous"]
FIXED: tuple[Ban, ...] = ("dice", "state", "setup variable")

_MENDS = {
    "dice": "Roll first, with `let` or into a state, and use the result. For odds, use `chance(…)` or `average(…)`.",
    "state": "Pass the value in as an argument, or move this into a rule or an action.",
    "setup variable": "Pass the value in as an argument, or use a `def`.",
    "continuous": "Use a whole-number range, an enum or tiles, or keep what is continuous in a setup of its own.",
}


@record
class Scope:
    context: Context
    summary: Summary
    checker: Callable[[Scope, t.Node], Expr]
    locals: Mapping[str, Variable | None] = field(default_factory=dict)
    """A name whose own line has an error is `None`."""
    unseen: frozenset[str] = frozenset()
    """The local names that wording or a declared bound cannot use."""
    bans: Mapping[Ban, str] = field(default_factory=dict)
    """What may not be used, with the words for the place that forbids it."""
    setup: str | None = None
    choosing: frozenset[str] = frozenset()
    """The variables whose `require` lines are being checked."""
    rounds: int = 1
    """How often the loops around it run, as far as is known."""
    entry: Entry | None = None
    stage: Literal["", "move", "procedure", "setup", "play", "outcome", "win", "after game"] = ""
    within: tuple[str, ...] = ()
    """The loops of `play:` around it: `round` and `turn`."""
    groups: Mapping[str, Group] = field(default_factory=dict)
    functions: Mapping[str, str | None] = field(default_factory=dict)
    """Inside a loose word: its arguments that are groups, and those that name a def. A def may be left out."""
    expanding: tuple[str, ...] = ()
    sealed: bool = False
    """Inside a built-in word, the file's names hide nothing."""

    def is_local(self, name: str) -> bool:
        return name in self.locals or name in self.groups or name in self.functions

    def kind_of(self, name: str) -> str | None:
        """What the file declares under that name."""
        return None if self.sealed else self.context.places.get(name) or self.context.kinds.get(name)

    def error(self, span: Span, message: str, mend: str = "", *, related: Label | None = None) -> Failed:
        return self.context.errors.add(span, message, mend, related=related)

    def over_limit(self, span: Span, message: str) -> Failed:
        return self.context.errors.add(span, message, code="input")

    def check(self, node: t.Node) -> Expr:
        with self.context.deeper(node.span):
            return self.checker(self, node)

    def expect(self, node: t.Node, wanted: Type, role: str) -> Expr:
        """`role` begins the sentence "… must be a number"."""
        return self.fitted(self.check(node), wanted, role)

    def fitted(self, value: Expr, wanted: Type, role: str) -> Expr:
        """A piece can stand for its tile or its point."""
        span, piece = value.span, value.piece if isinstance(value, PlaceOf) else value
        if (
            without_none(wanted) == POINT
            and self.has_pieces_on_a_field
            and self.context.catalogue(span).families_in(piece.type)
        ):
            self.read(f"{span.text}.place", span)
            return Measure("point", (present(piece),), type=POINT, span=span, rolls=value.rolls)
        value = fit(self.context.errors, value, wanted, role)
        if isinstance(value, AsTile) and self.context.catalogue(span).are_pieces(value.place.type):
            self.read(f"{span.text}.place", span)
        return value

    @property
    def has_pieces_on_a_field(self) -> bool:
        return bool(self.context.known_catalogue and self.context.known_catalogue.field.runs)

    def number(self, node: t.Node, role: str) -> Expr:
        return self.expect(node, NUMBER, role)

    def condition(self, node: t.Node, place: str) -> Expr:
        return self.banning(place, "dice").expect(node, BOOL, place)

    def banning(self, place: str, *bans: Ban) -> Scope:
        return replace(self, bans={**dict.fromkeys(bans, place), **self.bans})

    def allowing(self, ban: Ban) -> Scope:
        return replace(self, bans={other: place for other, place in self.bans.items() if other != ban})

    def bind(self, name: t.Name, type_: Type) -> tuple[Scope, Variable]:
        if name.text == "game":
            self.error(name.span, "Nothing may be named `game`: reports use that word for the whole of play.")
        variable = Variable(name.text, type_, name.span)
        return replace(self, locals={**self.locals, name.text: variable}), variable

    def spoil(self, name: t.Name) -> Scope:
        return replace(self, locals={**self.locals, name.text: None})

    def roll(self, span: Span, through: str | None = None) -> None:
        if "dice" in self.bans:
            cause = f", and `{through}` rolls" if through else ""
            raise self.error(span, f"{self.bans['dice']} cannot roll dice{cause}.", _MENDS["dice"])

    def use(self, kind: type[D], name: str, span: Span) -> D:
        """A declaration, if all that it reads may be read here."""
        declaration = self.context.get(kind, name, span)
        if summary := self.context.summaries.get(name):
            with self.context.deeper(span, summary.depth):
                for other in summary.reads:
                    self.read(other, span, "field" if name == d.FIELD else name)
        return declaration

    def read(self, name: str, span: Span, through: str | None = None) -> None:
        """Notes the use of a state, a setup variable or a continuous param. Any other name is of pieces or play."""
        kind = self.context.kinds.get(name, "state")
        route = f", which `{through}` does" if through else ""
        for ban, place in self.bans.items():
            if ban == kind:
                raise self.error(span, f"{place} cannot read the {kind} `{d.written_name(name)}`{route}.", _MENDS[ban])
            if ban == "continuous" and (cause := self.context.continuous.get(name)):
                why = "it is continuous" if cause == name else f"its setup depends on `{cause}`, which is continuous"
                raise self.error(span, f"{place} cannot read `{name}`{route}: {why}.", _MENDS[ban])
        self.summary.reads[name] = None

    def needs(self, kind: type[D], name: str, span: Span, message: str, mend: str) -> D:
        """A declaration that the language itself looks for, such as `Player`."""
        if self.context.kinds.get(name) not in ("type", "field"):
            raise self.context.errors.add(span, message, mend, once=True)
        return self.use(kind, name, span)

    def players(self, span: Span) -> Type:
        message, mend = "This needs players, and none are declared.", "Add a line such as `players red, blue`."
        return self.needs(d.TypeDef, "Player", span, message, mend).type

    def needs_field(self, span: Span) -> None:
        message, mend = "Points lie on a field, and none is declared.", "Add a line such as `field 48 by 48`."
        self.needs(d.Field, d.FIELD, span, message, mend)
