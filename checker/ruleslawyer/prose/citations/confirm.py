"""Recording that rules match their text as it now stands."""

from dataclasses import dataclass
from pathlib import Path

from ruleslawyer.core.notes import Cite
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Refusal
from ruleslawyer.prose.citations.drift import sketch
from ruleslawyer.prose.citations.lock import LockedText, lock_bytes
from ruleslawyer.prose.citations.matching import NotThere
from ruleslawyer.prose.citations.resolve import Tie, TiedText, broken, citation_key, resolve_or_refuse, rule_key
from ruleslawyer.prose.document import Sentence


@dataclass(frozen=True)
class Confirmation:
    lock: bytes
    ties: list[tuple[Tie, tuple[Sentence, ...]]]
    """Each citation, and the sentences that it is now locked to."""


def confirmation(scenario: Scenario, sources: tuple[Path, ...]) -> Confirmation:
    """Raises `Refusal` unless every citation leads somewhere. The record of an absent optional text is kept."""
    ties = resolve_or_refuse(scenario, sources)
    problems = list(ties.problems)
    locks, confirmed = [], []
    for text in ties.texts:
        settled = []
        for tie in text.ties:
            try:
                settled.append((tie, _settled(text, tie)))
            except NotThere as problem:
                problems.append(broken(tie.citation, problem))
        if lock := _locked(text, settled) if text.document else text.locked:
            locks.append(lock)
        confirmed += settled
    if problems:
        raise Refusal(problems)
    return Confirmation(lock_bytes(locks), confirmed)


def _settled(text: TiedText, tie: Tie) -> tuple[Sentence, ...]:
    place = tie.citation.place
    if tie.problem:
        raise tie.problem
    if not isinstance(place, Cite):
        return text.index.find(place)
    if place.sentences is None:
        return tuple(sorted({*tie.sentences, *tie.as_written}, key=lambda sentence: sentence.span.start))
    return tie.sentences or text.index.find(place)


def _locked(text: TiedText, settled: list[tuple[Tie, tuple[Sentence, ...]]]) -> LockedText:
    marks = text.marks
    rules: dict[str, dict[str, list[str]]] = {}
    for tie, sentences in settled:
        own = rules.setdefault(rule_key(tie.citation), {}).setdefault(citation_key(tie.citation), [])
        own[:] = dict.fromkeys([*own, *(marks.of[sentence] for sentence in sentences)])
    cited = {sentence for _, sentences in settled for sentence in sentences}
    sketches = {mark: f"{sketch(sentence):032x}" for sentence, mark in marks.of.items() if sentence in cited}
    return LockedText(text.file, text.source, marks.sections, sketches, rules)
