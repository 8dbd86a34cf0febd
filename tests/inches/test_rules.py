"""Pieces on a field, as a writer states them."""

from fractions import Fraction
from io import StringIO
from textwrap import dedent

import pytest

from ruleslawyer.cli.main import run
from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.evaluate import evaluate
from ruleslawyer.interpreter.game import Game
from ruleslawyer.interpreter.values import show
from ruleslawyer.search.odds.game import scenario_odds
from ruleslawyer.typecheck.load import load_expression, load_text
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.kinds import Point
from tests.support import check_text, finding, keys, verdict

YARD = """
players red, blue
field 24 by 20
piece ogre of red in point(4, 4):
    base 3
    faces
    holds Sack
piece page of blue in point(5.2, 5.6):
    base 1
piece scout of blue in point(20, 4)
piece hut in point(12, 4):
    shape 2 by 4
    open: bool = false
    blocks sight when not it.open
piece pond in point(20, 5):
    shape circle 2
pieces 1 Sack in ogre
piece ghost
zone verge(e: Edge): edge_distance(it, e) <= 2.5

action walk(p: point) by red:
    when distance(ogre, p) <= 5
    move ogre to p
action drop_it by red:
    move Sack in ogre to ogre.place
action unbar by red:
    hut.open = true
    ogre.facing = north_east
event shove(p: point):
    move page to p
"""


class Table:
    def __init__(self, text):
        self.scenario = load_text(dedent(text))
        self.game = Game(Configuration(self.scenario), {})
        self.state = self._settled(self.game.first_state())

    def _settled(self, state):
        while not isinstance(state, Fault) and (options := self.game.turn(state).options):
            if options[0].move.role != "flow":
                break
            (state,) = self.game.branches(options[0], state)
        return state

    def allows(self, name, *arguments):
        return self.game.offered(name, arguments, self.state)

    def do(self, name, *arguments):
        (after,) = self.game.branches(self.allows(name, *arguments), self.state)
        self.state = self._settled(after)

    def __getitem__(self, text):
        expression = load_expression(text, self.scenario)
        return show(evaluate(expression, self.game.frame("test", (), (), self.state)), expression.type, self.game.world)


@pytest.fixture(scope="module")
def yard():
    return Table(YARD)


@pytest.mark.parametrize(
    "truth",
    [
        "distance(ogre, page) == 0 and (ogre with page) and not (ogre with ogre)",
        "distance(ogre, hut) == 5.5 and distance(ogre, point(7, 8)) == 5",
        "distance(ogre, hut) < distance(page, pond)",
        "edge_distance(ogre) == 2.5 and edge_distance(hut, north) == 14 and edge_distance(centre, east) == 12",
        "(ogre in verge(south)) and not (ogre in verge(north)) and point(1, 9) in verge(opposite(east))",
        "corner(south_east) == point(24, 0) and opposite(north_west) == south_east and ogre.x == 4",
        "(scout on pond) and not (scout on hut) and not (pond on pond)",
        "not sees(ogre, scout) and sees(ogre, hut) and sees(page, point(20, 10)) and not sees(ogre, ghost)",
        "in_arc(ogre, page, 90) and in_arc(ogre, scout, 180) and not in_arc(ogre, scout, 90)",
        "crosses(ogre, point(9.5, 4), hut) and not crosses(ogre, point(9.49, 4), hut)",
        "distance(the(Sack), hut) == 5.5 and (the(Sack) with page) and ogre.place != page.place",
        "within(ogre, hut, 5.5) and from_edge(page, west, 4.7) and not near(ogre, ghost) and apart(ogre, centre, 10)",
    ],
)
def test_what_is_measured(yard, truth):
    assert yard[truth] == "true"


def test_a_distance_from_a_piece_that_is_not_on_the_field_is_invalid(yard):
    with pytest.raises(Fault, match="ghost, which is not on the field"):
        yard["distance(ogre, ghost) < 3"]


def test_an_action_takes_any_legal_point_and_no_other(yard):
    assert yard.allows("walk", Point(Fraction(22, 7), Fraction(3, 2)))
    assert yard.allows("walk", Point(Fraction(36, 5), Fraction(28, 5)))
    for x, y in [("1.49", "4"), ("7.19", "5.6"), ("9.01", "4"), ("-1", "4")]:
        assert not yard.allows("walk", Point(Fraction(x), Fraction(y)))
    listed = [x.arguments[0] for x in yard.game.turn(yard.state).options if x.move.name == "walk"]
    assert len(listed) > 10
    assert all(yard.allows("walk", point) for point in listed)


def test_moves_keep_points_facings_and_sight_up_to_date():
    table = Table(YARD)
    table.do("drop_it")
    table.do("walk", Point(8, 2))
    table.do("unbar")
    assert table["the(Sack).point"] == "(4, 4)"
    assert table["no(Sack in ogre.place) and sees(ogre, scout) and ogre.facing == north_east"] == "true"
    table.do("shove", Point(8, 3))
    assert table.state.code == "invalid-value"


LANE = """
players red, blue
field {length} by 4
pieces 2 Wagon:
    base 4
piece cart in point(6.137, 2):
    base 4
setup column:
    deploy Wagon by red
    require distance(it, cart) <= 0.001
"""


def test_a_setup_is_blocked_only_if_no_point_at_all_is_left():
    for length, is_blocked in ("12.137", False), ("12.136", True):
        table = Table(LANE.format(length=length))
        move, (wagon, _), *_ = table.game.turn(table.state).options[0]
        table.do(move.name, wagon, Point(Fraction("2.137"), 2))
        assert isinstance(table.state, Fault) == is_blocked
    assert table.state.code == "blocked-setup"


