"""The sides, pieces, rounds and outcomes that a text names, on a host that stands in for the rest of the game."""

import re
from collections import Counter
from collections.abc import Sequence

from ruleslawyer.prose.checks.conflicts import stated_length
from ruleslawyer.prose.checks.story import is_story
from ruleslawyer.prose.document import Document, Paragraph, Sentence
from ruleslawyer.prose.draft.conditions import Conditions, N
from ruleslawyer.prose.draft.outcomes import Outcomes
from ruleslawyer.prose.draft.stage import HOST, MODELS, Stage
from ruleslawyer.prose.numbers import value_of

COLOURS = ("red", "blue", "green", "yellow", "black", "white")
_IS_A_GAME = re.compile(r"\b(?:wins?|winner|victory|attackers?|deploy\w*)\b")
_SIDE = re.compile(
    r"\b(?:the ([a-z]{3,20})(?: player)? (?:immediately )?(?:wins?|deploys?|sets? up|(?:goes|go"
    r"|moves?) first|takes? the first)"
    r"|the ([a-z]{3,20}) player)\b"
)
_NO_SIDE = re.compile(
    r"players?|sides?|teams?|other|first|second|last|next|active|winner|loser|same|higher|lower|highest|game"
)
_PLAYERS = re.compile(rf"\b({N})(?:(?: or | to |-){N})?[ -]players?\b(?! (?:rolls?|have|are|tie))")
_PLACES = re.compile(
    rf"\b(?:places?|puts?|scatter|set up|there (?:are|is)|holds?|contains?) (?P<n>{N}|an?) "
    r"(?P<words>(?:(?!(?:in|on|at|of|to|and|within|along|across|around|face|anywhere|near|inside"
    r"|onto)\b)[a-z]+\b ?){1,3})"
)
_GENERAL = re.compile(r" (?:counter|token|marker)$")
_CARRIED = (
    r"\b(?:carr(?:y|ies|ied|ying)|picks? up)(?: [a-z]+){{0,3}} {0}|\b{0}\w*(?: [a-z]+){{0,3}} (?:picked up|carried)"
)
_ARMY = re.compile(
    rf"\beach (?:player|side) (?:has|gets|takes|fields|deploys|starts with) (?P<most>up to )?(?P<n>{N}) {MODELS}"
)
_CAPACITY = re.compile(rf"\bcarry (?:only |up to |at most |no more than )?(?P<n>{N}|any number)")
_FIRST = re.compile(r"\b(?:takes?|has|have|gets?) the first turn|\b(?:go|goes|moves?|plays?|acts?) first")
_LENGTH = re.compile(
    rf"^(?:after|play(?: for)?) (?P<a>{N}) (?:rounds|turns)\b|(?=.*\b(?:wins?|ends)\b).*\b(?:at"
    rf"|by) the end of (?:round|turn) (?P<b>{N})"
)
_SCORES = re.compile(
    rf"\b(?:scores?|gains?|earns?) (?P<n>{N}) (?:victory )?(?:points?|vps?) for (?:each|every) (?P<noun>[a-z]+)"
)
_VARIANT = re.compile(r"\b(?:variants?|optional|advanced|examples?|solo)\b")
_LONGEST_GAME = 3_000
"""In sentences. A longer text is a book of many games."""


def rule_sentences(document: Document) -> list[Sentence]:
    """None, unless the text tells of a game between sides."""
    sections = [s for s in document.sections if not is_story(s) and not _VARIANT.search(s.heading.lower())]
    sentences = [
        s for section in sections for s in section.sentences if isinstance(s.block, Paragraph) and not s.is_label
    ]
    words = " ".join(sentence.text.plain for sentence in sentences)
    has_sides = _SIDE.search(words) or re.search(r"\b(?:players?|sides?|attackers?)\b", words)
    return sentences if has_sides and _IS_A_GAME.search(words) and len(sentences) <= _LONGEST_GAME else []


def sides_in(document: Document) -> list[str] | int | None:
    """Their names, or else how many there are, if the text tells."""
    words = " ".join(sentence.text.plain for sentence in document.sentences)
    if "attacker" in words and "defender" in words:
        return ["attacker", "defender"]
    named: dict[str, str] = {}
    for name in Counter(a or b for a, b in _SIDE.findall(words)):
        if not _NO_SIDE.fullmatch(name):
            named.setdefault(name.removesuffix("s"), name)
    if 2 <= len(named) <= len(COLOURS):
        return list(named.values())
    counts = [int(value_of(count)) for count in _PLAYERS.findall(words)]
    return next((count for count in counts if 2 <= count <= len(COLOURS)), 2 if "both players" in words else None)


def staged(document: Document, players: int | None) -> Stage | None:
    if not (sentences := rule_sentences(document)):
        return None
    stage, sides = Stage(), sides_in(document)
    if isinstance(sides, list) and players in (None, len(sides)):
        stage.sides, stage.named_sides = [stage.name(side, "side") for side in sides], True
    else:
        stage.sides = [stage.name(c, "side") for c in COLOURS[: players or (sides if isinstance(sides, int) else 2)]]
    conditions = Conditions(stage)
    _pieces(sentences, stage)
    _length(sentences, stage)
    _scoring(sentences, stage, conditions)
    Outcomes(stage, conditions).read(sentences)
    _models(sentences, stage)
    _first_player(sentences, stage)
    return stage


def host_lines(stage: Stage) -> list[str]:
    starts = {side: stage.name(f"{side} start", "start") for side in stage.sides}
    deploys = "\n        or ".join(f"p == {side} and a == {area}" for side, area in starts.items())
    lines = [
        "# Assumed: the table is these areas, each next to all others, and every side starts in its own.",
        f'use library "{HOST}"',
        f"areas {', '.join([*starts.values(), 'middle', *stage.areas])}",
        f"def may_deploy(p: Player, a: Area) = ({deploys})",
        *(line for lines in stage.stand_ins.values() for line in ("", *lines)),
    ]
    return ["host:", *(f"    {line}".rstrip() for line in lines)]


