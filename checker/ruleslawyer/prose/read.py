"""The one way in which a file of prose becomes a document."""

from pathlib import Path, PurePath

from ruleslawyer import limits
from ruleslawyer.findings import Refusal
from ruleslawyer.prose.document import Content, Document
from ruleslawyer.prose.outline import outline
from ruleslawyer.prose.readers.typed import read_typed
from ruleslawyer.sources import Source, Unreadable, decode, read_bytes

_MARKDOWN = (".md", ".markdown")
_HTML = (".html", ".htm", ".xhtml")
_ASCIIDOC = (".adoc", ".asciidoc")
PROSE_SUFFIXES = (*_MARKDOWN, ".txt", *_HTML, ".docx", ".odt", ".pdf", ".tex", ".typ", *_ASCIIDOC)
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


def read_document(path: Path) -> Document:
    """Raises `Refusal` if the file cannot be used."""
    try:
        content = read_bytes(path, limits.PROSE_FILE_BYTES)
    except Unreadable as problem:
        raise Refusal.of_file(str(path), str(problem)) from None
    return document_from_bytes(str(path), content)


def document_from_bytes(name: str, content: bytes) -> Document:
    """The ending of `name` says what kind of file it is. Raises `Refusal` if it cannot be used."""
    try:
        found = _read(name, content)
    except Unreadable as problem:
        raise Refusal.of_file(name, str(problem)) from None
    if not found.blocks and not found.code and not _has_markup(name, found):
        raise Refusal.of_file(name, "The file holds no text.")
    return outline(found)


def document_from_markdown(source: Source) -> Document:
    from ruleslawyer.prose.readers.markdown import read_markdown

    return outline(read_markdown(source))


def _has_markup(name: str, found: Content) -> bool:
    """A file of front matter, styles or macros has been read, and has nothing to check."""
    return PurePath(name).suffix.lower() in (*_MARKDOWN, ".tex", ".typ", *_ASCIIDOC) and bool(found.source.text.strip())


def _read(name: str, content: bytes) -> Content:
    suffix = PurePath(name).suffix.lower()
    if not content:
        raise Unreadable("The file is empty.")
    if content.startswith(_OFFICE_CONTAINER):
        raise Unreadable(
            "This Word file is locked with a password, or is in the old .doc format. Save it as .docx with no password."
        )
    if content.startswith(b"{\\rtf"):
        raise Unreadable("This is a Rich Text file. Save it as .docx or as plain text.")
    if suffix == ".pdf" or content.startswith(b"%PDF-"):
        from ruleslawyer.prose.readers.pdf import read_pdf

        return read_pdf(name, content)
    if suffix == ".docx":
        from ruleslawyer.prose.readers.word import read_word

        return read_word(name, content)
    if suffix == ".odt":
        from ruleslawyer.prose.readers.open_document import read_open_document

        return read_open_document(name, content)
    source = Source(name, decode(content))
    if suffix == ".tex":
        from ruleslawyer.prose.readers.latex import read_latex

        return read_latex(source)
    if suffix == ".typ":
        from ruleslawyer.prose.readers.typst import read_typst

        return read_typst(source)
    if suffix in _ASCIIDOC:
        from ruleslawyer.prose.readers.asciidoc import read_asciidoc

        return read_asciidoc(source)
    if suffix in _MARKDOWN:
        from ruleslawyer.prose.readers.markdown import read_markdown

        return read_markdown(source)
    if suffix in _HTML:
        from ruleslawyer.prose.readers.html import read_html

        return read_html(source)
    return read_typed(source)
