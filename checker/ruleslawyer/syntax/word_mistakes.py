"""Mistakes with keywords, names and the shape of a line."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from ruleslawyer.syntax.failure import Edit, ParseFailure
from ruleslawyer.syntax.forms import FORMS
from ruleslawyer.syntax.tokens import RESERVED, Token

_SYNONYMS = {
    "elseif": "elif", "elsif": "elif", "otherwise": "else", "var": "state", "variable": "state", "constant": "const",
    "parameter": "param", "function": "def", "func": "def", "define": "def", "enum": "type", "include": "use",
    "import": "use", "title": "scenario", "move": "action", "pick": "choose", "place": "choose", "select": "choose",
    "call": "do", "winner": "win", "tie": "draw", "invariant": "always", "assert": "always", "foreach": "for",
    "where": "if",
}  # fmt: skip
_NAMING = """type const param assume def table setup board route state rule action event procedure outcome always never
    possible example odds reading ruling let choose"""
_QUOTING = ("scenario", "section", "source", "use", "cite", "quote")
_FREE = {"none": "nothing", "pass": "skip", "mod": "modifier", "in": "inside", "true": "yes", "false": "no"}
_PLAIN = ("", "reading", "table", "setup", "board", "outcome", "def", "ruling")
"""The blocks that hold no statements."""
_TEXT = "Text stands in double quotes."


def keywords(failure: ParseFailure) -> Iterator[Edit]:
    first, here, before = failure.first, failure.here, failure.before
    if (before.text, here.text) == ("else", "if") and before is first:
        yield Edit(before.start, here.end, "elif", "`else if` is written `elif`.")
    if here.text in ("elif", "elseif", "elsif") and "else" in failure.expected:
        yield Edit(here.start, here.end, "else if", f"Within a line, `{here.text}` is written `else if`.")
    if (before.text == "for" and here.text == "each") or (failure.at(-2).text, before.text) == ("for", "each"):
        each = before if before.text == "each" else here
        yield Edit(each.start, each.end + 1, "", "`for` is followed directly by a name.")
    if first.text == "set" and failure.position == 1:
        yield Edit(first.start, here.start, "", "A state is set with `=` alone.", is_guess=True)
    if first.text == "if" and failure.block == "outcome" and not here.text:
        yield Edit(first.start, first.end, "when", "The conditions of an outcome begin with `when`.")
    if first.text == "roll" and failure.position == 1 and failure.last.kind == "DICE":
        cause = "To roll and keep the result, give it a name with `let`."
        yield Edit(first.start, failure.last.start, "let roll = ", cause)
    if here.text == "wins" and here is failure.last and failure.position == 1:
        yield Edit(first.start, here.end, f"win {first.text}", "The winner comes after `win`.")
    if (failure.at(-2).text, before.text) == ("if", "possible") and here.text:
        cause = "`if possible` comes last."
        yield Edit(failure.at(-2).start, failure.last.end, f"{failure.written(here, failure.last)} if possible", cause)
    if first.text in RESERVED and [token.kind for token in failure.tokens[1:]] == ["symbol", "STRING"]:
        return  # An option of a reading, with a reserved word for its name.
    if first.text not in FORMS and not failure.is_row:
        yield from _respelt(first, FORMS)
    yield from _respelt(here, [word for word in failure.expected if word.islower()])
    if before is not first and before.text not in RESERVED and before.text.lower() in RESERVED:
        yield from _respelt(before, RESERVED)


def _respelt(token: Token, known: Collection[str]) -> Iterator[Edit]:
    word = token.text.lower()
    if token.kind not in ("word", "NAME") or token.text in known:
        return
    if word in known:
        yield Edit(token.start, token.end, word, f"Keywords are in small letters: `{word}`, not `{token.text}`.")
        return
    swapped = [other for other in sorted(known) if sorted(other) == sorted(word)]
    for meant in (_SYNONYMS.get(word), *swapped, *get_close_matches(word[:30], sorted(known), n=2, cutoff=0.7)):
        if meant in known and meant:
            cause = f"`{token.text}` is not a keyword here. Did you mean `{meant}`?"
            yield Edit(token.start, token.end, meant, cause, is_guess=True)


def punctuation(failure: ParseFailure) -> Iterator[Edit]:
    first, here, before, expected = failure.first, failure.here, failure.before, failure.expected
    is_keyword = first.text in FORMS
    if ":" in expected and is_keyword:
        if not here.text:
            yield failure.insert(":", "This line needs a `:` at its end.")
        elif here.text in ("then", "do", "{", ";") and failure.after.text in ("", ":"):
            yield Edit(before.end, failure.last.end, ":", f"A block begins with `:`, not with `{here.text}`.")
        elif here.text == "=" and first.text != "state":
            yield Edit(before.end, here.end, ":", "A `:` is due here, not `=`.", is_guess=True)
    if here.text == ":" and "=" in expected and is_keyword:
        if equals := next((token for token in failure.tokens[failure.position :] if token.text == "="), None):
            yield Edit(here.start, equals.start, " ", f"A `{first.text}` takes no type.", is_guess=True)
        yield failure.swap(here, here, "=", "An `=` is due here, not `:`.", is_guess=True)
    if first.text == "def" and before.text == ":" and here.text:
        yield failure.swap(before, before, "=", "A def of one line has `=` before its value.", is_guess=True)
    if here.text in (":", ";", ",", ".", "\\") and here is failure.last:
        yield Edit(before.end, here.end, "", f"This line takes no `{here.text}` at its end.")
    if before.text == "." and not here.text:
        yield Edit(before.start, before.end, "", "This line takes no `.` at its end.")
    if first.text in FORMS and failure.at(-failure.position + 1).text in (":", "=") and len(failure.tokens) > 2:
        sign = failure.tokens[1]
        yield Edit(first.end, sign.end, "", f"`{first.text}` takes no `{sign.text}` after it.")
    if first.text == "type" and here.text in (",", "or", "/"):
        yield failure.swap(here, here, "|", "The members of a type have `|` between them.")
    if first.text == "type" and before.text == "or":
        yield failure.swap(before, before, "|", "The members of a type have `|` between them.")
    if first.text in ("players", "link") and here.text in ("and", "vs", "|", "&", "-"):
        yield Edit(before.end, here.end, ",", "The names in a list have commas between them.")
    if first.text == "field" and (sides := re.search(r"(?<=[0-9])\s*[x×X*,]\s*(?=[0-9])", failure.text)):
        yield Edit(*sides.span(), " by ", "The sides of the field have `by` between them.")


def names(failure: ParseFailure) -> Iterator[Edit]:
    first, here, before, after = failure.first, failure.here, failure.before, failure.after
    reserved = first if first.text in RESERVED and failure.position == 1 and here.text in ("=", "+=", "-=") else here
    if first.text == "type" and here.text == "|":
        reserved = before
    if reserved.text in RESERVED and ("NAME" in failure.expected or reserved is not here):
        cause = f"`{reserved.text}` is a reserved word, so it cannot be a name."
        yield Edit(reserved.start, reserved.end, _FREE.get(reserved.text, f"my_{reserved.text}"), cause, is_guess=True)
    if "NAME" in failure.expected and here.kind == "DICE":
        cause = f"`{here.text}` is a roll of dice, so it cannot be a name."
        yield Edit(here.start, here.end, f"my_{here.text}", cause, is_guess=True)
    if "NAME" in failure.expected and (numbered := re.fullmatch(r"([0-9]+(?:st|nd|rd|th)?)_?(\w+)", here.text)):
        if "NUMBER" in failure.expected and numbered[1].isdigit() and here.kind == "word":
            yield Edit(here.start, here.end, f"{numbered[1]} * {numbered[2]}", "Multiply with `*`.", is_guess=True)
        if here.kind == "word":
            cause = "A name cannot begin with a digit."
            yield Edit(here.start, here.end, f"{numbered[2]}_{numbered[1]}", cause, is_guess=True)
    if first.text not in _NAMING.split():
        return
    if failure.position == 1 and here.kind == "STRING" and (words := re.findall(r"\w+", here.text.lower())):
        cause = "A name has no quotes or spaces. Wording goes on the line above."
        yield Edit(here.start, here.end, "_".join(words), cause)
    elif failure.position == 1 and here.text == ":":
        yield failure.insert(f" my_{first.text}", f"This `{first.text}` needs a name.")
    if first.text == "action" and here.kind == "word" and after.text == ":" and "by" in failure.expected:
        yield failure.insert(" by", "The player who may do an action comes after `by`.", is_guess=True)
    if first.text == "choose" and here is failure.last and here.kind == "word" and "by" in failure.expected:
        word = " at" if here.text == "random" else " by"
        yield failure.insert(word, "A choice is made `by` a player, or `at random`.", is_guess=True)
    if failure.position == 2 and (long := _LONG_NAME.match(failure.text, before.start)):
        cause = "A name is one word: join its parts with `_`."
        yield Edit(*long.span(), re.sub(r"\W+", "_", re.sub("['’]", "", long[0])), cause, is_guess=True)
    if first.text in ("always", "never", "possible", "example", "assume", "odds") and failure.position <= 2:
        cause = f"`{first.text}` is followed by a name and a `:`."
        if here.kind != "symbol" and failure.position == 2 and here.text not in RESERVED:
            yield failure.insert(":", cause, is_guess=True)
        yield Edit(first.end, first.end, f" my_{'odds' if first.text == 'odds' else 'claim'}:", cause, is_guess=True)


_LONG_NAME = re.compile(r"\w+(?:[-'’ ]\w+){1,8}?(?= *[:=(\[]| (?:by|on|gives|from)\b)")


def missing_parts(failure: ParseFailure) -> Iterator[Edit]:
    first, here, expected = failure.first, failure.here, failure.expected
    rest = failure.written(here, failure.last)
    if first.text in _QUOTING and failure.position == 1 and rest:
        yield Edit(here.start, failure.last.end, '"' + rest.strip('"') + '"', _TEXT, is_guess=True)
    if first.text == "state" and here.text == "=" and ":" in expected:
        value = failure.after.text
        type_ = {"true": "bool", "false": "bool", "none": "Player or none"}.get(value, "MyType")
        if re.fullmatch("[0-9]{1,9}", value):
            type_ = f"0..{max(10, int(value))}"
        yield failure.insert(f": {type_}", "A state needs a type, which says what values it can hold.")
    if first.text == "state" and not here.text and "=" in expected:
        low = re.search(r": *(-?[0-9]+)[^:]*$", failure.text)
        value = {"none": "none", "bool": "false"}.get(failure.last.text, low[1] if low else "first_value")
        yield failure.insert(f" = {value}", "A state needs a first value.")
    if here.text in (",", ")") and expected == {":"}:
        yield failure.insert(": 1..6", "Each argument needs a type.")
    if first.text == "choose" and ":" in expected and here.text in ("", "by", "at"):
        yield failure.insert(": tile", "Say what is chosen: a `tile`, a `point`, or a value of another type.")
    if first.text == "choose" and here.text == "," and (typed := re.search(r": *[\w.]+", rest)):
        yield failure.insert(typed[0], "Each thing that is chosen needs a type of its own.")
    if first.text == "legend" and "STRING" in expected and len(here.text) == 1:
        yield Edit(here.start, here.end, f'"{here.text}"', "A map's symbol stands in double quotes.")
    if first.text not in FORMS and failure.position == 1 and here.text in ("(", "") and failure.block not in _PLAIN:
        yield Edit(first.start, first.end, f"do {first.text}", "A procedure is run with `do`.", is_guess=True)
    if failure.block == "reading" and first is failure.last:
        yield failure.insert(': "What this option says."', "An option needs a `:` and its answer, in quotes.")
    if here.text and failure.position and first.text in FORMS:
        for sign in (":", " =", ",", " then"):
            if sign.strip() in expected and here.kind != "symbol" and here.text != "if":
                yield failure.insert(sign, f"`{sign.strip()}` is missing here.", is_guess=True)
    if first.text not in FORMS and not failure.in_table:
        yield from _unquoted(failure)


def _unquoted(failure: ParseFailure) -> Iterator[Edit]:
    whole = failure.written(failure.first, failure.last)
    if failure.position == 2 and failure.before.text == ":" and failure.here.text and "=" not in whole:
        yield Edit(
            failure.here.start,
            failure.last.end,
            f'"{failure.written(failure.here, failure.last)}"',
            _TEXT,
            is_guess=True,
        )
    elif len(re.findall(r"[^\W\d]{2,}", whole)) > 2 and not re.search('[=<>"_]|:$', whole):
        cause = "This line is not a rule. Wording stands in double quotes, and a comment begins with `#`."
        yield Edit(failure.first.start, failure.last.end, f'"{whole}"', cause, is_guess=True)
