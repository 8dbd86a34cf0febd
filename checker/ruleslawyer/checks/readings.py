"""Whether the options of a reading ever differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ruleslawyer.checks.inquiry import Inquiry, Standing
from ruleslawyer.checks.reading_places import Difference, Place, places_of
from ruleslawyer.checks.sweep import Sweep
from ruleslawyer.english import listed
from ruleslawyer.findings import Finding, Label
from ruleslawyer.model import declarations as d
from ruleslawyer.model.reads import named_in
from ruleslawyer.runtime.faults import DoesNotReplay
from ruleslawyer.runtime.replay import check_settings
from ruleslawyer.runtime.witness import witness_of
from ruleslawyer.runtime.wording import wording_text
from ruleslawyer.runtime.world import World


def check_reading(inquiry: Inquiry, reading: d.Reading) -> None:
    scenario = inquiry.scenario
    naming = {each.name for each in scenario.declarations if reading.name in named_in(each)}
    alike: set[str] = set()
    standings, passed = [], []
    places = sorted(places_of(inquiry, reading), key=lambda place: _rank(place, naming))
    for place in places:
        if place.needed.names & naming <= alike:
            continue
        finding, standing = _compared(inquiry, reading, place)
        if finding:
            inquiry.rest_on(place.needed)
            inquiry.rests_on -= {place.declaration.name} if place.declaration else set()
            inquiry.report([_on_the_table(inquiry, reading, place, places) or finding], standing.engine)
            return
        standings.append(standing)
        passed.append(place.needed)
        # A def that reads a setup was compared on finished setups only, but may be used in the middle of one.
        if isinstance(place.declaration, d.Table | d.Def | d.Const) and not place.needed.setups:
            alike |= set() if standing.doubt else {place.declaration.name}
    for needed in passed:
        inquiry.rest_on(needed)
    _record_harmless(inquiry, reading, standings)


def _compared(inquiry: Inquiry, reading: d.Reading, place: Place) -> tuple[Finding | None, Standing]:
    sweep = Sweep(inquiry, place.needed, leave_open=not place.needed.state and place.declaration is not None)
    ask = partial(_differences, reading, place, sweep)
    hit = sweep.first(lambda world: next(ask(world), None))
    return hit and sweep.shrunk(*hit, ask), sweep.standing


def _on_the_table(inquiry: Inquiry, reading: d.Reading, place: Place, places: Sequence[Place]) -> Finding | None:
    """Where a def differs, the first setup that uses it may show that in a way that players would meet."""
    if isinstance(place.declaration, d.Def):
        for other in places:
            if isinstance(other.declaration, d.Setup) and place.declaration.name in other.needed.names:
                return _compared(inquiry, reading, other)[0]
    return None


def _rank(place: Place, naming: set[str]) -> tuple[bool, bool]:
    """What is cheap to compare comes first, and then what names the reading itself."""
    return place.needed.state or place.declaration is None, not (place.declaration and place.declaration.name in naming)


def _record_harmless(inquiry: Inquiry, reading: d.Reading, standings: Sequence[Standing]) -> None:
    engines = [standing.engine for standing in standings]
    standing = Standing(
        "z3" if "z3" in engines else "explore",
        next((standing.doubt for standing in standings if standing.doubt), ""),
        any(standing.is_sampled for standing in standings),
    )
    inquiry.none_found("ambiguous", reading.name, f"the options of `{reading.name}` ever differ", standing)
    if not standing.doubt:
        where = "on the boards that were tried" if standing.is_sampled else "in any case"
        message = f"How `{reading.name}` is read makes no difference {where}."
        mend = "Leave it as it is, or `read` it one way in a ruling, to spare players the question."
        inquiry.findings.append(Finding("harmless-reading", reading.name, message, reading.span, mend=mend))


def _differences(reading: d.Reading, place: Place, sweep: Sweep, world: World) -> Iterator[Finding]:
    """Compares the world's option with the next one that the params and assumptions allow."""
    later = range(world.settings[reading.name] + 1, len(reading.type.members))
    others = (world.closed({reading.name: option}) for option in later)
    other = next((other for other in others if _is_allowed(other, sweep)), None)
    if other and (difference := place.compare(world, other)):
        yield _ambiguous(reading, place, difference, {world.settings[reading.name], other.settings[reading.name]})


def _is_allowed(world: World, sweep: Sweep) -> bool:
    try:
        check_settings(world)
    except DoesNotReplay:
        return False
    return sweep.allows(world)


def _ambiguous(reading: d.Reading, place: Place, difference: Difference, options: set[int]) -> Finding:
    case, names = difference.case, reading.type.members
    ours = case.world.settings[reading.name]
    (theirs,) = options - {ours}
    sides = {names[ours]: difference.ours, names[theirs]: difference.theirs}
    answers = {name: wording_text(answer, case.world) for name, answer in zip(names, reading.answers, strict=True)}
    ending = [f'Read as {option} ("{answers[option]}"), {clause}.' for option, clause in sides.items()]
    witness = witness_of(case, difference.setups, difference.parameters, ending=ending, untold=[reading.name])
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
