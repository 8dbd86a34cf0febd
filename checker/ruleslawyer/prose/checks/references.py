"""Pointers in words that lead to nothing."""

import re
from collections import Counter
from collections.abc import Iterator

from ruleslawyer import clock
from ruleslawyer.findings import Finding
from ruleslawyer.prose.checks.anchors import MOST_HINTS, dangling, headings_of, hint_for, key_of
from ruleslawyer.prose.document import Document, Grid, Heading, Paragraph, Sentence
from ruleslawyer.prose.text import Text, folded, straightened

_STYLE = re.compile(
    r"\b(?:(?:shown|listed|marked|printed|written|given|highlighted|set|appears?|noted|indicated|those|ones?|entries"
    r"|items|words|terms|names|numbers|results|text|are|is)"
    r" in (?P<a>bold|italic)(?:s|face| ?(?:type|text|print))?\b(?!-)"
    r"(?! (?:strokes|colou?rs|letters on|red|black|defiance))"
    r"|(?P<b>bold|italic|underline)(?:d|ed|ised|ized)? (?:entries|items|words|terms|names|numbers|results|rows|text)\b"
    r"|(?:shown|(?:entries|words|terms|names|results) (?:that )?are) (?P<c>underline)d\b)"
)
_WORD = r"[A-Z][\w'-]*"
_NAME = rf"{_WORD}(?: (?:(?:of|the|and|or|in|a|to|&) ){{0,2}}{_WORD}){{0,6}}"
_SEE = re.compile(
    r"(?:(?:^|(?<=[(\[])|(?<=[,;:-] ))(?:[Ss]ee|SEE)(?: also)?|\b(?:[Rr]efer to|[Cc]onsult"
    r"|[Rr]oll(?:s| once| again)? on"
    r"|(?:described|explained|detailed|shown|listed|given) (?:in|under|on)))"
    rf"(?: the)?(?P<section> section(?: on)?)? (?:[\"'](?P<quoted>[^\"]{{2,60}}?)[,.]?[\"'](?!\w)|(?P<name>{_NAME}))"
    r"(?P<kind> (?:section|table|chart|rules?)\b)?,?(?P<here> \(?(?:below|above|later|earlier|overleaf))?"
)
_ELSEWHERE = re.compile(
    r",? (?:\(|on |in |of |from |under )(?:the |your )?"
    r"(?:pages?\b|pp?g?\.|chapter|rules\b|main|core|basic|[A-Z\"]|\w*book)"
    r"| (?:on|in) the (?:\w+ ){0,2}(?:aid|sheet|card|board|map|screen)\b"
    r"| (?:skill|spell|feat|ability|card|sheet|description|entry)\b"
)
_A_BOOK = re.compile(
    r"(?i)\b(?:\w*book|guide|manual|codex|srd|core|chapter|figure|section [ivx]+"
    r"|appendix|page|part|supplement|errata)\b| in (?:[\w'-]+ ){1,4}rules$"
)
_NUMBERED = re.compile(
    r"\b(?:see|to|in|from|repeat|on|consult) (?P<words>(?P<label>step|table) (?P<n>[1-9]\d{0,2}))\b(?![.-]\d)"
)
_TABLE_BELOW = re.compile(r"\b(?:(?:table|chart) below|following (?:table|chart))\b")
_SEE_BELOW = re.compile(r"\b(?:see|described|explained) below\b(?=[).])")
_FEW = 2


def dangling_references(document: Document) -> Iterator[Finding]:
    yield from _nothing_below(document)
    yield from _named(document)
    yield from _numbered(document)
    last_listing = max(
        (b.span.start for b in document.content.blocks if not isinstance(b, Paragraph) or b.marker or _is_keyed(b)),
        default=0,
    )
    for sentence in document.sentences:
        plain = sentence.text.plain
        if (match := _STYLE.search(plain)) and (style := match["a"] or match["b"] or match["c"]):
            if style not in document.content.styles:
                message = f"Nothing in this text is {'underlined' if style == 'underline' else f'in {style}'}."
                mend = "Restore the formatting, which copying often loses, or mark those entries in words."
                # Cards and counters have print of their own.
                if not re.search(r"\b(?:cards?|counters?|units? are|values?|tiles?|map|sheet|board)\b", plain):
                    unsure = document.content.is_guessed and (document.is_long or document.is_part)
                    yield dangling(message, sentence.text.at(match).span, mend, unsure=unsure)
        elif (match := _TABLE_BELOW.search(plain)) and sentence.block.span.start > last_listing:
            yield dangling("No table follows.", sentence.text.at(match).span, "Add the table.", unsure=True)


def _nothing_below(document: Document) -> Iterator[Finding]:
    for last in document.sentences[-1:]:
        ends_text = last.block is document.content.blocks[-1] and not re.search(r"!\[|<img|```", document.source.text)
        if ends_text and not document.content.pages and (match := _SEE_BELOW.search(last.text.plain)):
            mend = "Add the rule, or say where it is."
            span, unsure = last.text.at(match).span, document.is_long or document.is_part
            yield dangling("This points below, and the text ends here.", span, mend, unsure=unsure)


def _is_keyed(paragraph: Paragraph) -> bool:
    return bool(re.search(r"(?m)^\s*\d", paragraph.text.written))


def _stems(words: str) -> str:
    kept = [
        word.removesuffix("s") for word in re.findall(r"\w+", folded(words)) if word not in ("the", "and", "a", "s")
    ]
    return " ".join(kept)


def _phrases(text: Text) -> Iterator[str]:
    words = _stems(text.written).split()
    yield from (" ".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, min(len(words), a + 9) + 1))


