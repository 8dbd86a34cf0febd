"""The finding for a reading or a loose word that makes a difference."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ruleslawyer.core.declarations import Declaration, Reading, written_name
from ruleslawyer.core.expressions import Variable
from ruleslawyer.english import listed
from ruleslawyer.equivalence import verdicts as v
from ruleslawyer.equivalence.seen import Failure, each
from ruleslawyer.explain.host import with_host
from ruleslawyer.explain.seen import failure_text
from ruleslawyer.explain.sides import clauses
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.findings import Finding, Key, Label, Witness
from ruleslawyer.interpreter.cases import example_of
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.wording import wording_text

_MOST_FAULTS_NAMED = 3
_CONSEQUENCES = {
    "result": "The same moves and rolls can end with another result.",
    "setup": "There is a game that can be set up under only one of them.",
    "odds": "The odds of the game differ.",
    "legal": "What may be done differs.",
    "value": "",
}


def ambiguous(
    reading: Reading, divergence: v.Divergence, place: Declaration | None, failures: Mapping[Failure, Configuration]
) -> Finding:
    """`place` is where the options were first seen to differ, unless in play. `failures` come with their options."""
    names, world = reading.type.members, divergence.cases.old.world
    both = listed(names[option] for option in sorted(case.world.settings[reading.name] for case in divergence.cases))
    if reading.word:
        message = f"It matters how `{reading.word}` is read in `{reading.name.rpartition('.')[0]}`: {both} differ."
    else:
        where = f"`{written_name(place.name)}`" if place else "play"
        message = f"It matters how `{reading.name}` is read: {both} differ in {where}."
    brought = [
        f"Read as {names[side.settings[reading.name]]}, it brings {failure_text(failure)} ({failure.code}), "
        "in a case where another meaning does not."
        for failure, side in list(failures.items())[:_MOST_FAULTS_NAMED]
    ]
    finding = Finding(
        "ambiguous",
        reading.name,
        " ".join(filter(None, (message, _CONSEQUENCES[divergence.consequence], *brought))),
        reading.span,
        wording_text(reading.notes.wording, world) or "this can be read in more than one way",
        (Label(place.span, "and that makes a difference here"),) if place and not reading.word else (),
        _witness(reading, divergence),
        f"Settle it with a ruling, such as `read {reading.name} as {names[0]}`.",
        consequence=divergence.consequence,
        is_slight=bool(reading.word) and (divergence.consequence == "value" or reading.is_hairline),
        cause=_fault_met_later(reading, divergence),
    )
    return with_host(finding, world.scenario)


def _fault_met_later(reading: Reading, divergence: v.Divergence) -> Key | None:
    """To judge an outcome later lets play go on, and so meet any fault that the game has."""
    if reading.word != "timing" or not isinstance(results := divergence.difference, v.Results):
        return None
    return next(((end.failure.code, end.failure.subject) for end in results.endings if end.failure), None)


def _witness(reading: Reading, divergence: v.Divergence) -> Witness:
    difference, side = divergence.difference, _telling_side(divergence)
    case, names = divergence.cases[side], reading.type.members
    options, told = each(lambda own: own.world.settings[reading.name], divergence.cases), clauses(divergence)
    sides = {names[options[at]]: told[at] for at in (side, 1 - side)}
    answers = {name: wording_text(answer, case.world) for name, answer in zip(names, reading.answers, strict=True)}
    ending = [f'Read as {option} ("{answers[option]}"), {clause}.' for option, clause in sides.items()]
    parameters: Sequence[Variable] = ()
    rival = None
    if isinstance(difference, v.Values):
        parameters, case = difference.parameters[side], replace(case, arguments=difference.arguments[side] or ())
    elif isinstance(difference, v.Settles):
        parameters = difference.parameters
    elif isinstance(difference, v.Choice):
        rival = {blank.slot: value for blank, value in zip(difference.step.blanks, difference.values, strict=True)}
    # Where the two games have drifted apart on the way, the story is that of one option.
    untold = [] if isinstance(difference, v.Results) else [reading.name]
    witness = witness_of(case, divergence.setups[side], parameters, ending=ending, untold=untold, rival=rival)
    other = example_of(divergence.cases[1 - side], divergence.setups[1 - side], rival=rival)
    parting = difference.call.name if isinstance(difference, v.Effect) and difference.call else ""
    example = witness.example and replace(witness.example, other=other, parting=parting)
    return replace(witness, sides=sides, example=example)


def _telling_side(divergence: v.Divergence) -> int:
    """The first, unless only the other's case shows it all."""
    match divergence.difference:
        case v.Values(arguments=arguments):
            return int(arguments.old is None)
        case v.Allowed(shows) | v.Settles(has_case=shows):
            return int(not shows.old)
        case v.Completion(can):
            return int(can.old and divergence.cases.new.trace is not None)
        case v.Results():
            return int(len(divergence.cases.new.trace or ()) > len(divergence.cases.old.trace or ()))
    return 0
