"""How long a game lasts, who goes first, and the rolls that come each round."""

import re
from collections.abc import Sequence

from ruleslawyer.prose.checks.conflicts import stated_length
from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.stage import N, Stage
from ruleslawyer.prose.numbers import ORDINAL, value_of, value_of_ordinal

_LENGTHS = (
    re.compile(rf"^(?:after|play(?: for)?) (?P<n>{N}) (?:game )?(?:rounds|turns)\b"),
    re.compile(
        rf"^(?:the|this) (?:game|mission|battle|scenario|raid|fight|match|encounter) "
        r"(?:lasts|runs|ends after|is played (?:over|for))"
        rf"(?: for)?(?: up to| a maximum of)? (?P<n>{N}) (?:game |full )?(?:rounds|turns)\b"
    ),
    re.compile(rf"^(?=.*\b(?:wins?|ends)\b)(?!.*\broll).*\b(?:at|by|before) the end of (?:round|turn) (?P<n>{N})"),
    re.compile(rf"^(?=.*\b(?:wins?|ends)\b)(?!.*\broll).*\b(?:end of|after) the (?P<n>{ORDINAL}) (?:round|turn)"),
    re.compile(rf"^(?=.*\bwins?\b).*\bafter (?P<n>{N}) (?:rounds|turns)\b"),
    re.compile(rf"^(?:the|this) (?:game|mission|battle|scenario) (?:is|has|takes) (?P<n>{N}) (?:rounds|turns)\b"),
    re.compile(rf"^(?:there (?:are|is an?)|(?:turn |round |time )?limit(?::| is| of)) (?P<n>{N})[ -](?:round|turn)"),
)
_ABOUT_LENGTH = re.compile(r"length|duration|time|limit|ending|end of the game")
_SO_MANY_ROUNDS = re.compile(rf"\b(?P<n>{N})[ -](?:game )?(?:round|turn)")
_FIRST = re.compile(
    r"\b(?:takes?|has|have|gets?) (?:the )?first (?:turn|activation)|\b(?:go|goes|moves?|plays?|acts?|activates?) first"
    r"|\broll\w*[a-z0-9 ]* for initiative"
)
_EACH_ROUND = r"\b(?:each|every) (?:game )?(?:round|turn)\b"
_FROM_ROUND = re.compile(
    rf"\b(?:from|starting (?:with|from|in|on|at)) (?:the end of )?(?:(?:round|turn) (?P<n>{N})|the (?P<nth>{ORDINAL}))"
)
_ENDS = re.compile(r"\b(?:game|battle|mission|scenario) (?:then |immediately )?(?:ends|is over)\b")
_AFTER_ROUND = re.compile(rf"\b(?:end of|after) (?:(?:round|turn) (?P<n>{N})|the (?P<nth>{ORDINAL}) (?:round|turn))")
_ONE_MORE = re.compile(r"\b(?:one more|another|(?:an|one) (?:extra|additional|final|last)) (?:round|turn)")
_ON_A = re.compile(
    r"\bon (?:an? )?(?:(?:roll|result|score) of )?(?P<low>\d+)(?P<rest>\+| or (?:more|higher)|(?:-| or )\d+)?"
)
_DIE = re.compile(r"\b[1-9]?d(?:3|4|6|8|10|12|20)\b")


def read_length(sentences: Sequence[Sentence], stage: Stage) -> None:
    for sentence in sentences:
        match = next((match for form in _LENGTHS if (match := form.match(sentence.text.plain))), None)
        if not match and _ABOUT_LENGTH.search(sentence.heading.lower()) and "roll" not in sentence.text.plain:
            match = _SO_MANY_ROUNDS.search(sentence.text.plain)
        if rounds := stated_length(sentence) or (match and _number(match["n"])):
            stage.rounds = rounds
            doubt = ["# Assumed: a turn here is one for each player."] if "round" not in sentence.text.plain else []
            stage.declare([*doubt, f"const game_length = {rounds}"], sentence)
            return
    _assume_length(sentences, stage)


def _assume_length(sentences: Sequence[Sentence], stage: Stage) -> None:
    """From the rounds that the text names where it tells of the end, unless it rolls for that in every round."""
    for heading in dict.fromkeys(s.heading for s in sentences if _ENDS.search(s.text.plain)):
        near = [s for s in sentences if s.heading == heading and re.search(r"\b(?:round|turn)", s.text.plain)]
        words = " ".join(s.text.plain for s in near)
        named = [_number(match["n"] or match["nth"]) for match in _AFTER_ROUND.finditer(words)]
        if named and not re.search(_EACH_ROUND, words):
            stage.rounds = max(named) + bool(_ONE_MORE.search(words))
            stage.declare(["# Assumed: this is the last round.", f"const game_length = {stage.rounds}"], near[-1])
            return


def declare_ending(sentences: Sequence[Sentence], stage: Stage) -> None:
    """A game whose ending could not be read is not for that reason endless."""
    unread = [s for s in sentences if _ENDS.search(s.text.plain) and s not in stage.read]
    if not stage.rounds and any(not re.search(r"\b(?:wins?|won|victor\w*|objective)", s.text.plain) for s in unread):
        stage.stand_ins["ending"] = [
            "# TODO: Say when the game ends. Until then, the host may end it at any time.",
            f"event {stage.name('game stops', 'event')}:",
            "    end",
        ]


