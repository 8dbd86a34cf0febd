"""Finding the files to check. Folders are walked as git would walk them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple, TypeAlias

from ruleslawyer import limits
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.project.settings import Settings
from ruleslawyer.sources import Unreadable, decode, is_inside, project_root, read_bytes

Ignores: TypeAlias = Callable[[str], bool | None]
"""Whether an absolute path (a folder's ends in `/`) is left out, taken back in with `!`, or not spoken of."""

_OTHER_DOCUMENTS = """.doc .docm .dotx .rtf .pages .wpd .gdoc .epub .mobi .rst .org .mdx .xls .xlsx .ods .numbers .ppt
    .pptx .indd .idml .afpub .pub .sla .rule"""


class Found(NamedTuple):
    files: list[Path]
    folders: list[Path]
    problems: list[Finding]
    unread: list[Path]
    """What looks like rules or a document, but cannot be checked."""


def is_rules(path: PurePath) -> bool:
    return path.suffix.lower() == ".rules"


def is_checkable(path: PurePath) -> bool:
    if is_rules(path):
        return True
    from ruleslawyer.prose.read import PROSE_SUFFIXES

    return path.suffix.lower() in PROSE_SUFFIXES


def is_hidden(name: str) -> bool:
    """Word keeps a hidden `~$` file beside each open document."""
    return name.startswith((".", "~$"))


def find_files(paths: Iterable[Path], settings: Settings) -> Found:
    """Each file once, in the order given. A file or folder that is named is taken even if it is ignored."""
    found = Found([], [], [], [])
    for path in paths:
        if os.path.isdir(path):
            absolute = os.path.realpath(path)
            kept, excluded = (
                [ignores for ignores in outer if not ignores(absolute + "/")]
                for outer in (_inherited(Path(absolute)), exclusions(settings))
            )
            _walk(path, absolute, kept, excluded, found)
        else:
            found.files.append(path)
    first_names = {os.path.realpath(path): path for path in reversed(found.files)}
    return found._replace(
        files=[path for path in dict.fromkeys(found.files) if first_names[os.path.realpath(path)] == path]
    )


def exclusions(settings: Settings) -> list[Ignores]:
    return [_patterns(settings.exclude, os.path.realpath(settings.home))] if settings.exclude else []


def _walk(top: Path, absolute_top: str, outer: list[Ignores], excluded: list[Ignores], found: Found) -> None:
    root, pending = project_root(top / "any"), [(top, absolute_top, outer)]

    @cache
    def kept_by_git() -> set[str]:
        from ruleslawyer.project.git import tracked

        return tracked(Path(absolute_top))

    def is_left_out(place: str, ending: str = "") -> bool:
        """git ignores no file that it keeps already."""
        if _is_ignored(place + ending, excluded):
            return True
        return _is_ignored(place + ending, ignored) and place not in kept_by_git()

    while pending:
        folder, absolute, ignored = pending.pop()
        found.folders.append(folder)
        ignored = [*ignored, *_ignore_file(Path(absolute, ".gitignore"), absolute)]
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if not is_hidden(entry.name)), key=lambda e: e.name)
        except OSError as error:
            found.problems.extend(
                Refusal.of_file(str(folder), f"The folder cannot be read: {error.strerror}.").findings
            )
            continue
        inner: list[tuple[Path, str, list[Ignores]]] = []
        for entry in entries:
            path, place = folder / entry.name, os.path.join(absolute, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if not is_left_out(place, "/"):
                    is_hollow = _is_ignored(place + "/", ignored)
                    inner.append((path, place, [lambda _: True] if is_hollow else ignored))
            elif is_checkable(path):
                if not is_left_out(place):
                    (found.files if _is_own_file(path, root) else found.unread).append(path)
            elif path.suffix.lower() in _OTHER_DOCUMENTS.split() and not is_left_out(place):
                found.unread.append(path)
        pending.extend(reversed(inner))


def _is_own_file(path: Path, root: Path) -> bool:
    """A link in a stranger's pull request must not bring a file from elsewhere into a report."""
    return os.path.isfile(path) and (not path.is_symlink() or is_inside(path, (root,)))


def _is_ignored(place: str, ignored: Sequence[Ignores]) -> bool:
    """The nearest file that speaks of a path decides."""
    return next((verdict for ignores in reversed(ignored) if (verdict := ignores(place)) is not None), False)


def _inherited(folder: Path) -> Iterator[Ignores]:
    top = next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)
    if top is not None:
        yield from _ignore_file(top / ".git" / "info" / "exclude", str(top))
        for above in reversed(folder.parents):
            if above.is_relative_to(top):
                yield from _ignore_file(above / ".gitignore", str(above))


def _ignore_file(path: Path, folder: str) -> list[Ignores]:
    try:
        return [_patterns(decode(read_bytes(path, limits.RULES_FILE_BYTES)).split("\n"), folder)]
    except Unreadable:
        return []


def _patterns(lines: Iterable[str], folder: str) -> Ignores:
    from pathspec import GitIgnoreSpec

    def is_pattern(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    spec, prefix = GitIgnoreSpec.from_lines(list(filter(is_pattern, lines))), os.path.join(folder, "")
    return lambda place: spec.check_file(place.removeprefix(prefix)).include if place.startswith(prefix) else None
