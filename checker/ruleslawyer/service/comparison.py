"""What an edit changes."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ruleslawyer.diff.changes import Change, Comparison
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.findings import Json, Refusal
from ruleslawyer.project.selection import exit_status
from ruleslawyer.service.workspace import Progress, Workspace
from ruleslawyer.sources import Span

if TYPE_CHECKING:
    from rich.console import Console


def compare(
    workspace: Workspace, paths: Iterable[Path] | None, against: str | None = None, progress: Progress = None
) -> Comparison:
    """Two files or two folders; or any paths `against` a git revision. Raises `Refusal`."""
    from ruleslawyer.diff.files import compare_files
    from ruleslawyer.diff.git import Revision
    from ruleslawyer.diff.pairing import pairs_against, pairs_on_disk

    settings, named = workspace.settings, workspace.or_default(paths)
    if against is None:
        pairs, old_settings = pairs_on_disk(Both(*named), settings), settings
    else:
        revision = Revision.find(against, named[0])
        pairs, old_settings = pairs_against(revision, named, settings), replace(settings, read=revision.read)
    return compare_files(pairs, Both(old_settings, settings), progress, named=named, old_must_load=against is None)


def not_compared(refusal: Refusal) -> Comparison:
    name = refusal.findings[0].file
    unknown = Change(name, "Nothing was compared.", Span.of_file(name), "unknown")
    return Comparison((unknown,), new_findings=refusal.findings)


def status_of(comparison: Comparison, workspace: Workspace) -> int:
    return exit_status(comparison.new_findings, workspace.settings.fail_on)


def show(comparison: Comparison, workspace: Workspace, console: "Console") -> None:
    from ruleslawyer.diff.as_text import print_comparison

    print_comparison(comparison, console, workspace.replay_flags, fails=bool(status_of(comparison, workspace)))


def as_json(comparison: Comparison) -> Json:
    from ruleslawyer.diff.as_json import comparison_json

    return comparison_json(comparison)


def as_markdown(comparison: Comparison) -> str:
    from ruleslawyer.diff.as_markdown import comparison_markdown

    return comparison_markdown(comparison)