def _number(written: str) -> int:
    return value_of_ordinal(written) if re.fullmatch(ORDINAL, written) else int(value_of(written))


def declare_sequence(sentences: Sequence[Sentence], stage: Stage) -> None:
    order, rolling = _turn_order(sentences, stage)
    lines = [
        "play:",
        f"    {'for game_length rounds' if stage.rounds else 'each round'}:",
        f"        each player {order}:",
        "            phase activation",
        "        step victory_check",
    ]
    doubt = [] if stage.rounds else ["# No limit to the rounds was found in the text."]
    if rolling:
        stage.declare([*doubt, *lines], *rolling)
    elif doubt:
        stage.stand_ins["play"] = [*doubt, *lines]


def _turn_order(sentences: Sequence[Sentence], stage: Stage) -> tuple[str, list[Sentence]]:
    """With the sentences behind it, if it is rolled anew each round."""
    for at, sentence in enumerate(sentences):
        plain = sentence.text.plain
        if not (first := _FIRST.search(plain)):
            continue
        near = [other for other in sentences[max(0, at - 1) : at + 2] if other.heading == sentence.heading]
        words = " ".join(other.text.plain for other in near)
        if re.search(r"\b(?:high|winner|wins|initiative)", plain) and "roll" in words:
            dice = _DIE.search(plain) or _DIE.search(words)
            roll = dice[0] if dice else "2d6" if "two dice" in words else "d6"
            ties = " ties reroll" * bool(re.search(r"\b(?:ties?|tied|draws?|roll-? ?offs?|rolls? off)\b", words))
            goes_with_it = r"\b(?:players?|sides?) (?:each )?roll|\broll-? ?off|\bre-?roll|\broll again"
            rolling = [other for other in near if other is sentence or re.search(goes_with_it, other.text.plain)]
            if any(re.search(_EACH_ROUND, other.text.plain) for other in rolling):
                return f"by {roll}{ties}", rolling
            roll_off = ["setup roll_off before forces:", f"    let roll_winner = most({roll} for p in Player){ties}"]
            stage.declare(roll_off, *rolling)
            stage.declare(["def first_player = roll_winner"], sentence)
            break
        if side := stage.side_in(plain[max(0, first.start() - 30) : first.start()]) or stage.side_in(plain[:20]):
            stage.declare([f"def first_player = {side}"], sentence)
            break
    return "from first_player", []


def declare_rolls(sentences: Sequence[Sentence], stage: Stage) -> None:
    """A roll at the end of a round that ends the game, or removes a model. The result may have its own sentence."""
    for at, sentence in enumerate(sentences):
        own = sentences[at : at + (1 if _ON_A.search(sentence.text.plain) else 2)]
        words = " ".join(each.text.plain for each in own)
        once = _AFTER_ROUND.search(sentence.text.plain) if stage.rounds else None
        is_due = re.search(rf"\b(?:end of|after) {_EACH_ROUND}", sentence.text.plain)
        if not (is_due or once) or "roll" not in sentence.text.plain:
            continue
        if len(_ON_A.findall(words)) != 1 or re.search(r"\b(?:if|unless|add|subtract)\b", words):
            continue
        start = _FROM_ROUND.search(words)
        each = re.search(
            rf"\b(?:each|every) {stage.models}(?: (?:in|on|inside) the (?P<place>[a-z]+))?(?= rolls|[:,.;])", words
        )
        if _ENDS.search(words):
            head, effect = stage.name("sudden ending", sentence), "end"
        elif each and re.search(r"\b(?:removed|killed|slain|dies|out of action)\b", words):
            models = f"Model in {stage.place(each['place'])}" if each["place"] else "Model"
            head, effect = f"{stage.name('hazard', sentence)}(m: {models})", "remove m"
        else:
            continue
        due = [f"    when {_has_come(_number(start['n'] or start['nth']), stage)}"] if start else []
        if once and not (is_due or start):
            due = [f"    when round == {_number(once['n'] or once['nth'])}"]
        stage.declare([f"rule {head} after round:", *due, f"    if {_succeeds(words)}:", f"        {effect}"], *own)


def _has_come(number: int, stage: Stage) -> str:
    """Rounds have numbers only where they have a limit."""
    if stage.rounds:
        return f"round >= {number}"
    name = stage.name(f"rounds begun {number}", "state")
    stage.stand_ins[name] = [
        f"state {name}: 0..{number} = 0",
        f"rule {stage.name(f'counting rounds {number}', 'rule')} before round:",
        f"    {name} = min({number}, {name} + 1)",
    ]
    return f"{name} >= {number}"


def _succeeds(words: str) -> str:
    """A bare number may mean that or more, so it stays loose, unless it is the least that can be rolled."""
    roll, match = (_DIE.findall(words) or ["d6"])[0], _ON_A.search(words)
    assert match
    low, rest = int(match["low"]), match["rest"] or ""
    if rest[-1:].isdigit():
        return (
            f"{roll} in {low}..{re.split('[ -]', rest)[-1]}"
            if "-" in rest
            else f"{roll} in ({low}, {rest.split()[-1]})"
        )
    return f"{roll} >= {low}" if rest else f"{roll} == 1" if low == 1 else f"scores({roll}, {low})"
