"""Keeps the grammar's tables between runs. The file holds only data, and is read only if nobody else can write it."""

import hashlib
import io
import os
import pickle
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import lark
import platformdirs

from ruleslawyer.files import write_atomically

_DIGEST_BYTES = 32


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("lark.lexer", "Token"):
            return lark.Token
        raise pickle.UnpicklingError(f"{module}.{name} is not data")


def cached_parser(grammar: str, build: Callable[[], lark.Lark], transformer: object) -> lark.Lark:
    """A cache that is missing, damaged, unsafe or read-only costs only the time to build the tables."""
    version = f"{grammar}{lark.__version__}{sys.implementation.cache_tag}"
    path = _private_path(f"tables-{hashlib.sha256(version.encode()).hexdigest()[:16]}")
    with suppress(Exception):  # Unpickling may raise anything.
        if path and _is_private(path):
            content = path.read_bytes()
            if hashlib.sha256(content[_DIGEST_BYTES:]).digest() == content[:_DIGEST_BYTES]:
                saved = _DataOnly(io.BytesIO(content[_DIGEST_BYTES:])).load()
                saved["data"]["options"]["transformer"] = transformer
                parser: lark.Lark = lark.Lark.load(saved)
                return parser
    parser = build()
    if path:
        with suppress(OSError):
            parser.save(tables := io.BytesIO(), exclude_options=("transformer",))
            write_atomically(path, hashlib.sha256(tables.getvalue()).digest() + tables.getvalue())
            path.chmod(0o600)
    return parser


def _private_path(name: str) -> Path | None:
    with suppress(OSError, RuntimeError, ValueError, KeyError):
        folder = platformdirs.user_cache_path("ruleslawyer")
        if folder.is_absolute():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            return folder / name if _is_private(folder) else None
    return None


def _is_private(path: Path) -> bool:
    """On Windows, the cache lies in the user's own profile."""
    status = path.lstat()
    if stat.S_ISLNK(status.st_mode):
        return False
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)
