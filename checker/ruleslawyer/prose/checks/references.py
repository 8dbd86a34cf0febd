"""Links, contents entries and pointers in words that lead to nothing."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import groupby

from ruleslawyer import clock
from ruleslawyer.findings import Finding
from ruleslawyer.prose.document import Document, Grid, Heading, Link, Paragraph, Sentence
from ruleslawyer.prose.text import Text, folded, straightened
from ruleslawyer.sources import Span

_STYLE = re.compile(
    r"\b(?:(?:shown|listed|marked|printed|written|given|highlighted|set|appears?|noted|indicated|those|ones?|entries"
    r"|items|words|terms|names|numbers|results|text|are|is)"
    r" in (?P<a>bold|italic)(?:s|face| ?(?:type|text|print))?\b(?!-)"
    r"(?! (?:strokes|colou?rs|letters on|red|black|defiance))"
    r"|(?P<b>bold|italic|underline)(?:d|ed|ised|ized)? (?:entries|items|words|terms|names|numbers|results|rows|text)\b"
    r"|(?:shown|are|is) (?P<c>underline)d\b)"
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
    r",? (?:\(|on |in |of |from )(?:the |your )?(?:pages?\b|pp?g?\.|chapter|rules\b|main|core|basic|[A-Z\"]|\w*book)"
)
_A_BOOK = re.compile(r"(?i)\b(?:\w*book|guide|manual|codex|srd|core|chapter|appendix|page|part|supplement|errata)\b")
_NUMBERED = re.compile(
    r"\b(?:see|to|in|from|repeat|on|consult) (?P<words>(?P<label>step|table) (?P<n>\d{1,3}))\b(?![.-]\d)"
)
_TABLE_BELOW = re.compile(r"\b(?:(?:table|chart) below|following (?:table|chart))\b")
_PAGE_NUMBER = re.compile(r"[\s.·…_-]*(?:\b(?:page|p\.) ?)?\d*$")
_FEW, _MANY = 2, 10
_MOST_HINTS = 50
_LONGEST_SCENARIO = 200
"""In sentences. A longer text may be one file of a book, and point to the others."""


def _key(words: str) -> str:
    """Each site makes anchors of headings in its own way, but all keep the letters and digits."""
    return "".join(character for character in folded(words) if character.isalnum())


def _dangling(message: str, span: Span, mend: str, *, unsure: bool = False) -> Finding:
    return Finding("dangling-reference", "", message, span, mend=mend, unsure=unsure)


def dangling_references(document: Document) -> Iterator[Finding]:
    yield from _links(document)
    yield from _contents(document)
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
                yield _dangling(message, sentence.text.at(match).span, mend)
        elif (match := _TABLE_BELOW.search(plain)) and sentence.block.span.start > last_listing:
            yield _dangling("No table follows.", sentence.text.at(match).span, "Add the table.", unsure=True)


def _is_keyed(paragraph: Paragraph) -> bool:
    return bool(re.search(r"(?m)^\s*\d", paragraph.text.written))


def _hint(key: str, headings: dict[str, str]) -> str:
    close = get_close_matches(key, headings, n=1, cutoff=0.8)
    return f'Did you mean "{headings[close[0]]}"?' if close else ""


def _headings(document: Document) -> dict[str, str]:
    return {_key(section.heading): section.heading for section in document.sections if section.title}


def _links(document: Document) -> Iterator[Finding]:
    headings = _headings(document)
    known = {"", "top", *map(_key, document.content.anchors)}
    for key, count in Counter(_key(section.heading) for section in document.sections).items():
        known |= {key, key.lstrip("0123456789"), *(f"{key}{n}" for n in range(1, count + (count > 1)))}
    for heading in headings.values():
        known |= {_key(heading.replace("&", "and")), _key(heading.encode("ascii", "ignore").decode())}
    broken = [
        link
        for link in document.content.links
        if _key(link.target.removeprefix("user-content-")) not in known and link.target[:1] not in "/!"
    ]
    for number, (link, others) in enumerate(_gathered(document, broken)):
        hint = _hint(_key(link.target), headings) if number < _MOST_HINTS else ""
        more = f" {others} more links in this section lead nowhere." if others else ""
        message = f'This link leads to "#{link.target}", and no heading has that name.{more}'
        yield _dangling(message, link.span, hint or "Point it at a heading of this text, or remove it.")


def _gathered(document: Document, links: list[Link]) -> Iterator[tuple[Link, int]]:
    """Very many in one section have one cause."""
    for _, group in groupby(links, lambda link: document.heading_at(link.span)):
        first, *others = group
        yield from [(first, len(others))] if len(others) >= _MANY else [(link, 0) for link in (first, *others)]


def _contents(document: Document) -> Iterator[Finding]:
    entries = [s for section in document.sections if section.is_contents for s in section.sentences if s.is_label]
    if not entries:
        return
    lines = [section.heading for section in document.sections]
    lines += [s.text.shown for s in document.sentences if not s.is_label and len(s.text) < 80]
    known = {form for line in lines for form in _title_forms(line)}
    missing = [
        entry
        for entry in entries
        if not _title_forms(entry.text.shown) & known and not re.search(r"\]\(|href=", _line_of(entry))
    ]
    # Where most are missing, they are the other files of a book.
    for entry in missing if len(missing) <= len(entries) / 2 else ():
        title = _PAGE_NUMBER.sub("", entry.text.shown)
        mend = _hint(_key(title), _headings(document)) or "Add the section, or remove the entry."
        yield _dangling(f'The contents list "{title}", and there is no such heading.', entry.span, mend)


def _line_of(sentence: Sentence) -> str:
    return sentence.span.source.line_span(sentence.span.line).text


def _title_forms(title: str) -> set[str]:
    forms = {title, _PAGE_NUMBER.sub("", title)}
    forms |= {re.sub(r"(?i)^(?:chapter |part |section )?[\d.]+[:)]?", "", form) for form in forms}
    return {_key(re.split(r" ?[:(]| - ", form)[0]) for form in forms} | set(map(_key, forms))


def _stems(words: str) -> str:
    kept = [word.removesuffix("s") for word in re.findall(r"\w+", folded(words)) if word not in ("the", "and", "a")]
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
    missing = [(match, sentence, name) for match, sentence, name in pointers if not _leads_to(name, titles)]
    stands_alone = len({name for *_, name in missing}) <= _FEW
    is_chapter = len(document.sentences) > _LONGEST_SCENARIO
    headings = _headings(document)
    for number, (match, sentence, name) in enumerate(missing):
        hint = _hint(_key(name), headings) if number < _MOST_HINTS else ""
        is_section = match["section"] or match["kind"] == " section" or (match["quoted"] and not is_chapter)
        if match["here"] or stands_alone:
            span = sentence.text.at(match, "quoted" if match["quoted"] else "name").span
            mend = hint or "Correct the name or, if it is in another book, say which."
            sure = match["here"] or (len(headings) > 1 and (hint or is_section))
            yield _dangling(f'Nothing in this text is headed "{name}".', span, mend, unsure=not sure)


def _leads_to(name: str, titles: set[str]) -> bool:
    return _stems(name) in titles or all(_stems(part) in titles for part in re.split(" (?:and|or|in) ", name))


def _is_link(words: Text) -> bool:
    return bool(re.search(r"\[|<a\b", words.span.text))


def _numbered(document: Document) -> Iterator[Finding]:
    known: dict[str, set[int]] = {"step": set(), "table": set()}
    for block in document.content.blocks:
        if isinstance(block, Paragraph) and block.marker.strip("().").isdecimal():
            known["step"].add(int(block.marker.strip("().")))
        opening = block.rows[0].cells[0] if isinstance(block, Grid) else getattr(block, "text", None)
        if opening and (match := re.match(r"(step|table)? ?(\d{1,3})\b", opening[:12].plain)):
            known[match[1] or "step"].add(int(match[2]))
    for sentence in document.sentences:
        for match in _NUMBERED.finditer(sentence.text.plain):
            numbers = known[match["label"]]
            outside = _ELSEWHERE.match(sentence.text.written, match.end()) or sentence.text.plain.startswith(
                " of ", match.end()
            )
            if numbers and int(match["n"]) not in numbers and not outside:
                message = f"There is no {match['words']} in this text."
                yield _dangling(message, sentence.text.at(match, "words").span, "Correct the number.")
