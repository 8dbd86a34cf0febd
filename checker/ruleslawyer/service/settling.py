"""Answering a scenario's questions with ready rulings."""

from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.files import write_atomically
from ruleslawyer.findings import REFUSALS, Finding, Fix, Refusal, Report
from ruleslawyer.nodes import record
from ruleslawyer.project.loading import holds_rules, parse_scenario
from ruleslawyer.project.offering import with_fixes
from ruleslawyer.project.workers import Workers
from ruleslawyer.reports.ids import finding_ids
from ruleslawyer.reports.ranking import cause_of, ranked
from ruleslawyer.service.analysis import Analysis, analyse
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.workspace import Progress, Workspace
from ruleslawyer.sources import Unreadable, extended, read_bytes
from ruleslawyer.syntax.tree import Edit, SourceLine


def offered(analysis: Analysis, finding: Finding, progress: Progress = None) -> Finding:
    """One of its findings, with the rulings that pass their trial."""
    settings = analysis.workspace.settings
    with Workers(settings.jobs, settings.timeout, progress) as workers:
        return with_fixes(Report((finding,)), [finding], analysis.files, settings, workers).findings[0]


@record
class Settling:
    """A file as it was when it was checked."""

    path: Path
    content: bytes
    analysis: Analysis

    @classmethod
    def of(cls, workspace: Workspace, path: Path, progress: Progress = None) -> "Settling":
        """Raises `Refusal`."""
        content = _content(path)
        if not holds_rules(path, workspace.settings):
            raise Refusal.of_file(str(path), "Rulings go into a rules file. `ruleslawyer draft` makes one from a text.")
        analysis = analyse(workspace.with_settings(as_written=False), [path], baseline="ignore", progress=progress)
        if refused := [finding for finding in analysis.report.findings if finding.code in REFUSALS]:
            raise Refusal(refused)
        return cls(path, content, analysis)

    @property
    def questions(self) -> list[Finding]:
        """The gravest first. What follows from another finding waits until that is settled."""
        every = ranked(self.analysis.report.findings)
        return [each for each in every if each.question and each.severity != "note" and not cause_of(each, every)]

    @property
    def mendable(self) -> Path | None:
        """Its text, if it has just one, which its rulings edit and of which `mend` can write a copy."""
        parsed = parse_scenario(self.path, self.analysis.workspace.settings)
        texts = [Path(line.head.path.value) for line, _ in parsed.contents.lines if isinstance(line.head, SourceLine)]
        edits = any(isinstance(line.head, Edit) for ruling in parsed.contents.rulings for line in ruling.block)
        is_one = edits and len(texts) == 1 and texts[0].suffix.lower() in (".md", ".txt", ".html", ".docx")
        return self.path.parent / texts[0] if is_one else None

    def named(self, wanted: str) -> Finding:
        """By its id, or as `CODE:SUBJECT`. Raises `Misuse`."""
        findings = self.analysis.report.findings
        for finding, name in zip(findings, finding_ids(findings), strict=True):
            if wanted.strip() in (name, *(f"{finding.code}:{each}" for each in (finding.subject, *finding.also))):
                return finding
        message = f"{self.path} has no finding `{wanted}`. Give an `id` from `check --format json`, or CODE:SUBJECT."
        raise Misuse(message, "--finding")

    def write(self, fix: Fix) -> bytes:
        """Adds the ruling to the file, and gives what the file now holds. Raises `Refusal` or `OSError`."""
        try:
            content = extended(self.content, fix.text)
        except Unreadable as problem:
            raise Refusal.of_file(str(self.path), str(problem)) from None
        self._replace(self.content, content)
        return content

    def restore(self, written: bytes) -> None:
        """Takes back what `write` did."""
        self._replace(written, self.content)

    def _replace(self, expected: bytes, content: bytes) -> None:
        if _content(self.path) != expected:
            message = "The file was edited meanwhile, so it is left as it is. Run `settle` again."
            raise Refusal.of_file(str(self.path), message)
        # A rename would replace it all the same.
        if not self.path.stat().st_mode & 0o222:
            raise Refusal.of_file(str(self.path), "The file is read-only, so it is left as it is.")
        write_atomically(self.path.resolve(), content)


def _content(path: Path) -> bytes:
    try:
        return read_bytes(path, limits.RULES_FILE_BYTES)
    except Unreadable as problem:
        raise Refusal.of_file(str(path), str(problem)) from None
