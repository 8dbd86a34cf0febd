"""Edits that change nothing in play by themselves, but that a reviewer should hear of."""

from collections.abc import Collection, Mapping

from ruleslawyer.core import declarations as d
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.alignment import renamed
from ruleslawyer.diff.fixtures import noun, settled_option
from ruleslawyer.diff.shapes import shape
from ruleslawyer.diff.written import edited_names, written
from ruleslawyer.english import capitalized, listed
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.interpreter.configurations import Pins

_WORTH_A_WORD = d.Claim | d.Reading | d.Ruling | d.Odds | d.Move | d.Outcome


def remarks(scenarios: Both[Scenario], new_names: Mapping[str, str], changed: Collection[str]) -> list[str]:
    old, new = each(written, scenarios)
    told = [f"`{was}` is now called `{now}`." for was, now in new_names.items()]
    for name, rule in {**new, **old, **new}.items():
        if name not in changed and (remark := _remark(old.get(name), new.get(name))):
            told.append(capitalized(f"{noun(rule)} {remark}."))
    return told


def overruled(as_written: Both[Scenario], ruled: Both[Scenario]) -> list[str]:
    """On the edits that make no difference because a ruling replaces or drops what was edited."""
    edits, in_force = (edited_names(both, renamed(*both)[1]) for both in (as_written, ruled))
    return [
        capitalized(f"{noun(rule)} was edited, but a ruling overrides it. --as-written compares it.")
        for name, rule in written(as_written.new).items()
        if not isinstance(rule, d.Reading) and name in edits - in_force
    ]


def pinned(pins: Pins) -> list[str]:
    """A proof holds only for the values that were given, and a settings file gives them out of sight."""
    names = [f"`{name}`" for name in pins.settings] + ["board"] * bool(pins.boards)
    return [f"Only the {listed(names)} that you set {'was' if len(names) == 1 else 'were'} compared."] if names else []


def _remark(old: d.Declaration | None, new: d.Declaration | None) -> str:
    if isinstance(old, d.Reading) and isinstance(new, d.Reading):
        before, after = settled_option(old), settled_option(new)
        return "" if before == after else f"is now settled as `{after}`" if after else "is no longer settled"
    if isinstance(old, d.Claim) and isinstance(new, d.Claim):
        return "" if shape(old) == shape(new) else "now says something else"
    if (old is None or new is None) and isinstance(old or new, _WORTH_A_WORD) and not getattr(old or new, "word", None):
        return "is new" if new else "is gone"
    return ""
