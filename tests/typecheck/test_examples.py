"""Each file in good/ loads, and its examples hold. In bad/, a comment points at each error and gives its text."""

import re
from pathlib import Path

import pytest

from ruleslawyer.core.declarations import Claim
from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.typecheck.load import load

GOOD = sorted(Path(__file__).with_name("good").glob("*.rules"))
BAD = sorted(Path(__file__).with_name("bad").glob("*.rules"))


def marks(path):
    code_line = 0
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if mark := re.fullmatch(r"(#<|# *\^) (\w+): (.*)", line):
            yield (mark[2], code_line, 1 if mark[1] == "#<" else len(mark[1])), mark[3]
        else:
            code_line = number


def errors(path):
    with pytest.raises(Refusal) as refusal:
        load(path)
    return refusal.value.findings


@pytest.mark.parametrize("as_written", [False, True])
@pytest.mark.parametrize("path", GOOD, ids=lambda path: path.stem)
def test_a_good_file_means_what_its_examples_say(path, as_written):
    scenario = load(path, as_written=as_written)
    examples = [claim for claim in scenario.all(Claim) if claim.kind == "example"]
    assert examples
    assert [claim.name for claim in examples if not evaluate(claim.test, Configuration(scenario).frame())] == []


@pytest.mark.parametrize("path", BAD, ids=lambda path: path.stem)
def test_every_error_has_its_code_and_place(path):
    assert [(error.code, error.line, error.column) for error in errors(path)] == [place for place, _ in marks(path)]


@pytest.mark.parametrize("path", BAD, ids=lambda path: path.stem)
def test_every_error_has_its_text(path):
    assert [f"{error.message} {error.mend}".strip() for error in errors(path)] == [text for _, text in marks(path)]
