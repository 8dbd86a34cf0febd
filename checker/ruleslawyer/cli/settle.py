"""The `settle` command."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import console, progress_line
from ruleslawyer.english import counted
from ruleslawyer.findings import Finding

if TYPE_CHECKING:
    from ruleslawyer.service.settling import Settling
    from ruleslawyer.service.workspace import Workspace

_WORDS = {"": "skip", "s": "skip", "u": "undo", "q": "quit", "exit": "quit"}


def settle(
    file: Annotated[Path, typer.Argument(help="A rules file, or Markdown with rules blocks.")],
    finding: Annotated[
        str | None, typer.Option(metavar="ID", help="Settle only this one: its id, or CODE:SUBJECT.")
    ] = None,
    fix: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="With --finding, take this answer without asking.")
    ] = None,
    values: options.Settings = None,
    board: options.BoardFile = None,
    sources: options.Sources = None,
    config: shared.ConfigFile = None,
    engine: shared.Engine = None,
    max_states: shared.MaxStates = None,
    timeout: shared.Timeout = None,
    jobs: shared.Jobs = None,
) -> None:
    """Answer a scenario's open questions one by one, and write the rulings into it."""
    from ruleslawyer.reports.summary import summary
    from ruleslawyer.reports.text import paragraph, printable
    from ruleslawyer.service.workspace import Workspace

    if fix and finding is None:
        raise typer.BadParameter("Say with --finding which question it answers.", param_hint="--fix")
    workspace = Workspace.configured(
        config, values=options.parse_settings(values), board=board, sources=sources, engine=engine,
        max_states=max_states, timeout=timeout, jobs=jobs,
    )  # fmt: skip
    now = _checked(workspace, file)
    now = _settle_all(workspace, now) if finding is None else _settle_one(workspace, now, finding, fix)
    for line in summary(now.analysis.report):
        paragraph(console(), "", "", line, 0)
    if not now.questions and (text := now.mendable):
        mended = text.with_stem(f"{text.stem}-mended")
        command = shlex.join(["ruleslawyer", "mend", str(file), "-o", str(mended)])
        console().print(printable(f"To put the rulings into your text: {command}"), soft_wrap=True)
    raise typer.Exit(0 if fix else now.analysis.status)


def _checked(workspace: "Workspace", file: Path) -> "Settling":
    from ruleslawyer.service.settling import Settling

    with progress_line() as progress:
        return Settling.of(workspace, file, progress)


def _offered(now: "Settling", finding: Finding) -> Finding:
    from ruleslawyer.service.settling import offered

    with progress_line() as progress:
        return offered(now.analysis, finding, progress)


def _settle_one(workspace: "Workspace", now: "Settling", wanted: str, number: int | None) -> "Settling":
    finding = _offered(now, now.named(wanted))
    if not finding.fixes:
        raise typer.BadParameter(f"No ready ruling settles it. {finding.mend}".strip(), param_hint="--finding")
    if number and number > len(finding.fixes):
        raise typer.BadParameter(f"This finding has only {counted(len(finding.fixes), 'answer')}.", param_hint="--fix")
    if not isinstance(answer := number or _ask(finding, can_undo=False), int):
        return now
    _write(now, finding, answer)
    return _checked(workspace, now.path)


def _settle_all(workspace: "Workspace", now: "Settling") -> "Settling":
    skipped: set[tuple[str, str]] = set()
    earlier: list[tuple[Settling, bytes]] = []
    while waiting := [each for each in now.questions if (each.code, each.subject) not in skipped]:
        finding = _offered(now, waiting[0])
        console().print(f"{counted(len(waiting), 'question')} to go.\n", style="dim")
        match _ask(finding, can_undo=bool(earlier)):
            case int(number):
                earlier.append((now, _write(now, finding, number)))
                now = _checked(workspace, now.path)
            case "skip":
                skipped.add((finding.code, finding.subject))
            case "undo":
                now, written = earlier.pop()
                now.restore(written)
                print("The last ruling is taken out again.\n")
            case _:
                break
    return now


def _ask(finding: Finding, *, can_undo: bool) -> int | str:
    """The number of an answer, or `skip`, `undo` or `quit`."""
    from ruleslawyer.reports.text import print_finding

    print_finding(finding, console())
    words = ["skip", *["undo"] * can_undo, "quit"]
    numbers = {str(number): number for number in range(1, len(finding.fixes) + 1)}
    while True:
        try:
            typed = input(f"Type {'a number, ' * bool(numbers)}{', '.join(words[:-1])} or quit: ")
        except (EOFError, UnicodeDecodeError):
            typed = "quit"
        if not sys.stdin.isatty():
            print()
        typed = typed.strip().rstrip(".").lower()
        if typed in numbers or _WORDS.get(typed, typed) in words:
            return numbers.get(typed) or _WORDS.get(typed, typed)
        answers = f"A number from 1 to {len(numbers)} writes that answer into the file. " * bool(numbers)
        print(f"{answers}`skip` leaves this question for later. `quit` stops, and keeps the answers so far.")


def _write(now: "Settling", finding: Finding, number: int) -> bytes:
    from ruleslawyer.reports.text import printable

    fix = finding.fixes[number - 1]
    written = now.write(fix)
    console().print(printable(f"Added to {now.path}:"), style="bold", soft_wrap=True)
    console().print(printable(fix.text.replace("\n", "\n    ").rstrip(" ")), style="cyan", soft_wrap=True)
    return written
