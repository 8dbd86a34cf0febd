"""Telling the host game's faults from the scenario's."""

from dataclasses import replace

from ruleslawyer.core.declarations import written_name
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding
from ruleslawyer.sources import Span


def with_host(finding: Finding, scenario: Scenario) -> Finding:
    """The cause lies wholly in the host if every place that the finding points at does."""
    hosted = [each for each in scenario.written if each.host]
    subject = next((each for each in scenario.written if each.name == written_name(finding.subject)), None)
    places = [finding.span, *(label.span for label in finding.related)]
    if (subject and not subject.host) or not all(any(_lies_in(x, each.extent) for each in hosted) for x in places):
        return finding
    return replace(finding, host=True, message=f"{finding.message} The cause lies in the host game's rules.")


def _lies_in(inner: Span, outer: Span) -> bool:
    return inner.source.name == outer.source.name and outer.start <= inner.start <= inner.end <= outer.end
