"""The bundled scenarios play to a result, and each ruling mends something."""

import json

import pytest

from ruleslawyer.typecheck.load import read_manuscript
from tests.support import RULES, check_file, comes_back, command, keys

MENDS = {
    "heist": {
        "rooms_on_a_route": "ambiguous rooms.path_ends",
        "closer_by_road": "ambiguous drive.closer",
        "either_tile": "ambiguous splash.part",
        "no_corners": "ambiguous splash.next_to",
        "wins_at_once": "ambiguous delivered.timing",
        "nearest_room_left": "blocked-choice displace",
        "round_limit": "stall attacker",
        "stashes_in_order": "ambiguous stashes.tiles_from",
    },
    "stealth-raid": {
        "hiding_comes_first": "overlap spotted_on",
        "first_distance": "invalid-value look",
        "two_or_more": "ambiguous spots.scores",
        "six_always_enters": "overlap enters",
        "exact_distances": "ambiguous loot.within",
        "dawn": "cannot-win defender",
    },
    "random-battle": {
        "middling_features": "gap worth",
        "at_least_apart": "ambiguous spaced.apart",
        "roll_again": "tie roles",
        "by_difference": "gap battle_for",
        "shift_terrain": "blocked-setup forces",
        "the_other_gang": "no-result game",
    },
    "grab-the-cache": {
        "subplot_tie": "tie keeper",
        "terrain_roll": "undecided terrain",
        "exact_distances": "ambiguous forces.within",
        "shared_spoils": "undecided go_down",
    },
    "search-for-spuck": {
        "spare_terrain": "blocked-setup terrain",
        "passable_entry": "blocked-setup forces",
        "no_corners": "ambiguous forces.next_to",
    },
}
SIZES = {
    "wins_at_once": {"Model": 8},  # It takes four attackers who outlive the Splash.
    "nearest_room_left": {"Model": 12},  # It takes a crowd.
    "the_other_gang": {"Model": 2},  # Few games of full size are played to their end.
}
QUICK = [("stealth-raid", "six_always_enters"), ("random-battle", "middling_features"), ("heist", "rooms_on_a_route")]
EVERY = [
    pytest.param(name, ruling, marks=[pytest.mark.slow] * ((name, ruling) not in QUICK))
    for name, rulings in MENDS.items()
    for ruling in rulings
]


@pytest.mark.parametrize("name", MENDS)
def test_every_ruling_has_a_finding(name):
    assert tuple(MENDS[name]) == read_manuscript(RULES / f"{name}.rules").ruling_names


@pytest.mark.parametrize(("name", "ruling"), EVERY)
def test_a_finding_comes_back_without_its_ruling(name, ruling):
    comes_back(RULES / f"{name}.rules", ruling, *MENDS[name][ruling].split(), **SIZES.get(ruling, {}))


@pytest.mark.parametrize("name", MENDS)
def test_it_plays_to_a_result(name):
    played = command("play", RULES / f"{name}.rules", "--seed", 1, "--set", "Model=3", "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert game["result"]


@pytest.mark.slow
def test_loose_words_alone_find_five_doubts_in_the_heist():
    found = keys(check_file(RULES / "heist.rules", as_written=True))
    assert len([key for key in found if key.startswith("ambiguous ")]) >= 5
