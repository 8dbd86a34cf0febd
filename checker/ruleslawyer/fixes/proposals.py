"""From a finding to whole rulings, as text to put at the end of the file."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from ruleslawyer.explain.asking import question_for_players
from ruleslawyer.findings import Finding
from ruleslawyer.fixes import blocked, choices, order, pieces, results, routes, tables, ties, unset, values
from ruleslawyer.fixes.answer import Answer, Edit, NoSuchForm
from ruleslawyer.fixes.cited import Sentence
from ruleslawyer.fixes.written import Block, Written
from ruleslawyer.syntax.markdown import is_markdown

INTENDED = "This is intended."
_WIDEST = 116
_ANSWERS: dict[str, tuple[Callable[[Finding, Written], Iterator[Answer]], ...]] = {
    "ambiguous": (values.meanings,),
    "invalid-value": (values.out_of_range, unset.not_yet_set),
    "gap": (tables.gap,),
    "overlap": (tables.overlap,),
    "no-result": (results.no_result,),
    "two-results": (results.two_results,),
    "undecided": (choices.who_chooses, order.which_rule_first, pieces.which_piece),
    "tie": (ties.tie,),
    "left-behind": (pieces.left_behind,),
    "no-route": (routes.must_leave_a_way, routes.any_tile_will_do),
    **dict.fromkeys(("endless", "stall", "no-time-limit"), (results.unending,)),
    **dict.fromkeys(("blocked-setup", "impossible-setup", "blocked-choice"), (blocked.blocked,)),
}


class Proposal(NamedTuple):
    title: str
    name: str
    """Of the ruling."""
    text: str
    is_sure: bool
    is_doubtful: bool = False


def proposals(finding: Finding, written: Written) -> Iterator[Proposal]:
    """The usual answers, and last of all that the finding is intended."""
    words = re.findall(r"\w+", f"{finding.code} {finding.subject}")
    name = written.fresh("_".join(words).lower())
    for answers in _ANSWERS.get(finding.code, ()):
        with suppress(NoSuchForm):
            for answer in answers(finding, written):
                text = _ruling(name, finding, answer, written)
                yield Proposal(answer.title, name, text, answer.is_sure, answer.is_doubtful)
    subjects = [each if each.isidentifier() else _quoted(each) for each in (finding.subject, *finding.also)]
    accept = Answer(INTENDED, [Block(f"accept {finding.code} {each}") for each in subjects], [])
    yield Proposal(INTENDED, name, _ruling(name, finding, accept, written), is_sure=True)


def _ruling(name: str, finding: Finding, answer: Answer, written: Written) -> str:
    """Where there is a text, players will read the wording beside it, and the answer in it."""
    head, wording = f"ruling {name}", f"{finding.question} {answer.title}"
    body = written.restated(answer.body)
    if behind := _behind(finding, written):
        asked = question_for_players(finding, written.scenario)
        if finding.code == "left-behind" and written.text.noun(finding.subject):
            asked = finding.question
        wording = f"{asked} {'' if answer.edits else answer.title}"
        head += f" as {answer.kind}" if answer.kind else ""
        for line in (line for declared in body for line in (declared, *(each for _, each in declared.places()))):
            line.citations = _citations(line, written)
        body[:0] = [_edit(edit, behind) for edit in answer.edits]
    wording = wording.replace("`", "").strip()
    lines = [_quoted(line) for line in textwrap.wrap(wording, _WIDEST, break_long_words=False, break_on_hyphens=False)]
    text = "\n".join([*lines, *Block(head, body).lines()])
    if is_markdown(written.scenario.files[0].name):
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
        text = f"{fence}rules\n{text}\n{fence}"
    return f"\n{text}\n"


def _behind(finding: Finding, written: Written) -> list[Sentence]:
    """The sentences that it is about. If its rule cites none, those of a rule that names it will do, or the last."""
    text, name = written.text, finding.subject.partition(".")[0]
    spans = [finding.span, *(label.span for label in finding.related if not label.is_quotation)]
    naming = [line for line in text.lines if re.search(rf"\b{re.escape(name)}\b", line.extent.text)]
    candidates = [
        text.behind(spans[0]),
        text.of_rule(name),
        *map(text.behind, spans[1:]),
        *(list(line.sentences) for line in sorted(naming, key=lambda line: len(line.extent.text))),
        [text.last] if text.last else [],
    ]
    return next(filter(None, candidates), [])


def _edit(edit: Edit, behind: Sequence[Sentence]) -> Block:
    last = (edit.after or behind)[-1]
    number = last.number if edit.is_row else last.lead_in or last.number
    return Block(f"add @{_heading(last)} {number} {_quoted(edit.words)}")


def _citations(line: Block, written: Written) -> str:
    """A line that is stated again cites what it did, so that its next finding still shows the sentence."""
    own = [
        each for cited in written.text.lines if line.node and cited.span == line.node.span for each in cited.sentences
    ]
    runs = groupby(enumerate(own), lambda pair: (pair[1].heading, pair[1].number - pair[0]))
    ends = [(run[0], run[-1]) for run in ([each for _, each in pairs] for _, pairs in runs)]
    return " ".join(f"@{_heading(a)} {a.number}{f'..{b.number}' * (a != b)}" for a, b in ends)


def _heading(sentence: Sentence) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", " ".join(sentence.heading.split())) + '"'


def _quoted(words: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", words).replace("{", "{{").replace("}", "}}") + '"'
