"""What passes between the server and a child."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ruleslawyer.studio.folder import Folder

if TYPE_CHECKING:
    from ruleslawyer.service.workspace import Workspace

JOB_NAMES = ("outline", "complete", "hint", "check", "rulings", "case", "play", "reach", "odds", "book", "draft")
Told: TypeAlias = dict[str, Any]
"""A line of JSON for the page. What stands under `keep` stays with the server, and the page gets a key to it."""
Tell: TypeAlias = Callable[[Told], None]


class Made(NamedTuple):
    """A file for the page to show or download."""

    name: str
    content: bytes


@dataclass(frozen=True)
class Asked:
    folder: Folder
    name: str
    text: str | None = None
    """As the editor has it."""
    as_written: bool = False
    values: Mapping[str, str] = field(default_factory=dict)
    details: Mapping[str, Any] = field(default_factory=dict)
    """What only this kind of job needs."""
    finding: bytes | None = None
    """As an earlier check pickled it. It has never left the server."""

    @property
    def path(self) -> Path:
        return Path(self.name)

    def workspace(self) -> "Workspace":
        """For a child, which works in the opened folder."""
        from ruleslawyer.service.workspace import Workspace

        config = self.folder.settings_file()
        workspace = Workspace.configured(config) if config else Workspace.of(jobs=os.cpu_count())
        workspace = workspace.with_settings(
            read=self.folder.read, as_written=self.as_written, values=self.values, baseline=None
        )
        return workspace if self.text is None else workspace.with_text(self.path, self.text)
