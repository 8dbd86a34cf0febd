"""What the prose tests share."""

from textwrap import dedent

from ruleslawyer.prose.check import check_document
from ruleslawyer.prose.read import document_from_bytes


def read(text, name="text.md"):
    return document_from_bytes(name, dedent(text).lstrip("\n").encode())


def check(text, name="text.md"):
    return check_document(read(text, name))


def places(report, *, notes=True):
    """The findings as "code line", in the order of the text."""
    return [f"{f.code} {f.line}" for f in report.findings if notes or f.severity != "note"]
