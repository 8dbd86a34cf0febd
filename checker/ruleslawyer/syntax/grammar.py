"""Feeds one line's tokens to the grammar, deciding which words are keywords."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from importlib import resources
from typing import Any, cast
from zlib import crc32

import lark
import platformdirs

from ruleslawyer import limits
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.builder import Builder, Built
from ruleslawyer.syntax.errors import over_limit
from ruleslawyer.syntax.keywords import is_field_assignment, with_every, with_roles
from ruleslawyer.syntax.tokens import RESERVED, Token, depths, plain_text, quote_width, tokens_between

_MARKED = ("COUNT", "TRAIT", "EVERY", "FINALLY", "TOGETHER", "UP", "CIRCLE")
_THOUSANDS = re.compile(r"[1-9][0-9]?,[0-9]{3}|[1-9][0-9]{0,2}(?=.*,0)(,[0-9]{3})+")
_COUNTING = ("pieces", "holds", "spend", "move", "remove", "deploy")
"""The lines in which a number can stand directly before a name."""


class Stuck(Exception):
    """The grammar cannot take `tokens[position]`, or the line ends too soon. It could take any of `expected`."""

    def __init__(self, tokens: Sequence[Token], position: int, expected: frozenset[str]) -> None:
        self.tokens, self.position, self.expected = tokens, position, expected


class BadBraces(Exception):
    """A `{` in wording that holds no expression."""

    def __init__(self, span: Span) -> None:
        self.span = span


def build_parser(**options: Any) -> lark.Lark:
    return lark.Lark(
        _grammar(),
        parser="lalr",
        lexer="basic",
        start=["line", "row", "expression", "field_assign", "citations"],
        keep_all_tokens=True,
        transformer=Builder(),
        **options,
    )


@cache
def _grammar() -> str:
    return resources.files("ruleslawyer.grammar").joinpath("rules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> lark.Lark:
    """Lark unpickles its cache, so that lies in the user's own folder, and never in the shared temporary one."""
    path = None
    with suppress(OSError, RuntimeError):
        # For a user with no home, it would lie in the working folder, which a stranger may have filled.
        if (folder := platformdirs.user_cache_path("ruleslawyer")).is_absolute():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path = str(folder / f"grammar-{crc32(_grammar().encode()):08x}")
    return build_parser(cache=path or False)


@cache
def _terminals() -> dict[str, str]:
    """The grammar's name for each keyword and symbol."""
    return {terminal.pattern.value: terminal.name for terminal in _parser().terminals}


def keywords() -> list[str]:
    return sorted(word for word in _terminals() if word.isalpha())


def parse_line(source: Source, tokens: Sequence[Token], block: str = "") -> t.Node:
    """`block` is the first word of the line under which it is indented."""
    if any(token.text == "->" for token in tokens):
        return parse_tokens(source, _with_printed_ranges(_with_thousands(tokens)), "row")
    if is_field_assignment(tokens):
        return parse_tokens(source, tokens, "field_assign")
    return parse_tokens(source, with_roles(tokens, block), "line")


def parse_citations(source: Source, tokens: Sequence[Token]) -> tuple[t.Citation, ...]:
    return cast(tuple[t.Citation, ...], parse_tokens(source, tokens, "citations"))


def parse_tokens(source: Source, tokens: Sequence[Token], start: str) -> t.Node:
    parser: Any = _parser().parse_interactive("", start=start)
    tokens = with_every(tokens, _terminals())
    is_counting = start == "line" and tokens[0].kind == "word" and tokens[0].text in _COUNTING
    worded = _wording_position(tokens) if start == "line" else None
    for position, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
        span = Span(source, token.start, token.end)
        if depth > limits.NESTING:
            raise over_limit(span, f"Brackets are nested deeper than the limit of {limits.NESTING}.")
        if position == limits.LINE_TOKENS:
            raise over_limit(span, f"This line is longer than the limit of {limits.LINE_TOKENS:,} words and signs.")
        offered = parser.choices()
        name_fits = (position > 0 and "NAME" in offered) or start in ("row", "field_assign")
        terminal = _terminal(token, name_fits, offered)
        value = _wording(token, span) if position == worded else _value(terminal, token, span)
        try:
            if is_counting and terminal == "NAME" and "COUNT" in offered:
                parser.feed_token(_carrying("COUNT", Built("", None)))
            parser.feed_token(_carrying(terminal, Built(value, span)))
        except lark.UnexpectedToken:
            # A group can stand before `=`, so the parser closes a value there, and forgets that `==` could follow.
            raise Stuck(tokens, position, _expected(offered if token.text == "=" else parser.choices())) from None
    try:
        result = parser.feed_token(lark.Token("$END", ""))
    except lark.UnexpectedToken:
        raise Stuck(tokens, len(tokens), _expected(parser.choices())) from None
    node: t.Node = (result.value if isinstance(result, lark.Token) else result).value
    return node


def _carrying(terminal: str, built: Built) -> lark.Token:
    """A token is a string, and would spell out a value that it was made with."""
    token = lark.Token(terminal, "")
    token.value = built
    return token


def _expected(choices: dict[str, object]) -> frozenset[str]:
    spelled = {name: text for text, name in _terminals().items()}
    return frozenset(spelled.get(name, name) for name in choices if name.isupper() and name not in _MARKED)


