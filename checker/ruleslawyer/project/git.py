"""Asking git about a folder."""

import os
import subprocess
from pathlib import Path

# A hook is given these, and with them git would take any folder for the top of the hook's repository.
_LOCAL = ("GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")


def git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    """Raises `FileNotFoundError` if git is not installed."""
    environment = {name: value for name, value in os.environ.items() if name not in _LOCAL}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=False)


def tracked(folder: Path) -> set[str]:
    """The absolute paths of the files in a folder that git keeps, and of the folders between."""
    try:
        listing = git(folder, "ls-files", "-z", "--recurse-submodules").stdout
    except OSError:
        return set()
    names = [Path(os.fsdecode(name)) for name in listing.split(b"\0") if name]
    return {str(folder / path) for name in names for path in (name, *name.parents)}
