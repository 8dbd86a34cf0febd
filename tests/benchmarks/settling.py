"""Whether ready rulings alone make a scenario clean.

A copy of each given file loses its rulings. Each question then gets the first answer that brings no other finding,
and the copy is checked again, until no question has an answer but "intended". Answers that restate different rules
go in together.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from ruleslawyer.fixes.proposals import INTENDED
from ruleslawyer.limits import RECURSION
from ruleslawyer.service.settling import Settling, offered
from ruleslawyer.service.workspace import Workspace
from tests.benchmarks.fixes import without_rulings

MOST_CHECKS = 10


def touched(fix):
    return set(re.findall(r"^    (?!add )\w+ (?:\w+\.)?(\w+)", fix.text, re.MULTILINE))


def settled(path):
    """The answers that were taken, and the questions that are left."""
    workspace, taken, unanswered = Workspace().with_settings(jobs=1), [], set()
    for _ in range(MOST_CHECKS):
        now, busy, added = Settling.of(workspace, path), set(), ""
        for finding in now.questions:
            key = finding.code, finding.subject
            if key in unanswered or finding.subject.rpartition(".")[2] in busy:
                continue
            fixes = [fix for fix in offered(now.analysis, finding).fixes if fix.title != INTENDED]
            fixes = [fix for fix in fixes if (*key, fix.title) not in taken]
            fix = min(fixes, key=lambda fix: ("(This brings" in fix.title, "every rule" not in fix.title), default=None)
            if not fix:
                unanswered.add(key)
            elif busy.isdisjoint(touched(fix)):
                busy |= touched(fix)
                added += fix.text
                taken.append((*key, fix.title))
                print(f"{path.name}: {' '.join(key)}: {fix.title}", flush=True)
        if not added:
            break
        path.write_text(path.read_text("utf-8") + added, "utf-8")
    left = Settling.of(workspace, path) if added else now
    return taken, [f"{f.code} {f.subject}" for f in left.analysis.report.findings if f.severity != "note"]


def main(arguments):
    sys.setrecursionlimit(RECURSION)
    for original in map(Path, arguments):
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(shutil.copytree(original.parent, Path(folder, "copy")), original.name)
            copy.write_text(without_rulings(original)[1], "utf-8")
            taken, left = settled(copy)
        print(f"{original}: {len(taken)} rulings leave {', '.join(left) or 'it clean'}.", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
