"""Whether the options of a reading, or the meanings of a loose word, ever differ, and how much that matters."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from ruleslawyer import clock
from ruleslawyer.checks.context import CheckContext, Confidence
from ruleslawyer.checks.queries import anything
from ruleslawyer.checks.reading_consequences import weigh_play, weigh_setups, work_for
from ruleslawyer.checks.reading_pairs import Rivals
from ruleslawyer.checks.reading_uses import ReadingUse, uses_of
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import names_of, play_reads, reads
from ruleslawyer.equivalence.allowed import compare_allowed
from ruleslawyer.equivalence.confirm import confirmed
from ruleslawyer.equivalence.record import Record
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.verdicts import Divergence, Same, Unknown, Verdict
from ruleslawyer.evidence.kinds import Searched
from ruleslawyer.explain.ambiguity import ambiguous
from ruleslawyer.findings import Check, Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import with_assumptions, worlds
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget

_STATES_A_STEP = 50
"""A step of two lowered games side by side costs about as much as searching this many states."""


def check_reading(context: CheckContext, reading: d.Reading, scouted: Record | None = None) -> None:
    """With what was `scouted`, play is too large to go through, and its games have been played."""
    if reading.word == "timing":
        _check_timing(context, reading, scouted)
        return
    naming = {each.name for each in context.scenario.declarations if reading.name in names_of(each)}
    budget = Budget(0 if scouted else _most_work(context)) if context.scenario.flow else None
    places = sorted(uses_of(context, reading, budget), key=lambda place: _rank(place, naming))
    record, alike = Record(), set[str]()
    confidences, passed = list[Confidence](), list[ReadingUse]()
    for place in [*_limits_on(context, reading), *places]:
        if place.needed.names & naming <= alike:
            continue
        divergence, confidence = _compared(context, reading, place)
        if divergence:
            record.add(divergence)
            passed = [place]
            break
        confidences.append(confidence)
        passed.append(place)
        # A def that reads a setup was compared on finished setups only, but may be used in the middle of one.
        if isinstance(place.declaration, d.Table | d.Def | d.Const) and not place.needed.setups:
            alike |= set() if confidence.doubt else {place.declaration.name}
    first = passed[0].declaration if record.best else None
    is_open = any(confidence.doubt for confidence in confidences)
    if (record.best and not context.options.stop_at) or (is_open and not record.best):
        first = _weigh(context, reading, places, record, first, scouted)
    for place in passed:
        context.rest_on(place.needed)
    if record.best:
        context.rests_on -= {first.name} if first else set()
        context.report([ambiguous(reading, confirmed(record.best), first, record.failures)], record.best.engine)
    else:
        _record_no_difference(context, reading, confidences, record)


def _rank(place: ReadingUse, naming: set[str]) -> tuple[bool, bool]:
    """What is cheap to compare comes first, and then what names the reading itself."""
    return place.needed.state or place.declaration is None, not (place.declaration and place.declaration.name in naming)


def _has_pieces(context: CheckContext) -> bool:
    return bool(context.scenario.flow and context.scenario.flow.pieces)


def _most_work(context: CheckContext) -> int:
    """With pieces, a search that stops early is `bounded`. Without, it would leave a warning, so it goes on longer."""
    return work_for(context) if _has_pieces(context) else max(1, context.options.max_states // _STATES_A_STEP)


def _compared(context: CheckContext, reading: d.Reading, place: ReadingUse) -> tuple[Divergence | None, Confidence]:
    is_static = not place.needed.state and place.declaration is not None
    sweep, rivals = Sweep(context, place.needed, leave_open=is_static), Rivals(context, reading, place.needed)
    engines = {"z3" if context.options.engine == "z3" and is_static else "explore"}

    def ask(world: Configuration) -> Divergence | None:
        is_limit = isinstance(place.declaration, d.Assumption | d.Param)
        for pair in [Both(world, world)] if is_limit else rivals.pairs_in(world):
            verdict = place.compare(pair)
            if isinstance(verdict, Unknown):
                raise GaveUp(verdict.reason)
            engines.add(verdict.engine)
            if isinstance(verdict, Divergence):
                return verdict
        return None

    hit = sweep.first(ask)
    return hit and sweep.smallest(*hit, ask), sweep.confidence._replace(engine=max(engines))


def _limits_on(context: CheckContext, reading: d.Reading) -> list[ReadingUse]:
    """The first assumption or param through which the reading says what may be played.

    To rule an option out altogether, or along with an option of another reading, is no difference between them.
    """
    scenario = context.scenario
    limits = (each for each in scenario.declarations if isinstance(each, d.Assumption | d.Param))
    reading_it = [each for each in limits if reading.name in reads(scenario, each).names]
    if not reading_it:
        return []
    rivals = Rivals(context, reading, reads(scenario, *reading_it))
    names = [each.name for each in with_assumptions(rivals.needed).open_readings]

    def is_ever_allowed(world: Configuration) -> bool:
        options = {name: world.settings[name] for name in (*names, reading.name)}
        pins = replace(context.pins, settings={**context.pins.settings, **options})
        return any(_can_be_closed(context, each) for each in worlds(rivals.needed, pins))

    def compare(pair: Both[Configuration]) -> Verdict:
        world = pair.old if reading.name in pair.old.settings else pair.old.closed({reading.name: 0})
        for options in permutations(range(len(reading.answers)), 2):
            if world.settings[reading.name] in options[: 2 if reading.word else 1]:
                sides = Both(*(world.closed({reading.name: option}) for option in options))
                verdict = compare_allowed(sides, rivals.assumptions, context.options)
                if isinstance(verdict, Divergence) and is_ever_allowed(sides.new):
                    return verdict
        return Same()

    return [ReadingUse(reading_it[0], rivals.needed, compare)]


def _can_be_closed(context: CheckContext, world: Configuration) -> bool:
    return not world.open_params or bool(context.engine.satisfy(world, anything("game", world.scenario.span)))


def _weigh(
    context: CheckContext,
    reading: d.Reading,
    places: Sequence[ReadingUse],
    record: Record,
    first: d.Declaration | None,
    scouted: Record | None,
) -> d.Declaration | None:
    """Where a value differs, the first setup that uses it may show that as players would meet it."""
    setups = [place for place in places if isinstance(place.declaration, d.Setup)]
    if isinstance(first, d.Def | d.Table | d.Const):
        for place in [place for place in setups if first.name in place.needed.names][:1]:
            if divergence := _compared(context, reading, place)[0]:
                record.best, first = None, place.declaration
                record.add(divergence)
    if record.best:
        weigh_setups(context, reading, setups, record)
    if scouted:
        record.include(scouted)
    if (weighing := weigh_play(context, reading, record, is_played=bool(scouted))) and record.best:
        weighing.try_completing()
        weighing.try_odds()
    return first


def _check_timing(context: CheckContext, reading: d.Reading, scouted: Record | None) -> None:
    """To judge an outcome later always makes play last longer. That matters only if the result can change."""
    record, needed = scouted or Record(), play_reads(context.scenario)
    weighing = weigh_play(context, reading, record, is_played=bool(scouted))
    if weighing and weighing.doubt and record.wants("result") and not _has_pieces(context):
        weighing.follow_every_game(_most_work(context))
    context.rest_on(needed)
    if record.best and not record.wants("result"):
        context.report([ambiguous(reading, confirmed(record.best), None, record.failures)], "explore")
    else:
        confidence = Confidence("explore", weighing.doubt if weighing else "", bool(weighing and weighing.is_sampled))
        _record_no_difference(context, reading, [confidence], record)


def _record_no_difference(
    context: CheckContext, reading: d.Reading, confidences: Sequence[Confidence], record: Record
) -> None:
    confidence = Confidence(
        max((confidence.engine for confidence in confidences), default="explore"),
        next((confidence.doubt for confidence in confidences if confidence.doubt), ""),
        any(confidence.is_sampled for confidence in confidences),
    )
    if confidence.doubt and _has_pieces(context) and clock.seconds_left() != 0:
        rivals = Rivals(context, reading, play_reads(context.scenario))
        searched = Searched(games=sum(games for world, games in record.games.items() if rivals.is_full_size(world)))
        context.checks.append(Check("ambiguous", reading.name, "bounded", confidence.engine, searched=searched))
        return
    context.none_found("ambiguous", reading.name, f"the options of `{reading.name}` ever differ", confidence)
    if not (confidence.doubt or reading.word):
        where = "on the boards that were tried" if confidence.is_sampled else "in any case"
        message = f"How `{reading.name}` is read makes no difference {where}."
        mend = "Leave it as it is, or `read` it one way in a ruling, to spare players the question."
        context.findings.append(Finding("harmless-reading", reading.name, message, reading.span, mend=mend))
