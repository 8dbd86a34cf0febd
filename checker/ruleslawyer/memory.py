"""Making the allocators of the C library and of Python suit this work."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

_LARGE_BLOCK = 30 << 20
_STACK_SLOTS = 1 << 16


@cache
def keep_freed_memory() -> None:
    """Once glibc has freed a block this large, it keeps freed memory for use again.

    Otherwise every temporary array, and each of z3's contexts, is handed back to the system and faulted in afresh.
    """
    bytes(_LARGE_BLOCK)


def with_room_for_calls(function: F) -> F:
    """Gives the function a huge frame, so that CPython takes one block for it and for all that it calls.

    Otherwise a loop that happens to stand at the end of a 16 kB block asks the system for a new one at every call.
    """
    function.__code__ = function.__code__.replace(co_stacksize=_STACK_SLOTS)
    return function
