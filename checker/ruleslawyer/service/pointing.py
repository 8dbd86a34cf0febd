"""What to say of the place that a writer points at: its declaration, its sentences and its odds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from ruleslawyer import clock
from ruleslawyer.findings import Refusal
from ruleslawyer.nodes import record
from ruleslawyer.reports.odds_json import value_key
from ruleslawyer.search.odds.rolls import RollOdds, roll_odds
from ruleslawyer.service import editing
from ruleslawyer.service.loading import guarded, pinned
from ruleslawyer.service.names import Mention
from ruleslawyer.service.navigation import Script, is_same_file
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.nodes import nodes_in

_WORK = 10_000
"""A hover that comes late is of no use."""


@record
class Chances:
    of: str
    values: Sequence[tuple[str, Fraction]]
    """A fault that some rolls meet is among them, by its code."""
    mean: Fraction | None


@record
class Hint:
    span: Span | None = None
    code: Sequence[str] = ()
    wording: str = ""
    sentences: Sequence[str] = ()
    chances: Chances | None = None


def hint_at(script: Script, offset: int) -> Hint | None:
    if (mention := script.mention_at(offset)) and (hint := _of_name(script, mention)):
        return hint
    for span in _rolls_at(script, offset):
        if chances := _chances(script, span.text):
            return Hint(span, chances=chances)
    if cited := script.cited_at(offset):
        return Hint(sentences=list(dict.fromkeys(sentence.text.shown for sentence in cited)))
    if ties := script.citing(offset):
        return Hint(code=list(dict.fromkeys(tie.citation.line.span.text for tie in ties)))
    return None


def _of_name(script: Script, mention: Mention) -> Hint | None:
    text = mention.key.text
    lines = list(dict.fromkeys(each.declares for each in script.declarations(mention.key) if each.declares))
    if not lines:
        built_in = next((each for each in editing.built_ins() if each.name == text), None)
        return Hint(mention.span, [built_in.signature], built_in.about) if built_in else None
    wordings = [note.parts for line in lines for note in line.notes if isinstance(note, t.Wording)]
    wordings += [line.head.answer.parts for line in lines if isinstance(line.head, t.Option)]
    wording = " ".join("".join(p if isinstance(p, str) else f"{{{p.span.text}}}" for p in parts) for parts in wordings)
    sentences = [
        sentence.text.shown
        for sentence, tie in script.ties()
        if any(_is_within(tie.citation.line.span, line.extent) for line in lines)
    ]
    head = lines[-1].head
    may_roll = isinstance(head, t.Table | t.Def | t.Odds) and not head.parameters and not mention.key.is_field
    chances = _chances(script, text) if may_roll else None
    return Hint(mention.span, [line.span.text for line in lines], wording, list(dict.fromkeys(sentences)), chances)


def _is_within(inner: Span, outer: Span) -> bool:
    return inner.source.name == outer.source.name and outer.start <= inner.start < outer.end


def _rolls_at(script: Script, offset: int) -> Iterator[Span]:
    """The expressions there that roll dice and read no local, the widest first."""
    local = {each.span for each in script.whole.mentions if each.key.bound_at}
    for line, _ in script.whole.contents.lines:
        if line.extent.start <= offset <= line.extent.end and is_same_file(line.span, script.path):
            for node in nodes_in(line):
                if (
                    isinstance(node, t.Dice | t.Chain | t.Binary | t.Call)
                    and node.span.start <= offset <= node.span.end
                ):
                    parts = list(nodes_in(node))
                    if any(isinstance(part, t.Dice) for part in parts) and not any(p.span in local for p in parts):
                        yield node.span


def _chances(script: Script, expression: str) -> Chances | None:
    """Only where they are the same all through the game, and quick to work out."""
    if not (scenario := script.whole.outline.scenario):
        return None
    odds: RollOdds | None = None
    with suppress(Refusal, clock.Spent), guarded(str(script.path)), clock.allowance(_WORK):
        odds = roll_odds(scenario, expression, pinned(script.workspace, scenario).pins, _WORK)
    if not odds or odds.reads_state or odds.setups:
        return None
    case = odds.cases[0]
    values = [(value_key(value, odds), chance) for value, chance in case.chances.items()]
    values += [(f"fault: {mishap.finding.code}", mishap.chance) for mishap in case.mishaps]
    return Chances(odds.title, values, case.mean) if len(values) > 1 else None
