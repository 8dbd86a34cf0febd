"""For a sentence that a draft cannot read, the kind of line that such sentences usually become."""

import re

from ruleslawyer.prose.draft.stage import MODELS

_START, _END = r"\bat the (?:start|beginning) of\b", r"\b(?:at the end of|after each)\b"
_BODY = "when CONDITION / WHAT HAPPENS"
_PATTERNS = [
    (re.compile(words), pattern)
    for words, pattern in (
        (
            r"^(?!.*\broll).*\b(?:wins?|winner|loses the|a draw|game ends)\b",
            "outcome NAME: / when CONDITION / win SIDE",
        ),
        (r"\bfirst turn\b|\b(?:go|goes|moves?) first", "def first_player = SIDE"),
        (rf"{_START} [a-z ]*round", f"rule NAME before round: / {_BODY}"),
        (_START, f"rule NAME before turn: / {_BODY}"),
        (rf"{_END}.*\b(?:each|every|any) {MODELS}", f"rule NAME(m: Model) after round: / {_BODY}"),
        (rf"{_END} [a-z' ]*turn", f"rule NAME after turn: / {_BODY}"),
        (_END, f"rule NAME after round: / {_BODY}"),
        (r"\b(?:out of action|is removed|killed)\b", "rule NAME(m: Model) before remove: / WHAT HAPPENS"),
        (r"\b(?:deploy|sets? up|places?\b|placed)", "setup NAME: / deploy PIECES to PLACE by SIDE / require CONDITION"),
        (r"\b(?:cannot|may not|can't|never|must not)\b", "amend ACTION: / when not CONDITION"),
        (r"\broll", "rule NAME after ACTION: / if scores(d6, NUMBER): / WHAT HAPPENS"),
        (r"\b(?:may|can)\b", "action NAME(m: Model of active): / when CONDITION / spend m.actions / WHAT HAPPENS"),
        (r"\b(?:if|when|whenever|once|until)\b", "rule NAME: / when CONDITION / WHAT HAPPENS"),
    )
]


def pattern_for(plain: str) -> list[str]:
    """Its lines. The words in capitals are for the writer to fill in."""
    pattern = next((pattern for words, pattern in _PATTERNS if words.search(plain)), "")
    lines, depth = [], 0
    for line in pattern.split(" / ") if pattern else ():
        lines.append("    " * depth + line)
        depth += line.endswith(":")
    return lines
