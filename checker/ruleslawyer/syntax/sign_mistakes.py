"""Mistakes with quotation marks, numbers, signs and brackets."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from ruleslawyer.syntax.failure import Edit, ParseFailure
from ruleslawyer.syntax.tokens import CLOSERS, OPENERS, QUOTES, Token

_INCHES = "Lengths are plain numbers, in inches."
_UNITS = {
    **dict.fromkeys(('"', "”", "″", "''", "in", "inch", "inches"), Fraction(1)),
    **dict.fromkeys(("'", "’", "′", "ft", "foot", "feet"), Fraction(12)),
    "cm": Fraction(100, 254),
    "mm": Fraction(10, 254),
}
_MEASURE = re.compile(rf"([0-9]+(?:\.[0-9]+)?) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![^\W\dx])")
_FEET_AND_INCHES = re.compile(r"([0-9]+)['’′] ?([0-9]+)[\"”″]")
_TARGET_ON_DICE = re.compile(r"\b([0-9]{1,9})\+ on (?:an? )?([0-9]{0,9}[dD][0-9]+)")
_ARROWS = ("=>", "==>", "-->", "->>", ":", "=", "|")
# What people write, longest first, and what each may stand for.
_SIGNS = {
    "is greater than": ">", "is more than": ">", "is less than": "<", "is at least": ">=", "is at most": "<=",
    "is not in": "not in", "is not": "!=", "is in": "in", "is": "==", "equals": "==", "= =": "==",
    "== =": "==", "!= =": "!=", "= <": "<=", "= >": ">=", "> =": ">=", "< =": "<=", "! =": "!=", "< >": "!=",
    "= !": "!=", ": =": "=", "+ =": "+=", "- =": "-=", "& &": "and", "&": "and", "| |": "or", "|": "or", "!": "not",
    "¬": "not", "∧": "and", "∨": "or", "%": "mod", "·": "*", "->": "implies", "plus": "+", "minus": "-",
    "times": "*",
}  # fmt: skip
_AUTOCORRECTED = {"©": "(c)", "®": "(r)", "€": "(e)", "™": "(tm)"}


def quotes(failure: ParseFailure) -> Iterator[Edit]:
    here, before = failure.here, failure.before
    rest = failure.text[here.start :]
    if before.kind == "STRING" and any(mark in rest for mark in QUOTES):
        if re.search("[0-9½¼¾].$", before.text):
            cause = 'This inch mark ends the text early. Inside quotes, write `inches`, or `\\"` for the mark.'
            yield Edit(before.end - 1, before.end, " inches", cause)
        if len(inner := failure.text[before.start + 1 : failure.last.end - 1].split('"')) > 1:
            cause = 'This quotation mark ends the text early. Inside quotes, write `\\"` for one.'
            text = '\\"'.join(part.removesuffix("\\") for part in inner)
            yield Edit(before.start + 1, failure.last.end - 1, text, cause, is_guess=True)
    if here.kind == "unclosed":
        marks = '"""' if here.text.startswith('"""') else '"'
        cause = f"This text has no closing `{marks}`."
        if marks == '"' and here is failure.first:
            cause += ' Text of several lines stands between `"""` and `"""`.'
        yield Edit(here.start, here.end, marks + here.text[len(marks) :].rstrip() + marks, cause)
    if single := re.match("['‘`«](.*)['’`»]", rest) if rest.count("'") != 4 else re.match("'(.*?)'", rest):
        yield Edit(here.start, here.start + single.end(), f'"{single[1]}"', "Text stands in double quotes.")


def _in_inches(number: str, unit: Fraction) -> str:
    return f"{float(number) * unit:.12g}" if unit >= 1 else f"({number} / {float(1 / unit):g})"


def numbers(failure: ParseFailure) -> Iterator[Edit]:
    here, before, after = failure.here, failure.before, failure.after
    if (target := _TARGET_ON_DICE.search(failure.text)) and target.start() <= here.start < target.end():
        yield Edit(*target.span(), f"{target[2]} >= {target[1]}", "To ask for a roll or more, compare with `>=`.")
    for token in (here, before, failure.at(-2)):
        if both := _FEET_AND_INCHES.match(failure.text, token.start):
            yield Edit(*both.span(), str(int(both[1][:9]) * 12 + int(both[2][:9])), _INCHES)
        elif (measure := _MEASURE.match(failure.text, token.start)) and len(measure[1]) < 10:
            unit = _UNITS[measure[2]]
            # In `4 by 6 feet`, the unit is that of both sides. A width of 12 or more is in inches already.
            width = re.fullmatch(r"(?:field|shape) ([0-9]{1,9}) by ", failure.text[: token.start])
            if width and (unit < 1 or (unit > 1 and int(width[1]) < 12)):
                sides = f"{_in_inches(width[1], unit)} by {_in_inches(measure[1], unit)}"
                yield Edit(width.start(1), measure.end(), sides, _INCHES)
            yield Edit(*measure.span(), _in_inches(measure[1], unit), _INCHES)
    if before.kind == "DICE" and here.kind == "unit":
        yield Edit(here.start, here.end, "", _INCHES)
    if before.kind == "NUMBER":
        yield from _after_a_number(failure)
    if here.text == "." and after.kind == "NUMBER" and before.kind == "symbol":
        yield Edit(here.start, here.end, "0.", "A number begins with a digit.")
    if mixed := re.fullmatch("([0-9]{1,9})([¼½¾])", here.text):
        decimal = str(int(mixed[1]) + unicodedata.numeric(mixed[2]))
        yield Edit(here.start, here.end, decimal, "Write this number as a decimal.")
    if before.text == "+" and failure.at(-2).kind == "NUMBER":
        number, sign = failure.at(-2), failure.at(-3)
        cause = f"`{number.text}+` can only be a row's key. Elsewhere, compare with `>=`."
        if sign.text in ("==", ">=", "in"):
            yield failure.swap(sign, before, f">= {number.text}", cause)
        yield Edit(before.start, before.end, "..", cause, is_guess=True)
    yield from _dice(failure)


def _after_a_number(failure: ParseFailure) -> Iterator[Edit]:
    here, before, after = failure.here, failure.before, failure.after
    if here.text == "%" and after.kind != "NUMBER":
        yield Edit(here.start, here.end, "/100", "There is no `%`: a chance is a fraction from 0 to 1.")
    if here.text == "," and after.kind == "NUMBER" and before.end + 1 == after.start:
        cause = "A number has no commas, and its decimal mark is a point."
        yield Edit(here.start, here.end, "" if len(after.text) == 3 and before.text != "0" else ".", cause)
    if here.text in ("to", "through", "-") and after.text:
        yield Edit(before.end, after.start, "..", "A range is written with `..`.")
    if here.text in ("(", "x") and failure.first.text != "field":
        yield Edit(
            before.end, after.start if here.text == "x" else here.start, " * ", "Multiply with `*`.", is_guess=True
        )


def _dice(failure: ParseFailure) -> Iterator[Edit]:
    here, before = failure.here, failure.before
    for token in (failure.at(-2), before, here):
        if percent := re.compile("[0-9]*[dD]%").match(failure.text, token.start):
            yield Edit(percent.end() - 1, percent.end(), "100", "Percentile dice are `d100`.")
        spaced = re.compile(r"[0-9]* *[dD] *[0-9]+\b").match(failure.text, token.start)
        if spaced and " " in spaced[0] and (token.kind != "DICE"):
            yield Edit(*spaced.span(), spaced[0].replace(" ", ""), "Dice are written without spaces.")
    if here.kind == "DICE" and before.text in ("a", "an", "roll"):
        yield Edit(before.start, here.start, "", "Dice stand by themselves, and are rolled wherever they stand.")
    elif here.kind == "DICE" and before.kind == "word" and not here.text[0].isdigit() and failure.position > 1:
        cause = "For a number of dice that varies, use `dice`."
        yield Edit(before.start, here.end, f"dice({before.text}, {here.text[1:]})", cause, is_guess=True)
    if kept := re.fullmatch("([0-9]+[dD][0-9]+)k([hl]?)([0-9]+)", here.text):
        text = f"{'lowest' if kept[2] == 'l' else 'highest'}({kept[3]}, {kept[1]})"
        yield Edit(here.start, here.end, text, "To keep some of the dice, use `highest` or `lowest`.")


def rows(failure: ParseFailure) -> Iterator[Edit]:
    if not failure.in_table or failure.first.text == "given":
        return
    first, tokens = failure.first, failure.tokens
    if first.text == "else":
        yield Edit(first.start, first.end, "otherwise", "The row that takes all the rest is `otherwise`.")
    if failure.is_row:
        yield from _row_parts(failure)
        return
    cause = "A row has `->` between its key and its result."
    for arrow in _ARROWS:
        for token in tokens[1:]:
            if token.kind == "symbol" and failure.text.startswith(arrow, token.start) and token.text != "==":
                yield failure.swap(token, token._replace(end=token.start + len(arrow)), "->", cause)
                break
    gaps = [(a, b) for a, b in pairwise(tokens[:20]) if a.end < b.start]
    for left, right in sorted(gaps, key=lambda gap: gap[0].end - gap[1].start):
        stop = right.end if right.text in ("-", ">") and failure.text[right.end :][:1] == " " else left.end
        if not (left.text == "," or (left.kind == "symbol" and left.text not in ("+", "..", ")"))):
            yield Edit(left.end, stop, " ->", cause)


def _row_parts(failure: ParseFailure) -> Iterator[Edit]:
    arrow = next(token for token in failure.tokens if token.text == "->")
    key = failure.text[failure.first.start : arrow.start].rstrip()
    cause = "An open range of values is written as `..3` or `4..`."
    ends = {r"(?:<=|≤) ?(\d+)": "..{}", r"(?:>=|≥) ?(\d+)": "{}..", r"(\d+)-": "..{}"}
    for pattern, form in ends.items():
        if match := re.fullmatch(pattern, key):
            yield Edit(failure.first.start, failure.first.start + len(key), form.format(match[1]), cause)
    if match := re.fullmatch(r"([<>]) ?([0-9]{1,9})", key):
        text = f"..{int(match[2]) - 1}" if match[1] == "<" else f"{int(match[2]) + 1}.."
        yield Edit(failure.first.start, failure.first.start + len(key), text, cause)
    if failure.here is arrow and failure.before.text == "-" and failure.before.end == arrow.start:
        yield Edit(failure.before.start, arrow.end, "->", "A row has `->` between its key and its result.")
    result = failure.text[arrow.end : failure.last.end].strip()
    if failure.here.start > arrow.start and re.fullmatch(r"[^\W\d][^\"=<>]* [^\"=<>]*", result):
        yield Edit(arrow.end, failure.last.end, f' "{result}"', "Text stands in double quotes.", is_guess=True)


def signs(failure: ParseFailure) -> Iterator[Edit]:
    here, before = failure.here, failure.before
    if (
        failure.text.startswith("=>", here.start)
        and failure.first.text in ("always", "example")
        and failure.at(2).kind != "NUMBER"
    ):
        yield failure.swap(
            here, failure.after, "implies", "For “if … then”, write `implies`. For “at least”, write `>=`."
        )
    for written, meant in _SIGNS.items():
        words = written.split()
        for back in range(len(words)):
            tokens = [failure.at(offset - back) for offset in range(len(words))]
            if [token.text for token in tokens] == words:
                cause = f"`{failure.written(tokens[0], tokens[-1])}` is written `{meant}` here."
                yield failure.swap(tokens[0], tokens[-1], meant, cause)
    arrow = next((token for token in failure.tokens if token.text == "->"), None)
    if arrow and not failure.in_table:
        yield failure.swap(arrow, arrow, "implies", "`->` belongs in a table's rows. For “if … then”, write `implies`.")
    if here.text == "=" and "==" in failure.expected and not (failure.first.text == "state" and _is_first(failure)):
        yield failure.swap(here, here, "==", "To compare, write `==`. A single `=` sets a value.")
    if here.text == "==" and "=" in failure.expected:
        yield failure.swap(here, here, "=", "To set a value, write a single `=`. `==` compares.", is_guess=True)
    if here.text in ("+", "-", "*", "/") and "+=" in failure.expected:
        yield from _changes(failure)
    if here.text == "^" or (before.text, here.text) == ("*", "*"):
        base, power = failure.at(-1 if here.text == "^" else -2), failure.after
        if power.text in ("2", "3") and base.kind != "symbol":
            product = " * ".join([base.text] * int(power.text))
            yield Edit(base.start, power.end, product, "There are no powers: multiply instead.")
    if here.text in _AUTOCORRECTED:
        cause = f"A word processor seems to have turned `{_AUTOCORRECTED[here.text]}` into `{here.text}`."
        yield Edit(here.start, here.end, _AUTOCORRECTED[here.text], cause)
    for token in (before, here):
        if failure.text.startswith(("//", "/*", "--") if token is failure.first else ("//", "/*"), token.start):
            yield Edit(token.start, token.start + 2, "#", "A comment begins with `#`.")


def _is_first(failure: ParseFailure) -> bool:
    return all(token.text != failure.here.text for token in failure.tokens[: failure.position])


def _changes(failure: ParseFailure) -> Iterator[Edit]:
    sign, after = failure.here, failure.after
    if after.text == sign.text and sign.text in "+-":
        yield Edit(failure.before.end, after.end, f" {sign.text}= 1", f"There is no `{sign.text * 2}`.")
    elif after.text == "=" and failure.at(2).text:
        value = failure.written(failure.at(2), failure.last)
        value = value if failure.at(2) is failure.last else f"({value})"
        text = f"= {failure.written(failure.first, failure.before)} {sign.text} {value}"
        yield Edit(sign.start, failure.last.end, text, f"There is no `{sign.text}=`, only `+=` and `-=`.")
    elif sign.text in "+-":
        yield Edit(sign.start, sign.end, f"{sign.text}=", "To change a state, use `=`, `+=` or `-=`.", is_guess=True)


def open_bracket(failure: ParseFailure) -> Token | None:
    """The innermost bracket that is open where the line stopped making sense."""
    opened: list[Token] = []
    for token in failure.tokens[: failure.position]:
        if token.text in OPENERS:
            opened.append(token)
        elif token.text in CLOSERS and opened:
            opened.pop()
    return opened[-1] if opened else None


def brackets(failure: ParseFailure) -> Iterator[Edit]:
    here, before, opener = failure.here, failure.before, open_bracket(failure)
    closer = opener and CLOSERS[OPENERS.index(opener.text)]
    if (before.text, here.text) == ("(", ")"):
        yield Edit(before.start, here.end, "", "With nothing to go in them, leave the brackets out.")
    elif (before.text, here.text) == ("]", "["):
        yield Edit(before.start, here.end, ", ", "Several indexes share one pair of square brackets.")
    elif here.text in (*CLOSERS, "}") and not opener:
        yield Edit(here.start, here.end, "", f"This `{here.text}` closes nothing.")
    elif opener and closer and here.text in (*CLOSERS, "}") and here.text != closer:
        yield Edit(here.start, here.end, closer, f"This `{here.text}` does not match the `{opener.text}` before it.")
    elif opener and closer and closer in failure.expected:
        text = failure.written(opener, before) + closer
        yield Edit(opener.start, before.end, text, f"This `{opener.text}` is never closed.", is_guess=bool(here.text))
    tail = failure.last if failure.last.text != ":" else failure.tokens[-2 if len(failure.tokens) > 1 else -1]
    if here.text in ("if", "not") and failure.position and "NAME" in failure.expected and not opener:
        cause = f"Inside a larger expression, `{here.text} …` stands in brackets."
        yield Edit(here.start, tail.end, f"({failure.written(here, tail)})", cause, is_guess=True)
    if here.text == "," and failure.at(-2).text == "in" and not opener:
        yield Edit(before.start, tail.end, f"({failure.written(before, tail)})", "A list stands in brackets.")
    if pair := re.compile(r"\[([^][]*)\]|\{([^{}]*)\}|\(([^()]*)\)").match(failure.text, here.start):
        if "(" in failure.expected and here.text != "(":
            yield Edit(*pair.span(), f"({pair[0][1:-1]})", "Lists and arguments stand in round brackets.")
        elif "[" in failure.expected and here.text == "(":
            yield Edit(*pair.span(), f"[{pair[3]}]", "Indexes stand in square brackets.", is_guess=True)
