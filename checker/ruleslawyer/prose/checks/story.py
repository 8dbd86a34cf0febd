"""Telling a rule from the story around it."""

import re

from ruleslawyer.prose.document import Section, Sentence

_STORY_HEADING = re.compile(
    r"(?:the )?(?:background|story|history|introduction|prologue|epilogue|lore|fluff|flavou?r|narrative|setting"
    r"|foreword|credits|acknowledge?ments|designer'?s'? notes?)(?: so far| text)?:?"
)
PIECES = (
    r"(?:models?|figures?|miniatures?|units?|counters?|tokens?|markers?|dice|terrain|cover|obstacles?|objectives?"
    r"|points|inches|turns|rounds|tiles?|hexes|squares|cards|fighters?|damage|wounds|pieces|distance)\b"
)
_OF_THE_GAME = re.compile(rf"\b(?:{PIECES}|(?:players?|table|board|edge|attacker|defender|deploy\w*|d\d+)\b)")
_COMMANDS = re.compile(
    r"\b(?:must|may|cannot|can|should|places?|placed|deploys?|deployed|sets? up|removes?|removed|rolls?|moves?|gains?"
    r"|scores?|takes?|suffers?|counts? as|scatter|put|loses?|gets?|requires?|receives?)\b"
)
_NARRATES = re.compile(r"\b(?:was|were|had|we|i|our|my|could|would|might|perhaps|once upon|ago)\b")


def is_story(section: Section) -> bool:
    return bool(section.title and _STORY_HEADING.fullmatch(section.title.text.plain))


def states_a_rule(sentence: Sentence) -> bool:
    plain = sentence.text.plain
    return bool(_COMMANDS.search(plain) and _OF_THE_GAME.search(plain)) and not _NARRATES.search(plain)
