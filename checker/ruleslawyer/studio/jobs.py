"""What a child does for the page: it asks the service, and tells the answers as JSON."""

import json
import pickle
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleslawyer.findings import REFUSALS, Finding, Refusal
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.reports.ids import finding_ids
from ruleslawyer.reports.ranking import ranked
from ruleslawyer.reports.summary import summary
from ruleslawyer.service import editing, texts
from ruleslawyer.service.analysis import analyse
from ruleslawyer.service.loading import load, worded
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.settling import offered
from ruleslawyer.service.sitting import Sitting, case_of
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.sources import Unreadable
from ruleslawyer.studio.asking import Asked, Made, Tell, Told
from ruleslawyer.studio.charts import odds
from ruleslawyer.studio.shapes import finding_shape, outline_shape

_PROGRESS_SECONDS = 0.3
_sittings: dict[str, Sitting] = {}


def do(job: str, asked: Asked, tell: Tell) -> Told:
    """Gives the last line, which has `done` or `error`."""
    last_told = 0.0

    def progress(text: str) -> None:
        nonlocal last_told
        if time.monotonic() - last_told > _PROGRESS_SECONDS:
            last_told = time.monotonic()
            tell({"progress": text})

    try:
        return {"done": True, **_JOBS[job](asked, tell, progress)}
    except Refusal as refusal:
        first = refusal.findings[0]
        return {"error": f"Line {first.line}: " * (first.code in ("syntax", "type")) + first.message}
    except (Misuse, Unreadable, GaveUp, OverLimit, OSError) as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": f"ruleslawyer itself went wrong ({type(error).__name__}: {error}). Your text is safe."}


def _outline(asked: Asked, *_: object) -> Told:
    return outline_shape(editing.outline(asked.workspace(), asked.path), asked.name)


def _check(asked: Asked, tell: Tell, progress: Callable[[str], None]) -> Told:
    """Each finding as it is settled, then the whole report, then the ready rulings of one finding after another."""
    workspace, known = asked.workspace(), list[Finding]()
    cited = [Path(text.document.source.name) for text in editing.outline(workspace, asked.path).texts]

    def told(finding: Finding, name: str, **more: object) -> None:
        has_case = finding.witness and finding.witness.example
        keep = {"keep": Made("", pickle.dumps(finding))} if has_case else {}
        tell({"finding": finding_shape(finding, name), **keep, **more})

    def order(findings: tuple[Finding, ...]) -> dict[str, Finding]:
        names = dict(zip(map(id, findings), finding_ids(findings), strict=True))
        return {names[id(each)]: each for each in ranked(findings)}

    def found(finding: Finding) -> None:
        known.append(finding)
        told(finding, finding_ids(tuple(known))[-1], order=list(order(tuple(known))))

    paths = dict.fromkeys([asked.path, *cited])
    analysis = analyse(workspace, paths, baseline="ignore", progress=progress, found=found)
    final = order(analysis.report.findings)
    for name, finding in final.items():
        told(finding, name)
    tell({"order": list(final), "summary": summary(analysis.report)})
    for name, finding in final.items():
        if finding.question and finding.code not in REFUSALS:
            fixes = [fix for fix in offered(analysis, finding).fixes if Path(fix.file) == asked.path]
            tell({"id": name, "fixes": [{"title": x.title, "text": x.text, "sure": x.tried_in_full} for x in fixes]})
    return {}


def _finding(asked: Asked) -> Finding:
    if asked.finding is None:
        raise Misuse("Pick a finding first.")
    finding: Finding = pickle.loads(asked.finding)
    return finding


def _case(asked: Asked, *_: object) -> Told:
    workspace = asked.workspace()
    return case_of(worded(workspace, load(workspace, asked.path)), _finding(asked))


def _play(asked: Asked, *_: object) -> Told:
    """The last game is remembered, so that a move costs one move."""
    seed, side, step = int(asked.details["seed"]), str(asked.details["side"]), int(asked.details.get("step", 0))
    key = json.dumps([asked.name, asked.text, asked.as_written, asked.values, seed, side, step, hash(asked.finding)])
    if key not in _sittings:
        workspace = asked.workspace()
        loaded = worded(workspace, load(workspace, asked.path))
        _sittings.clear()
        _sittings[key] = Sitting(loaded, seed, side, (_finding(asked), step) if asked.finding else None)
    return _sittings[key].after(asked.details["answers"])


def _book(asked: Asked, _: Tell, progress: Callable[[str], None]) -> Told:
    from ruleslawyer.service.book import book
    from ruleslawyer.service.mending import mend

    workspace, form = asked.workspace(), asked.details["form"]
    with TemporaryDirectory() as scratch:
        if form != "mended":
            kind = ".pdf" if asked.details.get("pdf") else ".html"
            output = Path(scratch, f"{asked.path.stem}-{'card' if form == 'card' else 'rulebook'}{kind}")
            made = book(
                workspace, [asked.path], [output], form="card" if form == "card" else "rules", progress=progress
            )
            return {"keep": Made(output.name, output.read_bytes()), "name": output.name, "notes": [*made.warnings]}
        source = Path(str(asked.details["source"]))
        output = Path(scratch, f"{source.stem}-mended{source.suffix}")
        mended = mend(workspace, asked.path, output, source.name)
        notes = [f"Edits made by the rulings: {mended.edits}."]
        notes += [f"These rulings have no wording for the text: {', '.join(mended.wordless)}."] * bool(mended.wordless)
        shown = outline_shape(editing.outline(Workspace(), output), "")["texts"]
        return {"keep": Made(output.name, output.read_bytes()), "name": output.name, "notes": notes, "texts": shown}


def _draft(asked: Asked, *_: object) -> Told:
    name = asked.folder.free_name(f"{asked.path.stem}.rules")
    return {"name": asked.folder.add(name, texts.draft(asked.workspace(), asked.path, Path(name)).text.encode())}


_JOBS: dict[str, Callable[[Asked, Tell, Callable[[str], None]], Told]] = {
    "outline": _outline, "check": _check, "case": _case, "play": _play, "odds": odds, "book": _book, "draft": _draft,
}  # fmt: skip
