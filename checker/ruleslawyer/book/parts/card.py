"""A mission card: one page, with a drawn deployment, the sequence of play, the special rules and who wins."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.book.document import Block, Entry, Grid, Heading, Items, Noted, Paragraph, Picture, Sheet
from ruleslawyer.book.english.declarations import describe
from ruleslawyer.book.marks import strong, typed, unmarked
from ruleslawyer.book.parts import illustrations
from ruleslawyer.book.parts.margins import answers_in_brief
from ruleslawyer.book.parts.plan import STAGES, own_stage
from ruleslawyer.book.parts.rules import Rules
from ruleslawyer.book.parts.source import Margins, Source
from ruleslawyer.english import counted, listed
from ruleslawyer.mend.edits import revisions
from ruleslawyer.model.declarations import PLAY, Play
from ruleslawyer.prose import document as prose
from ruleslawyer.prose.citations.resolve import TiedText

_TITLES = {"setup": "Setting up", "sequence": "Sequence of play", "play": "Special rules", "ending": "Who wins"}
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
    parts = list(_of_texts(rules, texts, left_out) if texts else _of_rules(rules))
    for play in () if any(part.panel == "sequence" for part in parts) else edition.scenario.all(Play):
        told = [Paragraph("As in the main rules.")] if play.host else describe(play, rules.voice)
        parts.insert(0, _Part("sequence", "the sequence of play", list(told)))
    if answers := answers_in_brief(rules, texts):
        parts.append(_Part("answers", "the questions and answers", answers))
    drawn = illustrations.opening_pictures(rules.plan) or illustrations.fullest_table_picture(rules.plan)
    parts[:0] = [_Part("setup", "", list(drawn[:1]))] if drawn else []
    for panel in ("answers", "play", "setup", "sequence", "ending"):
        for part in [each for each in reversed(parts) if each.panel == panel and each.name]:
            if sum(_lines(block) for each in parts for block in each.blocks) > _ROOM:
                parts.remove(part)
                left_out.append(part.name)
    blocks: list[Block] = []
    for panel, title in {**_TITLES, "answers": "Questions and answers"}.items():
        if own := [block for part in parts if part.panel == panel for block in part.blocks]:
            blocks += [Heading(title, 3), *own]
    remarks = [f"Not on this card: {listed(dict.fromkeys(left_out))}. See the full rules."] if left_out else []
    if unsettled := sum(finding.code != "inconclusive" for finding in edition.unsettled):
        remarks.append(f"The full rules list {counted(unsettled, 'open question')}.")
    blocks += [Paragraph(" ".join(remarks), tone="quiet")] if remarks else []
    return [Sheet(Heading(typed(edition.scenario.title) or "Mission card", 2, f"{edition.prefix}-card"), blocks)]


def _of_texts(rules: Rules, texts: Sequence[TiedText], left_out: list[str]) -> Iterator[_Part]:
    """Each section goes to the panel of most of the rules that cite it, or to the last if an outcome does."""
    ties = [tie for text in texts for tie in text.ties]
    declared = rules.edition.original.by_name
    for revision in revisions(rules.edition.scenario, texts, rules.voice.world):
        source, name = Source(revision, Margins(), "", ""), revision.document.source.name
        for section in (each for each in revision.document.sections if each.sentences and not each.is_contents):
            starts = {sentence.span.start for sentence in section.sentences}
            own = [
                tie for tie in ties if any(x.span.source.name == name and x.span.start in starts for x in tie.sentences)
            ]
            citing = [tie.citation.rule for tie in own if tie.citation.reason is None]
            skipped = {x.span.start for tie in own if tie.citation.reason is not None for x in tie.sentences}
            is_opening = prose.heading_key(section.heading) in ("", prose.heading_key(rules.edition.scenario.title))
            title = "the introduction" if is_opening else f"“{typed(section.heading)}”"
            if not citing and starts <= skipped:
                left_out.append(title)
                continue
            stages = ("sequence" if x == PLAY else own_stage(declared[x]) if x in declared else None for x in citing)
            votes = Counter(filter(None, stages))
            panel = "ending" if "ending" in votes else votes.most_common(1)[0][0] if votes else "play"
            yield _Part(panel, title, _run_in(section, list(_bare(source.section(section))), _TITLES[panel]))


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
        elif isinstance(block, Paragraph | Grid):
            yield block


def _lines(block: Block) -> float:
    if isinstance(block, Picture):
        return _PICTURE_LINES
    if isinstance(block, Items):
        return sum(_lines(Paragraph(item.text)) + sum(map(_lines, item.blocks)) for item in block.items)
    rows = ["   ".join(row) for row in (block.head, *block.rows)] if isinstance(block, Grid) else []
    return sum(len(unmarked(text)) // 70 + 1.6 for text in rows or [getattr(block, "text", "")])
