"""The sentences that say who wins, as outcomes."""

import re
from collections.abc import Sequence
from itertools import groupby

from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.conditions import Conditions, Test
from ruleslawyer.prose.draft.stage import SIDES, N, Stage
from ruleslawyer.prose.numbers import ORDINAL

_RESULT = (
    r"(?:(?P<who>(?:[a-z']+ ){1,4}?)(?:immediately |automatically )?(?:(?P<wins>wins?|is the winner"
    r"|is victorious)|loses?)"
    r"(?: the (?:game|battle|scenario|mission))?(?: immediately| at once)?"
    r"|(?:it|the (?:game|battle|scenario|result)) (?:is|ends in) a (?:draw|tie)|(?:the )?(?:game|battle) is drawn)"
)
_FORMS = (
    re.compile(rf"(?:otherwise|in any other case|failing that|if not),? {_RESULT}$"),
    re.compile(r"any other (?:result|outcome) is a (?:draw|tie)$"),
    re.compile(rf"(?:if|when|once|should|as soon as|in the [a-z ]+ where) (?P<clause>.+?)(?:,|,? then) {_RESULT}$"),
    re.compile(rf"{_RESULT},? (?:if|when|once|by|on|as soon as) (?P<clause>.+)$"),
    re.compile(
        r"(?:the )?first (?:player|side|[a-z]+) to (?P<clause>.+?) (?P<wins>wins|is the winner)(?: the [a-z]+)?"
        r"(?: immediately| at once)?$"
    ),
    re.compile(r"(?:an?|any|the) (?:player|side) (?:who|that) (?P<clause>.+?) (?P<wins>wins)(?: the [a-z]+)?$"),
    re.compile(r"(?P<who>[a-z]+)'s (?:[a-z]+ )?(?P<wins>objective|goal): (?P<clause>.+)$"),
    re.compile(r"(?P<who>[a-z' ]+?) (?P<wins>victory|wins?): (?:if )?(?P<clause>.+)$"),
    re.compile(r"(?:in order )?to (?P<wins>win), (?P<who>[a-z ]+?) (?:must|needs? to|ha(?:s|ve) to) (?P<clause>.+)$"),
    re.compile(r"(?P<who>[a-z ]+?) (?:must|needs? to|ha(?:s|ve) to) (?P<clause>.+?) (?:in order )?to (?P<wins>win)$"),
)
_MOST = re.compile(
    rf"(?:{SIDES}|whoever|whichever)\b(?P<verb>[a-z ]{{0,30}}?) (?:the )?"
    r"(?P<way>most|more|highest|fewest) (?P<things>[a-z ]+?)(?: wins| is (?:the winner|victorious|the victor)|$)"
)
_LAST = re.compile(
    r"\b(?:last|only)\b [a-z ]{0,30}(?:standing|remaining|left|alive|surviving)\b.*\b(?:wins|winner|champion|victor)"
    r"|\b(?:winner|champion|victor) is the last\b"
)
_UNTIL_ONE = re.compile(r"\b(?:until|ends when) (?:only|just) one [a-z' ]{0,30}(?:left|remain|standing|alive)")
_SPEAKS_OF_WINNING = re.compile(
    r"\b(?:wins?|winner|victor(?:ious)?|champion|victory(?=:| goes)|loses? (?:the|if|when)|a draw|objective:)"
)
_OTHER_CONTEST = re.compile(
    r"\broll|\b(?:wins?|loses?) (?:the |an? )?(?:initiative|combat|fight|melee|trick|bid|round)"
)
_CROWNS = re.compile(r"^(?:that|this|they|the survivor)\b.*\b(?:wins?|winner|champion|victor)")
_LABEL = re.compile(r"[a-z' ]+ (?:objective|goal|victory|wins?): (?!.*\bwins?\b)")
_ROW = re.compile(
    r"(?P<low>\d{1,3})(?:(?: ?- ?| to )(?P<high>\d{1,3})|(?P<more>\+| or more)|(?P<fewer> or (?:fewer|less)))?\W+"
    r"(?P<result>[a-z' ]*\b(?:wins?|victory|draw)\b.*)"
)
_TIE = re.compile(r"\b(?:ties?|tied|equal|same number|the same|level)\b")
_STILL_TIED = re.compile(r"\b(?:still|also|again|too|further) (?:an? )?(?:ties?|tied|equal|level)\b|\bdrawn?\b|\bshare")
_ROUND = rf"(?:(?:round|turn) (?P<n>{N})|the (?:{ORDINAL}|last|final) (?:round|turn)|the (?:game|battle|scenario))"
_TIMES = (
    (re.compile(r",? ?at the end of (?:any|an?|each|every) (?:game )?(round|turn)\b,? ?"), "at end of {}"),
    (
        re.compile(rf",? ?(?:at the end of {_ROUND}|when the (?:game|battle) ends|after {N} (?:rounds|turns))\b,? ?"),
        "at end",
    ),
    (re.compile(rf",? ?(?:by|before) the end of {_ROUND}\b,? ?"), ""),
    (re.compile(r",? ?at any (?:time|point),? ?"), "at once"),
)
_ENDS_THE_GAME = re.compile(r"(?:end of the game|game ends|last round)\b[^.]*(?::|\bcount\b[^.]*\.)")
_ANY_SIDE = re.compile(r"player|side|you|they|team|gang")
_OR = re.compile(r",? or (?:if|when|by|once) ")
_AND = re.compile(r",? (?:and|while|but) (?=(?:the|they|he|she|it|no|at least|has|have|holds?|controls?)\b)")


