"""Declarations as text that can be edited, since a ruling changes one by stating it again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import count, pairwise, takewhile
from typing import TypeVar

from ruleslawyer.core.declarations import written_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType, RangeType
from ruleslawyer.fixes.cited import CitedText, Sentence
from ruleslawyer.nodes import record
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.tokens import MARGIN, tokens_between
from ruleslawyer.typecheck.context import Errors
from ruleslawyer.typecheck.load import ParsedScenario
from ruleslawyer.typecheck.rulings import Draft
from ruleslawyer.typecheck.setup_order import with_setups_in_order

N = TypeVar("N", bound=t.Node)
_MOST_PLAYERS = 3


@dataclass(eq=False)
class Block:
    """A line with those below it. `node` is what it was parsed from, if it is not new."""

    text: str
    below: "list[Block]" = field(default_factory=list)
    node: t.Node | None = None
    wording: tuple[str, ...] = ()
    citations: str = ""

    @classmethod
    def of(cls, line: t.Line) -> "Block":
        """Without citations, which count from their section. A declaration's own wording passes on by itself."""
        below = [cls.of(inner) for inner in line.block]
        for copy, inner in zip(below, line.block, strict=True):
            copy.wording = tuple(text_of(note) for note in inner.notes if isinstance(note, t.Wording))
        return cls(text_of(line.head), below, line.head)

    def lines(self) -> list[str]:
        head = f"{self.text.removesuffix(':')}:" if self.below else self.text
        below = (f"    {line}" for inner in self.below for line in inner.lines())
        return [*self.wording, f"{head}  {self.citations}".rstrip(), *below]

    def copy(self) -> "Block":
        return replace(self, below=[inner.copy() for inner in self.below])

    def places(self) -> "Iterator[tuple[list[Block], Block]]":
        """Every line below it, with the list in which it stands. That list may be changed meanwhile."""
        for inner in list(self.below):
            yield self.below, inner
            yield from inner.places()

    def holds(self, span: Span) -> bool:
        own = self.node and self.node.span
        return bool(own and own.source.name == span.source.name and own.start <= span.start < own.end)

    def edit(self, changes: Mapping[t.Node, str]) -> None:
        """Puts new text in place of some parts of the line, which must not overlap."""
        assert self.node
        span, text = self.node.span, self.node.span.text
        for node in sorted(changes, key=lambda node: -node.span.start):
            text = text[: node.span.start - span.start] + changes[node] + text[node.span.end - span.start :]
        self.text = _on_one_line(text)

    @property
    def name(self) -> str:
        return text_of(self.node.name) if isinstance(self.node, t.Named) else self.text.removesuffix(":").strip()

    @property
    def parameters(self) -> tuple[t.Parameter, ...]:
        return getattr(self.node, "parameters", ())

    @property
    def guards(self) -> "list[Block]":
        """The lines at its top that say when it applies."""
        kinds = (t.Condition, t.Timing, tt.Spend)
        return list(takewhile(lambda line: isinstance(line.node, kinds), self.below))

    @property
    def _tests(self) -> list[t.Node]:
        lines = (line.node for line in self.below)
        return [line.test for line in lines if isinstance(line, t.Condition) and line.kind == "when"]

    @property
    def test(self) -> str:
        """Its `when` lines as one condition."""
        return " and ".join(map(operand, self._tests)) or "true"

    @property
    def clauses(self) -> str:
        """What makes a condition run over all its arguments."""
        return "".join(f" for {each.name.text} in {text_of(each.type)}" for each in self.parameters)

    @property
    def applies(self) -> str:
        """That its `when` lines hold for some arguments, in a form that `not` can precede."""
        test = text_of(self._tests[0]) if len(self._tests) == 1 else self.test
        return f"any({test}{self.clauses})" if self.parameters else test if test.isidentifier() else f"({test})"


def block(text: str, *below: "str | Block") -> Block:
    return Block(text, [Block(line) if isinstance(line, str) else line for line in below])


def text_of(node: t.Node) -> str:
    """What an option adds to a declaration was never written, and borrows the place of something else."""
    match node:
        case t.Name(text):
            return written_name(text)
        case t.Binary(left, operator, right) if left.span == node.span or left.span.start != node.span.start:
            return f"{operand(left)} {operator} {operand(right)}"
        case t.Unary(operator, inner) if inner.span == node.span:
            return f"{operator} ({text_of(inner)})"
        case t.Condition(kind, test) | t.Branch(kind, test):
            return f"{kind} {text_of(test)}"
        case t.Number(value) if not node.span.text[:1].isdigit():
            return str(value)
        case tt.Spend(t.Counted(t.Conditional(test, amount, _) as added, things)) if added.span == node.span:
            return f"spend (if {text_of(test)} then {text_of(amount)} else 0) {text_of(things)}"
    return _on_one_line(node.span.text)


def operand(node: t.Node) -> str:
    """In brackets where `and` would otherwise pull it apart."""
    is_tight = isinstance(node, t.Name | t.Chain | t.Call | t.Generator | t.Element | t.Column | t.Unary | t.Brackets)
    return text_of(node) if is_tight or getattr(node, "operator", "") == "and" else f"({text_of(node)})"


