"""Changes to what players read: the wording of the rules, and the sentences of the text that they cite."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import PurePath

from ruleslawyer.core import declarations as d
from ruleslawyer.core.notes import Wording
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Line
from ruleslawyer.diff.changes import Rewording
from ruleslawyer.diff.fixtures import noun, subject_of
from ruleslawyer.diff.written import edited_names, uses, written
from ruleslawyer.english import capitalized
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.project.settings import Settings
from ruleslawyer.sources import Span


def rewordings(scenarios: Both[Scenario], names: Mapping[str, str]) -> Iterator[Rewording]:
    """Of what both versions have. `names` are the new ones of what was renamed."""
    old, new = each(_worded, scenarios)
    old = {names.get(name, name): own for name, own in old.items()}
    for name, (what, span, after) in new.items():
        if name in old and (before := old[name][2]) != after:
            yield from _rewording(subject_of(name), capitalized(what), span, Both(before, after))


def _rewording(subject: str, what: str, span: Span, texts: Both[list[str]]) -> Iterator[Rewording]:
    """Only the sentences that have come or gone are told."""
    gone, come = (" ".join(text for text in own if text not in other) for own, other in (texts, texts[::-1]))
    if gone and come:
        yield Rewording(subject, f"{what} now says “{come}” instead of “{gone}”", span, gone, come)
    elif gone or come:
        yield Rewording(subject, f"{what} {'now' if come else 'no longer'} says “{come or gone}”", span, gone, come)


def _worded(scenario: Scenario) -> dict[str, tuple[str, Span, list[str]]]:
    """By subject: what it is, where, and all that it says."""
    # With no `scenario` line, the title is the file's name.
    title = [scenario.title] if scenario.title != PurePath(scenario.span.source.name).stem else []
    found = {"game": ("the scenario", scenario.span, [*title, *_texts(scenario.notes.wording)])}
    for section in scenario.sections:
        found[f"section {section.heading}"] = (
            f"the section “{section.heading}”",
            section.span,
            _texts(section.notes.wording),
        )
    for term in scenario.terms:
        found[f"term {term.word}"] = f"the term “{term.word}”", term.span, _texts(term.notes.wording, term.meaning)
    for name, rule in written(scenario).items():
        lines = (node.notes.wording for node in walk(rule) if isinstance(node, Line))
        edits = (edit.wording for edit in getattr(rule, "edits", ()))
        if not (isinstance(rule, d.Reading) and rule.word):
            texts = _texts(rule.notes.wording, *getattr(rule, "answers", ()), *lines, *edits)
            found[name] = noun(rule), rule.span, texts
    return found


def _texts(*wordings: Wording | None) -> list[str]:
    """A constant between braces stands as it was typed: a change to its value is one in play."""
    joined = ("".join(p if isinstance(p, str) else f"{{{p.span.text}}}" for p in own.parts) for own in wordings if own)
    return [" ".join(text.split()) for text in joined]


def cited_changes(scenarios: Both[Scenario], settings: Both[Settings], names: Mapping[str, str]) -> Iterator[Rewording]:
    """Where the same citation now names other words. A rule that is as it was may then be out of date."""
    unedited = _unedited(scenarios, names)
    old, new = each(_cited, scenarios, settings)
    old = {(names.get(rule, rule), place): own for (rule, place), own in old.items()}
    for (rule, place), (span, after) in new.items():
        if (rule, place) in old and (before := old[rule, place][1]) != after:
            for told in _rewording(rule, f"The text that `{rule}` cites", span, Both(before, after)):
                yield replace(told, kind="stale" if rule in unedited else "source")


def _unedited(scenarios: Both[Scenario], names: Mapping[str, str]) -> set[str]:
    """A rule that uses an edited one, such as a constant, has been seen to as well."""
    edited = edited_names(scenarios, names)
    new = scenarios.new
    return {name for name in written(new) if not edited & {name, *uses(name, new)}}


def _cited(scenario: Scenario, settings: Settings) -> dict[tuple[str, str], tuple[Span, list[str]]]:
    """By the rule and the citation as it is typed."""
    from ruleslawyer.prose.citations.cited import Above
    from ruleslawyer.prose.citations.resolve import resolve

    found: dict[tuple[str, str], tuple[Span, list[str]]] = {}
    for text in resolve(scenario, settings.sources, settings.read, as_written=settings.as_written).texts:
        for tie in text.ties if text.document else ():
            if (citation := tie.citation).reason is None:
                key = citation.rule, "" if isinstance(citation.place, Above) else citation.place.span.text
                found.setdefault(key, (citation.top.span, [" ".join(s.text.shown.split()) for s in tie.sentences]))
    return found
