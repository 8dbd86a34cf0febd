"""Each ruling beside the rule that it changes. They are numbered as they come in the book."""

import re
from typing import NamedTuple

from ruleslawyer.book.document import Aside, Block, Paragraph, paragraphs
from ruleslawyer.book.english.declarations import describe
from ruleslawyer.book.english.values import wording
from ruleslawyer.book.marks import link, marked
from ruleslawyer.book.parts.plan import Plan
from ruleslawyer.core import declarations as d
from ruleslawyer.english import listed

_MOST_POINTERS = 4


class Clarification(NamedTuple):
    ruling: d.Ruling
    number: int
    question: str
    """The writer's own, where the ruling's wording starts with one."""
    answer: str
    homes: list[str]
    """It is printed beside the first of these, and the others point to it."""
    is_worded: bool
    """The answer is the writer's own."""


class Clarifications:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._prefix = plan, plan.edition.prefix
        self._position = {name: position for position, name in enumerate(plan.order)}
        homes = {ruling: self._homes(ruling) for ruling in plan.edition.rulings}
        ordered = sorted(homes, key=lambda r: self._position[homes[r][0]] if homes[r] else len(self._position))
        self.all = [self._clarification(ruling, number, homes[ruling]) for number, ruling in enumerate(ordered, 1)]

    def _clarification(self, ruling: d.Ruling, number: int, homes: list[str]) -> Clarification:
        text = self._plan.edition.words_of(ruling)
        parts = re.fullmatch(r"((?:(?![.!] )[^\n]|[.!] (?=[^.!?\n]*\?))*?\?)(?:\s+(.*))?", text, re.DOTALL)
        question, answer = (parts[1], parts[2]) if parts else ("", text)
        made = (block.text for block in describe(ruling, self._plan.voice) if isinstance(block, Paragraph))
        edited = [wording(edit.wording, self._plan.voice) for edit in ruling.edits if edit.wording]
        return Clarification(ruling, number, question, answer or " ".join(edited or made), homes, bool(answer))

    def _homes(self, ruling: d.Ruling) -> list[str]:
        plan, scenario = self._plan, self._plan.scenario
        touched = plan.edition.touched(ruling)
        accepted = [scenario.by_name[x.subject] for x in ruling.accepts if x.subject in scenario.by_name]
        rules = [x for x in (*touched, *accepted) if x.name in self._position and not isinstance(x, d.State | d.Const)]
        helpers = [x for x in (*touched, *accepted) if x not in rules]
        changed = [x.name for x in rules if not plan.is_new(x) and not isinstance(x, d.Procedure)]
        shared = [x.name for x in rules if isinstance(x, d.Procedure)]
        added = [x.name for x in rules if plan.is_new(x)]
        using = [name for x in helpers if not plan.is_new(x) or not rules for name in self._nearest_printed(x)]
        ends = [x.name for x in plan.printed(d.Outcome)][-1:] if len(accepted) < len(ruling.accepts) else []
        tiers = [sorted(set(tier), key=self._position.__getitem__) for tier in (changed, added, shared, using, ends)]
        return list(dict.fromkeys(name for tier in tiers for name in tier))[: _MOST_POINTERS + 1]

    def _nearest_printed(self, helper: d.Declaration) -> list[str]:
        """Itself, or the rules that use it. Claims and odds only stand in where no rule does."""
        level, seen, fallback = [helper], {helper}, []
        while level:
            printed = [each for each in level if each.name in self._position]
            if rules := [each.name for each in printed if not isinstance(each, d.Claim | d.Odds)]:
                return rules
            fallback += [each.name for each in printed]
            level = [user for each in level for user in self._plan.users.get(each.name, ()) if user not in seen]
            seen.update(level)
        return fallback

    def anchor(self, clarification: Clarification) -> str:
        return self._plan.voice.anchor(clarification.ruling.name)

    def faq_anchor(self, clarification: Clarification) -> str:
        return f"{self._prefix}-faq-{clarification.number}"

    def aside(self, clarification: Clarification) -> Aside:
        label = link(f"Clarification {clarification.number}", self.faq_anchor(clarification))
        return Aside("clarification", label, paragraphs(self.in_brief(clarification)), self.anchor(clarification))

    def in_brief(self, clarification: Clarification) -> str:
        """The answer. A reading's question comes with it only where it would mean nothing alone."""
        answer = clarification.answer
        is_reply = len(answer.split()) < 6 or re.match(r"(Yes|No|Both|Neither|Only|It|They|Then)\b", answer)
        question = self.question_of(clarification) if is_reply else clarification.question
        return f"{marked(question, 'term')} {answer}" if question else answer

    def question_of(self, clarification: Clarification) -> str:
        """The writer's question: the ruling's own, or that of the reading that it settles."""
        edition = self._plan.edition
        asked = (edition.words_of(x) for x in edition.touched(clarification.ruling) if isinstance(x, d.Reading))
        return clarification.question or next(filter(None, asked), "").replace("\n", " ")

    def beside(self, name: str) -> list[Block]:
        return [self.aside(each) for each in self.all if each.homes[:1] == [name]]

    def pointer(self, name: str, *, to_all: bool = False) -> str:
        """To append to a rule's text: where its other clarifications are."""
        others = [each for each in self.all if name in each.homes[0 if to_all else 1 :]]
        numbers = listed(link(str(each.number), self.anchor(each)) for each in others)
        return f" (See\u00a0clarification{'s' * (len(others) > 1)}\u00a0{numbers}.)" if others else ""

    @property
    def homeless(self) -> list[Block]:
        return [self.aside(each) for each in self.all if not each.homes]
