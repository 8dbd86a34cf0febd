"""The `book` command."""

import os
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import progress_line
from ruleslawyer.english import counted, listed
from ruleslawyer.findings import Finding, Refusal

if TYPE_CHECKING:
    from ruleslawyer.book.edition import Edition
    from ruleslawyer.core.scenario import Scenario
    from ruleslawyer.prose.citations.resolve import TiedText

_SUFFIXES = (".html", ".htm", ".pdf", ".md", ".markdown")


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def book(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Scenarios, or folders of them.")],
    outputs: Annotated[
        list[Path],
        typer.Option("--output", "-o", metavar="FILE", help="The book, as .html, .pdf or .md. May be repeated."),
    ],
    title: Annotated[str, typer.Option(metavar="TEXT", help="The title on the cover.", show_default=False)] = "",
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="The size of a PDF's pages.")] = Paper.a4,
    errata: Annotated[bool, typer.Option("--errata", help="Print only the FAQ and the changes.")] = False,
    with_source: Annotated[
        bool, typer.Option("--with-source", help="Print the source text, with the clarifications beside it.")
    ] = False,
    as_written: options.AsWritten = False,
    values: options.Settings = None,
    board: options.BoardFile = None,
    sources: options.Sources = None,
    config: shared.ConfigFile = None,
    engine: shared.Engine = None,
    max_states: shared.MaxStates = None,
    timeout: shared.Timeout = None,
    jobs: shared.Jobs = None,
) -> None:
    """Print a clarified rulebook."""
    from ruleslawyer.book.compose import compose
    from ruleslawyer.book.edition import editions, read_manuscripts
    from ruleslawyer.book.output import require_writable, write_book

    if errata and with_source:
        raise typer.BadParameter("It cannot be used with --with-source.", param_hint="--errata")
    for output in outputs:
        if output.suffix.lower() not in _SUFFIXES:
            raise typer.BadParameter(f"{output} should end in .html, .pdf or .md.", param_hint="-o")
        require_writable(output)
    settings = shared.configured(
        config, None, None, as_written=as_written, values=options.parse_settings(values), board=board,
        sources=sources, engine=engine, max_states=max_states, timeout=timeout, jobs=jobs,
    ).settings  # fmt: skip
    manuscripts = read_manuscripts(paths, settings)
    scenarios = [manuscript.scenario(as_written=as_written) for manuscript in manuscripts]
    texts = _source_texts(scenarios, outputs, settings.sources, with_source)
    with progress_line() as progress:
        made = editions(manuscripts, settings, progress)
    printed = {edition.prefix: own for edition, own in zip(made, texts, strict=True) if with_source}
    warnings = write_book(compose(made, title, errata=errata, texts=printed), outputs, paper.value)
    _tell(made, outputs, [*warnings, *(_about_texts(made, texts) if with_source else ())])
    raise typer.Exit(int(any(edition.unsettled for edition in made)))


def _source_texts(
    scenarios: "Sequence[Scenario]", outputs: Sequence[Path], sources: tuple[Path, ...], are_needed: bool
) -> "list[list[TiedText]]":
    """Those of each scenario. No book may be written over one of them, or over a scenario."""
    from ruleslawyer.prose.citations.resolve import resolve
    from ruleslawyer.sources import read_bytes

    every = [resolve(scenario, sources, read_bytes) for scenario in scenarios]
    inputs = [file.name for scenario in scenarios for file in scenario.files]
    inputs += [text.index.document.source.name for ties in every for text in ties.present]
    for output in outputs:
        if output.exists() and any(os.path.exists(name) and output.samefile(name) for name in inputs):
            raise typer.BadParameter(f"The book is made from {output}, so it cannot replace it.", param_hint="-o")
    if are_needed and not any(ties.present for ties in every):
        message = "--with-source needs a text, but these rules have no `source` line."
        problems = [finding for ties in every for finding in ties.problems + ties.absent]
        raise Refusal(
            [Finding("input", x.subject, x.message, x.span, mend=x.mend) for x in problems]
            or [Finding("input", "source", message, scenarios[0].span)]
        )
    return [ties.present for ties in every]


def _about_texts(made: "Sequence[Edition]", texts: "Sequence[Sequence[TiedText]]") -> list[str]:
    from ruleslawyer.book.edition import ABOUT_THE_TEXT

    warnings = []
    for edition, own in zip(made, texts, strict=True):
        name = edition.scenario.files[0].name
        if not own:
            warnings.append(f"{name} has no source text at hand, so it is printed in its own wording.")
        elif any(finding.code in ABOUT_THE_TEXT for finding in edition.report.findings):
            warnings.append(f"{name} and its source text disagree. `ruleslawyer check` shows where.")
    return warnings


def _tell(made: "Sequence[Edition]", outputs: Sequence[Path], warnings: Sequence[str]) -> None:
    from ruleslawyer.core.declarations import Ruling
    from ruleslawyer.reports.text import printable

    for warning in warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)
    rulings = sum(len(edition.scenario.all(Ruling)) for edition in made)
    lines = [
        f"Wrote {listed(map(str, outputs))}: {counted(len(made), 'scenario')}, {counted(rulings, 'clarification')}."
    ]
    for edition in made:
        doubts = sum(finding.code == "inconclusive" for finding in edition.unsettled)
        questions = len(edition.unsettled) - doubts
        counts = {"open question": questions, "unfinished check": doubts}
        if left := [counted(number, noun) for noun, number in counts.items() if number]:
            name = edition.scenario.files[0].name
            lines.append(
                f"{name} has {listed(left)}, which the book lists. `ruleslawyer check` shows how to mend that."
            )
    print(printable("\n".join(lines)))
