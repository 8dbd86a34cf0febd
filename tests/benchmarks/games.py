"""Random games beside the first release, and the check of The Heist at its real size beside start-up.

Run it from the project's root, in a clone with its history, with `python -m tests.benchmarks.games`. Figures are CPU
seconds of whole processes, on one core.
"""

import io
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import pexpect

from tests.benchmarks.search import DATA, RUNS, best, caching_bytecode, measured
from tests.support import ROOT, RULES

FIRST_RELEASE = "aed0a8a"
HEIST = ["-m", "ruleslawyer", "check", str(RULES / "heist.rules"), "--as-written", "--jobs", "1"]


def first_release(folder):
    """The start of a command that runs it."""
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "release", filter="data")
    shutil.copytree(folder / "release/grammar", folder / "release/checker/ruleslawyer/grammar")
    return ["env", f"PYTHONPATH={folder / 'release/checker'}", sys.executable, "-m", "ruleslawyer"]


def moves_a_second(command, games, folder):
    """Start-up is taken off, as the time of one game."""
    play = [*command, "play", str(DATA / "board-game.rules"), "--format", "json", "--games"]
    one, many = (measured([*play, str(count)], folder) for count in (1, games))
    moves = [float(tally["moves"]) * tally["games"] for tally in map(json.loads, (one.output, many.output))]
    return (moves[1] - moves[0]) / (many.seconds - one.seconds)


def heist(size, folder):
    return measured(
        [sys.executable, *HEIST, "--set", f"Model={size}", "--format", "json", "--fail-on", "never"], folder
    )


def first_finding(folder):
    """Seconds on the clock until a terminal shows one. With one job, the CPU's can be no more."""
    started = time.perf_counter()
    environment = {**caching_bytecode(folder), "NO_COLOR": "1", "TERM": "xterm"}
    with pexpect.spawn(sys.executable, [*HEIST, "--set", "Model=6"], env=environment, timeout=300) as terminal:
        terminal.expect(r"(error|warning)\[")
        return time.perf_counter() - started


def main():
    """Prints the ratios. Returns 1 if a target is missed, else 0."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        before = moves_a_second(first_release(folder), 12, folder)
        now = moves_a_second([sys.executable, "-m", "ruleslawyer"], 3000, folder)
        first = min(first_finding(folder) for _ in range(RUNS))
        twelve, six = heist(12, folder), heist(6, folder)
        (imports,) = best([[sys.executable, "-c", "import lark, z3, networkx"]], folder)
    verdicts = {check["verdict"] for run in (six, twelve) for check in json.loads(run.output)["checks"]}
    soon, whole, growth = first / imports.seconds, six.seconds / imports.seconds, twelve.seconds / six.seconds
    results = {
        f"play --games: {now:,.0f} moves a second, {now / before:,.0f}x the first release (target: 500x)": now
        >= 500 * before,
        f"The Heist, six a side: the first finding in {first:.1f} s, {soon:.0f}x start-up (target: 10x)": soon <= 10,
        f"The whole report in {six.seconds:.1f} s, {whole:.0f}x start-up (target: 60x)": whole <= 60,
        f"{six.megabytes:.0f} MB (target: under 1,000)": six.megabytes < 1000,
        f"Twelve a side in {twelve.seconds:.1f} s, {growth:.1f}x six (target: 3x)": growth <= 3,
        "No check is inconclusive": "inconclusive" not in verdicts,
    }
    for text, is_met in results.items():
        print(f"{'ok    ' if is_met else 'MISSED'} {text}")
    return int(not all(results.values()))


if __name__ == "__main__":
    sys.exit(main())
