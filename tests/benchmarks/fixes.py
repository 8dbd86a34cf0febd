"""How many findings in the given files and folders have a ready ruling, and whether each does what it says.

Each file is checked without its rulings. Each fix is then put at its end, and the whole file is checked again; in a
large game, only for that finding. `--offered` leaves out those searches of large games, which are most of the work.
A check that runs out of time counts with what it has found. A finding whose trials do so has no answer.
"""

import os
import sys
from collections import Counter
from pathlib import Path

from ruleslawyer import clock
from ruleslawyer.checks.run import find
from ruleslawyer.core.declarations import Ruling
from ruleslawyer.findings import REFUSALS, Refusal
from ruleslawyer.fixes.proposals import INTENDED
from ruleslawyer.limits import RECURSION
from ruleslawyer.project.loading import load_scenario
from ruleslawyer.service.analysis import analyse
from ruleslawyer.service.settling import offered
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.typecheck.load import read_manuscript

KINDS = """ambiguous tie undecided left-behind gap overlap no-result two-results endless stall blocked-setup
    impossible-setup blocked-choice no-route"""
SECONDS = 120


def without_rulings(path):
    """A workspace in which the file and those that it uses have none, and the file's text there."""
    contents, workspace = read_manuscript(path).contents, Workspace()
    texts = {source.name: source.text for source in contents.files}
    for ruling in sorted(contents.rulings, key=lambda line: -line.span.start):
        name, start = ruling.span.source.name, min(each.span.start for each in (ruling, *ruling.notes))
        end = ruling.span.source.line_span(ruling.extent.end_line).end
        texts[name] = texts[name][:start] + texts[name][end:]
    for name, text in texts.items():
        workspace = workspace.with_text(Path(name), text)
    return workspace, texts[contents.files[0].name]


def faults(analysis):
    return {f"{f.code} {f.subject}" for f in analysis.report.findings if f.severity != "note"}


def broken_promises(workspace, path, text, before, finding, fix):
    after = faults(analyse(workspace.with_text(path, text + fix.text), [path], baseline="ignore"))
    broken = {each for each in after if each == f"{finding.code} {finding.subject}" or each.split()[0] in REFUSALS}
    return broken | {each for each in after - before if fix.tried_in_full and f"`{each}`" not in fix.title}


def stays(workspace, path, text, finding, fix, search):
    """All that a fix promises in a large game is to load, and to end its finding. Only play needs a `search`."""
    scenario = load_scenario(path, workspace.with_text(path, text + fix.text).settings)
    key = finding.code, finding.subject
    if key in {(each.code, each.subject) for ruling in scenario.all(Ruling) for each in ruling.accepts}:
        return False
    if not search and finding.code != "ambiguous" and finding.witness and finding.witness.trace is not None:
        return False
    with clock.running(SECONDS):
        return bool(find(scenario, *key, any_witness=True))


def cpu_seconds():
    return sum(os.times()[:4])


def measured(paths, search=True):
    """By kind, the findings and those with an answer; and counts of the fixes. It prints each shortfall."""
    total, answered, counts = Counter(), Counter(), Counter()
    for path in (file for each in paths for file in (sorted(each.rglob("*.rules")) if each.is_dir() else [each])):
        try:
            workspace, text = without_rulings(path)
        except Refusal:
            continue
        workspace, began = workspace.with_settings(jobs=1, timeout=SECONDS), cpu_seconds()
        analysis = analyse(workspace, [path], baseline="ignore")
        checked = cpu_seconds()
        findings = [offered(analysis, f) for f in analysis.report.findings if f.question and f.severity != "note"]
        counts.update(checking=checked - began, trying=cpu_seconds() - checked)
        counts["files"] += 1
        is_large = any(not fix.tried_in_full for finding in findings for fix in finding.fixes)
        if any(str(clock.OutOfTime()) in f.message for f in analysis.report.findings):
            counts["late"] += 1
            print(f"{path}: out of time")
        for finding in findings:
            is_answered = any(fix.title != INTENDED for fix in finding.fixes)
            if finding.code in KINDS.split():
                total[finding.code] += 1
                answered[finding.code] += is_answered
                if not is_answered:
                    print(f"{path}: no answer to {finding.code} {finding.subject}")
            for fix in finding.fixes:
                counts.update(fixes=1, in_part=not fix.tried_in_full)
                if not is_large:
                    broken = broken_promises(workspace, path, text, faults(analysis), finding, fix)
                else:
                    broken = ["itself"] * stays(workspace, path, text, finding, fix, search)
                if broken:
                    counts.update(broken=1)
                    print(f"{path}: {finding.code} {finding.subject}: {fix.title} leaves {sorted(broken)}")
    return total, answered, counts


def main(arguments):
    sys.setrecursionlimit(RECURSION)
    total, answered, counts = measured([Path(x) for x in arguments if x != "--offered"], "--offered" not in arguments)
    print(*(f"{code:<18}{answered[code]:>4} of {total[code]}" for code in sorted(total)), sep="\n")
    print(f"{answered.total()} of {total.total()} have an answer ({answered.total() / max(1, total.total()):.0%}).")
    print(f"{counts['fixes']} fixes: {counts['in_part']} tried only in part, {counts['broken']} broke their word.")
    print(f"{counts['files']} files, of which {counts['late']} ran out of time.")
    print(f"Checking took {counts['checking']:.1f} s of CPU, and trying the fixes {counts['trying']:.1f} s.")
    print(f"All this took {cpu_seconds():.0f} s.")


if __name__ == "__main__":
    main(sys.argv[1:])
