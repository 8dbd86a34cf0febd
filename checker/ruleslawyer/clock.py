"""The deadline of a run, and its progress line. Long loops call `tick`."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

from ruleslawyer.limits import GaveUp

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
_cancel: ContextVar[Event | None] = ContextVar("cancel", default=None)
_work_left: ContextVar[list[float] | None] = ContextVar("work_left", default=None)


class Spent(BaseException):
    """The allowance of work is used up. No engine may take over from the one that it stops."""


class Cancelled(BaseException):
    """Nobody wants the answer any more. Like Ctrl-C, it passes every handler of errors."""


class OutOfTime(GaveUp):
    def __init__(self, message: str = "The time ran out. Raise --timeout to allow more.") -> None:
        super().__init__(message)


@contextmanager
def running(seconds: float | None, progress: Callable[[str], None] | None = None) -> Iterator[None]:
    deadline = _deadline.set(None if seconds is None else time.monotonic() + seconds)
    listener = _listener.set(progress)
    try:
        yield
    finally:
        _deadline.reset(deadline)
        _listener.reset(listener)


@contextmanager
def cancelled_by(event: Event | None) -> Iterator[None]:
    """Another thread may set the event, to stop the work within."""
    token = _cancel.set(event or _cancel.get())
    try:
        yield
    finally:
        _cancel.reset(token)


@contextmanager
def allowance(units: float) -> Iterator[None]:
    """Stops the work within by `Spent`, at the same point on any machine. A unit is one `tick`, of some 30 µs."""
    token = _work_left.set([units])
    try:
        yield
    finally:
        _work_left.reset(token)


def work_left() -> float:
    return math.inf if (left := _work_left.get()) is None else left[0]


def spend(units: float) -> None:
    """For a step that is much more work than most."""
    if (left := _work_left.get()) is not None:
        left[0] -= units
        if left[0] <= 0:
            raise Spent


def stop_if_cancelled() -> None:
    if (event := _cancel.get()) and event.is_set():
        raise Cancelled


def seconds_left() -> float | None:
    deadline = _deadline.get()
    return None if deadline is None else max(0.0, deadline - time.monotonic())


def tick(progress: str | None = None, *, work: float = 1) -> None:
    """Raises `OutOfTime` after the deadline; otherwise shows `progress` to whoever is watching."""
    stop_if_cancelled()
    spend(work)
    if seconds_left() == 0:
        raise OutOfTime
    if progress is not None and (listener := _listener.get()):
        listener(progress)
