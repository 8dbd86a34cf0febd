"""A clause such as "they carry three or more crates off the table", as a test of the game.

What it cannot be told how to test becomes a count or a fact that the host may change at any time, and says so.
"""

import re
from dataclasses import dataclass

from ruleslawyer.prose.draft.names import telling_words
from ruleslawyer.prose.draft.stage import MODELS, Stage
from ruleslawyer.prose.numbers import WORD, value_of

N = rf"(?:\d{{1,3}}\b|{WORD})"
_AMOUNTS = (
    (r"more than half", "> half"),
    (r"(?:fewer|less) than half", "< half"),
    (r"half or (?:fewer|less)", "<= half"),
    (r"(?:at least )?half(?: or more)?", ">= half"),
    (rf"(?:no more than|at most|up to) ({N})|({N}) (?:[a-z]+ )?or (?:fewer|less)", "<="),
    (rf"at least ({N})|({N})(?:\+| (?:[a-z]+ )?or more)", ">="),
    (rf"(?:more than|over) ({N})", ">"),
    (rf"(?:fewer than|less than|under) ({N})", "<"),
    (rf"exactly ({N})", "=="),
    (r"all|every|both", "all"),
    (r"no|none|neither", "none"),
    (rf"({N})(?! ?(?:\"|inch))", "about"),
    (r"any|an?", "some"),
)
_FALLS = re.compile(r"\b(?:remov|kill|slain|slay|destroy|out of action|eliminat|casualt|wipe|defeat|dead|los[et])")
_STAYS = re.compile(r"\b(?:left(?! the)|remain|surviv|alive|standing)")
_LEAVES = re.compile(r"\b(?:escap|exit|leaves?\b|left the|off (?:the|an?|their)|evacuat|extract)")
_SECURES = re.compile(r"\b(?:deliver|recover|brings?|brought|return|safe|secur|steal|stole|claim)")
_CARRIES = re.compile(r"\b(?:hold|held|carr|ha(?:s|ve)\b|possess|with\b)")
_CONTROLS = re.compile(r"\b(?:control|hold|held|occup|captur)")
_AT_A_PLACE = re.compile(
    r"\b(?:reach\w*|enter\w*|in|inside|on|at|control\w*|holds?|holding|occup\w+) the (?P<place>[a-z]{3,})"
)
_NO_PLACE = re.compile(r"table|board|battlefield|game|end|start|same|other|opposite|far|most|last|first|enemy")
_NOT = re.compile(r"\b(?:not|never|fails? to)\b|n't\b")
_PASSIVE = re.compile(r"\b(?:been|are|is|were|was)\b")
_POINTS = re.compile(r"\b(?:points?|vps?|score)\b")


@dataclass(frozen=True)
class Measure:
    count: str
    total: str | None = None
    falls: bool = False
    """It starts at its highest."""


@dataclass(frozen=True)
class Test:
    text: str
    holds_at_first: bool = False
    """Such as "fewer than two have escaped", which can only be meant of the end."""


