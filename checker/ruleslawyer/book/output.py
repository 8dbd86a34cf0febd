"""Writing a book to files. Nothing is touched until every format is ready."""

import errno
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ruleslawyer.book.document import Document
from ruleslawyer.book.writers.markdown import PICTURE_NAME, markdown
from ruleslawyer.files import write_atomically


def write_book(document: Document, outputs: Sequence[Path], paper: str = "a4") -> list[str]:
    """The format of each output goes by its suffix. Returns the warnings, and raises `OSError`."""
    pictures: dict[Path, bytes] = {}
    books: dict[Path, bytes] = {}
    warnings: list[str] = []
    stale: set[Path] = set()
    for path in outputs:
        if path.suffix.lower() == ".pdf":
            from ruleslawyer.book.writers.pdf import pdf

            books[path], warnings = pdf(document, paper)
        elif path.suffix.lower() in (".html", ".htm"):
            from ruleslawyer.book.writers.html import html

            books[path] = html(document).encode()
        else:
            folder = path.with_name(f"{path.stem}-pictures")
            text, drawn = markdown(document, folder.name)
            books[path] = text.encode()
            pictures |= {folder / name: svg.encode() for name, svg in drawn.items()}
            stale |= {folder / name for name in _pictures_of(path)}
    for path in (*pictures, *books):
        require_writable(path)
    for path, content in (pictures | books).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    for path in stale - pictures.keys():
        with suppress(OSError):
            path.unlink()
    return warnings


def require_writable(path: Path) -> None:
    """Raises `OSError` for what can be seen to stand in the way."""
    folder = next(above for above in path.absolute().parents if above.exists())
    for is_wrong, code in (
        (path.is_dir(), errno.EISDIR),
        (not folder.is_dir(), errno.ENOTDIR),
        (not os.access(folder, os.W_OK), errno.EACCES),
    ):
        if is_wrong:
            raise OSError(code, os.strerror(code), str(path))


def _pictures_of(earlier: Path) -> list[str]:
    try:
        return PICTURE_NAME.findall(earlier.read_text("utf-8", "replace"))
    except OSError:
        return []
