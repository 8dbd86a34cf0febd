"""Making the C library's allocator suit this work."""

_LARGE_BLOCK = 30 << 20


def keep_freed_memory() -> None:
    """Once glibc has freed a block this large, it keeps freed memory for use again.

    Otherwise every temporary array, and each of z3's contexts, is handed back to the system and faulted in afresh.
    """
    bytes(_LARGE_BLOCK)
