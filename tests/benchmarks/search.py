"""The search of a large game beside Spin, how it scales, the guided search, and start-up.

Run it from the project's root with `python -m tests.benchmarks.search`. Figures are CPU seconds of whole processes,
with their children: the best of three runs, taken in turn with the peer's, and one run for the two largest games.
Python's bytecode is cached, as it is after an install.

Not like for like: Spin gets the game written out flat for one size, checks one claim, and searches depth first, so its
traces are not shortest. The checker reads the rules as a designer writes them, and also checks two more claims, the
range of every value, and that every move can happen.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent.resolve() / "data"
CHECK = [sys.executable, "-m", "ruleslawyer", "check", "--format", "json"]
SPIN = (
    ["spin", "-o2", "-a", "skirmish.pml"],
    ["gcc", "-O2", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c"],
    ["./pan", "-m1000000", "-w22"],
)
RUNS = 3


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def caching_bytecode(folder):
    return {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}


def measured(command, folder):
    environment = caching_bytecode(folder)
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} ended with status {process.returncode}:\n{output}")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def best(commands, folder, runs=RUNS):
    rounds = [[measured(command, folder) for command in commands] for _ in range(runs)]
    return [min(each) for each in zip(*rounds, strict=True)]


def skirmish(teams, squad, loot, *options):
    pins = ["--set", f"teams={teams}", "--set", f"squad={squad}", "--set", f"loot={loot}"]
    return [*CHECK, "--engine", "explore", str(DATA / "skirmish.rules"), *pins, *options]


def verdicts(run):
    return {check["subject"]: check["verdict"] for check in json.loads(run.output)["checks"]}


def surveyed(teams, squad, loot, max_states, guided=()):
    """In this process, for what the command does not print."""
    from ruleslawyer.search.survey import survey
    from tests.search.oracles import worlds_of

    text = (DATA / "skirmish.rules").read_text(encoding="utf-8")
    (world,), setups, probes = worlds_of(text, teams=teams, squad=squad, loot=loot)
    return survey(world, setups, probes, max_states, guided=guided), probes


def clean_sweep_moves():
    """The length of a witness, if there is one and it replays."""
    from ruleslawyer.interpreter.replay import replay_query

    goal = ("probe", "clean_sweep")
    result, probes = surveyed(4, 3, 6, 5_000_000, [goal])
    case = result.found.get(goal)
    return case and replay_query(probes["clean_sweep"], case).only() and len(case.trace)


def main():
    """Prints the ratios. Returns 1 if an answer differs or a target is missed, else 0."""
    if not (shutil.which("spin") and shutil.which("gcc")):
        sys.exit("This needs spin and gcc.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(DATA / "skirmish.pml", folder)
        small = [*CHECK, "--fail-on", "never", str(DATA / "toll-bridge.rules")]
        imports, start_up = best([[sys.executable, "-c", "import lark, z3, networkx"], small], folder)
        *spin, ours = best([*SPIN, skirmish(3, 2, 2)], folder)
        larger = measured(skirmish(3, 2, 4, "--max-states", "20000000"), folder)
        deep = measured(skirmish(4, 3, 6, "--fail-on", "error"), folder)
    states, more_states = (surveyed(3, 2, loot, 20_000_000)[0].states for loot in (2, 4))
    spin_states = int(re.search(r"(\d+) states, stored", spin[-1].output)[1])
    spin_seconds, growth, moves = sum(run.seconds for run in spin), more_states / states, clean_sweep_moves()
    print(f"{'Work':<44} {'States':>11} {'Seconds':>8} {'MB':>6}")
    for work, count, seconds, megabytes in (
        ("Spin, loot=2: generate, compile and run", spin_states, spin_seconds, max(run.megabytes for run in spin)),
        ("Spin, loot=2: run alone", spin_states, *spin[-1][:2]),
        ("check, loot=2", states, *ours[:2]),
        ("check, loot=4", more_states, *larger[:2]),
        ("check, teams=4 squad=3 loot=6, to the limit", None, *deep[:2]),
        ("check toll-bridge.rules", None, *start_up[:2]),
        ("import lark, z3, networkx", None, *imports[:2]),
    ):
        print(f"{work:<44} {f'{count:,}' if count else '':>11} {seconds:>8.2f} {megabytes:>6.0f}")
    speed, start_up_ratio = spin_seconds / ours.seconds, start_up.seconds / imports.seconds
    slowing, swelling = larger.seconds / ours.seconds / growth, larger.megabytes / ours.megabytes / growth
    memory = ours.megabytes / max(run.megabytes for run in spin)
    is_proved = {*verdicts(ours).values(), *verdicts(larger).values()} == {"proved"}
    results = {
        "The state counts and answers are Spin's": states == spin_states
        and "errors: 0" in spin[-1].output
        and is_proved,
        f"{speed:.1f}x as fast as Spin (target: 5x), {spin[-1].seconds / ours.seconds:.1f}x its run alone": speed >= 5,
        f"{memory:.2f}x its memory (target: 1.5x)": memory <= 1.5,
        f"At loot=4, {slowing:.2f}x the time a state (target: 1.5x)": slowing <= 1.5,
        f"At loot=4, {swelling:.2f}x the memory a state (target: 1.5x)": swelling <= 1.5,
        f"clean_sweep has a witness of {moves} moves": moves and verdicts(deep)["clean_sweep"] == "proved",
        f"Start-up takes {start_up_ratio:.1f}x the imports (target: 3x)": start_up_ratio <= 3,
    }
    for line, holds in results.items():
        print(f"{line}{'.' if holds else ': MISSED.'}")
    return int(not all(results.values()))


if __name__ == "__main__":
    sys.exit(main())
