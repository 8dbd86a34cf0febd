"""Notes of where a search of play had to go slowly, for whoever is collecting them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ruleslawyer.findings import SlowPath
from ruleslawyer.sources import Span

MANY = 10_000
"""Fewer states or cases than this take too little time to speak of."""
_noted: ContextVar[list[SlowPath] | None] = ContextVar("slow paths", default=None)


@contextmanager
def collecting() -> Iterator[list[SlowPath]]:
    noted: list[SlowPath] = []
    token = _noted.set(noted)
    try:
        yield noted
    finally:
        _noted.reset(token)


def note(subject: str, span: Span, reason: str) -> None:
    path = SlowPath(subject, span.source.name, span.line, reason)
    if (noted := _noted.get()) is not None and path not in noted:
        noted.append(path)
