"""Each finding as a question that a player could ask."""

import re
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType
from ruleslawyer.english import spoken
from ruleslawyer.evidence import kinds as k
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text

_QUESTIONS = {
    "gap": "What if no row of the {} table applies?",
    "overlap": "Which row counts if two rows of the {} table apply?",
    "unreachable": "Can “{}” ever come up?",
    "invalid-value": "What if “{}” cannot be worked out?",
    "impossible-setup": "What if “{}” cannot be set up?",
    "blocked-setup": "What if earlier choices leave no legal way to set up “{}”?",
    "blocked-choice": "What if there is nothing to choose in “{}”?",
    "undecided": "Who decides, when “{}” can go more than one way?",
    "no-route": "What if “{}” has no way through?",
    "no-result": "Who wins if the game ends by “{}”?",
    "two-results": "Who wins if “{}” comes together with another ending?",
    "endless": "What if the game can no longer end?",
    "stall": "What stops {} from keeping the game going for ever?",
    "no-time-limit": "Is there a limit to the length of the game?",
    "ambiguous": "How is “{}” to be read?",
    "tie": "How is a tie broken in “{}”?",
    "overloaded": "What if a {} is given more than it can hold?",
    "left-behind": "What happens to a {} when its carrier is removed?",
    "cannot-win": "How does {} win?",
}
_OF_THE_WHOLE_GAME = {
    "no-result": "Who wins if play stops and no outcome applies?",
    "undecided": "Who chooses, where the sequence of play does not say?",
    "tie": "How is a tie broken in the sequence of play?",
    "blocked-choice": "What if the sequence of play calls for a choice, and there is none?",
}
_OF_A_SENTENCE = {
    "gap": "What if no entry applies?",
    "overlap": "What if two entries apply?",
    "unreachable": "Can this ever come up?",
    "invalid-value": "What if this cannot be done as it is written?",
    "impossible-setup": "What if this cannot be done?",
    "blocked-setup": "What if earlier choices leave no legal way to do this?",
    "blocked-choice": "What if there is nothing to choose?",
    "undecided": "Who decides, where this can go more than one way?",
    "no-route": "What if there is no way through?",
    "no-result": "Who wins if the game ends in any other way?",
    "two-results": "Who wins if two results apply at once?",
    "endless": "What if the game can no longer end?",
    "stall": "Can a player keep the game going for ever?",
    "no-time-limit": "Is there a limit to the length of the game?",
    "tie": "What if there is a tie?",
    "overloaded": "What if there is more than can be carried?",
    "left-behind": "What happens to a load when its carrier is removed?",
    "false-claim": "What if this is not so?",
}


def with_question(finding: Finding, scenario: Scenario) -> Finding:
    """What concerns only the writer, such as a citation or a limit of the checker, is no question."""
    return replace(finding, question=finding.question or _question(finding, scenario))


def question_for_players(finding: Finding, scenario: Scenario) -> str:
    """To stand beside the sentence that it is about. It has no name from the model."""
    subject, roll = scenario.by_name.get(finding.subject), finding.witness and finding.witness.values.get("roll")
    if finding.code == "ambiguous" and subject:
        words = " ".join(wording_text(subject.notes.wording, Configuration(scenario)).split())
        return words if words.endswith("?") else "How is this to be read?"
    if finding.code in ("gap", "overlap") and isinstance(roll, int):
        return f"What does a roll of {roll} give?"
    if finding.code == "undecided" and finding.question.startswith(("Who goes first", "What happens first")):
        return f"{' '.join(finding.question.split()[:2])} first?"
    return _OF_A_SENTENCE.get(finding.code, "Is this meant as it stands?")


def _question(finding: Finding, scenario: Scenario) -> str:
    code, subject = finding.code, scenario.by_name.get(finding.subject)
    name, values = spoken(finding.subject), finding.witness.values if finding.witness else {}
    words = " ".join(wording_text(subject.notes.wording, Configuration(scenario)).split()) if subject else ""
    if code == "ambiguous" and words.endswith("?"):
        owner, dot, _ = finding.subject.rpartition(".")
        return f"In “{spoken(owner)}”: {words}" if dot else words
    if code == "false-claim" and isinstance(subject, d.Claim):
        if words:
            return f"“{words}” {'Can that happen?' if subject.kind == 'possible' else 'What if that is not so?'}"
        asked = {"possible": "Can “{}” ever happen?", "never": "What if “{}” does happen?"}
        return asked.get(subject.kind, "What if “{}” does not hold?").format(name)
    if isinstance(subject, d.Table):
        name = name.removesuffix(" table")
        if code in ("gap", "overlap") and subject.subject and subject.subject.rolls and "roll" in values:
            return f"What does a roll of {values['roll']} give on the {name} table?"
        if code == "unreachable":
            return f"Can every row of the {name} table come up?"
    if code == "undecided" and re.match(r"each player|phase |deploy .*taking turns", finding.span.text):
        return "Who goes first?" if finding.subject == "play" else f"Who goes first in “{name}”?"
    if finding.subject in ("game", "play") and code in _OF_THE_WHOLE_GAME:
        return _OF_THE_WHOLE_GAME[code]
    if code == "two-results" and not finding.related:
        return f"Who wins if several players meet “{name}” at once?"
    if isinstance(finding.evidence, k.Undecided) and finding.span.text.startswith("rule "):
        return f"What happens first, when “{name}” and something else are both due?"
    if code in ("stall", "cannot-win") and not isinstance(scenario.players, EnumType):
        name = f"player {name}"
    question = _QUESTIONS.get(code, "")
    if code in ("overloaded", "left-behind"):
        name = name.lower()
        question = question.replace(" a {}", " an {}") if name[:1] in "aeio" or name.startswith("ur") else question
    return question.format(name.replace(".", ": "))
