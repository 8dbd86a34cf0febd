"""The FAQ, the open questions, and the list of changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleslawyer.book.document import (
    Aside,
    Block,
    Entry,
    Grid,
    Heading,
    Items,
    Paragraph,
    Picture,
    labelled,
    paragraphs,
)
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.declarations import describe, heading
from ruleslawyer.book.english.grammar import voice_for
from ruleslawyer.book.english.written import core_of
from ruleslawyer.book.marks import capitalized, link, marked, strong, typed
from ruleslawyer.book.parts.clarifications import Clarification, Clarifications
from ruleslawyer.book.parts.plan import Plan
from ruleslawyer.book.parts.questions import question
from ruleslawyer.book.situations import situation_blocks
from ruleslawyer.core import declarations as d
from ruleslawyer.english import listed
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.mend.edits import KINDS, revisions
from ruleslawyer.prose.citations.resolve import TiedText


def faq(plan: Plan, clarifications: Clarifications, *, is_alone: bool = False) -> list[Block]:
    """`is_alone` is for a book without the rules."""
    entries = [_entry(each, plan, clarifications, is_alone) for each in clarifications.all]
    return [Heading("Frequently asked questions", 2, f"{plan.edition.prefix}-faq"), *entries] if entries else []


def _entry(clarification: Clarification, plan: Plan, clarifications: Clarifications, is_alone: bool) -> Entry:
    edition, ruling = plan.edition, clarification.ruling
    asked, situation = clarifications.question_of(clarification), []
    if cause := edition.causes.get(ruling.name):
        scenario = edition.manuscript.scenario(without=cause.without) if cause.without else plan.core
        situation = situation_blocks(cause.finding, scenario, edition.prefix, with_claim=bool(asked))
        asked = asked or question(cause.finding, scenario)
    homes = [group.heading for group in plan.groups for x in group.declarations if [x.name] == clarification.homes[:1]]
    homes += ["What is assumed"] * any(x.name in clarification.homes[:1] for x in plan.printed(d.Assumption))
    where = link(typed(homes[0]) if homes and homes[0] else "See the rule", clarifications.anchor(clarification))
    asked = asked or f"What is the ruling on “{w.words(ruling.name)}”?"
    pictures = [block for block in situation if isinstance(block, Picture)]
    told = labelled("How it comes up.", [block for block in situation if block not in pictures])
    blocks = [*told, *labelled("Answer.", paragraphs(clarification.answer))]
    return Entry(
        f"{clarification.number}. {asked}",
        blocks,
        "" if is_alone else where,
        clarifications.faq_anchor(clarification),
        pictures[:1],
    )


def open_questions(plan: Plan) -> list[Block]:
    edition, scenario = plan.edition, plan.scenario
    blocks: list[Block] = []
    for finding in edition.unsettled:
        if finding.code != "inconclusive":
            subject = scenario.by_name.get(finding.subject)
            is_reading = isinstance(subject, d.Reading)
            options = describe(subject, plan.voice) if subject and is_reading else []
            situation = situation_blocks(finding, plan.core, edition.prefix)
            body = [Paragraph(strong(question(finding, scenario))), *situation, *options]
            anchor = plan.voice.anchor(finding.subject) if is_reading else ""
            blocks.append(Aside("open", f"Open question {len(blocks) + 1}", body, anchor))
    if blocks:
        blocks.insert(0, Paragraph("The rules do not settle these yet. Agree on an answer before you play."))
    if doubts := [finding.subject for finding in edition.unsettled if finding.code == "inconclusive"]:
        names = [f"“{w.words(name)}”" if name in scenario.by_name else "the game as a whole" for name in doubts]
        blocks.append(
            Paragraph(f"The check of {listed(dict.fromkeys(names))} was not finished, so there may be others.")
        )
    for name in (finding.subject for finding in edition.report.findings if finding.code == "harmless-reading"):
        asked = edition.words_of(scenario.by_name[name]) or f"How is “{w.words(name)}” to be read?"
        options = [x for x in describe(scenario.by_name[name], plan.voice) if isinstance(x, Items)]
        blocks += [
            Paragraph(f"{asked} The check found no case in which it matters.", plan.voice.anchor(name)),
            *options,
        ]
    return [Heading("Open questions", 2, f"{edition.prefix}-open"), *blocks] if blocks else []


def edits(plan: Plan, texts: Sequence[TiedText]) -> list[Block]:
    """The changes of wording, for those who keep the text as it was printed."""
    rows = []
    for edit in (
        (x for revision in revisions(plan.scenario, texts, plan.voice.world) for x in revision.edits) if texts else ()
    ):
        old, new = f"“{typed(' '.join(x.text.shown for x in edit.sentences))}”", marked(edit.words, "added")
        told = {"add": f"After {old} add: {new}", "reword": f"For {old} read: {new}", "strike": f"Leave out {old}"}
        rows.append([typed(edit.sentences[0].heading), told[edit.kind], KINDS[edit.ruling.kind]])
    title = Heading("Changes to the text", 2, f"{plan.edition.prefix}-edits")
    return [title, Grid(["Section", "Change", "Kind"], rows)] if rows else []


def changes(plan: Plan, clarifications: Clarifications, *, has_text: bool) -> list[Block]:
    """With a text, a ruling that edits it is told by its edits."""
    entries = list(_changes(plan, {each.ruling.name: each for each in clarifications.all}, clarifications, has_text))
    return [Heading("Changes to the rules", 2, f"{plan.edition.prefix}-changes"), *entries] if entries else []


def _changes(
    plan: Plan, by_ruling: dict[str, Clarification], clarifications: Clarifications, has_text: bool
) -> Iterator[Entry]:
    original = plan.edition.original
    now, then = replace(plan.voice, is_exact=True), voice_for(Configuration(core_of(original)), is_exact=True)

    edited = {ruling.name for ruling in plan.scenario.all(d.Ruling) if ruling.edits and has_text}

    def tag(names: tuple[str, ...]) -> str:
        numbers = (link(str(by_ruling[x].number), clarifications.faq_anchor(by_ruling[x])) for x in names)
        return f"Question {listed(numbers)}"

    for each in plan.scenario.declarations:
        old = original.by_name.get(each.name)
        if set(each.rulings) - edited and not isinstance(each, d.Reading):
            before = labelled("Was.", describe(old, _as_settled(then, plan))) if old else []
            yield Entry(
                heading(each), before + labelled("Now." if old else "New.", describe(each, now)), tag(each.rulings)
            )
    for ruling in plan.edition.rulings:
        for name in () if ruling.name in edited else ruling.dropped:
            old = original.by_name.get(name)
            was = labelled("Was.", describe(old, _as_settled(then, plan))) if old else []
            yield Entry(
                capitalized(w.words(name)), [*was, Paragraph(f"{strong('Now.')} Left out.")], tag((ruling.name,))
            )


def _as_settled(voice: WordingContext, plan: Plan) -> WordingContext:
    """The old rule under today's readings, so that only what was changed in it differs."""
    settled = {x.name: x.settled for x in plan.scenario.all(d.Reading) if x.settled is not None and not plan.is_new(x)}
    return replace(voice, world=voice.world.closed(settled))
