"""A mission card: one page, with a drawn deployment, the sequence of play, the special rules and who wins."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.book.cited import Cited
from ruleslawyer.book.document import Block, Entry, Grid, Heading, Items, Listing, Noted, Paragraph, Picture, Sheet
from ruleslawyer.book.english.declarations import describe
from ruleslawyer.book.marks import marked, strong, typed, unmarked
from ruleslawyer.book.parts import illustrations
from ruleslawyer.book.parts.chances import table_chances
from ruleslawyer.book.parts.deployment import deployments
from ruleslawyer.book.parts.margins import answers_in_brief
from ruleslawyer.book.parts.plan import STAGES, Plan, own_stage
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.book.parts.sequence import sequence_of_play
from ruleslawyer.book.parts.source import Margins, Source
from ruleslawyer.book.pictures.deployment import side_by_side
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import named_in
from ruleslawyer.english import counted, listed
from ruleslawyer.mend.edits import revisions
from ruleslawyer.model.declarations import Play
from ruleslawyer.prose import document as prose
from ruleslawyer.prose.citations.resolve import TiedText

_TITLES = {"setup": "Setting up", "sequence": "Sequence of play", "play": "Special rules", "ending": "Who wins"}
_FARTHEST_USER = 4
_MOST_DRAWN = 6
_ROOM = 200
"""In lines of about 70 letters, at the smallest type."""
_PICTURE_LINES = 26


class _Part(NamedTuple):
    panel: str
    name: str
    blocks: list[Block]


def card(rules: Rules, texts: Sequence[TiedText]) -> list[Block]:
    """What does not fit is named at its foot, and so is what the rules skip."""
    edition, left_out = rules.edition, list[str]()
    cited = Cited(edition, texts)
    parts = list(_of_texts(rules, texts, cited, left_out) if texts else _of_rules(rules))
    for play in edition.scenario.all(Play)[:1]:
        is_told = any(part.panel == "sequence" for part in parts)
        if texts:
            if play.host or not is_told:
                parts.insert(0, _Part("sequence", "", _turns(play, rules)))
            parts.append(_Part("sequence", "", list(sequence_of_play(rules.plan, cited))))
        else:
            parts.insert(0, _Part("sequence", "the sequence of play", _turns(play, rules)))
    if answers := answers_in_brief(rules, texts):
        parts.append(_Part("answers", "the questions and answers", answers))
    if not any(part.panel == "ending" for part in parts) and (endings := list(_endings(rules, texts, cited))):
        parts.append(_Part("ending", "", endings))
    drawn = _drawn(rules.plan, cited, left_out) or illustrations.fullest_table_picture(rules.plan)
    parts[:0] = [_Part("setup", "", list(drawn[:1]))] if drawn else []
    for panel in ("answers", "lead", "play", "setup", "sequence", "ending"):
        for part in [each for each in reversed(parts) if each.panel == panel and each.name]:
            if sum(_lines(block) for each in parts for block in each.blocks) > _ROOM:
                parts.remove(part)
                left_out.append(part.name)
    blocks = [block for part in parts if part.panel == "lead" for block in part.blocks]
    for panel, title in {**_TITLES, "answers": "Questions and answers"}.items():
        if own := [block for part in parts if part.panel == panel for block in part.blocks]:
            blocks += [Heading(title, 3), *own]
    if texts and any(ruling.edits for ruling in edition.rulings):
        blocks.append(Paragraph(f"New words are {marked('marked like this', 'added')}.", tone="quiet"))
    remarks = [f"Not on this card: {listed(dict.fromkeys(left_out))}. See the full rules."] if left_out else []
    if unsettled := sum(finding.code != "inconclusive" for finding in edition.unsettled):
        remarks.append(f"The full rules list {counted(unsettled, 'open question')}.")
    blocks += [Paragraph(" ".join(remarks), tone="quiet")] if remarks else []
    return [Sheet(Heading(typed(edition.scenario.title) or "Mission card", 2, f"{edition.prefix}-card"), blocks)]


def _drawn(plan: Plan, cited: Cited, left_out: list[str]) -> list[Picture]:
    every = list(deployments(plan, cited))
    fields = [(each.name or "The usual game", each.field) for each in every if each.field]
    if 1 < len(fields) == len(every) <= _MOST_DRAWN:
        return [side_by_side(fields)]
    left_out += ["the pictures of the other ways to set up"] * (len(every) > 1)
    return [each.picture for each in every[:1]]


def _endings(rules: Rules, texts: Sequence[TiedText], cited: Cited) -> Iterator[Block]:
    """For a text with no section on winning: the sentences that its outcomes rest on, once more."""
    scenario, outcomes = rules.edition.scenario, rules.edition.scenario.all(d.Outcome)
    spans = {x.span for each in outcomes for own in cited.each(each) for x in own}
    for revision in revisions(scenario, texts, rules.voice.world) if texts else ():
        gone = {x.span for edit in revision.edits if edit.kind != "add" for x in edit.sentences}
        for each in (x for x in revision.document.sentences if x.span in spans - gone):
            yield Paragraph(f"{strong(typed(each.heading) + '.') if each.heading else ''} {typed(each.text.shown)}")
        for edit in (edit for edit in revision.edits if edit.words):
            if any(edit.ruling.name in x.rulings for x in outcomes) or any(x.span in spans for x in edit.sentences):
                yield Paragraph(marked(typed(edit.words), "added"))


def _turns(play: Play, rules: Rules) -> list[Block]:
    return [Paragraph("As in the main rules.")] if play.host else list(_bare(describe(play, rules.voice)))


def _of_texts(rules: Rules, texts: Sequence[TiedText], cited: Cited, left_out: list[str]) -> Iterator[_Part]:
    """Each section goes to the panel of the rules that cite most of it."""
    edition = rules.edition
    skipped = {x.span for text in texts for tie in text.ties if tie.citation.reason is not None for x in tie.sentences}
    citing = [(each, x.span) for each in edition.scenario.declarations for own in cited.each(each) for x in own]
    naming: dict[str, list[d.Declaration]] = defaultdict(list)
    for user in edition.scenario.declarations:
        for name in named_in(user):
            naming[name].append(user)
    for revision in revisions(edition.scenario, texts, rules.voice.world):
        source = Source(revision, Margins(chances=table_chances(rules.plan, cited)), edition)
        edited = {x.span for edit in revision.edits for x in edit.sentences}
        for section in (each for each in revision.document.sections if not each.is_contents):
            spans, blocks = {sentence.span for sentence in section.sentences}, list(source.section(section))
            own = [each for each, span in citing if span in spans]
            is_opening = prose.heading_key(section.heading) in ("", prose.heading_key(edition.scenario.title))
            title = "the introduction" if is_opening else f"“{typed(section.heading)}”"
            if spans and not own and not is_opening and spans <= skipped - edited:
                left_out.append(title)
                continue
            left_out += [f"the picture in {title}"] * any(isinstance(block, Picture) for block in blocks)
            if words := list(_bare(blocks)):
                panel = "lead" if is_opening and not any(map(own_stage, own)) else _panel(own, naming)
                yield _Part(panel, title, words if is_opening else _run_in(section, words, _TITLES[panel]))


def _panel(citing: Sequence[d.Declaration], naming: Mapping[str, Sequence[d.Declaration]]) -> str:
    """A definition, a table or a procedure counts for the rules that use it. An ending outweighs all but a setup."""
    votes: Counter[str] = Counter()
    for each in citing:
        users = [each]
        for _ in range(_FARTHEST_USER):
            rules = (x for x in users if not isinstance(x, d.Procedure))
            if stages := set(filter(None, ("sequence" if isinstance(x, Play) else own_stage(x) for x in rules))):
                votes.update(stages if each in users else stages - {"ending"})
                break
            users = [user for x in users for user in naming[x.name]]
    if "ending" in votes and "setup" not in votes:
        return "ending"
    return max(("play", "setup", "sequence", "ending"), key=votes.__getitem__)


def _run_in(section: prose.Section, blocks: list[Block], panel: str) -> list[Block]:
    """With its heading at the start of its first line, unless the panel's says the same."""
    if not section.heading or prose.heading_key(section.heading) == prose.heading_key(panel):
        return blocks
    label = strong(typed(section.heading).rstrip(".:") + ".")
    if blocks and isinstance(blocks[0], Paragraph):
        return [replace(blocks[0], text=f"{label} {blocks[0].text}"), *blocks[1:]]
    return [Paragraph(label), *blocks]


