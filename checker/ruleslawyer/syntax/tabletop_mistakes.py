"""Mistakes with pieces and the sequence of play. Most come of writing the line as English."""

from collections.abc import Iterator

from ruleslawyer.syntax.failure import Edit, ParseFailure

_FOR_TO = ("into", "onto", "on", "in", "at")
_FOR_EACH = ("per", "every", "a")
_MOVES = ("action", "reaction", "event")
_MOMENTS = ("turn", "round", "game", "phase")


def pieces(failure: ParseFailure) -> Iterator[Edit]:
    first, here, before, tokens = failure.first, failure.here, failure.before, failure.tokens
    texts = [token.text for token in tokens]
    if first.text == "piece" and failure.position == 1 and here.kind == "NUMBER":
        yield Edit(first.start, first.end, "pieces", "`piece` declares just one, with no number.")
    if first.text == "pieces" and before.kind == here.kind == "word" and failure.at(-2).kind == "NUMBER":
        yield Edit(before.end, here.start, "_", "A name is one word: join its parts with `_`.", is_guess=True)
    if first.text in ("areas", "piles", "covers", "action", "event") and here.text in ("and", "or", "|"):
        yield Edit(before.end, here.end, ",", "The names in a list have commas between them.", is_guess=True)
    if first.text == "holds" and here.kind == "NUMBER":
        yield Edit(first.end, here.start, " up to ", "A limit follows `up to`.")
    if first.text == "move" and len(tokens) > 2 and not {"to", ":"} & set(texts):
        cause = "Where it goes follows `to`."
        if tokens[-2].text in _FOR_TO:
            yield failure.swap(tokens[-2], tokens[-2], "to", cause)
        yield Edit(tokens[-1].start, tokens[-1].start, "to ", cause, is_guess=True)
    if first.text == "choose" and failure.position == 2 and here.text in ("in", "from"):
        yield Edit(before.end, here.end, ":", "What is chosen follows a `:`.")
    if before.text in ("no", "any") and here.kind == "word" and here.text[0].isupper():
        group = failure.written(here, failure.last)
        yield Edit(before.end, failure.last.end, f"({group})", f"The group after `{before.text}` stands in brackets.")
    if here.text == "randomly" and first.text in ("choose", "deploy"):
        yield Edit(here.start, here.end, "at random", "A choice by chance is made `at random`.")


def sequence(failure: ParseFailure) -> Iterator[Edit]:
    first, here, before, after = failure.first, failure.here, failure.before, failure.after
    if here.text in _FOR_EACH and after.text in _MOMENTS and after is failure.last:
        yield Edit(here.start, here.end, "each", "What is refilled says `each turn`, `each round` or `each phase`.")
    if first.text in ("at", "rule") and before.text == "the" and here.text:
        yield Edit(before.start, here.start, "", "Leave out `the`.")
    if first.text == "rule" and failure.at(-2).text in ("before", "after") and before.text in ("each", *_FOR_EACH):
        yield Edit(before.start, here.start, "", f"Leave out `{before.text}`: the rule runs every time.")
    if first.text in _MOVES and here.text == "in":
        yield Edit(here.start, here.end, "during", "Its phase follows `during`.")
    during = next((token for token in failure.tokens[: failure.position] if token.text == "during"), None)
    if first.text in _MOVES and here.text == "by" and during and failure.last.text == ":":
        phases, taker = failure.written(during, before), failure.text[here.start : failure.last.start]
        yield Edit(during.start, failure.last.start, f"{taker} {phases}", "`by` comes before `during`.")
    if first.text == "rule" and here.text == "at" and failure.at(2).text == "of":
        word = {"end": "after", "start": "before", "beginning": "before"}.get(after.text)
        if word:
            yield Edit(here.start, failure.at(2).end, word, "A rule runs `before` or `after` a moment.")
    if first.text == "for" and here.text == "turns" and before.kind == "NUMBER":
        yield Edit(
            here.start, here.end, "rounds", "A game is counted in `rounds`, in each of which the players have turns."
        )
    if first.text == "for" and (failure.at(-1).text, here.text) in (("each", "player"), ("each", "round")):
        yield Edit(first.start, before.start, "", "This line begins with `each`.", is_guess=True)
