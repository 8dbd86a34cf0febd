"""Loose words. Each use is typed where it stands, and each declaration that uses one gets a reading of its own."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ruleslawyer.core import declarations as d
from ruleslawyer.core import types as ty
from ruleslawyer.core.notes import Notes, Wording
from ruleslawyer.english import listed
from ruleslawyer.library import WORDS, library_source
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.parse import parse_file

if TYPE_CHECKING:
    from ruleslawyer.typecheck.context import Errors
    from ruleslawyer.typecheck.scope import Scope


@cache
def built_in_words() -> dict[str, t.Line]:
    """With `part` and `timing`, which are readings there since no rule names them."""
    return {line.head.name.text: line for line in parse_file(library_source(WORDS)) if isinstance(line.head, t.Named)}


def meaning_names(word: t.Line) -> tuple[str, ...]:
    return tuple(line.head.name.text for line in word.block if isinstance(line.head, t.Assign | t.Option))


def _plain(notes: Sequence[t.Node], otherwise: str, span: Span) -> Wording:
    words = [note for note in notes if isinstance(note, t.Wording)]
    text = " ".join("".join(p if isinstance(p, str) else p.span.text for p in each.parts) for each in words)
    return Wording((text or otherwise,), span)


def answers(word: t.Line) -> tuple[Wording, ...]:
    return tuple(
        _plain([head.answer] if isinstance(head, t.Option) else line.notes, head.name.text, line.span)
        for line in word.block
        if isinstance(head := line.head, t.Assign | t.Option)
    )


class Words:
    def __init__(self) -> None:
        self.own: dict[str, t.Line] = {}
        self.readings: dict[str, d.Reading] = {}
        self.are_used = False

    def find(self, scope: Scope, name: str) -> t.Line | None:
        """The file's own word, or else a built-in one that no name of the file hides."""
        if scope.sealed:
            return None
        if name in self.own or scope.kind_of(name) in ("def", "table"):
            return self.own.get(name)
        word = built_in_words().get(name)
        return word if word and isinstance(word.head, tt.Word) else None

    def reading(self, scope: Scope, word: str, span: Span, meanings: int | None = None) -> str | None:
        """The name of the reading for a use of the word. Outside any declaration there is none."""
        self.are_used = True
        user = next(reversed(scope.context.under_way), None)
        if user is None or user in self.own:
            return None
        line = (self.own if word in self.own and not meanings else built_in_words())[word]
        name, members = f"{d.written_name(user).strip('<>')}.{word}", meaning_names(line)[:meanings]
        if name not in self.readings or len(self.readings[name].type.members) < len(members):
            self.readings[name] = d.Reading(
                name,
                ty.EnumType(name, members),
                answers(line)[:meanings],
                word=word,
                span=span,
                extent=span,
                notes=Notes(_plain(line.notes, f"What does “{word}” mean here?", span)),
                section=scope.entry.section if scope.entry else None,
                host=bool(scope.entry and scope.entry.line.host),
            )
        return name

    def settle(self, rulings: Sequence[tuple[t.Read, str]], known: Sequence[str], errors: Errors) -> None:
        """`known` are the file's own readings, for a misspelt name."""
        is_sound = not errors.findings
        for head, ruling in rulings:
            errors.subject, name = ruling, head.reading.text
            word = self.own.get(name.rpartition(".")[2]) or built_in_words().get(name.rpartition(".")[2])
            if word is None or ("." in name and name not in self.readings and is_sound):
                self._unknown(head.reading, known, errors)
            elif head.option.text not in (meanings := meaning_names(word)):
                mend = f"Its meanings are {listed(f'`{meaning}`' for meaning in meanings)}."
                errors.misspelt(head.option, f"`{name}` has no meaning `{head.option.text}`.", meanings, mend)
            else:
                for reading in [each for each in self.readings.values() if name in (each.name, each.word)]:
                    # Where `all` is no meaning of `part`, it comes to the first one.
                    settled = 0
                    with suppress(ValueError):
                        settled = reading.type.members.index(head.option.text)
                    touched = tuple(dict.fromkeys((*reading.rulings, ruling)))
                    self.readings[reading.name] = replace(reading, settled=settled, rulings=touched)

    def _unknown(self, name: t.Name, known: Sequence[str], errors: Errors) -> None:
        user, dot, word = name.text.partition(".")
        message = f"Nothing called `{name.text}` is declared before this ruling."
        if dot:
            message = f"`{user}` does not use a loose word `{word}`."
        elif name.text in known:
            errors.add(name.span, f"`read` settles a reading, and `{name.text}` is not one.")
            return
        errors.misspelt(name, message, [*known, *self.readings, *(each.word or "" for each in self.readings.values())])
