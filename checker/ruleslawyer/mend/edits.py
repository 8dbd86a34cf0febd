"""The edits that a scenario's rulings make to its texts."""

import os
from collections.abc import Sequence

from ruleslawyer.core.declarations import Ruling, TextEdit
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.mend.revision import Edit, Revision
from ruleslawyer.prose.citations.matching import NotThere
from ruleslawyer.prose.citations.resolve import TiedText
from ruleslawyer.prose.document import Sentence

KINDS = {"erratum": "Erratum", "answer": "Answer", "house_rule": "House rule"}


def revisions(scenario: Scenario, texts: Sequence[TiedText], world: Configuration) -> list[Revision]:
    """One for each document. Raises `Refusal` if an edit names sentences that none of them has."""
    by_path: dict[str, list[TiedText]] = {}
    for text in texts:
        by_path.setdefault(os.path.realpath(text.index.document.source.name), []).append(text)
    edits: dict[str, list[Edit]] = {path: [] for path in by_path}
    for ruling in scenario.all(Ruling):
        for edit in ruling.edits:
            path, sentences = _sentences(ruling, edit, by_path)
            words, remark = (wording_text(each, world) for each in (edit.wording, ruling.notes.wording))
            edits[path].append(Edit(ruling, edit.kind, sentences, words, remark))
    return [Revision(own[0].index.document, edits[path]) for path, own in by_path.items()]


def _sentences(ruling: Ruling, edit: TextEdit, by_path: dict[str, list[TiedText]]) -> tuple[str, tuple[Sentence, ...]]:
    """A tie follows a sentence that has moved since it was confirmed."""
    problem = NotThere("There is no text to edit.", "")
    for path, own in by_path.items():
        starts = {sentence.span.start: sentence for sentence in own[0].index.document.sentences}
        for tie in (tie for text in own for tie in text.ties):
            if tie.citation.place.span == edit.place.span and tie.sentences:
                return path, tuple(starts[sentence.span.start] for sentence in tie.sentences)
    for path, own in by_path.items():
        try:
            if found := own[0].index.find(edit.place):
                return path, found
        except NotThere as error:
            problem = error
    raise Refusal([Finding("input", ruling.name, str(problem), edit.place.span, mend=problem.mend)])


def comment_on(edit: Edit) -> str:
    return f"{KINDS[edit.ruling.kind]}: {edit.remark}" if edit.remark else KINDS[edit.ruling.kind]
