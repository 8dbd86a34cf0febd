"""Totals that are not the sum of their parts."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, takewhile
from math import prod

from ruleslawyer.findings import Finding
from ruleslawyer.prose.document import Block, Document, Grid, Paragraph, Sentence
from ruleslawyer.prose.numbers import figure
from ruleslawyer.prose.text import Text

_THINGS = "cards|tiles|tokens|dice|counters|markers|cubes|pieces|pawns|meeples|miniatures|models|figures|discs|chips"
_TOTAL = re.compile(rf"(?<![\w.,/+-])(?P<n>\d{{1,4}}) ?x? (?:[a-z-]+ ){{0,3}}?(?P<noun>{_THINGS})(?: in total| total)?")
_PART = re.compile(r"(?:and )?(\d{1,4})(?: ?[x×])? (?!or\b|to\b)[a-z][^\d]*")
_SHARES = re.compile(
    r"(?:(?P<a>\d+) (?:[a-z]+ )?(?:each )?(?:in|of|for) (?:each of )?(?:the )?(?P<b>\d+) (?:different |player"
    r" )?(?:colou?rs|suits|types|kinds)"
    r"(?P<each> each)?|(?P<c>\d+) (?:colou?rs|suits|sets|types|kinds),? (?:of|with|[x×]) (?P<d>\d+)(?:"
    r" [a-z]+)?(?: each)?)"
)
_NOT_A_SHARE = re.compile(
    r"\b(?:each|per|pairs?|sets?|including|includes?|plus|of which|for|with|values?|worth|players?|sided?s?"
    r"|points?|vps?"
    r"|colou?rs|suits|types|kinds|different|decks?|copies|etc|other|more|x|spares?|extra|rest|blank|or)\b|\.\.\.|…|\+|/"
)
_SUM = re.compile(
    r"(?<![\w.,)/×*%^+=−-])(?<![-+×x*/÷=] )(?P<terms>\d{1,6}(?: ?[-+×x*] ?\d{1,6}){1,12}) ?="
    r" ?(?P<n>\d{1,9})(?![\w/%]|[.,]\d| ?[-+×x*/=(])"
)
_SAYINGS = ("2+2=5", "1+1=3")
"""These are wrong on purpose."""
_IS_NO_PLAIN_PART = re.compile(r"total|\b\d+ ?[x×](?!\w)|(?<!\w)[x×] ?\d")
"""A subtotal, or a row that counts several times."""
_A_GRADE = re.compile(r"none|partial|half|three.quarters")
"""Beside these, "Total" is a grade of cover or of loss."""
_FIGURE = re.compile(r"\d{1,9}")


def wrong_sums(document: Document) -> Iterator[Finding]:
    for section in document.sections:
        for at, block in enumerate(section.blocks):
            if isinstance(block, Grid):
                yield from _totals_of_columns(block, unsure=document.content.is_guessed)
            elif isinstance(block, Paragraph):
                yield from _list_of_parts(block, section.blocks, at, unsure=document.content.is_guessed)
        for sentence in section.sentences:
            yield from _parts_in_line(sentence, unsure=document.content.is_guessed and "\n" in sentence.text.written)
            if "=" in sentence.text.plain:
                yield from _arithmetic(sentence, unsure=document.content.is_guessed and document.is_long)


def _wrong(total: Text, found: int | Fraction, working: str, *, unsure: bool = False) -> Iterator[Finding]:
    if int(total.plain) != found:
        message = f"The text says {total.shown}, and {working} is {figure(found)}."
        yield Finding(
            "wrong-sum", "", message, total.span, mend="Correct the total, or one of its parts.", unsure=unsure
        )


def _added(total: Text, parts: Sequence[int], *, unsure: bool = False) -> Iterator[Finding]:
    """Parts that are far from the total are no breakdown of it: a few examples, or what each player takes."""
    if len(parts) > 1 and max(parts) < int(total.plain) and 4 * abs(sum(parts) - int(total.plain)) <= int(total.plain):
        working = " + ".join(map(str, parts)) if len(parts) < 9 else f"the sum of the {len(parts)} parts"
        yield from _wrong(total, sum(parts), working, unsure=unsure)


def _counts(parts: Sequence[str]) -> list[int]:
    """None, unless every part is a plain count."""
    matches = [_PART.fullmatch(part.strip()) for part in parts]
    is_plain = all(matches) and not any(map(_NOT_A_SHARE.search, parts))
    return [int(match[1]) for match in matches if match] if is_plain else []


def _list_of_parts(head: Paragraph, blocks: Sequence[Block], at: int, *, unsure: bool) -> Iterator[Finding]:
    match = _TOTAL.search(head.text.plain[-80:])
    if not match or not re.fullmatch(
        r"(?:,? (?:consisting of|made up of|as follows))?:?", head.text.plain[-80:][match.end() :]
    ):
        return
    below = takewhile(
        lambda block: isinstance(block, Paragraph) and block.depth > head.depth, islice(blocks, at + 1, None)
    )
    items = [item.text.plain for item in below if isinstance(item, Paragraph) and item.depth == head.depth + 1]
    parts = [re.sub(r" ?\(.*\)|(?::| - ).*", "", item) for item in items]
    yield from _added(head.text[-80:].at(match, "n"), _counts(parts), unsure=unsure)


def _parts_in_line(sentence: Sentence, *, unsure: bool) -> Iterator[Finding]:
    plain = sentence.text.plain
    for match in _TOTAL.finditer(plain):
        rest = re.match(
            r" \(([^()]*)\)|(?::| -|,? (?:consisting of|made up of)) ([^()]*?)\.?$", plain[match.end() :][:400]
        )
        if not rest:
            continue
        total, words = sentence.text.at(match, "n"), rest[1] or rest[2] or ""
        if (shares := _SHARES.fullmatch(words)) and ("each" in words or shares["c"]):
            first, second = (int(number) for number in re.findall(r"\d+", words))
            if int(total.plain) not in (first, second):
                yield from _wrong(total, first * second, f"{first} × {second}", unsure=unsure)
        else:
            yield from _added(total, _counts(re.split(r"[,;] | and (?=\d)| & ", words)), unsure=unsure)


def _arithmetic(sentence: Sentence, *, unsure: bool) -> Iterator[Finding]:
    plain = sentence.text.plain
    for match in _SUM.finditer(plain):
        if match[0].replace(" ", "") in _SAYINGS or re.search(r"[|\t&]|<t[dh]", sentence.text.at(match).span.text):
            continue  # or it runs from one cell into the next
        # "1-3 = 2" is a row of a table, and "2 x 3 = 1 point" a rate.
        is_sum = "+" in match["terms"] or re.search(r"\d [x×*] \d", match["terms"])
        if is_sum and not re.search(
            r"[-+×x*/÷]\s?(?:\w+ )?$|\w\) ?$", plain[max(0, match.start() - 12) : match.start()]
        ):
            terms = re.findall(r"([-+]?)([\dx×*]+)", match["terms"].replace(" ", ""))
            found = sum((-1 if sign == "-" else 1) * prod(map(int, _FIGURE.findall(term))) for sign, term in terms)
            total = sentence.text.at(match, "n")
            is_near = 2 * abs(found - int(total.plain)) <= found and "\n" not in sentence.text.at(match).written
            yield from _wrong(total, found, sentence.text.at(match, "terms").shown, unsure=unsure) if is_near else ()


def _totals_of_columns(grid: Grid, *, unsure: bool) -> Iterator[Finding]:
    names, *rows = grid.rows
    if len(rows) < 3 or not re.fullmatch(r"(?:grand )?total(?: [a-z]+s)?:?", rows[-1].cells[0].plain):
        return
    if any(len(row.cells) != len(names.cells) or _IS_NO_PLAIN_PART.search(row.cells[0].plain) for row in rows[:-1]):
        return
    for column, total in enumerate(rows[-1].cells[: len(names.cells)]):
        cells = [row.cells[column].plain for row in rows[:-1]]
        if _FIGURE.fullmatch(total.plain) and all(re.fullmatch(r"\d{1,9}|-?", cell) for cell in cells):
            is_a_grade = any(_A_GRADE.match(row.cells[0].plain) for row in rows)
            yield from _added(total, [int(cell) for cell in cells if cell.isdigit()], unsure=unsure or is_a_grade)