def _titles(document: Document) -> set[str]:
    """What a writer may point at: any part of a heading, a caption or a column's name, and how a paragraph opens."""
    titles: set[str] = set()
    for block in (
        b for section in document.sections if not section.is_contents for b in (section.title, *section.blocks)
    ):
        if isinstance(block, Heading) or (isinstance(block, Paragraph) and _is_caption(block)):
            titles.update(_phrases(block.text[:200]))
        elif isinstance(block, Paragraph):
            words = _stems(block.text.written[:80]).split()
            titles.update(" ".join(words[:count]) for count in range(1, 8))
        elif isinstance(block, Grid):
            for cell in (*block.rows[0].cells, *(cell for row in block.rows for cell in row.cells[:2])):
                titles.update(_phrases(cell[:40]) if not _SEE.search(cell.written[:80]) else ())
    return titles


def _is_caption(paragraph: Paragraph) -> bool:
    words = paragraph.text.written
    return len(words) < 60 and not words.endswith(".") and not _SEE.search(words)


def _named(document: Document) -> Iterator[Finding]:
    pointers = []
    for sentence in document.sentences:
        clock.tick()
        words = straightened(sentence.text.written).replace("\n", " ")
        for match in _SEE.finditer(words):
            name = match["quoted"] or match["name"]
            is_see = match[0].lower().startswith(("see", "refer"))
            if (
                not (is_see or match["here"])
                or _A_BOOK.search(name)
                or re.search(r"\d|^(?:Below|Above|Table)$", name, re.I)
            ):
                continue
            if not _ELSEWHERE.match(words, match.end()) and not _is_link(sentence.text.at(match)):
                pointers.append(
                    (match, sentence, re.sub(r"(?i) (?:section|table|chart|rules?|below|above)$", "", name))
                )
    titles = _titles(document) if pointers else set()
    missing = [
        (match, sentence, name)
        for match, sentence, name in pointers
        if not _leads_to(name, titles) and not _has_table_below(document, match, sentence)
    ]
    if not missing:
        return
    pointed = Counter(key_of(name) for *_, name in missing)
    is_excerpt = min((section.title.level for section in document.sections if section.title), default=3) > 2
    is_excerpt |= document.source.text.startswith("---\n")  # a page of a site
    is_chapter = document.is_long or document.is_part or is_excerpt
    is_guessed, letters = document.content.is_guessed, key_of(document.source.text)
    headings = headings_of(document)
    for number, (match, sentence, name) in enumerate(missing[: 10 * MOST_HINTS]):
        # Where headings are guessed, a name that stands anywhere else may be one.
        stands_elsewhere = letters.count(key_of(name).removeprefix("the")) > pointed[key_of(name)]
        if is_guessed and stands_elsewhere:
            continue
        hint = hint_for(key_of(name), headings) if number < MOST_HINTS else ""
        if match["here"] or len(pointed) <= _FEW:
            span = sentence.text.at(match, "quoted" if match["quoted"] else "name").span
            mend = hint or "Correct the name or, if it is in another book, say which."
            # A file seldom shows that it is one of several, so only a near miss says that its own heading is meant.
            is_own = len(headings) > 1 and hint
            sure = (match["here"] or is_own or " of this " in sentence.text.plain) and not is_chapter
            # Writers also point to a term, which a sentence explains.
            sure = sure and (bool(hint) or not stands_elsewhere)
            yield dangling(f'Nothing in this text is headed "{name}".', span, mend, unsure=not sure)


def _has_table_below(document: Document, match: re.Match[str], sentence: Sentence) -> bool:
    """A table that follows at once needs no title."""
    if not re.search(r"(?i)\b(?:table|chart),? \(?below", match[0]):
        return False
    following = document.source.text[sentence.span.end : sentence.span.end + 600]
    return bool(re.search(r"(?m)^\W*\d|<table|\\begin|#table|^\|", following))


def _leads_to(name: str, titles: set[str]) -> bool:
    return _stems(name) in titles or all(_stems(part) in titles for part in re.split(" (?:and|or|in) ", name))


def _is_link(words: Text) -> bool:
    return bool(re.search(r"\[|<a\b", words.span.text))


def _numbered(document: Document) -> Iterator[Finding]:
    known: dict[str, set[int]] = {"step": set(), "table": set()}
    for block in document.content.blocks:
        if isinstance(block, Paragraph | Heading) and block.marker.strip("().").isdecimal():
            known["step"].add(int(block.marker.strip("().")))
        opening = block.rows[0].cells[0] if isinstance(block, Grid) else getattr(block, "text", None)
        if opening and (match := re.match(r"(step|table)? ?(\d{1,3})\b", opening[:12].plain)):
            known[match[1] or "step"].add(int(match[2]))
    for label, number in re.findall(
        r"(?im)(?:^\W*|[—–:] ?)(step|table) (\d{1,3})(?:[.:)]| \(|$)", document.source.text
    ):
        known[label.lower()].add(int(number))
    for sentence in document.sentences:
        for match in _NUMBERED.finditer(sentence.text.plain):
            numbers = known[match["label"]]
            outside = _ELSEWHERE.match(sentence.text.written, match.end()) or sentence.text.plain.startswith(
                " of ", match.end()
            )
            if numbers and int(match["n"]) not in numbers and not outside:
                message = f"There is no {match['words']} in this text."
                span, unsure = sentence.text.at(match, "words").span, document.is_part or _has_inner_steps(document)
                unsure |= document.content.is_guessed and document.is_long
                yield dangling(message, span, "Correct the number.", unsure=unsure)


def _has_inner_steps(document: Document) -> bool:
    """Steps such as 2.1 are those of a chart, which may be a picture or in another book."""
    return bool(re.search(r"(?i)\bstep \d+\.\d", document.source.text))
