"""A scenario with all that the book needs to know about it."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from ruleslawyer.book.causes import Cause, accepted_cause, find_cause, touched_by
from ruleslawyer.book.english.context import WordingContext
from ruleslawyer.book.english.grammar import voice_for
from ruleslawyer.book.english.values import wording
from ruleslawyer.book.english.written import core_of, written
from ruleslawyer.book.inserts import Insert
from ruleslawyer.book.marks import capitalized, unmarked
from ruleslawyer.core import declarations as d
from ruleslawyer.core.notes import Notes, Wording
from ruleslawyer.core.reads import named_in
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.english import did_you_mean, spoken
from ruleslawyer.findings import REFUSALS, Finding, Refusal, Report
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.pinning import settable
from ruleslawyer.project.loading import holds_rules, parse_scenario, pins_for
from ruleslawyer.project.run import check_paths
from ruleslawyer.project.settings import Settings
from ruleslawyer.project.walk import find_files
from ruleslawyer.project.workers import Job, Workers
from ruleslawyer.typecheck.load import ParsedScenario

ABOUT_THE_TEXT = ("broken-citation", "changed-source", "number-mismatch")
_ABOUT_THE_MODEL = (*ABOUT_THE_TEXT, "not-transcribed", "unused", "unused-accept", "vacuous-claim", "never-seen")


@dataclass(frozen=True)
class Edition:
    manuscript: ParsedScenario
    scenario: Scenario
    """As its writer stated it."""
    original: Scenario
    """Without its rulings."""
    pins: Pins
    report: Report
    causes: Mapping[str, Cause]
    """By the name of the ruling."""
    prefix: str
    inserts: Mapping[str, Sequence[Insert]] = field(default_factory=dict)
    """By the name of each source text that is printed."""

    @cached_property
    def voice(self) -> WordingContext:
        return voice_for(Configuration(core_of(self.scenario), self.pins.settings), self.prefix)

    @cached_property
    def unsettled(self) -> list[Finding]:
        """What a player could run into. Findings about the source text are the writer's business."""
        return [
            finding
            for finding in self.report.findings
            if finding.severity != "note"
            and finding.code not in ABOUT_THE_TEXT
            and not finding.host
            and (finding.subject in self.scenario.by_name or finding.witness or finding.code == "inconclusive")
        ]

    def words_of(self, declaration: d.Declaration) -> str:
        """Without a leading "Search:", since the name of a move or a step stands before its wording anyway."""
        text = wording(declaration.notes.wording, self.voice)
        label, colon, rest = text.partition(": ")
        is_named = (
            isinstance(declaration, d.Move | d.Setup | d.Outcome)
            and label.casefold() == spoken(declaration.name).casefold()
        )
        return capitalized(rest) if colon and is_named else text

    @cached_property
    def rulings(self) -> list[d.Ruling]:
        """Without those that only accept findings about the model, which are no business of a player's."""
        return [
            each
            for each in self.scenario.all(d.Ruling)
            if each.edits or each.dropped or self.touched(each) or not _only_hushes(each)
        ]

    def touched(self, ruling: d.Ruling) -> list[d.Declaration]:
        return touched_by(ruling, self.scenario)


def _only_hushes(ruling: d.Ruling) -> bool:
    return bool(ruling.accepts) and all(accept.code in _ABOUT_THE_MODEL for accept in ruling.accepts)


def read_manuscripts(paths: Sequence[Path], settings: Settings) -> list[ParsedScenario]:
    """In a folder, a file that another includes is a part of that one. Raises `Refusal`."""
    found = find_files(paths, settings)
    problems, read = list(found.problems), dict[Path, ParsedScenario]()
    for path in (path for path in found.files if path in paths or holds_rules(path, settings)):
        try:
            if path.suffix.lower() not in (".rules", ".md", ".markdown"):
                raise Refusal.of_file(str(path), "A book is made from .rules files, or Markdown with `rules` blocks.")
            read[path] = parse_scenario(path, settings)
        except Refusal as refusal:
            problems += refusal.findings
    if problems:
        raise Refusal(dict.fromkeys(problems))
    if not read:
        raise Refusal.of_file(str(paths[0]), "There is no scenario here: no .rules file, and no `rules` block.")
    included = {os.path.realpath(file.name) for each in read.values() for file in each.contents.files[1:]}
    whole = [each for path, each in read.items() if path in paths or os.path.realpath(path) not in included]
    return whole or list(read.values())


