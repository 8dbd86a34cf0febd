"""Text becomes tokens, a line at a time. What a word processor did to it is undone here."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from ruleslawyer import limits

MARGIN = "\0"
"""Stands for text that is no part of the rules, so that all else keeps its place."""

_RESERVED = """if then else elif and or not implies in mod true false none for let when given otherwise real cite quote
    pass"""
RESERVED = frozenset(_RESERVED.split())
OPENERS, CLOSERS = ("(", "["), (")", "]")
QUOTES = '"“”„'

_DASHES = "-‐‑‒–—−"
_SPELLINGS = {"…": "..", "...": "..", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "÷": "/"}
_ARROWS = "→⟶⇒➔➜➝\uf0e0\uf0e8"
_SPELLINGS |= dict.fromkeys(_ARROWS, "->")
_INVISIBLE = "\0\u00ad\u200b\u2060\ufeff"
_TOKEN = re.compile(
    rf"""(?P<space>(?:[^\S\n]|[{_INVISIBLE}])+)
    |(?P<comment>\#.*)
    |(?P<newline>\n)
    |(?P<NUMBER>[¼½¾]|[0-9]+\.[0-9]+)
    |(?P<word>\w+)
    |(?P<STRING>[{QUOTES}])
    |(?P<symbol>\.\.\.?|[{_DASHES}][>=]|[=!<>+]=|.)""",
    re.VERBOSE,
)
_TRIPLE = re.compile(r'"""(?:\\.|[^\\])*?"""(?!")|[“”„][“”"]{2}.{0,20000}?[“”]{3}(?![“”])', re.DOTALL)
_MARGIN = re.compile(rf"(?:[^\S\n]|[{_INVISIBLE}])*")
_STRAIGHT = re.compile(r'"(?:\\.|[^"\\\n])*"')
# A curly quote ends its text only before what may follow text, so `“within 8” of it”` is whole.
_CURLY = re.compile(
    rf"""[{QUOTES}].*?[{QUOTES}](?=[^\S\n]*(?:$|[\#@)\]=!{_ARROWS}]|[{_DASHES}]>|[:,]\s*(?:$|[{QUOTES}]|[^{QUOTES}\n]*$)
    |(?:as|optional|then|else|and|or|[0-9][0-9.…]*)\b\s*(?:[{QUOTES}]|:|[^{QUOTES}\n]*$)))""",
    re.VERBOSE | re.MULTILINE,
)


class Token(NamedTuple):
    """`text` is the plain spelling, but a string's is as written. A `unit` is the mark in `3"`."""

    kind: str
    """`word`, `symbol`, `unit`, `unclosed`, or a terminal of the grammar such as `NUMBER`."""
    text: str
    start: int
    end: int


class TokenLine(NamedTuple):
    indent: str
    tokens: list[Token]


def token_lines(text: str) -> Iterator[TokenLine]:
    """The lines that hold anything. One whose bracket is never closed ends where it would without the bracket."""
    position = 0
    while position < len(text):
        tokens, end = _line_at(text, position)
        if tokens:
            indent = re.sub(f"[{_INVISIBLE}]", "", text[position : tokens[0].start])
            yield TokenLine(re.sub(r"[^\t]", " ", indent), tokens)
        position = end


def depths(tokens: Sequence[Token]) -> Iterator[int]:
    """How many brackets are open after each token."""
    return accumulate((token.text in OPENERS) - (token.text in CLOSERS) for token in tokens)


def _line_at(text: str, start: int) -> tuple[list[Token], int]:
    tokens: list[Token] = []
    depth = 0
    natural_end = None
    for token in _scan(text, start, len(text)):
        if depth > limits.NESTING:
            return tokens, len(text)  # The parser refuses it.
        if len(tokens) > limits.LINE_TOKENS:
            break
        if token.text != "\n":
            tokens.append(token)
            depth = max(0, depth + (token.text in OPENERS) - (token.text in CLOSERS))
        elif depth == 0:
            return tokens, token.end
        elif natural_end is None and (tokens[-1].text == ":" or _margin(text, token.end) <= _margin(text, start)):
            natural_end = len(tokens), token.end
    if depth and natural_end:
        return tokens[: natural_end[0]], natural_end[1]
    return tokens, len(text)


def _margin(text: str, line_start: int) -> int:
    match = _MARGIN.match(text, line_start)
    return len(match[0]) if match else 0


def tokens_between(text: str, start: int, end: int) -> list[Token]:
    """One more than the limit at most, which the parser then refuses."""
    return list(islice((token for token in _scan(text, start, end) if token.text != "\n"), limits.LINE_TOKENS + 1))


def _scan(text: str, position: int, limit: int) -> Iterator[Token]:
    number_end = -1
    while match := _TOKEN.match(text, position, limit):
        start, position = match.span()
        token = None
        if start == number_end and match[0] in "\"”″'’′":
            token = Token("unit", match[0], start, position)
        elif match.lastgroup == "word":
            token = _word(text, start, position, limit)
        elif match.lastgroup == "STRING":
            token = _string(text, start, limit)
        elif match.lastgroup == "NUMBER":
            token = Token("NUMBER", match[0], start, position)
        elif match.lastgroup in ("symbol", "newline"):
            spelling = "-" + match[0][1:] if match[0][0] in _DASHES else _SPELLINGS.get(match[0], match[0])
            token = Token("symbol", spelling, start, position)
        if token:
            position = token.end
            number_end = position if token.kind in ("NUMBER", "DICE") else -1
            yield token


def _word(text: str, start: int, end: int, limit: int) -> Token:
    # Accents and the vowel signs of many scripts are not `\w`.
    while end < limit and ("a" + text[end]).isidentifier():
        end += 1
    word = unicodedata.normalize("NFC", text[start:end])
    if re.fullmatch("[0-9]+", word):
        return Token("NUMBER", word, start, end)
    return Token("DICE" if re.fullmatch("[0-9]*[dD][0-9]+", word) else "word", word, start, end)


def _string(text: str, start: int, limit: int) -> Token:
    if text.startswith('"""', start):
        match = _TRIPLE.match(text, start, limit)
    elif text[start] == '"':
        match = _STRAIGHT.match(text, start, limit) or _CURLY.match(text, start, limit)
    else:
        match = _TRIPLE.match(text, start, limit) or _CURLY.match(text, start, limit)
    if match:
        return Token("STRING", match[0], start, match.end())
    line_end = text.find("\n", start, limit)
    end = limit if line_end < 0 else line_end
    return Token("unclosed", text[start:end], start, end)


def quote_width(string: str) -> int:
    """How many quotation marks stand at each end of a string token."""
    return 3 if len(string) >= 6 and all(mark in QUOTES for mark in string[:3] + string[-3:]) else 1


def plain_text(written: str) -> str:
    """What the inside of a string says."""
    text = re.sub(r'\\(["\\])', r"\1", written.replace(MARGIN, ""))
    return unicodedata.normalize("NFC", re.sub("[\u00a0\u2007\u202f]", " ", text))
