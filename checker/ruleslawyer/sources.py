"""Texts, places in them, and the one way in which files become text."""

import codecs
import re
from bisect import bisect_right
from dataclasses import field
from functools import cached_property
from pathlib import Path

from ruleslawyer.nodes import record

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


@record
class Source:
    """A text whose line ends are all LF. `name` is its path as reports print it."""

    name: str
    text: str = field(repr=False)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_span(self, line: int) -> "Span":
        start = self.line_starts[line - 1]
        end = self.text.find("\n", start)
        return Span(self, start, len(self.text) if end < 0 else end)


@record
class Span:
    source: Source
    start: int
    end: int

    @classmethod
    def of_file(cls, name: str) -> "Span":
        """A place for what concerns a whole file, even one that could not be read."""
        return cls(Source(name, ""), 0, 0)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.locate(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.locate(self.start)[1]

    @property
    def end_line(self) -> int:
        return self.source.locate(self.end)[0]

    @property
    def end_column(self) -> int:
        """The column just after the span."""
        return self.source.locate(self.end)[1]


class Unreadable(Exception):
    """A file that cannot be used. The message is a sentence that gives the cause."""


class NoSuchFile(Unreadable):
    def __init__(self, message: str = "There is no such file.") -> None:
        super().__init__(message)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("This is a folder, not a file." if path.is_dir() else "This is not an ordinary file.")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise NoSuchFile from None
    except (OSError, ValueError) as error:
        raise Unreadable(f"The file cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    return require_size(content, limit)


def require_size(content: bytes, limit: int) -> bytes:
    if len(content) > limit:
        raise Unreadable(f"The file is larger than the limit of {limit // 1_000_000} MB.")
    return content


def decode(content: bytes) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a BOM, and with any line ends."""
    encoding = encoding_of(content)
    try:
        text = content.decode(encoding) if encoding else None
    except UnicodeDecodeError:
        raise Unreadable("This is not text, or its encoding is damaged. Save it as UTF-8.") from None
    if text is None or 1000 * text.count("\x00") > len(text):
        raise Unreadable("This is not a text file: it holds binary data.")
    text = re.sub("\r+\n|[\r\x85\u2028\u2029]", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))
    # Text that is copied from a PDF has U+0002 where a word was broken at the end of a line,
    # and now and then U+0000 within a ligature.
    text = text.replace("\x02", "\xad").replace("\x00", "")
    if stray := re.search("[\x01-\x08]", text):
        line = text.count("\n", 0, stray.start()) + 1
        raise Unreadable(f"Line {line} has a hidden control character, U+{ord(stray[0]):04X}. Type that line again.")
    return text


def encoding_of(content: bytes) -> str | None:
    import chardet

    return chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]


def extended(content: bytes, more: str) -> bytes:
    """A file's content with more text at its end, in its own encoding and with its own line ends."""
    name, text, line_end = _form_of(content)
    return _encoded(text + ("\n" * (not text.endswith(("\r", "\n"))) + more).replace("\n", line_end), name)


def rewritten(content: bytes, text: str) -> bytes:
    """Another text for a file, in the encoding, and with the BOM and the line ends, of its content."""
    name, old, line_end = _form_of(content)
    return _encoded("\ufeff" * old.startswith("\ufeff") + text.replace("\n", line_end), name)


def _form_of(content: bytes) -> tuple[str, str, str]:
    """A codec that keeps any BOM, the text, and its line end."""
    name = codecs.lookup(encoding_of(content) or "utf-8").name
    if name in ("utf-16", "utf-32"):
        name += "-le" if content.startswith(codecs.BOM_UTF16_LE) else "-be"
    name = "utf-8" if name in ("ascii", "utf-8-sig") else name
    text = content.decode(name).removesuffix("\x1a")
    return name, text, found[0] if (found := re.search("\r\n?|\n", text)) else "\n"


def _encoded(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        raise Unreadable(f"The file's encoding cannot hold `{error.object[error.start]}`. Save it as UTF-8.") from None


def read_source(path: Path, limit: int) -> Source:
    return Source(str(path), decode(read_bytes(path, limit)))


def project_root(path: Path) -> Path:
    """The folder beyond which a file's `use` and `source` lines may not read."""
    folder = path.absolute().parent.resolve()
    for candidate in (folder, *folder.parents):
        if (candidate / ".git").exists():
            return candidate
    working = Path.cwd().resolve()
    return working if folder.is_relative_to(working) else folder


def checkouts(path: Path) -> list[Path]:
    """The file's project, then each repository of which the one before is a submodule."""
    tops = [project_root(path)]
    while (outer := project_root(tops[-1])) != tops[-1] and tops[-1].is_relative_to(outer):
        try:
            listed = read_source(outer / ".gitmodules", 1_000_000).text
        except Unreadable:
            break
        name = re.escape(tops[-1].relative_to(outer).as_posix())
        if not re.search(rf'^\s*path\s*=\s*"?{name}"?\s*$', listed, re.MULTILINE):
            break
        tops.append(outer)
    return tops


def is_inside(path: Path, folders: tuple[Path, ...]) -> bool:
    """Whether the path, with its links followed, lies in one of the folders."""
    try:
        return any(path.resolve().is_relative_to(folder.resolve()) for folder in folders)
    except (OSError, RuntimeError, ValueError):
        return False
