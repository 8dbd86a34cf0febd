import json

import pytest

from ruleslawyer.typecheck.load import load, read_manuscript
from tests.support import RULES, check_file, comes_back, command, keys, verdict

COMBAT = RULES / "grab-the-cache-combat.rules"

MENDS = {
    "no_leaving_a_combat": "ambiguous leaving_a_combat",
    "friends_only": "ambiguous other_models",
    "no_relays": "stall red",
    "the_rest_drop_their_loot": "undecided finish_off",
}


def test_every_ruling_has_a_case():
    assert tuple(MENDS) == read_manuscript(COMBAT).ruling_names


@pytest.mark.parametrize("ruling", MENDS)
def test_a_finding_comes_back_without_its_ruling(ruling):
    comes_back(COMBAT, ruling, *MENDS[ruling].split())


def test_the_stall_points_at_the_move_that_repeats_and_not_at_one_that_leads_there():
    stall = comes_back(COMBAT, "no_relays", "stall", "red")
    assert stall.span == load(COMBAT, without=("no_relays",)).by_name["hand_over"].span


@pytest.mark.slow
def test_the_rulings_leave_nothing():
    assert keys(check_file(COMBAT), notes=True) == set()


@pytest.mark.slow
def test_the_findings_as_written():
    report = check_file(COMBAT, as_written=True)
    assert keys(report, notes=True) == set(MENDS.values())
    assert verdict(report, "false-claim", "loot_is_conserved") == verdict(report, "no-result", "game") == "proved"


@pytest.mark.parametrize("seed", [1, 2])
def test_it_plays_to_an_end(seed):
    played = command("play", COMBAT, "--seed", seed, "--format", "json")
    game = json.loads(played.stdout)
    assert (played.returncode, game["finished"]) == (0, True)
    assert game["result"] in ("red", "blue", "green", "draw")
