"""A text's numbered sentences, each with the rule that cites it."""

import re
import textwrap
from collections import Counter

from rich.console import Console

from ruleslawyer.english import counted
from ruleslawyer.prose.citations.cited import quoted
from ruleslawyer.prose.citations.coverage import Coverage
from ruleslawyer.reports.text import printable

_WIDEST = 120


def print_coverage(text: Coverage, out: Console) -> None:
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
