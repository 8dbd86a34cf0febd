"""What the book adds to the writer's own text: notes in the margin, pictures, odds, and a short FAQ."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleslawyer.book.document import Aside, Block, Grid, Heading, Item, Items, Paragraph
from ruleslawyer.book.english.declarations import describe
from ruleslawyer.book.marks import link, marked, strong, typed
from ruleslawyer.book.parts import illustrations
from ruleslawyer.book.parts.clarifications import Clarification
from ruleslawyer.book.parts.plan import SETUPS
from ruleslawyer.book.parts.questions import plain_question
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.book.parts.source import Margins, Source, row_key
from ruleslawyer.book.parts.tables import table_with_chances
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import walk
from ruleslawyer.core.statements import Line
from ruleslawyer.findings import Finding
from ruleslawyer.mend.edits import KINDS, revisions
from ruleslawyer.mend.revision import Edit
from ruleslawyer.prose import document as prose
from ruleslawyer.prose.citations.resolve import TiedText
from ruleslawyer.sources import Span


class _Placed(NamedTuple):
    clarification: Clarification
    edits: list[Edit]
    blocks: list[Span]
    """The paragraphs and tables that it bears on."""


def mended_source(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    return _Annotator(rules, texts).blocks()


def answers_in_brief(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    """Those that the mended text does not give by itself."""
    annotator = _Annotator(rules, texts)
    asked = [each for each in rules.clarifications.all if not (texts and each.ruling.edits)]
    blocks: list[Block] = []
    for each in asked:
        question, answer = rules.clarifications.question_of(each), annotator.answer(each, ())
        told = f"{marked(question, 'term')} {answer}" if question else answer
        # Rules that are printed from the model point to them by number.
        blocks.append(Paragraph(told) if texts else Items([Item(told)], each.number))
    return blocks


class _Annotator:
    def __init__(self, rules: Rules, texts: Sequence[TiedText]) -> None:
        self.rules, self.edition, self.margins = rules, rules.edition, Margins()
        self.cited = {tie.citation.place.span: tie.sentences for text in texts for tie in text.ties if tie.sentences}
        self.revisions = revisions(self.edition.scenario, texts, rules.voice.world) if texts else []

    def blocks(self) -> list[Block]:
        prefix, title = self.edition.prefix, self.edition.scenario.title
        answers = list(self._rulings())
        questions = list(self._open_questions())
        self._illustrate()
        blocks = [
            block
            for number, revision in enumerate(self.revisions, 1)
            for block in Source(revision, self.margins, f"{prefix}-text-{number}", title).blocks()
        ]
        blocks += [block for own in self.margins.below.values() for block in own]
        if answers:
            blocks += [Heading("Questions and answers", 2, f"{prefix}-faq"), *answers]
        if questions:
            lead = Paragraph("The rules do not settle these yet. Agree on an answer before you play.")
            blocks += [Heading("Open questions", 2, f"{prefix}-open"), lead, Items(questions, 1)]
        if any(finding.code == "inconclusive" for finding in self.edition.unsettled):
            blocks.append(
                Paragraph("The check of these rules was not finished, so they may leave more open.", tone="quiet")
            )
        return blocks

    def _note(self, place: Span, note: Aside) -> None:
        self.margins.notes.setdefault(place, []).append(note)

    def _rulings(self) -> Iterator[Block]:
        """Fills the margins, and gives the FAQ: what the mended text does not say by itself."""
        every = [edit for revision in self.revisions for edit in revision.edits]
        placed = []
        for clarification in self.rules.clarifications.all:
            edits = [edit for edit in every if edit.ruling.name == clarification.ruling.name]
            near = [edit.sentences[-1] for edit in edits] or self._near(clarification)[-1:]
            placed.append(_Placed(clarification, edits, list(dict.fromkeys(each.block.span for each in near))))
        placed.sort(key=lambda each: (not each.blocks, each.blocks and each.blocks[0].start))
        for number, (clarification, edits, blocks) in enumerate(placed, 1):
            name, anchor = f"{KINDS[clarification.ruling.kind]} {number}", f"{self.edition.prefix}-faq-{number}"
            question, answer = self.rules.clarifications.question_of(clarification), self.answer(clarification, edits)
            is_in_faq = bool(answer and (question or not blocks))
            for block in blocks:
                said = [Paragraph(question or answer)] if block == blocks[0] and (question or answer) else []
                was = [
                    self._was(edit) for edit in edits if edit.kind != "add" and edit.sentences[-1].block.span == block
                ]
                self._note(block, Aside("clarification", link(name, anchor), [*said, *was]))
            if is_in_faq:
                yield Paragraph(f"{strong(f'{name}.')} {marked(question, 'term') if question else ''} {answer}", anchor)

    def answer(self, clarification: Clarification, edits: Sequence[Edit]) -> str:
        if clarification.is_worded or edits:
            return clarification.answer.replace("\n", " ") if clarification.is_worded else ""
        touched = [x for x in self.edition.touched(clarification.ruling) if not isinstance(x, d.Reading)]
        told = [self.edition.words_of(x) or _flat(describe(x, self.rules.voice)) for x in touched]
        return " ".join(told or [clarification.answer]).replace("\n", " ")

    @staticmethod
    def _was(edit: Edit) -> Paragraph:
        old = typed(" ".join(sentence.text.shown for sentence in edit.sentences))
        return Paragraph(f"{'Was' if edit.kind == 'reword' else 'Left out'}: “{old}”", tone="quiet")

    def _sentences(self, declaration: d.Declaration) -> Sequence[prose.Sentence]:
        """Those of its first citation."""
        notes = [node.notes for node in walk(declaration) if isinstance(node, d.Declaration | Line)]
        spans = [*(citation.span for own in notes for citation in own.citations), declaration.span]
        return next((self.cited[span] for span in spans if span in self.cited), ())

    def _near(self, clarification: Clarification) -> Sequence[prose.Sentence]:
        """What it changes, or else the nearest rule that uses that."""
        ruling, edition = clarification.ruling, self.edition
        original, touched = edition.original.by_name, edition.touched(ruling)
        names = [*(x.name for x in touched), *ruling.dropped, *(x.subject for x in ruling.accepts)]
        names = [name.partition(".")[0] for name in (*names, *clarification.homes)]
        endings = [each.name for each in reversed(edition.original.all(d.Outcome))]
        if any(isinstance(each, d.Outcome) and each.name not in endings for each in touched):
            names[:0] = endings  # A new ending belongs with the old ones.
        for name in names:
            names += [user.name for user in self.rules.plan.users.get(name, ()) if user.name not in names]
        in_turn = [*[ruling] * bool(ruling.notes.citations), *(original[x] for x in names if x in original), ruling]
        return next(filter(None, map(self._sentences, in_turn)), ())

    def _open_questions(self) -> Iterator[Item]:
        found = [
            (finding, self._quoted(finding)) for finding in self.edition.unsettled if finding.code != "inconclusive"
        ]
        found.sort(key=lambda pair: (pair[1] is None, pair[1].span.start if pair[1] else 0))
        asked = {(plain_question(finding, self.edition.scenario, bool(at)), at): None for finding, at in found}
        for number, (question, sentence) in enumerate(asked, 1):
            anchor = f"{self.edition.prefix}-open-{number}"
            if sentence:
                self._note(sentence.block.span, Aside("open", link(f"Open question {number}", anchor), []))
            quoted = marked(f"“{typed(sentence.text.shown)}”", "term") if sentence else ""
            yield Item(f"{quoted} {question}".strip(), anchor=anchor)

    def _quoted(self, finding: Finding) -> prose.Sentence | None:
        spans = [label.span for label in finding.related if label.is_quotation]
        sentences = (x for revision in self.revisions for x in revision.document.sentences)
        return next((x for x in sentences if spans and x.span == spans[0]), None)

    def _illustrate(self) -> None:
        plan, original = self.rules.plan, self.edition.original.by_name

        def block_of(declaration: d.Declaration) -> prose.Paragraph | prose.Grid | None:
            own = self._sentences(original.get(declaration.name, declaration)) or self._sentences(declaration)
            return own[-1].block if own else None

        def show(declaration: d.Declaration, pictures: Sequence[Block]) -> None:
            block = block_of(declaration)
            self.margins.below.setdefault(block.span if block else None, []).extend(pictures)

        declared = [each for group in plan.groups for each in group.declarations]
        setups = [each for each in declared if isinstance(each, SETUPS) and not each.options]
        for each in declared:
            if isinstance(each, d.Table) and isinstance(grid := block_of(each), prose.Grid):
                self._odds(table_with_chances(each, self.rules.voice, self.edition.pins)[0], grid)
            elif isinstance(each, d.Setup):
                show(each, illustrations.table_picture(each, plan))
        if cited := [each for each in setups or declared if block_of(each)]:
            show(cited[-1] if setups else cited[0], illustrations.opening_pictures(plan))

    def _odds(self, made: Grid, grid: prose.Grid) -> None:
        """Only where the chances are the same in every case."""
        if len(made.figures) == 1:
            chances = {row_key(row[0]): row[-1] for row in made.rows}
            self.margins.chances[grid.span] = chances


def _flat(blocks: Sequence[Block]) -> str:
    texts = []
    for block in blocks:
        texts += [block.text] if isinstance(block, Paragraph) else []
        texts += [f"{item.text} {_flat(item.blocks)}" for item in block.items] if isinstance(block, Items) else []
        texts += [f"{row[0]}: {', '.join(row[1:])}." for row in block.rows] if isinstance(block, Grid) else []
    return " ".join(" ".join(texts).split(" "))
