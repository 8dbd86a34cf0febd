"""What a child does for the page: it asks the service, and tells the answers as JSON."""

import json
import pickle
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleslawyer.findings import Finding, Refusal
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.service import editing, texts
from ruleslawyer.service.cases import case_of, tellings_of
from ruleslawyer.service.loading import load, worded
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.navigation import Script
from ruleslawyer.service.pointing import hint_at
from ruleslawyer.service.sitting import Sitting
from ruleslawyer.service.workspace import Workspace
from ruleslawyer.sources import Unreadable
from ruleslawyer.studio.asking import Asked, Made, Tell, Told
from ruleslawyer.studio.charts import odds
from ruleslawyer.studio.checking import check
from ruleslawyer.studio.shapes import hint_shape, outline_shape, rulings_shape

_PROGRESS_SECONDS = 0.3
_scripts: dict[object, Script] = {}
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


def _script(asked: Asked) -> Script:
    """The last is remembered, since one text is pointed at many times."""
    if (key := (asked.name, asked.text)) not in _scripts or asked.text is None:
        _scripts.clear()
        _scripts[key] = Script(asked.workspace(), asked.path)
    return _scripts[key]


def _complete(asked: Asked, *_: object) -> Told:
    return {"completions": [asdict(each) for each in _script(asked).completions(int(asked.details["at"]))]}


def _hint(asked: Asked, *_: object) -> Told:
    hint = hint_at(_script(asked), int(asked.details["at"]))
    return {"hint": hint and hint_shape(hint)}


def _rulings(asked: Asked, *_: object) -> Told:
    workspace = asked.workspace().with_settings(as_written=False)
    scenario = editing.outline(workspace, asked.path).scenario
    return {"rulings": rulings_shape(scenario) if scenario else []}


def _finding(asked: Asked) -> Finding:
    if asked.finding is None:
        raise Misuse("Pick a finding first.")
    finding: Finding = pickle.loads(asked.finding)
    return finding


def _case(asked: Asked, *_: object) -> Told:
    workspace = asked.workspace()
    return case_of(worded(workspace, load(workspace, asked.path)), _finding(asked))


def _sitting(asked: Asked) -> Sitting:
    """The last game is remembered, so that a move costs one move."""
    details = asked.details
    seed, side, start = int(details["seed"]), str(details["side"]), details.get("start")
    key = json.dumps([asked.name, asked.text, asked.as_written, asked.values, seed, side, start, hash(asked.finding)])
    if key not in _sittings:
        workspace = asked.workspace()
        loaded = worded(workspace, load(workspace, asked.path))
        first = tellings_of(loaded, _finding(asked))[start["telling"]][start["step"]] if start else None
        _sittings.clear()
        _sittings[key] = Sitting(loaded, seed, side, first)
    return _sittings[key]


def _play(asked: Asked, *_: object) -> Told:
    return _sitting(asked).after(asked.details["answers"])


def _reach(asked: Asked, *_: object) -> Told:
    return {"reach": _sitting(asked).reach(asked.details["answers"], int(asked.details["option"]))}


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
    "outline": _outline, "complete": _complete, "hint": _hint, "check": check, "rulings": _rulings, "case": _case,
    "play": _play, "reach": _reach, "odds": odds, "book": _book, "draft": _draft,
}  # fmt: skip
