"""A finding's witness, as positions to step through."""

from random import Random

from ruleslawyer.core.scenario import Scenario
from ruleslawyer.evidence.example import Example
from ruleslawyer.interpreter.cases import case_of, setups_of
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.play.matches import Matches
from ruleslawyer.play.position import Position
from ruleslawyer.values.dice import scripted
from ruleslawyer.values.faults import DoesNotReplay


def positions_of(scenario: Scenario, example: Example, pins: Pins, random: Random) -> list[Position]:
    """From the start to the witness's last step. What it does not say is picked at random, so that play can go on."""
    case = case_of(scenario, example)
    fixed = Pins({**pins.settings, **case.world.settings}, (case.world.board,) if case.world.board else pins.boards)
    positions = [Matches(scenario, fixed, first=setups_of(scenario, example)).draw(random).start]
    while (step := positions[-1].step) and all(blank.slot in case.choices for blank in step.blanks):
        positions.append(positions[-1].after_values(tuple(case.choices[blank.slot] for blank in step.blanks)))
    for played in case.trace or ():
        if (option := positions[-1].offered(played.move, played.arguments)) is None:
            raise DoesNotReplay(f"`{played.move}` is not allowed at that point of the witness.")
        positions.append(positions[-1].after_move(option, scripted(played.rolls)))
    return positions
