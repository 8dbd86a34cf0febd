"""Scenarios as one book."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from ruleslawyer.book.document import Block, Chapter, Document, Heading, Noted, Paragraph
from ruleslawyer.book.edition import Edition
from ruleslawyer.book.english.spelling import spelling_of
from ruleslawyer.book.english.values import wording
from ruleslawyer.book.english.words import cardinal
from ruleslawyer.book.marks import link, marked, strong, typed
from ruleslawyer.book.parts import faq, reference
from ruleslawyer.book.parts.card import card
from ruleslawyer.book.parts.clarifications import Clarifications
from ruleslawyer.book.parts.designer import designers_report
from ruleslawyer.book.parts.margins import mended_source
from ruleslawyer.book.parts.plan import STAGES, Plan
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.english import counted
from ruleslawyer.prose.citations.resolve import TiedText

Form: TypeAlias = Literal["rules", "errata", "card", "report"]
_SUBTITLES = {"errata": "FAQ and errata", "card": "Mission card", "report": "The designer’s report"}


def compose(
    editions: Sequence[Edition],
    title: str = "",
    *,
    form: Form = "rules",
    texts: Mapping[str, Sequence[TiedText]] | None = None,
) -> Document:
    """`texts` are the source texts to print, by the prefix of their edition."""
    chapters, warnings = [], []
    for edition in editions:
        own = (texts or {}).get(edition.prefix, ())
        with spelling_of(edition.scenario, (text.index.document.source.text for text in own)):
            plan = Plan(edition)
            rules = Rules(plan, Clarifications(plan))
            blocks = _FORMS[form](rules, own)
        warnings += plan.warnings
        has_margin = any(isinstance(block, Noted) and block.notes for block in blocks)
        chapters.append(Chapter(typed(edition.scenario.title), edition.prefix, blocks, has_margin))
    has_rulings = any(edition.rulings for edition in editions)
    subtitle = _SUBTITLES.get(form) or ("Rules, with clarifications" if has_rulings else "Rules")
    preface = []
    if has_rulings and any(chapter.has_margin for chapter in chapters):
        is_edited = any(ruling.edits for edition in editions for ruling in edition.rulings)
        said = f"New words are {marked('marked like this', 'added')}. " * is_edited
        preface.append(Paragraph(f"{said}Each change and each answer has a note in the margin.", tone="quiet"))
    elif has_rulings and form == "rules":
        preface.append(
            Paragraph(
                f"A {strong('clarification')} stands beside each rule that left a question open. Where the two differ, "
                "the clarification counts. The FAQ tells how each question comes up."
            )
        )
    usual = chapters[0].title if len(chapters) == 1 else f"{cardinal(len(chapters)).title()} Scenarios"
    return Document(typed(title) or usual, subtitle, chapters, preface, has_cover=form != "card", warnings=warnings)


def _errata(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    plan, clarifications = rules.plan, rules.clarifications
    blocks = [
        *faq.faq(plan, clarifications, is_alone=True),
        *faq.edits(plan, texts),
        *faq.changes(plan, clarifications, has_text=bool(texts)),
        *faq.open_questions(plan),
    ]
    return blocks or [Paragraph("These rules stand as they are written.")]


def _rulebook(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    if texts:
        return mended_source(rules, texts)
    edition, plan = rules.edition, rules.plan
    introduction = wording(edition.scenario.notes.wording, rules.voice).split("\n")
    blocks: list[Block] = [Paragraph(text, tone="lead") for text in introduction if text]
    if unsettled := sum(finding.code != "inconclusive" for finding in edition.unsettled):
        where = link(counted(unsettled, "open question"), f"{edition.prefix}-open")
        blocks.append(
            Paragraph(f"These rules still have {where}. Read {'them' if unsettled > 1 else 'it'} before you play.")
        )
    blocks += [*reference.what_you_need(rules), *(block for stage in STAGES for block in rules.stage(stage))]
    if homeless := rules.clarifications.homeless:
        blocks += [Heading("Further clarifications", 2, f"{edition.prefix}-further"), *homeless]
    blocks += [*reference.examples(rules), *reference.odds(rules)]
    blocks += [*faq.faq(plan, rules.clarifications), *faq.open_questions(plan)]
    return [*blocks, *reference.glossary(rules), *reference.quick_reference(rules)]


_FORMS = {"rules": _rulebook, "errata": _errata, "card": card, "report": designers_report}
