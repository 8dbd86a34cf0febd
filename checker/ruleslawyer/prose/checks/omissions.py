"""Rules that do not say what happens on a tie, or to a fraction."""

import re
from collections.abc import Iterator, Sequence

from ruleslawyer.english import counted
from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.checks.story import is_story
from ruleslawyer.prose.document import Document, Paragraph, Sentence

_BEST = r"(?:highest|lowest|higher|lower|(?<!at )most|fewest|(?<!at )least|best|greatest|largest|closest|more|fewer)"
_PRIZE = (
    r"(?:wins?|loses?|(?:goes|go|acts?|moves?|deploys?|sets? up|plays?|strikes?) (?:first|last|second)|chooses?|picks?"
    r"|decides?|starts|begins|controls|(?:takes?|has|gets?|gains?) (?:the )?(?:first|initiative|priority|control)"
    r"|(?:is|becomes|will be) (?:the|declared) (?:winner|victor\w*|attacker|defender|first|loser|leader)"
    r"|is victorious)\b"
)
_RIVAL = r"(?:players?|sides?|teams?|gangs?|warbands?|arm(?:y|ies)|forces?|models?|units?|fighters?|characters?|one)"
_CONTESTS = re.compile(
    rf"\b(?:who(?:ever)?|whichever|{_RIVAL} (?:with|who|that|whose|[a-z]+ing))\b[^.;]{{0,50}}?\b(?P<a>{_BEST})\b"
    rf"(?! than \d)(?<!or more)(?<!or fewer)(?<!or higher)(?<!or lower)[^.;]{{0,70}}?\b{_PRIZE}"
    rf"|\b(?P<b>highest|lowest|(?:the|^) ?(?:higher|lower)|high(?= roll)|^most)\b(?: [a-z]+){{0,3}},? {_PRIZE}"
    rf"|\b(?:winner|victory|won|first turn|initiative) (?:is|goes to|by)\b[^.;]{{0,50}}?\b(?P<c>{_BEST})\b(?! than \d)"
    r"|\b(?:act|activates?|go|move|play|turns)\b[^.;]{0,40}\b(?P<d>highest) (?:[a-z]+ )?(?:to (?:the )?lowest|first)"
)
_HAS_BEST = re.compile(r"high|low|most|few|least|best|greatest|largest|closest|more")
_TIES = re.compile(
    r"\b(?:tie[sd]?|tie-?break\w*|(?:a|any|all|on|of) draws?|draws are|drawn(?! from)|equal(?:ly)?(?! to)|stalemate"
    r"|(?:the )?same (?:score|number|total|result|roll|amount|value)|(?:are|is) (?:level|the same|even)|roll-? ?off)\b"
)
_TIES_ALWAYS = re.compile(r"\b(?:(?:all|always|any) (?:re-?roll )?ties|ties (?:are|always|go)|whenever[^.]{0,60}\btie)")
_DIVIDES = re.compile(
    r"\b(?:halve[sd]?(?<!two halves)|halving|divid(?:e|es|ed|ing)\b(?:(?! into\b)[^.;]){0,40}?"
    r" by (?:\d|two|three|four|five|ten|the)"
    r"|(?:half|(?:a|one)[ -](?:third|quarter))(?: of)? (?:(?:its|their|his|her|your|the|that|as (?:many|much)) )?"
    r"(?:[a-z']+ ){0,2}?(?:damage|move(?:ment)?|speed|points|score|total|result|roll|wounds|strength|models|dice|cost"
    r"|value|number|attacks|level|hp|xp|units|fighters|tokens|counters|gold|them)\b)"
    r"|\b(?:divided|split|shared) (?:equally|evenly)"
)
_COMPARES = re.compile(
    r"\b(?:than|least|most|under|over|below|above|up to|within|to|lost|(?:when|once|if)(?: [a-z]+){0,2})(?: [a-z]+)? $"
)
_ROUNDS = re.compile(
    r"\bround(?:s|ed|ing)?(?: [a-z]+){0,3} (?:up|down|off|nearest)\b|\brounding\b|\bfractions?\b|\bremainders?\b"
)
_ROUNDS_ALWAYS = re.compile(
    r"\b(?:always round|whenever you (?:divide|halve)|(?:all|any) fractions|fractions (?:are|always))"
)
_NEAR = 5


def omissions(document: Document) -> Iterator[Finding]:
    def said_once_for_all(rule: re.Pattern[str], *headings: str) -> bool:
        titled = any(key.startswith(headings) for key in document.by_heading)
        return titled or any(rule.search(sentence.text.plain) for sentence in document.sentences)

    ties_settled = said_once_for_all(_TIES_ALWAYS, "ties", "tiebreak", "tie-break", "draws")
    rounding_settled = said_once_for_all(_ROUNDS_ALWAYS, "rounding", "rounddown", "roundup", "fractions")
    rounded = {thing for s in document.sentences if (thing := _halved(s)) and _ROUNDS.search(s.text.plain)}
    divisions: dict[str, list[Sentence]] = {}
    for section in document.sections:
        for at, sentence in enumerate(() if is_story(section) else section.sentences):
            near = section.sentences[max(0, at - _NEAR) : at + _NEAR + 1]
            if not ties_settled:
                yield from _tie(sentence, near)
            if not rounding_settled and _halved(sentence) not in rounded:
                divisions.setdefault(_unrounded(sentence, near), []).append(sentence)
    yield from (_rounding(first, others) for words, (first, *others) in divisions.items() if words)


def _halved(sentence: Sentence) -> str:
    """What the sentence halves. A reminder need not say again how that is rounded."""
    match = re.search(r"(\w{1,20}) (?:is|are) halved", sentence.text.plain) if "halved" in sentence.text.plain else None
    return match[1] if match else ""


def _says(pattern: re.Pattern[str], sentence: Sentence, near: Sequence[Sentence]) -> bool:
    """A table beside the sentence is about something else."""
    return any(
        pattern.search(s.text.plain) for s in near if isinstance(s.block, Paragraph) or s.block is sentence.block
    )


def _tie(sentence: Sentence, near: Sequence[Sentence]) -> Iterator[Finding]:
    plain = sentence.text.plain
    if _HAS_BEST.search(plain) and (match := _CONTESTS.search(plain)) and not _says(_TIES, sentence, near):
        word = match[match.lastgroup or 0].split()[-1]
        message = f'"{word.capitalize()}" decides here, and nothing says what happens on a tie.'
        yield Finding("missing-tie", "", message, sentence.span, mend="Say who wins a tie, or that it is rolled again.")


def _unrounded(sentence: Sentence, near: Sequence[Sentence]) -> str:
    """The words that divide. A formula that comes again and again is reported once."""
    plain = sentence.text.plain
    for match in () if plain.startswith("for example") else _DIVIDES.finditer(plain):
        is_share = not match[0].startswith(("halv", "divid", "split", "shared"))
        compares = _COMPARES.search(plain[max(0, match.start() - 24) : match.start()]) or re.search(
            r"\bor (?:more|less|fewer)\b", plain[match.start() : match.end() + 24]
        )
        if not (is_share and compares) and not _says(_ROUNDS, sentence, near):
            return match[0] if is_share else plain
    return ""


def _rounding(sentence: Sentence, others: Sequence[Sentence]) -> Finding:
    also = f" and in {counted(len(others), 'other place')}" if others else ""
    message = f"A number is divided here{also}, and nothing says how to round it."
    mend = 'Add "rounding up" or "rounding down", or say that fractions stay.'
    related = tuple(Label(other.span, "") for other in others[:3])
    return Finding("missing-rounding", "", message, sentence.span, related=related, mend=mend)
