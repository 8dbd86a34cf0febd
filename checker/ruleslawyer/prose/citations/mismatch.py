"""Rules that disagree with their cited words on a number or a die.

A rule holds numbers that no text states, and a sentence numbers that other rules use. So it takes both: a number in the
rule that the words do not have, and one in the words that no rule citing them has.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer import clock
from ruleslawyer.core.notes import Quote
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.citations.figures import Figure, Used, reached, stated_in, used_in
from ruleslawyer.prose.citations.resolve import Tie, Ties
from ruleslawyer.prose.document import Grid, Sentence
from ruleslawyer.prose.text import Text
from ruleslawyer.sources import Source
from ruleslawyer.syntax import tree as t

_MOST_SHOWN = 3
_EXAMPLE = re.compile(r"\b(?:for (?:example|instance)|e\.g\.|example:|suppose|say that)|^\W*example\b")


def mismatches(ties: Ties) -> Iterator[Finding]:
    """Rulings are left out: they exist to depart from the text. So is the host, whose numbers only stand in."""
    by_line: defaultdict[t.Line, list[Tie]] = defaultdict(list)
    for tie in (tie for text in ties.texts for tie in text.ties):
        if tie.citation.reason is None and not tie.citation.in_ruling:
            by_line[tie.citation.line].append(tie)
    declared: defaultdict[str, list[Used]] = defaultdict(list)
    bare: dict[str, t.Line] = {}
    for line in ties.lines:
        if isinstance(line.head, t.Named | t.Amend) and not isinstance(line.head, t.Ruling):
            declared[line.head.name.text].append(used_in(line, own_only=False))
            if isinstance(line.head, t.Const) and line not in by_line and not line.host:
                bare[line.head.name.text] = line
    stated = {s: _stated_as_a_rule(s) for own in by_line.values() for tie in own for s in tie.sentences}
    transcribed: defaultdict[Sentence, list[Figure]] = defaultdict(list)
    for line, own in by_line.items():
        whole = used_in(line, own_only=False)
        for sentence in {sentence for tie in own for sentence in tie.sentences}:
            transcribed[sentence] += whole.figures
    for line, own in by_line.items():
        clock.tick()
        if own[0].citation.top.host or any(tie.changes or tie.problem for tie in own):
            continue
        used = used_in(line, own_only=True)
        through = [
            f
            for name in sorted((used.names - used.arguments) & bare.keys())
            for f in used_in(bare[name], own_only=True).figures
        ]
        words = [pair for tie in own for pair in _stated(tie, stated)]
        around = [f for tie in by_line.get(own[0].citation.top, ()) if tie not in own for _, f in _stated(tie, stated)]
        if isinstance(line.head, t.Table):
            # The keys of its rows may be headings.
            around += [f for heading in {s.heading for tie in own for s in tie.sentences} for f in _stated_by(heading)]
        strays = _without([*used.figures, *through], [*(figure for _, figure in words), *around])
        if strays:
            known = [*used.figures, *reached(used.names, declared)]
            unused = [f for sentence, figure in words for f in _without([figure], [*known, *transcribed[sentence]])]
            yield from _disagreement(own[0], strays, unused)


def _stated_as_a_rule(sentence: Sentence) -> list[Figure]:
    """The numbers of a worked example are no rule."""
    figures, example = stated_in(sentence.text), _EXAMPLE.search(sentence.text.plain)
    start = sentence.text.at(example).span.start if example else sentence.span.end
    return [replace(figure, telling=False) if figure.span.start >= start else figure for figure in figures]


def _stated(tie: Tie, stated: dict[Sentence, list[Figure]]) -> list[tuple[Sentence, Figure]]:
    """Of a quoted sentence, only the figures within the quotation."""
    found = [(sentence, figure) for sentence in tie.sentences for figure in stated[sentence]]
    if isinstance(tie.citation.line.head, t.Table):
        # The dice in a row's result are not the table's own.
        found = [(s, replace(f, telling=False) if f.is_roll and _is_row(s) else f) for s, f in found]
    if isinstance(place := tie.citation.place, Quote):
        quoted = {figure.values for figure in _stated_by(place.words)}
        if any(figure.telling and figure.values in quoted for _, figure in found):
            return [(sentence, figure) for sentence, figure in found if figure.values in quoted]
        return [(sentence, replace(figure, telling=False)) for sentence, figure in found]
    return found


def _stated_by(words: str) -> list[Figure]:
    return stated_in(Text.of(Source("", words), 0, len(words)))


def _is_row(sentence: Sentence) -> bool:
    block = sentence.block
    return sentence.span.start >= block.rows[0].span.end if isinstance(block, Grid) else block.depth > 0


def _without(figures: list[Figure], others: list[Figure]) -> list[Figure]:
    return [figure for figure in figures if figure.telling and not any(map(figure.agrees_with, others))]


def _disagreement(tie: Tie, strays: list[Figure], unused: list[Figure]) -> Iterator[Finding]:
    for is_roll in (True, False):
        ours, theirs = ([figure for figure in side if figure.is_roll == is_roll] for side in (strays, unused))
        if ours and theirs:
            rule, line = tie.citation.rule, tie.citation.line
            message = f"`{rule}` has {_listed(ours, theirs)}, but the words that it cites have {_listed(theirs, ours)}."
            related = [Label(ours[0].span, "the rule has this")] if ours[0].span.line != line.span.line else []
            related += [Label(figure.span, "the text has this") for figure in theirs[:_MOST_SHOWN]]
            mend = f"Correct whichever is wrong. If both are right, add a ruling with `accept number-mismatch {rule}`."
            yield Finding("number-mismatch", rule, message, line.span, related=tuple(related), mend=mend)
            return


def _listed(figures: list[Figure], others: list[Figure]) -> str:
    """Two thresholds may have one number, and differ in whether it is enough."""
    named = (
        figure.phrase if any(figure.values & other.values for other in others) else " ".join(figure.span.text.split())
        for figure in figures
    )
    return listed(list(dict.fromkeys(named))[:_MOST_SHOWN])
