import re
from pathlib import Path

from ruleslawyer.syntax.forms import FORMS
from ruleslawyer.syntax.tokens import RESERVED
from ruleslawyer.typecheck.builtins import BUILT_INS
from ruleslawyer.typecheck.load import load_text

REFERENCE = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```rules\n(.*?)```", REFERENCE, re.DOTALL)


def test_every_example_loads():
    assert EXAMPLES
    assert all(load_text(example).declarations for example in EXAMPLES)


def test_every_keyword_and_built_in_is_shown():
    code = " ".join([*EXAMPLES, *re.findall(r"`([^`\n]+)`", REFERENCE)])
    assert {*FORMS, *BUILT_INS} - set(re.findall(r"\w+", code)) == set()


def test_the_reserved_words_are_listed_exactly():
    assert set(re.search(r"cannot be names: `([^`]+)`", REFERENCE)[1].split()) == RESERVED
