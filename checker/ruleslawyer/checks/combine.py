"""Making one report from the tasks' parts, so that one cause gives one finding."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import get_args

from ruleslawyer.checks.causes import with_causes
from ruleslawyer.checks.context import FAULT_CODES, GAME, Doubt, Part
from ruleslawyer.checks.tabletop.verdicts import with_play_concluded
from ruleslawyer.core.declarations import Assumption, Claim, Reading, Ruling, Setup
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.english import listed
from ruleslawyer.evidence.kinds import UnusedAccepts
from ruleslawyer.explain.findings import explain
from ruleslawyer.findings import Check, Consequence, Finding, Label, Report

_CITATION_CODES = ("broken-citation", "changed-source", "number-mismatch", "not-transcribed")
_ABSENCES = ("unreachable", "vacuous-claim", "harmless-reading", "impossible-setup", "cannot-win", "never-seen")
MAY_BE_WITHDRAWN = (*_ABSENCES, "false-claim")
"""Whether these are reported can depend on any other task."""
_VERDICTS_WORST_FIRST = ("failed", "inconclusive", "bounded", "sampled", "proved")


def combine(scenario: Scenario, parts: Sequence[Part], extra: Report | None = None) -> Report:
    """`extra` has the findings about citations, which rulings may accept too."""
    extra, parts = extra or Report(), with_play_concluded(scenario, parts)
    accepts = {(accept.code, accept.subject) for ruling in scenario.all(Ruling) for accept in ruling.accepts}
    kept = _with_one_finding_a_cause(scenario, parts, accepts)
    findings = [*_distinct(kept), *_inconclusive(scenario, [doubt for part in kept for doubt in part.doubts])]
    findings += extra.findings
    if not any(part.is_pinned for part in parts):
        findings += _unused_accepts(scenario, [*findings, *(finding for part in parts for finding in part.findings)])
    files = {source.name: at for at, source in enumerate(scenario.files)}
    findings.sort(key=lambda finding: (files.get(finding.file, len(files)), finding.file, finding.span.start))
    return Report(
        with_causes([finding for finding in findings if (finding.code, finding.subject) not in accepts], scenario),
        (*_worst_checks(kept), *extra.checks),
        (*(finding for finding in findings if (finding.code, finding.subject) in accepts), *extra.accepted),
        slow_paths=tuple(dict.fromkeys(path for part in parts for path in part.slow_paths)),
    )


def with_one_question_a_sentence(report: Report, scenario: Scenario) -> Report:
    """A loose word of one sentence may stand in several declarations. Its gravest finding stands for them all."""
    alike: defaultdict[object, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        reading = scenario.by_name.get(finding.subject) if finding.code == "ambiguous" else None
        sentences = tuple(label.span for label in finding.related if label.is_quotation)
        is_shared = isinstance(reading, Reading) and reading.word and sentences
        alike[(finding.subject.rpartition(".")[2], sentences) if is_shared else id(finding)].append(finding)
    return replace(report, findings=tuple(_as_one(findings) for findings in alike.values()))


def _as_one(findings: Sequence[Finding]) -> Finding:
    if not findings[1:]:
        return findings[0]
    first, *others = sorted(findings, key=lambda each: (each.is_slight, get_args(Consequence).index(each.consequence)))
    labels = (Label(other.span, "and here, for the same sentence") for other in others)
    return replace(first, related=(*labels, *first.related), also=tuple(other.subject for other in others))


def _with_one_finding_a_cause(scenario: Scenario, parts: Sequence[Part], accepts: set[tuple[str, str]]) -> list[Part]:
    """Leaves out what rests on an impossible setup or a vacuous assumption; if that is accepted, real cases stay.

    Where these or a fault cut cases off, it means little that something never happens.
    """
    hollow = {(f.code, f.subject) for part in parts for f in part.findings if _leaves_no_case(scenario, f)}
    kept = [part for part in parts if {key for key in hollow if key[1] in part.rests_on} <= accepts]
    faulty = [part for part in kept if any(finding.code in FAULT_CODES for finding in part.findings)]
    cut = {subject for _, subject in hollow}
    cut |= {part.owner for part in faulty if isinstance(scenario.by_name.get(part.owner), Setup)}
    play_meets_fault = any(part.play_meets_fault for part in kept)
    play_is_broken = any(part.owner == GAME and part not in kept for part in parts) or any(
        finding.code in FAULT_CODES and (finding.code, finding.subject) not in accepts
        for part in kept
        if part.play_meets_fault
        for finding in part.findings
    )

    def trusted(part: Part) -> Part:
        if part.rests_on & cut or (part.involves_play and play_meets_fault):
            return _without_absences(scenario, part, _ABSENCES)
        return _without_absences(scenario, part, ()) if play_is_broken else part

    return [trusted(part) for part in kept]


def _leaves_no_case(scenario: Scenario, finding: Finding) -> bool:
    is_assumption = isinstance(scenario.by_name.get(finding.subject), Assumption)
    return finding.code == "impossible-setup" or (finding.code == "vacuous-claim" and is_assumption)


def _without_absences(scenario: Scenario, part: Part, codes: Collection[str]) -> Part:
    """Without failed `possible` claims, and without these codes."""

    def is_absence(code: str, subject: str) -> bool:
        claim = scenario.by_name.get(subject)
        if code == "impossible-setup" and part.play:
            return False
        return code in codes or (code == "false-claim" and isinstance(claim, Claim) and claim.kind == "possible")

    return replace(
        part,
        findings=tuple(finding for finding in part.findings if not is_absence(finding.code, finding.subject)),
        checks=tuple(c for c in part.checks if c.verdict == "proved" or not is_absence(c.code, c.subject)),
        doubts=tuple(doubt for doubt in part.doubts if not is_absence(doubt.code, doubt.subject)),
    )


def _distinct(parts: Sequence[Part]) -> list[Finding]:
    """A declaration's own task names all its cases, so its finding is preferred."""
    chosen: dict[tuple[str, str], Finding] = {}
    for part in parts:
        for finding in part.findings:
            if part.owner == finding.subject or (finding.code, finding.subject) not in chosen:
                chosen[finding.code, finding.subject] = finding
    return list(chosen.values())


