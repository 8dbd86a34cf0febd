"""Finds the holes in tabletop scenario rules before players do.

The names in `__all__` are the library. Everything else in the package is private, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruleslawyer.api import Game, Move, Scenario, check, load, odds
    from ruleslawyer.findings import Check, Finding, Refusal, Report, TraceStep, Witness

__all__ = ["Check", "Finding", "Game", "Move", "Refusal", "Report", "Scenario", "TraceStep", "Witness"]
__all__ += ["check", "load", "odds"]


def __getattr__(name: str) -> object:
    """Nothing is loaded until it is used, since the command imports this package too."""
    if name not in __all__:
        raise AttributeError(f"module 'ruleslawyer' has no attribute '{name}'")
    findings = import_module("ruleslawyer.findings")
    return getattr(findings if hasattr(findings, name) else import_module("ruleslawyer.api"), name)


def __dir__() -> list[str]:
    return [*__all__]