def test_a_point_that_no_sample_has_is_still_offered():
    table = Table("""
        players red, blue
        field 9 by 9
        piece mole
        action dig(p: point) by red:
            when 7 * p.x == 22 and 3 * p.y == 1
            move mole to p
        """)
    assert [x.arguments for x in table.game.turn(table.state).options] == [(Point(Fraction(22, 7), Fraction(1, 3)),)]


HUNT = """
players red, blue
field 24 by 24
piece hound of red in point(3.3, 4.1):
    base 1.5
piece hare of blue in point(11.4, 9.7):
    base 1
play:
    choose p: point by red
    require distance(hound, p) <= 5 and edge_distance(p) >= 1
    move hound to p
outcome caught:
    at end
    when within(hound, hare, 6)
    win red
outcome away:
    at end
    when distance(hound, hare) >= 6
    win blue
never on_a_pin: hound.x * 7 == 22
"""


def test_a_search_over_points_finds_exact_distances_and_proves_nothing():
    report = check_text(HUNT)
    assert keys(report) == {"two-results caught"}
    assert finding(report, "ambiguous", "caught.within").severity == "note"
    assert verdict(report, "false-claim", "on_a_pin") == "bounded"
    assert any(
        line.strip().startswith("|") and "HAR" in line
        for line in finding(report, "two-results", "caught").witness.story
    )
    with pytest.raises(Refusal, match="no exact odds"):
        scenario_odds(load_text(HUNT), Pins(), 1000)


def test_the_placer_picks_the_facing_and_the_size():
    table = Table("""
        players red, blue
        field 12 by 12
        pieces 1 Gun:
            shape 2..4 by 1
            faces
        setup guns:
            deploy Gun by red
            require it.width > 2 and in_arc(it, centre, 90) and edge_distance(it, west) == 0
        """)
    move, (gun, *_), *_ = table.game.turn(table.state).options[0]
    east, west = 1, 3
    assert not table.allows(move.name, gun, 2, east, Point(1, 6))
    assert not table.allows(move.name, gun, 4, west, Point(2, 6))
    table.do(move.name, gun, 4, east, Point(2, 6))
    assert table["the(Gun).facing == east and distance(the(Gun), centre) == 4 and the(Gun).width == 4"] == "true"


def test_a_files_own_names_hide_the_built_in_ones():
    text = """
        field 10 by 10
        type Edge = near_side | far_side
        type Wind = north | south
        const centre = 3
        def sees(e: Edge, w: Wind) = e == far_side and w == north
        example own: sees(far_side, north) and centre == 3
        """
    assert keys(check_text(text)) == set()


def test_sight_on_a_hex_map():
    text = """
        type Kind = plain | wood | post | gate
        board hive:
            hex
            map:
                "p##"
                "w##"
                "#g#"
            legend "w" as wood, "p" as post, "g" as gate
            sight blocked by wood
        always hidden(a: tile, b: tile): kind(a) == post and kind(b) == gate implies steps(a, b) == 2 and not sees(a, b)
        always wood_is_seen(a: tile, b: tile): kind(a) == post and kind(b) == wood implies sees(a, b)
        """
    assert keys(check_text(text)) == set()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("piece a:\n    base 0", "more than 0"),
        ("piece a:\n    base 1\n    shape 1 by 2", "one `base` or one `shape`"),
        ("piece a:\n    blocks sight", "a point hides nothing"),
        ("piece a:\n    faces\n    facing: bool = true", "has its `facing` already"),
        ("piece a\nexample e: in_arc(a, centre, 90)", "has no facing"),
        ("piece a:\n    faces\nexample e: in_arc(a, centre, 45)", "90, 180 or 360"),
        ("piece a:\n    base 1\n    blocks sight when sees(it, centre)", "depends on itself"),
        ("piece a\nexample e: tiles_from(a, centre) > 1", "counts tiles"),
        ("piece a\nexample e: distance(a, 3) > 1", "must be a point or a piece"),
    ],
)
def test_mistakes_are_named(lines, message):
    with pytest.raises(Refusal) as refusal:
        load_text(f"field 9 by 9\n{lines}\n")
    assert message in refusal.value.findings[0].message


def test_only_what_holds_whatever_is_measured_is_proved():
    report = check_text("""
        players red, blue
        field 9 by 9
        piece mole in point(1, 1)
        piece hill in point(5, 5)
        state marked: bool = false
        state digs: 0..2 = 0
        def is_off_the_seam = 7 * distance_across != 22
        def distance_across = edge_distance(mole, west)
        action mark by red:
            when is_off_the_seam and not marked
            marked = true
        action dig(p: point) by red:
            when digs < 2
            digs += 1
            move mole to p
        always still_off: marked implies is_off_the_seam
        always on_the_table: not (mole in aside) and digs <= 2
        """)
    assert verdict(report, "false-claim", "still_off") == "bounded"
    assert verdict(report, "false-claim", "on_the_table") == "proved"


def test_any_legal_point_can_be_typed_at_the_prompt(tmp_path, monkeypatch, capsys):
    (file := tmp_path / "hunt.rules").write_text(HUNT)
    monkeypatch.setattr("sys.stdin", StringIO("20 20\n44/7, 7.77\n"))
    assert run(["play", str(file)]) == 0
    shown = capsys.readouterr().out
    assert "do not allow that at (20, 20)" in shown
    assert "hound to (44/7, 7.77)" in shown
    assert "Red wins" in shown