def _worst_checks(parts: Sequence[Part]) -> list[Check]:
    chosen: dict[tuple[str, str], Check] = {}
    for check in (check for part in parts for check in part.checks):
        key = check.code, check.subject
        chosen[key] = min(chosen.get(key, check), check, key=lambda each: _VERDICTS_WORST_FIRST.index(each.verdict))
    return list(chosen.values())


def _inconclusive(scenario: Scenario, doubts: Sequence[Doubt]) -> Iterator[Finding]:
    for subject in dict.fromkeys(doubt.subject for doubt in doubts):
        own = [doubt for doubt in doubts if doubt.subject == subject]
        questions = listed(dict.fromkeys(f"whether {doubt.question}" for doubt in own), "or")
        span = scenario.by_name[subject].span if subject in scenario.by_name else scenario.span
        yield Finding("inconclusive", subject, f"It is not known {questions}. {own[0].reason}", span)


def _unused_accepts(scenario: Scenario, findings: Sequence[Finding]) -> Iterator[Finding]:
    occurring = {(finding.code, finding.subject) for finding in findings}
    in_doubt = {subject for code, subject in occurring if code in ("inconclusive", "never-seen")}
    for ruling in scenario.all(Ruling):
        idle = [
            at
            for at, accept in enumerate(ruling.accepts)
            if (accept.code, accept.subject) not in occurring
            and accept.code not in _CITATION_CODES
            and not in_doubt & {accept.subject, "game"}
        ]
        if idle:
            yield explain(UnusedAccepts(ruling.name, tuple(idle)), scenario)
