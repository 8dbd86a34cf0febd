"""The findings that a project has put up with for now, so that only new ones make it fail."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ruleslawyer import limits
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import REFUSALS, Finding, Refusal, Report
from ruleslawyer.nodes import record
from ruleslawyer.project.selection import is_selected
from ruleslawyer.project.settings import Settings
from ruleslawyer.reports.ids import finding_ids, repository_path
from ruleslawyer.sources import Source, Span, Unreadable, project_root, read_source

VERSION = 1
_MAKE_ONE = "Write it with --write-baseline."


class Entry(NamedTuple):
    """Only `id` is matched. The rest is for whoever reads the file, and for saying what has gone."""

    file: str
    code: str
    subject: str
    id: str


@record
class Baseline:
    source: Source
    entries: tuple[Entry, ...]


def usual_place(settings_file: Path | None) -> Path:
    """Beside the settings file, or else at the top of the repository."""
    folder = settings_file.parent if settings_file else os.path.relpath(project_root(Path("any")))
    return Path(folder, "ruleslawyer-baseline.json")


def read_baseline(path: Path) -> Baseline:
    """Raises `Refusal`."""
    try:
        source = read_source(path, limits.PROSE_FILE_BYTES)
    except Unreadable as problem:
        raise Refusal.of_file(str(path), f"The baseline cannot be used. {problem} {_MAKE_ONE}") from None
    try:
        content = json.loads(source.text)
    except (ValueError, RecursionError) as error:
        span = Span(source, at := getattr(error, "pos", 0), at)
        message = "The baseline is damaged here, perhaps by a merge. Mend it, or delete it and write it again."
        raise Refusal([Finding("input", str(path), message, span)]) from None
    match content:
        case {"version": int(version)} if version > VERSION:
            raise Refusal.of_file(str(path), "This baseline was written by a newer ruleslawyer. Upgrade to read it.")
        case {"version": 1, "findings": list(listed)} if all(_is_entry(item) for item in listed):
            return Baseline(source, tuple(Entry(*(item[key] for key in Entry._fields)) for item in listed))
    raise Refusal.of_file(
        str(path),
        "This is not a baseline: it needs a version, and findings that each have a file, a code, a subject and an id.",
    )


def _is_entry(item: object) -> bool:
    return isinstance(item, dict) and all(isinstance(item.get(key), str) for key in Entry._fields)


def apply_baseline(report: Report, baseline: Baseline, settings: Settings) -> Report:
    """Known findings count as accepted, and each entry that no longer occurs becomes a note."""
    known = {entry.id for entry in baseline.entries}
    named = list(zip(report.findings, finding_ids(report.findings), strict=True))
    old = tuple(finding for finding, name in named if name in known and finding.code not in REFUSALS)
    new = tuple(finding for finding, name in named if name not in known or finding.code in REFUSALS)
    notes = tuple(_stale_note(entry, baseline.source) for entry in _stale(report, baseline, settings))
    shown = new + (() if "unused-accept" in settings.ignore else notes)
    return replace(report, findings=shown, accepted=report.accepted + old, known=len(old))


def _stale(report: Report, baseline: Baseline, settings: Settings) -> list[Entry]:
    """A run says nothing about a file that it did not check to the end, or a code that it left out."""
    ids = finding_ids(report.findings)
    known, present = {entry.id for entry in baseline.entries}, set(ids)
    unsure = [
        f
        for f, name in zip(report.findings, ids, strict=True)
        if f.code in (*REFUSALS, "inconclusive") and name not in known
    ]
    judged = {repository_path(name) for name in report.files} - {repository_path(finding.file) for finding in unsure}
    roots = {project_root(Path(name)) for name in (baseline.source.name, *report.files)}
    return [
        entry
        for entry in baseline.entries
        if entry.id not in present
        and is_selected(entry.code, settings)
        and (entry.file in judged or not any(os.path.exists(root / entry.file) for root in roots))
    ]


def _stale_note(entry: Entry, source: Source) -> Finding:
    span = source.line_span(source.locate(max(0, source.text.find(json.dumps(entry.id))))[0])
    message = f"The baseline lists `{entry.code}` for `{entry.subject}` in {entry.file}, which no longer occurs."
    mend = "run the check with --write-baseline, so that it cannot come back unnoticed."
    return Finding("unused-accept", entry.subject, message, span, mend=mend)


def write_baseline(path: Path, report: Report, settings: Settings) -> Baseline:
    """Entries about which this run says nothing are kept. Raises `Refusal` or `OSError`, and then writes nothing."""
    if refused := [finding for finding in report.findings if finding.code in REFUSALS]:
        raise Refusal(refused)
    entries = {
        name: Entry(repository_path(finding.file), finding.code, finding.subject, name)
        for finding, name in zip(report.findings, finding_ids(report.findings), strict=True)
    }
    if os.path.exists(path):
        earlier = read_baseline(path)
        stale = set(_stale(report, earlier, settings))
        entries = {entry.id: entry for entry in earlier.entries if entry not in stale} | entries
    # An entry to a line, so that two branches merge cleanly.
    lines = ",\n".join(f"  {json.dumps(entry._asdict())}" for entry in sorted(entries.values()))
    write_atomically(path, f'{{"version": {VERSION}, "findings": [\n{lines}\n]}}\n'.encode())
    return read_baseline(path)
