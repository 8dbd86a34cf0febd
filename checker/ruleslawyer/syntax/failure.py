"""Where a line stopped making sense, and the edits that might mend it."""

from typing import NamedTuple

from ruleslawyer.syntax.grammar import Stuck
from ruleslawyer.syntax.tokens import Token


class Edit(NamedTuple):
    """`text` takes the place of `start..end`. A guess counts only if it mends the line without another guess."""

    start: int
    end: int
    text: str
    cause: str
    is_guess: bool = False


class ParseFailure:
    """`here` is the token that the grammar could not take. Past either end of the line, a token has no text.

    `block` is the first word of the line under which this one is indented.
    """

    def __init__(self, text: str, stuck: Stuck, block: str) -> None:
        self.text, self.block = text, block
        self.tokens, self.position, self.expected = stuck.tokens, stuck.position, stuck.expected
        self.first, self.last = self.tokens[0], self.tokens[-1]
        self.before, self.here, self.after = self.at(-1), self.at(0), self.at(1)
        like_a_row = self.first.kind == "NUMBER" or self.first.text == ".."
        self.in_table = block == "table" or (block == "amend" and like_a_row)
        self.is_row = any(token.text == "->" for token in self.tokens)

    def at(self, offset: int) -> Token:
        position = self.position + offset
        if 0 <= position < len(self.tokens):
            return self.tokens[position]
        edge = self.tokens[0].start if position < 0 else self.tokens[-1].end
        return Token("symbol", "", edge, edge)

    def written(self, first: Token, last: Token) -> str:
        return self.text[first.start : last.end]

    def insert(self, text: str, cause: str, *, is_guess: bool = False) -> Edit:
        """Puts `text` directly after the last token that made sense."""
        return Edit(self.before.end, self.before.end, text, cause, is_guess)

    def swap(self, first: Token, last: Token, word: str, cause: str, *, is_guess: bool = False) -> Edit:
        """Puts a word or a sign in place of some tokens, with a space on each side."""
        left = " " * bool(self.text[: first.start][-1:].strip(" \t\n(["))
        right = " " * bool(self.text[last.end :][:1].strip(" \t\n:"))
        return Edit(first.start, last.end, left + word + right, cause, is_guess)
