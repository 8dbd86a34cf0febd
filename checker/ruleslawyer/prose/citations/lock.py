"""The lock file: fingerprints of a text as it stood when its rules were confirmed. It holds none of its words."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from ruleslawyer import limits
from ruleslawyer.findings import Refusal
from ruleslawyer.prose.citations.texts import Read
from ruleslawyer.sources import NoSuchFile, Unreadable, decode

VERSION = 1
_MARK = re.compile(r"[0-9a-f]{12}(?:\.[0-9]{1,9})?")


@dataclass(frozen=True)
class LockedText:
    file: str
    """The fingerprint of the path, from the lock, of the file that cites the text."""
    source: str
    sections: list[list[str]]
    """The mark of each heading, then those of its sentences. A mark is a fingerprint, with a count if it repeats."""
    sketches: dict[str, str]
    """For the mark of each cited sentence, what lets it be known again after an edit."""
    rules: dict[str, dict[str, list[str]]]
    """For each rule and each of its citations, the marks of the sentences."""


def fingerprint(words: str) -> str:
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:12]


def lock_path(file: Path) -> Path:
    return file.with_name(file.name + ".lock")


def lock_bytes(texts: list[LockedText]) -> bytes:
    """Marks share a line, so that an edit to the text changes few lines of the lock."""
    written = [
        {
            **asdict(text),
            "sections": [" ".join(marks) for marks in text.sections],
            "rules": {rule: {key: " ".join(marks) for key, marks in own.items()} for rule, own in text.rules.items()},
        }
        for text in texts
    ]
    return (json.dumps({"version": VERSION, "texts": written}, indent=1) + "\n").encode()


def read_lock(file: Path, read: Read) -> list[LockedText]:
    """Nothing if the file has no lock. Raises `Refusal` for one that cannot be used."""
    path = lock_path(file)
    try:
        data = json.loads(decode(read(path, limits.PROSE_FILE_BYTES)))
        version = data["version"]
        if type(version) is int and version > VERSION:
            raise Refusal.of_file(
                str(path),
                f"This lock file has version {version}, from a later ruleslawyer; this one reads up to {VERSION}. "
                "Upgrade ruleslawyer.",
            )
        if version != VERSION or not isinstance(data["texts"], list):
            raise ValueError
        return [_locked_text(**text) for text in data["texts"]]
    except NoSuchFile:
        return []
    except Unreadable as problem:
        cause = f"This lock file cannot be used. {problem}"
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        cause = "This lock file is damaged, perhaps by a merge or an edit."
    raise Refusal.of_file(
        str(path), f"{cause} Restore it; or delete it, compare the rules with their text, and confirm them again."
    )


def _locked_text(
    file: str, source: str, sections: list[str], sketches: dict[str, str], rules: dict[str, dict[str, str]]
) -> LockedText:
    text = LockedText(
        file,
        source,
        [section.split() for section in sections],
        sketches,
        {rule: {key: marks.split() for key, marks in own.items()} for rule, own in rules.items()},
    )
    sentences = {mark for section in text.sections for mark in section[1:]}
    cited = {mark for own in text.rules.values() for marks in own.values() for mark in marks}
    is_whole = (
        all(_MARK.fullmatch(mark) for section in ([file, source], *text.sections) for mark in section)
        and all(re.fullmatch("[0-9a-f]{32}", sketch) for sketch in sketches.values())
        and cited <= sentences & sketches.keys()
    )
    if not is_whole:
        raise ValueError
    return text
