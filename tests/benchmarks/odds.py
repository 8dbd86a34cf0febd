"""The odds of a game of 88,872 states beside Storm in exact mode, and Pig to 100 beside its published figure.

Run it from the project's root with `python -m tests.benchmarks.odds`. Figures are CPU seconds of whole processes, the
best of five, taken in turn. Without --only the checker works out every figure; Storm is asked for those that a
row names. stormpy is under the GPL, so only a child process imports it; STORM_PYTHON may name a Python that has it.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

DATA = Path(__file__).parent / "data"
PIG = Path(__file__).parent.parent / "odds" / "games" / "pig.rules"
PIG_PUBLISHED = Fraction("0.5306")
SIZE = ("--set", "teams=3", "--set", "squad=1", "--set", "loot=6")
LABELS = {"1": "won_by_1", "2": "won_by_2", "3": "won_by_3", "draw": "drawn"}
OPERATORS = {"random": "P", "low": "Pmin", "high": "Pmax"}
ROWS = (
    ("Player 1's chance in random play", [("1", "random")], (), 1),
    ("Every result's lowest and highest chance", [(key, name) for key in LABELS for name in ("low", "high")], (), 1),
    ("Player 1's highest chance", [("1", "high")], (), None),
    ("The same, with --only high", [("1", "high")], ("--only", "high"), 1.5),
)
STORM = """
import json, sys, stormpy
program = stormpy.parse_prism_program(sys.argv[1])
model = stormpy.build_model[stormpy.Rational](program)
properties = stormpy.parse_properties(sys.argv[2], program)
results = [stormpy.model_checking(model, each, only_initial_states=True) for each in properties]
print(json.dumps([model.nr_states, [str(result[model.initial_states[0]].value) for result in results]]))
"""


def timed(command):
    """The CPU time, and the JSON that the command printed. Bytecode is cached, as it is after an install."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=environment).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, json.loads(printed)


def checker(path, *words):
    return timed([sys.executable, "-m", "ruleslawyer", "odds", str(path), *words, "--format", "json"])


def storm(figures):
    """Read as a Markov chain, a PRISM model takes each enabled command as equally likely, which is random play."""
    text = (DATA / "skirmish.prism").read_text(encoding="utf-8")
    properties = ";".join(f'{OPERATORS[name]}=? [F "{LABELS[key]}"]' for key, name in figures)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "skirmish.prism"
        path.write_text(text.replace("\nmdp\n", "\ndtmc\n") if figures[0][1] == "random" else text, encoding="utf-8")
        return timed([os.environ.get("STORM_PYTHON", sys.executable), "-c", STORM, str(path), properties])


def main():
    """Prints the ratios. Returns 1 if an answer differs or a target is missed, else 0."""
    problems = []
    print(f"{'Storm is asked for':<42} {'Checker':>8} {'Storm':>8} {'Ratio':>7} {'Target':>7}")
    for title, figures, options, target in ROWS:
        rounds = [(checker(DATA / "skirmish-results.rules", *SIZE, *options), storm(figures)) for _ in range(5)]
        (ours, odds), (theirs, (states, answers)) = (
            min(runs, key=lambda r: r[0]) for runs in zip(*rounds, strict=True)
        )
        error = Fraction(odds.get("error", 0))
        print(f"{title:<42} {ours:>8.2f} {theirs:>8.2f} {theirs / ours:>6.2f}x {f'{target}x' if target else '-':>7}")
        if states != odds["states"]:
            problems.append(f"{title}: Storm has {states:,} states, and the checker {odds['states']:,}.")
        for (key, name), answer in zip(figures, answers, strict=True):
            if abs(Fraction(odds["results"][key][name]) - Fraction(answer)) > (error if name == "random" else 0):
                problems.append(f"{key} {name}: the answer differs from Storm's.")
        if target and theirs / ours < target:
            problems.append(f"{title}: the target is missed.")
    seconds, pig = checker(PIG, "--set", "goal=100")
    best = pig["results"]["first"]["best"]
    print(f"Pig to 100: {pig['states']:,} states in {seconds:.1f} s. The first player wins {best} with best play.")
    if round(Fraction(best), 4) != PIG_PUBLISHED:
        problems.append(f"Pig: Neller and Presser (2004) give {float(PIG_PUBLISHED)}.")
    for problem in problems:
        print(problem, file=sys.stderr)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
