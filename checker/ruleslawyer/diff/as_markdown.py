"""A comparison as a pull request comment."""

import re
from collections.abc import Iterator, Sequence

from ruleslawyer.diff import summary
from ruleslawyer.diff.changes import Change, Comparison, Rewording
from ruleslawyer.english import abridged
from ruleslawyer.findings import Finding
from ruleslawyer.reports.ids import repository_path
from ruleslawyer.reports.text import printable
from ruleslawyer.sources import Span

MOST_CHARACTERS = 60_000
"""GitHub refuses a comment of over 65,536."""
_QUOTED = r'"[^"]*"|“[^”]*”'
_LINKED = r"(?:[@#!][\w-]|://|www\.|:\w+:)"
_LONGEST_LINE = 2_000
_MOST_STORY_LINES = 60


def comparison_markdown(comparison: Comparison) -> str:
    """What fails the build comes first, so that it is never what is cut."""
    changes = summary.in_full(comparison)[0]
    sections = {
        "New findings": [_finding(finding, in_full=True) for finding in comparison.new_findings],
        "Changes in play": [_change(change) for change in changes if change.kind != "odds"],
        "Odds of the game": [_change(change) for change in changes if change.kind == "odds"],
        "Changes of wording": [_rewording(rewording) for rewording in comparison.rewordings],
        "Findings that are gone": [_finding(finding, in_full=False) for finding in comparison.fixed_findings],
        "Also": [f"- {_text(note)}\n" for note in summary.notes(comparison)],
    }
    page, left_out = f"## {summary.verdict(comparison)}\n", 0
    for heading, items in sections.items():
        for number, item in enumerate(items):
            addition = item if number else f"\n### {heading}\n\n{item}"
            if left_out or len(page) + len(addition) > MOST_CHARACTERS:
                left_out += 1
            else:
                page += addition
    return page + (f"\n{left_out:,} more do not fit here. Run `ruleslawyer diff` to see them.\n" if left_out else "")


def _change(change: Change) -> str:
    place = f" ({_place(change.span)})" if change.span.source.text and change.kind != "odds" else ""
    lines = [f"- {_text(change.message)}{place} {_text(summary.cause(change))}".rstrip()]
    lines += [f"  - {_text(text)}" for text in summary.other_cases(change)]
    return "\n".join([*lines, *_example(summary.story(change))]) + "\n"


def _rewording(rewording: Rewording) -> str:
    line = f"{_text(rewording.message)} ({_place(rewording.span)})"
    return f"- **warning**: {line} {summary.STALE}\n" if rewording.kind == "stale" else f"- {line}\n"


def _finding(finding: Finding, *, in_full: bool) -> str:
    lines = [f"- **{finding.severity}** `{finding.code}`: {_text(finding.message)} ({_place(finding.span)})"]
    if in_full:
        lines += [f"  - To mend it: {_text(finding.mend)}"] if finding.mend else []
        lines += _example(finding.witness.story if finding.witness else ())
    return "\n".join(lines) + "\n"


def _example(story: Sequence[str]) -> Iterator[str]:
    if len(story) == 1:
        yield f"  - For example: {_text(story[0])}"
    elif story:
        lines = [_one_line(line) for line in abridged(story, _MOST_STORY_LINES)]
        fence = "``" + _backticks("\n".join(lines))
        block = ["<details><summary>For example</summary>", "", f"{fence}text", *lines, fence, "", "</details>"]
        yield from ("", *(f"  {line}".rstrip() for line in block), "")


def _place(span: Span) -> str:
    return _code(repository_path(span.source.name) + (f":{span.line}" if span.source.text else ""))


def _one_line(text: str) -> str:
    shown = printable(text.replace("\n", " "))
    return shown if len(shown) <= _LONGEST_LINE else f"{shown[:_LONGEST_LINE]}..."


def _backticks(text: str) -> str:
    """More in a row than the text has."""
    return "`" * (1 + max(map(len, re.findall("`+", text)), default=0))


def _code(text: str) -> str:
    ticks, padding = _backticks(text), " " * ("`" in text)
    return f"{ticks}{padding}{_one_line(text)}{padding}{ticks}"


def _text(text: str) -> str:
    """A writer's words make no link, picture, mention or formula. A forge finds those even where they are escaped."""
    parts = re.split(f"({_QUOTED}|`[^`]+`|[^\\s`]*{_LINKED}[^\\s`]*)", _one_line(text).strip())
    shown = [_apart(part) if number % 2 else _escaped(part) for number, part in enumerate(parts)]
    # Two code spans that touched would read as one run of backticks.
    joined = "".join(part or " " * (0 < number < len(shown) - 1) for number, part in enumerate(shown))
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)](?= ))", r"\1\\\2", joined)


def _apart(part: str) -> str:
    """What is quoted is the writer's, backticks and all, and is kept whole."""
    if re.fullmatch(_QUOTED, part):
        return _code(part) if re.search(_LINKED, part) else _escaped(part)
    return _code(part.strip("`"))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&|~$#]", r"\\\g<0>", text)