def editions(
    manuscripts: Sequence[ParsedScenario],
    settings: Settings,
    progress: Callable[[str], None] | None = None,
    with_causes: Sequence[bool] | None = None,
) -> list[Edition]:
    """Checks each scenario. Raises `Refusal`, before any slow work, if one does not load.

    `with_causes` says of each whether its FAQ will tell how a question comes up, which is slow to find.
    """
    scenarios = [manuscript.scenario(as_written=settings.as_written) for manuscript in manuscripts]
    pins = [pins_for(scenario, settings) for scenario in scenarios]
    _refuse_idle_options(scenarios, pins, settings)
    made: list[Edition] = []
    for manuscript, scenario, pinned, prefix in zip(
        manuscripts, scenarios, pins, _prefixes(each.title for each in scenarios), strict=True
    ):
        path = Path(scenario.files[0].name)
        own = replace(settings, values={}, standing_values={**settings.standing_values, **settings.values})
        report = check_paths([path], own if pinned.boards else replace(own, board=None), progress)
        if refusals := [finding for finding in report.findings if finding.code in REFUSALS]:
            raise Refusal(refusals)
        original = scenario
        with suppress(Refusal):
            original = manuscript.scenario(as_written=True)
        is_sought = with_causes is None or with_causes[len(made)]
        causes = _causes(manuscript, scenario, report, settings, progress) if is_sought else {}
        printed = written(_with_old_notes(scenario, original))
        made.append(Edition(manuscript, printed, written(original), pinned, report, causes, prefix))
    return made


def _refuse_idle_options(scenarios: Sequence[Scenario], pins: Sequence[Pins], settings: Settings) -> None:
    known, file = {name for scenario in scenarios for name in settable(scenario)}, scenarios[0].files[0].name
    for name in settings.values:
        if name not in known:
            raise Refusal.of_file(
                file, f"--set {name}: No scenario has that param or reading.{did_you_mean(name, known)}"
            )
    if settings.board and not any(each.boards for each in pins):
        raise Refusal.of_file(file, f"--board {settings.board}: These rules use no board.")


def _prefixes(titles: Iterable[str]) -> list[str]:
    prefixes: list[str] = []
    for title in titles:
        prefix = "-".join(re.findall("[a-z0-9]+", title.lower())[:6]) or "scenario"
        while prefix in prefixes:
            prefix += f"-{len(prefixes) + 1}"
        prefixes.append(prefix)
    return prefixes


def _causes(
    manuscript: ParsedScenario,
    scenario: Scenario,
    report: Report,
    settings: Settings,
    progress: Callable[[str], None] | None,
) -> dict[str, Cause]:
    rulings = scenario.all(d.Ruling)
    standing = {(finding.code, finding.subject) for finding in report.findings + report.accepted}
    causes = {ruling.name: cause for ruling in rulings if (cause := accepted_cause(ruling, report))}
    sought = [r.name for r in rulings if r.name not in causes and (r.dropped or touched_by(r, scenario))]
    jobs = [Job(f"without {name}", partial(find_cause, manuscript, settings, name, standing)) for name in sought]
    with Workers(settings.jobs, settings.timeout, progress) as workers:
        results = workers.run(jobs)
    return causes | {name: cause for name, cause in zip(sought, results, strict=True) if isinstance(cause, Cause)}


def _with_old_notes(scenario: Scenario, original: Scenario) -> Scenario:
    """What a ruling replaces without a word keeps its citations and, beside the clarification, its wording.

    The old wording of a def or a constant is left out, since it says just what the ruling overturns.
    """

    def inheriting(new: d.Declaration) -> d.Declaration:
        old = written(original).by_name.get(new.name)
        if old is None or not new.rulings or type(old) is not type(new):
            return new
        words = None if isinstance(new, d.Def | d.Const | d.Field | d.Assumption) else old.notes.wording
        if words and not named_in(words.parts) <= scenario.by_name.keys():
            words = Wording((unmarked(wording(words, voice_for(Configuration(original)))),), words.span)
        return replace(new, notes=Notes(new.notes.wording or words, new.notes.citations or old.notes.citations))

    told = tuple(map(inheriting, scenario.written))
    return replace(scenario, declarations=told) if scenario.surface is None else replace(scenario, surface=told)
