"""What a writer is told when their lines do not fit a host of the library."""

import pytest

from ruleslawyer.findings import Refusal
from ruleslawyer.typecheck.load import load_text

HOST = 'players red, blue\nhost:\n    use library "areas"\n'
AREAS = HOST + "areas camp\n"


def errors(text):
    with pytest.raises(Refusal) as refusal:
        load_text(text)
    return refusal.value.findings


@pytest.mark.parametrize(
    ("lines", "mend"),
    [
        ("", "Indent `actions: 2 each turn` and `holds up to 1 Token` below it, after a `:`."),
        (":\n    actions: 3 each turn", "Indent `holds up to 1 Token` below it."),
    ],
)
def test_models_that_lose_the_hosts_lines_give_one_error_at_the_writers_line(lines, mend):
    (error,) = errors(f"{AREAS}pieces 3 Model for each Player{lines}\n")
    assert (error.file, error.line, error.mend) == ("test.rules", 5, mend)


def test_the_writers_other_errors_are_still_told():
    found = errors(f"{AREAS}pieces 3 Model for each Player\nconst toll = dues\n")
    assert [(error.file, error.line) for error in found] == [("test.rules", 5), ("test.rules", 6)]


def test_a_line_that_nothing_needs_may_be_left_out():
    text = "pieces 3 Model for each Player:\n    actions: 2 each turn\ndrop pick_up\ndrop put_down\n"
    assert load_text(AREAS + text).declarations
    (error,) = errors(f"{AREAS}{text}def engaged = false\n")
    assert "`engaged` takes no arguments" in error.message
    assert error.mend == "This line is the host's. Make your declarations fit it, or replace `walk` with your own."


@pytest.mark.parametrize(
    ("text", "mend"),
    [
        (HOST, "Add a line such as `areas camp, ford`."),
        ('host:\n    use library "inches"\n', "Add a line such as `players red, blue`."),
    ],
)
def test_what_the_host_needs_is_asked_for_once(text, mend):
    assert [error.mend for error in errors(text)] == [mend]


def test_a_field_cannot_be_changed_by_amending():
    (error,) = errors(f"{AREAS}amend Model:\n    actions: 3 each turn\n")
    assert "declare the pieces again" in error.mend


def test_sides_of_different_sizes_are_pointed_to_deploy():
    (error,) = errors("players red, blue\npieces 3 Troop of red\npieces 2 Troop of blue\n")
    assert "`deploy 2 Troop of PLAYER`" in error.mend
    (error,) = errors("players red, blue\npieces Troop = 3 Miner of red | 2 Kobold of blue\n")
    assert error.mend == "For another owner or place, write another `pieces` line."


def test_deploying_into_what_holds_nothing_names_the_piece():
    (error,) = errors(f"{AREAS}pieces 3 Sack in camp\nsetup hiding:\n    deploy Model to Sack by red\n")
    assert error.message.startswith("A piece of the kind `Model` can never be in `Sack`.")
    assert not error.mend


@pytest.mark.parametrize(
    ("lines", "mend"),
    [
        ("pieces Terrain = 2 Wood | 1 Wall\namend Wood:\n    is_lit: bool = false", "Write `amend Terrain:`, or"),
        ("amend activation:\n    when true", "Write a `rule NAME before activation:`"),
        ("state orders: 0..2 each turn", "Write `state orders: 0..2 = FIRST_VALUE each turn`."),
    ],
)
def test_a_form_that_nearly_exists_is_told_the_one_that_does(lines, mend):
    (error,) = errors(f"{AREAS}{lines}\n")
    assert error.mend.startswith(mend)
