"""A finding as the question that a player would ask."""

from ruleslawyer.book.english import words as w
from ruleslawyer.book.english.declarations import answer
from ruleslawyer.book.english.grammar import voice_for
from ruleslawyer.book.english.values import wording
from ruleslawyer.book.english.written import core_of
from ruleslawyer.book.marks import typed
from ruleslawyer.core import declarations as d
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType
from ruleslawyer.english import listed
from ruleslawyer.explain.asking import question_for_players, with_question
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration


def question(finding: Finding, scenario: Scenario) -> str:
    if finding.code == "stall":
        players = scenario.players
        number = players.members.index(finding.subject) if isinstance(players, EnumType) else int(finding.subject)
        return f"Can {w.player(number, players)} keep the game going for ever?"
    return (
        typed(with_question(finding, core_of(scenario)).question)
        or f"Is “{w.words(finding.subject)}” meant as it stands?"
    )


def plain_question(finding: Finding, scenario: Scenario, is_quoted: bool) -> str:
    """To follow the sentence that it is about, if that `is_quoted`. A reading's question comes with its answers."""
    subject = scenario.by_name.get(finding.subject)
    if finding.code == "ambiguous" and isinstance(subject, d.Reading):
        voice = voice_for(Configuration(core_of(scenario)))
        answers = (f"“{answer(subject, n, voice).rstrip('.')}”" for n in range(len(subject.answers)))
        asked = wording(subject.notes.wording, voice).replace("\n", " ") or "How is this to be read?"
        return f"{asked} {listed(answers, 'or')}?"
    is_general = finding.code == "stall" or not is_quoted
    return question(finding, scenario) if is_general else typed(question_for_players(finding, core_of(scenario)))
