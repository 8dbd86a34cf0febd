"""A damaged file loads or is refused with real places. Nothing else may happen."""

import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from ruleslawyer.findings import REFUSALS, Refusal
from ruleslawyer.typecheck.load import load_text

TEXTS = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name("good").glob("*.rules"))]
PIECES = [re.findall(r"\w+|\n *|\W", text) for text in TEXTS]
STRANGERS = sorted({piece for pieces in PIECES for piece in pieces} | set("“”'{}\\\t;%&|!²٣\u200b\x1b"))


@st.composite
def damaged(draw):
    pieces = list(draw(st.sampled_from(PIECES)))
    random = draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(pieces))
        pieces[start : start + random.choice((0, 1, 1, 1, 5))] = random.sample(STRANGERS, random.choice((0, 1, 1, 2)))
    return "".join(pieces)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(damaged(), st.booleans())
def test_damage_gives_a_scenario_or_a_refusal(text, in_markdown):
    try:
        scenario = load_text(f"```rules\n{text}\n```", "a.md") if in_markdown else load_text(text)
    except Refusal as refusal:
        assert refusal.findings
        for finding in refusal.findings:
            assert finding.code in REFUSALS
            assert 0 <= finding.span.start <= finding.span.end <= len(finding.span.source.text)
    else:
        assert scenario.declarations
