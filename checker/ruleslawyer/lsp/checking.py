"""The diagnostics: errors of loading as one types, and the whole check, in worker processes, when asked."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from ruleslawyer import clock
from ruleslawyer.findings import REFUSALS, Finding, Report
from ruleslawyer.lsp import shapes
from ruleslawyer.lsp.desk import Desk
from ruleslawyer.service.analysis import analyse

PAUSE_SECONDS = 0.1
"""Typing must rest this long before the text is loaded."""


@dataclass(eq=False)
class Run:
    """One whole check of one file. Until it ends, the findings of the one before stay."""

    desk: Desk
    findings: Sequence[Finding]
    consulted: frozenset[str] = frozenset()
    cancel: Event = field(default_factory=Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    def is_current(self, desk: Desk) -> bool:
        return all(
            self.desk.files[uri].text.raw == file.text.raw
            for uri, file in desk.files.items()
            if uri in self.desk.files and os.path.realpath(file.path) in self.consulted
        )


class Checking:
    """All its state is changed on the event loop alone."""

    def __init__(self, server: LanguageServer, desk: Callable[[], Desk], thinker: Executor) -> None:
        self._server, self._desk, self._thinker = server, desk, thinker
        self.runs: dict[str, Run] = {}
        self.of_settings: Sequence[Finding] = ()
        self._errors: dict[str, Sequence[Finding]] = {}
        self._published: dict[str, list[lsp.Diagnostic]] = {}
        # An editor that restores twenty tabs must not start twenty searches.
        self._turns = asyncio.Semaphore(2)

    async def typed(self, uri: str) -> None:
        """Loads the file, and each open one that reads it."""
        before = self._desk().files[uri].text
        await asyncio.sleep(PAUSE_SECONDS)
        for each in self.readers_of(uri):
            while uri in (desk := self._desk()).files and desk.files[uri].text is before and each in desk.files:
                script = desk.scripts[each]
                errors = await asyncio.wrap_future(self._thinker.submit(getattr, script, "errors"))
                if desk is self._desk():
                    self._errors[each] = errors
                    self.publish(always=each)
                    break

    def readers_of(self, uri: str) -> list[str]:
        """Itself first."""
        if not (file := self._desk().files.get(uri)):
            return []
        path = os.path.realpath(file.path)
        return [uri, *(other for other, run in self.runs.items() if other != uri and path in run.consulted)]

    async def check(self, uri: str) -> None:
        if uri not in (desk := self._desk()).files:
            return
        earlier = self.runs.get(uri)
        run = self.runs[uri] = Run(desk, earlier.findings if earlier else ())
        if earlier:
            earlier.cancel.set()
            run.consulted = earlier.consulted
        try:
            await self._run(uri, run)
        finally:
            run.cancel.set()
            run.ended.set()

    async def _run(self, uri: str, run: Run) -> None:
        loop, script = asyncio.get_running_loop(), run.desk.scripts[uri]
        path = (await asyncio.wrap_future(self._thinker.submit(getattr, script, "whole"))).path
        run.consulted |= {os.path.realpath(script.path)}

        def show(findings: Sequence[Finding]) -> None:
            if self.runs.get(uri) is run:
                run.findings = findings
                self.publish()

        def found(finding: Finding) -> None:
            name = finding.code, finding.subject
            if name not in [(each.code, each.subject) for each in run.findings]:
                show([*run.findings, finding])

        def settled(report: Report) -> Sequence[Finding]:
            loop.call_soon_threadsafe(show, report.findings)
            return [finding for finding in report.findings if finding.severity != "note"]

        def work(path: Path) -> tuple[Sequence[Finding], frozenset[Path]] | None:
            def tell(finding: Finding) -> None:
                loop.call_soon_threadsafe(found, finding)

            with suppress(clock.Cancelled):
                done = analyse(run.desk.workspace, [path], found=tell, fixes_for=settled, cancel=run.cancel)
                return done.report.findings, done.consulted
            return None

        if not script.source.text.strip():
            return show(())
        async with self._turns:
            if not run.cancel.is_set() and (result := await asyncio.to_thread(work, path)):
                run.consulted |= frozenset(map(os.path.realpath, result[1]))
                show(result[0])
        return None

    def forget(self, uri: str) -> None:
        if run := self.runs.pop(uri, None):
            run.cancel.set()
        self._errors.pop(uri, None)
        self.publish()

    def stop(self) -> None:
        for run in self.runs.values():
            run.cancel.set()

    def publish(self, always: str = "") -> None:
        """Sends what has changed. Findings keep to their lines as the text is edited."""
        desk = self._desk()
        shown: defaultdict[str, list[lsp.Diagnostic]] = defaultdict(list)
        for owner in desk.files:
            run, errors = self.runs.get(owner), self._errors.get(owner)
            kept = run.findings if run else ()
            if run and errors is not None and not run.is_current(desk):
                kept = [finding for finding in kept if finding.code not in REFUSALS]
            for finding in (*self.of_settings, *(errors or ()), *kept):
                if (placed := shapes.diagnostic(desk, finding, owner)) and placed[1] not in shown[placed[0]]:
                    shown[placed[0]].append(placed[1])
        for uri in {*shown, *self._published, *([always] if always else ())}:
            if uri == always or shown.get(uri, []) != self._published.get(uri, []):
                self._server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, shown.get(uri, [])))
        self._published = dict(shown)

    async def actions(self, uri: str, wanted: lsp.Range) -> list[lsp.CodeAction]:
        """A ruling is offered only for the text on which it was tried."""
        found: list[lsp.CodeAction] = []
        for owner, run in list(self.runs.items()):
            if self._questions(owner, run, uri, wanted) and run.is_current(self._desk()):
                await run.ended.wait()
            for finding, shown in self._questions(owner, run, uri, wanted):
                if run.is_current(desk := self._desk()) and self.runs.get(owner) is run:
                    found += [shapes.ruling(desk, fix, shown, owner) for fix in finding.fixes]
                elif finding.question:
                    command = lsp.Command("Check again, to get ready rulings", shapes.CHECK, arguments=[owner])
                    found.append(lsp.CodeAction(command.title, lsp.CodeActionKind.QuickFix, command=command))
        return [action for number, action in enumerate(found) if action not in found[:number]]

    def _questions(self, owner: str, run: Run, uri: str, wanted: lsp.Range) -> list[tuple[Finding, lsp.Diagnostic]]:
        return [
            (finding, placed[1])
            for finding in run.findings
            if finding.code not in REFUSALS and finding.severity != "note"
            if (placed := shapes.diagnostic(self._desk(), finding, owner)) and placed[0] == uri
            if placed[1].range.start.line <= wanted.end.line and wanted.start.line <= placed[1].range.end.line
        ]
