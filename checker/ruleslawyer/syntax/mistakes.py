"""Says why a line does not parse. A corrected line is shown only if it does parse."""

import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise

from ruleslawyer.english import listed
from ruleslawyer.findings import Refusal
from ruleslawyer.nodes import mutable
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax import sign_mistakes as signs
from ruleslawyer.syntax import tabletop_mistakes as tabletop
from ruleslawyer.syntax import word_mistakes as words
from ruleslawyer.syntax.errors import syntax_error, write_this
from ruleslawyer.syntax.failure import Edit, ParseFailure
from ruleslawyer.syntax.forms import FORMS
from ruleslawyer.syntax.grammar import BadBraces, Stuck
from ruleslawyer.syntax.tokens import MARGIN, Token, tokens_between

# The likelier explanation comes first.
_MISTAKES = (
    signs.quotes, signs.rows, signs.numbers, tabletop.pieces, tabletop.sequence, words.keywords, signs.signs,
    signs.brackets, words.punctuation, words.names, words.missing_parts,
)  # fmt: skip
_MOST_TRIES = 80
_MOST_EDITS = 8
_MOST_TOKENS = 300
_TERMS = {"NAME": "a name", "NUMBER": "a number", "STRING": "text in quotes", "$END": "the end of the line"}


def explain(source: Source, stuck: Stuck, parse: Callable[[Source, list[Token]], object], block: str) -> Refusal:
    """`parse` is what raised `stuck`."""
    start, end = stuck.tokens[0].start, stuck.tokens[-1].end
    text = source.text[start:end]
    shifted = [token._replace(start=token.start - start, end=token.end - start) for token in stuck.tokens]
    failure = ParseFailure(text, Stuck(shifted, stuck.position, stuck.expected), block)
    edits, mended = _Mender(parse).mend(failure) if len(shifted) <= _MOST_TOKENS else ([], "")
    if not edits:
        token, cause, mend = _unmended(failure)
        return syntax_error(Span(source, start + token.start, start + token.end), cause, mend)
    left, right = edits[0].start, edits[0].end
    if trimmed := text[left:right].strip():
        left = text.index(trimmed, left)
        right = left + len(trimmed)
    else:  # What is missing is pointed at by the token before it.
        left = max((token.start for token in shifted if token.start < left), default=0)
    place = Span(source, start + left, start + right)
    causes = list(dict.fromkeys(edit.cause for edit in edits))
    return syntax_error(place, " ".join(causes[:3]), write_this(_on_one_line(mended)))


def _on_one_line(text: str) -> str:
    """The comments inside brackets must go, or they would swallow the rest."""
    tokens = tokens_between(text, 0, len(text))
    for left, right in reversed(list(pairwise(tokens))):
        if "\n" in text[left.end : right.start]:
            text = f"{text[: left.end]} {text[right.start :]}"
    return text.replace(MARGIN, "")


@mutable
class _Mender:
    parse: Callable[[Source, list[Token]], object]
    tries: int = 0

    def mend(self, failure: ParseFailure, may_guess: bool = True, room: int = _MOST_EDITS) -> tuple[list[Edit], str]:
        """The edits after which the line parses, each made to the text that the one before it left, and the result."""
        for edit in _edits(failure) if room else ():
            text = failure.text[: edit.start] + edit.text + failure.text[edit.end :]
            if (edit.is_guess and not may_guess) or text == failure.text or self.tries == _MOST_TRIES:
                continue
            self.tries += 1
            try:
                if tokens := tokens_between(text, 0, len(text)):
                    self.parse(Source("", text), tokens)
            except Stuck as stuck:
                following = ParseFailure(text, stuck, failure.block)
                if _gets_further(failure, edit, following):
                    others, mended = self.mend(following, may_guess and not edit.is_guess, room - 1)
                    if others:
                        return [edit, *others], mended
            except (BadBraces, Refusal):
                continue
            else:
                return [edit], text
        return [], ""


def _gets_further(failure: ParseFailure, edit: Edit, following: ParseFailure) -> bool:
    return following.is_row != failure.is_row or following.here.start >= edit.start + len(edit.text.rstrip())


