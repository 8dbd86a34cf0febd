"""Comparing two versions of a scenario."""

from dataclasses import replace

from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.core.declarations import BoardDef
from ruleslawyer.core.reads import BOARD, play_reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.alignment import in_order, renamed
from ruleslawyer.diff.changes import Compared, Comparison
from ruleslawyer.diff.judge import Judge
from ruleslawyer.diff.odds import odds_changes
from ruleslawyer.diff.remarks import pinned, remarks
from ruleslawyer.diff.setups import order_changes
from ruleslawyer.diff.versions import Versions
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.interpreter.configurations import Pins


def compare_scenarios(
    old: Scenario, new: Scenario, pins: Both[Pins] | None = None, options: CheckOptions | None = None
) -> Comparison:
    """The changes, without the findings. An old witness has the new names of whatever was renamed."""
    old, names = renamed(old, new)
    old_pins, new_pins = pins or (Pins(), Pins())
    old_pins = replace(old_pins, settings={names.get(name, name): value for name, value in old_pins.settings.items()})
    versions = Versions(Both(old, new), Both(old_pins, new_pins), options or CheckOptions())
    judge = Judge(replace(versions, scenarios=Both(in_order(old, new), new)))
    judge.judge_all()
    changes = [*judge.changes.values(), *order_changes(versions, judge.changes)]
    in_play = play_reads(old).names | play_reads(new).names
    boards = {board.name for board in new.all(BoardDef)} if BOARD in in_play else set()
    notes = remarks(versions.scenarios, names, {change.subject for change in changes})
    notes += pinned(new_pins) if judge.verdicts else []
    if any(change.subject in in_play | boards and change.kind != "unknown" for change in changes):
        odds, shortfall = odds_changes(versions, judge.telling_worlds)
        changes, notes = changes + odds, notes + shortfall
    compared = [Compared(name, verdict, new.span.source.name) for name, verdict in judge.verdicts.items()]
    return Comparison(tuple(changes), tuple(compared), tuple(notes), names, has_rules=True)
