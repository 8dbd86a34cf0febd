"""Telling a rule from the story, the examples and the variants around it."""

import re
from collections.abc import Iterator, Sequence

from ruleslawyer.prose.document import Document, Paragraph, Section, Sentence

_STORY_HEADING = re.compile(
    r"(?:the )?(?:background|story|history|introduction|prologue|epilogue|lore|fluff|flavou?r|narrative|setting"
    r"|foreword|credits|acknowledge?ments|designer'?s'? notes?)(?: so far| text)?:?"
)
PIECES = (
    r"(?:models?|figures?|miniatures?|units?|counters?|tokens?|markers?|dice|terrain|cover|obstacles?|objectives?"
    r"|points|inches|turns|rounds|tiles?|hexes|squares|cards|fighters?|damage|wounds|pieces|distance)\b"
)
_OF_THE_GAME = re.compile(rf"\b(?:{PIECES}|(?:players?|table|board|edge|attacker|defender|deploy\w*|d\d+)\b)")
_COMMANDS = re.compile(
    r"\b(?:must|may|cannot|can|should|places?|placed|deploys?|deployed|sets? up|removes?|removed|rolls?|moves?|gains?"
    r"|scores?|takes?|suffers?|counts? as|scatter|put|loses?|gets?|requires?|receives?)\b"
)
_NARRATES = re.compile(r"\b(?:was|were|had|we|i|our|my|could|would|might|perhaps|once upon|ago)\b")
_VARIANT = re.compile(
    r"\b(?:variants?|variations?|optional|options?|advanced|expansions?|solo|solitaire|alternat\w+|short(?:er)?"
    r"|long(?:er)?"
    r"|quick game|first game|beginners?|introductory|examples?|teams?|modes?|editions?|versions?|scenarios?|missions?"
    r"|(?:\d|two|three|four|five)[ -]players?|campaign|tournament|original|extended)\b"
)
_NEAR = 5


def is_story(section: Section) -> bool:
    return bool(section.title and _STORY_HEADING.fullmatch(section.title.text.plain))


def states_a_rule(sentence: Sentence) -> bool:
    plain = sentence.text.plain
    return bool(_COMMANDS.search(plain) and _OF_THE_GAME.search(plain)) and not _NARRATES.search(plain)


def standard_sections(document: Document) -> list[Section]:
    """Those that are not under the heading of a variant. The title of the whole text is no such heading."""
    title = next((section for section in document.sections if section.title), None)
    return [
        section
        for section in document.sections
        if not any(names_a_variant(outer.heading.lower()) for outer in section.lineage if outer is not title)
    ]


def names_a_variant(plain: str) -> bool:
    return bool(_VARIANT.search(plain))


def in_their_settings(document: Document) -> Iterator[tuple[Sentence, Sequence[Sentence]]]:
    """Each sentence that is no story, with those around it."""
    for section in document.sections:
        for at, sentence in enumerate(() if is_story(section) else section.sentences):
            yield sentence, section.sentences[max(0, at - _NEAR) : at + _NEAR + 1]


def is_said(pattern: re.Pattern[str], sentence: Sentence, near: Sequence[Sentence]) -> bool:
    """A table beside the sentence is about something else."""
    return any(
        pattern.search(s.text.plain) for s in near if isinstance(s.block, Paragraph) or s.block is sentence.block
    )


def is_said_once_for_all(document: Document, rule: re.Pattern[str], *headings: str) -> bool:
    titled = any(key.startswith(headings) for key in document.by_heading)
    return titled or any(rule.search(sentence.text.plain) for sentence in document.sentences)
