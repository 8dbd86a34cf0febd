"""What is asked of play, and what the rules' very form answers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from ruleslawyer.checks.probes import is_wanted, probe_of, probed_in_play
from ruleslawyer.checks.queries import premise
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core.reads import Reads, play_reads, walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.interpreter.questions import Goal, Query
from ruleslawyer.nodes import record

PREMISE = "?"
"""Ends the key of the probe for a claim's premise. No name holds it."""
ENDINGS = ("no-result", "two-results", "endless", "stall", "no-time-limit")
_NEW_FAULTS = ("tie", "blocked-choice", "overloaded", "blocked-setup")


@record
class Questions:
    needed: Reads
    probes: Mapping[str, Query]
    feared: tuple[Goal, ...]
    """One case of these is a finding. The subject `*` stands for all of a kind."""
    expected: tuple[Goal, ...]
    """No case of these is a finding."""
    impossible: frozenset[Goal]
    """Those of both that nothing in the rules could bring about."""


@lru_cache(4)
def questions_of(scenario: Scenario) -> Questions:
    probed = probed_in_play(scenario)
    needed = play_reads(scenario, probed)
    probes = {each.name: probe_of(each, needed.setups) for each in probed}
    possible = _possible_faults(needed)
    kinds = ["gap", "overlap", "invalid-value", "undecided", *(code for code in _NEW_FAULTS if code in possible)]
    kinds += ENDINGS if scenario.all(d.Outcome) else ()
    feared = [*((kind, "*") for kind in kinds), *(("probe", each.name) for each in probed if not is_wanted(each))]
    feared += [("probe-fault", "*")] * bool(probed)
    expected = [("happens", name) for name in dict.fromkeys(_happenings(scenario))]
    expected += [("probe", each.name) for each in probed if is_wanted(each)]
    for claim in probed:
        if isinstance(claim, d.Claim) and (condition := premise(claim.test)):
            probes[claim.name + PREMISE] = replace(probes[claim.name], value=condition)
            expected.append(("probe", claim.name + PREMISE))
    impossible = {(kind, "*") for kind in ("gap", "overlap", "undecided") if kind not in possible}
    impossible |= {("probe", watch.name) for watch in scenario.all(d.Watch) if _is_never_true(watch.test, scenario)}
    return Questions(needed, probes, tuple(feared), tuple(expected), frozenset(impossible))


def _happenings(scenario: Scenario) -> Iterator[str]:
    """The scenario's own moves, rules and outcomes."""
    own = {each.name for each in scenario.written if not each.host}
    for each in scenario.declarations:
        counts = isinstance(each, d.Outcome) or (isinstance(each, d.Move) and each.role in ("written", "rule"))
        if counts and d.written_name(each.name) in own:
            yield d.written_name(each.name)


def _possible_faults(needed: Reads) -> set[str]:
    declarations = [each for each in needed.scenario.declarations if each.name in needed.names]
    codes = {"gap", "overlap"} if needed.all(d.Table) else set()
    for node in walk(declarations):
        if isinstance(node, e.Fail) or (isinstance(node, e.Rank) and node.ties is None):
            codes.add(node.code if isinstance(node, e.Fail) else "tie")
    rules = [move for move in needed.scenario.all(d.Move) if move.kind == "rule"]
    plain = [rule for rule in rules if rule.role == "written"]
    if any(rule.role in ("open", "order") for rule in rules) or plain[1:] or any(rule.parameters for rule in plain):
        codes.add("undecided")
    return codes


def _is_never_true(test: e.Expr, scenario: Scenario) -> bool:
    return isinstance(test, e.Literal) and not test.value
