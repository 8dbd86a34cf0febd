"""Whether the setups can be completed on one side only."""

from collections.abc import Iterator, Sequence

from ruleslawyer.core.declarations import Move, Setup
from ruleslawyer.core.reads import reads
from ruleslawyer.equivalence.play import differing_settings
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.seen_game import SeenGame
from ruleslawyer.equivalence.sides import Side
from ruleslawyer.equivalence.verdicts import Completion, Divergence
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.replay import replay_setups
from ruleslawyer.interpreter.setups import completions
from ruleslawyer.limits import ONLY_SOME_POINTS, GaveUp
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import Fault, or_fault


def compare_completion(
    cases: Both[Case], setups: Sequence[Setup], budget: Budget, *, into_play: bool
) -> Divergence | None:
    """After the cases. `into_play` goes on through the setups that move pieces or set state. Raises `GaveUp`."""
    can = each(lambda case: _can_complete(case, setups, budget, into_play), cases)
    return Divergence(cases, Both(setups, setups), Completion(can)) if can.old != can.new else None


def bears_on_setups(pair: Both[Configuration]) -> bool:
    """Whether the sides differ in something that is read before play begins, in a game with a flow."""
    scenario = pair.old.scenario
    if scenario.flow is None:
        return False
    early = {number for number, point in enumerate(scenario.flow.points) if point.stage == "setup"}
    moves = [move for move in scenario.all(Move) if early.intersection(move.at or ())]
    return bool(reads(scenario, *moves, *scenario.all(Setup)).names & differing_settings(pair))


def _can_complete(case: Case, setups: Sequence[Setup], budget: Budget, into_play: bool) -> bool:
    stage = replay_setups(case.world, setups, case.choices).end
    side = Side(case.world, case.world) if into_play else None
    for choices in () if isinstance(stage, Fault) else completions(stage, budget.spend):
        if side is None:
            return True
        game = SeenGame(side, choices)
        state = or_fault(game.game.first_state)
        if not isinstance(state, Fault) and _reaches_play(game, state, budget):
            return True
    return False


def _reaches_play(game: SeenGame, first: StateValues, budget: Budget) -> bool:
    """Depth first, since most setups can be completed whatever is chosen."""
    met, is_sampled = {first}, False

    def onward(state: StateValues) -> Iterator[StateValues]:
        nonlocal is_sampled
        for option in game.turn(state).options:
            is_sampled |= option.move.takes_points
            for after in game.game.branches(option, state):
                budget.spend()
                game.bill(budget)
                if not isinstance(after, Fault) and after not in met:
                    met.add(after)
                    yield after

    pending = [iter([first])]
    while pending:
        if (state := next(pending[-1], None)) is None:
            pending.pop()
        elif (point := game.side.point(state)) is None or point.stage != "setup":
            return True
        else:
            pending.append(onward(state))
    if is_sampled:
        raise GaveUp(ONLY_SOME_POINTS)
    return False
