"""Ties each citation of a scenario to sentences, following those that moved since it was confirmed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ruleslawyer import clock
from ruleslawyer.core.notes import Cite, Quote
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Label, Refusal
from ruleslawyer.prose.citations.cited import Above, Citation, citations_in, declarations_in, lines_by_file
from ruleslawyer.prose.citations.drift import Drift, Fate, Marks
from ruleslawyer.prose.citations.lock import LockedText, fingerprint, read_lock
from ruleslawyer.prose.citations.matching import Index, NotThere, canonical
from ruleslawyer.prose.citations.texts import Absent, Read, open_text
from ruleslawyer.prose.document import Document, Sentence, heading_key
from ruleslawyer.prose.read import document_from_markdown
from ruleslawyer.sources import Source, project_root, read_bytes
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.markdown import is_markdown


@dataclass(frozen=True)
class Tie:
    citation: Citation
    sentences: tuple[Sentence, ...]
    as_written: tuple[Sentence, ...] = ()
    """What its words and numbers name today. A sentence that has moved is not there."""
    problem: NotThere | None = None
    changes: tuple[Fate, ...] = ()
    confirmed: bool = False


@dataclass(eq=False)
class TiedText:
    """A text, and the citations that one file makes of it."""

    file: str
    source: str
    """These two are its fingerprints in the lock."""
    line: t.SourceLine | None
    """`None` for the prose of a Markdown scenario."""
    document: Document | None
    """`None` if it is absent, or cannot be read."""
    ties: list[Tie] = field(default_factory=list)
    locked: LockedText | None = None

    @cached_property
    def index(self) -> Index:
        assert self.document is not None
        return Index(self.document)

    @cached_property
    def marks(self) -> Marks:
        return Marks(self.index.document)

    @property
    def broken_citations(self) -> list[Finding]:
        return [broken(tie.citation, tie.problem) for tie in self.ties if tie.problem]


@dataclass
class Ties:
    texts: list[TiedText] = field(default_factory=list)
    lines: list[t.Line] = field(default_factory=list)
    """The declarations of every file."""
    problems: list[Finding] = field(default_factory=list)
    """With the sources and the lock."""
    absent: list[Finding] = field(default_factory=list)
    """What would be a problem if those sources were not optional."""

    @property
    def present(self) -> list[TiedText]:
        return [text for text in self.texts if text.document]

    @property
    def by_document(self) -> list[list[TiedText]]:
        """Several files of a scenario may share the work of transcribing one text."""
        groups: defaultdict[str, list[TiedText]] = defaultdict(list)
        for text in self.present:
            groups[os.path.realpath(text.index.document.source.name)].append(text)
        return list(groups.values())


def resolve_or_refuse(scenario: Scenario, sources: tuple[Path, ...], read: Read = read_bytes) -> Ties:
    """For commands that are of no use without a text. Raises `Refusal` if none is named, or none can be read."""
    ties = resolve(scenario, sources, read)
    if not ties.texts:
        message = 'These rules name no text. Add a line such as `source "raid.md"`, and cite its sections.'
        raise Refusal.of_file(scenario.files[0].name, message)
    if not ties.present:
        raise Refusal(ties.problems + ties.absent)
    return ties


def resolve(scenario: Scenario, sources: tuple[Path, ...], read: Read, *, as_written: bool = False) -> Ties:
    main = Path(scenario.files[0].name)
    ties = Ties()
    citing = []
    for file, lines in lines_by_file(scenario.files):
        ties.lines += [line for line in declarations_in(lines) if not (as_written and isinstance(line.head, t.Ruling))]
        texts = _texts_of(file, lines, main, sources, read, ties)
        ties.texts += texts
        citing.append((texts, citations_in(file, lines)))
    try:
        _match_locks(ties.texts, read_lock(main, read) if ties.present else [])
    except Refusal as refusal:
        ties.problems += refusal.findings
    for texts, citations in citing:
        shares: defaultdict[TiedText, list[Citation]] = defaultdict(list)
        for citation in citations:
            if text := _text_for(citation, texts):
                shares[text].append(citation)
        for text, own in shares.items():
            text.ties = [tie for tie in _tied(text, own) if not (as_written and tie.citation.in_ruling)]
    return ties


def _texts_of(
    file: Source, lines: Sequence[t.Line], main: Path, sources: tuple[Path, ...], read: Read, ties: Ties
) -> list[TiedText]:
    name = fingerprint("" if Path(file.name) == main else Path(os.path.relpath(file.name, main.parent)).as_posix())
    texts = [TiedText(name, fingerprint(""), None, document_from_markdown(file))] if is_markdown(file.name) else []
    for line in (line.head for line in lines if isinstance(line.head, t.SourceLine)):
        document = None
        try:
            document = open_text(line, project_root(main), sources, read)
        except Absent as absent:
            mend = "Correct the name, or give the text's folder with --sources."
            finding = Finding("broken-citation", line.path.value, str(absent), line.span, mend=mend)
            (ties.absent if line.optional else ties.problems).append(finding)
        except Refusal as refusal:
            ties.problems += refusal.findings
        texts.append(TiedText(name, fingerprint(line.path.value), line, document))
    return texts


def _match_locks(texts: list[TiedText], locks: list[LockedText]) -> None:
    """A text keeps its record when it, or the file that cites it, is renamed."""
    for shared in (2, 1):
        for text in texts:
            for lock in locks:
                if not text.locked and (lock.file == text.file) + (lock.source == text.source) == shared:
                    text.locked = lock
            locks = [lock for lock in locks if lock is not text.locked]


def _text_for(citation: Citation, texts: list[TiedText]) -> TiedText | None:
    """The nearest `source` above the citation, unless only another has what it names. `None` leaves it unchecked."""
    place = citation.place
    if isinstance(place, Above):
        return texts[0]
    above = [text for text in reversed(texts) if text.line and text.line.span.start < place.span.start]
    named = list(dict.fromkeys([*above, *(text for text in texts if text.line)]))
    if len(texts) > 1 or not named:
        for text in (*named, *texts):
            with suppress(NotThere):
                if text.document:
                    text.index.find(place)
                    return text
    return named[0] if named and all(text.document for text in named) else None


def rule_key(citation: Citation) -> str:
    return fingerprint(citation.rule if citation.reason is None else "skip " + heading_key(citation.rule))


def citation_key(citation: Citation) -> str:
    match place := citation.place:
        case Cite(heading, numbers):
            return fingerprint(f"cite {heading_key(heading)} {numbers}")
        case Quote(words):
            return fingerprint(f"quote {canonical(words)}")
    assert isinstance(place, Above)
    return fingerprint("above")


def _tied(text: TiedText, citations: list[Citation]) -> list[Tie]:
    drift = Drift(text.locked, text.marks) if text.locked else None
    locked = text.locked.rules if text.locked else {}
    keys: defaultdict[str, set[str]] = defaultdict(set)
    for citation in citations:
        keys[rule_key(citation)].add(citation_key(citation))
    renamed = {frozenset(own): own for rule, own in locked.items() if rule not in keys}
    ties = []
    for citation in citations:
        clock.tick()
        try:
            found, problem = text.index.find(citation.place), None
        except NotThere as error:
            found, problem = (), error
        rule, is_above = rule_key(citation), isinstance(citation.place, Above)
        own = locked.get(rule) or (None if is_above else renamed.get(frozenset(keys[rule]))) or {}
        if drift is None or citation_key(citation) not in own:
            ties.append(Tie(citation, found, found, problem))
        else:
            fates = [drift.fates[mark] for mark in own[citation_key(citation)]]
            # A writer who has renumbered a rule's citations means today's numbers.
            follows = not is_above and own.keys() <= keys[rule]
            ties.append(_followed(text, Tie(citation, found, found, problem), fates, follows))
    return ties


def _followed(text: TiedText, tie: Tie, fates: list[Fate], follows: bool) -> Tie:
    followed = tuple(fate.sentence for fate in fates if fate.sentence)
    changes = tuple(fate for fate in fates if fate.changed) if tie.citation.reason is None else ()
    place, problem = tie.citation.place, tie.problem
    if not followed and problem:
        return tie
    if isinstance(place, Cite) and heading_key(place.heading) not in text.index.document.by_heading:
        assert problem is not None
        problem = NotThere(str(problem), f'Its sentences now stand under "{followed[0].heading}".', followed[0].span)
    elif follows and not (isinstance(place, Quote) and not changes):
        problem = None
    return Tie(tie.citation, followed if follows else tie.sentences, tie.as_written, problem, changes, confirmed=True)


def broken(citation: Citation, problem: NotThere) -> Finding:
    related = (Label(problem.nearest, "the nearest that the text has"),) if problem.nearest else ()
    return Finding("broken-citation", citation.rule, str(problem), citation.place.span, "", related, mend=problem.mend)
