"""The service's answers in the protocol's shapes."""

import re
from collections.abc import Iterable, Sequence

from lsprotocol import types as lsp

from ruleslawyer.findings import Finding, Fix
from ruleslawyer.lsp.desk import Desk, can_show
from ruleslawyer.lsp.positions import Text
from ruleslawyer.reports.plain import in_full, printable
from ruleslawyer.service.navigation import Completion, Entry, path_of
from ruleslawyer.service.pointing import Chances, Hint
from ruleslawyer.sources import Span

CHECK = "ruleslawyer.check"
_START = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
_MOST_ROWS = 20
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
_KINDS = {
    word: kind
    for kind, words in {
        "Function": "def table word zone odds",
        "Method": "action reaction procedure setup",
        "Event": "rule event outcome phase step",
        "Constant": "const param",
        "Class": "pieces piece type board",
        "EnumMember": "players areas piles",
        "Field": "field",
        "Module": "section host play option ruling amend",
    }.items()
    for word in words.split()
}


def diagnostic(desk: Desk, finding: Finding, owner: str) -> tuple[str, lsp.Diagnostic] | None:
    """With the file to show it in. What lies in the library or a Word file is shown at the top of `owner`."""
    span, message = finding.span, "\n".join(filter(None, (finding.question, in_full(finding))))
    related = [(label.span, label.text) for label in finding.related]
    if desk.is_open(span) or (can_show(span) and str(path_of(span.source)) == finding.file):
        if not (place := desk.location(span)):
            return None
    else:
        place, message = lsp.Location(owner, _START), f"In {finding.file}: {message}"
        related.insert(0, (span, finding.label or "here"))
    return place.uri, lsp.Diagnostic(
        place.range,
        printable(message),
        _SEVERITIES[finding.severity],
        finding.code,
        source="ruleslawyer",
        related_information=[
            lsp.DiagnosticRelatedInformation(there, printable(text))
            for each, text in related
            if (there := desk.location(each))
        ],
    )


def ruling(desk: Desk, fix: Fix, shown: lsp.Diagnostic, owner: str) -> lsp.CodeAction:
    """It goes at the end of the file that was checked, which is then checked again."""
    uri, text = desk.text_of(fix.file)
    more = "\n" * bool(text.lines[-1]) + fix.text
    edit = lsp.TextEdit(lsp.Range(text.end, text.end), more.replace("\n", text.line_end))
    return lsp.CodeAction(
        fix.title + " (Tried only in part.)" * (not fix.tried_in_full),
        lsp.CodeActionKind.QuickFix,
        [shown],
        edit=lsp.WorkspaceEdit({uri: [edit]}),
        command=lsp.Command("Check again", CHECK, arguments=[owner]),
    )


def locations(desk: Desk, spans: Iterable[Span]) -> list[lsp.Location]:
    return [place for span in spans if (place := desk.location(span))]


def hover(hint: Hint, text: Text) -> lsp.Hover:
    parts = [_fenced("\n".join(hint.code))] if hint.code else []
    parts += [_escaped(hint.wording)] if hint.wording else []
    parts += [f"> {_escaped(sentence)}" for sentence in hint.sentences]
    parts += _odds(hint.chances) if hint.chances else []
    content = lsp.MarkupContent(lsp.MarkupKind.Markdown, printable("\n\n".join(parts)))
    return lsp.Hover(content, text.range(hint.span) if hint.span else None)


def _odds(chances: Chances) -> list[str]:
    rows = [f"| {_escaped(chances.of)} | Chance |", "| --- | --- |"]
    for value, chance in chances.values[:_MOST_ROWS]:
        exact = f" ({chance})" if chance.denominator < 10_000 else ""
        rows.append(f"| {_escaped(value)} | {float(100 * chance):.3g}%{exact} |")
    more = len(chances.values) - _MOST_ROWS
    notes = [f"And {more:,} more."] if more > 0 else []
    notes += [] if chances.mean is None else [f"The average is {float(chances.mean):.4g}."]
    return ["\n".join(rows), *notes]


def _escaped(text: str) -> str:
    """A writer's words must not become links, pictures or HTML."""
    return re.sub(r"([\\`*_\[\]<>|#&~!$])", r"\\\1", " ".join(text.split()))


def _fenced(code: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}rules\n{code}\n{fence}"


def completion(each: Completion) -> lsp.CompletionItem:
    kind = "Keyword" if each.kind == "keyword" else _KINDS.get(each.kind, "Variable")
    rank = {"local": 0, "keyword": 2}.get(each.kind, 1)
    return lsp.CompletionItem(
        each.text, kind=lsp.CompletionItemKind[kind], detail=each.detail or None, sort_text=f"{rank}{each.text}"
    )


def symbols(entries: Sequence[Entry], text: Text) -> list[lsp.DocumentSymbol]:
    return [
        lsp.DocumentSymbol(
            each.name,
            lsp.SymbolKind[_KINDS.get(each.kind, "Variable")],
            text.range(each.extent) or _START,
            text.range(each.span) or _START,
            each.kind,
            children=symbols(each.inner, text),
        )
        for each in entries
    ]
