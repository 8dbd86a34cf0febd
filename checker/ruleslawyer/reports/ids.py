"""Names for findings that stay the same when lines move."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path, PurePath

from ruleslawyer.findings import REFUSALS, Finding
from ruleslawyer.sources import checkouts


def finding_ids(findings: Sequence[Finding]) -> list[str]:
    """One id for each finding, all different. They do not depend on the folder from which the check was run."""
    places = {name: repository_path(name) for name in {finding.file for finding in findings}}
    marks = [json.dumps([places[finding.file], *identity(finding)]) for finding in findings]
    ids = [""] * len(findings)
    seen: Counter[str] = Counter()
    for at in sorted(range(len(findings)), key=lambda at: findings[at].span.start):
        seen[marks[at]] += 1
        ids[at] = hashlib.sha256(f"{marks[at]} {seen[marks[at]]}".encode()).hexdigest()[:16]
    return ids


def identity(finding: Finding) -> tuple[str, str, str]:
    """What tells a finding from the others in its file.

    A rules file has one finding for each code and subject. In prose the subject is only a heading, so the words that
    the finding points at count too.
    """
    is_one_of_many = finding.code in (*REFUSALS, "broken-citation") or not finding.file.lower().endswith(".rules")
    subject = "" if finding.subject == finding.file else finding.subject
    return finding.code, subject, " ".join(finding.span.text.split()) if is_one_of_many else ""


def repository_path(name: str) -> str:
    """A file's path from the top of its repository, or else from the working folder, with forward slashes."""
    return _path_from(os.path.abspath(name), os.getcwd(), 0)


def checkout_path(name: str) -> str:
    """The same, but through any submodules: the path by which a CI service knows the file."""
    return _path_from(os.path.abspath(name), os.getcwd(), -1)


@lru_cache(maxsize=4096)
def _path_from(absolute: str, _working_folder: str, which: int) -> str:
    path = Path(absolute)
    try:
        return (path.parent.resolve() / path.name).relative_to(checkouts(path)[which]).as_posix()
    except (OSError, RuntimeError, ValueError):
        return PurePath(absolute).as_posix()
