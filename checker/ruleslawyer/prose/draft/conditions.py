"""A clause such as "they carry three or more crates off the table", as a test of the game.

What it cannot be told how to test becomes a count or a fact that the host may change at any time, and says so.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

from ruleslawyer.prose.draft.names import telling_words
from ruleslawyer.prose.draft.stage import SIDES, Character, N, Stage, singular
from ruleslawyer.prose.draft.unknowns import Unknowns
from ruleslawyer.prose.numbers import value_of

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
_FALLS = re.compile(
    r"\b(?:remov|kill|slain|slay|destroy|out of action|eliminat|casualt|wipe|defeat|dead|los[et]|tak\w+ out|knock)"
)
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
_KILLED = r"(?:kill(?:s|ed|ing)?|sla(?:ys?|in|ying)|dies|dead|assassinat\w+|out of action|casualty)"
_GONE = r"(?:destroy|eliminat|defeat|remov|wreck)\w*"
_ONE = (
    r"(?:the|their|its|your|his|her) (?P<whose>(?:enemy|opposing|opponent|own|[a-z]+'s?)(?:'s)? )?(?P<noun>[a-z]{3,})"
)
_CHARACTERS = (
    re.compile(
        rf"^{_ONE} (?:(?:is|has|have|been|was|does|not|still|ever|taken|a|safely) )*"
        rf"(?P<deed>{_KILLED}|{_GONE}|alive|surviv\w+|escap\w+|leaves|left the|exit\w*"
        r"|reach\w*|enter\w*|arriv\w+|gets? to|in(?= the))\b"
    ),
    re.compile(rf"\b(?P<deed>{_KILLED}|{_GONE}) {_ONE}$"),
    re.compile(rf"\b(?P<deed>get|escort|bring)\w* {_ONE} (?:safely )?(?=to |into |off )"),
)
_QUALIFIED = re.compile(
    r"(?P<deed>.+?) (?:(?P<lacks>without(?: any| an?| the)?|with no)"
    r"|with (?:at least one|one or more|any)) (?P<things>.+)"
)
_MEETS_ITS_AIM = re.compile(
    r"\b(?:complet|achiev|fulfil|accomplish|me+t)\w* (?:his|her|its|their) (?:[a-z]+ ){0,2}?(?:objective|mission|goal)"
)
_UNNAMED = re.compile(r"(?:them|have|has|are|is|do|does)\b")
_POINTS = re.compile(r"\b(?:points?|vps?|score)\b")


@dataclass(frozen=True)
class Measure:
    count: str
    total: str | None = None
    most: int | None = None
    """The highest that it can be, where that is known."""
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
        self._leaving: set[str] = set()
        self._objective = ""
        self._last_head = ""
        """What was last counted, for one that goes "if fewer have escaped, ..."."""
        self._most_points = 3
        self._unknowns = Unknowns(stage)
        self.victories: defaultdict[str, list[str]] = defaultdict(list)
        """The names of each side's outcomes so far."""
        self.score: str | None = None
        """A side's points, with `{}` for the side, once the text's own scoring is declared."""

    def test(self, clause: str, winner: str, *, loses: bool = False) -> Test:
        """`winner` is the side of which the sentence speaks, which `loses` if it says so."""
        if qualified := self._qualified(clause, winner):
            return qualified
        amount, number, rest = _amount(re.sub(rf"\bthe (?={'|'.join(self._stage.loads) or '$'})", "any ", clause))
        negated = bool(_NOT.search(clause))
        character = self._character(clause, winner, loses != negated)
        measure = self.measure(clause, rest, winner, number) if amount and not character else None
        if _MEETS_ITS_AIM.search(clause) and (won := self.victories[self._stage.side_in(clause) or winner]):
            test = Test(" or ".join(won) if negated or not won[1:] else f"({' or '.join(won)})")
        elif character:
            test = character
        elif measure and (measure.total or not re.search("half|all", amount)):
            test = _compared(measure, amount, number)
        else:
            test = Test(self._place(clause, winner) or self._unknowns.fact(clause, winner))
        return (
            Test(f"not {test.text}" if " " not in test.text else f"not ({test.text})", not test.holds_at_first)
            if negated
            else test
        )

    def _qualified(self, clause: str, winner: str) -> Test | None:
        """Such as "the cart arrives with a crate on it", of which another sentence may say "without any"."""
        match = _QUALIFIED.fullmatch(clause)
        if not match or _NOT.search(clause) or _amount(match["deed"])[0] or not telling_words(match["deed"])[1:]:
            return None
        if not (things := telling_words(match["things"])):
            return None
        deed = self.test(match["deed"], winner)
        has = self._unknowns.fact(f"{telling_words(match['deed'])[0]} keeps {singular(things[0])}", winner)
        return Test(f"{deed.text} and {'not ' * bool(match['lacks'])}{has}")

    def measure(self, clause: str, things: str, winner: str, number: int = 0) -> Measure | None:
        """`things` is the part of the clause after its amount."""
        stage, head = self._stage, _head(things)
        if known := self.counted(clause, things, winner, number):
            return known
        noun = next((word for word in stage.counts if re.search(rf"\b{word}", head)), None)
        is_known = noun in stage.loads or re.search(stage.models, head) or stage.side_in(head)
        if is_known or not (words := telling_words(head)) or not (number or noun):
            return None
        noun = noun or singular(words[0])
        # Such as "all six steers", in a sentence that does not place them.
        stated = [int(value_of(n)) for n in re.findall(rf"\b(?:all|the|needs?|are) ({N}) {noun}", stage.words)]
        most = stage.counts.get(noun) or max((n for n in stated if n >= number), default=2 * number + 1)
        count, most = self._unknowns.tally(noun, clause, most, winner)
        return Measure(count, str(most))

    def counted(self, clause: str, things: str, winner: str, number: int = 0) -> Measure | None:
        """Only what can be read off the table."""
        stage, head = self._stage, _head(things)
        if _UNNAMED.match(head):
            head = f"{self._last_head} {head}"
        self._last_head = head
        subject = stage.side_in(clause[: len(clause) - len(things)])
        if load := next((kind for word, kind in stage.loads.items() if re.search(rf"\b{word}", head)), None):
            return self._loads(clause, load, subject, winner)
        if _POINTS.search(head):
            return self._points(subject or winner, number)
        is_model = re.search(rf"{stage.models}|\benem(?:y|ies)\b", head)
        noun = next((word for word in stage.counts if re.search(rf"\b{word}", head)), None)
        if (noun or "objective" in head) and _CONTROLS.search(clause) and not re.search(stage.models, head):
            return self._objectives(noun or "objective", subject or winner, number)
        if is_model or (stage.side_in(head) and not _CONTROLS.search(clause)):
            stage.most_models = max(stage.most_models, number)
            return self._models(clause, head, subject, winner)
        return None

    def _character(self, clause: str, side: str, loses: bool) -> Test | None:
        """Such as "the envoy reaches the gate", or "killing the enemy leader"."""
        stage = self._stage
        if not (match := next((match for form in _CHARACTERS if (match := form.search(clause))), None)):
            return None
        noun, deed, whose, rest = match["noun"], match["deed"], match["whose"] or "", clause[match.end() :]
        is_plural = noun != singular(noun) or re.fullmatch(rf"{stage.models}|{SIDES}|enemy|game|last|first", noun)
        is_thing = re.fullmatch(_GONE, deed) and noun not in stage.characters and not whose
        if is_plural or is_thing or stage.side_in(noun) or noun in stage.loads or stage.known_place(noun):
            return None
        falls, leaves = re.fullmatch(f"{_KILLED}|{_GONE}", deed), _LEAVES.search(deed + rest)
        goal = re.search(r"\bthe ([a-z]{3,})", rest)
        stays = deed.startswith(("alive", "surviv"))
        if not (falls or leaves or stays or (goal and not _NO_PLACE.fullmatch(goal[1]))):
            return None
        is_rivals = bool(re.match("enemy|oppo", whose)) or (bool(falls) != loses and "their" not in match[0])
        has_each = side == "p" or bool(whose)
        owner = stage.side_in(whose) or (stage.rival(side) if is_rivals else side)
        own = Character(stage.name(f"the {noun} role", "field"), None if has_each else owner)
        character = stage.characters.setdefault(noun, own)
        models = "Model" if character.side else f"Model of {owner}" if owner else f"Model not of {side}"
        place = " in removed" if falls else "" if stays else " in escaped" if leaves else ""
        if leaves and not falls:
            self._escape(character.side or "p")
        elif goal and not (falls or stays):
            place = f" in {stage.place(goal[1])}"
        if stays:
            return Test(f"no({models} in removed where it.{character.field})", holds_at_first=True)
        return Test(f"any({models}{place} where it.{character.field})")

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
                f"    when may_deploy(active, {self._stage.where('m')})",
                "    spend m.actions",
                "    move token to secured[active]",
            ]
            return Measure(f"count({kind} in secured[{owner}])", f"count(every {kind})")
        if _CARRIES.search(clause) and (subject or not clause.startswith("the ")):
            return Measure(f"sum(count({kind} in m) for m in Model of {owner})", f"count(every {kind})")
        return None

    def _models(self, clause: str, head: str, subject: str | None, winner: str) -> Measure | None:
        stage = self._stage
        is_enemy = re.search(r"\b(?:enem(?:y|ies)|opponent|opposing)", clause)
        named = stage.side_in(head) or (stage.rival(winner) if is_enemy else None)
        is_own = re.search(r"\b(?:their|his|her|its|your)\b", head)
        if _LEAVES.search(clause):
            owner = self._owner("escaped", named or subject or (winner if is_own else None), winner)
            self._escape(owner)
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
            return Measure(f"count(Model of {owner} in {stage.place(at['place'])})", f"size(Model of {owner})")
        return None

    def _escape(self, owner: str) -> None:
        stage = self._stage
        self._leaving |= {owner} if owner in stage.sides else {*stage.sides}
        way_out = (
            ("any area but the one where its side starts", "not may_deploy(active, m.place)")
            if stage.ground == "areas"
            else ("where another side starts", "any(p != active and may_deploy(p, m) for p in Player)")
        )
        stage.stand_ins["escaped"] = [
            f"# Assumed: a model leaves the table from {way_out[0]}.",
            "piles escaped",
            "action leave_table(m: Model of active) during activation:",
            *([f"    when active == {owner}"] if self._leaving == {owner} else []),
            f"    when not engaged(m) and {way_out[1]}",
            "    spend m.actions",
            "    move m to escaped",
        ]

    def _objectives(self, noun: str, side: str, at_least: int) -> Measure:
        """The first that a text speaks of stand for all its objectives."""
        stage = self._stage
        noun = self._objective = self._objective or noun
        count = stage.counts.setdefault(noun, min(8, max(2, at_least)))
        if stage.ground == "areas":
            self._objective_areas(noun, min(8, count))
            kind, test, there = "Area", f"is_objective(a) and controls({side}, a)", "in a"
        else:
            kind = stage.kinds.setdefault(noun, stage.name(noun, "kind", kind=True))
            test, there = f"controls({side}, a)", "with a" if stage.ground == "tiles" else "where distance(it, a) <= 3"
        near = "within 3 inches" if stage.ground == "inches" else "there"
        stage.stand_ins["controls"] = [
            f"# Assumed: a side controls one if only it has models {near}.",
            f"def controls(p: Player, a: {kind}) = (any(Model of p {there})",
            f"    and no(Model not of p {there}))",
        ]
        count = len(stage.objectives) or count
        return Measure(f"count({test} for a in {kind})", str(count), count)

    def _objective_areas(self, noun: str, count: int) -> None:
        stage = self._stage
        if stage.objectives:
            return
        stem = stage.name(noun, "objective", most=1)
        stage.objectives = [f"{stem}_{letter}" for letter in "abcdefgh"[:count]]
        stage.places += stage.objectives
        line = f"def is_objective(a: Area) = {' or '.join(f'a == {area}' for area in stage.objectives)}"
        if noun in stage.placed_by:
            stage.declare(["# Assumed: each lies in an area of its own.", line], stage.placed_by[noun])
        else:
            stage.stand_ins["objectives"] = [f"# Assumed: there are {count} of them.", line]

    def _points(self, side: str, number: int) -> Measure:
        if not self.score:
            most = self._most_points = max(self._most_points, number)
            self._stage.stand_ins["points"] = [
                "# TODO: Say how points are scored. Until then, the host may give them at any time.",
                f"state points[Player]: 0..{most} = 0",
                "event scoring(p: Player):",
                f"    when points[p] < {most}",
                "    points[p] += 1",
            ]
        return Measure((self.score or "points[{}]").format(side))

    def _place(self, clause: str, winner: str) -> str | None:
        at = _AT_A_PLACE.search(clause)
        if not at or _NO_PLACE.fullmatch(at["place"]) or any(map(at["place"].startswith, self._stage.loads)):
            return None
        before = clause[: at.start()]
        side = self._stage.side_in(before) or winner
        if telling_words(re.sub(r"\b(?:still|does|do|player)\b", "", before)) and not self._stage.side_in(before):
            return None  # something other than a side's models is there
        place = self._stage.place(at["place"])
        if _CONTROLS.match(at[0]):
            self._stage.stand_ins["control"] = ["# Assumed: a side controls a place if only it has models there."]
            return f"any(Model of {side} in {place}) and no(Model not of {side} in {place})"
        return f"any(Model of {side} in {place})"


def _head(things: str) -> str:
    return " ".join(re.sub(r"^(?:of|the number of) ", "", things).split()[:5])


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
    """A bare number may mean that many or more, so it stays loose, as does a half that must be rounded."""
    count, every = measure.count, re.sub(r"size\((.*)\)", r"count(every \1 not in aside)", measure.total or "")
    text = {
        "all": f"{count} == {every}",
        "none": f"{count} == 0",
        "some": f"{count} >= 1",
        "> half": f"2 * {count} > {measure.total}",
        "< half": f"2 * {count} < {measure.total}",
        "about": f"scores({count}, {number})" if number > 1 else f"{count} >= {number}",
    }.get(amount, f"{count} {amount}({measure.total})" if "half" in amount else f"{count} {amount} {number}")
    return Test(text, (amount == "none" or amount[0] == "<") != measure.falls)
