"""Faults that lie at the end of a long way there and back, in games of real size."""

from random import Random

import pytest

from ruleslawyer.checks.run import find
from ruleslawyer.checks.tabletop.family import Family
from ruleslawyer.checks.tabletop.questions import questions_of
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.search.tabletop.errands import journeys_of
from ruleslawyer.typecheck.load import load_text

ON_TILES = """
players attacker, defender
host:
    use library "tiles"
    board yard:
        map:
            "########"
            "#..##..#"
            "########"
            "#..##..#"
            "########"
    pieces 10 Model for each Player:
        actions: 2 each turn
        holds up to 1 Token
def west = min(t for t in tile)
def east = max(t for t in tile)
def may_deploy(p: Player, t: tile) = steps(t, if p == attacker then west else east) <= 2
pieces Token = 3 Relic
piles saved
setup relics before forces:
    deploy Relic at random
    require steps(it, west) >= 4 and steps(it, east) >= 4 and no(Relic in it.place)
action escape(m: Model of attacker in west, r: Relic in m) by attacker:
    spend m.actions
    move r to saved
outcome looted:
    at once
    when count(Relic in saved) >= half(3)
    win attacker
outcome dusk:
    at end
    when no(Relic in saved)
    win defender
"""
IN_INCHES = """
players raiders, watch
host:
    use library "inches"
    pieces 6 Model for each Player:
        base 1
        actions: 2 each turn
        holds up to 1 Token
pieces Token = 3 Chest
piles away
setup chests before forces:
    deploy Chest by watch
    require distance(it, centre) <= 4
def may_deploy(p: Player, t: point) = edge_distance(t, if p == raiders then south else north) <= 6
action flee(m: Model of raiders, c: Chest in m) by raiders:
    when edge_distance(m, south) <= 1
    spend m.actions
    move c to away
outcome haul:
    at end
    when count(Chest in away) >= half(3)
    win raiders
outcome safe:
    at end
    when no(Chest in away)
    win watch
"""


@pytest.mark.slow
@pytest.mark.parametrize(("text", "last_deed"), [(ON_TILES, "escape"), (IN_INCHES, "flee")], ids=["tiles", "inches"])
def test_one_prize_is_fetched_home_and_nobody_wins(text, last_deed):
    found = find(load_text(text), "no-result", "game", any_witness=True)
    assert [step.move for step in found.witness.trace].count(last_deed) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "word"), [(ON_TILES, "looted.half"), (IN_INCHES, "haul.half")], ids=["tiles", "inches"]
)
def test_a_loose_word_that_counts_the_prizes_changes_the_result(text, word):
    assert find(load_text(text), "ambiguous", word).consequence == "result"


@pytest.mark.parametrize(
    ("text", "deeds"),
    [(ON_TILES, "fight pick_up put_down escape"), (IN_INCHES, "shoot fight pick_up put_down flee")],
    ids=["tiles", "inches"],
)
def test_steps_are_told_from_deeds(text, deeds):
    family = Family(questions_of(load_text(text)).needed, Pins())
    journeys = journeys_of(family.drawn({}, Random(0), is_first=True), Random(0))
    assert [move.name for move in journeys.steps] == ["walk"]
    assert {move.name for move in journeys.deeds} == set(deeds.split())
