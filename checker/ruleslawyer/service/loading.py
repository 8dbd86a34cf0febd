"""One scenario of a workspace, ready for the engines."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ruleslawyer import clock, limits
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.findings import Refusal
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.interpreter.pinning import pin, settable
from ruleslawyer.project.loading import load_scenario
from ruleslawyer.service.workspace import Workspace


class Loaded(NamedTuple):
    scenario: Scenario
    pins: Pins

    @property
    def file(self) -> str:
        return self.scenario.span.source.name


def load(workspace: Workspace, path: Path) -> Loaded:
    """Raises `Refusal`, also for a value or a board that this scenario has no use for."""
    return pinned(workspace, load_scenario(path, workspace.settings))


def worded(workspace: Workspace, loaded: Loaded) -> Loaded:
    """With the sentences that it cites with `@` as wording. A text that is missing is no fault here."""
    scenario, settings = loaded.scenario, workspace.settings
    if not any(getattr(cite, "inline", False) for each in scenario.declarations for cite in each.notes.citations):
        return loaded
    from ruleslawyer.mend.wording import with_cited_wording
    from ruleslawyer.prose.citations.resolve import resolve

    with suppress(Refusal):
        texts = resolve(scenario, settings.sources, settings.read).present
        return loaded._replace(scenario=with_cited_wording(scenario, texts))
    return loaded


def pinned(workspace: Workspace, scenario: Scenario) -> Loaded:
    settings, names = workspace.settings, settable(scenario)
    standing = {name: value for name, value in settings.standing_values.items() if name in names}
    return Loaded(scenario, pin(scenario, {**standing, **settings.values}, settings.board))


@contextmanager
def guarded(name: str, timeout: float | None = None) -> Iterator[None]:
    """Gives deep rules and long fractions the room that the command gives them, and makes limits refusals.

    The room is the whole process's, so a front end with threads does its work in workers.
    """
    depth, digits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
    sys.setrecursionlimit(max(depth, limits.RECURSION))
    sys.set_int_max_str_digits(0)
    try:
        with clock.running(timeout):
            yield
    except (limits.OverLimit, limits.GaveUp) as error:
        raise Refusal.of_file(name, str(error)) from None
    finally:
        sys.setrecursionlimit(depth)
        sys.set_int_max_str_digits(digits)
