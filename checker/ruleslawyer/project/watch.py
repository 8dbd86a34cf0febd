"""Noticing that a writer has saved a file."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

Stamps: TypeAlias = dict[Path, tuple[int, int, int] | None]
_PAUSE_SECONDS = 0.25


def _stamps(paths: Iterable[Path]) -> Stamps:
    """Polling works on network and synced folders too, where the system sends no notice of a change."""
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def wait_for_change(listing: Callable[[], Iterable[Path]], since_ns: int) -> None:
    """Returns once a file has changed, come or gone, and then stayed as it is: editors save in several steps.

    `listing` gives files and their folders, and is asked again only when one of them has changed. A file that was saved
    after `since_ns`, while the last check ran, counts as changed.
    """
    latest = _stamps(listing())
    files = _files(latest)
    if any(stamp and since_ns < stamp[0] < time.time_ns() for stamp in files.values()):
        return
    while _files(latest) == files:
        time.sleep(_PAUSE_SECONDS)
        if _stamps(latest) != latest:
            while latest != (latest := _stamps({*files, *listing()})):
                time.sleep(_PAUSE_SECONDS / 2)


def _files(stamps: Stamps) -> Stamps:
    return {path: stamp for path, stamp in stamps.items() if not os.path.isdir(path)}
