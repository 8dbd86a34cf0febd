import json

import pytest

from ruleslawyer.typecheck.load import read_manuscript
from tests.support import RELEASED, check_file, comes_back, command, finding, keys

AMMO_STASH = RELEASED / "heist-ammo-stash.rules"

MENDS = {
    "count_the_steps": "ambiguous tiles_away",
    "areas_come_first": "false-claim stashes_keep_their_distance",
    "defender_places_first": "undecided first_to_place",
    "discard_what_does_not_fit": "impossible-setup placing_stashes",
    "blocked_apc_fires": "ambiguous fire_when_blocked",
}


def test_every_ruling_has_a_case():
    assert tuple(MENDS) == read_manuscript(AMMO_STASH).ruling_names


@pytest.mark.parametrize("ruling", MENDS)
def test_a_finding_comes_back_without_its_ruling(ruling):
    comes_back(AMMO_STASH, ruling, *MENDS[ruling].split())


@pytest.mark.slow
def test_the_findings_as_written():
    report = check_file(AMMO_STASH, as_written=True)
    assert keys(report, notes=True) == set(MENDS.values())
    shortage = finding(report, "impossible-setup", "placing_stashes").witness.values
    assert (shortage["board"], shortage["tiles_away"]) == ("hall", "in_between")


@pytest.mark.parametrize("seed", [1, 2])
def test_it_plays_to_an_end(seed):
    played = command("play", AMMO_STASH, "--seed", seed, "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert game["result"] in ("defender", "attacker", "draw")
