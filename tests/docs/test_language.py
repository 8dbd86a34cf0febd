import re
from pathlib import Path

from ruleslawyer.syntax.forms import FORMS
from ruleslawyer.syntax.tokens import RESERVED
from ruleslawyer.typecheck.builtins import BUILT_INS
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.typecheck.tabletop_calls import CALLS
from ruleslawyer.typecheck.words import built_in_words

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = "".join((DOCS / page).read_text(encoding="utf-8") for page in ("language.md", "tabletop.md"))
EXAMPLES = re.findall(r"```rules\n(.*?)```", REFERENCE, re.DOTALL)


def test_every_example_loads():
    assert EXAMPLES
    assert all(load_text(example).declarations for example in EXAMPLES)


def test_every_keyword_and_built_in_is_shown():
    code = " ".join([*EXAMPLES, *re.findall(r"`([^`\n]+)`", REFERENCE)])
    assert {*FORMS, *BUILT_INS, *CALLS, *built_in_words()} - set(re.findall(r"\w+", code)) == set()


def test_the_reserved_words_are_listed_exactly():
    assert set(re.search(r"cannot be names: `([^`]+)`", REFERENCE)[1].split()) == RESERVED
