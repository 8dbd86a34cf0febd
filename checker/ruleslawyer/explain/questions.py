"""The questions that are asked of play, as they follow the word "whether"."""

from collections.abc import Sequence

from ruleslawyer.english import counted, listed
from ruleslawyer.findings import Check

TOO_LARGE = "The game is too large to search whole. --max-states raises the limit."
_QUESTIONS = {
    "gap": "play always finds a row in its tables",
    "overlap": "play meets rows that disagree",
    "invalid-value": "every value in play stays within its limits",
    "no-result": "play can stop with no result",
    "two-results": "two results can hold at once",
    "undecided": "the order of rules that apply at once matters",
    "endless": "the game can always end",
    "stall": "a player can keep the game going for ever",
    "no-time-limit": "the game has a time limit",
    "tie": "a tie can be left unbroken",
    "blocked-choice": "a choice can have no legal value",
    "blocked-setup": "a setup can come to a dead end",
    "overloaded": "a piece can be made to hold too much",
    "left-behind": "a `{}` can be left in a piece that is removed",
    "no-route": "`{}` always has a way",
    "cannot-win": "{} can win",
    "unreachable": "`{}` can happen",
    "false-claim": "`{}` holds",
    "vacuous-claim": "`{}` ever applies",
}

_TOPICS = {
    "undecided": "the order of rules",
    **dict.fromkeys(("no-result", "two-results"), "the results"),
    **dict.fromkeys(("endless", "stall", "no-time-limit"), "whether play ends"),
    "cannot-win": "who can win",
    "blocked-setup": "dead ends in the setups",
    "no-route": "the routes",
}
_COUNTED = {"false-claim": "claim", "vacuous-claim": "claim", "ambiguous": "loose word", "unreachable": "unseen rule"}
_MOST_NAMED = 2


def topics_of(checks: Sequence[Check]) -> str:
    """Such as "faults in play, the claim `safe` and 12 loose words"."""
    topics = dict.fromkeys(_TOPICS.get(check.code, "faults in play") for check in checks if check.code not in _COUNTED)
    for noun in dict.fromkeys(_COUNTED.values()):
        names = list(dict.fromkeys(f"`{check.subject}`" for check in checks if _COUNTED.get(check.code) == noun))
        if names:
            named = f"the {noun}{'s' * (len(names) > 1)} {listed(names)}"
            topics[counted(len(names), noun) if len(names) > _MOST_NAMED else named] = None
    return listed(topics)


def question_of(code: str, subject: str) -> str:
    return _QUESTIONS.get(code, f"`{{}}` has the fault {code}").format(subject)
