"""Tells keywords from names where the grammar alone cannot, by the tokens around them. So none has to be reserved."""

from collections.abc import Collection, Sequence

from ruleslawyer.syntax.tokens import RESERVED, Token, depths

_ASSIGNERS = ("=", "+=", "-=")
_WITH_FIELDS = ("pieces", "piece", "amend")


def with_roles(tokens: Sequence[Token], block: str) -> list[Token]:
    first, *rest = tokens
    if first.kind != "word" or first.text in RESERVED or first.text[0].isdigit() or not rest:
        return list(tokens)
    second = rest[0]
    is_option = len(rest) == 2 and second.text == ":" and rest[1].kind == "STRING"
    if is_option or second.text in (*_ASSIGNERS, "["):
        return [first._replace(kind="NAME"), *rest]
    if block in _WITH_FIELDS and second.text == ":" and len(rest) > 1:
        return [first._replace(kind="TRAIT"), *rest]
    if first.text in ("link", "mark"):
        return [first, *(token._replace(kind="NAME") if token.kind in ("DICE", "NUMBER") else token for token in rest)]
    if first.text in ("accept", "read") and second.kind == "word":
        return [first, *_joined(rest)]
    if _has_second_keyword(tokens):
        return [first, second._replace(kind=second.text.upper()), *rest[1:]]
    return list(tokens)


def _joined(tokens: Sequence[Token]) -> list[Token]:
    """`left-behind` and `rich.half` are one name each."""
    joined: list[Token] = []
    for token in tokens:
        if joined and joined[-1].end == token.start and joined[-1].kind in ("word", "NAME"):
            joined[-1] = Token("NAME", joined[-1].text + token.text, joined[-1].start, token.end)
        else:
            joined.append(token)
    return [joined[0]._replace(kind="NAME"), *joined[1:]]


def _has_second_keyword(tokens: Sequence[Token]) -> bool:
    match [token.text for token in tokens[:4]]:
        case ["holds", "up", "to", *_] | ["amend", "every", _, ":"]:
            return True
        case ["shape", "circle", third, *_]:
            return third != "by"
        case ["win", "together", *_]:
            return _begins_a_value(tokens[1:])
        case ["require", "finally", *_]:
            return _begins_a_value(tokens[1:])
    return False


def _begins_a_value(tokens: Sequence[Token]) -> bool:
    """Whether what follows the first token is a new value, rather than more of one that began with it."""
    match [token.text for token in tokens[1:3]]:
        case [] | ["not", "in" | "with"] | ["and" | "or" | "implies" | "in" | "with" | "mod", *_]:
            return False
        case ["(", *_]:
            return tokens[1].start > tokens[0].end
    return tokens[1].kind != "symbol"


def with_every(tokens: Sequence[Token], keywords: Collection[str]) -> Sequence[Token]:
    """`every` is a keyword only directly before a name."""
    marked = list(tokens)
    for position, token in enumerate(tokens[:-1]):
        following = tokens[position + 1]
        if (token.kind, token.text, following.kind) == ("word", "every", "word") and following.text not in keywords:
            marked[position] = token._replace(kind="EVERY")
    return marked


def is_field_assignment(tokens: Sequence[Token]) -> bool:
    """Whether the line is like `m.stunned = true`, whatever word it begins with."""
    if len(tokens) < 4 or tokens[0].text in RESERVED or tokens[1].text not in (".", "(", "["):
        return False
    outside = [token.text for token, depth in zip(tokens, depths(tokens), strict=True) if depth == 0]
    sign = next((position for position, text in enumerate(outside) if text in _ASSIGNERS), 0)
    return sign > 1 and outside[sign - 2] == "."


def split_citations(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """A line, and the `@` citations at its end. In `add @2 "…"`, the citation is part of the line."""
    for position, (token, depth) in enumerate(zip(tokens, depths(tokens), strict=True)):
        if token.text == "@" and depth == 0:
            is_edit = position == 1 and tokens[0].text in ("add", "reword", "strike")
            return (tokens, []) if is_edit or position == 0 else (tokens[:position], tokens[position:])
    return tokens, []
