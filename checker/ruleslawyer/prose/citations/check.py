"""Checks that keep rules and their text together, and the sentences behind each rule."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ruleslawyer.core.scenario import Scenario
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding, Label, Report
from ruleslawyer.prose.citations.cited import numbered_runs, quoted, runs_of
from ruleslawyer.prose.citations.drift import Fate
from ruleslawyer.prose.citations.mismatch import mismatches
from ruleslawyer.prose.citations.resolve import Tie, TiedText, resolve
from ruleslawyer.prose.citations.texts import Read
from ruleslawyer.prose.document import Sentence
from ruleslawyer.sources import Span, read_bytes
from ruleslawyer.syntax.tree import Outcome
from ruleslawyer.typecheck.load import has_text

_ABOUT_ENDING = ("no-result", "endless", "stall", "no-time-limit")
_OWN_CODES = ("broken-citation", "changed-source", "number-mismatch", "not-transcribed", "input")
_MOST_SENTENCES_SHOWN = 3


def check_citations(
    scenario: Scenario, sources: tuple[Path, ...] = (), *, as_written: bool = False, read: Read = read_bytes
) -> Report:
    if not has_text(scenario):
        return Report()
    ties = resolve(scenario, sources, read, as_written=as_written)
    findings = list(ties.problems)
    for text in ties.present:
        findings += text.broken_citations
        findings += _changes(text, scenario.files[0].name)
    findings += mismatches(ties)
    for texts in ties.by_document:
        findings += _untranscribed(texts)
    return Report(tuple(findings))


def with_cited_sentences(
    report: Report, scenario: Scenario, sources: tuple[Path, ...] = (), *, read: Read = read_bytes
) -> Report:
    """Each finding about a rule also points at the sentences that the rule cites."""
    if not has_text(scenario) or all(finding.code in _OWN_CODES for finding in report.findings):
        return report
    texts = resolve(scenario, sources, read).present
    ties = [tie for text in texts for tie in text.ties if tie.sentences and tie.citation.reason is None]
    findings = [f if f.code in _OWN_CODES else _with_sentences(f, ties) for f in report.findings]
    return replace(report, findings=tuple(findings))


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source.name == inner.source.name and outer.start <= inner.start < outer.end


def _with_sentences(finding: Finding, ties: list[Tie]) -> Finding:
    sentences: list[Sentence] = []
    for span in (finding.span, *(label.span for label in finding.related)):
        around = [tie for tie in ties if _holds(tie.citation.line.extent, span)]
        innermost = max((tie.citation.line.span.start for tie in around), default=0)
        chosen = [tie for tie in around if tie.citation.line.span.start == innermost] or [
            tie for tie in ties if tie.citation.top.span == span
        ]
        sentences += [sentence for tie in chosen for sentence in tie.sentences]
    if not sentences and finding.code in _ABOUT_ENDING:
        sentences = [s for tie in ties if isinstance(tie.citation.top.head, Outcome) for s in tie.sentences]
    shown = [sentence for sentence in dict.fromkeys(sentences) if not sentence.is_label][:_MOST_SENTENCES_SHOWN]
    quoted = (Label(sentence.span, "the text says this", is_quotation=True) for sentence in shown)
    return replace(finding, related=(*finding.related, *quoted))


def _changes(text: TiedText, file: str) -> Iterator[Finding]:
    citing: defaultdict[Fate, list[Tie]] = defaultdict(list)
    for tie in text.ties:
        for fate in tie.changes:
            citing[fate].append(tie)
    for fate, ties in sorted(citing.items(), key=lambda pair: pair[0].span.start):
        names = list(dict.fromkeys(f"`{tie.citation.rule}`" for tie in ties))
        rules = listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} other rules"])
        what = "This sentence was edited" if fate.sentence else "A sentence was removed"
        yield Finding(
            "changed-source",
            text.index.document.heading_at(fate.span),
            f"{what} since {rules} {'was' if len(names) == 1 else 'were'} confirmed against it.",
            fate.span,
            "" if fate.sentence else "it stood after this",
            tuple(dict.fromkeys(Label(tie.citation.line.span, "this rule cites it") for tie in ties)),
            mend=f"Bring the rules into line with the text, then run `ruleslawyer confirm {file}`.",
        )


def _untranscribed(texts: list[TiedText]) -> Iterator[Finding]:
    covered = {sentence.span.start for text in texts for tie in text.ties for sentence in tie.sentences}
    for section in texts[0].index.document.sections:
        left = [s for s in section.sentences if s.span.start not in covered and not s.is_label]
        if not left:
            continue
        runs, numbers = runs_of(left), numbered_runs(left)
        is_whole = len(left) == sum(not sentence.is_label for sentence in section.sentences)
        name = f'"{section.heading}"' if section.heading else "the text above the first heading"
        which = name if is_whole else f"sentence{'s' * (len(left) > 1)} {listed(numbers)} of {name}"
        spans = [Span(run[0].span.source, run[0].span.start, run[-1].span.end) for run in runs]
        skip = f'skip {quoted(section.heading)}{"" if is_whole else " " + numbers[0]}: "Story only."'
        yield Finding(
            "not-transcribed",
            section.heading,
            f"No rule cites {which}.",
            spans[0],
            related=tuple(Label(span, "") for span in spans[1:]),
            mend=f"Cite what states a rule, and say why the rest needs none, as in `{skip}`.",
        )
