"""The settings and the texts on which a front end works."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeAlias

from ruleslawyer.nodes import record
from ruleslawyer.project.config import find_config
from ruleslawyer.project.selection import parse_codes
from ruleslawyer.project.settings import Settings
from ruleslawyer.service.misuse import Misuse, require_seconds

Progress: TypeAlias = Callable[[str], None] | None


@record
class Workspace:
    """It never changes, so work that has begun keeps the texts that it began with."""

    settings: Settings = field(default_factory=Settings)
    paths: tuple[Path, ...] = ()
    """What to check when nothing is named."""
    settings_file: Path | None = None

    @classmethod
    def of(cls, **given: Any) -> "Workspace":
        """With these fields of `Settings` alone. `None` leaves one as it is."""
        require_seconds(given.get("timeout"))
        return cls(Settings(**_fields(given)))

    @classmethod
    def configured(
        cls, file: Path | None = None, select: Iterable[str] = (), ignore: Iterable[str] = (), **given: Any
    ) -> "Workspace":
        """The nearest settings file, or `file`, with `given` on top. Raises `Refusal` or `Misuse`."""
        from ruleslawyer.project.workers import available_cores

        require_seconds(given.get("timeout"))
        folders = tuple(given.get("sources") or ())
        for folder in folders:
            if not os.path.isdir(folder):
                raise Misuse(f"There is no folder called {folder}.", "--sources")
        wanted, unwanted = _codes(select, "--select"), _codes(ignore, "--ignore")
        config = find_config(file)
        standing = config.settings
        fields = {name: value for name, value in _fields(given).items() if value}
        fields["sources"] = (*folders, *standing.sources)
        fields["select"] = wanted or standing.select
        fields["ignore"] = (*unwanted, *(code for code in standing.ignore if code not in wanted))
        fields["jobs"] = given.get("jobs") or min(standing.jobs, available_cores()) or available_cores()
        return cls(replace(standing, **fields), config.paths, config.file)

    def with_text(self, path: Path, text: str) -> "Workspace":
        """With an unsaved buffer in place of that file, which need not exist."""
        return replace(self, settings=self.settings.with_text(path, text))

    def with_settings(self, **fields: Any) -> "Workspace":
        return replace(self, settings=replace(self.settings, **fields))

    def or_default(self, paths: Iterable[Path] | None) -> tuple[Path, ...]:
        return tuple(paths or ()) or self.paths or (Path(),)

    @property
    def replay_flags(self) -> list[str]:
        """The options with which another command meets the same scenario."""
        settings = self.settings
        flags = ["--as-written"] if settings.as_written else []
        flags += [word for name, text in settings.values.items() for word in ("--set", f"{name}={text}")]
        flags += ["--board", str(settings.board)] if settings.board else []
        return flags + [word for folder in settings.sources for word in ("--sources", str(folder))]


def _fields(given: Mapping[str, Any]) -> dict[str, Any]:
    def plain(value: object) -> object:
        return str(value) if isinstance(value, StrEnum) else tuple(value) if isinstance(value, list) else value

    return {name: plain(value) for name, value in given.items() if value is not None}


def _codes(texts: Iterable[str], option: str) -> tuple[str, ...]:
    try:
        return parse_codes(texts)
    except ValueError as error:
        raise Misuse(str(error), option) from None
