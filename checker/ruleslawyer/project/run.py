"""Checking files and folders."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ruleslawyer.checks.run import Part
from ruleslawyer.english import did_you_mean
from ruleslawyer.findings import REFUSALS, Check, Finding, Refusal, Report
from ruleslawyer.nodes import mutable
from ruleslawyer.project import jobs
from ruleslawyer.project.early import settled_findings
from ruleslawyer.project.settings import Settings
from ruleslawyer.project.walk import find_files, is_rules
from ruleslawyer.project.workers import Job, Unfinished, Workers
from ruleslawyer.sources import Span

NOTHING_TO_CHECK = (
    "There is nothing to check here: "
    "no .rules, .md, .txt, .html, .docx, .odt, .pdf, .tex, .typ or .adoc file that git would see."
)


@mutable
class CheckedFile:
    path: Path
    report: Report = field(default_factory=Report)
    opened: jobs.Opened | None = None
    parts: list[Part] = field(default_factory=list)
    prose: Report = field(default_factory=Report)
    consulted: set[Path] = field(default_factory=set)
    """Every file that was read for it, or looked for."""

    def job(self, work: Callable[..., object], *arguments: object, settings: Settings) -> Job[jobs.Done[Any]]:
        return Job(str(self.path), partial(jobs.guarded, partial(work, *arguments), self.path, settings))

    def result_of(self, done: jobs.Done[Any] | Unfinished) -> Any:
        if isinstance(done, Unfinished):
            name = str(self.path)
            finding = Finding(
                "inconclusive", name, f"Not all of this file was checked. {done.reason}", Span.of_file(name)
            )
            return Report((finding,), (Check("inconclusive", name, "inconclusive", "none", name),))
        self.consulted.update(done.consulted)
        return done.result


def check_paths(
    paths: Iterable[Path], settings: Settings | None = None, progress: Callable[[str], None] | None = None
) -> Report:
    """Every finding, before `--select`, `--ignore` and the baseline. Files that cannot be used give findings too."""
    settings = settings or Settings()
    with Workers(settings.jobs, settings.timeout, progress) as workers:
        return check_files(list(paths), settings, workers)[0]


def check_files(
    paths: Sequence[Path], settings: Settings, workers: Workers, settled: Callable[[Report], None] | None = None
) -> tuple[Report, list[CheckedFile]]:
    """`settled` is given those of a file's findings that are sure, whenever there may be more."""
    found = find_files(paths, settings)
    unread = tuple(str(path) for path in dict.fromkeys(found.unread) if path not in found.files)
    if not found.files and not found.problems:
        nothing = [finding for path in paths for finding in Refusal.of_file(str(path), NOTHING_TO_CHECK).findings]
        return Report(tuple(nothing), unread=unread), []
    files = open_files(found.files, settings, workers)
    if unused := unused_options(files, settings):
        return Report(tuple(unused)), files
    finish_files(files, settings, workers, settled)
    return _once(sum(judged(files, named=paths), Report(tuple(found.problems), unread=unread))), files


def open_files(paths: Sequence[Path], settings: Settings, workers: Workers) -> list[CheckedFile]:
    files = [CheckedFile(path) for path in paths]
    opening = [file.job(jobs.open_scenario, file.path, settings=settings) for file in files]
    for file, done in zip(files, workers.run(opening), strict=True):
        result = file.result_of(done)
        if isinstance(result, Report):
            file.report = result
        else:
            file.opened = result
    return files


def unused_options(files: Sequence[CheckedFile], settings: Settings) -> list[Finding]:
    """A file that did not load may be the one that an option was meant for."""
    if any(file.report.findings for file in files):
        return []
    opened = [file.opened for file in files if file.opened]
    known = {name for scenario in opened for name in scenario.settable}
    problems = {
        name: f"--set {name}={text}: There is no param or reading of that name.{did_you_mean(name, known)}"
        for name, text in settings.values.items()
        if name not in known
    }
    if settings.board and not any(scenario.uses_board for scenario in opened):
        problems["board"] = f"--board {settings.board}: These rules use no board."
    return [Finding("input", name, message, Span.of_file(str(files[0].path))) for name, message in problems.items()]


def finish_files(
    files: Sequence[CheckedFile], settings: Settings, workers: Workers, settled: Callable[[Report], None] | None = None
) -> None:
    # Prose goes first: it is quick, and a search may take all the time that is left.
    prose = [file for file in files if not is_rules(file.path)]
    work = [(file, file.job(jobs.check_prose, file.path, settings=settings)) for file in prose]
    scenarios = [(file, file.opened) for file in files if file.opened]
    for file, opened in scenarios:
        if opened.cites:
            work.append((file, file.job(jobs.check_sources, opened, settings=settings)))
        work += [(file, file.job(jobs.run_task, opened, n, settings=settings)) for n in range(len(opened.owners))]
    early: dict[Path, list[Part]] = {file.path: [] for file in files}
    owners, queue = [file for file, _ in work], [job for _, job in work]

    def arrived(number: int, done: jobs.Done[Any] | Unfinished) -> None:
        file, result = owners[number], done.result if isinstance(done, jobs.Done) else None
        if file.opened and isinstance(result, Part):
            owners.extend([file] * len(result.later))
            queue.extend(file.job(jobs.run_later, file.opened, later, settings=settings) for later in result.later)
            early[file.path].append(result)
            if settled:
                settled(Report(settled_findings(file.opened, early[file.path])))
        elif settled and result is not None and number < len(prose):
            settled(result)

    for number, done in enumerate(workers.run(queue, arrived=arrived)):
        file = owners[number]
        result = file.result_of(done)
        if number < len(prose):
            file.prose = result
        elif isinstance(result, Report):
            file.report += result
        else:
            file.parts.append(result)
    closing = [f.job(jobs.conclude, opened, f.parts, _once(f.report), settings=settings) for f, opened in scenarios]
    for (file, _), done in zip(scenarios, workers.run(closing, timed=False), strict=True):
        file.report = file.result_of(done)


def judged(files: Sequence[CheckedFile], named: Sequence[Path] = ()) -> list[Report]:
    """A report for each file, in which one that others include is judged as a part of them."""
    includers: dict[str, list[CheckedFile]] = {}
    for file in files:
        for name in file.opened.files[1:] if file.opened else ():
            includers.setdefault(os.path.realpath(name), []).append(file)
    reports = []
    for file in files:
        findings, users = file.report.findings, includers.get(os.path.realpath(file.path), [])
        if users and file.path not in named and all(finding.code == "type" for finding in findings):
            findings = ()
        for user in users:
            unused = {finding.subject for finding in user.report.findings if finding.code == "unused"}
            findings = tuple(f for f in findings if f.code != "unused" or f.subject in unused)
        report = replace(file.report, findings=findings) + file.prose
        checks = tuple(replace(check, file=check.file or str(file.path)) for check in report.checks)
        reports.append(_once(replace(report, checks=checks, files=(str(file.path),))))
    return reports


def distinct(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """A fault in a file that several others include is told once."""
    firsts: dict[object, Finding] = {}
    for finding in findings:
        subject = "" if finding.code in REFUSALS else finding.subject
        place = os.path.realpath(finding.file), finding.span.start
        firsts.setdefault((finding.code, subject, place, finding.message), finding)
    return tuple(firsts.values())


def _once(report: Report) -> Report:
    checks = tuple(dict.fromkeys(report.checks))
    return replace(report, findings=distinct(report.findings), checks=checks, accepted=distinct(report.accepted))
