"""Names for what a draft declares, from the words around it."""

import re
import unicodedata
from collections import Counter

from ruleslawyer.prose.numbers import WORDS
from ruleslawyer.prose.text import word_set

_SMALL_WORDS = word_set(
    """a an the of to in on at by for from with within into onto and or but if then than that this these those it its
    is are be been was were has have had may must can cannot will should not no any each every all other another own
    their his her your they he she you them more less least most up over under away apart between about as so when
    where which who only also off along worth x greater fewer table chart roll rolls d inch inches points"""
) | set(WORDS)
_LONGEST_WORD = 20


def telling_words(plain: str) -> list[str]:
    letters = unicodedata.normalize("NFKC", re.sub(r"'s?\b|\b\w*\d\w*", " ", plain))
    words = re.findall(r"[^\W\d_]+", letters)
    return [word[:_LONGEST_WORD] for word in words if word not in _SMALL_WORDS and word.isidentifier()]


class Names:
    def __init__(self) -> None:
        self._used: Counter[str] = Counter()

    def new(self, words: list[str], ending: str) -> str:
        """The ending keeps it clear of keywords and built-ins."""
        name = "_".join([*dict.fromkeys(words or ["main"]), ending])
        self._used[name] += 1
        return name if self._used[name] == 1 else f"{name}_{self._used[name]}"
