"""What a text has besides its sentences: pictures, and lines that keep their spacing."""

import io
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from ruleslawyer import limits
from ruleslawyer.book.document import Listing, Paragraph, Picture
from ruleslawyer.book.marks import typed
from ruleslawyer.project.settings import Settings
from ruleslawyer.prose import document as prose
from ruleslawyer.sources import Source, is_inside, project_root

_IMG = re.compile(r"<!--.*?-->|<img\b((?:\"[^\"<]*\"|'[^'<]*'|[^<>])*+)>", re.I | re.S)
_ATTRIBUTE = re.compile(r"""([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_EMU_A_PIXEL = 9525


class Insert(NamedTuple):
    offset: int
    """It follows the paragraph or the table that has begun here."""
    block: Picture | Listing | Paragraph
    missing: str = ""
    """The name of a picture that could not be had, for which `block` stands in."""


class _Found(NamedTuple):
    offset: int
    name: str
    description: str
    content: bytes | None = None
    """`None` if `name` says where it is."""
    width: float = 0


def inserts(document: prose.Document, settings: Settings) -> list[Insert]:
    path, source = Path(document.source.name), document.source
    listings: list[Insert] = []
    found: Iterable[_Found] = ()
    match path.suffix.lower():
        case ".md" | ".markdown":
            found, listings = _in_markdown(document)
        case ".html" | ".htm" | ".xhtml":
            found = _in_html(source.text)
        case ".docx":
            found = _in_word(settings.read(path, limits.PROSE_FILE_BYTES), source)
        case ".odt":
            found = _in_open_document(settings.read(path, limits.PROSE_FILE_BYTES), source)
    return sorted([*listings, *(_picture(each, path, settings) for each in found)], key=lambda each: each.offset)


def _picture(found: _Found, text: Path, settings: Settings) -> Insert:
    from ruleslawyer.book.pictures.given import given_picture

    content = _named(found.name, text, settings) if found.content is None else found.content
    if picture := content and given_picture(content, typed(found.description), found.width):
        return Insert(found.offset, picture)
    name = typed(found.description or found.name[:80])
    return Insert(found.offset, Paragraph(f"The original has a picture here: {name}", tone="quiet"), found.name[:80])


def _named(address: str, text: Path, settings: Settings) -> bytes | None:
    """Like a source, it must lie in the project. Nothing is fetched."""
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.scheme == "data":
            head, _, data = address.partition(",")
            return b64decode(unquote(data)) if head.endswith(";base64") else unquote(data).encode()
        path = text.parent / unquote(parts.path).replace("\\", "/")
        if not (parts.scheme or parts.netloc) and is_inside(path, (project_root(text), *settings.sources)):
            return settings.content_of(path)
    return None


def _in_markdown(document: prose.Document) -> tuple[list[_Found], list[Insert]]:
    from markdown_it import MarkdownIt

    source, found, listings = document.source, list[_Found](), list[Insert]()
    read = [block.span for block in document.content.blocks]
    starts = [*source.line_starts, len(source.text)]
    for token in MarkdownIt("commonmark").enable("table").parse(source.text):
        start, end = (starts[min(line, len(starts) - 1)] for line in token.map or (0, 0))
        if token.type in ("fence", "code_block") and not any(start <= span.start < end for span in read):
            listings.append(Insert(start, Listing(token.content.rstrip("\n"))))
        for each in token.children or [token]:
            if each.type == "image":
                found.append(_Found(end - 1, str(each.attrs["src"]), each.content))
            elif each.type in ("html_block", "html_inline"):
                found += [one._replace(offset=end - 1) for one in _in_html(each.content)]
    return found, listings


def _in_html(text: str) -> Iterator[_Found]:
    for tag in (each for each in _IMG.finditer(text) if each[1]):
        given = {name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(tag[1])}
        width = re.fullmatch(r"([0-9]{1,5})(?:px)?", given.get("width", ""))
        yield _Found(tag.start(), given.get("src", ""), given.get("alt", ""), None, int(width[1]) if width else 0)


def _with_offsets(paragraphs: Iterable[tuple[Any, str]], source: Source) -> Iterator[tuple[Any, int]]:
    """Where each paragraph of a word processor's stands in the text that was read from it, or the one before it."""
    start = end = 0
    for paragraph, words in paragraphs:
        letters = "".join(words.split())[:40]
        if letters and (found := re.compile(r"\s*".join(map(re.escape, letters))).search(source.text, end)):
            start, end = found.span()
        yield paragraph, start if end else -1


def _in_word(content: bytes, source: Source) -> Iterator[_Found]:
    import docx

    try:
        file = docx.Document(io.BytesIO(content))
    except (KeyError, ValueError):  # "Strict Open XML" has only its words read.
        return
    shown = "not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])"
    every = [(each, "".join(each.xpath(f".//w:t[{shown}]/text()"))) for each in file.element.body.xpath(".//w:p")]
    for paragraph, offset in _with_offsets(every, source):
        for link in paragraph.xpath(f".//a:blip[{shown}]/@r:embed | .//*[local-name() = 'imagedata'][{shown}]/@r:id"):
            holders = list(link.getparent().iterancestors())
            part = file.part.related_parts.get(str(link))
            if part is None or next(each for each in holders if each.tag == paragraph.tag) is not paragraph:
                continue
            frame = next((each for each in holders if each.tag.endswith(("}inline", "}anchor"))), holders[0])
            described, extent = frame.find("{*}docPr"), frame.find("{*}extent")
            width = "" if extent is None else extent.get("cx", "")
            description = "" if described is None else described.get("descr", "")
            pixels = int(width) / _EMU_A_PIXEL if width.isdecimal() else 0
            yield _Found(offset, Path(part.partname).name, description, part.blob, pixels)


def _in_open_document(content: bytes, source: Source) -> Iterator[_Found]:
    from xml.etree import ElementTree

    from ruleslawyer.prose.readers.office import opened

    with opened(content) as archive:
        nodes = ElementTree.fromstring(archive.read("content.xml")).iter()
        every = [(each, "".join(each.itertext())) for each in nodes if re.search("text:1.0}[ph]$", each.tag)]
        for paragraph, offset in _with_offsets(every, source):
            for frame in paragraph.iterfind("{*}frame[{*}image]"):
                name = frame.findall("{*}image")[-1].get("{http://www.w3.org/1999/xlink}href", "")
                held = archive.read(name) if name in archive.namelist() else b""
                yield _Found(offset, name, frame.findtext("{*}desc") or frame.findtext("{*}title") or "", held)
