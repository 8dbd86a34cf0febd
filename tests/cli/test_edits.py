"""A small edit to a sound scenario gives findings or a refusal, in every command. Nothing else may happen.

RULESLAWYER_EXAMPLES=5000 tries that many edits in place of the usual few.
"""

import os
import re
from contextlib import chdir
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from hypothesis import Phase, example, given, note, settings
from hypothesis import strategies as st

from ruleslawyer.cli.main import run
from ruleslawyer.findings import Refusal
from ruleslawyer.typecheck.load import load_text
from tests.support import ROOT

PAGES = [(ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8") for page in ("language", "patterns")]
TEXTS = [text for page in PAGES for text in re.findall(r"^```rules\n(.*?)^```", page, re.MULTILINE | re.DOTALL)]
# Without `generate`, whose boards are too large for a quick test.
TEXTS = [re.sub(r"board \w+:\n +generate.*\n", "", text) for text in TEXTS]
ALIKE = (
    ["0", "1", "2", "3", "7", "-1", "0.5", "(1/3)", "d3", "2d2", "none"],
    ["==", "!=", "<", "<=", ">", ">="],
    ["+", "-", "*", "/", "mod"],
    ["=", "+=", "-="],
    ["and", "or", "implies"],
    ["true", "false"],
    ["min", "max", "sum"],
    ["all", "any", "count"],
    ["always", "never", "possible", "example", "odds", "assume"],
    ["rule", "event"],
    ["bool", "tile", "point", "Player", "Player or none", "1..2"],
)
COMMANDS = (
    ["check", "--jobs", "1", "--timeout", "10", "--max-states", "5000"],
    ["odds", "--timeout", "10", "--max-states", "5000"],
    ["play", "--seed", "1", "--max-moves", "30", "--timeout", "10"],
    ["book", "-o", "book.md", "--jobs", "1", "--timeout", "10", "--max-states", "5000"],
)


def with_another_word(text, random):
    words = list(re.finditer(r"[<>=!+-]=|\w+|[-+*/<>=]", text))
    word = random.choice(words)
    names = [other[0] for other in words if other[0].isidentifier()]
    alike = next((group for group in ALIKE if word[0] in group), ALIKE[0] if word[0].isdigit() else names + ALIKE[0])
    return text[: word.start()] + random.choice(alike) + text[word.end() :]


def with_other_lines(text, random):
    lines = text.splitlines()
    at = random.randrange(len(lines))
    lines[at : at + 1] = random.choice(([], [lines[at]] * 2, [lines[at], random.choice(lines)]))
    return "\n".join(lines) + "\n"


def with_other_blocks(text, random):
    blocks = text.split("\n\n")
    at = random.randrange(len(blocks))
    blocks[at : at + 1] = random.choice(([], [blocks[at], random.choice(random.choice(TEXTS).split("\n\n"))]))
    return "\n\n".join(blocks) + "\n"


def edited(seed):
    """Most edits that do not load are passed over, since the later stages never see them."""
    random = Random(seed)
    text = random.choice(TEXTS)
    for _ in range(random.randint(1, 4)):
        for _ in range(20):
            changed = random.choice((*[with_another_word] * 4, with_other_lines, with_other_blocks))(text, random)
            try:
                load_text(changed)
            except Refusal:
                continue
            text = changed
            break
    return text


@settings(
    max_examples=int(os.environ.get("RULESLAWYER_EXAMPLES", "25")),
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate],
)
@given(st.integers(0, 2**32).map(edited))
@example("field 24 by 24\nexample apart: distance(point(2, 0), point(3, 4)) == 5\n")
@example(
    "board b:\n    link a, c\ndef dry(t: tile) = false\nsetup s:\n    choose x: tile, y: tile by anyone\n"
    "    require longest_ends(x, y, dry)\n"
)
@pytest.mark.slow
def test_an_edit_gives_findings_or_a_refusal(text):
    # With RULESLAWYER_DEBUG, an error of our own is raised instead of being reported.
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, RULESLAWYER_DEBUG="1"):
        with open("game.rules", "w", encoding="utf-8") as file:
            file.write(text)
        for command in COMMANDS:
            note(" ".join(command))
            assert run([*command, "game.rules"]) in (0, 1, 2)
