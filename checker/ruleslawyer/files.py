"""Writing files so that a failed run leaves the earlier one untouched."""

import errno
import os
import shutil
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Raises `OSError`, naming `path`, if the file cannot be written whole."""
    if path.exists() and not path.is_file():
        # Renaming over a device or a pipe would destroy it.
        raise OSError(errno.EINVAL, f"This is {'a folder' if path.is_dir() else 'not an ordinary file'}", str(path))
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()
