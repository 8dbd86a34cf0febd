"""The pieces of a check. Any worker can do any of them: it loads the file for itself, once."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from ruleslawyer import clock, limits
from ruleslawyer.checks import run as checks
from ruleslawyer.checks.combine import with_one_question_a_sentence
from ruleslawyer.checks.run import CheckOptions, Later, Part, Task, combine, tasks
from ruleslawyer.core.declarations import Ruling
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.explain.asking import with_question
from ruleslawyer.findings import Finding, Fix, Key, Refusal, Report
from ruleslawyer.interpreter.pinning import settable
from ruleslawyer.nodes import record
from ruleslawyer.project.loading import holds_rules, parse_scenario, pins_for, uses_board
from ruleslawyer.project.misnamed import is_saved_as_text, mismarked_blocks
from ruleslawyer.project.settings import Settings
from ruleslawyer.sources import Source, Unreadable, decode
from ruleslawyer.syntax.markdown import is_markdown
from ruleslawyer.typecheck.load import ParsedScenario, has_text

T = TypeVar("T")


class Done(NamedTuple, Generic[T]):
    """What a job gave, or the findings that refuse its file; and the files that it tried to read."""

    result: T | Report
    consulted: tuple[Path, ...]


@record
class Opened:
    """A scenario that loads."""

    path: Path
    digest: str
    files: tuple[str, ...]
    settable: tuple[str, ...]
    uses_board: bool
    cites: bool
    owners: tuple[str, ...]
    """Of each task."""
    accepts: frozenset[tuple[str, str]]
    has_rulings: bool


class _Prepared(NamedTuple):
    scenario: Scenario
    tasks: Sequence[Task]
    parsed: ParsedScenario


_last_prepared: dict[tuple[Path, str], _Prepared] = {}


def guarded(work: Callable[[Settings], T], path: Path, settings: Settings) -> Done[T]:
    consulted = []

    def read(file: Path, limit: int) -> bytes:
        consulted.append(file)
        return settings.read(file, limit)

    try:
        return Done(work(replace(settings, read=read)), tuple(consulted))
    except Refusal as refusal:
        findings = refusal.findings
    except (limits.OverLimit, Unreadable) as problem:
        findings = Refusal.of_file(str(path), str(problem)).findings
    except RecursionError:
        findings = Refusal.of_file(str(path), "The rules are nested too deeply to follow.").findings
    return Done(Report(findings), tuple(consulted))


def open_scenario(path: Path, settings: Settings) -> Opened | None:
    if not holds_rules(path, settings):
        return None
    scenario, work, parsed = _prepare(path, settings)
    files, cites = tuple(source.name for source in scenario.files), has_text(scenario)
    names, owners = tuple(settable(scenario)), tuple(task.owner for task in work)
    accepts = frozenset((each.code, each.subject) for ruling in scenario.all(Ruling) for each in ruling.accepts)
    has_rulings = bool(parsed.ruling_names)
    return Opened(path, _digest(scenario), files, names, uses_board(scenario), cites, owners, accepts, has_rulings)


def _prepare(path: Path, settings: Settings) -> _Prepared:
    parsed = parse_scenario(path, settings)
    scenario = parsed.scenario(as_written=settings.as_written)
    options = CheckOptions(engine=settings.engine, max_states=settings.max_states)
    prepared = _Prepared(scenario, tasks(scenario, pins_for(scenario, settings), options), parsed)
    _last_prepared.clear()
    _last_prepared[path, _digest(scenario)] = prepared
    return prepared


def _prepared(opened: Opened, settings: Settings) -> _Prepared:
    prepared = _last_prepared.get((opened.path, opened.digest))
    if prepared is None:
        with clock.running(None):
            prepared = _prepare(opened.path, settings)
        if _digest(prepared.scenario) != opened.digest:
            raise Unreadable("The file changed while it was being checked. Check it again.")
    return prepared


def _digest(scenario: Scenario) -> str:
    return hashlib.sha256(ascii([source.text for source in scenario.files]).encode()).hexdigest()


def run_task(opened: Opened, number: int, settings: Settings) -> Part:
    prepared = _prepared(opened, settings)
    return _with_questions(prepared.tasks[number](), prepared.scenario)


def run_later(opened: Opened, later: Later, settings: Settings) -> Part:
    scenario = _prepared(opened, settings).scenario
    options = CheckOptions(engine=settings.engine, max_states=settings.max_states)
    return _with_questions(checks.run_later(scenario, later, pins_for(scenario, settings), options), scenario)


def _with_questions(part: Part, scenario: Scenario) -> Part:
    """A front end may show its findings before the report is made."""
    return replace(part, findings=tuple(with_question(finding, scenario) for finding in part.findings))


def check_sources(opened: Opened, settings: Settings) -> Report:
    """Citations. Files are read through `settings.read`, which may give them as a git revision had them."""
    from ruleslawyer.prose.citations.check import check_citations

    scenario = _prepared(opened, settings).scenario
    return check_citations(scenario, settings.sources, as_written=settings.as_written, read=settings.read)


def conclude(opened: Opened, parts: Sequence[Part], extra: Report, settings: Settings) -> Report:
    scenario = _prepared(opened, settings).scenario
    report = combine(scenario, list(parts), extra)
    report = replace(report, findings=tuple(with_question(finding, scenario) for finding in report.findings))
    if not opened.cites:
        return report
    from ruleslawyer.prose.citations.check import with_cited_sentences

    report = with_cited_sentences(report, scenario, settings.sources, read=settings.read)
    return with_one_question_a_sentence(report, scenario)


def try_fixes(opened: Opened, finding: Finding, known: set[Key], is_large: bool, settings: Settings) -> tuple[Fix, ...]:
    from ruleslawyer.project.trials import fixes_for

    scenario, _, parsed = _prepared(opened, settings)
    return fixes_for(opened.path, parsed, scenario, finding, known, is_large, settings)


def check_prose(path: Path, settings: Settings) -> Report:
    from ruleslawyer.prose.check import check_document
    from ruleslawyer.prose.read import PROSE_SUFFIXES, document_from_bytes

    clock.tick()
    content = settings.read(path, limits.PROSE_FILE_BYTES)
    if path.suffix.lower() not in PROSE_SUFFIXES:
        raise Unreadable(
            "This kind of file cannot be checked. "
            "Give a .rules, .md, .txt, .html, .docx, .odt, .pdf, .tex, .typ or .adoc file."
        )
    if is_saved_as_text(path) and holds_rules(path, settings):
        return Report()
    report = check_document(document_from_bytes(str(path), content))
    if is_markdown(path.name):
        report += Report(tuple(mismarked_blocks(Source(str(path), decode(content)))))
    return report
