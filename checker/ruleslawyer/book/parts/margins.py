"""What the book adds to the writer's own text: notes in the margin, pictures, odds, and a short FAQ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleslawyer.book.cited import Cited
from ruleslawyer.book.document import Aside, Block, Grid, Heading, Item, Items, Paragraph
from ruleslawyer.book.english.declarations import describe
from ruleslawyer.book.marks import link, marked, sentence, strong, typed
from ruleslawyer.book.parts import illustrations
from ruleslawyer.book.parts.chances import table_chances
from ruleslawyer.book.parts.clarifications import Clarification
from ruleslawyer.book.parts.deployment import deployments
from ruleslawyer.book.parts.plan import SETUPS
from ruleslawyer.book.parts.questions import plain_question
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.book.parts.source import Margins, Source
from ruleslawyer.core import declarations as d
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
    first: prose.Sentence | None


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
        self.cited = Cited(self.edition, texts)
        self.revisions = revisions(self.edition.scenario, texts, rules.voice.world) if texts else []

    def blocks(self) -> list[Block]:
        prefix = self.edition.prefix
        answers = list(self._rulings())
        questions = list(self._open_questions())
        self._illustrate()
        blocks = [
            block
            for number, revision in enumerate(self.revisions, 1)
            for block in Source(revision, self.margins, self.edition).blocks(f"{prefix}-text-{number}")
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
        """Fills the margins, and gives the FAQ: each question with its answer, under the same number."""
        every = [edit for revision in self.revisions for edit in revision.edits]
        placed = []
        for clarification in self.rules.clarifications.all:
            edits = [edit for edit in every if edit.ruling.name == clarification.ruling.name]
            near = [edit.sentences[-1] for edit in edits] or self._near(clarification)[-1:]
            blocks = list(dict.fromkeys(each.block.span for each in near))
            placed.append(_Placed(clarification, edits, blocks, near[0] if near else None))
        placed.sort(key=lambda each: every.index(each.edits[0]) if each.edits else len(every))
        placed.sort(key=lambda each: (not each.first, each.first and each.first.span.start))
        for number, (clarification, edits, blocks, first) in enumerate(placed, 1):
            name, anchor = f"{KINDS[clarification.ruling.kind]} {number}", f"{self.edition.prefix}-faq-{number}"
            question, answer = self.rules.clarifications.question_of(clarification), self.answer(clarification, edits)
            said_there = " ".join(sentence(typed(edit.words).replace(" | ", ": ")) for edit in edits if edit.words)
            is_in_faq = bool((answer or said_there) and question) or bool(answer and not blocks)
            for block in blocks:
                said = [Paragraph(question or answer)] if block == blocks[0] and (question or answer) else []
                was = [
                    self._was(edit) for edit in edits if edit.kind != "add" and edit.sentences[-1].block.span == block
                ]
                self._note(block, Aside("clarification", link(name, anchor), [*said, *was]))
            if is_in_faq:
                where = marked(f"({typed(first.heading)})", "term") if first and first.heading else ""
                told = f"{strong(question) if question else ''} {answer or said_there} {where}"
                yield Items([Item(told.strip(), anchor=anchor)], number)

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
        return next(filter(None, map(self.cited.first, in_turn)), ())

    def _open_questions(self) -> Iterator[Item]:
        found = [
            (finding, self._quoted(finding)) for finding in self.edition.unsettled if finding.code != "inconclusive"
        ]
        found.sort(key=lambda pair: (pair[1] is None, pair[1].span.start if pair[1] else 0))
        asked = {(plain_question(finding, self.edition.scenario, bool(at)), at): None for finding, at in found}
        for number, (question, said) in enumerate(asked, 1):
            anchor = f"{self.edition.prefix}-open-{number}"
            if said:
                self._note(said.block.span, Aside("open", link(f"Open question {number}", anchor), []))
            quoted = marked(f"“{typed(said.text.shown)}”", "term") if said else ""
            yield Item(f"{quoted} {question}".strip(), anchor=anchor)

    def _quoted(self, finding: Finding) -> prose.Sentence | None:
        spans = [label.span for label in finding.related if label.is_quotation]
        spans += [x.span for at in (finding.span, *(x.span for x in finding.related)) for x in self.cited.at(at)]
        sentences = (x for revision in self.revisions for x in revision.document.sentences)
        return next((x for x in sentences if spans and x.span == spans[0]), None)

    def _illustrate(self) -> None:
        plan = self.rules.plan

        def show(sentences: Sequence[prose.Sentence], pictures: Sequence[Block]) -> None:
            self.margins.below.setdefault(sentences[-1].block.span if sentences else None, []).extend(pictures)

        declared = [each for group in plan.groups for each in group.declarations]
        self.margins.chances = table_chances(plan, self.cited)
        for each in declared:
            if isinstance(each, d.Setup) and not plan.core.flow:
                show(self.cited.first(each), illustrations.table_picture(each, plan))
        setups = [each for each in declared if isinstance(each, SETUPS) and not each.options]
        for picture, variant, *_ in deployments(plan, self.cited):
            own = [own for setup in ([variant] if variant else setups) for own in self.cited.each(setup)]
            show(_last_of_most(own) or next(filter(None, map(self.cited.first, declared)), ()), [picture])


def _last_of_most(citations: Sequence[Sequence[prose.Sentence]]) -> Sequence[prose.Sentence]:
    """The last sentence, of the section that most of them cite."""
    sentences = sorted((each for own in citations for each in own), key=lambda each: -each.span.start)
    most = Counter(each.heading for each in sentences).most_common(1)
    return [each for each in sentences if each.heading == most[0][0]][:1]


def _flat(blocks: Sequence[Block]) -> str:
    texts = []
    for block in blocks:
        texts += [block.text] if isinstance(block, Paragraph) else []
        texts += [f"{item.text} {_flat(item.blocks)}" for item in block.items] if isinstance(block, Items) else []
        texts += [f"{row[0]}: {', '.join(row[1:])}." for row in block.rows] if isinstance(block, Grid) else []
    return " ".join(" ".join(texts).split(" "))