def _of_rules(rules: Rules) -> Iterator[_Part]:
    for each in rules.plan.needs:
        yield _Part("setup", "what you need", list(_bare(rules.body(each))))
    yield _Part("play", "what to keep track of", list(_bare(rules.opening_of_play())))
    for stage in STAGES:
        for group in (group for group in rules.plan.groups if group.stage == stage):
            others = replace(group, declarations=[each for each in group.declarations if not isinstance(each, Play)])
            name = f"“{typed(group.heading)}”" if group.heading else _TITLES[stage].lower()
            yield _Part(stage, name, list(_bare(rules.group(others, with_pictures=False))))


def _bare(blocks: Iterator[Block] | Sequence[Block]) -> Iterator[Block]:
    """Only the words and the tables."""
    for block in blocks:
        if isinstance(block, Noted):
            yield from _bare(block.blocks)
        elif isinstance(block, Entry):
            first, *others = list(_bare(block.blocks)) or [Paragraph("")]
            label = strong(f"{block.title}.")
            yield from (
                [replace(first, text=f"{label} {first.text}")]
                if isinstance(first, Paragraph)
                else [Paragraph(label), first]
            )
            yield from others
        elif isinstance(block, Items):
            yield replace(block, items=[replace(item, blocks=list(_bare(item.blocks))) for item in block.items])
        elif isinstance(block, Paragraph | Grid | Listing):
            yield block


def _lines(block: Block) -> float:
    if isinstance(block, Picture):
        return _PICTURE_LINES
    if isinstance(block, Items):
        return sum(_lines(Paragraph(item.text)) + sum(map(_lines, item.blocks)) for item in block.items)
    if isinstance(block, Listing):
        return block.text.count("\n") + 2
    rows = ["   ".join(row) for row in (block.head, *block.rows)] if isinstance(block, Grid) else []
    return sum(len(unmarked(text)) // 70 + 1.6 for text in rows or [getattr(block, "text", "")])
