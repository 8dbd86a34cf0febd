import pytest

from tests.support import ROOT, check_text, finding, keys

SKIRMISH = (ROOT / "tests/benchmarks/data/skirmish.rules").read_text().replace("possible clean_sweep", "#")
LARGE = {"teams": 4, "squad": 3, "loot": 6}
BANK = """
players 1..10
state bank: 0..500 = 500
state purse[Player]: 0..500 = 0
action borrow(p: Player, n: 1..400) by p:
    when n <= bank
    bank -= n
    purse[p] += n
action repay(p: Player) by p:
    when purse[p] > 0
    purse[p] -= 1
    bank += 1
"""


def answers(report, *subjects):
    return {(check.verdict, check.engine) for check in report.checks if check.subject in subjects}


def test_a_sum_that_nobody_claimed_is_found_and_keeps_values_in_range():
    report = check_text(BANK + "always modest(p: Player): purse[p] + bank <= 500\n", engine="z3")
    assert not keys(report)
    assert answers(report, "modest", "game", "borrow", "repay") == {("proved", "z3")}


def test_a_claim_may_have_a_real_argument():
    claims = "always a(x: real 0..1): x * 500 + bank >= bank\nnever b(x: real 0..1): bank + x == 99.5\n"
    report = check_text(BANK + claims)
    assert keys(report) == {"false-claim b"}
    assert finding(report, "false-claim", "b").witness.values == {"x": "1/2"}


def test_a_true_claim_that_is_not_inductive_is_proved():
    text = """
        players red, blue
        state lead: 0..1000 = 0
        state rear: 0..1000 = 0
        action on by red:
            when lead < 1000
            lead += 1
        action up by blue:
            when rear < lead
            rear += 1
        never overtaken: rear == 700 and lead == 600
    """
    assert answers(check_text(text, engine="z3"), "overtaken") == {("proved", "z3")}


def test_ends_of_a_game_too_large_to_search():
    ends = "outcome rich(p: Player):\n    when purse[p] >= 200 and bank == 0\n    win p\n"
    report = check_text(BANK + ends, engine="z3", max_states=1000)
    assert len(finding(report, "two-results", "rich").witness.trace) == 2
    assert ("proved", "z3") in {(c.verdict, c.engine) for c in report.checks if c.code == "no-result"}
    assert "whether the game can always end" in finding(report, "inconclusive", "game").message


@pytest.mark.slow
def test_the_claims_of_the_large_skirmish_are_proved():
    assert answers(check_text(SKIRMISH, **LARGE), "conserved", "no_more_than_there_is") == {("proved", "z3")}


@pytest.mark.slow
def test_a_move_that_loses_a_counter_is_named():
    leaky = SKIRMISH.replace("        carried[mover, s] += carried[p, t]\n", "")
    found = finding(check_text(leaky, **LARGE), "false-claim", "conserved")
    assert "`brawl`" in found.message
    assert found.witness.trace[-1].move == "brawl"
