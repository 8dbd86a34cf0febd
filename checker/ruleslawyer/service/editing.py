"""What an editor needs as one types: errors, names, and the ties between rules and sentences. Nothing is searched."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core.declarations import Declaration, Setup
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Target
from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.project.loading import holds_rules, load_scenario
from ruleslawyer.prose.citations.coverage import Coverage
from ruleslawyer.prose.citations.resolve import Tie, resolve
from ruleslawyer.service.texts import document
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.sources import Span
from ruleslawyer.syntax.grammar import keywords

__all__ = ["Coverage", "Outline", "Symbol", "built_ins", "keywords", "outline", "wording_of"]


@dataclass(frozen=True)
class Symbol:
    """A name to complete, and what to say when it is pointed at."""

    name: str
    signature: str
    """The first line of its declaration."""
    about: str = ""
    """Its wording, or else the sentences that it cites."""
    span: Span | None = None
    """A built-in has none."""


@dataclass(frozen=True)
class Outline:
    """Where there are `errors`, there is nothing else, so an editor keeps the last one that had none."""

    errors: Sequence[Finding] = ()
    scenario: Scenario | None = None
    """`None` also for a text that holds no rules."""
    symbols: Sequence[Symbol] = ()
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
    texts, every = [], list[Tie]()
    for shared in ties.by_document:
        citing: defaultdict[int, list[Tie]] = defaultdict(list)
        for tie in (tie for text in shared for tie in text.ties):
            every.append(tie)
            for sentence in tie.sentences:
                citing[sentence.span.start].append(tie)
        texts.append(Coverage(shared[0].index.document, citing))
    return Outline((), scenario, list(_symbols(scenario, every)), texts)


def built_ins() -> list[Symbol]:
    symbols = []
    for name, each in BUILT_INS.items():
        if each.is_called:
            about = re.sub(r"\{\d*}", "…", each.wording.replace("{via}", ""))
            symbols.append(Symbol(name, f"{name}({', '.join(each.takes)})", about))
    return symbols


def wording_of(declaration: Declaration, scenario: Scenario) -> str:
    return wording_text(declaration.notes.wording, Configuration(scenario))


def _symbols(scenario: Scenario, ties: Sequence[Tie]) -> Iterator[Symbol]:
    cited: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for tie in (tie for tie in ties if tie.citation.reason is None):
        cited[tie.citation.rule].update(dict.fromkeys(sentence.text.shown for sentence in tie.sentences))
    seen = set()
    for each in scenario.written:
        signature, about = " ".join(each.span.text.split()), wording_of(each, scenario) or " ".join(cited[each.name])
        members = getattr(getattr(each, "type", None), "members", ())
        chosen = [node.name for node in walk(each) if isinstance(node, Target)] if isinstance(each, Setup) else []
        for name in (each.name, *chosen, *(member for member in members if member in each.span.text)):
            if name.isidentifier() and name not in seen:
                seen.add(name)
                yield Symbol(name, signature, about, each.span)
