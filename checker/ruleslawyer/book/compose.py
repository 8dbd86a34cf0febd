"""Scenarios as one book."""

from collections.abc import Mapping, Sequence

from ruleslawyer.book.document import Block, Chapter, Document, Heading, Paragraph
from ruleslawyer.book.edition import Edition
from ruleslawyer.book.english.spelling import spelling_of
from ruleslawyer.book.english.values import wording
from ruleslawyer.book.english.words import cardinal
from ruleslawyer.book.marks import link, strong, typed
from ruleslawyer.book.parts import faq, reference
from ruleslawyer.book.parts.clarifications import Clarifications
from ruleslawyer.book.parts.plan import STAGES, Plan
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.book.parts.source import annotated_source
from ruleslawyer.core.declarations import Outcome, Ruling
from ruleslawyer.english import counted
from ruleslawyer.prose.citations.resolve import TiedText


def compose(
    editions: Sequence[Edition],
    title: str = "",
    *,
    errata: bool = False,
    texts: Mapping[str, Sequence[TiedText]] | None = None,
) -> Document:
    """`texts` are the source texts to print, by the prefix of their edition."""
    chapters = []
    for edition in editions:
        with spelling_of(edition.scenario):
            plan = Plan(edition)
            rules = Rules(plan, Clarifications(plan))
            blocks = _errata(rules) if errata else _rulebook(rules, (texts or {}).get(edition.prefix, ()))
        chapters.append(Chapter(typed(edition.scenario.title), edition.prefix, blocks))
    has_rulings = any(edition.scenario.all(Ruling) for edition in editions)
    subtitle = "FAQ and errata" if errata else "Rules, with clarifications" if has_rulings else "Rules"
    preface = []
    if has_rulings and not errata:
        preface.append(
            Paragraph(
                f"A {strong('clarification')} stands beside each rule that left a question open. Where the two differ, "
                "the clarification counts. The FAQ tells how each question comes up."
            )
        )
    usual = chapters[0].title if len(chapters) == 1 else f"{cardinal(len(chapters)).title()} Scenarios"
    return Document(typed(title) or usual, subtitle, chapters, preface)


def _errata(rules: Rules) -> list[Block]:
    plan, clarifications = rules.plan, rules.clarifications
    blocks = [
        *faq.faq(plan, clarifications, is_alone=True),
        *faq.changes(plan, clarifications),
        *faq.open_questions(plan),
    ]
    return blocks or [Paragraph("These rules stand as they are written.")]


def _rulebook(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    edition, plan = rules.edition, rules.plan
    introduction = wording(edition.scenario.notes.wording, rules.voice).split("\n")
    blocks: list[Block] = [Paragraph(text, tone="lead") for text in introduction if text]
    if unsettled := sum(finding.code != "inconclusive" for finding in edition.unsettled):
        where = link(counted(unsettled, "open question"), f"{edition.prefix}-open")
        blocks.append(
            Paragraph(f"These rules still have {where}. Read {'them' if unsettled > 1 else 'it'} before you play.")
        )
    if texts:
        # Beside the writer's sentences is the only place for a clarification.
        bare = Rules(plan, rules.clarifications.only_pointers())
        outcomes = [each for each in rules.in_order(Outcome) if isinstance(each, Outcome)]
        ending = [Heading("The endings at a glance", 2, f"{edition.prefix}-ending"), *bare.endings(outcomes)]
        blocks += [*reference.what_you_need(bare), *annotated_source(rules, texts), *(ending if outcomes else ())]
        rules = bare
    else:
        blocks += [*reference.what_you_need(rules), *(block for stage in STAGES for block in rules.stage(stage))]
        if homeless := rules.clarifications.homeless:
            blocks += [Heading("Further clarifications", 2, f"{edition.prefix}-further"), *homeless]
    blocks += [*reference.examples(rules), *reference.odds(rules)]
    blocks += [*faq.faq(plan, rules.clarifications), *faq.open_questions(plan)]
    return [*blocks, *reference.glossary(rules), *reference.quick_reference(rules)]
