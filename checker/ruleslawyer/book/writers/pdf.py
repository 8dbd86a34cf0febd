"""PDF through typst. The document reaches a fixed template as data, so no text is ever read as typst's own markup."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files

import typst

from ruleslawyer.book.document import Document
from ruleslawyer.book.writers.data import document_data
from ruleslawyer.english import listed

PAPERS = {"a4": "a4", "letter": "us-letter"}
_MOST_SHOWN = 8


def pdf(document: Document, paper: str = "a4", *, system_fonts: bool = True) -> tuple[bytes, list[str]]:
    """The file, and a warning if it has letters that no font can show."""
    data = json.dumps(document_data(document, on_paper=True), ensure_ascii=False)
    # The built-in fonts are the same everywhere. The computer's own are only called on for what those lack.
    fonts = typst.Fonts(include_system_fonts=False)
    missing = _unprintable({character for character in data if not character.isascii()}, fonts)
    if missing and system_fonts:
        fonts = typst.Fonts()
        missing = _unprintable(missing, fonts)
    template = files(__package__).joinpath("book.typ").read_bytes()
    content = _compiled(template, fonts, {"book": data, "paper": PAPERS[paper]})
    return content, list(_warnings(missing))


def _compiled(source: bytes, fonts: typst.Fonts, inputs: dict[str, str], *, strict: bool = False) -> bytes:
    compiler = typst.Compiler(source, font_paths=fonts, sys_inputs=inputs)
    content = compiler.compile(format="pdf", pdf_standards=["a-2b"] if strict else [], timestamp=0 if strict else None)
    assert isinstance(content, bytes)
    return content


def _unprintable(characters: set[str], fonts: typst.Fonts) -> set[str]:
    """Typst refuses to write PDF/A with a missing glyph. Halving finds a few that it refuses, of each script."""

    def refused(some: list[str]) -> Iterator[str]:
        try:
            _compiled(b"x #sys.inputs.letters", fonts, {"letters": " ".join(some)}, strict=True)
        except typst.TypstError:
            if len(some) == 1:
                yield some[0]
            else:
                yield from refused(some[: len(some) // 2])
                yield from refused(some[len(some) // 2 :])

    scripts = defaultdict(list)
    for character in sorted(characters):
        if unicodedata.category(character) != "Cf":
            scripts[_script(character)].append(character)
    if next(refused([x for own in scripts.values() for x in own]), None) is None:
        return set()
    return {x for own in scripts.values() for _, x in zip(range(_MOST_SHOWN), refused(own), strict=False)}


def _script(character: str) -> str:
    is_letter = unicodedata.category(character)[0] in "LM"
    return unicodedata.name(character, "unknown").split()[0].title().replace("Cjk", "CJK") if is_letter else "symbols"


def _warnings(missing: set[str]) -> Iterator[str]:
    if missing:
        scripts = listed(sorted({_script(character) for character in missing}))
        yield (
            f"No font on this computer has some of the characters in this book ({scripts}: "
            f"{' '.join(sorted(missing)[:_MOST_SHOWN])}), so the PDF shows boxes for them. "
            "Install a font that has them, or print the HTML book from a browser."
        )
