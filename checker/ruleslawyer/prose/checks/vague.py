"""Words in a rule where it needs a number, and numbers that do not say whether they are a limit."""

import re
from collections.abc import Iterator

from ruleslawyer.findings import Finding
from ruleslawyer.prose.checks.story import PIECES, is_story, states_a_rule
from ruleslawyer.prose.document import Document, Section, Sentence
from ruleslawyer.prose.numbers import FIGURE
from ruleslawyer.sources import Span

_HOW_FAR = re.compile(
    r"\b(?:near(?= (?:the|an?|to|its|their|his|her|your|any|each|one|another|it|them|enemy|friendly)\b)"
    r"|(?<!as )close (?:to|by|together)|(?<!as )(?<!how )(?<!too )far (?:from|away|apart|enough)|in the vicinity"
    r"|a (?:short|reasonable|safe|fair|good|suitable|small|little) (?:distance|way))\b"
    r"(?! the (?:table|board|play(?:ing)? area)\b(?!'s| (?:edge|cent|corner|middle)))"
)
_HOW_MANY = re.compile(
    r"\b(?:places?|deploys?|removes?|gains?|scores?|suffers?|receives?|loses?|sets? up|scatters?) "
    rf"(?P<words>some|several|a few|a handful of|lots of|plenty of|a couple of)(?= (?:[a-z]+ )?{PIECES})"
    r"|\b(?:within|moves?|up to) (?P<roughly>roughly|approximately|about|around)(?= \d+ ?(?:\"|inch|cm))"
)
# Without its "is" or "be", "placed" describes a scene.
_POSITIONS = re.compile(
    r"\b(?:places?|(?:is|are|be) (?:\w+ )?placed|deploy\w*|sets? up|starts?|must|hold|stands?|remains?|ends?)\b(?!:)"
)
_REMARKS = re.compile(r"\b(?:note that|as a result|however|is best|recommend\w*|suggest\w*|usually|often|typically)\b")
_SUPPOSES = re.compile(r"\b(?:if|when|may|can|might|example|depending|allows?|lets?)\b")
_MEASURES = re.compile(r"\d ?(?:\"|inch|cm\b)")
_ON_A_BOARD = re.compile(r"\b(?:cards?|tiles?|hex(?:es)?|spaces|squares|supply)\b")
_DISTANCE = re.compile(
    rf"\b(?:be|up|placed?|deploy(?:ed)?) (?P<words>(?:{FIGURE}) ?(?:\"|inch(?:es)?|cm) (?:apart|(?:away )?from))\b"
)
_TARGET = re.compile(
    r"\bon (?:an?|the) (?:d6 )?roll of (?P<words>(?:an? )?[2-5])\b(?P<open>\+| or (?:more|higher|better))?"
)
_MORE_FACES = re.compile(r" ?(?:[-~,]|or|to|and) ?(?:an? )?\d| or (?:less|lower|under)| exactly")


def vague_words(document: Document) -> Iterator[Finding]:
    # "Near the board" only says where to keep things, in a game that is not played with a tape measure.
    words = " ".join(sentence.text.plain for sentence in document.sentences)
    is_measured = len(_MEASURES.findall(words)) >= len(_ON_A_BOARD.findall(words))
    for section in document.sections:
        if is_story(section) or section.is_contents:
            continue
        yield from _bare_targets(section)
        for sentence in section.sentences:
            if states_a_rule(sentence) and not _REMARKS.search(sentence.text.plain):
                yield from _in_rule(sentence, is_measured=is_measured)
            yield from _bare_distance(sentence)


def _vague(message: str, span: Span, mend: str) -> Finding:
    return Finding("vague", "", message, span, mend=mend)


def _in_rule(sentence: Sentence, *, is_measured: bool) -> Iterator[Finding]:
    text = sentence.text
    if is_measured and (match := _HOW_FAR.search(text.plain)) and _POSITIONS.search(text.plain, 0, match.start()):
        words = text.at(match)
        yield _vague(f'"{words.shown}" does not say how far.', words.span, 'Give a distance, as in "within 6 inches".')
    if (match := _HOW_MANY.search(text.plain)) and not _SUPPOSES.search(text.plain, 0, match.start()):
        words = text.at(match, match.lastgroup or 0)
        yield _vague(f'"{words.shown}" gives no exact number.', words.span, "Give a number, or a die to roll for it.")


def _bare_distance(sentence: Sentence) -> Iterator[Finding]:
    if match := _DISTANCE.search(sentence.text.plain):
        words = sentence.text.at(match, "words")
        message = f'"{words.shown}" may mean at least, at most or exactly that far.'
        yield _vague(message, words.span, 'Put "at least", "within" or "exactly" before it.')


def _bare_targets(section: Section) -> Iterator[Finding]:
    """One "on a roll of 2" among several "on a roll of 4 or more" has probably lost its "or more"."""
    targets = [(sentence, match) for sentence in section.sentences for match in _TARGET.finditer(sentence.text.plain)]
    bare = [
        (s, match) for s, match in targets if not match["open"] and not _MORE_FACES.match(s.text.plain, match.end())
    ]
    if bare and sum(bool(match["open"]) for _, match in targets) >= len(bare):
        sentence, match = bare[0]
        message = 'Other rolls here say "or more". Does this one need exactly that number?'
        yield _vague(message, sentence.text.at(match, "words").span, 'Add "or more", or "exactly".')
