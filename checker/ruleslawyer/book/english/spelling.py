"""Names take the capitals that the writer gives those words: `hq_guard` is "HQ guard" where wording says "HQ"."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from ruleslawyer.core.declarations import Declaration
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Line

_spellings: ContextVar[Mapping[str, str] | None] = ContextVar("spellings", default=None)


def spelt(word: str) -> str:
    return (_spellings.get() or {}).get(word, word)


@contextmanager
def spelling_of(scenario: Scenario, sources: Iterable[str] = ()) -> Iterator[None]:
    notes = [node.notes for node in walk(scenario.declarations) if isinstance(node, Declaration | Line)]
    wordings = [own.wording for own in (scenario.notes, *notes, *(section.notes for section in scenario.sections))]
    wordings += [term.meaning for term in scenario.terms]
    text = "\n".join(part for wording in wordings if wording for part in wording.parts if isinstance(part, str))
    text = "\n".join([text, *sources])
    plain = set(re.findall(r"[^\W\d_]+", text))
    # Only after a word in lower case does a capital mean anything.
    inner = re.findall(r"(?<=[a-z] )[A-Z][^\W\d_]+|\b[A-Z]{2,5}\b", text)
    token = _spellings.set({word.lower(): word for word in reversed(inner) if word.lower() not in plain})
    try:
        yield
    finally:
        _spellings.reset(token)
