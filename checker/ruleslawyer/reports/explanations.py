"""What each code means, read from the manual's page on findings."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ruleslawyer.english import capitalized


class Explanation(NamedTuple):
    title: str
    summary: str
    """One sentence."""
    text: str
    """The whole entry, as Markdown without links."""


@cache
def explanations() -> dict[str, Explanation]:
    page = files("ruleslawyer.docs").joinpath("findings.md").read_text(encoding="utf-8")
    _, *parts = re.split(r"^## (\S+)\n", page, flags=re.MULTILINE)
    return {code: _explanation(code, entry) for code, entry in zip(parts[::2], parts[1::2], strict=True)}


def crib() -> str:
    """The language on one page, without its heading and the lines that only lead to other pages."""
    page = files("ruleslawyer.docs").joinpath("crib.md").read_text(encoding="utf-8")
    return page[page.index("```") :]


def explanation(code: str) -> Explanation:
    return explanations()[code]


def _explanation(code: str, entry: str) -> Explanation:
    text = re.sub(r"\[([^]]+)]\((\w+\.md)\)", r"\1 (docs/\2)", entry.strip())
    opening = " ".join(text.partition("\n\n")[0].split())
    return Explanation(capitalized(code.replace("-", " ")), capitalized(opening.partition(": ")[2]), text)
