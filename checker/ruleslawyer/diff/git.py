"""Files as a git revision had them. Nothing is checked out, and nothing in the repository is written."""

import os
import posixpath
from pathlib import Path
from typing import NamedTuple

from ruleslawyer.findings import Refusal
from ruleslawyer.nodes import record
from ruleslawyer.project.git import git
from ruleslawyer.sources import NoSuchFile, Unreadable, checkouts, project_root, read_bytes

_LINK, _SUBMODULE, _FOLDER = "120000", "160000", "040000"
_MOST_LINKS = 20


class _Entry(NamedTuple):
    mode: str
    name: str
    size: str
    path: str


@record
class Revision:
    top: Path
    commit: str

    @classmethod
    def find(cls, ref: str, near: Path) -> "Revision":
        """In the repository that holds `near`, which need not exist any more. Raises `Refusal`.

        If that is a submodule of the repository in which one works, `ref` is a name in the latter.
        """
        place = Path(os.path.abspath(near))
        folder = next(above for above in (place, *place.parents) if os.path.isdir(above))
        working = project_root(Path("any"))
        if working in checkouts(folder / "any")[1:]:
            folder = working
        try:
            found = git(folder, "rev-parse", "--show-toplevel")
        except FileNotFoundError:
            raise Refusal.of_file(str(near), "--against needs git, which is not installed.") from None
        if found.returncode:
            cause = found.stderr.decode(errors="replace").strip()
            message = f"--against needs a git repository, and git says: {cause}\nTo compare two files, name them both."
            raise Refusal.of_file(str(near), message)
        top = Path(os.path.realpath(os.fsdecode(found.stdout.removesuffix(b"\n"))))
        # In two steps, since in a name such as `:/words` a suffix would count as more words.
        named = git(top, "rev-parse", "--verify", "--quiet", "--end-of-options", ref).stdout.decode().strip()
        commit = named.isalnum() and git(top, "rev-parse", "--verify", "--quiet", f"{named}^{{commit}}").stdout
        if not commit and ref == "HEAD":
            # Before the first commit, every file is new.
            commit = git(top, "hash-object", "-t", "tree", "--stdin").stdout
        if not commit:
            is_shallow = git(top, "rev-parse", "--is-shallow-repository").stdout.startswith(b"true")
            hint = " This clone has only part of the history: fetch the rest (fetch-depth: 0)." * is_shallow
            raise Refusal.of_file(str(near), f"--against {ref}: git knows no such commit, branch or tag.{hint}")
        return cls(top, commit.decode().strip())

    def place_of(self, path: Path) -> str | None:
        """Its path in the repository, if it lies there. Only links that lead to the repository are followed."""
        absolute = Path(os.path.abspath(path))
        for above in reversed((absolute, *absolute.parents)):
            if (real := Path(os.path.realpath(above))).is_relative_to(self.top):
                return (real / absolute.relative_to(above)).relative_to(self.top).as_posix()
        return None

    def files(self) -> list[str]:
        """With those of the submodules that are checked out."""
        names = []
        for entry in self._entries("-r", self.commit):
            if entry.mode != _SUBMODULE:
                names.append(entry.path)
            elif os.path.exists(self.top / entry.path / ".git"):
                names += [f"{entry.path}/{name}" for name in Revision(self.top / entry.path, entry.name).files()]
        return names

    def read(self, path: Path, limit: int) -> bytes:
        """What git does not keep (a file outside the repository, or one that it ignores) is read as it is now."""
        place = None if "\0" in str(path) else self.place_of(path)
        content = None if place is None else self._content(place, limit, _MOST_LINKS)
        if content is not None:
            return content
        if place is None or git(self.top, "check-ignore", "--quiet", "--", f"./{place}").returncode == 0:
            return read_bytes(path, limit)
        raise NoSuchFile

    def _entries(self, *arguments: str) -> list[_Entry]:
        listing = git(self.top, "--literal-pathspecs", "ls-tree", "-z", "--long", *arguments).stdout
        lines = (os.fsdecode(line).split("\t", 1) for line in listing.split(b"\0") if line)
        return [_Entry((words := head.split())[0], words[2], words[3], path) for head, path in lines]

    def _content(self, place: str, limit: int, links_left: int) -> bytes | None:
        parts = place.split("/")
        for length in range(len(parts), 0, -1):
            if entries := self._entries(self.commit, "--", "/".join(parts[:length])):
                return self._open(entries[0], parts[length:], limit, links_left)
        return None

    def _open(self, entry: _Entry, rest: list[str], limit: int, links_left: int) -> bytes | None:
        if entry.mode == _LINK:
            target = os.fsdecode(git(self.top, "cat-file", "blob", entry.name).stdout)
            place = posixpath.normpath(posixpath.join(posixpath.dirname(entry.path), target, *rest))
            if not links_left or place.startswith(("/", "../")) or "\0" in place:
                raise Unreadable("It was a link that led out of the repository, or in a circle.")
            return self._content(place, limit, links_left - 1)
        if entry.mode == _SUBMODULE and rest and os.path.isdir(self.top / entry.path):
            return Revision(self.top / entry.path, entry.name)._content("/".join(rest), limit, links_left)
        if rest:
            return None
        if entry.mode in (_FOLDER, _SUBMODULE):
            raise Unreadable("This is a folder, not a file.")
        if entry.size.isdigit() and int(entry.size) > limit:
            raise Unreadable(f"The file is larger than the limit of {limit // 1_000_000} MB.")
        # With the filters of a checkout, so that a file kept in Git LFS is the file, and not a pointer to it.
        shown = git(self.top, "cat-file", "--filters", f"--path={entry.path}", entry.name)
        if shown.returncode:
            raise Unreadable(f"git cannot give the old version: {shown.stderr.decode(errors='replace').strip()}")
        return shown.stdout
