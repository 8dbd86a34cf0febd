"""A finding's case as scenes to step through. A reading has two tellings of it, one for each meaning."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, pairwise, product
from random import Random

from ruleslawyer.core.declarations import Claim, Reading, written_name
from ruleslawyer.core.statements import Choose
from ruleslawyer.evidence.example import Example
from ruleslawyer.findings import Finding, Json
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.game import LegalMove
from ruleslawyer.interpreter.wording import wording_text
from ruleslawyer.play.chance import Chance
from ruleslawyer.play.position import Position
from ruleslawyer.play.script import positions_of
from ruleslawyer.service.loading import Loaded
from ruleslawyer.service.offers import choice_offer, move_offer, takes_a_point
from ruleslawyer.service.regions import reach_of
from ruleslawyer.service.rulers import Asking
from ruleslawyer.service.scenes import scene_of, table_of
from ruleslawyer.values.faults import DoesNotReplay, Fault

_MOST_OFFERS, _MOST_TRIES, _THROWS = 12, 200, 20


def tellings_of(loaded: Loaded, finding: Finding) -> list[list[Position]]:
    """The positions that are worth a look: each before a move or a choice, and the last. A case may have none."""
    example = finding.witness and finding.witness.example
    if not example or (example.trace is None and not example.choices and not example.rival):
        return []
    tellings = [_stops(loaded, each) for each in (example, example.other) if each]
    if example.parting and (parted := _parted(tellings[0][-1], tellings[1][-1], example.parting)):
        return [[*stops, last] for stops, last in zip(tellings, parted, strict=True)]
    return tellings


def _stops(loaded: Loaded, example: Example) -> list[Position]:
    script = positions_of(loaded.scenario, example, loaded.pins, Random(0))
    stops = [here for here, then in pairwise(script) if here.step or here.is_decision or then.moves > here.moves]
    return [*stops, script[-1]]


def _parted(one: Position, other: Position, name: str) -> list[Position] | None:
    """Where a move of that name leads under each meaning, with the same dice, if that is seen to differ."""
    named = [option for option in one.turn.options if written_name(option.move.name) == name]
    for seed, option in islice(product(range(_THROWS), named), _MOST_TRIES):
        if twin := other.offered(option.move.name, option.arguments):
            chances = Chance(seed), Chance(seed)
            moves = zip((one, other), (option, twin), chances, strict=True)
            ends = [chance.go_on(here.after_move(move, chance.roller)) for here, move, chance in moves]
            if ends[0].state != ends[1].state or bool(ends[0].trouble) != bool(ends[1].trouble):
                return ends
    return None


def case_of(loaded: Loaded, finding: Finding) -> dict[str, Json]:
    """Its tellings, and the pictures that the book draws where it has no play, or is about a route."""
    from ruleslawyer.book.situations import Situation

    witness, subject = finding.witness, loaded.scenario.by_name.get(finding.subject)
    example, tellings = witness and witness.example, tellings_of(loaded, finding)
    asking = Asking(subject, example.arguments) if example and isinstance(subject, Claim) else None
    ends = [stops[-1] for stops in tellings]
    disputed = [*_lone(*ends), *_lone(*reversed(ends))] if len(ends) == 2 else []
    asking = Asking(disputed[0]) if disputed else asking
    sides: list[dict[str, Json]] = [{} for _ in (witness and witness.sides) or tellings]
    if witness and isinstance(subject, Reading):
        for side, (option, follows) in zip(sides, witness.sides.items(), strict=True):
            answer = subject.answers[subject.type.members.index(option)]
            side |= {"meaning": wording_text(answer, Configuration(loaded.scenario)), "follows": follows}
    for side, stops in zip(sides, tellings, strict=False):
        side["table"] = table_of(stops[0].world)
        side["steps"] = [
            scene_of(here, before, asking=asking if here is stops[-1] else None)
            for before, here in pairwise([None, *stops])
            if here
        ]
    if example and len(tellings) == 2:
        for side, own, other in zip(sides, ends, reversed(ends), strict=True):
            side["only"] = [*islice(_offered_only(own, other, example), _MOST_OFFERS)]
            if disputed and takes_a_point(disputed[0]) and own.game and not own.trouble:
                side["reach"] = reach_of(own, disputed[0])
    pictures: list[Json] = []
    if example and (not tellings or (example.trace is None and len(tellings) == 1) or finding.code == "no-route"):
        with suppress(DoesNotReplay):
            drawn = Situation(finding, loaded.scenario).pictures()
            pictures = [{"svg": each.svg, "description": each.description} for each in drawn]
    return {"sides": [*sides], "pictures": pictures}


def _offered_only(own: Position, other: Position, example: Example) -> Iterator[Json]:
    """What may be done in the one position, and not in the other."""
    if own.step and other.step and isinstance(own.step.line, Choose) and own.step.line is other.step.line:
        rival = dict(example.rival)
        with suppress(Fault, KeyError):
            values = tuple(rival[blank.slot] for blank in own.step.blanks)
            if not own.step.broken(values) and other.step.broken(values):
                yield choice_offer(own.step, values)
    yield from (move_offer(option, own) for option in _lone(own, other))


def _lone(own: Position, other: Position) -> Iterator[LegalMove]:
    """Games that have parted already differ in their moves for other reasons than the word."""
    options = own.turn.options if own.is_decision and own.moves == other.moves else ()
    return (option for option in options if not other.offered(option.move.name, option.arguments))
