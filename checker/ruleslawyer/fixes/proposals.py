"""From a finding to whole rulings, as text to put at the end of the file."""

import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ruleslawyer.findings import Finding
from ruleslawyer.fixes import choices, order, pieces, results, tables, ties, values
from ruleslawyer.fixes.answer import Answer, NoSuchForm
from ruleslawyer.fixes.written import Block, Written
from ruleslawyer.syntax.markdown import is_markdown

INTENDED = "This is intended."
_WIDEST = 116
_ANSWERS: dict[str, tuple[Callable[[Finding, Written], Iterator[Answer]], ...]] = {
    "ambiguous": (values.meanings,),
    "invalid-value": (values.out_of_range,),
    "gap": (tables.gap,),
    "overlap": (tables.overlap,),
    "no-result": (results.no_result,),
    "two-results": (results.two_results,),
    "undecided": (choices.who_chooses, order.which_rule_first, pieces.which_piece),
    "tie": (ties.tie,),
    "left-behind": (pieces.left_behind,),
    "no-route": (choices.no_route,),
    **dict.fromkeys(("endless", "stall", "no-time-limit"), (results.unending,)),
    **dict.fromkeys(("blocked-setup", "impossible-setup", "blocked-choice"), (choices.blocked,)),
}


class Proposal(NamedTuple):
    title: str
    name: str
    """Of the ruling."""
    text: str
    is_sure: bool


def proposals(finding: Finding, written: Written) -> Iterator[Proposal]:
    """The usual answers, and last of all that the finding is intended."""
    words = re.findall(r"\w+", f"{finding.code} {finding.subject}")
    name = written.fresh("_".join(words).lower())
    for answers in _ANSWERS.get(finding.code, ()):
        with suppress(NoSuchForm):
            for answer in answers(finding, written):
                yield Proposal(answer.title, name, _ruling(name, finding, answer, written), answer.is_sure)
    subject = finding.subject if finding.subject.isidentifier() else _quoted(finding.subject)
    accept = Answer(INTENDED, [Block(f"accept {finding.code} {subject}")])
    yield Proposal(INTENDED, name, _ruling(name, finding, accept, written), is_sure=True)


def _ruling(name: str, finding: Finding, answer: Answer, written: Written) -> str:
    wording = f"{finding.question} {answer.title}".replace("`", "").strip()
    lines = [_quoted(line) for line in textwrap.wrap(wording, _WIDEST, break_long_words=False, break_on_hyphens=False)]
    text = "\n".join([*lines, *Block(f"ruling {name}", list(answer.body)).lines()])
    if is_markdown(written.scenario.files[0].name):
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
        text = f"{fence}rules\n{text}\n{fence}"
    return f"\n{text}\n"


def _quoted(words: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", words).replace("{", "{{").replace("}", "}}") + '"'
