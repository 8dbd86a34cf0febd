"""The finding that each ruling settles: one that comes back when the ruling is taken out."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple, TypeAlias

from ruleslawyer.checks.context import GAME
from ruleslawyer.checks.run import CheckOptions, Task, combine, tasks
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import BOARD, Reads, named_in, play_reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Refusal, Report
from ruleslawyer.interpreter.configurations import Pins, worlds
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.model.declarations import MomentRule, Pieces, Play
from ruleslawyer.project.loading import pins_for
from ruleslawyer.project.settings import Settings
from ruleslawyer.typecheck.load import ParsedScenario

Key: TypeAlias = tuple[str, str]

_QUICK_STATES = 400_000
_NO_CAUSE = ("inconclusive", "harmless-reading", "unused-accept", "unused")
_GRAVEST_FIRST = ("error", "warning", "note")


class Cause(NamedTuple):
    finding: Finding
    without: tuple[str, ...] = ()
    """The rulings that were taken out to find it."""


def touched_by(ruling: d.Ruling, scenario: Scenario) -> list[d.Declaration]:
    return [declaration for declaration in scenario.written if ruling.name in declaration.rulings]


def accepted_cause(ruling: d.Ruling, report: Report) -> Cause | None:
    keys = [(accept.code, accept.subject) for accept in ruling.accepts]
    return next((Cause(f) for f in report.accepted if (f.code, f.subject) in keys and f.code != "inconclusive"), None)


def find_cause(manuscript: ParsedScenario, settings: Settings, name: str, standing: Collection[Key]) -> Cause | None:
    """`standing` are the findings that remain with every ruling in force."""
    scenario = manuscript.scenario()
    ruling = scenario.get(d.Ruling, name)
    later = _resting_on(ruling, scenario, manuscript.ruling_names)
    for is_thorough, others in product((False, True), dict.fromkeys(((), later))):
        with suppress(Refusal, OverLimit):
            before = manuscript.scenario(without=(name, *others))
            after = manuscript.scenario(without=others) if others else None
            for task in _likely_first(ruling, scenario, before, _tasks(before, settings, is_thorough)):
                found = [f for f in _findings(before, [task]) if (f.code, f.subject) not in standing]
                # That something never happens means nothing while only the smallest game is searched.
                found = [f for f in found if f.witness or is_thorough or not _is_play(task, before)]
                if found and after:
                    same = [other for other in _tasks(after, settings, is_thorough) if other.owner == task.owner]
                    left = {(f.code, f.subject) for f in _findings(after, same)}
                    found = [f for f in found if (f.code, f.subject) not in left]
                if found:
                    return Cause(min(found, key=_plainness), (name, *others))
    return None


def _is_play(task: Task, scenario: Scenario) -> bool:
    return task.owner == GAME or Reads(scenario, task.reads).state


def _tasks(scenario: Scenario, settings: Settings, is_thorough: bool) -> list[Task]:
    """One case is enough, so play is first searched only a little way, and with the least value of each param."""
    pins = pins_for(scenario, settings)
    every = tasks(scenario, pins, CheckOptions(settings.engine, settings.max_states))
    if is_thorough:
        return [task for task in every if _is_play(task, scenario)]
    with suppress(GaveUp):
        for world in islice(worlds(play_reads(scenario), pins), 1):
            params = {name: x for name, x in world.settings.items() if isinstance(scenario.by_name[name], d.Param)}
            pins = Pins({**pins.settings, **params}, pins.boards)
    quick = tasks(scenario, pins, CheckOptions("explore", min(settings.max_states, _QUICK_STATES)))
    return [*(x for x in every if not _is_play(x, scenario)), *(x for x in quick if _is_play(x, scenario))]


def _findings(scenario: Scenario, chosen: Sequence[Task]) -> list[Finding]:
    report = combine(scenario, [task() for task in chosen])
    return [finding for finding in report.findings if finding.code not in _NO_CAUSE]


def _plainness(finding: Finding) -> tuple[int, int]:
    return _GRAVEST_FIRST.index(finding.severity), len(finding.witness.story) if finding.witness else 1000


def _resting_on(ruling: d.Ruling, scenario: Scenario, order: Sequence[str]) -> tuple[str, ...]:
    """The later rulings that change or use what this one touches. They may need it, or hide its finding."""
    names, resting = {each.name for each in touched_by(ruling, scenario)}, []
    for name in order[order.index(ruling.name) + 1 :]:
        own = touched_by(scenario.get(d.Ruling, name), scenario)
        if names & ({each.name for each in own} | named_in(own)):
            resting.append(name)
            names.update(each.name for each in own)
    return tuple(resting)


def _likely_first(ruling: d.Ruling, scenario: Scenario, before: Scenario, every: Sequence[Task]) -> Iterator[Task]:
    """The tasks that the ruling can matter to: those about what it touches, then those that share its words.

    Play comes late, since it is slow, and a picture of a setup says more than a list of moves.
    """
    touched = touched_by(ruling, scenario)
    readings = {each.name for each in touched if isinstance(each, d.Reading)}
    names = {each.name for each in touched} - readings | set(ruling.dropped)
    assumed = reads(scenario, *(each for each in touched if isinstance(each, d.Assumption)))
    names |= {*assumed.all(d.Param), *assumed.names & {BOARD}}
    if any(isinstance(each, d.State | d.Move | d.Outcome | MomentRule | Play | Pieces) for each in touched):
        names.add(GAME)
    own_words = _words(ruling) | {word for each in touched for word in _words(each)}

    def rank(task: Task) -> tuple[bool, bool, bool, bool, int, int]:
        about = before.by_name.get(task.owner)
        is_helper = isinstance(about, d.Def | d.Const | d.Odds | d.Assumption | d.Reading)
        is_own = task.owner in names and not (is_helper or task.owner == GAME)
        shared = len(own_words & _words(about)) if about else 0
        return task.owner not in readings, not is_own, is_helper, _is_play(task, before), -shared, len(task.reads)

    yield from sorted((t for t in every if t.owner in readings or names & (t.subjects | t.reads)), key=rank)


def _words(declaration: d.Declaration) -> set[str]:
    wording = declaration.notes.wording
    texts = [part for part in (wording.parts if wording else ()) if isinstance(part, str)]
    return {word[:5] for word in re.findall(r"[^\W_]{4,}", " ".join([declaration.extent.text, *texts]).lower())}
