"""The figures and pictures of boards."""

from collections.abc import Sequence
from pathlib import Path

from ruleslawyer import clock
from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.board_figures import BoardFigures, map_figures, scenario_figures
from ruleslawyer.service.misuse import Misuse
from ruleslawyer.service.workspace import Progress, Workspace


def boards(workspace: Workspace, path: Path, progress: Progress = None) -> list[BoardFigures]:
    """Those of a scenario, or the one of a `.map` file."""
    settings = workspace.settings
    with clock.running(settings.timeout, progress):
        if path.suffix.lower() == ".map":
            if settings.values or settings.board:
                raise Misuse("--set and --board go with a .rules file, not with a .map file.")
            return [map_figures(path)]
        from ruleslawyer.service.loading import load

        if found := list(scenario_figures(*load(workspace, path))):
            return found
    raise Refusal.of_file(str(path), "These rules have no board. Add a `board`, or name a map with --board.")


def drawn(figures: Sequence[BoardFigures]) -> str:
    """As SVG."""
    from ruleslawyer.book.scenes import boards_svg

    return boards_svg(figures)
