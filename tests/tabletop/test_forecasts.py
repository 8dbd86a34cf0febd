"""Faults in the result that only a rare last position shows."""

import pytest

from tests.support import check_text, finding

BRIDGE = """
players attacker, defender
host:
    use library "areas"
    pieces 5 Model for each Player:
        actions: 2 each turn
        holds up to 1 Token
areas north_bank, village, bridge, south_bank
def may_deploy(p: Player, a: Area) = a == (if p == attacker then north_bank else village)
outcome stormed:
    at end
    when count(Model of attacker in village) >= 3
    win attacker
outcome held:
    at end
    when count(Model of defender in bridge) >= 2 and no(Model of attacker in bridge)
    win defender
"""


@pytest.mark.slow
def test_two_outcomes_that_seldom_hold_together_are_played_out():
    witness = finding(check_text(BRIDGE), "two-results", "stormed").witness
    assert sum(step.move == "walk" for step in witness.trace) >= 5
