"""A summary or a list of components that gives another number than the rule."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from ruleslawyer import clock
from ruleslawyer.findings import Finding
from ruleslawyer.prose.checks.conflicts import conflict
from ruleslawyer.prose.checks.story import names_a_variant, standard_sections
from ruleslawyer.prose.document import Document, Section, Sentence
from ruleslawyer.prose.numbers import NUMBER, WORDS, value_of
from ruleslawyer.prose.text import Text, word_set

_SUMMARY = re.compile(
    r"\b(?:summary|quick reference|reference (?:sheet|card)|at a glance|cheat ?sheet|recap|player aid)\b"
)
_COMPONENTS = re.compile(r"(?:game )?(?:components|contents|materials?)|(?:what's )?in the box")
_AMOUNT = re.compile(rf"(?<![-+/\d])(?P<n>{NUMBER}|(?<!\w)\d?d\d+)(?:(?P<mark>\"|\+)| (?P<unit>[a-z]{{2,}}))")
_SMALL_WORDS = word_set(
    """a an the of to in on at by for from with and or is are be it its their your you they each may can must up
    player players then that this has have will"""
) | set(WORDS)
_WHOLE_SET = re.compile(
    r"\b(?:shuffles?|all|all of) (?:all )?(?:the )?(?P<n>\d{2,3}) (?P<name>(?:[a-z]+ ){0,2}?(?:cards|tiles|tokens))\b"
)
_LISTED = re.compile(r"(?P<n>\d{2,3}) ?x? (?P<name>(?:[a-z]+ ){0,2}(?:cards|tiles|tokens))(?:$|[.:]| \()")
_SHARED_WORDS = 3


@dataclass(frozen=True)
class _Amount:
    value: Fraction | str
    words: Text
    around: frozenset[str]
    """The other words of its sentence that tell what it is about."""
    unit: str


def contradicted_summaries(document: Document) -> Iterator[Finding]:
    sections = standard_sections(document)
    yield from _components(sections)
    summaries = {s for s in sections if any(_SUMMARY.search(outer.heading.lower()) for outer in s.lineage)}
    if not summaries:
        return
    rules: defaultdict[str, list[_Amount]] = defaultdict(list)
    for amount in (a for s in sections if s not in summaries for sentence in s.sentences for a in _amounts(sentence)):
        rules[amount.unit].append(amount)
    for section in (section for section in sections if section in summaries):
        for short in (amount for sentence in section.sentences for amount in _amounts(sentence)):
            clock.tick()
            yield from _against(short, rules[short.unit], in_book=document.is_long or document.is_part)


def _stem(word: str) -> str:
    return re.sub(r"(?:ing|ed|es|s|e)$", "", word) if len(word) > 3 else word


def _amounts(sentence: Sentence) -> Iterator[_Amount]:
    plain = sentence.text.plain
    if len(plain) > 300 or names_a_variant(plain):
        return
    words = frozenset(_stem(word) for word in re.findall("[a-z]{2,}", plain) if word not in _SMALL_WORDS)
    for match in _AMOUNT.finditer(plain):
        unit = {'"': "inch", "+": "+"}.get(match["mark"]) or _stem(match["unit"])
        if match["unit"] not in _SMALL_WORDS and match["n"] != "one":
            value = match["n"].removeprefix("1") if re.fullmatch(r"\d?d\d+", match["n"]) else value_of(match["n"])
            yield _Amount(value, sentence.text.at(match, "n"), words | {unit}, unit)


def _against(short: _Amount, rules: list[_Amount], *, in_book: bool) -> Iterator[Finding]:
    """The rule has all the words of the summary, and no sentence with most of them has its number."""
    if len(short.around) < _SHARED_WORDS:
        return
    related = [rule for rule in rules if 2 * len(rule.around & short.around) > len(short.around)]
    same = [rule for rule in related if short.around <= rule.around]
    if len({rule.value for rule in same}) == 1 and all(rule.value != short.value for rule in related):
        rule = min(same, key=lambda rule: len(rule.around))
        message = f"The summary has {short.words.shown}, and the rule has {rule.words.shown}."
        yield conflict(message, short.words, rule.words, unsure=in_book or len(rule.around) > 2 * len(short.around))


def _components(sections: list[Section]) -> Iterator[Finding]:
    listed: defaultdict[str, list[Text]] = defaultdict(list)
    for section in sections:
        for sentence in section.sentences if _COMPONENTS.fullmatch(section.heading.lower().rstrip(":")) else ():
            if match := _LISTED.match(sentence.text.plain):
                listed[match["name"]].append(sentence.text.at(match, "n"))
    for section in sections if listed else ():
        for at, sentence in enumerate(section.sentences):
            match = _WHOLE_SET.search(sentence.text.plain)
            counts = listed.get(match["name"], []) if match else []
            before = " ".join(s.text.plain for s in section.sentences[max(0, at - 4) : at + 1])
            if (
                match
                and len(counts) == 1
                and not re.search(r"\b(?:remov|aside|remaining|separat|except|players?\b)", before)
            ):
                ours, theirs = int(match["n"]), int(counts[0].shown)
                if ours != theirs and (ours > theirs or 5 * ours > 4 * theirs):
                    message = f"There are {ours} {match['name']} here, and {theirs} in the list of components."
                    yield conflict(message, sentence.text.at(match, "n"), counts[0], unsure=match["name"].isalpha())
