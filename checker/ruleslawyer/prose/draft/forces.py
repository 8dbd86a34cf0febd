"""The models that each side has, and the text's own words for them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.stage import MODELS, SIDES, N, Stage, singular
from ruleslawyer.prose.numbers import value_of

_ARMY = re.compile(
    rf"\b(?P<verb>has|have|gets?|takes?|brings?|fields?|musters?|deploys?|sets? up|places?|controls?|commands?"
    rf"|(?:starts?|begins?) with|consists? of) (?:an? [a-z]+ of )?(?P<most>up to |{N} ?(?:to|-) ?)?(?P<n>{N}|a single) "
    r"(?P<words>(?:(?!(?:in|on|at|of|to|and|within|each|along|anywhere|near|inside|that|who|with|plus)\b)"
    r"[a-z]+\b ?){1,2})"
)
_NO_MODEL = re.compile(
    r"\b(?:token|counter|marker|card|dice|die|point|tile|piece|objective|action|turn|round|wound|inch|feature|terrain)"
)
_LIVES = (
    r"\b{0}\w*(?: [a-z]+){{0,3}} (?:killed|slain|alive|standing|out of action|knocked out|moves?|fights?"
    r"|attacks?|shoots?|sees?|escap\w+|deploy\w*|(?:can|may) (?:carry|pick|run|spend))\b"
)
_STARTS_IN = re.compile(
    r"\b(?:deploys?|sets? up|starts?|begins?)\b.*\b(?:in|at|inside) the (?P<place>[a-z]{3,}(?: [a-z]+)?)\W*$"
)
_CAPACITY = re.compile(rf"\bcarry (?:only |up to |at most |no more than )?(?P<n>{N}|any number)")
_LARGEST_ARMY = 50
_USUAL_ARMY = 6


class Army(NamedTuple):
    size: int
    may_be_fewer: bool
    sentence: Sentence


def read_armies(sentences: Sequence[Sentence], stage: Stage) -> dict[str, Army]:
    """By side. It teaches the stage what the text calls a model."""
    armies: dict[str, Army] = {}
    text = " ".join(sentence.text.plain for sentence in sentences)
    for sentence in sentences:
        plain, start = sentence.text.plain, 0
        if re.search(r"\b(?:if|when|wins?|may|can)\b", plain):
            continue
        for match in _ARMY.finditer(plain):
            before, start = plain[start : match.start()], match.end()
            side = None if re.search(rf"\b(?:each|every|both) {SIDES}", before) else stage.side_in(before)
            noun, size = singular(match["words"].split()[-1]), 1 if match["n"] == "a single" else value_of(match["n"])
            is_deployed = re.match("field|muster|deploy|command|bring", match["verb"])
            is_model = is_deployed or re.search(MODELS, match["words"]) or re.search(_LIVES.format(noun), text)
            if not is_model or _NO_MODEL.search(match["words"]) or not 0 < size <= _LARGEST_ARMY:
                continue
            for owner in [side] if side else stage.sides * bool(re.search(rf"\b{SIDES}", before)):
                armies.setdefault(owner, Army(int(size), bool(match["most"]), sentence))
                if not re.fullmatch(MODELS, noun):
                    stage.model_words[noun] = side if stage.model_words.get(noun, side) == side else None
        side, at = stage.side_in(plain[:30]), _STARTS_IN.search(plain)
        if side and at and stage.ground == "areas" and (place := stage.known_place(at["place"].replace(" ", "_"))):
            stage.starts.setdefault(side, place)
    return armies


def declare_models(sentences: Sequence[Sentence], stage: Stage, armies: dict[str, Army]) -> None:
    """Comes after the outcomes, which may count more models than is usual, or single one out."""
    usual = max(_USUAL_ARMY, min(_LARGEST_ARMY, stage.most_models + 1))
    sizes = dict.fromkeys(stage.sides, (usual, str(usual)))
    for side, army in armies.items():
        is_shared = [*armies.values()].count(army) == len(stage.sides)
        name = stage.name("army size" if is_shared else f"{side} models", "const")
        if not is_shared or side == stage.sides[0]:
            stage.declare([f"const {name} = {army.size}"], army.sentence)
        extras = _extras(side, army, stage)
        sizes[side] = army.size + extras, f"({name} + {extras})" if extras else name
    stage.largest_force, largest = max(sizes.values())
    every = list(dict.fromkeys(size for _, size in sizes.values()))
    largest = f"(max({', '.join(every)}))" if every[1:] else largest
    is_open = not armies or any(army.may_be_fewer for army in armies.values())
    largest = f"({largest})" if is_open and largest.isidentifier() else largest
    has_limit = _declare_limit(sentences, stage)
    guess = "" if len(armies) == len(sizes) else f", and a side has up to {usual} unless the text says otherwise"
    lines = [
        f"# Assumed: a model has two actions{guess}.",
        *["# Assumed: a model carries one thing at a time."] * bool(stage.loads and not has_limit),
        f"pieces {'1..' * is_open}{largest} Model for each Player:",
        *["    base 1"] * (stage.ground == "inches"),
        "    actions: 2 each turn",
        *(f"    {character.field}: bool = false" for character in stage.characters.values()),
        *["    holds up to 1 Token"] * (not has_limit),
    ]
    if every[1:]:
        lines.append("setup forces:")
        for side, (_, size) in sizes.items():
            lines.append(f"    deploy {size} Model of {side} to {stage.place_type} by {side}")
            lines.append(f"    require may_deploy({side}, {stage.where('it')})")
    if armies or has_limit or stage.characters or usual != _USUAL_ARMY:
        stage.stand_ins["models"] = lines
    for noun, character in stage.characters.items():
        stage.stand_ins[character.field] = [
            f"# Assumed: the {noun} is one of the models of {character.side or 'each side'}, and acts like any other.",
            f"setup {stage.name(f'name {noun}', 'setup')} after forces:",
            *(
                line
                for side in ([character.side] if character.side else stage.sides)
                for name in [stage.name(f"{side} {noun}", "model")]
                for line in (f"    choose {name}: Model of {side} by {side}", f"    {name}.{character.field} = true")
            ),
        ]


def _declare_limit(sentences: Sequence[Sentence], stage: Stage) -> bool:
    """On what a model carries, if the text has one."""
    for sentence in sentences if stage.loads else ():
        if match := _CAPACITY.search(sentence.text.plain):
            most = "" if match["n"] == "any number" else f"up to {value_of(match['n'])} "
            stage.declare(["amend Model:", f"    holds {most}Token"], sentence)
            return True
    return False


def _extras(side: str, army: Army, stage: Stage) -> int:
    """Such as the envoy in "3 guards and the envoy"."""
    own = [noun for noun, character in stage.characters.items() if character.side in (side, None)]
    return sum(bool(re.search(rf"\b(?:and|plus) (?:the|an?|one) {noun}", army.sentence.text.plain)) for noun in own)
