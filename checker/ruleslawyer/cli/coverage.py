"""The `coverage` command."""

import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer.cli.console import console, print_json
from ruleslawyer.cli.options import Format, Sources, TextOrJson
from ruleslawyer.cli.settings import ConfigFile, source_folders
from ruleslawyer.english import counted
from ruleslawyer.findings import Finding, Report

if TYPE_CHECKING:
    from rich.console import Console

    from ruleslawyer.prose.citations.coverage import Coverage

_WIDEST = 120


def coverage(
    file: Annotated[Path, typer.Argument(help="A text, or a rules file that cites one.")],
    sources: Sources = None,
    config: ConfigFile = None,
    output: Format = TextOrJson.text,
) -> None:
    """List a text's sections and numbered sentences, with the rule that cites each."""
    from ruleslawyer.reports.json import report_json
    from ruleslawyer.reports.text import print_finding

    texts, problems = _coverage(file, source_folders(sources, config))
    report = Report(tuple(problems))
    if output == TextOrJson.json:
        findings = report_json(report)["findings"]
        print_json({"version": 1, "texts": [text.json() for text in texts], "findings": findings})
    else:
        out = console()
        for finding in problems:
            print_finding(finding, out)
        for text in texts:
            _print(text, out)
    raise typer.Exit(report.status)


def _coverage(file: Path, sources: tuple[Path, ...]) -> "tuple[list[Coverage], list[Finding]]":
    from ruleslawyer.prose.citations.coverage import Coverage, coverage_of
    from ruleslawyer.prose.document import RulesBlock
    from ruleslawyer.prose.read import read_document
    from ruleslawyer.typecheck.load import load

    if file.suffix.lower() != ".rules":
        document = read_document(file)
        if not any(isinstance(block, RulesBlock) for block in document.content.blocks):
            return [Coverage(document)], []
    return coverage_of(load(file, sources=sources), sources)


def _print(text: "Coverage", out: "Console") -> None:
    from ruleslawyer.prose.citations.cited import quoted
    from ruleslawyer.reports.text import printable

    def line(words: str, lead: str = "", style: str = "") -> None:
        width = max(30, min(out.width, _WIDEST))
        hang = re.sub(".", " ", lead)
        lines = textwrap.wrap(
            printable(words), width, initial_indent=lead, subsequent_indent=hang, break_on_hyphens=False
        )
        out.print("\n".join(lines), style=style, soft_wrap=True)

    document = text.document
    for section in document.sections:
        line(quoted(section.heading), style="bold")
        for sentence in section.sentences:
            line(sentence.text.shown, f"{sentence.number:4}  ")
            if text.ties is not None and (status := text.status(sentence)) != "label":
                rules = ", ".join(text.rules(sentence))
                words, style = {
                    "cited": (rules, "green"),
                    "changed": (f"{rules} (edited since it was confirmed)", "red"),
                    "skipped": (f"skipped: {text.reason(sentence)}", "dim"),
                    "open": ("NOT TRANSCRIBED", "yellow"),
                }[status]
                line(words, "      -> ", style)
        out.print()
    if text.ties is None:
        sizes = f"{counted(len(document.sections), 'section')}, {counted(len(document.sentences), 'sentence')}"
    else:
        counts = Counter(map(text.status, document.sentences))
        edited = f" ({counts['changed']:,} edited since)" if counts["changed"] else ""
        sizes = (
            f"{counted(counts['cited'] + counts['changed'], 'sentence')} cited{edited}, "
            f"{counts['skipped']:,} skipped, {counts['open']:,} not transcribed"
        )
    line(f"{document.source.name}: {sizes}.", style="bold")
