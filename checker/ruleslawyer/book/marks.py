"""Emphasis and links inside a string, so that sentences can be built with f-strings.

The marks are control characters, which `typed` takes out of all that a writer wrote.
"""

import re
from typing import Literal, NamedTuple, cast

from ruleslawyer import english

Style = Literal["plain", "term", "strong", "strong_term", "code", "added"]

_MARKED = re.compile("\x02([^\x02-\x04]*)\x03(\\w+) ([^\x02-\x04]*)\x04")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Run(NamedTuple):
    text: str
    style: Style = "plain"
    target: str = ""
    """The anchor that it links to."""


def typed(text: str) -> str:
    """A writer's text, without the characters that no page can show."""
    return _UNPRINTABLE.sub("", text)


def marked(words: str, style: Style, target: str = "") -> str:
    return f"\x02{unmarked(words)}\x03{style} {target}\x04"


def strong(words: str) -> str:
    return marked(words, "strong")


def link(words: str, target: str) -> str:
    return marked(words, "plain", target)


def unmarked(text: str) -> str:
    return typed(_MARKED.sub(r"\1", text))


def runs(text: str) -> list[Run]:
    found, start = [], 0
    for match in _MARKED.finditer(text):
        found += [Run(typed(text[start : match.start()])), Run(match[1], cast(Style, match[2]), match[3])]
        start = match.end()
    return [run for run in (*found, Run(typed(text[start:]))) if run.text]


def capitalized(text: str) -> str:
    """Only a Latin letter is changed: a Greek one is more often a symbol than the start of a word."""
    start = int(text.startswith("\x02"))
    return text if text[start : start + 1] > "\u024f" else text[:start] + english.capitalized(text[start:])


def sentence(text: str) -> str:
    return capitalized(text) + ("" if unmarked(text).rstrip("”\"'").endswith((".", "?", "!", ":")) else ".")
