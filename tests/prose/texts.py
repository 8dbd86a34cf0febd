"""What the prose tests share."""

from pathlib import Path
from textwrap import dedent

from ruleslawyer.prose.check import check_document
from ruleslawyer.prose.citations.resolve import resolve_or_refuse
from ruleslawyer.prose.read import document_from_bytes
from ruleslawyer.typecheck.load import load


def read(text, name="text.md"):
    return document_from_bytes(name, dedent(text).lstrip("\n").encode())


def check(text, name="text.md"):
    return check_document(read(text, name))


def places(report, *, notes=True):
    """The findings as "code line", in the order of the text."""
    return [f"{f.code} {f.line}" for f in report.findings if notes or f.severity != "note"]


def cited_by(rule):
    (text,) = resolve_or_refuse(load(Path("raid.rules")), ()).texts
    return [sentence for tie in text.ties if tie.citation.rule == rule for sentence in tie.sentences]
