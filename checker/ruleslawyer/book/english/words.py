"""Names and numbers as words."""

import re
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from ruleslawyer.book.english.spelling import spelt
from ruleslawyer.book.marks import capitalized, typed, unmarked
from ruleslawyer.core.types import EnumType, Type, Value
from ruleslawyer.english import spoken
from ruleslawyer.interpreter.values import number_text
from ruleslawyer.reports.figures import rounded

if TYPE_CHECKING:
    import inflect

_MOST_IN_WORDS = 10
_ORDINAL = re.compile("first|second|third|(four|fif|six|seven|eigh|nin|ten)th|last|next|earlier|later")
_QUALITY = re.compile(
    r"(on|in|at|off|out|under|within|behind|near|clear of|free of) .*|(\w+ )*(\w\w+[^e]ed|\w{3,}(able|ible))"
    r"|(stand|hid|mov|fight|wait|rest|burn|runn|carry|hold|miss|fly|sleep|flee|look)ing"
    r"|alive|dead|down|up|out|over|gone|present|ready|free|open|shut|safe|empty|full|lost|loose|left|held|seen|hit"
    r"|hidden|broken|taken|found|caught|done|active|aboard|away|awake|asleep|legal|silent|spent|won|clear|stuck"
)
_VERB = re.compile(r"(is|has|can|may|must|was) (.+)")
_DANGLING = re.compile(r" (by|to|from|on|with|at|in|of)$")
_SIDES = re.compile(
    r"red|blue|green|yellow|black|white|orange|purple|gr[ae]y|north|south|east|west|first|second|.*[^s]s"
)


def words(name: str) -> str:
    return " ".join(map(spelt, typed(spoken(re.sub(r"#\d+$", "", name))).split(" ")))


def title(name: str) -> str:
    return capitalized(words(name))


def type_words(name: str) -> str:
    """`FireTeam` is "fire team", and `HQ` stays as it is."""
    parts = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).split()
    return " ".join(part if part.isupper() and len(part) > 1 else spelt(part.lower()) for part in parts)


def is_quality(name: str) -> bool:
    """Whether the name reads well after "is", as `pinned` and `on_tank` do."""
    return bool(_QUALITY.fullmatch(words(name).lower()))


def is_plural(name: str) -> bool:
    return bool(
        re.fullmatch(r"\w+[^isu']s( (left|played|used|taken|lost|each|held|(on|in|of|per|to) .*))?", words(name))
    )


def needs_quotes(member: str) -> bool:
    """Whether it would run into the sentence around it, as "attacker acts" and "at tank" would."""
    return bool(re.fullmatch(r"(on|in|at|out|off|no|not|left) .+|.+ to .+|.+ \w+[^s]s", words(member).lower()))


def leading_verb(name: str) -> tuple[str, str] | None:
    """`may_leave` is "may" and "leave"."""
    match = _VERB.fullmatch(words(name))
    return (match[1], match[2]) if match and not _DANGLING.search(match[2]) else None


@cache
def _grammar() -> "inflect.engine":
    """Its import takes seconds, so it waits for the first word that needs it."""
    import inflect

    return inflect.engine()


def ordinal(number: int) -> str:
    return _grammar().ordinal(cardinal(number)) if number <= _MOST_IN_WORDS else f"number {number}"


def cardinal(number: int) -> str:
    return str(_grammar().number_to_words(str(number), zero="no")) if 0 <= number <= _MOST_IN_WORDS else str(number)


def is_ordinal(name: str) -> bool:
    return bool(_ORDINAL.fullmatch(name))


def a(noun: str) -> str:
    if noun.startswith("other "):
        return f"an{noun}"
    said = re.sub(r"^[0-9]{1,9}", lambda digits: f"{_grammar().number_to_words(digits[0])} ", unmarked(noun).strip())
    return f"{_grammar().a(said or 'blank').split()[0]} {noun}"


def plural(noun: str) -> str:
    """Initials and figures take a small s: "HQs", "D6s"."""
    return _grammar().plural_noun(noun) if noun[-1:].islower() and noun != "it" else f"{noun}s"


def player(value: int, players: Type | None) -> str:
    """Always singular, so that any verb fits: "the raider", "the red player", "player 2"."""
    if not isinstance(players, EnumType):
        return f"player {value}"
    name = words(players.members[value])
    if name.lower().startswith("player") or players.members[value][0].isupper():
        return name
    return f"the {name} player" if len(name) < 3 or _SIDES.fullmatch(name.lower()) else f"the {name}"


def first_sentence(text: str) -> str:
    """One of a word or two, such as "Search.", takes the next with it."""
    match = re.match(r"[^\n]{12,}?[.?!][”\"]?(?= [A-Z“\"]|$)|[^\n]*", text, re.MULTILINE)
    return match[0] if match else text


def inches(number: Value) -> str:
    return f"{number_text(number)} {'inch' if number == 1 else 'inches'}"


def decimal(number: Value) -> str:
    return rounded(Fraction(number))


def percent(chance: Fraction) -> str:
    """Only what is certain is 100%, and only what cannot happen is 0%."""
    if 0 < chance < Fraction(1, 1000):
        return "under 0.1%"
    if Fraction(999, 1000) < chance < 1:
        return "over 99.9%"
    return f"{float(chance * 100):.1f}".removesuffix(".0") + "%"


def chance_text(chance: Fraction) -> str:
    """With the fraction too, where that is short enough to mean something."""
    return f"{chance} ({percent(chance)})" if 1 < chance.denominator <= 216 else percent(chance)
