"""The work of the other benchmarks, beside the first release.

Run it from the project's root, in a clone with its history, with `python -m tests.benchmarks.release`. Figures are CPU
seconds of whole processes: the best of nine runs, taken in turn.
"""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks.games import first_release
from tests.benchmarks.search import DATA, best

SMALL = ["check", str(DATA / "toll-bridge.rules"), "--fail-on", "never"]
SEARCH = [
    "check",
    str(DATA / "skirmish.rules"),
    "--engine",
    "explore",
    "--set=teams=3",
    "--set=squad=2",
    "--set=loot=2",
]
ODDS = ["odds", str(DATA / "skirmish-results.rules"), "--set=teams=3", "--set=squad=1", "--set=loot=6"]
WORK = (
    ("The skirmish, searched whole", SEARCH, []),
    ("Its exact odds", ODDS, []),
    ("A small check", SMALL, ["--no-fixes"]),
    ("The same, now with eight ready rulings tried", SMALL, []),
)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        old, new = first_release(folder), [sys.executable, "-m", "ruleslawyer"]
        print(f"{'Work':<46} {'Then':>6} {'Now':>6} {'Ratio':>6}")
        for title, words, flags in WORK:
            commands = [[*old, *words, "--format", "json"], [*new, *words, "--format", "json", *flags]]
            then, now = (run.seconds for run in best(commands, folder, runs=9))
            print(f"{title:<46} {then:>6.2f} {now:>6.2f} {now / then:>5.2f}x")


if __name__ == "__main__":
    main()