class Conditions:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._owners: dict[str, str] = {}
        """Whose models or loads were last counted, for the rival's sentence that does not say it again."""
        self.has_scoring = False

    def test(self, clause: str, winner: str) -> Test:
        amount, number, rest = _amount(clause)
        negated = bool(_NOT.search(clause))
        measure = self.measure(clause, rest, winner, number) if amount else None
        if measure and (measure.total or not re.search("half|all", amount)):
            test = _compared(measure, amount, number)
        else:
            test = Test(self._place(clause, winner) or self._fact(clause, winner))
        return (
            Test(f"not {test.text}" if " " not in test.text else f"not ({test.text})", not test.holds_at_first)
            if negated
            else test
        )

    def measure(self, clause: str, things: str, winner: str, number: int = 0) -> Measure | None:
        """`things` is the part of the clause after its amount."""
        stage, head = self._stage, " ".join(re.sub(r"^(?:of|the number of) ", "", things).split()[:5])
        subject = stage.side_in(clause[: len(clause) - len(things)])
        if load := next((kind for word, kind in stage.loads.items() if re.search(rf"\b{word}", head)), None):
            return self._loads(clause, load, subject, winner)
        if _POINTS.search(head):
            return self._points(subject or winner, number)
        if re.search(MODELS, head) or (stage.side_in(head) and not _CONTROLS.search(clause)):
            stage.most_models = max(stage.most_models, number)
            return self._models(clause, head, subject, winner)
        noun = next((word for word in stage.counts if re.search(rf"\b{word}", head)), None)
        if (noun or "objective" in head) and _CONTROLS.search(clause):
            return self.objectives(noun or "objective", subject or winner, number)
        if not (words := telling_words(head)) or not (number or noun):
            return None
        noun = noun or words[0].removesuffix("s")
        name, most = stage.name(f"{noun}s tally"), stage.counts.get(noun, 2 * number + 1)
        return Measure(*self._tally(name, most, winner, f"how the count of {noun}s changes"))

    def _owner(self, what: str, named: str | None, winner: str) -> str:
        owner = named or (self._owners.get(what, winner) if winner != "p" else winner)
        self._owners |= {what: owner} if owner in self._stage.sides else {}
        return owner

    def _loads(self, clause: str, kind: str, subject: str | None, winner: str) -> Measure | None:
        owner = self._owner(kind, subject or (None if _PASSIVE.search(clause) else winner), winner)
        if _LEAVES.search(clause) or _SECURES.search(clause):
            self._stage.stand_ins["secured"] = [
                "# Assumed: a model takes its load to safety from where its side starts.",
                "piles secured for each Player",
                "action carry_off(m: Model of active, token: Token in m) during activation:",
                "    when may_deploy(active, m.place)",
                "    spend m.actions",
                "    move token to secured[active]",
            ]
            return Measure(f"count({kind} in secured[{owner}])", f"count(every {kind})")
        if _CARRIES.search(clause) and (subject or not clause.startswith("the ")):
            return Measure(f"sum(count({kind} in m) for m in Model of {owner})", f"count(every {kind})")
        return None

    def _models(self, clause: str, head: str, subject: str | None, winner: str) -> Measure | None:
        stage = self._stage
        is_enemy = re.search(r"\b(?:enemy|opponent|opposing)", clause)
        named = stage.side_in(head) or (stage.rival(winner) if is_enemy else None)
        is_own = re.search(r"\b(?:their|his|her|its|your)\b", head)
        if _LEAVES.search(clause):
            owner = self._owner("escaped", named or subject or (winner if is_own else None), winner)
            stage.stand_ins["escaped"] = [
                "# Assumed: a model leaves the table from any area but the one where its side starts.",
                "piles escaped",
                "action leave_table(m: Model of active) during activation:",
                *([f"    when active == {owner}"] if owner in stage.sides else []),
                "    when not engaged(m) and not may_deploy(active, m.place)",
                "    spend m.actions",
                "    move m to escaped",
            ]
            return Measure(f"count(Model of {owner} in escaped)", f"size(Model of {owner})")
        if _STAYS.search(clause):
            owner = named or subject or winner
            return Measure(f"count(Model of {owner})", f"size(Model of {owner})", falls=True)
        if _FALLS.search(clause):
            loses = is_own or re.search(r"\blos[et]", clause)
            owner_or_none = named or ((subject or winner) if loses else stage.rival(subject or winner))
            models = f"Model of {owner_or_none}" if owner_or_none else f"Model not of {winner}"
            return Measure(f"count({models} in removed)", f"size({models})")
        if (at := _AT_A_PLACE.search(clause)) and not _NO_PLACE.fullmatch(at["place"]):
            owner = self._owner(at["place"], named or subject or (winner if is_own else None), winner)
            return Measure(f"count(Model of {owner} in {stage.area(at['place'])})", f"size(Model of {owner})")
        return None

    def objectives(self, noun: str, side: str, at_least: int = 0) -> Measure:
        stage = self._stage
        if not stage.objectives:
            count = min(8, stage.counts.get(noun, max(2, at_least)))
            stem = stage.name(noun, "objective", most=1)
            stage.objectives = [f"{stem}_{letter}" for letter in "abcdefgh"[:count]]
            stage.areas += stage.objectives
            tests = " or ".join(f"a == {area}" for area in stage.objectives)
            line = f"def is_objective(a: Area) = {tests}"
            if noun in stage.placed_by:
                stage.declare(["# Assumed: each lies in an area of its own.", line], stage.placed_by[noun])
            else:
                stage.stand_ins["objectives"] = [f"# Assumed: there are {count} of them.", line]
        self._control()
        return Measure(f"count(is_objective(a) and controls({side}, a) for a in Area)", str(len(stage.objectives)))

    def _control(self) -> None:
        self._stage.stand_ins["controls"] = [
            "# Assumed: a side controls an area if only it has models there.",
            "def controls(p: Player, a: Area) = any(Model of p in a) and no(Model not of p in a)",
        ]

    def _points(self, side: str, number: int) -> Measure:
        if not self.has_scoring:
            most = max(3, number)
            self._stage.stand_ins["points"] = [
                "# TODO: Say how points are scored. Until then, the host may give them at any time.",
                f"state points[Player]: 0..{most} = 0",
                "event scoring(p: Player):",
                f"    when points[p] < {most}",
                "    points[p] += 1",
            ]
        return Measure(f"points[{side}]")

    def _tally(self, name: str, most: int, winner: str, what: str) -> tuple[str, str]:
        each = "[Player]" if winner == "p" else ""
        lines = self._stage.stand_ins.get(name) or [
            f"# TODO: Say {what}. Until then, the host may raise it at any time.",
            f"state {name}{each}: 0..{most} = 0",
            f"event {self._stage.name(f'raise {name}', 'event')}{each and '(p: Player)'}:",
            f"    when {name}{each and '[p]'} < {most}",
            f"    {name}{each and '[p]'} += 1",
        ]
        self._stage.stand_ins[name] = lines
        return f"{name}[{winner}]" if "[Player]" in lines[1] else name, str(most)

    def _place(self, clause: str, winner: str) -> str | None:
        at = _AT_A_PLACE.search(clause)
        if not at or _NO_PLACE.fullmatch(at["place"]) or any(map(at["place"].startswith, self._stage.loads)):
            return None
        before = clause[: at.start()]
        side = self._stage.side_in(before) or winner
        if telling_words(re.sub(r"\b(?:still|does|do|player)\b", "", before)) and not self._stage.side_in(before):
            return None  # something other than a side's models is there
        if _CONTROLS.match(at[0]):
            self._control()
            return f"controls({side}, {self._stage.area(at['place'])})"
        return f"any(Model of {side} in {self._stage.area(at['place'])})"

    def _fact(self, clause: str, winner: str) -> str:
        words = " ".join(telling_words(re.sub(r"\b(?:not|never|still|fails?)\b|n't", "", clause))[:4])
        name = self._stage.name(words, ("fact", winner == "p"), most=4)
        each, own = ("[Player]", "[p]") if winner == "p" else ("", "")
        self._stage.stand_ins[name] = [
            "# TODO: Say how this comes about. Until then, the host may let it happen at any time.",
            f"state {name}{each}: bool = false",
            f"event {self._stage.name(f'now {name}', 'event', most=5)}{each and '(p: Player)'}:",
            f"    when not {name}{own}",
            f"    {name}{own} = true",
        ]
        return name + own


def _amount(clause: str) -> tuple[str, int, str]:
    """How the clause counts, up to what, and its words from the things counted."""
    for pattern, amount in _AMOUNTS:
        if match := re.search(rf"\b(?:{pattern})(?!\w)", clause):
            written = next((group for group in match.groups() if group), None)
            between = re.sub(
                rf"{N}|\b(?:at|least|most|or|more|fewer|less|than|no|up|to|over|under|exactly)\b|\+", "", match[0]
            )
            rest = (between if written else "") + clause[match.end() :]
            return amount, int(value_of(written)) if written else 0, rest.strip()
    return "", 0, clause


def _compared(measure: Measure, amount: str, number: int) -> Test:
    """A bare number may mean that many or more, so it stays loose, as does a half."""
    count = measure.count
    text = {
        "all": f"{count} == {(measure.total or '').replace('size(', 'count(every ')}",
        "none": f"{count} == 0",
        "some": f"{count} >= 1",
        "about": f"scores({count}, {number})",
    }.get(amount, f"{count} {amount}({measure.total})" if "half" in amount else f"{count} {amount} {number}")
    return Test(text, (amount == "none" or amount[0] == "<") != measure.falls)
