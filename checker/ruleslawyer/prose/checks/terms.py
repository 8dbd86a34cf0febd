"""One thing under two names: "loot counter" and "loot token", "Air Vent" and "Air-Vent"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ruleslawyer import clock
from ruleslawyer.findings import Finding, Label
from ruleslawyer.prose.document import Document
from ruleslawyer.prose.numbers import WORDS
from ruleslawyer.prose.text import Text, straightened, word_set

_SAME_THING = ("counter token marker chit", "area zone", "phase step", "test check", "table chart")
_KIND = {word: group for group in _SAME_THING for word in group.split()}
_SAME_QUALITY = {"starting": "deployment", "setup": "deployment"}
_PAIR = re.compile(rf"(?<![\w'-])(?=([a-z]{{3,}}) ({'|'.join(_KIND)})s?\b(?![-']))")
_NO_NAME = word_set(
    """the this that these those each every any all some other another same next last first second third previous
    following final his her its their your our and but for with from into onto per such than then new own more most many
    few both either neither which what whose are has have had was were can may must will should not also only extra
    additional single different separate entire whole large small larger smaller adjacent nearest enemy friendly place
    places remove removes take takes make makes use uses using move moves roll rolls current random above below
    relevant appropriate remaining successful failed through during before after about between without see"""
) | set(WORDS)
_TITLE = re.compile(
    r"(?<![\w-])(?!(?:The|Each|Every|Any|All|An|No|This|If|When) )[A-Z][a-z]+(?:[ -][A-Z][a-z]+){1,3}(?![\w-])"
)
_NAME = re.compile(r"(?<=\b[Tt]he )([A-Z][a-z]{4,20})\b(?![-'’])")
_SAME_SOUND = (("oar|our|ore", "or"), ("ee|ea", "ee"), ("ey", "ay"), ("ph", "f"), (r"(?<=r[dt])e$", ""), ("re$", "er"))


def _sound(word: str) -> str:
    """The same for Hoard and Horde, and for Armour and Armor."""
    for spellings, sound in _SAME_SOUND:
        word = re.sub(spellings, sound, word)
    return word


def drifting_terms(document: Document) -> Iterator[Finding]:
    names: defaultdict[object, dict[str, list[Text]]] = defaultdict(dict)
    for sentence in document.sentences:
        clock.tick()
        text = sentence.text
        if "[[" in text.written:
            continue  # a wiki's links hold the names of files
        for match in _PAIR.finditer(text.plain):
            if match[1] not in _NO_NAME:
                thing = _SAME_QUALITY.get(match[1], match[1]), _KIND[match[2]]
                names[thing].setdefault(f"{match[1]} {match[2]}", []).append(text[match.start() : match.end(2)])
        for match in _TITLE.finditer(straightened(text.written)):
            form = re.sub("(?<!s)s$", "", match[0].lower())
            words = [re.sub("(?<!s)s$", "", word) for word in re.split("[ -]", form)]
            if not _NO_NAME.intersection(words):
                order = frozenset(words) if len(words) > 2 else " ".join(words)
                names[order].setdefault(form, []).append(text.at(match))
        for match in _NAME.finditer(text.written):
            names[_sound(match[1].lower()), "sound"].setdefault(match[1], []).append(text.at(match, 1))
    for forms in names.values():
        usual, *others = sorted(forms.values(), key=lambda uses: -len(uses))
        for uses in others:
            message = f'"{uses[0].shown}" and "{usual[0].shown}" seem to be two names for one thing.'
            mend = "Keep one name or, if they are two things, make the names differ more."
            related = (Label(usual[0].span, "the other name"),)
            yield Finding("term-drift", "", message, uses[0].span, related=related, mend=mend)
