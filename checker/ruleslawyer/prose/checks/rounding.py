"""Rules that divide a number, and do not say what happens to a fraction."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from ruleslawyer.english import counted
from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.checks.story import in_their_settings, is_said, is_said_once_for_all
from ruleslawyer.prose.document import Document, Sentence

_WHOLE = (
    r"(?:damage|harm|move(?:ment)?|points|score|total|result|roll|wounds|strength|models|dice|costs?|price|value|number"
    r"|attacks|level|hp|xp|vps?|units|fighters|tokens|counters|cards|coins|money|gold|income|losses|hits"
    r"|(?<!from )(?<!to )them|health)\b"
)
_DIVIDES = re.compile(
    r"\b(?:halve[sd]?(?<!two halves)(?! of)|(?:by|in) half\b(?! (?:an?|of|the)\b)|divid(?:e|es|ed|ing)\b(?:(?!"
    r" into\b)[^.;]){0,40}?"
    r" by (?:\d|two|three|four|five|ten|the)"
    r"|(?:half|(?:a|one)[ -](?:third(?! level)|quarter))(?: of)? "
    r"(?:(?:its|their|his|her|your|the|that|as (?:many|much)) )?"
    rf"(?:[a-z']+ ){{0,2}}?{_WHOLE})"
    r"|\b(?:divided|split|shared) (?:equally|evenly)"
)
_NEEDS_NO_ROUNDING = re.compile(
    r"^\W*(?:for )?example|^\W*halved\b|\b(?:no longer|not|never|isn't) (?:halved|divided)|[<>≤≥$£€→]|1/2|½|\bodd\b"
    r"|\b(?:about|around|roughly|nearly|almost|approximately) half\b"
    r"|\b(?:upper|lower|top|bottom|first|second|other) half\b|\b(?:the|with) halves\b"
    r"|\b(?:slic|chop|break|tear|split|cleav)\w* .{0,30}in half"
    r"|\bnot halve|\b(?:into|both|two|\d) (?:[a-z]+ ){0,3}halves\b"
    r"|\b(?:time|period|duration|size|hours?|minutes?|seconds|distances?|range|speed|weight|deck|board|table|paper)\b"
)
_PRICE_OR_LENGTH = re.compile(
    r"\b(?:prices?|worth|sell(?:s|ing)?|sold|resale|gp|gold pieces?|movement rate|radius|depth|height|length"
    r"|ft|feet|foot|yards?|miles?|met(?:re|er)s?)\b"
)
_COUNTED = re.compile(r"\b(?:damage|harm|wounds|hits|hp|health|dice|roll|points|vps?|score|models|cards|tokens)\b")
_COMPARES = re.compile(
    r"\b(?:than|least|most|under|over|below|above|up to|within|to|lost|(?:when|once|if)(?: [a-z]+){0,2})(?: [a-z]+)? $"
)
_ROUNDS = re.compile(
    r"\bround(?:s|ed|ing)?(?: [a-z]+){0,3} (?:up|down|off|nearest)\b|\brounding\b|\bfractions?\b|\bremainders?\b"
    r"|\b(?:left ?over|odd|excess|dropping)\b"
)
_FOR_A_D20_GAME = re.compile(
    r"\bDC \d|\b(?:Reflex|Fortitude|Dex\w*|Con\w*|successful) save|\bsave ends\b|\bsaving\sthrow"
    r"|\bsave (?:vs|versus)\b"
)
_AN_ENTRY = re.compile(
    r"\A---\n|\b(?:[Ss]pells?|creatures?|[Tt]alents?|[Ff]eats?|[GD]M|NPCs?|\d+(?:st|nd|rd|th)[ -]level"
    r"|[Ii]mmunity|\d* ?HD|gp)\b"
)
"""In a short text, these mark a page of a site, or a spell, a class or a monster for a game that is told elsewhere."""
_A_LABELLED_ENTRY = re.compile(r"\w(?::\*\*|\*\*:)")
_A_RECORD = re.compile(r"(?i)playtest|session|analysis|review|report")
_A_WHOLE_GAME = (
    re.compile(r"(?i)\b(?:wins?|winner|victory)\b"),
    re.compile(r"(?i)\b(?:set(?:s|ting)?[ -]?up|deploy\w*|components|character creation)\b"),
)
_LONGEST_PASSAGE = 20
_ROUNDS_ALWAYS = re.compile(
    r"\b(?:always round|when(?:ever)? (?:you )?(?:divid|halv)|(?:all|any) fractions|fractions (?:are|always)"
    r"|(?:all|any) (?:divisions?|halving)|are always rounded)"
)


def missing_rounding(document: Document) -> Iterator[Finding]:
    if _leans_on_other_rules(document):
        return
    if is_said_once_for_all(document, _ROUNDS_ALWAYS, "rounding", "rounddown", "roundup", "fractions"):
        return
    rounded = {thing for s in document.sentences if _ROUNDS.search(s.text.plain) and (thing := _halved(s))}
    divisions: dict[str, list[Sentence]] = {}
    for sentence, near in in_their_settings(document):
        if (words := _unrounded(sentence, near)) and _halved(sentence) not in rounded:
            # One general rule would mend all those of a book.
            divisions.setdefault("" if document.is_long else words, []).append(sentence)
    # In books, it has been wrong as often as right.
    yield from (replace(_rounding(first, others), is_quiet=document.is_long) for first, *others in divisions.values())


def _leans_on_other_rules(document: Document) -> bool:
    """The general rule is then usually in another file, or in the game that this one adds to."""
    text = document.source.text
    if document.is_part or _FOR_A_D20_GAME.search(text) or _A_RECORD.search(PurePath(document.source.name).name):
        return True
    is_passage = len(document.sentences) <= _LONGEST_PASSAGE and len(_A_LABELLED_ENTRY.findall(text)) < 2
    if not is_passage and not all(sign.search(text) for sign in _A_WHOLE_GAME):
        return True
    return not document.is_long and bool(_AN_ENTRY.search(text))


def _halved(sentence: Sentence) -> str:
    """What the sentence halves. A reminder need not say again how that is rounded."""
    match = re.search(r"(\w{1,20}) (?:is|are) halved", sentence.text.plain) if "halved" in sentence.text.plain else None
    return match[1] if match else ""


def _unrounded(sentence: Sentence, near: Sequence[Sentence]) -> str:
    """The words that divide. A formula that comes again and again is reported once."""
    plain = sentence.text.plain
    for match in _DIVIDES.finditer(plain):
        if _NEEDS_NO_ROUNDING.search(plain) or not re.search(_WHOLE, plain):
            continue
        if match.start() and re.match("Half [A-Z]", sentence.text.at(match).written):
            continue  # a term of the game, such as a Half Move
        around = plain[max(0, match.start() - 30) : match.end() + 30]
        if _PRICE_OR_LENGTH.search(around) and not _COUNTED.search(around):
            continue  # there is small change, and half a foot
        is_share = not match[0].startswith(("halv", "divid", "split", "shared", "by ", "in "))
        compares = _COMPARES.search(plain[max(0, match.start() - 24) : match.start()]) or re.search(
            r"\bor (?:more|less|fewer)\b", plain[match.start() : match.end() + 24]
        )
        if not (is_share and compares) and not is_said(_ROUNDS, sentence, near):
            return match[0] if is_share else plain
    return ""


def _rounding(sentence: Sentence, others: Sequence[Sentence]) -> Finding:
    also = f" and in {counted(len(others), 'other place')}" if others else ""
    message = f"A number is divided here{also}, and nothing says how to round it."
    mend = 'Add "rounding up" or "rounding down", or say that fractions stay.'
    related = tuple(Label(other.span, "") for other in others[:3])
    return Finding("missing-rounding", "", message, sentence.span, related=related, mend=mend)
