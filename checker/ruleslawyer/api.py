"""The library. What it gives is plain: names, and values as they stand in JSON reports."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from ruleslawyer import limits
from ruleslawyer.findings import Report
from ruleslawyer.service import loading
from ruleslawyer.service.game import Game, Move, Scenario
from ruleslawyer.service.workspace import Workspace

__all__ = ["Game", "Move", "Scenario", "check", "load", "odds"]

AnyPath: TypeAlias = str | os.PathLike[str]


def load(
    path: AnyPath,
    *,
    as_written: bool = False,
    settings: Mapping[str, object] | None = None,
    board: AnyPath | None = None,
    sources: Iterable[AnyPath] = (),
) -> Scenario:
    """Reads a rules file. `settings` are what `--set` gives, and `board` is a `.map` file. Raises `Refusal`."""
    with loading.guarded(os.fspath(path)):
        workspace = _workspace(as_written, settings, board, sources)
        return Scenario(loading.worded(workspace, loading.load(workspace, Path(path))))


def _workspace(
    as_written: bool, values: Mapping[str, object] | None, board: AnyPath | None, sources: Iterable[AnyPath]
) -> Workspace:
    map_file = None if board is None else Path(board)
    return Workspace.of(as_written=as_written, values=dict(values or {}), board=map_file, sources=_paths(sources))


def _paths(paths: Iterable[AnyPath]) -> tuple[Path, ...]:
    return (Path(paths),) if isinstance(paths, str | os.PathLike) else tuple(map(Path, paths))


def check(
    *paths: AnyPath,
    as_written: bool = False,
    settings: Mapping[str, object] | None = None,
    board: AnyPath | None = None,
    sources: Iterable[AnyPath] = (),
    max_states: int = limits.DEFAULT_MAX_STATES,
    timeout: float | None = None,
) -> Report:
    """Checks rules files, prose files and folders. A file that cannot be used gives a finding, and raises nothing."""
    from ruleslawyer.service.analysis import analyse

    if not paths:
        raise TypeError("check() needs at least one path.")
    workspace = _workspace(as_written, settings, board, sources).with_settings(max_states=max_states, timeout=timeout)
    with loading.guarded(os.fspath(paths[0])):
        return analyse(workspace, _paths(paths), baseline="ignore").report


def odds(
    scenario: Scenario | None = None,
    *,
    of: str | None = None,
    max_states: int = limits.DEFAULT_MAX_STATES,
    timeout: float | None = None,
) -> dict[str, Any]:
    """What `ruleslawyer odds --format json` prints: of an expression, or else of the game. Raises `Refusal`."""
    from ruleslawyer.reports.odds_json import game_odds_json, roll_odds_json
    from ruleslawyer.service.odds import game_odds, load_or_dice, roll_odds

    if not isinstance(scenario, Scenario) and (scenario is not None or of is None):
        raise TypeError('odds() takes a scenario from load(), or dice such as of="2d6", or both.')
    workspace = Workspace().with_settings(max_states=max_states, timeout=timeout)
    loaded = scenario._loaded if scenario else load_or_dice(workspace, None)
    with loading.guarded(loaded.file):
        if of is None:
            return game_odds_json(game_odds(workspace, loaded))
        return roll_odds_json(roll_odds(workspace, loaded, of))
