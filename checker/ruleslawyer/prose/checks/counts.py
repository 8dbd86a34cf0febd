"""Lists that are not as long as they are said to be."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.document import Block, Document, Paragraph, Section
from ruleslawyer.prose.numbers import WORD, value_of
from ruleslawyer.sources import Span

_COUNT = rf"(?P<n>\d{{1,2}}\b|{WORD})"
_PROMISES = re.compile(
    rf"\b(?:(?P<sure>following|these) |(?:there are|has|have|consists? of|made up of|into|in|one of) ){_COUNT}"
    r"(?: (?!of\b)(?:[a-z-]+ ){0,2}?(?P<noun>[a-z]+s)\b(?P<rest>[^:.]{0,60}))?(?P<end>[:.]|$)"
)
_NOT_ITEMS = re.compile(r"(?:turn|round|day|hour|inche|point|time|action|player|minute|week|wound|dice|use|charge)s")
_PARTS = "things|steps|phases|stages|ways|types|kinds|options|parts|categories|conditions|choices"
_OF_PARTS = re.compile(
    rf"\b(?:(?P<sure>following|these)|needs?|requires?|are|ha(?:s|ve)|of|into|through|follows?) "
    rf"(?:just |only )?{_COUNT} (?:[a-z]+ )?(?P<noun>{_PARTS})\b"
    r"(?P<rest>[^:.,]{0,30}(?:, in (?:this )?order)?)(?P<end>[:.])$"
)
_OF_PLAY = re.compile(r"\b(?:turns?|rounds?|game|play|phases?|steps|stages|types|kinds|categories)\b")


def wrong_counts(document: Document, rows: Collection[int]) -> Iterator[Finding]:
    """`rows` holds the lines that are rows of dice tables."""
    for section in document.sections:
        if not section.is_contents:
            for finding in _broken_promises(section, rows, is_guessed=document.content.is_guessed):
                yield replace(finding, unsure=True) if document.is_long else finding


def _broken_promises(section: Section, rows: Collection[int], *, is_guessed: bool) -> Iterator[Finding]:
    closing = {sentence.block: sentence for sentence in section.sentences}
    for at, block in enumerate(section.blocks):
        if not isinstance(block, Paragraph) or block not in closing:
            continue
        text = closing[block].text
        match = _PROMISES.search(text.plain)
        if not (match and (match["sure"] or match["end"] == ":")):
            match = _OF_PARTS.search(text.plain)
        if not match or (match["noun"] and _NOT_ITEMS.fullmatch(match["noun"]) and not match["sure"]):
            continue
        promised, rest = int(value_of(match["n"])), text[match.end() :].stripped()
        is_plain = match["end"] == ":" and re.fullmatch(r"(?: of [a-z]+)?", match["rest"] or "") and bool(match["noun"])
        is_plain = is_plain or match.re is _OF_PARTS
        if promised < 2 or not (match["sure"] or is_plain) or re.search(r"\d|\bof the\b|\beach\b", match["rest"] or ""):
            continue
        if re.search(r"\binto$", text.plain[: match.start("n")].rstrip()) and not _OF_PLAY.search(text.plain):
            continue  # a thing that is split into parts may be followed by what to do with them
        if re.match(r"(?:each|every) [a-z ]+ (?:has|have|one of) $", text.plain[: match.start("n")]) and not re.search(
            r"\b(?:turn|round|phase)\b", text.plain
        ):
            continue  # the list may be of the things that have them
        if rest:
            items = _inline_items(rest.plain, rest.span) if match["end"] == ":" else []
        else:
            items = _items_below(section.blocks, at, block.depth, promised)
        if len(items) > 1 and len(items) != promised and items[0].line not in rows:
            sure = not rest and abs(len(items) - promised) <= 2 and bool(match["sure"] or "in " not in match[0][:3])
            if is_guessed and any(len(item.text) > 100 for item in items):
                continue  # long items hold paragraphs and lists of their own, so where the list ends is not known
            said = text.at(match, "n")
            message = f"The text says {said.shown}, and the list has {len(items)}."
            place, related = items[min(promised, len(items) - 1)], (Label(said.span, "it says so here"),)
            if match.re is _OF_PARTS:
                place, related = said.span, (Label(items[-1], "the list ends here"),)
            yield Finding(
                "numbering", "", message, place, "", related, mend="Correct one or the other.", unsure=not sure
            )


def _inline_items(plain: str, span: Span) -> list[Span]:
    parts = re.split(r",? (?:and|or) |[,;] ", plain)
    is_simple = len(re.findall(r"\b(?:and|or)\b", plain)) == 1 and all(len(part.split()) <= 2 for part in parts)
    return [span] * len(parts) if is_simple else []


def _items_below(blocks: Sequence[Block], at: int, depth: int, promised: int) -> list[Span]:
    items: list[Paragraph] = []
    for index in range(at + 1, len(blocks)):
        block = blocks[index]
        if not isinstance(block, Paragraph) or block.depth <= depth:
            following = blocks[index + 1 : index + 2]
            # A paragraph between two items leaves it open where the list ends.
            if items and any(isinstance(b, Paragraph) and b.marker[:1] not in "1a-*•" for b in following):
                return []
            break
        if block.marker and (not items or (block.depth <= items[0].depth and _kind(block) == _kind(items[0]))):
            items.append(block)
    numbers = [item.marker for item in items if _kind(item) != (False, False)]
    named = [bool(re.match(r"[^.,:]{1,40}(?::| - )", item.text.plain)) for item in items]
    # Numbers that start again are another list, and an item unlike all those before it is a remark on them.
    has_remarks = len(items) >= promised and named == [named[0]] * promised + [not named[0]] * (len(items) - promised)
    if len(set(numbers)) < len(numbers) or has_remarks:
        return []
    return [item.span for item in items]


def _kind(item: Paragraph) -> tuple[bool, bool]:
    return item.marker.strip("().").isdecimal(), item.marker.strip("().").isalpha()
