"""However a file was saved or pasted, it means what the clean one does."""

import dataclasses
import re
from pathlib import Path

import pytest

from ruleslawyer.core.declarations import Const
from ruleslawyer.findings import Refusal
from ruleslawyer.sources import Span
from ruleslawyer.typecheck.load import load, load_text

CLEAN = (Path(__file__).with_name("good") / "every-declaration.rules").read_text() + (
    '"Café, très près."\ntable mood on d6:\n    1-3 -> "Flee"\n    4..6 -> if size - 1 > 0 then "Hold" else "Wait"\n'
)


def meaning(value):
    """The model without its places."""
    if isinstance(value, Span):
        return None
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value) if field.name != "files"]
        return type(value).__name__, [meaning(getattr(value, name)) for name in fields]
    return [meaning(item) for item in value] if isinstance(value, tuple) else value


def curly(text):
    return re.sub(r'(?<!\S)"', "“", text).replace('"', "”")


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no bom": CLEAN.encode("utf-16-le"),
    "windows-1252": curly(CLEAN).replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "curly quotes": curly(CLEAN).encode(),
    "non-breaking spaces": CLEAN.replace(" ", "\xa0").encode(),
    "tabs": CLEAN.replace("    ", "\t").encode(),
    "two spaces": CLEAN.replace("    ", "  ").encode(),
    "dashes and arrows": CLEAN.replace("1-3", "1–3").replace(" - ", " – ").replace("->", "→").encode(),
    "ellipses": CLEAN.replace("..", "…").encode(),
    "trailing blanks": CLEAN.replace(":\n", ":\n\n").replace("\n", " \t\n").encode(),
    "no last line end": CLEAN.rstrip().encode(),
    "decomposed accents": CLEAN.replace("é", "e\u0301").encode(),
    "zero-width spaces": CLEAN.replace("when ", "\u200bwhen ").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_saved_file_means_the_same(how, tmp_path):
    (tmp_path / "test.rules").write_bytes(SAVED[how])
    assert meaning(load(tmp_path / "test.rules")) == meaning(load_text(CLEAN))


@pytest.mark.parametrize("margin", ["", "> ", "  "])
def test_markdown_means_what_its_rules_blocks_do(margin):
    block = "".join(margin + line for line in f"```rules\n{CLEAN}```\n".splitlines(keepends=True))
    page = f"# Notes\n\n- Prose (with a stray bracket.\n\n{block}\n```python\nx = = 1\n```\n"
    assert meaning(load_text(page, "test.md")) == meaning(load_text(CLEAN))


def test_markdown_blocks_are_one_scenario_under_the_first_heading():
    scenario = load_text("# The *Raid*\n\n```rules\nconst a = b\n```\n\nMore.\n\n~~~rules\nconst b = 1\n~~~\n", "a.md")
    assert (scenario.title, [const.name for const in scenario.all(Const)]) == ("The Raid", ["a", "b"])


def test_an_error_in_markdown_has_its_place_on_the_page():
    with pytest.raises(Refusal) as refusal:
        load_text("# Raid\n\n> ```rules\n> const a = zebra\n> ```\n", "a.md")
    assert [(error.code, error.line, error.column) for error in refusal.value.findings] == [("type", 4, 13)]


@pytest.mark.parametrize(
    ("written", "says"),
    [
        ("“Stay within 8” of it.”", "Stay within 8” of it."),
        ('"Stay within 8\\" of it."', 'Stay within 8" of it.'),
        ('"A {{brace}} and a # sign."', "A {brace} and a # sign."),
        ('"""Two\n    lines, 8" apart."""', 'Two\nlines, 8" apart.'),
        ('"One."\n"Two."', "One. Two."),
    ],
)
def test_wording_keeps_its_words(written, says):
    assert load_text(f"{written}\nconst a = 1").by_name["a"].notes.wording.parts == (says,)
