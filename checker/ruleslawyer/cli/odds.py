"""The `odds` command."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ruleslawyer import clock, limits
from ruleslawyer.cli import options
from ruleslawyer.cli import settings as shared
from ruleslawyer.cli.console import console, print_json, progress_line

if TYPE_CHECKING:
    from ruleslawyer.search.odds.game import GameOdds
    from ruleslawyer.search.odds.rolls import RollOdds


def odds(
    file: Annotated[Path | None, typer.Argument(help="A .rules file. Plain dice need none.")] = None,
    of: Annotated[
        str | None,
        typer.Option("--of", metavar="EXPR", help='An expression such as "2d6 + 1 > 7", or a def, table or odds.'),
    ] = None,
    as_written: options.AsWritten = False,
    settings: options.Settings = None,
    board_file: options.BoardFile = None,
    sources: options.Sources = None,
    output_format: options.Format = options.TextOrJson.text,
    max_states: options.MaxStates = limits.DEFAULT_MAX_STATES,
    timeout: options.Deadline = None,
) -> None:
    """Work out the exact odds of a roll, or of each result of a game."""
    from ruleslawyer.interpreter.pinning import pin
    from ruleslawyer.search.odds.rolls import NO_SCENARIO, roll_odds
    from ruleslawyer.typecheck.load import load

    shared.require_seconds(timeout)
    if file is None and of is None:
        raise typer.BadParameter('Name a .rules file, or give dice with --of, such as --of "2d6 > 7".')
    if file and of is None and not file.suffix and re.search(r"\b\d*[dD]\d", str(file)) and not file.exists():
        raise typer.BadParameter(f'Dice go after --of, as in --of "{file}".')
    scenario = load(file, as_written=as_written, sources=tuple(sources or ())) if file else NO_SCENARIO
    pins = pin(scenario, options.parse_settings(settings), board_file)
    as_json = output_format is options.TextOrJson.json
    if of is not None:
        with progress_line() as progress, clock.running(timeout, progress):
            rolled = roll_odds(scenario, of, pins, max_states)
        _print_roll(rolled, as_json)
        raise typer.Exit(int(any(case.mishaps for case in rolled.cases)))
    from ruleslawyer.search.odds.game import scenario_odds

    with progress_line() as progress, clock.running(timeout, progress):
        solved = scenario_odds(scenario, pins, max_states)
    _print_game(solved, as_json)


def _print_game(solved: "GameOdds", as_json: bool) -> None:
    if as_json:
        from ruleslawyer.reports.odds_json import game_odds_json

        print_json(game_odds_json(solved))
    else:
        from ruleslawyer.reports.game_odds import print_game_odds

        print_game_odds(solved, console())


def _print_roll(rolled: "RollOdds", as_json: bool) -> None:
    if as_json:
        from ruleslawyer.reports.odds_json import roll_odds_json

        print_json(roll_odds_json(rolled))
    else:
        from ruleslawyer.reports.roll_odds import print_roll_odds

        print_roll_odds(rolled, console())
