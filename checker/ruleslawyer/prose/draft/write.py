"""The draft itself: what can be read off the text, in its order, and a to-do for every other sentence."""

import re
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
from ruleslawyer.prose.draft.constants import constants, field_size
from ruleslawyer.prose.draft.game import rule_sentences, sides_in, staged
from ruleslawyer.prose.draft.ground import ground_in
from ruleslawyer.prose.draft.names import Names, telling_words
from ruleslawyer.prose.draft.patterns import pattern_for
from ruleslawyer.prose.draft.stage import Ground, Stage
from ruleslawyer.prose.draft.tables import table_lines
from ruleslawyer.prose.numbers import figure
from ruleslawyer.prose.rolls.find import find_tables
from ruleslawyer.prose.rolls.table import ProseTable

_WIDTH = 116
_EXPLAINS = re.compile(r"\W*(?:for example|designer)")
_OPENING = """\
# A first draft. Compare each line with the sentence that it cites with @, and give things better names.
# Each TODO is a sentence with no rule yet. Fill in the pattern under it, or say with `skip` why it needs none."""
_ABOUT_THE_HOST = """\
# The host stands in for all that the text leaves to the main rules, or that the draft could not read.
# A fault that `check` finds may come from a line marked Assumed, or from a TODO."""

_NO_GROUND = "# Assumed: it is played on areas. `draft --on tiles` and `--on inches` give the other hosts."


@dataclass(frozen=True)
class Draft:
    text: str
    counts: Counter[str]
    """Of `outcome`, `table`, `constant` and `to-do`."""
    ground: Ground | None
    """`None` if the text tells of no game between sides."""


def draft_of(document: Document, source_path: str, players: int | None = None, ground: Ground | None = None) -> Draft:
    """`source_path` leads from the draft to the text. Raises `OverLimit` if the draft would be too large to load."""
    stage = staged(document, players, ground)
    writer = _Writer(document, stage)
    parts = [_OPENING, f"scenario {quoted(_title(document))}\nsource {quoted(source_path, exactly=True)}"]
    if stage:
        is_told = players or sides_in(document)
        doubt = (
            ""
            if stage.named_sides
            else "# The text gives the sides no names.\n"
            if is_told
            else "# Assumed: two sides.\n"
        )
        about = [_ABOUT_THE_HOST, *[_NO_GROUND] * (not ground and not ground_in(rule_sentences(document)))]
        parts += [f"{doubt}players {', '.join(stage.sides)}", "\n".join([*about, *stage.host])]
    for section in document.sections:
        clock.tick()
        parts += writer.section(section)
    text = "\n\n".join(parts) + "\n"
    if len(text.encode()) > limits.RULES_FILE_BYTES:
        limit = limits.RULES_FILE_BYTES // 1_000_000
        raise limits.OverLimit(f"The draft would be larger than the limit of {limit} MB. Draft a chapter at a time.")
    return Draft(text, writer.counts, stage.ground if stage else None)


def _title(document: Document) -> str:
    """The first heading, if all others stand under it."""
    titled = [section for section in document.sections if section.title]
    if titled and all(titled[0] in section.lineage for section in titled):
        return titled[0].heading
    return " ".join(PurePath(document.source.name).stem.replace("-", " ").replace("_", " ").split()).title()


def _cited(lines: Sequence[str], sentences: Sequence[Sentence], section: str) -> list[str]:
    """Each declaration cites them, where its first line ends. Text above any heading has no name for an `@`."""
    headings: defaultdict[str, list[Sentence]] = defaultdict(list)
    for sentence in sorted(sentences, key=lambda sentence: sentence.span.start):
        headings[sentence.heading].append(sentence)
    runs = [(heading, run) for heading, own in headings.items() for run in numbered_runs(own)]
    marks = " ".join(
        f"@{run}" if heading == section else f"@{quoted(heading)} {run}" for heading, run in runs if heading
    )
    above = [f'cite "" {run}' for heading, run in runs if not heading]
    cited: list[str] = []
    is_due, depth = False, 0
    for line in lines:
        if not depth and not line.startswith(("#", " ")):
            cited += above
            is_due = True
        depth += line.count("(") - line.count(")") if not line.startswith("#") and is_due else 0
        cited.append(f"{line}  {marks}".rstrip() if is_due and depth <= 0 else line)
        is_due, depth = is_due and depth > 0, max(0, depth)
    return cited


