"""Checks every declaration, and puts the scenario together."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import PurePath

from ruleslawyer.core import declarations as d
from ruleslawyer.core.notes import Notes, Skip, SourceLine
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario, Section, Term
from ruleslawyer.findings import Finding, Label, Refusal
from ruleslawyer.model import is_tabletop
from ruleslawyer.model.catalogue import Catalogue
from ruleslawyer.sources import Source, Span
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.markdown import first_heading, is_markdown
from ruleslawyer.typecheck.catalogue import catalogue
from ruleslawyer.typecheck.context import MOST_ERRORS, Context, Errors, Failed, Summary
from ruleslawyer.typecheck.declarations import declaration
from ruleslawyer.typecheck.entries import Entry, all_hold
from ruleslawyer.typecheck.expressions import check_expression
from ruleslawyer.typecheck.host_errors import with_causes
from ruleslawyer.typecheck.includes import Contents
from ruleslawyer.typecheck.lines import cite, notes, wording
from ruleslawyer.typecheck.names import declare_names
from ruleslawyer.typecheck.rulings import Draft
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.secrets import has_secrets
from ruleslawyer.typecheck.setup_order import with_setups_in_order
from ruleslawyer.typecheck.triggers import check_triggers

# The model keeps no line for these, so their wording and citations go to the declaration around them.
_WITHOUT_NOTES = (
    t.Return, t.Timing, t.Win, t.Ending, t.Option, t.Map, t.Legend, t.Link, t.Mark, t.Generate,
    t.Read, t.Accept, t.Amend, t.Drop, t.Edit, tt.Covers, tt.BodyLine, tt.Hex, tt.Opaque, tt.WinTogether,
)  # fmt: skip


def assemble(contents: Contents, in_force: Collection[str], *, lower: bool = True) -> Scenario:
    errors = Errors()
    draft = Draft(contents, in_force, errors)
    try:
        scenario, places = _checked(contents, draft, draft.entries, errors)
    except Refusal as refusal:
        errors_of = partial(_errors_of, contents, in_force)
        raise Refusal(with_causes(refusal.findings, contents, draft.entries, errors_of)) from None
    if len(in_force) == len(contents.rulings) and draft.superseded:
        _check_superseded(contents, draft.superseded)
    if places is None or not lower:
        return scenario
    from ruleslawyer.lower.scenario import lowered

    return lowered(scenario, places)


def _errors_of(contents: Contents, in_force: Collection[str], entries: dict[str, Entry]) -> Sequence[Finding]:
    errors = Errors()
    try:
        _checked(contents, Draft(contents, in_force, errors), entries, errors)
    except Refusal as refusal:
        return refusal.findings
    return ()


def _check_superseded(contents: Contents, extents: Collection[Span]) -> None:
    """What a ruling replaces or drops must make sense as written, since the rulebook tells what was wrong with it."""
    errors = Errors()
    draft = Draft(contents, (), errors)
    with suppress(Refusal):
        _checked(contents, draft, draft.entries, errors)
    inside = [
        replace(finding, label="a ruling replaces or drops this, but it must still make sense as written")
        for finding in errors.findings
        if any(x.source is finding.span.source and x.start <= finding.span.start < x.end for x in extents)
    ]
    if inside:
        raise Refusal(inside[:MOST_ERRORS])


def _checked(
    contents: Contents, draft: Draft, entries: dict[str, Entry], errors: Errors
) -> tuple[Scenario, Catalogue | None]:
    """As it is written. There is a catalogue if it has anything to lower."""
    context = Context(errors)
    scope, entries = Scope(context, Summary(), check_expression), with_setups_in_order(entries, errors)
    context.variants, context.make_catalogue = draft.variants, partial(catalogue, scope, entries)
    declare_names(context, entries)
    context.has_secrets = has_secrets(entry.line for entry in entries.values())
    context.waiting = {name: partial(_check, context, entry) for name, entry in entries.items()}
    if context.has_places:
        with suppress(Failed):
            context.catalogue(Span(contents.files[0], 0, 0))
    for entry in sorted(entries.values(), key=lambda entry: not isinstance(entry.line.head, t.Setup)):
        with suppress(Failed):
            context.get(d.Declaration, entry.name, entry.line.span)
    with suppress(Failed):
        check_triggers(context)
    _check_edits(context)
    context.words.settle(draft.word_rulings, list(entries), errors)
    declarations = []
    for name, entry in entries.items():
        errors.subject = d.written_name(name)
        attached = notes(scope, list(_notes_of(entry.line)))
        if name in context.checked:
            declarations.append(replace(context.checked[name], notes=attached))
    errors.subject = ""
    scenario = _with_headings(scope, draft, contents.files, (*declarations, *context.words.readings.values()))
    if errors.findings:
        order = {source.name: position for position, source in enumerate(contents.files)}
        raise Refusal(
            sorted(errors.findings, key=lambda f: (order.get(f.file, len(order)), f.span.start))[:MOST_ERRORS]
        )
    scenario = replace(scenario, rivalries=tuple(_rivalries(scope, entries)))
    needs_lowering = context.words.are_used or context.has_secrets or any(map(is_tabletop, walk(scenario.declarations)))
    return scenario, context.catalogue(scenario.span) if needs_lowering else None


def _check(context: Context, entry: Entry) -> d.Declaration:
    return declaration(Scope(context, context.summaries[entry.name], check_expression, entry=entry), entry)


def _check_edits(context: Context) -> None:
    rulings = [each for each in context.checked.values() if isinstance(each, d.Ruling)]
    edits = [(ruling, edit.place) for ruling in rulings for edit in ruling.edits if edit.kind != "add"]
    for (first, one), (second, other) in combinations(edits, 2):
        (low, high), (start, end) = (place.sentences or (1, math.inf) for place in (one, other))
        if one.heading.casefold() == other.heading.casefold() and low <= end and start <= high:
            context.errors.subject = second.name
            who = (
                f"`{first.name}` twice changes"
                if first is second
                else f"`{first.name}` and `{second.name}` both change"
            )
            related = Label(one.span, "it is also changed here")
            context.errors.add(
                other.span, f"{who} this sentence.", "Put both changes in one `reword`.", related=related
            )


def _rivalries(scope: Scope, entries: dict[str, Entry]) -> Iterator[d.Rivalry]:
    owners = {name: [entry for _, entry in variants] for name, variants in scope.context.variants.items()}
    owners["play"] = [entry for entry in entries.values() if isinstance(entry.line.head, tt.Play)]
    for name, every in owners.items():
        for one, other in combinations([entry for entry in every if entry.options and not entry.unless], 2):
            both = scope.condition(all_hold((*one.options, *other.options), other.line.span), "An option")
            yield d.Rivalry(name, both, one.line.span, other.line.span)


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
