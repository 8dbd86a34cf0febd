"""The searches agree with each other, and with brute force, on generated games. RULESLAWYER_EXAMPLES tries more."""

import os

from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from ruleslawyer.core.declarations import Outcome
from ruleslawyer.equivalence.play import compare_play
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.verdicts import Same
from ruleslawyer.interpreter.game import argument_lists
from ruleslawyer.interpreter.replay import query_results, replay_play, replay_query
from ruleslawyer.interpreter.setups import starts
from ruleslawyer.search.explore import explore, first_states
from ruleslawyer.search.space import Errand, players_of
from ruleslawyer.search.survey import survey
from ruleslawyer.values.faults import Fault
from tests.generators.games import games
from tests.search.oracles import WAYS, Brute, described, searching, worlds_of

MOST_STATES = 120
examples = settings(
    max_examples=int(os.environ.get("RULESLAWYER_EXAMPLES", "30")),
    derandomize=True,
    database=None,
    phases=[Phase.generate],
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def errand_for(world, setups, probes):
    errand = Errand(world, list(starts(world, setups)), MOST_STATES, probes, edges=True, chances=True)
    with searching(WAYS[1]):
        assume(explore(errand, first_states(world, errand.starts)).is_whole)
    return errand


@examples
@given(games(), st.randoms(use_true_random=True))
def test_the_searches_build_one_graph(text, random):
    worlds, setups, probes = worlds_of(text)
    errand = errand_for(random.choice(worlds), setups, probes)
    graphs = []
    for way in WAYS:
        with searching(way):
            graphs.append(described(explore(errand, first_states(errand.world, errand.starts))))
    assert graphs[0] == graphs[1] == graphs[2]


def places_of_goals(brute, probes):
    """For each goal, the states that show it, each with the moves that it takes from there."""
    scenario, places = brute.world.scenario, {}

    def note(goal, states, moves=0):
        for state in states:
            places.setdefault(goal, set()).add((state, moves))

    for state in brute.moves:
        game, values = state
        turn = game.turn(values)
        for name in [*(o.move.name for o in turn.options), *(h.outcome.name for h in turn.outcomes)]:
            note(("happens", name), [state])
        for goal in (turn.fault and turn.fault.key, scenario.all(Outcome) and turn.problem):
            note(goal, [state] if goal else [])
        for fault in (fault for option in turn.options for fault in game.branches(option, values).faults):
            note(fault.key, [state], 1)
        for key, query in probes.items():
            for arguments in argument_lists(query.parameters, brute.world.frame()):
                for result in filter(None, query_results(query, brute.world, game.choices, arguments, values)):
                    is_fault = isinstance(result, Fault)
                    note(("probe-fault", " ".join([key, *result.key])) if is_fault else ("probe", key), [state])
    for state in brute.undecided():
        note(("undecided", brute.moves[state][0][0].move.name), [state])
    if scenario.all(Outcome):
        note(("endless", "game"), brute.endless())
        for player in players_of(brute.world):
            name = scenario.players.members[player] if hasattr(scenario.players, "members") else str(player)
            note(("stall", name), brute.stalled_by(player))
        if not any(kind in ("endless", "stall") for kind, _ in places):
            note(("no-time-limit", "game"), brute.dawdling())
    return places


@examples
@given(games(), st.randoms(use_true_random=True))
def test_surveys_find_what_brute_force_does_by_shortest_traces(text, random):
    worlds, setups, probes = worlds_of(text)
    world = random.choice(worlds)
    errand = errand_for(world, setups, probes)
    brute = Brute(world, setups)
    places = places_of_goals(brute, probes)
    depths = {goal: min(brute.depth[state] + moves for state, moves in where) for goal, where in places.items()}
    depths |= {first.key: 0 for first in first_states(world, errand.starts) if isinstance(first, Fault)}
    for way in WAYS:
        with searching(way):
            result = survey(world, setups, probes, MOST_STATES)
        assert (result.states, result.shortfall) == (len(brute.depth), "")
        assert {goal: len(case.trace) for goal, case in result.found.items()} == depths
        for goal, case in result.found.items():
            replay = replay_play(world, setups, case.choices, case.trace)
            if isinstance(replay.end, Fault):
                assert replay.end.key == goal
            else:
                assert any((game.choices, values) == (case.choices, replay.end) for (game, values), _ in places[goal])
            if goal[0] == "probe":
                assert True in replay_query(probes[goal[1]], case).weights
            if goal in result.loops:
                made = replay_play(world, setups, case.choices, case.trace + result.loops[goal]).made
                assert made[-1].after in [move.before for move in made[len(case.trace) :]]


@examples
@given(games(), st.randoms(use_true_random=True))
def test_a_search_that_is_cut_short_finds_only_what_is_there(text, random):
    worlds, setups, probes = worlds_of(text)
    world = random.choice(worlds)
    errand_for(world, setups, probes)
    with searching(WAYS[1]):
        whole = survey(world, setups, probes, MOST_STATES)
    for way in WAYS[:2]:
        with searching(way):
            part = survey(world, setups, probes, max(1, whole.states * 3 // 4))
        assert set(part.found) <= set(whole.found)
        assert not any(part.rules_out(goal) for goal in whole.found)
        assert part.shortfall or whole.states <= 1


@examples
@given(games(), st.randoms(use_true_random=True))
def test_the_searches_agree_on_where_two_worlds_part(text, random):
    worlds, setups, probes = worlds_of(text)
    world, other = random.choice(worlds), random.choice(worlds)
    errand_for(world, setups, probes)
    lengths = []
    for way in WAYS:
        with searching(way):
            verdict = compare_play(Both(world, other), Both(setups, setups), 10 * MOST_STATES)
        assert isinstance(verdict, Same) or world is not other
        lengths.append(isinstance(verdict, Same) or len(verdict.cases.new.trace) + 2)
    assert lengths[0] == lengths[1] == lengths[2]