def _terminal(token: Token, name_fits: bool, choices: dict[str, object]) -> str:
    keyword = _terminals().get(token.text, "?")
    if token.kind == "symbol" or (token.kind == "word" and token.text in RESERVED):
        return keyword
    if token.kind != "word":
        return token.kind
    if keyword in choices and not (name_fits and "NAME" in choices):
        return keyword
    return "?" if token.text[0].isdigit() else "NAME"


def _value(terminal: str, token: Token, span: Span) -> t.Node | str:
    if terminal in ("NUMBER", "DICE") and len(token.text) > limits.NUMBER_DIGITS:
        raise over_limit(span, f"This number is longer than the limit of {limits.NUMBER_DIGITS} digits.")
    if terminal == "NAME" and len(token.text) > limits.NAME_LETTERS:
        raise over_limit(span, f"This name is longer than the limit of {limits.NAME_LETTERS} letters.")
    match terminal:
        case "NAME" | "TRAIT":
            return t.Name(token.text, span=span)
        case "NUMBER":
            value = Fraction(token.text if token.text.isascii() else unicodedata.numeric(token.text))
            return t.Number(value.numerator if value.denominator == 1 else value, span=span)
        case "DICE":
            count, sides = token.text.lower().split("d")
            return t.Dice(int(count or 1), int(sides), span=span)
        case "STRING":
            width = quote_width(token.text)
            text = _unindented(plain_text(token.text[width:-width]))
            return t.Text(text.strip() if width == 3 else text, span=span)
    return token.text


def _unindented(text: str) -> str:
    """Without the blanks on either side of each line break."""
    first, *others = text.split("\n")
    if not others:
        return first
    return "\n".join([first.rstrip(), *(line.strip() for line in others[:-1]), others[-1].lstrip()])


def _wording_position(tokens: Sequence[Token]) -> int | None:
    """Where a line holds wording: alone, as a reading's answer, as a term's meaning or as a ruling's sentence."""
    if tokens[-1].kind == "STRING" and len(tokens) > 3 and tokens[1].text == "@":
        return len(tokens) - 1
    if tokens[-1].kind == "STRING" and (len(tokens) in (1, 3) or tokens[0].text == "term"):
        return len(tokens) - 1 if len(tokens) == 1 or tokens[-2].text == ":" else None
    return None


def _wording(token: Token, span: Span) -> t.Wording:
    width = quote_width(token.text)
    if token.text.count("{") > limits.LINE_TOKENS:
        raise over_limit(span, f"This wording has more than the limit of {limits.LINE_TOKENS:,} braces.")
    parts: list[str | t.Node] = []
    text = ""
    for match in re.finditer(r"\{\{|\}\}|\{[^{}]*\}?|[^{}]+|\}", token.text[width:-width]):
        piece = match[0]
        if piece in ("{{", "}}") or not piece.startswith("{"):
            text += piece[0] if piece in ("{{", "}}") else _unindented(plain_text(piece))
            continue
        start = token.start + width + match.start()
        braces = Span(span.source, start, start + len(piece))
        inside = tokens_between(span.source.text, start + 1, braces.end - 1)
        if not inside or not piece.endswith("}"):
            raise BadBraces(braces)
        try:
            parts += [text if parts else text.lstrip(), parse_tokens(span.source, inside, "expression")]
        except Stuck:
            raise BadBraces(braces) from None
        text = ""
    parts.append(text.rstrip() if parts else text.strip())
    return t.Wording(tuple(part for part in parts if part != ""), span=span)


def _with_thousands(tokens: Sequence[Token]) -> list[Token]:
    """Joins a key such as `1,000` or `12,500` into one number. `99,100` and `100,200` stay two keys."""
    result: list[Token] = []
    position, levels = 0, list(depths(tokens))
    while tokens[position].text != "->":
        end = position + 1
        while levels[position] == 0 and _is_digit_group(tokens[end - 1 : end + 2]):
            end += 2
        run = tokens[position:end]
        written, after = "".join(token.text for token in run), tokens[end].text
        if _THOUSANDS.fullmatch(written) and (not written.endswith(",100") or after in ("+", "-", "..")):
            run = [run[0]._replace(text=written.replace(",", ""), end=run[-1].end)]
        result += run
        position = end
    return [*result, *tokens[position:]]


def _is_digit_group(tokens: Sequence[Token]) -> bool:
    """Whether they are two numbers, with a comma and no space between them."""
    if len(tokens) < 3 or (tokens[0].kind, tokens[1].text, tokens[2].kind) != ("NUMBER", ",", "NUMBER"):
        return False
    return tokens[0].end + 1 == tokens[2].start


def _with_printed_ranges(tokens: Sequence[Token]) -> list[Token]:
    """Turns the keys `2-5` and `5+` into `2..5` and `5..`."""
    result = list(tokens)
    start = 0
    for end, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
        if depth == 0 and token.text in (",", "->"):
            if _is_printed_range(tokens[start:end]):
                result[start + 1] = tokens[start + 1]._replace(text="..")
            if token.text == "->":
                break
            start = end + 1
    return result


def _is_printed_range(key: Sequence[Token]) -> bool:
    match [token.kind if token.kind == "NUMBER" else token.text for token in key]:
        case ["NUMBER", "+"]:
            return True
        case ["NUMBER", "-", "NUMBER"]:
            low, _, high = key
            # With spaces, `2 - 5` is still how a rulebook prints a range, but `6 - 1` can only be a subtraction.
            rises = (low.text + high.text).isascii() and float(low.text) < float(high.text)
            return rises or high.start == low.end + 1
    return False
