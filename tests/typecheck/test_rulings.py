import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.typecheck.load import load_expression, load_text

TEXT = """
reading within:
    inclusive: "Yes."
    exclusive: "No."
const limit = 1
table footing on d6:
    1..4 -> 0
state turn: 1..6 = 1
rule tick:
    when turn < 6
    turn += 1
const spare = 0

ruling settle:
    read within as exclusive
    accept no-time-limit game
ruling replace:
    const limit = 2
    const added = 3
ruling extend:
    amend footing:
        5+ -> 1
    amend tick:
        when turn > 0
        turn = min(turn, 5)
    drop spare
"""


def lines(items):
    return [(item.span.text, item.ruling) for item in items]


def test_a_replacement_keeps_its_place_and_an_addition_goes_last():
    scenario = load_text(TEXT)
    names = ["within", "limit", "footing", "turn", "tick", "settle", "replace", "extend", "added"]
    assert list(scenario.by_name) == names
    assert scenario.by_name["limit"].value.value == 2


def test_amend_puts_conditions_with_conditions_and_the_rest_last():
    declared = load_text(TEXT).by_name
    assert lines(declared["tick"].when) == [("when turn < 6", None), ("when turn > 0", "extend")]
    assert lines(declared["tick"].body) == [("turn += 1", None), ("turn = min(turn, 5)", "extend")]
    assert lines(declared["footing"].rows) == [("1..4 -> 0", None), ("5+ -> 1", "extend")]


def test_read_settles_and_accept_is_recorded():
    declared = load_text(TEXT).by_name
    assert declared["within"].settled == 1
    assert [(accept.code, accept.subject) for accept in declared["settle"].accepts] == [("no-time-limit", "game")]


def test_as_written_ignores_every_ruling():
    declared = load_text(TEXT, as_written=True).by_name
    assert list(declared) == ["within", "limit", "footing", "turn", "tick", "spare"]
    assert (declared["within"].settled, declared["limit"].value.value) == (None, 1)


def test_one_ruling_can_be_left_out():
    declared = load_text(TEXT, without=["replace"]).by_name
    assert (declared["within"].settled, declared["limit"].value.value) == (1, 1)
    with pytest.raises(Refusal, match="Did you mean `replace`"):
        load_text(TEXT, without=["replce"])


def test_an_expression_sees_the_scenario_as_ruled():
    assert load_expression("footing + added", load_text(TEXT)).rolls
    with pytest.raises(Refusal, match="Nothing is called `spare`"):
        load_expression("spare", load_text(TEXT))


@pytest.mark.parametrize("ruling", ["const limit = 3", "drop limit"])
def test_what_a_ruling_replaces_or_drops_must_make_sense_too(ruling):
    with pytest.raises(Refusal) as refusal:
        load_text(f"const limit = oops\nruling mended:\n    {ruling}\n")
    assert [(finding.code, finding.line) for finding in refusal.value.findings] == [("type", 1)]
