"""Which old file each new file is a version of."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from ruleslawyer.diff.git import Revision
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.findings import Refusal
from ruleslawyer.project.run import NOTHING_TO_CHECK
from ruleslawyer.project.settings import Settings
from ruleslawyer.project.walk import exclusions, find_files, is_checkable, is_hidden

_ALIKE = 0.5
"""The share of their lines that two files must have in common to be one, renamed. git takes the same."""


def pairs_on_disk(paths: Both[Path], settings: Settings) -> list[Both[Path | None]]:
    """Two files, or two folders. Raises `Refusal`."""
    if not any(map(os.path.isdir, paths)):
        return [Both(paths.old, paths.new)]
    for path in paths:
        if not os.path.isdir(path):
            cause = "This is a file" if os.path.exists(path) else "There is no such folder"
            raise Refusal.of_file(str(path), f"{cause}. Give two files, or two folders.")
    olds, news = ({file.relative_to(top): file for file in _listed([top], settings)} for top in paths)
    if not (olds or news):
        raise Refusal.of_file(str(paths.new), NOTHING_TO_CHECK)
    pairs: list[Both[Path | None]] = [Both(olds.get(name), file) for name, file in news.items()]
    gone = [file for name, file in olds.items() if name not in news]
    return _with_renames(pairs, gone, gone, Both(settings, settings))


def pairs_against(revision: Revision, paths: Sequence[Path], settings: Settings) -> list[Both[Path | None]]:
    """A file that was moved in from outside `paths` is found too. Raises `Refusal`."""
    kept, places = set(revision.files()), [revision.place_of(path) for path in paths]
    deleted = [
        name for name in sorted(kept) if is_checkable(PurePath(name)) and not os.path.lexists(revision.top / name)
    ]
    for path, place in zip(paths, places, strict=True):
        if place is None:
            raise Refusal.of_file(str(path), "This lies outside the repository of the first path. Compare it apart.")
        if not os.path.lexists(path) and not any(PurePath(name).is_relative_to(place) for name in kept):
            raise Refusal.of_file(str(path), "There is no such file, and there was none at that commit.")
    old_settings = replace(settings, read=revision.read)
    pairs: list[Both[Path | None]] = [
        Both(file if revision.place_of(file) in kept or old_settings.content_of(file) else None, file)
        for file in _listed([path for path in paths if os.path.lexists(path)], settings)
    ]
    spare = {name: Path(os.path.relpath(revision.top / name)) for name in deleted}
    gone = [path for name, path in spare.items() if any(_is_walked(name, p or "", revision, settings) for p in places)]
    if not (pairs or gone):
        raise Refusal.of_file(str(paths[0]), NOTHING_TO_CHECK)
    return _with_renames(pairs, list(spare.values()), gone, Both(old_settings, settings))


def _listed(paths: Sequence[Path], settings: Settings) -> list[Path]:
    found = find_files(paths, settings)
    if found.problems:
        raise Refusal(found.problems)
    return found.files


def _is_walked(name: str, place: str, revision: Revision, settings: Settings) -> bool:
    if name == place or not PurePath(name).is_relative_to(place):
        return name == place
    is_excluded = any(excludes(str(revision.top / name)) for excludes in exclusions(settings))
    return not is_excluded and not any(map(is_hidden, PurePath(name).relative_to(place).parts))


def _with_renames(
    pairs: list[Both[Path | None]], spare: Sequence[Path], gone: Sequence[Path], settings: Both[Settings]
) -> list[Both[Path | None]]:
    """Pairs added files with `spare` old ones that are much like them. git misses a move that it was not told of."""

    def lines(path: Path, own: Settings) -> set[bytes]:
        return {line.strip() for line in (own.content_of(path) or b"").splitlines()} - {b""}

    added = {pair.new: lines(pair.new, settings.new) for pair in pairs if spare and pair.new and not pair.old}
    suffixes = {path.suffix for path in added}
    olds = {path: lines(path, settings.old) for path in spare if path.suffix in suffixes}
    likeness = {
        (old, new): len(before & after) / max(1, len(before), len(after))
        for old, before in olds.items()
        for new, after in added.items()
        if old.suffix == new.suffix
    }
    origins: dict[Path | None, Path] = {}
    for old, new in sorted(likeness, key=lambda pair: -likeness[pair]):
        if likeness[old, new] >= _ALIKE and new not in origins and old not in origins.values():
            origins[new] = old
    moved = [Both(pair.old or origins.get(pair.new), pair.new) for pair in pairs]
    return [*moved, *(Both(path, None) for path in gone if path not in origins.values())]
