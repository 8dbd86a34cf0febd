"""The searches and proofs of games with a flow, against brute force. RULESLAWYER_EXAMPLES tries more."""

import os
from itertools import islice
from random import Random

import pytest

from ruleslawyer.checks.tabletop.family import Family
from ruleslawyer.checks.tabletop.findings import finding_of
from ruleslawyer.checks.tabletop.notes import Notes
from ruleslawyer.checks.tabletop.proofs import proved_goals
from ruleslawyer.checks.tabletop.questions import PREMISE, questions_of
from ruleslawyer.core.declarations import Outcome, written_name
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.renaming import renamed_state
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.goals import probed
from ruleslawyer.search.tabletop.following import Follower
from ruleslawyer.search.tabletop.guided import GuidedGames
from ruleslawyer.search.tabletop.lookout import Lookout
from ruleslawyer.search.tabletop.shrinking import Shrinker
from ruleslawyer.search.tabletop.symmetry import piece_runs
from ruleslawyer.search.tabletop.table import Budget, FlowGame, Trail
from ruleslawyer.search.tabletop.whole import UNENDING, WholeSearch
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.values.faults import Fault, or_fault
from tests.generators.tabletop import scenario
from tests.search.test_compiled import assert_agree

FIRST, EXAMPLES = int(os.environ.get("RULESLAWYER_SEED", "0")), int(os.environ.get("RULESLAWYER_EXAMPLES", "8"))
SEEDS = range(FIRST, FIRST + EXAMPLES)
MOST_STATES = 400


def opened(seed):
    loaded = load_text(str(scenario(seed)))
    if loaded.flow is None:
        pytest.skip("It has no flow.")
    questions = questions_of(loaded)
    return questions, Family(questions.needed, Pins())


def brute_force(world, choices, probes):
    """The goals that single states and moves show, by the interpreter. `None` if there are too many states."""
    game, goals = Game(world, choices), set()
    seen = {first := or_fault(game.first_state)}
    waiting = [first]
    for state in waiting:
        if len(seen) > MOST_STATES:
            return None
        turn = None if isinstance(state, Fault) else game.turn(state)
        if fault := turn.fault if turn else state:
            goals.add((fault.code, written_name(fault.subject)))
        if turn:
            goals |= {goal for goal, _ in probed(game, probes, state)}
            named = [o.move for o in turn.options if o.move.role in ("written", "rule")]
            goals |= {("happens", written_name(each.name)) for each in (*named, *(h.outcome for h in turn.outcomes))}
            if turn.problem and world.scenario.all(Outcome):
                goals.add((turn.problem[0], written_name(turn.problem[1])))
            following = {after for option in turn.options for after in game.branches(option, state)} - seen
            seen |= following
            waiting += following
    return goals


def goals_of(lookout):
    return {*lookout.found, *(("happens", name) for name in lookout.happened)}


def searched(game, probes, work=3_000_000):
    lookout = Lookout(probes)
    return lookout, WholeSearch([(game.first, Trail(game))], lookout).run(Budget(work), work)


def assert_replays(goal, case, loop, questions):
    if goal not in questions.expected and PREMISE not in goal[1]:
        assert finding_of(goal, case, loop, questions).witness


@pytest.mark.parametrize("seed", SEEDS)
def test_searches_and_games_find_what_is_there_and_no_more(seed):
    (questions, family), random = opened(seed), Random(seed)
    world = family.drawn({}, random)
    for choices in islice(starts(world, family.setups), 1):
        game = FlowGame(world, choices)
        assert_agree(world, choices, questions.probes, random, moves=25)
        whole, is_whole = searched(game, questions.probes)
        if is_whole and (expected := brute_force(world, choices, questions.probes)) is not None:
            found = {goal for goal in goals_of(whole) if goal[0] not in ("undecided", *UNENDING)}
            # A probe that has come true is not asked again, so its faults may go unseen.
            assert {goal for goal in found ^ expected if goal[0] != "probe-fault"} == set() and found <= expected
        played, budget = Lookout(questions.probes, most_states_of_an_order=100), Budget(300_000)
        games = GuidedGames(world, lambda game=game: game, played, random)
        while not budget.is_spent:
            games.play(budget)
        if is_whole:
            assert {goal for goal in goals_of(played) if goal[0] not in (*UNENDING, "probe-fault")} <= goals_of(whole)
        for goal, case in whole.found.items():
            assert_replays(goal, case, whole.loops.get(goal, ()), questions)
        least = {name: sizes[0] for name, sizes in family.sizes.items()}
        for goal, case in islice(played.found.items(), 2):
            shown = Shrinker(Follower(goal, questions.probes), least, family.resized).shrunk(case)
            assert shown or goal[0] in UNENDING
            case, loop = shown[:2] if shown else (case, played.loops.get(goal, ()))
            assert_replays(goal, case, loop, questions)


@pytest.mark.parametrize("seed", SEEDS)
def test_states_are_alike_under_any_renaming(seed):
    (_, family), random = opened(seed), Random(seed)
    world = family.drawn(family.largest(), random)
    game = family.starter(world, random, Budget(0))()
    state = game and game.first
    for _ in range(40):
        if not state or isinstance(state, Fault) or not (options := game.turn(state).options):
            break
        runs = piece_runs(world) if not game.choices else ()
        names = {old: new for run in runs for old, new in zip(run, random.sample(run, len(run)), strict=True)}
        assert game.symmetry.likeness(renamed_state(state, names, world)) == game.symmetry.likeness(state)
        state = random.choice(list(game.branches(random.choice(options), state)))


@pytest.mark.parametrize("seed", SEEDS[: (len(SEEDS) + 2) // 3])
def test_what_is_proved_at_every_size_is_not_found_at_any(seed):
    (questions, family), random = opened(seed), Random(seed)
    try:
        proved = proved_goals(family, questions, Notes(), effort=1) | questions.impossible
    except GaveUp:
        proved = questions.impossible
    for sizes in (family.smallest(), {}, family.largest()):
        world = family.drawn(sizes, random)
        if game := family.starter(world, random, Budget(0))():
            found = goals_of(searched(game, questions.probes, 1_000_000)[0])
            assert not proved & {*found, *((kind, "*") for kind, _ in found)}
