"""The writer's own text, with the clarifications, tables and pictures beside the sentences that they belong to."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ruleslawyer.book.document import Block, Grid, Heading, Item, Items, Paragraph, Picture
from ruleslawyer.book.marks import strong, typed
from ruleslawyer.book.parts import illustrations
from ruleslawyer.book.parts.clarifications import Clarification
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Line
from ruleslawyer.prose import document as prose
from ruleslawyer.prose.citations.resolve import TiedText
from ruleslawyer.sources import Span


def annotated_source(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    documents = {os.path.realpath(text.index.document.source.name): text.index.document for text in texts}
    cited = {tie.citation.place.span: tie.sentences for text in texts for tie in text.ties if tie.sentences}
    beside: dict[Span | None, list[Block]] = defaultdict(list)
    for clarification in rules.clarifications.all:
        beside[_place_of_ruling(clarification, rules, cited)].append(rules.clarifications.aside(clarification))
    for each in (x for group in rules.plan.groups for x in group.declarations):
        place = _place(rules.edition.original.by_name.get(each.name, each), cited) or _place(each, cited)
        beside[place] += _illustration(each, rules)
    blocks = [
        block
        for number, document in enumerate(documents.values())
        for block in _text(document, beside, f"{rules.edition.prefix}-text-{number + 1}")
    ]
    rest = [block for own in beside.values() for block in own]
    return [*blocks, Heading("Also part of the rules", 2, f"{rules.edition.prefix}-also"), *rest] if rest else blocks


def _place(declaration: d.Declaration, cited: Mapping[Span, Sequence[prose.Sentence]]) -> Span | None:
    """The paragraph or table with the last sentence of its first citation."""
    notes = [node.notes for node in walk(declaration) if isinstance(node, d.Declaration | Line)]
    spans = [*(citation.span for own in notes for citation in own.citations), declaration.span]
    return next((cited[span][-1].block.span for span in spans if span in cited), None)


def _place_of_ruling(
    clarification: Clarification, rules: Rules, cited: Mapping[Span, Sequence[prose.Sentence]]
) -> Span | None:
    """Beside what it changes, or else beside the nearest rule that uses that."""
    ruling, original = clarification.ruling, rules.edition.original.by_name
    names = [*(x.name for x in rules.edition.touched(ruling)), *ruling.dropped, *(x.subject for x in ruling.accepts)]
    names += clarification.homes
    endings = [each.name for each in reversed(rules.edition.original.all(d.Outcome))]
    if any(isinstance(each, d.Outcome) and each.name not in endings for each in rules.edition.touched(ruling)):
        names[:0] = endings  # A new ending belongs with the old ones.
    cause = rules.edition.causes.get(ruling.name)
    names += [cause.finding.subject] if cause else []
    for name in names:
        names += [user.name for user in rules.plan.users.get(name, ()) if user.name not in names]
    rules_in_turn = [
        *([ruling] if ruling.notes.citations else []),
        *(original[x] for x in names if x in original),
        ruling,
    ]
    return next(filter(None, (_place(each, cited) for each in rules_in_turn)), None)


def _illustration(declaration: d.Declaration, rules: Rules) -> list[Block]:
    match declaration:
        case d.Table():
            table = rules.table(declaration)
            says_more = any(isinstance(x, Picture) or (isinstance(x, Grid) and x.figures) for x in table.blocks)
            return [table] if says_more or declaration.rulings else []
        case d.BoardDef():
            return [*rules.board(declaration)]
        case d.Setup():
            plan = rules.plan
            return [*illustrations.table_pictures(declaration, plan), *illustrations.tile_pictures([declaration], plan)]
    return []


def _text(document: prose.Document, beside: dict[Span | None, list[Block]], prefix: str) -> Iterator[Block]:
    """Takes what it places out of `beside`."""
    titled = [section for section in document.sections if section.title and not section.is_contents]
    levels = [section.title.level for section in titled if section.title]
    top = min(levels[1:] if levels.count(min(levels, default=0)) == 1 and levels[1:] else levels, default=0)
    for number, section in enumerate(document.sections, 1):
        if section.is_contents:
            continue
        has_text = section.sentences or any(other.parent is section for other in document.sections)
        if section.title and has_text:
            yield Heading(typed(section.heading), 2 if section.title.level <= top else 3, f"{prefix}-{number}")
        for block in section.blocks:
            if isinstance(block, prose.Paragraph):
                yield _paragraph(block)
            elif isinstance(block, prose.Grid) and block.rows:
                width = max(len(row.cells) for row in block.rows)
                rows = [[typed(x.shown) for x in row.cells] + [""] * (width - len(row.cells)) for row in block.rows]
                yield Grid(rows[0], rows[1:])
            yield from beside.pop(block.span, ())


def _paragraph(paragraph: prose.Paragraph) -> Block:
    text = strong(paragraph.text.shown) if paragraph.bold else typed(paragraph.text.shown)
    number = paragraph.marker.strip("().")
    if number.isascii() and number.isdigit():
        return Items([Item(text)], int(number))
    if paragraph.marker:
        return Items([Item(f"{typed(paragraph.marker)} {text}" if number.isalnum() else text)])
    return Paragraph(text)
