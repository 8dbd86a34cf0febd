import json
from fractions import Fraction

import pytest

from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.search.odds.rolls import roll_odds
from ruleslawyer.typecheck.load import load, read_manuscript
from tests.support import RULES, check_file, comes_back, command, finding, keys, verdict

RAID = RULES / "stealth-raid.rules"

MENDS = {
    "points_or_less": "false-claim attacker_keeps_to_budget",
    "the_rest_are_reserves": "false-claim whole_gang_takes_part",
    "loot_comes_first": "ambiguous first_on_the_table",
    "one_counter_each": "ambiguous second_load",
    "spare_counter_drops": "false-claim nobody_is_overloaded",
    "sentries_stop_at_edges": "invalid-value step_towards_the_edge",
    "hiding_comes_first": "overlap spotting_roll",
    "close_on_two_or_more": "ambiguous close_roll",
    "close_needs_the_arc": "ambiguous close_needs",
    "range_before_the_first_turn": "invalid-value sneak",
    "alarm_waits_for_the_turn": "ambiguous alarm_timing",
    "six_always_enters": "overlap enters",
    "large_groups_are_alike": "false-claim larger_is_slower",
    "attackers_own_right": "ambiguous right_edge",
    "no_room_no_entry": "blocked-setup reinforcing",
    "half_of_the_starters": "ambiguous half_of",
    "defender_can_win": "no-result game",
    "dawn_comes": "stall attacker",
}

CHANCES_BY_ARGUMENT = {
    "alarm_by_strength": "1/6 5/18 5/12 7/12 13/18 5/6 11/12 35/36 1 1",
    "alarm_by_muggers": "1/6 1/3 1/2 2/3 5/6 1 1",
    "group_enters": "1 5/6 2/3 1/2 1/3" + " 1/6" * 9,
}

SPOTTED_BY_INCHES = {
    "open": "5/6 5/6 175/216 55/72 25/36 65/108 35/72 25/72 25/108 5/36 5/72 5/216 0",
    "partial": "1/2 1/2 35/72 11/24 5/12 13/36 7/24 5/24 5/36 1/12 1/24 1/72 0",
    "full": "1/6 1/6 35/216 11/72 5/36 13/108 7/72 5/72 5/108 1/36 1/72 1/216 0",
}


@pytest.fixture(scope="module")
def scenario():
    return load(RAID)


@pytest.fixture(scope="module")
def as_written():
    return check_file(RAID, as_written=True)


def cases(scenario, text, **settings):
    return roll_odds(scenario, text, pin(scenario, settings)).cases


def chances(some_cases):
    return " ".join(str(case.chances.get(True, 0)) for case in some_cases)


def test_every_ruling_has_a_case():
    assert tuple(MENDS) == read_manuscript(RAID).ruling_names


@pytest.mark.parametrize("ruling", MENDS)
def test_a_finding_comes_back_without_its_ruling(ruling):
    comes_back(RAID, ruling, *MENDS[ruling].split())


@pytest.mark.slow
def test_the_rulings_leave_nothing():
    assert keys(check_file(RAID), notes=True) == set()


@pytest.mark.slow
def test_the_findings_as_written(as_written):
    # That claim runs into the overlap of `enters` first, and one cause gives one finding.
    assert keys(as_written, notes=True) == set(MENDS.values()) - {"false-claim larger_is_slower"}


@pytest.mark.slow
def test_three_raiders_can_close_an_edge(as_written):
    values = finding(as_written, "blocked-setup", "reinforcing").witness.values
    assert sorted(values[f"lookout[{i}]"] for i in (1, 2, 3)) == [8, 24, 40]


@pytest.mark.slow
@pytest.mark.parametrize(
    "check",
    [
        "false-claim lured_two_inches",
        "false-claim three_muggers",
        "false-claim close_in_cover",
        "false-claim zones_are_apart",
        "false-claim entry_behind_the_raiders",
        "gap entry_flank",
        "blocked-setup loot_counters",
    ],
)
def test_what_is_sound_is_proved_as_written(as_written, check):
    assert verdict(as_written, *check.split()) == "proved"


@pytest.mark.parametrize("name", CHANCES_BY_ARGUMENT)
def test_dice_figures(scenario, name):
    assert chances(cases(scenario, name)) == CHANCES_BY_ARGUMENT[name]


def test_spotting_by_distance_and_cover(scenario):
    grid = cases(scenario, "spotted_at")
    for index, cover in enumerate(scenario.by_name["Cover"].type.members):
        assert chances(case for case in grid if case.arguments[1] == index) == SPOTTED_BY_INCHES[cover]


@pytest.mark.parametrize(
    ("roll", "needs", "chance"),
    [
        ("two_or_more", "arc", "5/6"),
        ("two_or_more", "arc_and_range", "55/72"),
        ("exactly_two", "arc", "1/6"),
        ("exactly_two", "arc_and_range", "11/72"),
    ],
)
def test_spotting_up_close_under_each_reading(roll, needs, chance):
    assert chances(cases(load(RAID, as_written=True), "spotted_up_close", close_roll=roll, close_needs=needs)) == chance


def test_a_sentrys_move(scenario):
    (case,) = cases(scenario, "sentry_moves")
    assert case.chances == dict.fromkeys(range(-2, 4), Fraction(1, 6))
    assert case.mean == Fraction(1, 2)


def test_the_edge_that_a_group_enters_by(scenario):
    (case,) = cases(scenario, "entry_flanks")
    assert [str(chance) for chance in case.chances.values()] == ["1/6", "2/3", "1/6"]


def test_the_fewest_turns_to_bring_on_all_reserves(scenario):
    wait = {case.arguments[0]: 1 / case.chances[True] for case in cases(scenario, "group_enters")}
    best = [0]
    for fighters in wait:
        best.append(min(wait[size] + best[fighters - size] for size in range(1, fighters + 1)))
    assert " ".join(map(str, best[1:])) == "1 6/5 3/2 2 27/10 3 7/2 4 9/2 5 11/2 6 6 6"


@pytest.mark.parametrize("seed", [1, 2])
def test_it_plays_to_an_end(seed):
    played = command("play", RAID, "--seed", seed, "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert game["result"] in ("attacker", "defender")
