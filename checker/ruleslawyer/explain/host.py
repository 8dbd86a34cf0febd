"""Telling the host game's faults from the scenario's."""

from dataclasses import replace

from ruleslawyer.core.declarations import written_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding
from ruleslawyer.sources import Span

_OF_THE_WHOLE_GAME = ("no-result", "endless", "stall", "no-time-limit", "cannot-win")


def with_host(finding: Finding, scenario: Scenario) -> Finding:
    """The cause lies wholly in the host if every place that the finding points at does, and the move that shows it."""
    hosted = {each.name: each for each in scenario.written if each.host and not each.amended}
    own = {written_name(each.name) for each in scenario.written if each.name not in hosted}
    places = [finding.span, *(label.span for label in finding.related)]
    last = [step.move for step in (finding.witness and finding.witness.trace) or ()][-1:]
    if finding.host or finding.code in _OF_THE_WHOLE_GAME or written_name(finding.subject) in own:
        return finding
    if finding.code in ("false-claim", "overloaded") and own.intersection(last):
        return finding
    if not all(any(_lies_in(place, each.extent) for each in hosted.values()) for place in places):
        return finding
    return replace(finding, host=True, message=f"{finding.message} The cause lies in the host game's rules.")


def _lies_in(inner: Span, outer: Span) -> bool:
    return inner.source.name == outer.source.name and outer.start <= inner.start <= inner.end <= outer.end
