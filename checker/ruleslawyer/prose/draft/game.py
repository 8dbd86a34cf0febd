"""The sides, pieces, rounds and outcomes that a text names, on a host that stands in for the rest of the game."""

import re
from collections import Counter

from ruleslawyer.prose.checks.story import is_story
from ruleslawyer.prose.document import Document, Grid, Paragraph, Sentence
from ruleslawyer.prose.draft.conditions import Conditions
from ruleslawyer.prose.draft.forces import declare_models, read_armies
from ruleslawyer.prose.draft.ground import ground_in, host_lines, read_table
from ruleslawyer.prose.draft.outcomes import Outcomes
from ruleslawyer.prose.draft.placing import declare_pieces, read_pieces
from ruleslawyer.prose.draft.rounds import declare_ending, declare_rolls, declare_sequence, read_length
from ruleslawyer.prose.draft.scoring import read_scoring
from ruleslawyer.prose.draft.stage import SIDES, Ground, N, Stage
from ruleslawyer.prose.numbers import value_of

COLOURS = ("red", "blue", "green", "yellow", "black", "white")
_IS_A_GAME = re.compile(r"\b(?:wins?|winner|victor(?:y|ious)?|champion|attackers?|deploy\w*)\b")
_SIDE = re.compile(
    r"\b(?:the ([a-z]{3,20})(?: player)? (?:immediately )?(?:wins?|deploys?|sets? up|(?:goes|go"
    r"|moves?) first|takes? the first)"
    r"|the ([a-z]{3,20}) player)\b|(?:^|(?<=[.!] ))([a-z]{3,20}) (?:victory:|wins (?:if|by|when)\b)"
)
_NO_SIDE = re.compile(
    r"players?|sides?|teams?|other|first|second|last|next|active|winner|loser|same|higher|lower|highest|game"
    r"|major|minor|total|sudden|nobody|neither|whoever|opposing|enemy|current|winning|losing|she"
    r"|youngest|oldest|eldest|lowest|tied|starting|leading|chosen|remaining|table|board|field|battlefield|map"
)
_PLAYERS = re.compile(
    rf"\b({N})(?:(?: or | to |-){N})?[ -](?:players?|gangs|warbands|teams|crews)\b(?! (?:rolls?|have|are|tie))"
)
_VARIANT = re.compile(r"\b(?:variants?|optional|advanced|examples?|solo)\b")
_LONGEST_SENTENCE = 600
"""In characters. A longer one is left as a to-do, since the patterns would be slow on it."""
_LONGEST_GAME = 3_000
"""In sentences. A longer text is a book of many games."""


def rule_sentences(document: Document) -> list[Sentence]:
    """None, unless the text tells of a game between sides."""
    sections = [s for s in document.sections if not is_story(s) and not _VARIANT.search(s.heading.lower())]
    sentences = [
        s for section in sections for s in section.sentences if isinstance(s.block, Paragraph) and not s.is_label
    ]
    sentences = [sentence for sentence in sentences if len(sentence.text.plain) <= _LONGEST_SENTENCE]
    words = " ".join(sentence.text.plain for sentence in sentences)
    has_sides = _SIDE.search(words) or re.search(rf"\b(?:players?|sides?|attackers?|each {SIDES})\b", words)
    return sentences if has_sides and _IS_A_GAME.search(words) and len(sentences) <= _LONGEST_GAME else []


def sides_in(document: Document) -> list[str] | int | None:
    """Their names, or else how many there are, if the text tells."""
    words = " ".join(sentence.text.plain for sentence in document.sentences)
    if "attacker" in words and "defender" in words:
        return ["attacker", "defender"]
    named: dict[str, str] = {}
    for name in Counter(map("".join, _SIDE.findall(words))):
        # A side is spoken of more than once.
        if not _NO_SIDE.fullmatch(name) and re.findall(rf"\b{name.removesuffix('s')}", words)[1:]:
            named.setdefault(name.removesuffix("s"), name)
    if 2 <= len(named) <= len(COLOURS):
        return list(named.values())
    counts = [int(value_of(count)) for count in _PLAYERS.findall(words)]
    return next((count for count in counts if 2 <= count <= len(COLOURS)), 2 if "both players" in words else None)


def staged(document: Document, players: int | None, ground: Ground | None) -> Stage | None:
    if not (sentences := rule_sentences(document)):
        return None
    words = " ".join(sentence.text.plain for sentence in sentences)
    stage, sides = Stage(ground or ground_in(sentences) or "areas", words), sides_in(document)
    if isinstance(sides, list) and players in (None, len(sides)):
        stage.sides, stage.named_sides = [stage.name(side, "side") for side in sides], True
    else:
        stage.sides = [stage.name(c, "side") for c in COLOURS[: players or (sides if isinstance(sides, int) else 2)]]
    conditions = Conditions(stage)
    read_table(sentences, stage)
    armies = read_armies(sentences, stage)
    read_pieces(sentences, stage)
    read_length(sentences, stage)
    read_scoring(sentences, stage, conditions)
    outcomes = Outcomes(stage, conditions)
    outcomes.read(sentences)
    outcomes.read_rows([s for s in document.sentences if isinstance(s.block, Grid)])
    declare_pieces(sentences, stage)
    declare_models(sentences, stage, armies)
    declare_sequence(sentences, stage)
    declare_rolls(sentences, stage)
    declare_ending(sentences, stage)
    stage.host = host_lines(sentences, stage)
    return stage
