"""Whatever is done to a file, it gives findings or a refusal, and a draft that loads."""

import io
import zipfile
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ruleslawyer.findings import Refusal
from ruleslawyer.prose.check import check_document
from ruleslawyer.prose.draft.write import draft_of
from ruleslawyer.prose.read import document_from_bytes
from ruleslawyer.typecheck.load import load_text
from tests.prose.formats import SAMPLE, WRITERS
from tests.prose.test_layouts import LAYOUTS

MARKS = r"""| - * # < > & " { } \ ] [^ 0 00 1 -1 9999999 ½ ² ٣ d6 2D6 D66 d0 5+ … ” &#0; ```
    <table> <td> </tr> <ol> <li> <h1>"""
PIECES = [*MARKS.split(), "\n", "\n\n", "\t", " ", "  ", " or less", " inches", "1. ", "<td colspan=9>"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2)),
    min_size=1,
    max_size=6,
)


def seeded(examples):
    checks = list(HealthCheck)
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=checks)


def damaged(content, edits):
    for share, cut, put in edits:
        at = int(share * len(content))
        content = content[:at] + put + content[at + cut :]
    return content


def survives(name, content):
    try:
        document = document_from_bytes(name, content)
    except Refusal as refusal:
        assert [finding.code for finding in refusal.findings] == ["input"]
        return
    for finding in check_document(document).findings:
        assert 0 <= finding.span.start <= finding.span.end <= len(document.source.text)
    load_text(draft_of(document, name).text)


@cache
def sample(suffix):
    return WRITERS[suffix](SAMPLE)


@pytest.mark.parametrize("suffix", WRITERS)
@seeded(40)
@given(edits=EDITS)
def test_damaged_bytes(suffix, edits):
    survives("marsh" + suffix, damaged(sample(suffix), edits))


@seeded(300)
@given(name=st.sampled_from(list(LAYOUTS)), suffix=st.sampled_from([".md", ".txt"]), edits=EDITS)
def test_damaged_tables(name, suffix, edits):
    survives("table" + suffix, damaged(LAYOUTS[name][1].encode(), edits))


@seeded(30)
@given(edits=EDITS)
def test_damage_inside_a_word_file(edits):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sample(".docx"))) as whole, zipfile.ZipFile(saved, "w") as archive:
        for name in whole.namelist():
            archive.writestr(name, damaged(whole.read(name), edits if name == "word/document.xml" else ()))
    survives("marsh.docx", saved.getvalue())


@pytest.mark.parametrize("name", ["raid.rules.lock", "raid.md"])
def test_damage_after_confirming(raid, name):
    raid.run("confirm", "raid.rules")
    whole = Path(name).read_bytes()

    @seeded(80)
    @given(edits=EDITS)
    def damage(edits):
        Path(name).write_bytes(damaged(whole, edits))
        codes = {code for code, _ in raid.found()}
        assert codes <= {"input", "changed-source", "broken-citation", "not-transcribed", "number-mismatch"}

    damage()
