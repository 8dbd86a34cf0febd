"""A finding as plain text, for formats that hold one message and show one place."""

import re

from ruleslawyer.findings import Finding

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def in_full(finding: Finding) -> str:
    """The message, the way to mend it, the other places and the example: what matters least is cut first."""
    lines = [finding.message, *([f"To mend it: {finding.mend}"] if finding.mend else ())]
    for label in finding.related:
        where = "Line" if label.span.source.name == finding.file else f"{label.span.source.name}, line"
        lines.append(f"{where} {label.span.line}: {label.text}")
    if finding.witness and finding.witness.story:
        lines += ["For example:", *(f"  {line}" for line in finding.witness.story)]
    return "\n".join(lines)


def printable(text: str) -> str:
    """Without control characters other than tabs and line ends, or halves of surrogate pairs."""
    return _UNPRINTABLE.sub("", text)