class Outcomes:
    def __init__(self, stage: Stage, conditions: Conditions) -> None:
        self._stage, self._conditions = stage, conditions
        self._count = 0
        self._others: list[str] = []
        """The outcomes so far, as tests that they do not hold, for an "otherwise"."""

    def read(self, sentences: Sequence[Sentence]) -> None:
        tie: Sentence | None = None
        for at, sentence in enumerate(sentences):
            words = " ".join(re.sub(r"\([^()]*\)", "", self._stage.plain(sentence)).split()).rstrip(".!")
            heading = sentence.heading.lower()
            headed = self._stage.side_in(heading) if re.search(r"\b(?:wins?|victory)$", heading) else None
            if sentence is tie or len(words) > 300 or _OTHER_CONTEST.search(words):
                continue
            if _UNTIL_ONE.search(words) and not any(_LAST.search(s.text.plain) for s in sentences):
                self._last_standing(sentence, *(s for s in sentences[at + 1 : at + 2] if _CROWNS.search(s.text.plain)))
                continue
            if not (headed or _SPEAKS_OF_WINNING.search(words)):
                continue
            if not (_LABEL.match(words) and self._stage.side_in(words.partition(":")[0])):
                words = re.sub(r"^[a-z ]{1,24}: ", "", words)
            before = " ".join(s.text.plain for s in sentences[max(0, at - 3) : at] if s.heading == sentence.heading)
            timing = "at end" if _ENDS_THE_GAME.search(before) else ""
            if _LAST.search(words):
                self._last_standing(sentence)
            elif (most := _MOST.search(_without_time(words)[0])) and not headed:
                tie = next((s for s in sentences[at : at + 3] if _TIE.search(s.text.plain)), None)
                self._most(most, sentence, tie)
            else:
                self._conditional(words, timing, headed, sentence)

    def read_rows(self, rows: Sequence[Sentence]) -> None:
        """A table from a count at the end of the game to who wins."""
        for _, group in groupby(rows, lambda row: id(row.block)):
            heading, *own = group
            matches = [match for row in own if (match := _ROW.fullmatch(row.text.plain))]
            counted = re.sub(r"\b(?:number of|results?|outcomes?|winner)\b", "", heading.text.plain).strip()
            winners = [self._stage.side_in(match["result"]) for match in matches]
            is_known = all(side or "draw" in match["result"] for side, match in zip(winners, matches, strict=True))
            if len(matches) < max(2, len(own)) or not is_known or re.search(r"\broll|d\d|\bdi[cf]", counted):
                continue
            side = self._stage.side_in(counted) or next(filter(None, reversed(winners)), self._stage.sides[0])
            most = max(int(match["high"] or match["low"]) for match in matches)
            if not (measure := self._conditions.measure(counted, counted, side, most)):
                continue
            for row, match, winner in zip(own, matches, winners, strict=True):
                sign = ">=" if match["more"] else "<=" if match["fewer"] else "=="
                test = f"in {match['low']}..{match['high']}" if match["high"] else f"{sign} {match['low']}"
                body = ["at end", f"when {measure.count} {test}", f"win {winner}" if winner else "draw"]
                self._declare(f"{winner} victory" if winner else "drawn game", "", body, row)

    def _declare(self, name: str, parameter: str, body: list[str], *sentences: Sentence, doubt: str = "") -> str:
        self._count += 1
        name = self._stage.name(name, ("outcome", self._count))
        lines = [f"outcome {name}{parameter}:", *(f"    {line}" for line in body if line)]
        self._stage.declare([f"# {doubt}", *lines] if doubt else lines, *dict.fromkeys(sentences))
        return name

    def _last_standing(self, *sentences: Sentence) -> None:
        test = "any(Model of p) and no(Model not of p)"
        self._declare("last standing", "(p: Player)", ["at once", f"when {test}", "win p"], *sentences)
        self._others.append(f"not any({test} for p in Player)")

    def _most(self, most: re.Match[str], sentence: Sentence, tie: Sentence | None) -> None:
        things = "points" if most["things"].strip() in ("score", "total") else most["things"]
        if not (measure := self._conditions.measure(f"{most['verb']} {things} held", things, "p", 1)):
            return
        ties, doubt, figures = "", "", measure.count
        if tie and most["way"] != "fewest" and (second := self._tie_break(tie, sentence)):
            figures = f"({figures}, {second})"
        elif tie:
            is_drawn = re.search(r"\b(?:draw|drawn|shared?)\b", tie.text.plain)
            side = None if is_drawn else self._stage.side_in(tie.text.plain)
            ties = f" ties {side or 'draw'}"
            doubt = "" if side or is_drawn else "TODO: The text breaks a tie in its own way. Until then, it is a draw."
        win = f"win {'least' if most['way'] == 'fewest' else 'most'}({figures} for p in Player){ties}"
        self._declare("victory", "", ["at end", win], sentence, *([tie] if tie else []), doubt=doubt)

    def _tie_break(self, tie: Sentence, first: Sentence) -> str | None:
        """A second count, if the text goes no further than that."""
        most = _MOST.search(self._stage.plain(tie).rstrip(".!"))
        if tie is first or not most or most["way"] == "fewest" or _STILL_TIED.search(self._stage.words):
            return None
        measure = self._conditions.counted(f"{most['verb']} {most['things']}", most["things"], "p")
        return measure.count if measure else None

    def _conditional(self, words: str, timing: str, headed: str | None, sentence: Sentence) -> None:
        """Each "or if" is an outcome of its own, since it may have its own moment."""
        first, *others = _OR.split(words) if not re.match("if|when", words) else [words]
        rest, own_timing = _without_time(first)
        timing = own_timing if own_timing and first.startswith(("at ", "after ")) else timing
        match = next((match for form in _FORMS if (match := form.match(rest))), None)
        if not match and not headed:
            return
        parts = match.groupdict() if match else {"clause": rest, "wins": "wins"}
        who, clause, stage = parts.get("who") or "", parts.get("clause") or "", self._stage
        is_draw = not who and not parts.get("wins")
        pointed = stage.side_in(clause) if re.match(r"(?:they|he|she|it) ", who) else None
        side = stage.side_in(who) or pointed or (None if who else headed) or "p"
        if side == "p" and not is_draw and (not clause or (who and not _ANY_SIDE.search(who))):
            return
        if not (winner := side if is_draw or parts.get("wins") else stage.rival(side)):
            return
        options = [*((part, own_timing) for part in _OR.split(clause)), *map(_without_time, others)]
        for option, moment in options:
            self._one(
                option, moment or timing, stage.sides[0] if is_draw else side, None if is_draw else winner, sentence
            )

    def _one(self, clause: str, timing: str, side: str, winner: str | None, sentence: Sentence) -> None:
        if clause:
            tests = [self._conditions.test(part, side, loses=winner not in (side, None)) for part in _AND.split(clause)]
            test = Test(" and ".join(test.text for test in tests), all(test.holds_at_first for test in tests))
        else:
            test, timing = Test(" and ".join(self._others) or "true"), "at end"
        is_early = test.holds_at_first and not timing
        doubt = "Assumed: this is judged at the end, since it holds at the start." if is_early else ""
        body = ["at end" if is_early else timing, f"when {test.text}", f"win {winner}" if winner else "draw"]
        name = "drawn game" if not winner else "victory" if side == "p" else f"{winner} victory"
        name = self._declare(name, "(p: Player)" * (side == "p"), body, sentence, doubt=doubt)
        if winner and side != "p":
            self._conditions.victories[winner].append(name)
        self._others.append(f"not any({test.text} for p in Player)" if side == "p" else f"not {name}")


def _without_time(words: str) -> tuple[str, str]:
    for pattern, timing in _TIMES:
        if match := pattern.search(words):
            rest = words[: match.start()] + (", " if match[0].rstrip().endswith(",") else " ") + words[match.end() :]
            return re.sub(r"^(if|when), ", r"\1 ", rest.strip(" ,")), timing.format(*match.groups())
    return words, "at once" if re.search(r"\b(?:immediately|at once|as soon as|first)\b", words) else ""
