"""How files are to be checked, and which findings count."""

import os
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.nodes import record
from ruleslawyer.sources import Unreadable, read_bytes, require_size

ENGINES = ("auto", "z3", "explore")
THRESHOLDS = ("note", "warning", "error", "never")


@record
class _WithBuffers:
    """Reads a file as an editor has it. Workers get a copy."""

    buffers: Mapping[str, bytes]
    read: Callable[[Path, int], bytes]

    def __call__(self, path: Path, limit: int) -> bytes:
        content = None if "\0" in str(path) else self.buffers.get(os.path.realpath(path))
        return self.read(path, limit) if content is None else require_size(content, limit)


@record
class Settings:
    as_written: bool = False
    values: Mapping[str, object] = field(default_factory=dict)
    """What `--set` gives. Each name applies to the files that have it, and some file must."""
    standing_values: Mapping[str, object] = field(default_factory=dict)
    """The same from a settings file, which also serves runs on files that have none of them."""
    board: Path | None = None
    sources: tuple[Path, ...] = ()
    engine: str = "auto"
    max_states: int = limits.DEFAULT_MAX_STATES
    timeout: float | None = None
    jobs: int = 0
    """The most worker processes to use. With none, work is done in this process, and stops only where it can."""
    exclude: tuple[str, ...] = ()
    """Patterns as in `.gitignore`, from the folder `home`, for what to leave out when walking folders."""
    home: Path = Path()
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    fail_on: str = "warning"
    strict: bool = False
    """Whether the verdict `bounded` fails a run."""
    baseline: Path | None = None
    read: Callable[[Path, int], bytes] = read_bytes
    """Gives a file's content, up to a limit, or raises `Unreadable` (`NoSuchFile` if absent). It must be picklable."""

    def content_of(self, path: Path) -> bytes | None:
        """`None` for a file that cannot be read."""
        try:
            return self.read(path, limits.PROSE_FILE_BYTES)
        except Unreadable:
            return None

    def with_text(self, path: Path, text: str) -> "Settings":
        """With this text in place of the file's."""
        earlier = self.read if isinstance(self.read, _WithBuffers) else _WithBuffers({}, self.read)
        buffers = {**earlier.buffers, os.path.realpath(path): text.encode(errors="replace")}
        return replace(self, read=replace(earlier, buffers=buffers))
