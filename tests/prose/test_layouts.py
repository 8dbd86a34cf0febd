"""Each text in layouts.txt gives just the errors and warnings after its `=>`, and a gap without its `<cut>` line."""

import re
from pathlib import Path

import pytest

from tests.prose.texts import check, places

_, *PARTS = re.split(r"(?m)^=== (\S+)(?: => (.*))?\n", Path(__file__).with_name("layouts.txt").read_text("utf-8"))
LAYOUTS = {
    name: (expected or "", text) for name, expected, text in zip(PARTS[::3], PARTS[1::3], PARTS[2::3], strict=True)
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout(name):
    expected, text = LAYOUTS[name]
    report = check(text.replace(" <cut>", ""), name)
    assert places(report, notes=False) == (expected.split(", ") if expected else [])


@pytest.mark.parametrize("name", [name for name, (_, text) in LAYOUTS.items() if "<cut>" in text])
def test_a_cut_row_leaves_a_gap(name):
    report = check(re.sub(r".* <cut>\n", "", LAYOUTS[name][1]), name)
    assert {finding.code for finding in report.findings if finding.severity != "note"} == {"gap"}
