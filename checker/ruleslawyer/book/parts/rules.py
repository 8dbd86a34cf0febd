"""The rules themselves: setup, play and the ending."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleslawyer.book.cited import Cited
from ruleslawyer.book.document import Block, Entry, Grid, Heading, Item, Items, Paragraph, Picture, exactly, paragraphs
from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.declarations import (
    describe,
    doer,
    first_value,
    heading,
    inside,
    occasion,
    result,
    table_use,
)
from ruleslawyer.book.english.groups import any_value, member
from ruleslawyer.book.english.lines import clauses, worded_within
from ruleslawyer.book.english.tabletop import who_may_look
from ruleslawyer.book.english.values import wording
from ruleslawyer.book.marks import capitalized, sentence, strong
from ruleslawyer.book.parts import illustrations
from ruleslawyer.book.parts.clarifications import Clarifications
from ruleslawyer.book.parts.deployment import deployments
from ruleslawyer.book.parts.plan import SETUPS, Group, Plan, Stage
from ruleslawyer.book.parts.tables import bands, table_with_chances
from ruleslawyer.core import declarations as d
from ruleslawyer.english import listed
from ruleslawyer.model import declarations as m

_TITLES = {"setup": "Setting up", "play": "Playing the game", "ending": "How the game ends"}
_IS_A_LABEL = re.compile(r"(How|Whether)\b")
_KINDS_OF_MOVE = {
    "rule": f"What is {strong('automatic')} happens at once, before anyone may choose.",
    "action": f"A player may take an {strong('action')} whenever its conditions allow.",
    "event": f"An {strong('event')} comes from the rules of the game that you are playing this with.",
}


class Rules:
    def __init__(self, plan: Plan, clarifications: Clarifications) -> None:
        self.plan, self.clarifications = plan, clarifications
        self.edition, self.voice = plan.edition, plan.voice
        early = [x for group in plan.groups if group.stage == "setup" for x in group.declarations]
        self.steps = {x.name: number for number, x in enumerate((x for x in early if isinstance(x, SETUPS)), 1)}

    def in_order(self, kind: type[d.Declaration]) -> list[d.Declaration]:
        return [each for group in self.plan.groups for each in group.declarations if isinstance(each, kind)]

    def exact(self, declaration: d.Declaration) -> list[Block]:
        return describe(declaration, replace(self.voice, is_exact=True))

    def body(self, declaration: d.Declaration, anchor: str = "") -> list[Block]:
        """Its wording with the exact rule a click away, or else English made from it; then its clarifications."""
        words, pointer = self.edition.words_of(declaration), self.clarifications.pointer(declaration.name)
        beside = self.clarifications.beside(declaration.name)
        if words:
            inner = worded_within(declaration, self.voice)
            if isinstance(declaration, d.Def | d.Const) and _IS_A_LABEL.match(words):
                words = f"{strong(w.title(declaration.name) + '.')} {words}"
            return [*paragraphs(words + pointer, anchor), *inner, exactly(self.exact(declaration)), *beside]
        if beside and self.plan.is_told_by_ruling(declaration):
            return [*beside, replace(exactly(self.exact(declaration)), anchor=anchor)]
        first, *others = describe(declaration, self.voice)
        first = replace(first, anchor=anchor) if isinstance(first, Paragraph) else first
        return [first, *others, *paragraphs(pointer.strip()), *beside]

    def stage(self, stage: Stage) -> list[Block]:
        groups = [group for group in self.plan.groups if group.stage == stage]
        blocks: list[Block] = []
        if stage == "play":
            if groups and groups[0].heading is None and not any(isinstance(x, d.Move) for x in groups[0].declarations):
                blocks += self.group(groups.pop(0))
            blocks += self.opening_of_play()
        for number, group in enumerate(groups, 1):
            is_borrowed = len(groups) == 1 and not group.is_main
            if group.heading and group.heading.casefold() != _TITLES[stage].casefold() and not is_borrowed:
                blocks.append(Heading(group.heading, 3, f"{self.edition.prefix}-{stage}-{number}"))
            elif stage == "play" and any(isinstance(block, Heading) for block in blocks):
                blocks.append(Heading("The rules", 3))
            blocks += self.group(group)
        if stage == "setup" and self.plan.core.flow:
            blocks += [each.picture for each in deployments(self.plan, Cited(self.edition, ()))]
        return [Heading(_TITLES[stage], 2, f"{self.edition.prefix}-{stage}"), *blocks] if blocks else []

    def group(self, group: Group, *, with_pictures: bool = True) -> Iterator[Block]:
        for section in group.opening:
            yield from paragraphs(wording(section.notes.wording, self.voice))
        setups = [each for each in group.declarations if isinstance(each, d.Setup)]
        yield from self.shared_conditions(setups if group.stage == "setup" else ())
        outcomes = [each for each in group.declarations if isinstance(each, d.Outcome)]
        for each in group.declarations:
            if each not in outcomes:
                yield from self._declaration(each)
            elif each is outcomes[0]:
                yield from self.endings(outcomes)
        if not with_pictures:
            return
        yield from (picture for setup in setups for picture in illustrations.table_pictures(setup, self.plan))
        if any(isinstance(each, d.BoardDef) for each in group.declarations):
            setups = [each for each in setups if each.name not in illustrations.shown_on_boards(self.plan).names]
        yield from illustrations.tile_pictures(setups, self.plan)

    def shared_conditions(self, setups: Sequence[d.Setup]) -> list[Block]:
        """Steps are numbered straight through, so a section that is only for some games must say so."""
        each = [clauses(setup.when, self.voice) for setup in setups]
        shared = [clause for clause in each[0] if all(clause in own for own in each)] if each else []
        lead = "Take these steps" if len(each) > 1 else "Take this step"
        is_said = not any(setup.notes.wording for setup in setups)
        return [Paragraph(f"{lead} only if {listed(shared)}.")] if shared and not is_said else []

    def _declaration(self, declaration: d.Declaration) -> list[Block]:
        anchor = self.voice.anchor(declaration.name)
        match declaration:
            case d.Setup() | m.ActingSetup() if declaration.name in self.steps:
                first, *others = blocks = self.body(declaration)
                lead, rest = (first.text, others) if isinstance(first, Paragraph) else ("", blocks)
                step = Item(f"{strong(w.title(declaration.name) + '.')} {lead}".strip(), rest, anchor)
                return [Items([step], self.steps[declaration.name])]
            case d.BoardDef():
                return [*self.board(declaration), *self.clarifications.beside(declaration.name)]
            case d.Table():
                entry = self.table(declaration)
                return [replace(entry, blocks=[*entry.blocks, *self.clarifications.beside(declaration.name)])]
            case d.Move():
                return [Entry(w.title(declaration.name), self.body(declaration), self.tag(declaration), anchor)]
            case m.MomentRule():
                return [Entry(w.title(declaration.name), self.body(declaration), "Automatic", anchor)]
            case d.Procedure() | d.Setup() | m.ActingSetup() | m.Play():
                return [Entry(heading(declaration), self.body(declaration), "", anchor)]
        return self.body(declaration, anchor)

    def tag(self, move: d.Move) -> str:
        if move.kind != "action":
            return "Automatic" if move.kind == "rule" else "Event"
        if isinstance(move, m.PhasedMove) and move.taker == "active":
            return "Action"
        is_named = move.by is None or self.voice.known(move.by)
        return f"Action: {doer(move, self.voice).removeprefix('the ')}" if is_named else "Action"

    def board(self, declared: d.BoardDef) -> list[Picture]:
        made = " ".join(block.text for block in describe(declared, self.voice) if isinstance(block, Paragraph))
        words = self.edition.words_of(declared).replace("\n", " ")
        caption = f"{strong(w.title(declared.name) + '.')} {words or made}"
        if self.edition.pins.boards and declared.board not in self.edition.pins.boards:
            is_first = declared is self.plan.scenario.all(d.BoardDef)[0]
            known = [each.board for each in self.plan.scenario.all(d.BoardDef)]
            if not is_first or self.edition.pins.boards[0] in known:
                return []
            declared = replace(declared, board=self.edition.pins.boards[0])
            caption = f"{strong(w.title(declared.board.name) + '.')}"
        return illustrations.board_pictures(declared, self.plan, caption)

    def table(self, table: d.Table) -> Entry:
        grid, remark = table_with_chances(table, self.voice, self.edition.pins)
        words, use = self.edition.words_of(table), table_use(table, inside(table, self.voice))
        is_plain = grid.head[0] not in ("Roll", "Value")
        blocks = [*paragraphs(words + self.clarifications.pointer(table.name)), *([] if words and is_plain else use)]
        remark += [exactly(use)] if words and is_plain and table.given else []
        blocks += [grid, *remark, *bands(table, self.voice)]
        return Entry(w.title(table.name), blocks, "Table", self.voice.anchor(table.name))

    def endings(self, outcomes: Sequence[d.Outcome]) -> list[Block]:
        rows, exact = [], []
        for outcome in outcomes:
            voice = inside(outcome, self.voice)
            name, made = strong(w.title(outcome.name)), sentence(occasion(outcome, voice))
            inner = [item.text for items in worded_within(outcome, voice) for item in items.items]
            words = " ".join([self.edition.words_of(outcome) or made, *inner]).replace("\n", " ")
            pointer = self.clarifications.pointer(outcome.name, to_all=True)
            rows.append([name, words + pointer, capitalized(result(outcome, voice))])
            exact += [Item(f"{name}: {made}")] if outcome.notes.wording else []
        beside = [block for outcome in outcomes for block in self.clarifications.beside(outcome.name)]
        grid = Grid(["Ending", "When", "Result"], rows, anchors=[self.voice.anchor(x.name) for x in outcomes])
        return [grid, *([exactly([Items(exact)])] if exact else []), *beside]

    def opening_of_play(self) -> list[Block]:
        kinds = {each.kind for each in self.in_order(d.Move) if isinstance(each, d.Move)}
        said = " ".join(text for kind, text in _KINDS_OF_MOVE.items() if kind in kinds)
        blocks: list[Block] = [Paragraph(said)] if kinds - {"action"} else []
        states = [each for each in self.plan.printed(d.State) if isinstance(each, d.State)]
        if states:
            rows = [self._state_row(state) for state in states]
            blocks.append(Heading("What to keep track of", 3, f"{self.edition.prefix}-record"))
            anchors = [self.voice.anchor(state.name) for state in states]
            blocks.append(Grid(["Name", "What it is", "At the start"], rows, anchors=anchors))
            worded = [state for state in states if state.notes.wording]
            blocks += [exactly(block for state in worded for block in self.exact(state))] if worded else []
            blocks += [block for state in states for block in self.clarifications.beside(state.name)]
        return blocks

    def _state_row(self, state: d.State) -> list[str]:
        voice = inside(state, self.voice)
        each = f", for each {listed(member(index, voice) for index in state.indexes)}" if state.indexes else ""
        words = self.edition.words_of(state).replace("\n", " ") or sentence(any_value(state.type, voice) + each)
        pointer = self.clarifications.pointer(state.name, to_all=True)
        first = capitalized(first_value(state, voice))
        if state.notes.wording and len(state.indexes) == 1 and voice.known(state.initial):
            kind = voice.kind_of(state.indexes[0].type)
            first += f", for each {kind}" if kind else ""
        if isinstance(state, m.TabletopState) and state.refill:
            first += f", and again as each {state.refill} begins"
        if isinstance(state, m.TabletopState) and state.known_to:
            words += f" {sentence(who_may_look(state.known_to, 'it', voice))}"
        return [strong(heading(state)), words + pointer, first]
