import math
import re
from textwrap import dedent
from xml.etree import ElementTree

import pytest

from ruleslawyer.book.examples import legal_example
from ruleslawyer.book.pictures.zones import outlines
from ruleslawyer.book.writers.markdown import markdown
from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.reads import reads
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.replay import completed_choices
from ruleslawyer.typecheck.load import load_text

SVG = "{http://www.w3.org/2000/svg}"


def area(lines):
    return (
        abs(sum(a[0] * b[1] - b[0] * a[1] for line in lines for a, b in zip(line, line[1:] + line[:1], strict=True)))
        / 2
    )


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        (lambda p: True, 48 * 36),
        (lambda p: False, 0),
        (lambda p: 6 <= p.x <= 42 and p.y <= 12, 36 * 12),
        (lambda p: 25 <= (p.x - 24) ** 2 + (p.y - 18) ** 2 <= 100, math.pi * 75),
        (lambda p: p.x**2 + p.y**2 > 144, 48 * 36 - math.pi * 36),
    ],
)
def test_a_zone_has_the_area_that_geometry_gives(holds, expected):
    assert area(outlines(48, 36, holds)) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    "steps",
    [
        "choose a: point, b: point by red\n    require distance(a, b) == 7.5",
        "choose a[1..12]: point by red\n    require all(distance(a[i], a[j]) >= 9 for i in 1..12 for j in 1..i - 1)",
        "when battle == 10\n    choose a: point by red\n    require edge_distance(a) >= width / 4",
    ],
)
def test_an_example_is_legal_and_does_not_skip_its_setup(steps):
    text = "players red, blue\nparam width: real 30..60\nfield width by 48\nsetup dice:\n    let battle = d10\n"
    scenario = load_text(f"{text}setup places:\n    {steps}")
    setup = scenario.get(Setup, "places")
    needed = reads(scenario, setup)
    case = legal_example(needed, Pins(), setup)
    assert any(name == "a" for name, _ in completed_choices(case.world, needed.setups, case.choices))


def test_an_impossible_setup_has_no_example():
    text = """
    players red, blue
    field 10 by 10
    setup places:
        choose a: point by red
        require edge_distance(a) > 5
    """
    scenario = load_text(dedent(text))
    assert legal_example(reads(scenario, scenario.get(Setup, "places")), Pins()) is None


@pytest.fixture(scope="module")
def pictures(harbour):
    return list(markdown(harbour, "pictures")[1].values())


def test_the_table_is_to_scale(pictures):
    drawing = ElementTree.fromstring(next(svg for svg in pictures if "Legal for boat" in svg))
    (frame,) = [rect for rect in drawing.iter(f"{SVG}rect") if rect.get("stroke-width") == "2"]
    inch = float(frame.get("width")) / 48
    tower, boat = [(float(c.get("cx")), float(c.get("cy"))) for c in drawing.iter(f"{SVG}circle")][:2]
    assert float(frame.get("height")) == pytest.approx(36 * inch, abs=0.1)
    assert 11.9 < math.dist(tower, boat) / inch < 20.1


def test_a_board_shows_its_rooms_longest_path_and_route(pictures):
    (board,) = [svg for svg in pictures if "A board of 11 tiles" in svg]
    for words in ("Jetty", "Cellar", "Longest path: 10 tiles", "Carry: 9 steps", "Barred to the route"):
        assert words in board


def test_bands_are_a_number_line(pictures):
    assert any("Result: 5: more than 8 but less than 16." in svg for svg in pictures)


def test_pictures_are_grey(pictures):
    colours = {colour for svg in pictures for colour in re.findall(r'(?:fill|stroke)="([^"]+)"', svg)} - {"none"}
    assert colours
    assert all(re.fullmatch(r"#(..)\1\1", colour) for colour in colours)
