"""The `ruleslawyer` command: its subcommands, and the last guard against a traceback."""

import importlib
import os
import sys
from contextlib import suppress
from itertools import pairwise
from typing import Annotated

import typer

from ruleslawyer.cli.console import console, print_json
from ruleslawyer.cli.help_page import PlainCommand
from ruleslawyer.findings import Finding, Refusal, Report
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.sources import Span

COMMANDS = (
    "check", "settle", "explain", "odds", "play", "board", "book", "mend", "diff", "draft", "coverage", "confirm",
    "new", "examples", "studio", "lsp",
)  # fmt: skip


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ruleslawyer {version('ruleslawyer')}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the holes in tabletop scenario rules before players do."""


def application(wanted: str = "") -> typer.Typer:
    """With only the command that is `wanted`, if there is one: building them all would slow each start."""
    app = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top)
    for name in (wanted,) if wanted in COMMANDS else COMMANDS:
        command = getattr(importlib.import_module(f"ruleslawyer.cli.{name}"), name)
        app.command(name, cls=PlainCommand, short_help=(command.__doc__ or "").partition("\n")[0])(command)
    return app


def _wants_json(arguments: list[str]) -> bool:
    return "--format=json" in arguments or ("--format", "json") in pairwise(arguments)


def _print_refusal(refusal: Refusal, arguments: list[str]) -> None:
    report = Report(refusal.findings)
    if _wants_json(arguments):
        from ruleslawyer.reports.json import report_json

        print_json(report_json(report))
    else:
        from ruleslawyer.reports.text import print_finding

        for finding in report.findings:
            print_finding(finding, console())


def _cause(error: Exception) -> str:
    if isinstance(error, OverLimit | GaveUp):
        return str(error)
    if isinstance(error, FileExistsError):
        return f"{error.filename} is a file, so no folder can be made there."
    if isinstance(error, OSError):
        return f"{error.filename or 'The output'}: {error.strerror or error}."
    if isinstance(error, MemoryError):
        return "There is not enough memory. Try a lower --max-states, or pin params with --set."
    if os.environ.get("RULESLAWYER_DEBUG"):
        raise error
    return (
        f"ruleslawyer itself went wrong ({type(error).__name__}: {error}). This is no fault of your file. "
        "Please report it; RULESLAWYER_DEBUG=1 shows the details."
    )


def status_of(given: list[str] | None) -> int:
    """An uncaught exception would exit with 1, which means a finding.

    Typer expands wildcards on Windows, whose shells do not, but only if it is left to fetch the arguments itself.
    """
    arguments = sys.argv[1:] if given is None else given
    try:
        try:
            application(*arguments[:1])(given, prog_name="ruleslawyer")
        except Refusal as refusal:
            _print_refusal(refusal, arguments)
            return 2
        except (OverLimit, GaveUp) as limit:
            if not _wants_json(arguments):
                raise
            code = "input" if isinstance(limit, OverLimit) else "inconclusive"
            _print_refusal(Refusal([Finding(code, "game", str(limit), Span.of_file(""))]), arguments)
            return 2
        except SystemExit as stop:
            # Typer and rich answer a closed pipe with status 1, which here means a finding.
            return 141 if isinstance(stop.__context__, BrokenPipeError) else int(stop.code or 0)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        return 141
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):
            raise
        cause = _cause(error)
        with suppress(OSError):
            print(f"error: {cause}", file=sys.stderr)
        return 2
    return 0
