"""Writing a copy of the writer's document: with the rulings' edits, or with findings as comments."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.core.declarations import Ruling
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import REFUSALS, Finding, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.mend.edits import revisions
from ruleslawyer.mend.revision import Revision
from ruleslawyer.mend.typed import mended_text
from ruleslawyer.nodes import record
from ruleslawyer.prose.citations.resolve import resolve_or_refuse
from ruleslawyer.prose.read import document_from_bytes
from ruleslawyer.service.analysis import Analysis
from ruleslawyer.service.loading import load
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.sources import encoding_of

_FORMS = {".md": "markdown", ".markdown": "markdown", ".txt": "text", ".docx": "word"}
_FORMS |= dict.fromkeys((".html", ".htm", ".xhtml"), "html")


@record
class Mended:
    source: str
    edits: int
    wordless: Sequence[str]
    """The rulings that change the rules, but have no edit."""


def mend(workspace: Workspace, path: Path, output: Path, text: str | None = None) -> Mended:
    """`text` names the source, where rulings edit several. Raises `Refusal`, `Misuse` or `OSError`."""
    scenario, pins = load(workspace, path)
    ties = resolve_or_refuse(scenario, workspace.settings.sources, workspace.settings.read)
    every = revisions(scenario, ties.present, Configuration(scenario, pins.settings))
    revision = _chosen(every, text)
    source = Path(revision.document.source.name)
    if (form := _FORMS.get(source.suffix.lower())) is None:
        message = f"A {source.suffix} file cannot be mended. `ruleslawyer book --errata` prints a sheet to go with it."
        raise Refusal.of_file(str(source), message)
    _require_new(output, [*(file.name for file in scenario.files), *(each.document.source.name for each in every)])
    if _FORMS.get(output.suffix.lower()) != form:
        raise Misuse(f"{source.name} is mended in its own format, so {output} should end in {source.suffix}.", "-o")
    content = workspace.settings.read(source, limits.PROSE_FILE_BYTES)
    if form == "word":
        from ruleslawyer.mend.tracked import with_tracked_changes

        mended = with_tracked_changes(revision, content)
    else:
        mended = _typed(revision, content, form)
    _require_same_words(revision, mended)
    write_atomically(output, mended)
    changing = {name for each in scenario.written for name in each.rulings}
    wordless = [r.name for r in scenario.all(Ruling) if not r.edits and (r.dropped or r.name in changing)]
    return Mended(str(source), len(revision.edits), wordless)


def _chosen(every: Sequence[Revision], text: str | None) -> Revision:
    names = {Path(each.document.source.name).name: each for each in every}
    edited = [each for each in every if each.edits] or every[:1]
    if text is None and len(edited) == 1:
        return edited[0]
    if text is None or Path(text).name not in names:
        raise Misuse(f"Say which text to mend: {' or '.join(names)}.", "--text")
    return names[Path(text).name]


def _require_new(output: Path, inputs: Iterable[str], option: str = "-o") -> None:
    if output.exists() and any(os.path.exists(name) and output.samefile(name) for name in inputs):
        raise Misuse(f"The copy is made from {output}, so it cannot replace it.", option)


def _typed(revision: Revision, content: bytes, form: str) -> bytes:
    encoding = encoding_of(content) or "utf-8"
    try:
        return mended_text(revision, content.decode(encoding), form).encode(encoding)
    except UnicodeEncodeError as error:
        message = (
            f"An edit has the character {error.object[error.start]}, which this file cannot hold. Save it as UTF-8."
        )
        raise Refusal.of_file(revision.document.source.name, message) from None


def _require_same_words(revision: Revision, mended: bytes) -> None:
    """The copy is read again, so that no edit can damage it in silence."""
    name = revision.document.source.name
    if Revision(document_from_bytes(name, mended), ()).letters() != revision.letters():
        message = "The edits cannot be made here without harm to the layout of the text, so nothing was written."
        mend = "`ruleslawyer book` prints the text with its edits, and `book --errata` lists them."
        raise Refusal([Finding("input", name, message, revision.edits[0].sentences[0].span, mend=mend)])


def annotate(analysis: Analysis, output: Path) -> int:
    """Puts the findings on a copy of the one Word file that was read, and says how many. Raises as `mend` does."""
    from ruleslawyer.mend.comments import with_comments

    report = analysis.report
    if output.suffix.lower() != ".docx":
        raise Misuse(f"{output} should end in .docx.", "--annotate")
    read = [path for path in (*map(Path, report.files), *sorted(analysis.consulted)) if path.suffix.lower() == ".docx"]
    files = list({os.path.realpath(path): path for path in reversed(read) if path.is_file()}.values())
    _require_new(output, map(str, files), "--annotate")
    if len(files) != 1:
        found = f"{len(files)} were read" if files else "none was read"
        raise Misuse(f"It needs one Word file, or rules whose `source` is one, but {found}.", "--annotate")
    content = analysis.workspace.settings.read(files[0], limits.PROSE_FILE_BYTES)
    findings = [finding for finding in report.findings if finding.code not in REFUSALS]
    write_atomically(output, with_comments(document_from_bytes(str(files[0]), content), content, findings))
    return len(findings)
