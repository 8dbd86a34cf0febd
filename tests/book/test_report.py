from textwrap import dedent

import pytest

from ruleslawyer.book.report import report_html
from ruleslawyer.checks.run import check_scenario
from ruleslawyer.findings import Refusal, Report
from ruleslawyer.typecheck.load import load_text
from tests.book.reading import Page

CASES = {
    "No rule: more than 8 but less than 9.": """
        table band(gap: real 0..24) on gap:
            0..8  -> "<script>"
            9..24 -> "Long"
        """,
    "A table of 36 by 36 inches, with first at": """
        players red, blue
        field 36 by 36
        setup markers:
            choose first: point by red
            choose second: point by blue
            require distance(first, second) >= 30
        """,
    "Barred to the route": """
        players red, blue
        type Kind = hall | vent
        board line:
            link a, b, c
            mark b as vent
        def dry(t: tile) = kind(t) == hall
        setup rooms:
            choose start: tile, goal: tile by red
            require dry(start) and dry(goal)
        route truck from start to goal via dry
        """,
    "Afterwards": """
        players red, blue
        state steps_taken: 0..2 = 0
        action walk by red:
            steps_taken += 1
        """,
}


@pytest.mark.parametrize("drawn", CASES)
def test_each_kind_of_witness_is_drawn(drawn):
    scenario = load_text(dedent(CASES[drawn]))
    report = check_scenario(scenario)
    source = report_html(report, lambda _: scenario)
    page = Page(source)
    assert drawn in source
    assert "script" not in page.tags
    assert report.findings
    assert all(finding.message.replace("`", "") in page.text for finding in report.findings)


def test_a_file_that_does_not_load_is_reported_too():
    with pytest.raises(Refusal) as refusal:
        load_text("const a = <b>")
    assert "const a = <b>" in Page(report_html(Report(refusal.value.findings), load_text)).text


def test_a_clean_report_says_so():
    assert "No faults found" in Page(report_html(Report(), load_text)).text
