"""The `odds` command."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ruleslawyer import limits
from ruleslawyer.cli import options
from ruleslawyer.cli.console import console, print_json, progress_line


class Only(StrEnum):
    random = "random"
    best = "best"
    low = "low"
    high = "high"


def odds(
    file: Annotated[Path | None, typer.Argument(help="A .rules file. Plain dice need none.")] = None,
    of: Annotated[
        str | None,
        typer.Option("--of", metavar="EXPR", help='An expression such as "2d6 + 1 > 7", or a def, table or odds.'),
    ] = None,
    only: Annotated[
        Only | None,
        typer.Option("--only", help="Work out just this figure for each result of a game, which is quicker."),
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
    from ruleslawyer.service.loading import load
    from ruleslawyer.service.odds import game_odds, load_or_dice, one_figure, roll_odds
    from ruleslawyer.service.workspace import Workspace

    workspace = Workspace.of(
        as_written=as_written, values=options.parse_settings(settings), board=board_file, sources=sources,
        max_states=max_states, timeout=timeout,
    )  # fmt: skip
    if file is None and of is None:
        raise typer.BadParameter('Name a .rules file, or give dice with --of, such as --of "2d6 > 7".')
    if file and of is None and not file.suffix and re.search(r"\b\d*[dD]\d", str(file)) and not file.exists():
        raise typer.BadParameter(f'Dice go after --of, as in --of "{file}".')
    if only and of is not None:
        raise typer.BadParameter("--only is for the results of a game, so it cannot go with --of.")
    loaded = load(workspace, file) if file and of is None else load_or_dice(workspace, file)
    as_json = output_format is options.TextOrJson.json
    if of is not None:
        with progress_line() as progress:
            rolled = roll_odds(workspace, loaded, of, progress)
        if as_json:
            from ruleslawyer.reports.odds_json import roll_odds_json

            print_json(roll_odds_json(rolled))
        else:
            from ruleslawyer.reports.roll_odds import print_roll_odds

            print_roll_odds(rolled, console())
        raise typer.Exit(int(any(case.mishaps for case in rolled.cases)))
    if only:
        with progress_line() as progress:
            figures = one_figure(workspace, loaded, only.value, progress)
        if as_json:
            from ruleslawyer.reports.odds_json import one_figure_json

            print_json(one_figure_json(figures))
        else:
            from ruleslawyer.reports.game_odds import print_one_figure

            print_one_figure(figures, console())
        return
    with progress_line() as progress:
        solved = game_odds(workspace, loaded, progress)
    if as_json:
        from ruleslawyer.reports.odds_json import game_odds_json

        print_json(game_odds_json(solved))
    else:
        from ruleslawyer.reports.game_odds import print_game_odds

        print_game_odds(solved, console())
