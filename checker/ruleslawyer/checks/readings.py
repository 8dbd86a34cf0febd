"""Whether the options of a reading ever differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ruleslawyer.checks.context import CheckContext, Confidence
from ruleslawyer.checks.reading_uses import Difference, ReadingUse, uses_of
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import named_in
from ruleslawyer.english import listed
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.findings import Finding, Label
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.faults import DoesNotReplay
from ruleslawyer.interpreter.replay import check_settings
from ruleslawyer.interpreter.wording import wording_text


def check_reading(context: CheckContext, reading: d.Reading) -> None:
    scenario = context.scenario
    naming = {each.name for each in scenario.declarations if reading.name in named_in(each)}
    alike: set[str] = set()
    confidences, passed = [], []
    places = sorted(uses_of(context, reading), key=lambda place: _rank(place, naming))
    for place in places:
        if place.needed.names & naming <= alike:
            continue
        finding, confidence = _compared(context, reading, place)
        if finding:
            context.rest_on(place.needed)
            context.rests_on -= {place.declaration.name} if place.declaration else set()
            context.report([_on_the_table(context, reading, place, places) or finding], confidence.engine)
            return
        confidences.append(confidence)
        passed.append(place.needed)
        # A def that reads a setup was compared on finished setups only, but may be used in the middle of one.
        if isinstance(place.declaration, d.Table | d.Def | d.Const) and not place.needed.setups:
            alike |= set() if confidence.doubt else {place.declaration.name}
    for needed in passed:
        context.rest_on(needed)
    _record_harmless(context, reading, confidences)


def _compared(context: CheckContext, reading: d.Reading, place: ReadingUse) -> tuple[Finding | None, Confidence]:
    sweep = Sweep(context, place.needed, leave_open=not place.needed.state and place.declaration is not None)
    ask = partial(_differences, reading, place, sweep)
    hit = sweep.first(lambda world: next(ask(world), None))
    return hit and sweep.shrunk(*hit, ask), sweep.confidence


def _on_the_table(
    context: CheckContext, reading: d.Reading, place: ReadingUse, places: Sequence[ReadingUse]
) -> Finding | None:
    """Where a def differs, the first setup that uses it may show that in a way that players would meet."""
    if isinstance(place.declaration, d.Def):
        for other in places:
            if isinstance(other.declaration, d.Setup) and place.declaration.name in other.needed.names:
                return _compared(context, reading, other)[0]
    return None


def _rank(place: ReadingUse, naming: set[str]) -> tuple[bool, bool]:
    """What is cheap to compare comes first, and then what names the reading itself."""
    return place.needed.state or place.declaration is None, not (place.declaration and place.declaration.name in naming)


def _record_harmless(context: CheckContext, reading: d.Reading, confidences: Sequence[Confidence]) -> None:
    engines = [confidence.engine for confidence in confidences]
    confidence = Confidence(
        "z3" if "z3" in engines else "explore",
        next((confidence.doubt for confidence in confidences if confidence.doubt), ""),
        any(confidence.is_sampled for confidence in confidences),
    )
    context.none_found("ambiguous", reading.name, f"the options of `{reading.name}` ever differ", confidence)
    if not confidence.doubt:
        where = "on the boards that were tried" if confidence.is_sampled else "in any case"
        message = f"How `{reading.name}` is read makes no difference {where}."
        mend = "Leave it as it is, or `read` it one way in a ruling, to spare players the question."
        context.findings.append(Finding("harmless-reading", reading.name, message, reading.span, mend=mend))


def _differences(reading: d.Reading, place: ReadingUse, sweep: Sweep, world: Configuration) -> Iterator[Finding]:
    """Compares the world's option with the next one that the params and assumptions allow."""
    later = range(world.settings[reading.name] + 1, len(reading.type.members))
    others = (world.closed({reading.name: option}) for option in later)
    other = next((other for other in others if _is_allowed(other, sweep)), None)
    if other and (difference := place.compare(world, other)):
        yield _ambiguous(reading, place, difference, {world.settings[reading.name], other.settings[reading.name]})


def _is_allowed(world: Configuration, sweep: Sweep) -> bool:
    try:
        check_settings(world)
    except DoesNotReplay:
        return False
    return sweep.allows(world)


def _ambiguous(reading: d.Reading, place: ReadingUse, difference: Difference, options: set[int]) -> Finding:
    case, names = difference.case, reading.type.members
    ours = case.world.settings[reading.name]
    (theirs,) = options - {ours}
    sides = {names[ours]: difference.ours, names[theirs]: difference.theirs}
    answers = {name: wording_text(answer, case.world) for name, answer in zip(names, reading.answers, strict=True)}
    ending = [f'Read as {option} ("{answers[option]}"), {clause}.' for option, clause in sides.items()]
    witness = witness_of(
        case, difference.setups, difference.parameters, ending=ending, untold=[reading.name], rival=difference.rival
    )
    where = f"`{place.declaration.name}`" if place.declaration else "play"
    both = listed(names[option] for option in sorted(options))
    return Finding(
        "ambiguous",
        reading.name,
        f"It matters how `{reading.name}` is read: {both} differ in {where}.",
        reading.span,
        wording_text(reading.notes.wording, case.world) or "this can be read in more than one way",
        (Label(place.declaration.span, "and that makes a difference here"),) if place.declaration else (),
        replace(witness, sides=sides),
        f"Settle it with a ruling, such as `read {reading.name} as {names[0]}`.",
    )
