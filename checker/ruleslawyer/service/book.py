"""Making the clarified rulebook."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ruleslawyer.book.compose import Form, compose
from ruleslawyer.book.document import Document, Paragraph
from ruleslawyer.book.edition import ABOUT_THE_TEXT, Edition, editions, read_manuscripts
from ruleslawyer.book.inserts import inserts
from ruleslawyer.book.output import require_writable, write_book
from ruleslawyer.core.declarations import Ruling
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.mend.wording import cites_inline
from ruleslawyer.nodes import record
from ruleslawyer.project.settings import Settings
from ruleslawyer.prose.citations.resolve import TiedText, resolve
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.workspace import Progress, Workspace

_SUFFIXES = (".html", ".htm", ".pdf", ".md", ".markdown")


@record
class Book:
    document: Document
    editions: Sequence[Edition]
    warnings: Sequence[str]

    @property
    def clarifications(self) -> int:
        return sum(len(edition.rulings) for edition in self.editions)

    @property
    def unsettled(self) -> dict[str, list[Finding]]:
        """By file: what the book lists as open."""
        return {edition.scenario.files[0].name: edition.unsettled for edition in self.editions if edition.unsettled}


def book(
    workspace: Workspace,
    paths: Sequence[Path],
    outputs: Sequence[Path] = (),
    *,
    title: str = "",
    paper: str = "a4",
    form: Form = "rules",
    with_source: bool = False,
    progress: Progress = None,
) -> Book:
    """Writes it to each of `outputs`, in the format of its suffix. Raises `Refusal`, `Misuse` or `OSError`."""
    for output in outputs:
        if output.suffix.lower() not in _SUFFIXES:
            raise Misuse(f"{output} should end in .html, .pdf or .md.", "-o")
        require_writable(output)
    settings = workspace.settings
    manuscripts = read_manuscripts(paths, settings)
    scenarios = [manuscript.scenario(as_written=settings.as_written) for manuscript in manuscripts]
    texts = _source_texts(scenarios, outputs, settings, with_source)
    wanted = [
        with_source or form != "rules" or bool(own and cites_inline(each))
        for each, own in zip(scenarios, texts, strict=True)
    ]
    made = editions(
        manuscripts,
        settings,
        progress,
        [form == "errata" or (form == "rules" and not (x and own)) for x, own in zip(wanted, texts, strict=True)],
    )
    printed = {edition.prefix: own for edition, own, is_wanted in zip(made, texts, wanted, strict=True) if is_wanted}
    if form in ("rules", "card"):
        made = [_with_inserts(edition, printed.get(edition.prefix, ()), settings) for edition in made]
    document = compose(made, title, form=form, texts=printed)
    warnings = [*write_book(document, outputs, paper), *document.warnings]
    return Book(document, made, [*warnings, *(_about_texts(made, printed) if form == "rules" else ())])


def _source_texts(
    scenarios: Sequence[Scenario], outputs: Sequence[Path], settings: Settings, are_needed: bool
) -> list[list[TiedText]]:
    """Those of each scenario. No book may be written over one of them, or over a scenario."""
    every = [resolve(scenario, settings.sources, settings.read) for scenario in scenarios]
    inputs = [file.name for scenario in scenarios for file in scenario.files]
    inputs += [text.index.document.source.name for ties in every for text in ties.present]
    for output in outputs:
        if output.exists() and any(os.path.exists(name) and output.samefile(name) for name in inputs):
            raise Misuse(f"The book is made from {output}, so it cannot replace it.", "-o")
    if are_needed and not any(ties.present for ties in every):
        message = "--with-source needs a text, but these rules have no `source` line."
        problems = [finding for ties in every for finding in ties.problems + ties.absent]
        raise Refusal(
            [Finding("input", x.subject, x.message, x.span, mend=x.mend) for x in problems]
            or [Finding("input", "source", message, scenarios[0].span)]
        )
    return [ties.present for ties in every]


def _with_inserts(edition: Edition, texts: Sequence[TiedText], settings: Settings) -> Edition:
    documents = (text.index.document for text in texts)
    return replace(edition, inserts={each.source.name: inserts(each, settings) for each in documents})


def _about_texts(made: Sequence[Edition], texts: Mapping[str, Sequence[TiedText]]) -> list[str]:
    warnings = []
    for edition in (each for each in made if each.prefix in texts):
        name = edition.scenario.files[0].name
        if not texts[edition.prefix]:
            warnings.append(f"{name} has no source text at hand, so it is printed in its own wording.")
        elif any(finding.code in ABOUT_THE_TEXT for finding in edition.report.findings):
            warnings.append(f"{name} and its source text disagree. `ruleslawyer check` shows where.")
        for text, own in edition.inserts.items():
            if missing := [each.missing or "one with no name" for each in own if isinstance(each.block, Paragraph)]:
                warnings.append(
                    f"These pictures of {text} are left out: {listed(missing)}. "
                    "A picture must be a PNG, JPEG, GIF, BMP, TIFF, WebP or SVG file in the project."
                )
        if texts[edition.prefix] and (
            wordless := [each.name for each in edition.rulings if not _is_told(each, edition)]
        ):
            names = listed(f"`{each}`" for each in wordless)
            warnings.append(
                f"The text does not tell what {names} changed, so that is put in words made from the rules. "
                "Add a `reword`, `add` or `strike` line."
            )
    return warnings


def _is_told(ruling: Ruling, edition: Edition) -> bool:
    words = edition.words_of(ruling)
    is_answered = bool(words) and not words.endswith("?")
    return bool(ruling.edits) or is_answered or all(x.notes.wording for x in edition.touched(ruling))
