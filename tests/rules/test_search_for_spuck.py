import json
from collections import Counter
from fractions import Fraction

import pytest

from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.game import Game
from ruleslawyer.search.odds.rolls import roll_odds
from ruleslawyer.typecheck.load import load, read_manuscript
from tests.support import RULES, check_file, comes_back, command, keys, verdict

SPUCK = RULES / "search-for-spuck.rules"

MENDS = {
    "twelve_areas": "blocked-setup ordinary_terrain",
    "the_other_places_the_rest": "false-claim turns_come_out_even",
    "impassable_stands_alone": "ambiguous impassable_shares",
    "impassable_goes_first": "blocked-setup impassable_terrain",
    "no_sealed_areas": "no-route rescue",
    "enter_by_passable_areas": "false-claim entry_is_passable",
    "entries_share_a_side": "ambiguous corners_touch",
    "no_second_place": "ambiguous after_a_search",
    "time_runs_out": "endless game",
}

FIGURES = {
    "pieces_on_the_table": (
        "10: 1/36; 11: 1/18; 12: 5/36; 13: 1/9; 14: 1/6; 15: 1/9; 16: 1/6; 17: 1/9; 18: 1/36; 19: 1/18; 20: 1/36"
    ),
    "covers": "4: 1/9; 6: 1/3; 8: 13/36; 10: 1/6; 12: 1/36",
    "blockings": "2: 1/9; 3: 1/3; 4: 13/36; 5: 1/6; 6: 1/36",
    "difficults": "0: 1/9; 1: 2/9; 2: 2/9; 3: 2/9; 4: 5/36; 5: 1/18; 6: 1/36",
    "impassable_pieces": "0: 1/4; 1: 1/3; 2: 5/18; 3: 1/9; 4: 1/36",
    "unequal_shares": "True: 7/9; False: 2/9",
    "searches_needed": "1: 1/6; 2: 1/6; 3: 1/6; 4: 1/6; 5: 1/6; 6: 1/6",
    "ambushed_first": "True: 2/3; False: 1/3",
    "back_up_first": "True: 1/2; False: 1/2",
}


@pytest.fixture(scope="module")
def scenario():
    return load(SPUCK)


def odds(scenario, text):
    (case,) = roll_odds(scenario, text, Pins()).cases
    return case


def test_every_ruling_has_a_case():
    assert tuple(MENDS) == read_manuscript(SPUCK).ruling_names


@pytest.mark.parametrize("ruling", MENDS)
def test_a_finding_comes_back_without_its_ruling(ruling):
    comes_back(SPUCK, ruling, *MENDS[ruling].split())


@pytest.mark.slow
def test_the_rulings_leave_nothing():
    assert keys(check_file(SPUCK), notes=True) == set()


@pytest.mark.slow
def test_the_findings_as_written():
    report = check_file(SPUCK, as_written=True)
    mended_on_the_way = {"false-claim tokens_fit", "stall attacker", "unreachable spuck_is_stranded"}
    assert keys(report, notes=True) == {*MENDS.values(), *mended_on_the_way}
    assert verdict(report, "gap", "terrain") == verdict(report, "gap", "token_effect") == "proved"
    assert verdict(report, "two-results", "game") == "proved"


@pytest.mark.parametrize("name", FIGURES)
def test_dice_figures(scenario, name):
    assert "; ".join(f"{value}: {chance}" for value, chance in odds(scenario, name).chances.items()) == FIGURES[name]


def test_means(scenario):
    assert odds(scenario, "pieces_on_the_table").mean == Fraction(44, 3)
    assert odds(scenario, "searches_needed").mean == Fraction(7, 2)


def searches_in_play(scenario, preferred):
    """The odds of each number of searches, if the players make the first of these moves that they can.

    The defender never shuffles Spuck towards the attacker.
    """
    world = Configuration(scenario)
    game, totals = Game(world, {}), Counter()
    face_down = [index for index, (name, _) in enumerate(layout(world)) if name == "face_down"]
    states = Counter({game.first_state(): Fraction(1)})
    while states:
        before, states = states, Counter()
        for state, chance in before.items():
            turn = game.turn(state)
            if turn.outcomes:
                assert [held.outcome.name for held in turn.outcomes if held.result is not None] == ["spuck_is_rescued"]
                totals[sum(not state[index] for index in face_down)] += chance
                continue
            sensible = [each for each in turn.options if (each.move.name, each.arguments) != ("shuffle", (6,))]
            option = next(each for name in ["next_target", *preferred] for each in sensible if each.move.name == name)
            for after, share in game.branches(option, state).chances().items():
                states[after] += chance * share
    return totals


def test_the_printed_odds_of_searching_are_those_of_play(scenario):
    unopposed = searches_in_play(scenario, ["search", "advance", "reinforce", "bide_time"])
    assert unopposed == odds(scenario, "searches_needed").chances


def test_a_defender_who_shuffles_can_keep_spuck_for_last(scenario):
    assert searches_in_play(scenario, ["search", "advance", "shuffle", "reinforce", "bide_time"]) == {6: 1}


@pytest.mark.parametrize("seed", [1, 2])
def test_it_plays_to_an_end(seed):
    played = command("play", SPUCK, "--seed", seed, "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert game["result"] in ("defender", "attacker", "draw")
