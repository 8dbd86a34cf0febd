"""Links and contents entries that lead to no heading."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches

from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.document import Document, Link, Sentence
from ruleslawyer.prose.text import folded
from ruleslawyer.sources import Span

_PAGE_NUMBER = re.compile(r"[\s.·…_-]*(?:\b(?:page|p\.) ?)?\d*$")
_A_QUANTITY = re.compile(r"\d+ ?x? [a-z].*\D$")
_MISTYPED_LINK = re.compile(
    r"[\[{(][^\[\]{}()\n]{1,80}(?:[})]\(|\] \(|\]\{|[)\]]\[|\]\()(?:#[\w-]+|https?://|[\w./-]+\.md\b)[^\s)\]}]*[)\]}]?"
)
_TEMPLATE = re.compile(r"""\bid=["']?[\w-]{0,40}(?:\$|\{[{%]|<%)|\{% ?include\b""")
"""Its anchors are made when the page is built."""
_FOR_A_SCRIPT = re.compile(r"[/!]|\d*d\d+$|p(?:age)?-?\d+$")
"""Routes, dice to be rolled, and the pages that a typesetter numbers."""
_OF_THE_CONTENTS = re.compile(r"_Toc\d|__RefHeading_")
"""The bookmarks that a word processor makes for itself. Retyping a heading loses its bookmark."""
_MANY = 10
MOST_HINTS = 50


def key_of(words: str) -> str:
    """Each site makes anchors of headings in its own way, but all keep the letters and digits."""
    return "".join(character for character in folded(words) if character.isalnum())


def dangling(message: str, span: Span, mend: str, *, unsure: bool = False) -> Finding:
    return Finding("dangling-reference", "", message, span, mend=mend, unsure=unsure)


def dangling_anchors(document: Document) -> Iterator[Finding]:
    yield from _links(document)
    yield from _contents(document)
    if document.is_markdown:
        yield from _mistyped_links(document)


def _mistyped_links(document: Document) -> Iterator[Finding]:
    links = [
        Link("", sentence.text.at(match).span)
        for sentence in document.sentences
        for match in _MISTYPED_LINK.finditer(sentence.text.written)
        if (match[0][0] != "(" or ")[" in match[0]) and not _is_only_in_html(match)
    ]
    more = f" So are {len(links) - 1} more." if len(links) > _MANY else ""
    for link in links[:1] if more else links:
        message = f"This link is mistyped, so it shows as text.{more}"
        yield dangling(message, link.span, "Write `[words](#the-heading)`, with no spaces.")


def _is_only_in_html(match: re.Match[str]) -> bool:
    """A sound link is left as text directly after a tag of HTML, where many sites still make it a link."""
    return bool(re.fullmatch(r"\[[^\[\]]*\]\(\S*\)", match[0]))


def hint_for(key: str, headings: dict[str, str]) -> str:
    close = get_close_matches(key, headings, n=1, cutoff=0.82)
    return f'Did you mean "{headings[close[0]]}"?' if close else ""


def headings_of(document: Document) -> dict[str, str]:
    return {key_of(section.heading): section.heading for section in document.sections if section.title}


def _links(document: Document) -> Iterator[Finding]:
    if _TEMPLATE.search(document.source.text):
        return
    headings = headings_of(document)
    known = {"", "top", *map(key_of, document.content.anchors)}
    for key, count in Counter(key_of(section.heading) for section in document.sections).items():
        known |= {key, key.lstrip("0123456789"), *(f"{key}{n}" for n in range(1, count + (count > 1)))}
    for heading in headings.values():
        forms = (heading.replace("&", "and"), heading.encode("ascii", "ignore").decode(), heading.partition("[^")[0])
        known.update(map(key_of, forms))
    broken = [
        link
        for link in document.content.links
        if key_of(link.target.removeprefix("user-content-")) not in known and not _FOR_A_SCRIPT.match(link.target)
    ]
    if stale := [link for link in broken if _OF_THE_CONTENTS.match(link.target)]:
        broken = [link for link in broken if not _OF_THE_CONTENTS.match(link.target)]
        message = "The table of contents is out of date: this entry has lost its link."
        yield dangling(message, stale[0].span, "Update the table of contents.", unsure=True)
    targets = dict.fromkeys(key_of(link.target) for link in broken)
    if len(targets) > _MANY:
        message = f'This link leads to "#{broken[0].target}", and no heading has that name.'
        mend = "If this file is joined to others before it is read, check the whole."
        yield dangling(f"{message} {len(broken) - 1} more links lead nowhere.", broken[0].span, mend, unsure=True)
        return
    # The files of a book are often joined before it is read, and then their links lead into each other.
    sound = {key_of(link.target) for link in document.content.links} & known - {"", "top"}
    stands_alone = len(sound) >= len(targets) and not document.is_numbered
    for target in targets:
        link, *others = (link for link in broken if key_of(link.target) == target)
        hint = hint_for(target, headings)
        message = f'This link leads to "#{link.target}", and no heading has that name.'
        mend = hint or "Point it at a heading of this text, or remove it."
        finding = dangling(message, link.span, mend, unsure=not (hint or stands_alone))
        yield replace(finding, related=tuple(Label(other.span, "so does this") for other in others[:_MANY]))


def _contents(document: Document) -> Iterator[Finding]:
    entries = [s for section in document.sections if section.is_contents for s in section.sentences if s.is_label]
    if not entries or any(re.search(r"\[\[|\.(?:md|html)\b", _line_of(entry)) for entry in entries):
        return  # those of a book in several files
    lines = [section.heading for section in document.sections]
    lines += [s.text.shown for s in document.sentences if not s.is_label and len(s.text) < 80]
    known = {form for line in lines for form in _title_forms(line)}
    unlinked = [entry for entry in entries if not re.search(r"\]\(|href=", _line_of(entry))]
    if 2 * len(unlinked) < len(entries):
        return  # among links, plain words name the groups
    missing = [entry for entry in unlinked if not _title_forms(entry.text.shown) & known]
    if 3 * sum(bool(_A_QUANTITY.match(entry.text.plain)) for entry in entries) > len(entries):
        return  # the contents of the box
    if is_guessed := document.content.is_guessed:
        letters = key_of(document.source.text)
        missing = [e for e in missing[:MOST_HINTS] if all(letters.count(f) < 2 for f in _title_forms(e.text.shown))]
        missing = missing if len(missing) <= 3 else []
    # Where most are missing, they are the other files of a book.
    for entry in missing if len(missing) <= len(entries) / 2 else ():
        title = _PAGE_NUMBER.sub("", entry.text.shown)
        hint = hint_for(key_of(title), headings_of(document))
        # Several entries with no heading are more often an outline, or titles that are only set in bold.
        unsure = is_guessed or document.is_long or not (hint or len(missing) == 1)
        message = f'The contents list "{title}", and there is no such heading.'
        yield dangling(message, entry.span, hint or "Add the section, or remove the entry.", unsure=unsure)


def _line_of(sentence: Sentence) -> str:
    return sentence.span.source.line_span(sentence.span.line).text


def _title_forms(title: str) -> set[str]:
    title = title.replace("&", "and")
    forms = {title, title.removesuffix("s"), _PAGE_NUMBER.sub("", title)}
    forms |= {
        re.sub(r"(?i)^(?:chapter |part |section )?(?:[\d.]+[:)]?|(?:[ivx]+|[a-z])(?:[-.]\d+)*[.:)])", "", form)
        for form in forms
    }
    return {key_of(re.split(r" ?[:(]| - ", form)[0]) for form in forms} | set(map(key_of, forms))
