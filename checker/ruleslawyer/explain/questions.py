"""The questions that are asked of play, as they follow the word "whether"."""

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
    "ambiguous": "the meaning of `{}` matters",
}


def question_of(code: str, subject: str) -> str:
    return _QUESTIONS.get(code, f"`{{}}` has the fault {code}").format(subject)
