"""Checks every declaration, and puts the scenario together."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from ruleslawyer.core import declarations as d
from ruleslawyer.core.notes import Notes, Skip, SourceLine
from ruleslawyer.core.scenario import Scenario, Section, Term
from ruleslawyer.findings import Label, Refusal
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.markdown import first_heading, is_markdown
from ruleslawyer.typecheck.context import MOST_ERRORS, Context, Errors, Failed, Summary
from ruleslawyer.typecheck.declarations import declaration
from ruleslawyer.typecheck.expressions import check_expression
from ruleslawyer.typecheck.includes import Contents
from ruleslawyer.typecheck.lines import cite, notes, wording
from ruleslawyer.typecheck.names import declare_names
from ruleslawyer.typecheck.rulings import Draft, Entry
from ruleslawyer.typecheck.scope import Scope

# The model keeps no line for these, so their wording and citations go to the declaration around them.
_WITHOUT_NOTES = (
    t.Return, t.AtEnd, t.Win, t.Ending, t.Option, t.Map, t.Legend, t.Link, t.Mark, t.Generate,
    t.Read, t.Accept, t.Amend, t.Drop,
)  # fmt: skip


def assemble(contents: Contents, in_force: Collection[str]) -> Scenario:
    errors = Errors()
    draft = Draft(contents, in_force, errors)
    scenario = _checked(contents, draft, errors)
    if len(in_force) == len(contents.rulings) and draft.superseded:
        _check_superseded(contents, draft.superseded)
    return scenario


def _check_superseded(contents: Contents, extents: Collection[Span]) -> None:
    """What a ruling replaces or drops must make sense as written, since the rulebook tells what was wrong with it."""
    errors = Errors()
    with suppress(Refusal):
        _checked(contents, Draft(contents, (), errors), errors)
    inside = [
        replace(finding, label="a ruling replaces or drops this, but it must still make sense as written")
        for finding in errors.findings
        if any(x.source is finding.span.source and x.start <= finding.span.start < x.end for x in extents)
    ]
    if inside:
        raise Refusal(inside[:MOST_ERRORS])


def _checked(contents: Contents, draft: Draft, errors: Errors) -> Scenario:
    context = Context(errors)
    declare_names(context, draft.entries)
    context.waiting = {name: partial(_check, context, entry) for name, entry in draft.entries.items()}
    for entry in sorted(draft.entries.values(), key=lambda entry: not isinstance(entry.line.head, t.Setup)):
        with suppress(Failed):
            context.get(d.Declaration, entry.name, entry.line.span)
    scope = Scope(context, Summary(), check_expression)
    declarations = []
    for name, entry in draft.entries.items():
        errors.subject = name
        attached = notes(scope, list(_notes_of(entry.line)))
        if name in context.checked:
            declarations.append(replace(context.checked[name], notes=attached))
    errors.subject = ""
    scenario = _with_headings(scope, draft, contents.files, tuple(declarations))
    if errors.findings:
        order = {source.name: position for position, source in enumerate(contents.files)}
        raise Refusal(sorted(errors.findings, key=lambda f: (order[f.file], f.span.start))[:MOST_ERRORS])
    return scenario


def _check(context: Context, entry: Entry) -> d.Declaration:
    return declaration(Scope(context, context.summaries[entry.name], check_expression), entry)


def _notes_of(line: t.Line) -> Iterator[t.Wording | t.Cite | t.Quote]:
    yield from line.notes
    for inner in line.block:
        if isinstance(inner.head, _WITHOUT_NOTES):
            yield from inner.notes


def _stem(source: Source) -> str:
    """A file's name may hold bytes that are no text in the system's encoding."""
    return PurePath(source.name).stem.encode(errors="surrogateescape").decode(errors="replace")


def _with_headings(
    scope: Scope, draft: Draft, files: list[Source], declarations: tuple[d.Declaration, ...]
) -> Scenario:
    main = files[0]
    title, span = (is_markdown(main.name) and first_heading(main)) or (_stem(main), Span(main, 0, 0))
    title_notes = Notes()
    sections, skips, source_lines, terms = [], [], [], []
    titles: dict[str, Span] = {}
    for line in (*draft.headings, *draft.terms.values()):
        attached = notes(scope, line.notes)
        match head := line.head:
            case t.Title(text):
                first = titles.setdefault(line.span.source.name, line.span)
                if first is not line.span:
                    scope.error(line.span, "A file has only one title.", related=Label(first, "the first one"))
                elif line.span.source is main:
                    title, span, title_notes = text.value, line.span, attached
            case t.Section(heading):
                sections.append(Section(heading.value, attached, line.span))
            case t.Skip():
                skips.append(Skip(cite(scope, head), head.reason.value))
            case t.SourceLine(path, optional):
                source_lines.append(SourceLine(path.value, bool(optional), line.span))
            case t.Term(word, meaning):
                terms.append(Term(word.value, wording(scope, meaning), attached, line.span))
    return Scenario(
        title,
        span,
        title_notes,
        declarations,
        tuple(sections),
        tuple(terms),
        tuple(skips),
        tuple(source_lines),
        tuple(files),
    )
