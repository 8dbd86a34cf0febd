from itertools import count
from types import SimpleNamespace

import pytest

from ruleslawyer import clock
from tests.support import check_text, finding, verdict

COUNTERS = """
    players red, blue
    state n[1..3]: 0..999 = 0
    action bump(i: 1..3) by red:
        when n[i] < 999
        n[i] += 1
    outcome done:
        when all(n[i] == 999 for i in 1..3)
        win red
    never two: n[1] == 2
    always fine: n[2] + n[3] < 2000
"""


@pytest.mark.usefixtures("each_way")
@pytest.mark.parametrize("engine", ["auto", "explore"])
def test_what_was_found_in_time_is_kept(monkeypatch, engine):
    # Each look at the clock takes a second.
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=count().__next__))
    with clock.running(60):
        report = check_text(COUNTERS, engine=engine)
    assert len(finding(report, "false-claim", "two").witness.trace) == 2
    assert verdict(report, "false-claim", "fine") == "inconclusive"
    assert "The time ran out when the search had got to" in finding(report, "inconclusive", "fine").message
