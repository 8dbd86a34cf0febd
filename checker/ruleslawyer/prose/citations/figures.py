"""The numbers and dice that cited words state, and those that a rule uses."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction

from ruleslawyer.prose.numbers import CONTINUOUS_UNITS, NUMBER, ORDINALS, UNIT, unit_of, value_of
from ruleslawyer.prose.rolls.dice import DICE, Roll, roll_of
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t

_Value = Fraction | int
_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)
_IMPLIED: dict[str, tuple[_Value, ...]] = {
    **{word: (number, Fraction(1, number)) for number, word in enumerate(ORDINALS, 1)},
    **dict.fromkeys(("half", "halve", "halved", "halving"), (2, _HALF)),
    **dict.fromkeys(("twice", "double", "doubled", "both", "pair", "either", "other"), (2,)),
    **dict.fromkeys(("thrice", "triple", "tripled", "treble"), (3,)),
    "quarter": (4, _QUARTER),
    "dozen": (12,),
    "corner": (4,),
    "edge": (4,),
}
_STATED = re.compile(
    rf"(?:\b(?P<above>(?:more|greater|higher) than|over|above|beats?|exceeds?|after(?: turn| round)?) "
    rf"|\b(?P<below>(?:less|fewer|lower) than|under|below|before(?: turn| round)?) )?(?:an? )?"
    rf"(?P<number>{NUMBER}|(?<=[a-z])\d{{1,9}})(?: ?-? ?(?P<unit>{UNIT}|%))?"
)
_BEFORE_A_THRESHOLD = re.compile(
    r"\b(?P<negated>not? )?(?:(?P<above>(?:more|greater|higher) than|over|above|at most)|(?:less|fewer|lower)"
    r" than|under"
    r"|below|at least) (?:an? )?$"
)
_AFTER_A_THRESHOLD = re.compile(r"\+(?! ?\w*\d)| or (?:more|higher|better)\b|(?P<above> or (?:less|fewer|lower)\b)")
_A_REFERENCE = re.compile(r"\b(?:pages?|pp?\.|steps?|sections?|chapters?|version|fig\.|figure|tables?) $")


@dataclass(frozen=True)
class Figure:
    """A number or a roll. "Over 10" is also 11 as `next`, which a rule may use with `>=`."""

    values: frozenset[_Value | Roll]
    span: Span
    next: _Value | None = None
    telling: bool = True
    """Whether it can be one side of a disagreement. Any figure can account for one on the other side."""
    is_roll: bool = False
    edge: _Value | None = None
    """For a threshold, where it parts the whole numbers: 10.5 for "over 10", `>= 11` and `<= 10` alike."""
    phrase: str = ""
    """A threshold as it is written."""
    of_dice: bool = False
    """The count, the sides or the top of a roll."""

    def agrees_with(self, other: "Figure") -> bool:
        if self.edge is not None and other.edge is not None:
            return self.edge == other.edge
        if self.values & other.values:
            return True
        if self.of_dice or other.of_dice:
            return False
        return (other.next is None and self.next in other.values) or (self.next is None and other.next in self.values)


def _roll(roll: Roll, span: Span, *, telling: bool = True) -> Iterator[Figure]:
    """Several dice may be rolled one at a time, and a rule may name their count, sides or ends as numbers."""
    for count, sides in roll.dice:
        kind = roll if roll.digits else Roll.of(count, sides)
        yield Figure(frozenset({kind}), span, telling=telling, is_roll=True)
        yield Figure(frozenset({count, sides, roll.ends[1]}), span, telling=False, of_dice=True)


def stated_in(text: Text) -> list[Figure]:
    figures: list[Figure] = []
    plain = list(text.plain)
    for match in DICE.finditer(text.plain):
        end = match.start("plus") if match["plus"] else match.end()
        if roll := roll_of(match):
            span = text[match.start() : end].stripped().span
            figures += _roll(roll, span, telling=not match["plain"])
            if match["plain"] or match["times"] or match["count"]:
                figures += _roll(Roll.of(1, roll.dice[0][1]), span, telling=False)
            plain[match.start() : end] = " " * (end - match.start())
    words = "".join(plain)
    for match in _STATED.finditer(words):
        value, unit = value_of(match["number"]), match["unit"]
        name = "" if unit in (None, "%") else unit_of(unit)
        values: set[_Value] = {value, value * 12 if name == "feet" else value / 100 if unit == "%" else value}
        values |= {value.numerator, value.denominator} if "/" in match["number"] or len(match["number"]) == 1 else set()
        values |= {10, 100} if re.fullmatch("00+", match["number"]) else set()
        step = 0 if name in CONTINUOUS_UNITS else 1 if match["above"] else -1 if match["below"] else 0
        before = words[max(0, match.start("number") - 12) : match.start("number")]
        telling = match["number"] != "one" and not before[-1:].isalpha() and not _A_REFERENCE.search(before)
        span = text[match.start("number") : match.end()].span
        if value.denominator == 1 and value != 1:
            values.discard(1)
        figure = Figure(frozenset(values), span, value + step if step else None, telling)
        figures.append(figure if name in CONTINUOUS_UNITS or unit == "%" else _as_threshold(figure, value, text, match))
        if name == "feet":
            figures.append(Figure(frozenset({12}), span, telling=False))
    for match in re.finditer(r"[a-z]+", words):
        if implied := _IMPLIED.get(match[0].removesuffix("s")):
            figures.append(Figure(frozenset(implied), text.at(match).span, telling=False))
    return figures


def _as_threshold(figure: Figure, value: Fraction, text: Text, match: re.Match[str]) -> Figure:
    start, end = match.span("number")
    before = _BEFORE_A_THRESHOLD.search(text.plain, max(0, start - 24), start)
    after = _AFTER_A_THRESHOLD.match(text.plain, end)
    if value.denominator > 1 or bool(before) == bool(after) or not (found := before or after):
        return figure
    is_above = bool(found["above"]) != bool(before and before["negated"])
    phrase = text[min(start, found.start()) : max(end, found.end())].shown
    return replace(figure, edge=value + (_HALF if is_above else -_HALF), phrase=phrase)


@dataclass
class Used:
    figures: list[Figure]
    names: set[str]
    arguments: set[str]
    """The names that it hands to a def or a table. They are often sizes that the model chose."""


def used_in(line: t.Line, *, own_only: bool) -> Used:
    """With `own_only`, without the lines below it that have citations of their own."""
    used = Used([], set(), set())
    is_figure = isinstance(line.head, t.Const) and isinstance(line.head.value, t.Number)
    states_numbers = not isinstance(line.head, t.Param | t.Odds | t.Board | t.Claim | t.Assume | t.Term | tt.Word)
    pending: list[tuple[object, bool, int]] = [(line.head, states_numbers, 0)]
    lines = list(line.block)
    while lines:
        inner = lines.pop()
        if not (own_only and any(isinstance(note, t.Cite | t.Quote) for note in inner.notes)):
            pending.append((inner.head, states_numbers, 0))
            lines += inner.block
    while pending:
        node, telling, step = pending.pop()
        if isinstance(node, t.Call) and node.name.text not in ("min", "max"):
            used.arguments.update(argument.text for argument in node.arguments if isinstance(argument, t.Name))
        match node:
            case t.Number(value):
                telling &= is_figure or value not in (0, 1)
                used.figures.append(Figure(frozenset({value}), node.span, value + step if step else None, telling))
            case t.Dice(count, sides):
                roll = Roll.of_digits(66) if sides == 66 else Roll.of(count, sides)
                used.figures += _roll(roll, node.span, telling=telling) if count * sides <= 1000 and count else ()
            case t.Name(text):
                used.names.add(text)
            case t.Compared(">" | "<" | ">=" | "<=" as operator, t.Number(value) as number) if value == int(value):
                following = {">": value + 1, "<": value - 1}.get(operator)
                figure = Figure(frozenset({value}), number.span, following, telling and value not in (0, 1))
                edge = value + (_HALF if operator in (">", "<=") else -_HALF)
                used.figures.append(replace(figure, edge=edge, phrase=f"`{operator} {value}`"))
            case t.Compared(operator, operand):
                pending.append((operand, telling, {">": 1, "<": -1}.get(operator, 0)))
            case t.Binary(t.Number(top), "/", t.Number(bottom)) if bottom:
                values = frozenset({Fraction(top) / bottom})
                used.figures.append(Figure(values, node.span, telling=telling))
                used.figures.append(Figure(frozenset({top, bottom}), node.span, telling=False))
            case tt.Sort(t.Interval() as sizes):
                pending.append((sizes, False, 0))  # the text leaves the size open
            case tt.PieceField(type=t.Type(values=t.Number() as count), initial=None):
                pending.append((count, telling, 0))
            case t.Group(head, relations, where):
                pending += [(head, False, 0), (relations, False, 0), (where, states_numbers, 0)]
            case tuple():
                pending += [(item, telling, 0) for item in node]
            case t.Node():
                # The bounds of a type and the indexes of a variable are the model's own affair.
                telling &= not isinstance(node, t.Type | t.Element) or isinstance(line.head, t.TypeName)
                parts = [part.name for part in fields(node) if part.name != "span"]
                pending += [(getattr(node, part), telling and part != "indexes", 0) for part in parts]
    used.figures.sort(key=lambda figure: figure.span.start)
    return used


def reached(names: set[str], declared: Mapping[str, Sequence[Used]]) -> list[Figure]:
    """The figures of the declarations that are named, directly or not."""
    seen, pending, figures = set(names), list(names), []
    while pending:
        for used in declared.get(pending.pop(), ()):
            figures += used.figures
            pending += used.names - seen
            seen |= used.names
    return figures