def _pieces(sentences: Sequence[Sentence], stage: Stage) -> None:
    text = " ".join(sentence.text.plain for sentence in sentences)
    for sentence in sentences:
        plain = sentence.text.plain
        for match in _PLACES.finditer(plain):
            words = match["words"].strip().removesuffix("s")
            noun = _GENERAL.sub("", words).rpartition(" ")[2]
            count = 1 if match["n"] in ("a", "an") else int(value_of(match["n"]))
            count *= len(stage.sides) if re.search(r"\beach (?:player|side)\b", plain[: match.start()]) else 1
            if len(noun) < 3 or re.match(MODELS, noun) or not 0 < count <= 20:
                continue
            if count > stage.counts.get(noun, 0):
                stage.counts[noun], stage.placed_by[noun] = count, sentence
    if load := next((noun for noun in stage.counts if re.search(_CARRIED.format(noun), text)), None):
        stage.loads[load] = stage.name(load, "kind", kind=True)
        stage.declare([f"pieces Token = {stage.counts[load]} {stage.loads[load]} in middle"], stage.placed_by[load])
    for sentence in sentences if stage.loads else ():
        plain = sentence.text.plain
        if re.search(r"\b(?:drop|leave)", plain) and re.search(
            r"\b(?:out of action|removed|killed|slain|falls|dies)\b", plain
        ):
            stage.declare(["rule drop_loads(m: Model) before remove:", "    move Token in m to m.place"], sentence)
            break


def _length(sentences: Sequence[Sentence], stage: Stage) -> None:
    for sentence in sentences:
        match = _LENGTH.match(sentence.text.plain)
        if rounds := stated_length(sentence) or (match and int(value_of(match["a"] or match["b"]))):
            stage.rounds = rounds
            doubt = ["# Assumed: a turn here is one for each player."] if "round" not in sentence.text.plain else []
            stage.declare([*doubt, f"const game_length = {rounds}"], sentence)
            return
    stage.stand_ins["play"] = [
        "# No limit to the rounds was found in the text.",
        "play:",
        "    each round:",
        "        each player from first_player:",
        "            phase activation",
        "        step victory_check",
    ]


def _scoring(sentences: Sequence[Sentence], stage: Stage, conditions: Conditions) -> None:
    """Only where points have one source, since a score that lacks some would find faults that the text has not."""
    scoring = [
        s for s in sentences if re.search(r"\b(?:scores?|gains?|earns?|worth)\b.*\b(?:points?|vps?)\b", s.text.plain)
    ]
    match = _SCORES.search(scoring[0].text.plain) if len(scoring) == 1 else None
    if not match or not stage.rounds or not re.search(r"end of (?:each|every) round.*\b(?:control|hold)", match.string):
        return
    held, worth = conditions.objectives(match["noun"].removesuffix("s"), "p"), int(value_of(match["n"]))
    conditions.has_scoring = True
    most = worth * len(stage.objectives) * stage.rounds
    stage.declare([f"state points[Player]: 0..{most} = 0"], scoring[0])
    gain = held.count if worth == 1 else f"{worth} * {held.count}"
    stage.declare(["rule scoring after round:", "    for p in Player:", f"        points[p] += {gain}"], scoring[0])


def _models(sentences: Sequence[Sentence], stage: Stage) -> None:
    army = next(((s, match) for s in sentences if (match := _ARMY.search(s.text.plain))), None)
    capacity = next(((s, match) for s in sentences if stage.loads and (match := _CAPACITY.search(s.text.plain))), None)
    size = f"1..{max(6, stage.most_models + 1)}"
    if army and 0 < value_of(army[1]["n"]) <= 50:
        size = f"{'1..' * bool(army[1]['most'])}{value_of(army[1]['n'])}"
    limit = capacity[1]["n"] if capacity else "1"
    holds = "holds Token" if limit == "any number" else f"holds up to {value_of(limit)} Token"
    lines = [f"pieces {size} Model for each Player:", "    actions: 2 each turn", f"    {holds}"]
    if told := [found[0] for found in (army, capacity) if found]:
        stage.declare(["# Assumed: each model has two actions.", *lines], *dict.fromkeys(told))
    elif size != "1..6":
        stage.stand_ins["models"] = lines


def _first_player(sentences: Sequence[Sentence], stage: Stage) -> None:
    for at, sentence in enumerate(sentences):
        plain = sentence.text.plain
        if not (first := _FIRST.search(plain)):
            continue
        near = sentences[max(0, at - 1) : at + 2]
        words = " ".join(other.text.plain for other in near)
        if re.search(r"\b(?:high|winner|wins)", plain) and "roll" in words:
            dice = re.search(r"\b[1-9]?d(?:6|8|10|12|20)\b", words)
            roll = dice[0] if dice else "2d6" if "two dice" in words else "d6"
            ties = " ties reroll" * bool(re.search(r"\b(?:ties?|tied|draws?|roll-? ?offs?|rolls? off)\b", words))
            rolling = [
                other
                for other in near
                if other is sentence or (other.heading == sentence.heading and "roll" in other.text.plain)
            ]
            stage.declare(
                ["setup roll_off before forces:", f"    let roll_winner = most({roll} for p in Player){ties}"],
                *rolling,
            )
            stage.declare(["def first_player = roll_winner"], sentence)
            return
        if side := stage.side_in(plain[max(0, first.start() - 30) : first.start()]) or stage.side_in(plain[:20]):
            stage.declare([f"def first_player = {side}"], sentence)
            return
