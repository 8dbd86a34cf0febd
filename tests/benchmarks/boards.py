"""Longest paths with all tied ends, beside networkx's enumeration of all simple paths.

Run it from the project's root with `python -m tests.benchmarks.boards`. Figures are CPU seconds in one process: the
best of five runs for the checker, each on a fresh board so that nothing is remembered, and one run for networkx.
"""

import json
import sys
import time
from dataclasses import replace
from pathlib import Path

from ruleslawyer.boards.longest import longest_paths
from ruleslawyer.boards.maps import read_map
from ruleslawyer.boards.paths import diameter
from tests.boards.oracles import enumerate_longest, plain_graph

DATA = Path(__file__).parent / "data"
ENUMERATED = ("20-tiles-3-loops", "40-tiles-8-loops", "60-tiles-8-loops")
TARGETS = (("60-tiles-8-loops", "60-tiles-8-loops", 50), ("200-tiles-25-loops", "40-tiles-8-loops", 1))


def timed(work, argument):
    start = time.process_time()
    answer = work(argument)
    return time.process_time() - start, answer


def main():
    """Prints the ratios. Returns 1 if an answer differs or a target is missed, else 0."""
    ours, theirs, problems = {}, {}, []
    print(f"{'Board':<20} {'Tiles on path':>13} {'Tied ends':>10} {'Checker':>9} {'networkx':>9} {'Ratio':>7}")
    for name, known in json.loads((DATA / "board-answers.json").read_text(encoding="utf-8")).items():
        board = read_map(DATA / f"{name}.map")
        ours[name], found = min((timed(longest_paths, replace(board)) for _ in range(5)), key=lambda run: run[0])
        if {"longest_path": found.tiles, "longest_ends": len(found.ends), "diameter": diameter(board)} != known:
            problems.append(f"{name}: the answer differs from the known one.")
        row = f"{name:<20} {found.tiles:>13} {len(found.ends):>10} {ours[name]:>9.4f}"
        if name in ENUMERATED:
            theirs[name], enumerated = timed(enumerate_longest, plain_graph(board))
            if enumerated != (found.tiles, found.ends):
                problems.append(f"{name}: the answer differs from networkx's.")
            row += f" {theirs[name]:>9.4f} {theirs[name] / ours[name]:>6.0f}x"
        print(row, flush=True)
    for name, peer, target in TARGETS:
        ratio = theirs[peer] / ours[name]
        print(f"{name} is {ratio:.1f}x as fast as enumeration on {peer} (target: {target}x).")
        if ratio < target:
            problems.append(f"{name}: the target is missed.")
    for problem in problems:
        print(problem, file=sys.stderr)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
