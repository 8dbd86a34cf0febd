"""What an editor needs as one types: errors, rulings, and the ties between rules and sentences. Nothing is searched."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import field
from pathlib import Path

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core.declarations import Declaration, Ruling
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.nodes import record
from ruleslawyer.project.loading import holds_rules, load_scenario
from ruleslawyer.prose.citations.coverage import Coverage
from ruleslawyer.prose.citations.resolve import Tie, resolve
from ruleslawyer.service.texts import document
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.syntax.grammar import keywords

__all__ = [
    "Coverage",
    "Outline",
    "Scenario",
    "Symbol",
    "built_ins",
    "keywords",
    "outline",
    "rulings_of",
    "said_by",
    "wording_of",
]


@record
class Symbol:
    """A built-in, and what to say when it is pointed at."""

    name: str
    signature: str
    about: str


@record
class Outline:
    """Where there are `errors`, there is nothing else, so an editor keeps the last one that had none."""

    errors: Sequence[Finding] = ()
    scenario: Scenario | None = None
    """`None` also for a text that holds no rules."""
    texts: Sequence[Coverage] = field(default_factory=list)


def outline(workspace: Workspace, path: Path) -> Outline:
    """Of a rules file, with its rulings, or of a text."""
    settings = workspace.with_settings(as_written=False).settings
    try:
        if not holds_rules(path, settings):
            return Outline(texts=[Coverage(document(workspace, path))])
        scenario = load_scenario(path, settings)
        ties = resolve(scenario, settings.sources, settings.read)
    except Refusal as refusal:
        return Outline(refusal.findings)
    texts = []
    for shared in ties.by_document:
        citing: defaultdict[int, list[Tie]] = defaultdict(list)
        for tie in (tie for text in shared for tie in text.ties):
            for sentence in tie.sentences:
                citing[sentence.span.start].append(tie)
        texts.append(Coverage(shared[0].index.document, citing))
    return Outline((), scenario, texts)


def built_ins() -> list[Symbol]:
    symbols = []
    for name, each in BUILT_INS.items():
        if each.is_called:
            about = re.sub(r"\{\d*}", "…", each.wording.replace("{via}", ""))
            symbols.append(Symbol(name, f"{name}({', '.join(each.takes)})", about))
    return symbols


def wording_of(declaration: Declaration, scenario: Scenario) -> str:
    return wording_text(declaration.notes.wording, Configuration(scenario))


def rulings_of(scenario: Scenario) -> dict[Ruling, list[str]]:
    """Each with the subjects of findings that it speaks of: what it changes, drops, settles or accepts."""
    return {
        ruling: [
            *(each.name for each in scenario.written if ruling.name in each.rulings),
            *ruling.dropped,
            *(accept.subject for accept in ruling.accepts),
        ]
        for ruling in scenario.all(Ruling)
    }


def said_by(ruling: Ruling, scenario: Scenario) -> list[str]:
    """The sentences that it puts into the text."""
    return [wording_text(edit.wording, Configuration(scenario)) for edit in ruling.edits if edit.wording]
