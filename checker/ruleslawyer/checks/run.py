"""Checking a scenario, as tasks that do not depend on each other."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ruleslawyer.checks.assumptions import check_assumption
from ruleslawyer.checks.claims import check_claim
from ruleslawyer.checks.combine import combine
from ruleslawyer.checks.context import FAULT_CODES, GAME, CheckContext, Part
from ruleslawyer.checks.engines import EngineChain
from ruleslawyer.checks.faults import check_faults
from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.checks.play import check_play
from ruleslawyer.checks.queries import value_query
from ruleslawyer.checks.routes import check_route
from ruleslawyer.checks.rows import check_table
from ruleslawyer.checks.setups import check_setup
from ruleslawyer.checks.tabletop.notes import Later
from ruleslawyer.checks.tabletop.questions import questions_of
from ruleslawyer.checks.unused import unused
from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Literal
from ruleslawyer.core.reads import BOARD, Reads, play_reads, reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Finding, Report
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.nodes import record
from ruleslawyer.search import slow
from ruleslawyer.search.setup_tree import SetupTree

__all__ = ["CheckOptions", "Later", "Part", "Task", "check_scenario", "combine", "find", "run_later", "tasks"]

_WHOLE_FILE = ""
_OF_PLAY = ("stall", "cannot-win", "left-behind", "overloaded")
"""Their subjects are players and kinds of piece."""


@record
class Task:
    """`subjects` are the declarations that it is there to judge. It may also blame anything that it `reads`."""

    owner: str
    subjects: frozenset[str]
    reads: frozenset[str]
    run: Callable[[], Part]

    def __call__(self) -> Part:
        return self.run()


def check_scenario(scenario: Scenario, pins: Pins | None = None, options: CheckOptions | None = None) -> Report:
    parts = [task() for task in tasks(scenario, pins, options)]
    return combine(scenario, [*parts, *_later_parts(scenario, parts, pins, options)])


def run_later(scenario: Scenario, later: Later, pins: Pins | None = None, options: CheckOptions | None = None) -> Part:
    """Work that a part has left. Its own parts go to `combine` after all those of the tasks."""
    from ruleslawyer.checks.tabletop.looks import later_look

    chosen = options or CheckOptions()
    context = CheckContext(scenario, pins or Pins(), chosen, EngineChain(chosen, {}), GAME)
    context.rest_on(questions_of(scenario).needed)
    later_look(context, later)
    return context.part()


def _later_parts(
    scenario: Scenario, parts: Iterable[Part], pins: Pins | None, options: CheckOptions | None
) -> list[Part]:
    return [run_later(scenario, later, pins, options) for part in parts for later in part.later]


def _words(words: Sequence[d.Reading], context: CheckContext) -> None:
    from ruleslawyer.checks.words import check_words

    check_words(context, words)


def _first_look(context: CheckContext) -> None:
    from ruleslawyer.checks.tabletop.looks import first_look

    first_look(context)


def tasks(scenario: Scenario, pins: Pins | None = None, options: CheckOptions | None = None) -> list[Task]:
    fixed, chosen = pins or Pins(), options or CheckOptions()
    trees: dict[Hashable, SetupTree] = {}

    def task(owner: str, needed: Reads, work: Callable[[CheckContext], object], *subjects: str) -> Task:
        def run() -> Part:
            context = CheckContext(scenario, fixed, chosen, EngineChain(chosen, trees), owner)
            context.rest_on(needed)
            with slow.collecting() as noted:
                work(context)
            return replace(context.part(), slow_paths=tuple(noted))

        return Task(owner, frozenset((owner, *subjects)), needed.names, run)

    made = [task(_WHOLE_FILE, Reads(scenario, frozenset()), lambda context: context.findings.extend(unused(scenario)))]
    long = []
    if scenario.flow:
        asked = questions_of(scenario)
        names = [d.written_name(each.name) for each in (*_in_play(scenario), *scenario.written)]
        long.append(task(GAME, asked.needed, _first_look, *(name for name in names if _is_of_play(name, scenario))))
    words = [each for each in scenario.all(d.Reading) if each.word and each.settled is None]
    words = [word for word in words if word.name not in fixed.settings and scenario.flow and scenario.flow.pieces]
    if words:
        long.append(task(words[0].name, reads(scenario, *words), partial(_words, words), *(w.name for w in words)))
    rest: list[Task] = []
    for declaration in scenario.declarations:
        if declaration.name != d.written_name(declaration.name) or declaration in words:
            continue
        needed = reads(scenario, declaration)
        if not needed.state and (work := _work_on(declaration, needed, fixed)):
            # What is quick and often at fault goes before the long tasks, so that there is soon something to read.
            is_first = not long or isinstance(declaration, d.Table | d.Setup | d.Assumption)
            (made if is_first else rest).append(task(declaration.name, needed, work))
    made += long + rest
    for needed, claims, is_main in _plays(scenario):
        names = [each.name for each in (*claims, *(_in_play(scenario) if is_main else ()))]
        work = partial(check_play, claims=claims, claims_only=not is_main)
        made.append(task(GAME if is_main else claims[0].name, needed, work, *names))
    return made


def _work_on(declaration: d.Declaration, needed: Reads, pins: Pins) -> Callable[[CheckContext], object] | None:
    match declaration:
        case d.Table():
            return partial(check_table, table=declaration)
        case d.Const(value=Literal()):
            return None
        case d.Def() | d.Const() | d.Odds():
            return partial(check_faults, needed=needed, query=value_query(needed.scenario, declaration))
        case d.Assumption():
            return partial(check_assumption, assumption=declaration)
        case d.Setup():
            return partial(check_setup, setup=declaration)
        case d.Route():
            return partial(check_route, route=declaration)
        case d.Claim():
            return partial(check_claim, claim=declaration)
        case d.Reading(settled=None) if declaration.name not in pins.settings:
            from ruleslawyer.checks.readings import check_reading

            return partial(check_reading, reading=declaration)
    return None


def _in_play(scenario: Scenario) -> list[d.Declaration]:
    return [each for each in scenario.declarations if isinstance(each, d.State | d.Move | d.Outcome)]


def _is_of_play(name: str, scenario: Scenario) -> bool:
    declared = scenario.by_name.get(name)
    return declared is None or isinstance(declared, d.Move | d.Outcome) or reads(scenario, declared).state


def _plays(scenario: Scenario) -> Iterator[tuple[Reads, list[d.Claim], bool]]:
    """A claim that reads a setup, a param or a board that play does not would multiply the game: it gets its own."""
    if scenario.flow or not _in_play(scenario):
        return

    def varying(needed: Reads) -> frozenset[str]:
        readings = [reading.name for reading in needed.open_readings]
        return frozenset((*needed.all(d.Setup), *needed.all(d.Param), *readings, *needed.names & {BOARD}))

    main = varying(play_reads(scenario))
    groups: dict[frozenset[str], list[d.Claim]] = {main: []}
    for claim in scenario.all(d.Claim):
        if (needed := reads(scenario, claim)).state:
            groups.setdefault(main | varying(needed), []).append(claim)
    for key, claims in groups.items():
        yield play_reads(scenario, claims), claims, key == main


def find(
    scenario: Scenario,
    code: str,
    subject: str,
    pins: Pins | None = None,
    options: CheckOptions | None = None,
    *,
    any_witness: bool = False,
) -> Finding | None:
    """One finding of `check_scenario`, accepted or not, from only the tasks that bear on it.

    With `any_witness`, it stops at the first params, options and board that show it: the witness may not be the
    smallest, and the message may not name every case.
    """
    # A stall or an endless game in a later world would take the place of `no-time-limit`.
    if any_witness and code != "no-time-limit":
        options = replace(options or CheckOptions(), stop_at=(code, subject))
    every = tasks(scenario, pins, options)
    parts: dict[Task, Part] = {}
    for task in _candidates(every, code, subject):
        parts[task] = part = task()
        if any((finding.code, finding.subject) == (code, subject) for finding in part.findings):
            owners = part.rests_on | ({GAME} if part.involves_play else set())
            parts.update({other: other() for other in every if other.owner in owners and other not in parts})
            break
    done = [parts[task] for task in every if task in parts]
    if not (any_witness and any((f.code, f.subject) == (code, subject) for part in done for f in part.findings)):
        done += _later_parts(scenario, done, pins, options)
    report = combine(scenario, done)
    return next((f for f in report.findings + report.accepted if (f.code, f.subject) == (code, subject)), None)


def _candidates(every: Sequence[Task], code: str, subject: str) -> Sequence[Task]:
    if code == "unused-accept":
        return every
    wanted = _WHOLE_FILE if code == "unused" else GAME if code in _OF_PLAY or subject == "play" else subject
    own = [task for task in every if wanted in task.subjects]
    return own + [task for task in every if code in FAULT_CODES and subject in task.reads and task not in own]
