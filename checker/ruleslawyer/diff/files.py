"""Comparing two versions of some files: the changes in play, and the findings that have come and gone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.core.declarations import Ruling
from ruleslawyer.diff.changes import Change, Comparison
from ruleslawyer.diff.matching import unmatched
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.findings import REFUSALS, Finding, Refusal, Report
from ruleslawyer.project import jobs
from ruleslawyer.project.loading import holds_rules, load_scenario, pins_for
from ruleslawyer.project.run import CheckedFile, distinct, finish_files, judged, open_files, unused_options
from ruleslawyer.project.selection import is_selected
from ruleslawyer.project.settings import Settings
from ruleslawyer.project.workers import Job, Unfinished, Workers
from ruleslawyer.sources import Span


def compare_files(
    pairs: Sequence[Both[Path | None]],
    settings: Both[Settings],
    progress: Callable[[str], None] | None = None,
    *,
    named: Sequence[Path] = (),
    old_must_load: bool = True,
) -> Comparison:
    """Unless the `old_must_load`, an edit may mend a file that could not be used. Raises `Refusal`."""
    with Workers(settings.new.jobs, settings.new.timeout, progress) as workers:
        olds = _opened([pair.old for pair in pairs], settings.old, workers)
        news = _opened([pair.new for pair in pairs], settings.new, workers)
        if problems := unused_options([*news.values(), *olds.values()], settings.new):
            raise Refusal(problems)
        files = [Both(olds.get(pair.old), news.get(pair.new)) for pair in pairs]
        moved = [pair for pair in files if _is_only_moved(pair, settings, workers)]
        edited = [pair for pair in files if pair not in moved and not _is_untouched(pair, settings, workers)]
        comparisons = _comparisons(edited, settings, workers)
        finish_files([pair.new for pair in edited if pair.new], settings.new, workers)
        finish_files([pair.old for pair in edited if pair.old], settings.old, workers)
    old_reports, new_reports = (dict(zip(side, judged([*side.values()], named), strict=True)) for side in (olds, news))
    total = [_comparison(pair, jobs.Done(Comparison(), ()), set(), settings) for pair in moved]
    for pair, comparison in zip(edited, comparisons, strict=True):
        old = old_reports[pair.old.path].findings if pair.old else ()
        new = new_reports[pair.new.path].findings if pair.new else ()
        refused = tuple(finding for finding in old if finding.code in REFUSALS) if old_must_load else ()
        fixed, found = unmatched(Both(old, new), comparison)
        unchecked = tuple(finding for finding in new if finding.code == "inconclusive" and finding not in found)
        fixed = () if refused else fixed
        total.append(replace(comparison, new_findings=refused + found, fixed_findings=fixed, unchecked=unchecked))
    return _merged(total, settings.new)


def _opened(paths: Sequence[Path | None], settings: Settings, workers: Workers) -> dict[Path | None, CheckedFile]:
    return {file.path: file for file in open_files([path for path in paths if path], settings, workers)}


def _is_untouched(pair: Both[CheckedFile | None], settings: Both[Settings], workers: Workers) -> bool:
    """Whether all that its check would read is the same, byte for byte. Then it need not be checked."""
    old, new = pair
    if old is None or new is None or old.path != new.path or old.report.findings or new.report.findings:
        return False
    if new.opened and new.opened.cites:
        new.result_of(workers.run([new.job(jobs.check_sources, new.opened, settings=settings.new)])[0])
    contents = ([own.content_of(path) for own in settings] for path in (new.path, *new.consulted - {new.path}))
    return settings.new.content_of(new.path) is not None and all(before == after for before, after in contents)


def _is_only_moved(pair: Both[CheckedFile | None], settings: Both[Settings], workers: Workers) -> bool:
    """Whether it has a new name since a revision, but reads the same texts."""
    old, new = pair
    if not (old and new) or old.path == new.path or settings.old.read == settings.new.read:
        return False
    if old.report.findings or new.report.findings or old.path.suffix != new.path.suffix:
        return False
    if (old.opened and old.opened.digest) != (new.opened and new.opened.digest):
        return False
    texts = []
    for file, own in (old, settings.old), (new, settings.new):
        if file.opened and file.opened.cites:
            file.result_of(workers.run([file.job(jobs.check_sources, file.opened, settings=own)])[0])
        texts.append({own.content_of(path) for path in (file.path, *file.consulted)})
    return texts[0] == texts[1]


def _compare(old_path: Path, old_settings: Settings, path: Path, settings: Settings) -> Comparison:
    from ruleslawyer.diff.remarks import overruled
    from ruleslawyer.diff.scenarios import compare_scenarios
    from ruleslawyer.diff.wording import cited_changes
    from ruleslawyer.typecheck.load import has_text

    old, new = load_scenario(old_path, old_settings), load_scenario(path, settings)
    pins = Both(pins_for(old, old_settings), pins_for(new, settings))
    comparison = compare_scenarios(old, new, pins, CheckOptions(settings.engine, settings.max_states))
    if has_text(old) and has_text(new):
        cited = cited_changes(Both(old, new), Both(old_settings, settings), comparison.renamed)
        comparison = replace(comparison, rewordings=(*comparison.rewordings, *cited))
    if new.all(Ruling):
        with suppress(Refusal):
            sides = (old_path, old_settings), (path, settings)
            written = Both(*(load_scenario(file, replace(own, as_written=True)) for file, own in sides))
            return replace(comparison, remarks=(*comparison.remarks, *overruled(written, Both(old, new))))
    return comparison


def _comparisons(
    pairs: Sequence[Both[CheckedFile | None]], settings: Both[Settings], workers: Workers
) -> list[Comparison]:
    work: dict[int, Job[jobs.Done[Comparison]]] = {
        number: new.job(partial(_compare, old.path, settings.old), new.path, settings=settings.new)
        for number, (old, new) in enumerate(pairs)
        if old and new and old.opened and new.opened
    }
    results = dict(zip(work, workers.run(list(work.values())), strict=True))
    included = {Path(name) for pair in pairs for file in pair if file and file.opened for name in file.opened.files[1:]}
    return [_comparison(pair, results.get(number), included, settings) for number, pair in enumerate(pairs)]


def _comparison(
    pair: Both[CheckedFile | None],
    done: jobs.Done[Comparison] | Unfinished | None,
    included: set[Path],
    settings: Both[Settings],
) -> Comparison:
    (old, new), file = pair, pair.new or pair.old
    assert file is not None
    name = str(file.path)
    holds = [bool(one and holds_rules(one.path, own)) for one, own in zip(pair, settings, strict=True)]
    result = done.result if isinstance(done, jobs.Done) else None
    if isinstance(result, Comparison):
        comparison = result
    elif not any(holds) or file.path in included:
        comparison = Comparison()
    elif not all(holds) and not (new and new.report.findings):
        message = f"The rules in {name} are {'new' if holds[1] else 'gone'}."
        comparison = Comparison((Change(name, message, Span.of_file(name), "added" if holds[1] else "removed"),))
    else:
        if isinstance(done, Unfinished):
            reason = done.reason
        elif isinstance(result, Report):
            reason = result.findings[0].message
        else:
            reason = f"The {'old' if new and new.opened else 'new'} version could not be loaded."
        message = f"Could not tell what has changed in {name}. {reason}"
        comparison = Comparison((Change(name, message, Span.of_file(name), "unknown"),))
    is_moved = old and new and old.path != new.path and settings.old.read != settings.new.read
    remarks = (f"{old.path} is now called {name}.",) if old and is_moved else ()
    return replace(comparison, remarks=remarks + comparison.remarks, files=(name,), has_rules=any(holds))


def _merged(comparisons: Sequence[Comparison], settings: Settings) -> Comparison:
    """A file that several scenarios include has the same changes and findings in each."""

    def shown(findings: list[Finding]) -> tuple[Finding, ...]:
        return distinct([finding for finding in findings if is_selected(finding.code, settings)])

    changes: dict[object, Change] = {}
    for change in (change for comparison in comparisons for change in comparison.changes):
        changes.setdefault((change.span.source.name, change.subject, change.message), change)
    return Comparison(
        tuple(changes.values()),
        tuple(compared for comparison in comparisons for compared in comparison.compared),
        tuple(dict.fromkeys(remark for comparison in comparisons for remark in comparison.remarks)),
        new_findings=shown([finding for comparison in comparisons for finding in comparison.new_findings]),
        fixed_findings=shown([finding for comparison in comparisons for finding in comparison.fixed_findings]),
        unchecked=shown([finding for comparison in comparisons for finding in comparison.unchecked]),
        files=tuple(name for comparison in comparisons for name in comparison.files),
        has_rules=any(comparison.has_rules for comparison in comparisons),
        rewordings=tuple({(r.span.source.name, r.message): r for own in comparisons for r in own.rewordings}.values()),
    )