def _edits(failure: ParseFailure) -> Iterator[Edit]:
    for mistake in _MISTAKES:
        yield from mistake(failure)


def _unmended(failure: ParseFailure) -> tuple[Token, str, str]:
    """The place, the cause and some advice, where no small edit mends the line."""
    here, before, first = failure.here, failure.before, failure.first
    place = here if here.text else before
    form = "1..3 -> 0" if failure.in_table and first.text != "given" else FORMS.get(first.text)
    example = f"Such a line looks like `{form}`." if form else ""
    opener = signs.open_bracket(failure)
    if opener and (not here.text or "\n" in failure.text[before.end : here.start]):
        return opener, f"This `{opener.text}` is still open where the line should end.", "Close it, or take it out."
    if here.kind == "unclosed":
        return here, "This text has no closing quotation mark.", example
    if first.text in ("and", "or"):
        return place, "A line goes on only inside brackets.", "Put `(` and `)` around the whole expression."
    if not here.text and before.text in ("and", "or", "implies", "+", "*", "then"):
        mend = "Add what is missing. An expression of several lines needs `(` and `)` around it."
        return place, f"Nothing follows this `{before.text}`.", mend
    if first.text == "if" and _has_one_branch(failure):
        cause = "An `if` line ends in `:`, and what happens goes on the lines below it."
        then = next(token for token in failure.tokens if token.text == "then")
        return then, cause, f"Put `:` in place of `then`, and indent `{failure.text[then.end :].strip()[:80]}` below."
    if here.text and before.text == ":" and failure.expected == {"$END"}:
        return (
            here,
            "What follows this `:` goes on a line of its own.",
            f"Indent `{failure.written(here, failure.last)}` below.",
        )
    if first.text in ("lose", "loses") or here.text == "loses":
        return first, "An outcome says who wins, not who loses.", "Name the other player, as in `win blue`."
    if here.text == "|" and first.text == "pieces" and any(token.text == "=" for token in failure.tokens):
        cause = "The sorts on one `pieces` line share an owner and a place, which come after the last of them."
        return here, cause, "For another owner or place, write another `pieces` line."
    if here.text == "|" and first.text != "type":
        return here, "Members are listed only in a `type` line.", "Declare `type Cover = open | partial`; use `Cover`."
    if first.text in ("at", "rule") and before.text == "round" and here.kind == "NUMBER":
        mend = f"Take out `{here.text}`, and add the line `when round == {here.text}`."
        return here, "A moment comes in every round, and a condition picks one.", mend
    if here.text == ";":
        return here, "Each statement stands on a line of its own.", "Begin a new line in place of the `;`."
    if here.text in ("?", "if") or (not here.text and "else" in failure.expected):
        return (
            place,
            "A choice between two values needs `if`, `then` and `else`.",
            "Write it like `if hit then 2 else 0`.",
        )
    if len(here.text) == 1 and not here.text.isprintable():
        name = unicodedata.name(here.text, "a control character").lower()
        return here, f"A hidden character stands here: U+{ord(here.text):04X}, {name}.", "Delete it."
    if failure.position <= 1 and first.text not in FORMS and not failure.in_table and "+=" in failure.expected:
        return first, f"No line begins with `{first.text[:40]}`, unless `=`, `+=` or `-=` follows.", ""
    found = f"`{failure.written(here, here)[:40]}` cannot stand here" if here.text else "This line ends too soon"
    return place, f"{found}{_due(failure.expected)}.", example


def _has_one_branch(failure: ParseFailure) -> bool:
    """Whether the line is like `if hit then wounds += 1`."""
    texts = [token.text for token in failure.tokens]
    return "then" in texts[:-1] and "else" not in texts and failure.block != ""


def _due(expected: frozenset[str]) -> str:
    if {"NAME", "NUMBER"} <= expected:
        return ": a value is due"
    if "==" in expected or "mod" in expected:
        return ""
    terms = sorted(_TERMS.get(term, f"`{term}`") for term in expected)
    return f": {listed(terms, 'or')} is due" if len(terms) <= 5 else ""
