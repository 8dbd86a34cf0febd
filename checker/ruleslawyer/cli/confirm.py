"""The `confirm` command."""

from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer.cli.options import Sources
from ruleslawyer.cli.settings import ConfigFile, source_folders
from ruleslawyer.english import counted


def confirm(
    file: Annotated[Path, typer.Argument(help="A rules file that cites a text, or Markdown with rules blocks.")],
    sources: Sources = None,
    config: ConfigFile = None,
) -> None:
    """Record in FILE.lock that the rules match their cited sentences as they now stand."""
    from ruleslawyer.core.notes import Cite
    from ruleslawyer.files import write_atomically
    from ruleslawyer.prose.citations.cited import quoted
    from ruleslawyer.prose.citations.confirm import confirmation
    from ruleslawyer.prose.citations.lock import lock_path
    from ruleslawyer.reports.text import printable
    from ruleslawyer.typecheck.load import load

    folders = source_folders(sources, config)
    confirmed = confirmation(load(file, sources=folders), folders)
    write_atomically(lock_path(file), confirmed.lock)
    for tie, sentences in confirmed.ties:
        place = tie.citation.place
        if isinstance(place, Cite) and sentences and (sentences != tie.as_written or not tie.sentences):
            now = ", ".join(f"{quoted(sentence.heading)} {sentence.number}" for sentence in sentences)
            print(printable(f"{place.span.source.name}:{place.span.line}: `{place.span.text}` now stands for {now}."))
    rules = [(tie, sentences) for tie, sentences in confirmed.ties if tie.citation.reason is None]
    cited = {sentence for _, sentences in rules for sentence in sentences}
    changed = {fate for tie, _ in rules for fate in tie.changes}
    edits = f", {len(changed):,} edited or removed since the last time" if changed else ""
    count = len({tie.citation.top for tie, sentences in rules if sentences})
    print(printable(f"Confirmed {counted(count, 'rule')} against {counted(len(cited), 'sentence')}{edits}."))
    print(printable(f"Wrote {lock_path(file)}. Keep it with the rules."))
