"""Rules that do not say what happens on a tie."""

import re
from collections.abc import Iterator, Sequence

from ruleslawyer.findings import Finding
from ruleslawyer.prose.checks.story import in_their_settings, is_said, is_said_once_for_all
from ruleslawyer.prose.document import Document, Sentence

_BEST = r"(?:highest|lowest|higher|lower|(?<!at )most|fewest|(?<!at )least|best|greatest|largest|closest|more|fewer)"
_PRIZE = (
    r"(?:wins?|loses?|(?:goes|go|acts?|moves?|deploys?|sets? up|plays?|strikes?) (?:first|last|second)|chooses?|picks?"
    r"|decides?|starts|begins|controls|(?:takes?|has|gets?|gains?) (?:the )?(?:first|initiative|priority|control)"
    r"|(?:is|becomes|will be) (?:the|declared) (?:winner|victor\w*|attacker|defender|first|loser|leader)"
    r"|is victorious)\b"
)
_RIVAL = r"(?:players?|sides?|teams?|gangs?|warbands?|arm(?:y|ies)|forces?|models?|units?|fighters?|characters?|one)"
_CONTESTS = re.compile(
    rf"\b(?:who(?:ever)?|whichever|{_RIVAL} (?:with|who|that|whose|[a-z]+ing))\b[^.;]{{0,50}}?\b(?P<a>{_BEST})\b"
    rf"(?! than \d)(?<!or more)(?<!or fewer)(?<!or higher)(?<!or lower)[^.;]{{0,70}}?\b{_PRIZE}"
    rf"|\b(?P<b>highest|lowest|(?:the|^) ?(?:higher|lower)|high(?= roll)|^most)\b(?: [a-z]+){{0,3}},? {_PRIZE}"
    rf"|\b(?:winner|victory|won|first turn|initiative) (?:is|goes to|by)\b[^.;]{{0,50}}?\b(?P<c>{_BEST})\b(?! than \d)"
    r"|\b(?:act|activates?|go|move|play|turns)\b[^.;]{0,40}\b(?P<d>highest) (?:[a-z]+ )?(?:to (?:the )?lowest|first)"
)
_HAS_BEST = re.compile(r"high|low|most|few|least|best|greatest|largest|closest|more")
_TIES = re.compile(
    r"\b(?:tie[sd]?|tie-?break\w*|(?:a|any|all|on|of) draws?|draws are|drawn(?! from)|equal(?:ly)?(?! to)|stalemate"
    r"|(?:the )?same (?:score|number|total|result|roll|amount|value)|(?:are|is) (?:level|the same|even)|roll-? ?off)\b"
)
_TIES_ALWAYS = re.compile(r"\b(?:(?:all|always|any) (?:re-?roll )?ties|ties (?:are|always|go)|whenever[^.]{0,60}\btie)")
_FACES = re.compile(r"\b(?:on an? \d|\d-\d|odds?|evens?)\b")
_ON_A_TIE = re.compile(r"\b(?:ties?|tied|tie-?break\w*|a draw)\b")
_BREAKS = re.compile(
    r"\b(?:most|fewest|highest|lowest|least|more|fewer|higher|lower|largest|greatest|longest)\b(?! recent)"
)
_SETTLES = re.compile(
    r"\b(?:still|again|further|also|then|otherwise|remains?|persists?|second(?:ary)? tie\w*|shared?s?|jointly|both|all"
    r"|re-?roll\w*|random\w*|order|clockwise|closest|youngest|oldest|first|last|earli\w+|later|recent\w*|a draw|drawn"
    r"|numbered|rank\w*|suit|track|initiative|priority|no ?(?:one|body))\b"
)
_ROLLS_OFF = re.compile(
    r"\broll(?:s|ing)? (?:an? |one |two )?(?:\d?d\d+|die|dice) to (?:see|decide|determine) (?:who|which (?:player"
    r"|side))"
    r" (?:goes|moves|plays|deploys|sets up|starts)\b"
)
_WINS = re.compile(r"\b(?:wins?|winner|victor\w*|won)\b")
_ABOUT_PEOPLE = re.compile(r"\b(?:most recent|most \w+(?:ed|ful|ive)\b|best \w+ions)")


def missing_ties(document: Document) -> Iterator[Finding]:
    settings = list(in_their_settings(document))
    yield from (finding for sentence, near in settings for finding in _tie_break(sentence, near))
    if is_said_once_for_all(document, _TIES_ALWAYS, "ties", "tiebreak", "tie-break", "draws"):
        return
    # A rulebook says who wins in its overview, and again at its end, where it also settles a tie.
    victory_told = any(
        (_is_victory(sentence) and is_said(_TIES, sentence, near)) or _settles_victory(sentence)
        for sentence, near in settings
    )
    for sentence, near in settings:
        plain = sentence.text.plain
        if _HAS_BEST.search(plain) and (match := _CONTESTS.search(plain)):
            is_victory = _is_victory(sentence)
            if not (is_said(_TIES, sentence, near) or _ABOUT_PEOPLE.search(plain) or (is_victory and victory_told)):
                victory_told |= is_victory
                word = match[match.lastgroup or 0].split()[-1]
                yield _finding(f'"{word.capitalize()}" decides here, and nothing says what happens on a tie.', sentence)
        elif _ROLLS_OFF.search(plain) and not any(is_said(said, sentence, near) for said in (_TIES, _HAS_BEST, _FACES)):
            yield _finding("A roll decides here, and nothing says which roll wins or what happens on a tie.", sentence)


def _finding(
    message: str, sentence: Sentence, mend: str = "Say who wins a tie, or that it is rolled again."
) -> Finding:
    return Finding("missing-tie", "", message, sentence.span, mend=mend)


def _is_victory(sentence: Sentence) -> bool:
    plain = sentence.text.plain
    return bool(_WINS.search(plain) and _HAS_BEST.search(plain)) and not re.search(r"\broll|\btrick|\bbid", plain)


def _settles_victory(sentence: Sentence) -> bool:
    plain = sentence.text.plain
    return bool(_ON_A_TIE.search(plain) and (_WINS.search(plain) or "break" in plain))


def _tie_break(sentence: Sentence, near: Sequence[Sentence]) -> Iterator[Finding]:
    """The last of the rules for a tie compares another number."""
    plain = sentence.text.plain
    tie = _ON_A_TIE.search(plain) if "tie" in plain or "draw" in plain else None
    if not tie or not _WINS.search(plain, tie.end()) or _SETTLES.search(plain, tie.end()):
        return
    compared = list(_BREAKS.finditer(plain, tie.end()))
    later = near[near.index(sentence) + 1 :][:3]
    if compared and not any(
        _TIES.search(s.text.plain) or re.search(r"\b(?:still|share|if that)", s.text.plain) for s in later
    ):
        message = f'"{compared[-1][0].capitalize()}" breaks a tie here, and can itself be tied.'
        yield _finding(message, sentence, "Say what happens then, such as that the win is shared.")
