"""mistakes.txt lists wrong lines and rows, each with its place, its cause and how to mend it."""

from pathlib import Path

import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.sources import Source
from ruleslawyer.syntax.parse import MOST_ERRORS, parse_expression, parse_file

ENTRIES = Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8").split("\n\n")
each_mistake = pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.splitlines()[0][6:])


def errors(text):
    with pytest.raises(Refusal) as refusal:
        parse_file(Source("a.rules", text))
    return refusal.value.findings


def parts(entry):
    line, caret, cause, mend = (part[6:] for part in entry.splitlines())
    above = "table t on d6:\n    " if entry.startswith("row") else "rule r:\n    "
    return above, line, len(caret), cause, mend


@each_mistake
def test_a_mistake_has_its_place(entry):
    above, line, column, _, _ = parts(entry)
    assert [(error.code, error.line, error.column) for error in errors(above + line)] == [("syntax", 2, 4 + column)]


@each_mistake
def test_a_mistake_has_its_cause_and_cure(entry):
    above, line, _, cause, mend = parts(entry)
    assert [(error.message, error.mend) for error in errors(above + line)] == [(cause, mend)]


def test_every_corrected_line_parses():
    for above, _, _, _, mend in map(parts, ENTRIES):
        if mend.startswith("Write `"):
            corrected = mend.removeprefix("Write `").removesuffix("`.")
            below = "\n        pass" if corrected.endswith(":") else "\n    pass"
            assert parse_file(Source("a.rules", above + corrected + below))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("rule r:\n    pass\n\tpass", 3, "indented with 1 tab, but the one above it with 4 spaces"),
        ("rule r:\n    pass\n  pass", 3, "put 4 spaces before `pass`"),
        ("rule r:\n    pass\n        pass", 3, "does not end in `:`"),
        ("rule r:\npass", 1, "nothing is indented below it"),
        ("  const a = 1\n  const b = 2", 1, "The first line is indented"),
        ('const a = 1\n"Wording for nothing."', 2, "there is none here"),
        ('"Use {braces."\nconst a = 1', 1, "Use {{braces."),
        ("board b:\n    map:\n        ##.#", 2, "`#` starts a comment"),
        ("board b:\n    map:\n        .v.", 3, "stands alone, in quotes"),
        ("reading r:\n    yes", 2, 'Write `yes: "'),
        ('reading r:\n    true: "Yes."', 2, "reserved word"),
        ("const a = (1 +  # one\n    2\nconst b = 3", 1, "Write `const a = (1 + 2)`."),
        ("const a = (1\nconst b = 2\nconst c = 3)", 1, "still open"),
        ("const a = 1 \x1b+ 2", 1, "U+001B"),
    ],
)
def test_a_mistake_across_lines_is_reported_once(text, line, words):
    (error,) = errors(text)
    assert (error.code, error.line) == ("syntax", line)
    assert words in f"{error.message} {error.mend}"


def test_each_wrong_line_is_reported_in_one_run():
    text = "table t on d6\n    1 => 0\n    2 -> 1\nrule r:\n    when x = 1\nconst a = (1\nconst b = 2\n"
    assert [error.line for error in errors(text)] == [1, 2, 5, 6]


def test_a_file_of_nonsense_is_given_up():
    assert len(errors("?\n" * 1000)) == MOST_ERRORS


def test_an_expression_is_corrected_too():
    with pytest.raises(Refusal) as refusal:
        parse_expression(Source("--of", "2d6 = 7"))
    assert refusal.value.findings[0].mend == "Write `2d6 == 7`."


def test_an_if_in_an_outcome_becomes_a_when():
    (error,) = errors("outcome late:\n    if turn > 5\n    win red")
    assert error.mend == "Write `when turn > 5`."
