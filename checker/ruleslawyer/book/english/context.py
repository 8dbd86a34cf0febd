"""What a sentence needs to know: the scenario, and what its variables are called here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, count
from typing import Any, NamedTuple

from ruleslawyer.book.document import Block, Item
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.written import written
from ruleslawyer.book.marks import marked, typed
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Declaration, Reading
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Line
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.interpreter.values import number_text
from ruleslawyer.limits import OverLimit
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.unbounded import Unbounded

_FIXED = (
    e.Literal, e.ConstRef, e.SettingRef, e.Arithmetic, e.Compare, e.In, e.Interval, e.Not, e.Logic, e.Conditional,
    e.Builtin, e.Present,
)  # fmt: skip
_LETTERS = "NMKJHG"


class Grammar(NamedTuple):
    """The English for each kind of node. Any may hold any other, so they reach one another through this."""

    nouns: Mapping[type[e.Expr], Callable[[Any, WordingContext], str]]
    clauses: Mapping[type[e.Expr], Callable[[Any, WordingContext, bool], str]]
    lines: Mapping[type[Line], Callable[[Any, WordingContext], tuple[list[Item], WordingContext]]]
    declarations: Mapping[type[Declaration], Callable[[Any, WordingContext], list[Block]]]
    condition: Callable[[e.Expr, WordingContext], str]


@dataclass(frozen=True)
class WordingContext:
    world: Configuration
    """It has the settings that are pinned, and a board only while a case is being told."""
    grammar: Grammar = field(repr=False)
    prefix: str = "rules"
    """What this scenario's anchors start with."""
    nouns: Mapping[e.Variable, str] = field(default_factory=dict)
    """Such as "other fighter", or a capital letter for a number that has no better name."""
    phrases: Mapping[e.Variable, str] = field(default_factory=dict)
    """Such as "the other fighter" or "every fighter"."""
    elements: Mapping[tuple[str, e.Variable], str] = field(default_factory=dict)
    """What stands for a whole `stash[i]`, such as "every earlier stash"."""
    is_exact: bool = False
    """Whether to pass over the wording of lines, and say just what they do."""
    names_constants: bool = False
    """Worked examples show where their numbers come from. Rules only give the number."""

    @property
    def scenario(self) -> Scenario:
        return written(self.world.scenario)

    def anchor(self, name: str) -> str:
        return f"{self.prefix}-rule-{re.sub('[_#.]', '-', name.strip('<>'))}"

    def term(self, name: str, shown: str = "") -> str:
        """A declaration's name, linked to where it is explained."""
        return marked(shown or w.words(name), "term", self.anchor(name))

    def player(self, value: int) -> str:
        return w.player(value, self.scenario.players)

    def kind_of(self, type_: ty.Type) -> str:
        """The noun for any value of a type, or nothing for plain numbers and truths."""
        match ty.without_none(type_):
            case ty.EnumType(name="Player") | ty.RangeType(name="Player"):
                return "player"
            case ty.EnumType(name=name) | ty.RangeType(name=str(name)):
                return w.type_words(name)
            case ty.PlaceType(name=name):
                return w.type_words(name)
            case ty.OrderType():
                return "order"
            case ty.TileType():
                return "tile"
            case ty.PointType():
                return "point"
        return ""

    def are_pieces(self, type_: ty.Type) -> bool:
        inner, flow = ty.without_none(type_), self.scenario.flow
        firsts = {each.run.first for each in flow.pieces} if flow else set()
        return isinstance(inner, ty.PlaceType) and not inner.tiles and all(run.first in firsts for run in inner.runs)

    def introducing(self, variable: e.Variable, noun: str = "") -> WordingContext:
        """A variable with a short name is called after `noun` or its type."""
        if variable in self.phrases:
            return self
        if len(variable.name) > 2 and variable.name.isidentifier() and variable.name not in ("one", "other", "another"):
            noun = w.words(variable.name)
            if w.is_plural(noun) and ty.is_numeric(variable.type):
                noun = f"number of {noun}"
            elif noun.startswith(("with ", "without ")) and ty.is_numeric(variable.type):
                noun = f"number {noun}"
            elif noun.endswith("ing") and noun.isalpha() and len(noun) > 7 and ty.is_numeric(variable.type):
                noun = f"number {noun}" if not self.kind_of(variable.type) else noun
            elif w.is_quality(noun) or w.is_ordinal(noun):
                noun += "" if variable.type == ty.BOOL else f" {self.kind_of(variable.type) or 'number'}"
        noun, taken = noun or self.kind_of(variable.type), set(self.nouns.values())
        if not noun:
            letter = next(x for x in chain(_LETTERS, (f"N{n}" for n in count(2))) if x not in taken)
            return self.calling(variable, letter, letter)
        if noun in taken:
            second = "second" if noun == "roll" else "other"
            others = (f"{second if n == 2 else w.ordinal(n)} {noun}" for n in count(2))
            noun = next(other for other in others if other not in taken)
        return self.calling(variable, noun, f"the {noun}")

    def introducing_all(self, variables: Iterable[e.Variable]) -> WordingContext:
        voice = self
        for variable in variables:
            voice = voice.introducing(variable)
        return voice

    def unpinned(self) -> WordingContext:
        """Speaks of params and readings by their names."""
        return replace(self, world=replace(self.world, settings={}, memo={}))

    def calling(self, variable: e.Variable, noun: str, phrase: str) -> WordingContext:
        return replace(self, nouns={**self.nouns, variable: noun}, phrases={**self.phrases, variable: phrase})

    def calling_element(self, name: str, index: e.Variable, phrase: str) -> WordingContext:
        return replace(self, elements={**self.elements, (name, index): phrase})

    def is_letter(self, variable: e.Variable) -> bool:
        return bool(re.fullmatch(r"[A-Z]\d*", self.nouns[variable]))

    def known(self, expr: e.Expr, *, deeply: bool = False) -> e.Literal | None:
        """Its value, where constants, pinned params and settled readings fix it.

        `deeply` also works out tables, defs and chances, and is only for what reads no state and no setup.
        """
        if isinstance(expr, e.Literal):
            return expr
        if not deeply and not all(isinstance(node, _FIXED) for node in walk(expr)):
            return None
        try:
            return e.Literal(evaluate(expr, self.world.frame()), type=expr.type, span=expr.span)
        except (KeyError, Fault, OverLimit):  # A constant may read a param that is not pinned, or the board.
            return None

    def literal(self, value: ty.Value, type_: ty.Type) -> str:
        inner = ty.without_none(type_)
        is_player = getattr(inner, "name", None) == "Player"
        if value is None:
            return "nobody" if is_player else "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, str):
            return f"“{typed(value)}”"
        if isinstance(value, Unbounded):
            return number_text(value)
        if is_player:
            return self.player(value)
        if isinstance(inner, ty.EnumType):
            is_option = isinstance(self.scenario.by_name.get(inner.name), Reading)
            is_phrase = is_option or w.needs_quotes(inner.members[value])
            return f"“{w.words(inner.members[value])}”" if is_phrase else w.words(inner.members[value])
        if isinstance(inner, ty.PlaceType) and value < 0:
            return self._place(value, inner.names[value])
        if isinstance(inner, ty.OrderType):
            return ", then ".join(self.literal(each, inner.element) for each in value)
        if isinstance(inner, ty.TileType | ty.PlaceType) and self.world.board:
            return f"tile {w.words(self.world.board.tiles[value])}"
        if isinstance(inner, ty.RowType):
            cells = zip(inner.columns, value, strict=True)
            return listed(f"{w.words(name)} {self.literal(cell, column)}" for (name, column), cell in cells)
        if isinstance(value, ty.Point):
            return f"the point {w.inches(value.x)} across and {w.inches(value.y)} up"
        return number_text(value)

    def _place(self, code: int, name: str) -> str:
        flow, words = self.scenario.flow, w.type_words(name).replace("'", "’")
        if flow and any(run.first <= code < run.first + run.most for run in flow.piles.runs):
            return f"the “{words}” pile"
        return words if words[-1].isdigit() and "’" not in words else f"the {words}"

    def cell(self, value: ty.Value, type_: ty.Type) -> str:
        """The same for a table, which needs no quotation marks."""
        return typed(value) if isinstance(value, str) else self.literal(value, type_).strip("“”")