class _Writer:
    def __init__(self, document: Document, stage: Stage | None) -> None:
        self._stage = stage
        self._declared = stage.declared if stage else {}
        self._in_game = stage.read if stage else set()
        self.counts: Counter[str] = Counter()
        self._document = document
        self._names = Names()
        has_field = not stage or stage.ground == "inches"
        fields = (s for s in (rule_sentences(document) if stage else document.sentences) if has_field and field_size(s))
        self._field = next(fields, None)
        self._tables: defaultdict[Sentence, list[tuple[ProseTable, list[Sentence]]]] = defaultdict(list)
        """Each stands at the first of its sentences."""
        sentences = document.sentences
        ends = [sentence.span.end for sentence in sentences]
        for table in find_tables(document) if sentences else ():
            rows = {min(bisect_right(ends, line.span.start), len(ends) - 1) for line in table.lines}
            own = [sentences[at] for at in sorted(rows)]
            if not (table.is_sentence and self._in_game.issuperset(own)):
                self._tables[own[0]].append((table, own))
        self._in_tables = {sentence for found in self._tables.values() for _, own in found for sentence in own}

    def section(self, section: Section) -> Iterator[str]:
        if section.is_contents and all(sentence.is_label for sentence in section.sentences):
            return
        is_alone = len(self._document.by_heading[heading_key(section.heading)]) == 1
        if is_story(section) and is_alone and section.sentences and self._in_tables.isdisjoint(section.sentences):
            yield f'skip {quoted(section.heading)}: "Story only."'
            return
        if section.title and section.sentences:
            yield f"\nsection {quoted(section.heading)}"
        for sentence in section.sentences:
            for table, own in self._tables.get(sentence, ()):
                self.counts["table"] += 1
                name = self._names.new(telling_words(self._document.heading_at(table.span).lower())[:3], "table")
                yield "\n".join(_cited(table_lines(table, name), own, section.heading))
            if sentence is self._field and (size := field_size(sentence)):
                field = _cited([f"field {figure(size[0])} by {figure(size[1])}"], [sentence], section.heading)
                self._in_game.add(sentence)
                yield "\n".join([*_comment(sentence.text.shown), *field])
            shown: set[Sentence] = set()
            for declared in self._declared.get(sentence, ()):
                self.counts["outcome"] += any(line.startswith("outcome") for line in declared.lines)
                words = [line for own in declared.sentences if own not in shown for line in _comment(own.text.shown)]
                shown.update(declared.sentences)
                yield "\n".join([*words, *_cited(declared.lines, declared.sentences, section.heading)])
            if sentence not in self._in_tables and sentence not in self._in_game and not sentence.is_label:
                yield self._sentence(sentence)

    def _sentence(self, sentence: Sentence) -> str:
        def cited(*lines: str) -> list[str]:
            return _cited(lines, [sentence], sentence.heading)

        pattern = pattern_for(sentence.text.plain) if self._stage and not _EXPLAINS.match(sentence.text.plain) else []
        wording, declared = constants(sentence, self._names)
        if declared:
            self.counts["constant"] += len(declared)
            self.counts["to-do"] += bool(pattern)
            rule = [f"# {line}" for line in ("TODO: The rule that uses this.", *cited(*pattern))] if pattern else []
            return "\n".join([*_wrapped(wording), *(line for const in declared for line in cited(const)), *rule])
        self.counts["to-do"] += 1
        lines = cited(*pattern) if pattern else [f'skip {quoted(sentence.heading)} {sentence.number}: "WHY"']
        return "\n".join([*_comment(f"TODO: {sentence.text.shown}"), *(f"# {line}" for line in lines)])


def _lines(words: str) -> list[str]:
    return textwrap.wrap(words, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _comment(words: str) -> list[str]:
    return [f"# {line}" for line in _lines(words)]


def _wrapped(wording: str) -> list[str]:
    """Strings one below another are one wording."""
    return [f'"{line}"' for line in _lines(wording[1:-1])]
