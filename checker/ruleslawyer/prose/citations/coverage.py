"""Which rule cites each sentence of a text."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Json
from ruleslawyer.prose.citations.resolve import Tie, resolve_or_refuse
from ruleslawyer.prose.document import Document, Sentence

Status = Literal["cited", "changed", "skipped", "label", "open"]


@dataclass(frozen=True)
class Coverage:
    document: Document
    ties: dict[int, list[Tie]] | None = None
    """By where each sentence starts. `None` for a text that is listed without rules."""

    def _ties(self, sentence: Sentence) -> list[Tie]:
        return (self.ties or {}).get(sentence.span.start, [])

    def rules(self, sentence: Sentence) -> list[str]:
        return list(dict.fromkeys(tie.citation.rule for tie in self._ties(sentence) if tie.citation.reason is None))

    def reason(self, sentence: Sentence) -> str | None:
        return next((tie.citation.reason for tie in self._ties(sentence) if tie.citation.reason is not None), None)

    def status(self, sentence: Sentence) -> Status:
        if any(fate.sentence is sentence for tie in self._ties(sentence) for fate in tie.changes):
            return "changed"
        if self.rules(sentence):
            return "cited"
        return "skipped" if self.reason(sentence) is not None else "label" if sentence.is_label else "open"

    def json(self) -> Json:
        sections: list[Json] = [
            {
                "heading": section.heading,
                "line": section.title.span.line if section.title else 1,
                "sentences": [self._sentence_json(sentence) for sentence in section.sentences],
            }
            for section in self.document.sections
        ]
        return {"file": self.document.source.name, "sections": sections}

    def _sentence_json(self, sentence: Sentence) -> Json:
        span = sentence.span
        data: dict[str, Json] = {"number": sentence.number, "text": sentence.text.shown}
        data |= {"line": span.line, "column": span.column}
        if self.ties is not None:
            data |= {"status": self.status(sentence), "rules": [*self.rules(sentence)], "skip": self.reason(sentence)}
        return data


def coverage_of(scenario: Scenario, sources: tuple[Path, ...]) -> tuple[list[Coverage], list[Finding]]:
    """For each text of the scenario; and the citations that lead nowhere. Raises `Refusal` if it has no text."""
    ties = resolve_or_refuse(scenario, sources)
    found = []
    for texts in ties.by_document:
        citing: defaultdict[int, list[Tie]] = defaultdict(list)
        for tie in (tie for text in texts for tie in text.ties):
            for sentence in tie.sentences:
                citing[sentence.span.start].append(tie)
        found.append(Coverage(texts[0].index.document, citing))
    return found, ties.problems + [finding for text in ties.present for finding in text.broken_citations]
