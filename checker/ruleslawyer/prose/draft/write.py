"""The draft itself: what can be read off the text, in its order, and a to-do for every other sentence."""

import textwrap
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from ruleslawyer import clock, limits
from ruleslawyer.prose.checks.story import is_story
from ruleslawyer.prose.citations.cited import numbered_runs, quoted
from ruleslawyer.prose.document import Document, Section, Sentence, heading_key
from ruleslawyer.prose.draft.constants import constants, field_line
from ruleslawyer.prose.draft.names import Names, telling_words
from ruleslawyer.prose.draft.tables import table_lines
from ruleslawyer.prose.rolls.find import find_tables
from ruleslawyer.prose.rolls.table import ProseTable

_WIDTH = 116
_OPENING = """\
# A first draft. Its tables and constants were read from the text: compare them with it, and give them better names.
# Each TODO is a sentence with no rule yet. Write the rule under its `cite`, or say with `skip` why it needs none."""


@dataclass(frozen=True)
class Draft:
    text: str
    counts: Counter[str]
    """Of `table`, `constant` and `to-do`."""


def draft_of(document: Document, source_path: str) -> Draft:
    """`source_path` leads from the draft to the text. Raises `OverLimit` if the draft would be too large to load."""
    writer = _Writer(document)
    parts = [_OPENING, f"scenario {quoted(_title(document))}\nsource {quoted(source_path, exactly=True)}"]
    if all(any(side in sentence.text.plain for sentence in document.sentences) for side in ("attacker", "defender")):
        parts.append("players attacker, defender")
    for section in document.sections:
        clock.tick()
        parts += writer.section(section)
    text = "\n\n".join(parts) + "\n"
    if len(text.encode()) > limits.RULES_FILE_BYTES:
        limit = limits.RULES_FILE_BYTES // 1_000_000
        raise limits.OverLimit(f"The draft would be larger than the limit of {limit} MB. Draft a chapter at a time.")
    return Draft(text, writer.counts)


def _title(document: Document) -> str:
    """The first heading, if all others stand under it."""
    titled = [section for section in document.sections if section.title]
    if titled and all(titled[0] in section.lineage for section in titled):
        return titled[0].heading
    return " ".join(PurePath(document.source.name).stem.replace("-", " ").replace("_", " ").split()).title()


def _citations(sentences: Sequence[Sentence]) -> list[str]:
    headings: defaultdict[str, list[Sentence]] = defaultdict(list)
    for sentence in sentences:
        headings[sentence.heading].append(sentence)
    return [f"cite {quoted(heading)} {run}" for heading, own in headings.items() for run in numbered_runs(own)]


class _Writer:
    def __init__(self, document: Document) -> None:
        self.counts: Counter[str] = Counter()
        self._document = document
        self._names = Names()
        self._has_field = False
        self._tables: defaultdict[Sentence, list[tuple[ProseTable, list[Sentence]]]] = defaultdict(list)
        """Each stands at the first of its sentences."""
        sentences = document.sentences
        ends = [sentence.span.end for sentence in sentences]
        for table in find_tables(document) if sentences else ():
            rows = {min(bisect_right(ends, line.span.start), len(ends) - 1) for line in table.lines}
            own = [sentences[at] for at in sorted(rows)]
            self._tables[own[0]].append((table, own))
        self._in_tables = {sentence for found in self._tables.values() for _, own in found for sentence in own}

    def section(self, section: Section) -> Iterator[str]:
        if section.is_contents and all(sentence.is_label for sentence in section.sentences):
            return
        is_alone = len(self._document.by_heading[heading_key(section.heading)]) == 1
        if is_story(section) and is_alone and section.sentences and self._in_tables.isdisjoint(section.sentences):
            yield f'skip {quoted(section.heading)}: "Story only."'
            return
        if section.title:
            yield f"\nsection {quoted(section.heading)}"
        for sentence in section.sentences:
            for table, own in self._tables.get(sentence, ()):
                self.counts["table"] += 1
                name = self._names.new(telling_words(self._document.heading_at(table.span).lower())[:3], "table")
                yield "\n".join([*_citations(own), *table_lines(table, name)])
            if sentence not in self._in_tables and not sentence.is_label:
                yield self._sentence(sentence)

    def _sentence(self, sentence: Sentence) -> str:
        (cite,) = _citations([sentence])
        if not self._has_field and (field := field_line(sentence)):
            self._has_field = True
            return "\n".join([*_comment(sentence.text.shown), cite, field])
        wording, declared = constants(sentence, self._names)
        if declared:
            self.counts["constant"] += len(declared)
            return "\n".join([*_wrapped(wording), *(line for const in declared for line in (cite, const))])
        self.counts["to-do"] += 1
        return "\n".join([*_comment(f"TODO: {sentence.text.shown}"), f"# {cite}"])


def _lines(words: str) -> list[str]:
    return textwrap.wrap(words, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _comment(words: str) -> list[str]:
    return [f"# {line}" for line in _lines(words)]


def _wrapped(wording: str) -> list[str]:
    """Strings one below another are one wording."""
    return [f'"{line}"' for line in _lines(wording[1:-1])]
