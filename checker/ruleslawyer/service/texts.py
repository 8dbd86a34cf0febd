"""Source texts: what covers them, confirming that it does, and a first model of one."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ruleslawyer import limits
from ruleslawyer.core.notes import Cite
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.nodes import record
from ruleslawyer.project.loading import load_scenario
from ruleslawyer.prose.citations.cited import quoted
from ruleslawyer.prose.citations.confirm import confirmation
from ruleslawyer.prose.citations.coverage import Coverage, coverage_of
from ruleslawyer.prose.citations.lock import lock_path
from ruleslawyer.prose.document import Document, RulesBlock
from ruleslawyer.prose.read import document_from_bytes
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.sources import Span, Unreadable

if TYPE_CHECKING:
    from ruleslawyer.prose.draft.stage import Ground
    from ruleslawyer.prose.draft.write import Draft


def document(workspace: Workspace, path: Path) -> Document:
    try:
        return document_from_bytes(str(path), workspace.settings.read(path, limits.PROSE_FILE_BYTES))
    except Unreadable as problem:
        raise Refusal.of_file(str(path), str(problem)) from None


def coverage(workspace: Workspace, path: Path) -> tuple[list[Coverage], list[Finding]]:
    """Of a text, or of each that a rules file cites; and what is wrong with the citations."""
    if path.suffix.lower() != ".rules":
        text = document(workspace, path)
        if not any(isinstance(block, RulesBlock) for block in text.content.blocks):
            return [Coverage(text)], []
    settings = workspace.with_settings(as_written=False).settings
    return coverage_of(load_scenario(path, settings), settings.sources)


@record
class Confirmed:
    lock: Path
    rules: int
    sentences: int
    edited: int
    moved: list[tuple[Span, str]]
    """Each citation that has come to stand for other sentences than it names, with their names."""


def confirm(workspace: Workspace, path: Path) -> Confirmed:
    """Writes the lock file."""
    settings = workspace.with_settings(as_written=False).settings
    confirmed = confirmation(load_scenario(path, settings), settings.sources)
    write_atomically(lock_path(path), confirmed.lock)
    moved = [
        (place.span, ", ".join(f"{quoted(sentence.heading)} {sentence.number}" for sentence in sentences))
        for tie, sentences in confirmed.ties
        if isinstance(place := tie.citation.place, Cite)
        and sentences
        and (sentences != tie.as_written or not tie.sentences)
    ]
    rules = [(tie, sentences) for tie, sentences in confirmed.ties if tie.citation.reason is None]
    return Confirmed(
        lock_path(path),
        rules=len({tie.citation.top for tie, sentences in rules if sentences}),
        sentences=len({sentence for _, sentences in rules for sentence in sentences}),
        edited=len({fate for tie, _ in rules for fate in tie.changes}),
        moved=moved,
    )


def draft(
    workspace: Workspace,
    text: Path,
    destination: Path,
    players: int | None = None,
    ground: "Ground | None" = None,
    ask_players: Callable[[], int] | None = None,
    ask_ground: "Callable[[], Ground] | None" = None,
) -> "Draft":
    """A first model of the text, to be kept at `destination`. Nothing is written.

    It asks for the number of players and what they play on, where neither the caller nor the text gives them.
    """
    from ruleslawyer.prose.draft.game import rule_sentences, sides_in
    from ruleslawyer.prose.draft.ground import ground_in
    from ruleslawyer.prose.draft.write import draft_of

    read = document(workspace, text)
    if text.suffix.lower() == ".rules":
        raise Refusal.of_file(str(text), "This is a rules file already. Give the text that it should be made from.")
    source = Path(os.path.relpath(text.parent.resolve() / text.name, destination.parent.resolve())).as_posix()
    if source.encode(errors="replace").decode() != source:
        raise Refusal.of_file(str(text), "Its name is in an encoding that a `source` line cannot hold. Rename it.")
    if sentences := rule_sentences(read):
        players = ask_players() if ask_players and not players and not sides_in(read) else players
        ground = ask_ground() if ask_ground and not ground and not ground_in(sentences) else ground
    return draft_of(read, source, players, ground)