def parts(node: object, kind: type[N]) -> Iterator[N]:
    """The nodes of that kind in it, itself included, the outer ones first."""
    if isinstance(node, kind):
        yield node
    if isinstance(node, t.Node):
        node = tuple(getattr(node, each.name) for each in fields(node))
    for inner in node if isinstance(node, tuple) else ():
        yield from parts(inner, kind)


def _on_one_line(text: str) -> str:
    for left, right in reversed(list(pairwise(tokens_between(text, 0, len(text))))):
        if "\n" in text[left.end : right.start]:
            text = f"{text[: left.end]}{' ' * (left.text != '(' and right.text != ')')}{text[right.start :]}"
    return text.replace(MARGIN, "")


@record
class Written:
    """A scenario, with its declarations as they stand after its rulings. Each `Block` that it gives is a new copy."""

    parsed: ParsedScenario
    scenario: Scenario
    text: CitedText

    @cached_property
    def _lines(self) -> dict[str, t.Line]:
        draft = Draft(self.parsed.contents, self.parsed.ruling_names, Errors())
        entries = with_setups_in_order(draft.entries, Errors())
        holders = (t.Ruling, tt.OptionalRules)
        return {name: entry.line for name, entry in entries.items() if not isinstance(entry.line.head, holders)}

    def all(self, kind: type[t.Node]) -> list[Block]:
        return [Block.of(line) for line in self._lines.values() if isinstance(line.head, kind)]

    def at(self, span: Span) -> Block | None:
        """The declaration that has a line there, if a ruling can state it again."""
        for declared in self.all(t.Node):
            if declared.holds(span) or any(line.holds(span) for _, line in declared.places()):
                return declared if isinstance(declared.node, t.Setup) or not self._is_shared(declared) else None
        return None

    def _is_shared(self, declared: Block) -> bool:
        """Options have several of its name, and to state it again would replace them all."""
        return isinstance(declared.node, t.Named) and declared.node.name.text != declared.name

    def restated(self, body: Sequence[Block]) -> list[Block]:
        """Copies that a ruling can hold. To state one of several setups of a name again would replace them all."""
        shared = [declared.copy() for declared in body if self._is_shared(declared)]
        others = [declared.copy() for declared in body if not self._is_shared(declared)]
        if not shared:
            return others
        has_variables = any(isinstance(line.node, t.Choose | t.Let) for line in shared[0].below)
        return [*others, *(self._as_one(shared) if shared[1:] or has_variables else self._stand_in(shared[0]))]

    def _stand_in(self, setup: Block) -> list[Block]:
        """It is switched off, and a new one takes over."""
        name, condition = setup.name, setup.guards[0].text.removeprefix("when ")
        own = self.fresh("_".join([name, *re.findall(r"(?<!not )\b(?!not\b)\w+", condition)[:1]]))
        order = setup.text.removesuffix(":").split()[2:] or ["after", name]
        stand_in = replace(setup, text=" ".join(["setup", own, *order]))
        return [block(f"amend {name}", f"when not ({condition})"), stand_in]

    def _as_one(self, changed: Sequence[Block]) -> list[Block]:
        """All the setups of their name, each under an `if`. No other setup may run between them."""
        setups, by_node = self.all(t.Setup), {id(each.node): each for each in changed}
        places = [at for at, each in enumerate(setups) if each.name == changed[0].name]
        if places[-1] - places[0] >= len(places):
            return [line for each in changed for line in self._stand_in(each)]
        every = [by_node.get(id(setups[at].node), setups[at]) for at in places]
        head = max((each.text for each in every), key=len)
        return [block(head, *(block(f"if {each.test}", *each.below[len(each.guards) :]) for each in every))]

    def fresh(self, wanted: str) -> str:
        """A name that nothing has yet."""
        taken = {*map(written_name, (*self._lines, *self.scenario.by_name)), *self.parsed.ruling_names}
        names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
        return next(name for name in names if name not in taken)

    @cached_property
    def players(self) -> dict[str, str]:
        """The first few, each as rules and as people name them. Numbered players are alike, so one stands for all."""
        players = self.scenario.players
        if isinstance(players, EnumType):
            return {name: name.replace("_", " ") for name in players.members[:_MOST_PLAYERS]}
        return {(first := players.low.span.text): f"player {first}"} if isinstance(players, RangeType) else {}

    def in_text(self, player: str) -> str:
        """One of `players`, as the text names them."""
        return self.text.player(self.players[player], list(self.players).index(player))

    def sentences(self, *lines: Block) -> list[Sentence]:
        """Those behind the last of these lines that cites any."""
        own = (
            self.text.behind(line.node.span) or self.text.of_rule(line.name) for line in reversed(lines) if line.node
        )
        return next(filter(None, own), [])

    @property
    def has_sequence(self) -> bool:
        return bool(self.scenario.flow and self.scenario.flow.has_sequence)
