"""What every form of the report says at the end, and how much of a change it shows."""

from collections import Counter

from ruleslawyer.diff.changes import Change, Comparison
from ruleslawyer.english import capitalized, counted, listed

STALE = "The rule is as it was: does it still say what the text says?"
_MOST_CASES_SHOWN = 12
_MOST_CASES_PASSED_ON = 3
_MOST_HELPERS_TOLD = 3


def play_verdict(comparison: Comparison) -> str:
    """Nothing, where only prose was edited."""
    kinds = Counter(change.kind for change in comparison.changes)
    sure, unknown = kinds.total() - kinds["unknown"] - kinds["odds"], kinds["unknown"]
    if sure:
        return f"{counted(sure, 'change')} in play" + (f", and {unknown:,} more left open." if unknown else ".")
    if unknown:
        return "Could not tell whether play has changed."
    if any(compared.verdict == "sampled" for compared in comparison.compared):
        return "No change in play was found, but generated boards were only sampled."
    return "No change in play." if comparison.has_rules or not comparison.files else ""


def findings_verdict(comparison: Comparison) -> str:
    if any(finding.code == "input" for finding in comparison.new_findings):
        return "Not all of the input could be used."
    severities = Counter(finding.severity for finding in comparison.new_findings)
    new = [counted(severities[each], f"new {each}") for each in ("error", "warning", "note") if severities[each]]
    fixed = f"; {counted(len(comparison.fixed_findings), 'finding')} gone" if comparison.fixed_findings else ""
    doubt = ", but not all could be checked" if comparison.unchecked else ""
    return capitalized(f"{listed(new) if new else 'no new findings'}{doubt}{fixed}.")


def wording_verdict(comparison: Comparison) -> str:
    if not comparison.rewordings:
        return ""
    stale = len({rewording.subject for rewording in comparison.rewordings if rewording.kind == "stale"})
    behind = f", and {counted(stale, 'rule')} may be out of date" if stale else ""
    return f"{counted(len(comparison.rewordings), 'change')} of wording{behind}."


def verdict(comparison: Comparison) -> str:
    return " ".join(filter(None, (play_verdict(comparison), wording_verdict(comparison), findings_verdict(comparison))))


def notes(comparison: Comparison) -> list[str]:
    """The sentences that come before the verdict."""
    unchecked = [f"As before: {finding.message}" for finding in comparison.unchecked]
    return list(filter(None, (in_full(comparison)[1], *comparison.remarks, _sameness(comparison), *unchecked)))


def _sameness(comparison: Comparison) -> str:
    """Where something else differs, there are cases that only one version has, and the proof says nothing of those."""
    names = list(dict.fromkeys(f"`{each.subject}`" for each in comparison.compared if each.verdict == "same"))
    if len(names) > _MOST_CASES_SHOWN:
        names[_MOST_CASES_SHOWN - 1 :] = [f"{len(names) - _MOST_CASES_SHOWN + 1} more"]
    scope = " in every case that both versions have" if comparison.changes else ""
    return f"Proved to be as before{scope}: {listed(names)}." if names else ""


def in_full(comparison: Comparison) -> tuple[list[Change], str]:
    """The changes to tell in full, and a sentence on the others: many defs that only pass a change on."""
    passing = [change for change in comparison.changes if change.is_helper and change.because and change.witness]
    if len(passing) <= _MOST_HELPERS_TOLD:
        return list(comparison.changes), ""
    names = listed(dict.fromkeys(f"`{change.subject}`" for change in passing))
    others = [change for change in comparison.changes if change not in passing]
    return others, f"As a result these differ too: {names}. --format json has a case for each."


def other_cases(change: Change) -> list[str]:
    """Those that the message does not tell."""
    texts = list(dict.fromkeys(case.text for case in change.cases if case.text != change.message))
    most = _MOST_CASES_PASSED_ON if change.because else _MOST_CASES_SHOWN
    if len(texts) > most:
        least = "at least " * change.more_cases
        texts[most - 1 :] = [f"... and {least}{len(texts) - most + 1:,} more cases."]
    return texts


def cause(change: Change) -> str:
    names = listed(f"`{name}`" for name in change.because)
    uses = f"It uses {names}, which {'was' if len(change.because) == 1 else 'were'} edited. " if change.because else ""
    return (uses + "This game comes about only through another of the changes." * change.is_beyond).strip()


def story(change: Change) -> tuple[str, ...]:
    return change.witness.story if change.witness and change.is_staged else ()
