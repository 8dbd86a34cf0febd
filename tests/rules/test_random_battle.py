import json
from fractions import Fraction

import pytest

from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.search.odds.rolls import roll_odds
from ruleslawyer.typecheck.load import load, load_text, read_manuscript
from tests.support import RULES, check_file, comes_back, command, keys, verdict

BATTLE = RULES / "random-battle.rules"

MENDS = {
    "ties_roll_again": "undecided roll_off",
    "two_teams": "undecided defending",
    "look_up_the_difference": "ambiguous second_roll",
    "defender_picks_the_locale": "undecided the_locale",
    "middle_sizes_are_whole": "gap counts_as",
    "small_pieces_are_half_a_pick": "ambiguous small_pieces",
    "count_quarters": "ambiguous three_quarters",
    "any_of_the_four": "ambiguous required_terrain",
    "add_a_road": "blocked-setup roads_and_rough",
    "five_or_more": "ambiguous five_apart",
    "odd_one_goes_last": "blocked-setup pairing_up",
    "distances_are_limits": "ambiguous bare_distances",
    "who_goes_first": "undecided first_turn",
    "defender_sets_up_opposite": "undecided other_side",
    "hasty_pairs_alternate": "ambiguous hasty_order",
    "start_on_the_edge": "blocked-setup hasty_attack",
    "lurk_by_the_edge": "blocked-setup taking_cover",
    "same_spacing_for_both": "ambiguous defending_pairs",
    "roads_may_be_long": "blocked-setup the_road",
    "defender_places_the_objective": "blocked-setup last_stand",
    "stand_in_the_open": "blocked-setup rearguard_positions",
    "hasty_lasts_as_long": "gap turns_to_hold",
    "attacker_takes_the_artefacts": "gap after_a_defence",
    "leader_is_one_of_the_third": "ambiguous leader_counts",
    "third_of_the_starters": "ambiguous third_of",
    "hold_and_then_leave": "false-claim rearguard_has_to_hold",
    "ten_turns_at_most": "no-time-limit game",
    "most_tokens_wins": "no-result battle_ends",
}

# Head to head, Prepared, Hasty, Patrol, Ambush and Rearguard.
BY_DIFFERENCE = "1/10 9/50 3/10 11/50 7/50 3/50"
BATTLES = {
    "difference": BY_DIFFERENCE,
    "one_die": "1/10 1/5 1/5 1/5 1/5",
    "zero_is_equal": "1/10 1/10 1/5 1/5 1/5 1/5",
}

# Ways of rolling that draw on the opening roll-off, in which ties are rolled again.
FROM_THE_ROLL_OFF = {
    "if again == max(first, second) then 0 else again": "1/10 1/10 29/150 83/450 79/450 1/6",
    "abs(again - max(first, second))": BY_DIFFERENCE,
    "abs(first - second)": "1/5 1/3 11/45 7/45 1/15",
}

FIGURES = {
    "tie_for_attacker(2)": {True: "1/10", False: "9/10"},
    "tie_for_attacker(3)": {True: "29/200", False: "171/200"},
    "tie_for_attacker(4)": {True: "19/100", False: "81/100"},
    "side_attacked_from": {1: "1/3", 2: "1/3", 3: "1/6", 4: "1/6"},
    "prepared_turns": {7: "1/3", 8: "1/3", 9: "1/3"},
    "rearguard_turns": {3: "1/3", 4: "1/3", 5: "1/3"},
}

ON_OFFER = {
    "downtown": 20,
    "industrial_estate": 18,
    "airport": 17,
    "riverside": 17,
    "shantytown": 23,
    "richmond": 18,
    "dump": 12,
    "chinatown": 21,
}


@pytest.fixture(scope="module")
def written():
    return load(BATTLE, as_written=True)


def chances(scenario, text, **settings):
    (case,) = roll_odds(scenario, text, pin(scenario, settings)).cases
    return case.chances


def battle_chances(scenario, **settings):
    return " ".join(map(str, chances(scenario, "battles", **settings).values()))


def test_every_ruling_has_a_case():
    assert tuple(MENDS) == read_manuscript(BATTLE).ruling_names


@pytest.mark.slow
@pytest.mark.parametrize("ruling", MENDS)
def test_a_finding_comes_back_without_its_ruling(ruling):
    comes_back(BATTLE, ruling, *MENDS[ruling].split())


def test_one_die_never_gives_equal_and_has_no_row_for_ten():
    assert "`0`" in comes_back(BATTLE, "look_up_the_difference", "unreachable", "battle_type").message
    assert "a roll of 10" in comes_back(BATTLE, "look_up_the_difference", "gap", "battle_type").message


def test_sizes_from_ten_to_twelve_count_as_nothing():
    assert "10 to 12" in comes_back(BATTLE, "middle_sizes_are_whole", "gap", "counts_as").message


def test_only_three_or_four_players_lack_a_defender():
    assert "3 or 4" in comes_back(BATTLE, "two_teams", "undecided", "defending", any_witness=False).message


@pytest.mark.slow
def test_the_rulings_leave_nothing():
    assert keys(check_file(BATTLE), notes=True) == set()


@pytest.mark.slow
def test_the_findings_as_written():
    report = check_file(BATTLE, as_written=True)
    mended_on_the_way = {"gap battle_type", "unreachable battle_type", "undecided last_stand"}
    assert keys(report, notes=True) == {*MENDS.values(), *mended_on_the_way}
    assert verdict(report, "overlap", "battle_type") == verdict(report, "overlap", "counts_as") == "proved"
    assert verdict(report, "blocked-setup", "picking") == "proved"
    assert verdict(report, "false-claim", "enough_to_pick_from") == "proved"


@pytest.mark.parametrize("option", BATTLES)
def test_battles_under_each_reading(written, option):
    assert battle_chances(written, second_roll=option) == BATTLES[option]


@pytest.mark.parametrize("result", FROM_THE_ROLL_OFF)
def test_battles_under_a_house_rule(result):
    house_rule = f"""
ruling house_rule:
    def battle_roll:
        let first = d10
        let second = d10 until second != first
        let again = d10
        return {result}
"""
    assert battle_chances(load_text(BATTLE.read_text(encoding="utf-8") + house_rule)) == FROM_THE_ROLL_OFF[result]


@pytest.mark.parametrize("name", FIGURES)
def test_dice_figures(written, name):
    assert chances(written, name) == {value: Fraction(chance) for value, chance in FIGURES[name].items()}


@pytest.mark.parametrize("locale", ON_OFFER)
def test_features_on_offer(written, locale):
    assert chances(written, f"features_on_offer({locale})") == {ON_OFFER[locale]: 1}


@pytest.mark.parametrize("seed", [1, 2])
def test_it_plays_to_an_end(seed):
    played = command("play", BATTLE, "--seed", seed, "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert game["result"] in ("defender", "attacker", "draw")
