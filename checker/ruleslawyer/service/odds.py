"""The odds of a roll, or of the results of a game."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ruleslawyer import clock
from ruleslawyer.search.odds import rolls
from ruleslawyer.service.loading import Loaded, load, pinned
from ruleslawyer.service.workspace import Progress, Workspace
from ruleslawyer.typecheck.load import NoRules

if TYPE_CHECKING:
    from ruleslawyer.search.odds.game import FigureName, GameOdds, OneFigure


def load_or_dice(workspace: Workspace, path: Path | None) -> Loaded:
    """Plain dice need no file, and no rules in it."""
    with suppress(NoRules):
        if path:
            return load(workspace, path)
    return pinned(workspace, rolls.NO_SCENARIO)


def roll_odds(workspace: Workspace, loaded: Loaded, expression: str, progress: Progress = None) -> rolls.RollOdds:
    with clock.running(workspace.settings.timeout, progress):
        return rolls.roll_odds(loaded.scenario, expression, loaded.pins, workspace.settings.max_states)


def game_odds(workspace: Workspace, loaded: Loaded, progress: Progress = None) -> "GameOdds":
    from ruleslawyer.search.odds.game import scenario_odds

    with clock.running(workspace.settings.timeout, progress):
        return scenario_odds(loaded.scenario, loaded.pins, workspace.settings.max_states)


def one_figure(workspace: Workspace, loaded: Loaded, name: "FigureName", progress: Progress = None) -> "OneFigure":
    from ruleslawyer.search.odds import game

    with clock.running(workspace.settings.timeout, progress):
        return game.one_figure(loaded.scenario, loaded.pins, workspace.settings.max_states, name)
