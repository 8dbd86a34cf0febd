from pathlib import Path
from textwrap import dedent

import pytest

BRIDGE = """\
scenario "The Toll Bridge"
players raider, warden
field 48 by 48
const deadline = 3

"Each side hides one chest."
setup chests:
    choose first: point by warden
    require edge_distance(first) >= 3
    choose second: point by raider
    "The chests are 5 to 10 inches apart."
    require distance(first, second) in 5..10

table footing on d6:
    1    -> 0
    2..4 -> 1
    6    -> 2

state turn: 1..deadline + 1 = 1
state crossed: 0..3 = 0

"The raider advances, for up to {deadline} turns."
action advance by raider:
    crossed = min(3, crossed + footing)
    turn += 1

action wait(turns: 1..2) by raider:
    turn = min(deadline + 1, turn + turns)

outcome across:
    when crossed == 3
    win raider

outcome dawn:
    when turn > deadline
    win warden
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")

    def write(text):
        Path("game.rules").write_text(dedent(text))
        return "game.rules"

    return write


@pytest.fixture
def bridge(write):
    return write(BRIDGE)
