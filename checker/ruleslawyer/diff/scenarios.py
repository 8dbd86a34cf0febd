"""Comparing two versions of a scenario."""

from dataclasses import replace

from ruleslawyer.checks.options import CheckOptions
from ruleslawyer.core import declarations as d
from ruleslawyer.core.declarations import BoardDef, written_name
from ruleslawyer.core.reads import BOARD, play_reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.alignment import in_order, renamed
from ruleslawyer.diff.changes import Compared, Comparison
from ruleslawyer.diff.inventory import inventory_changes
from ruleslawyer.diff.judge import Judge, unknown
from ruleslawyer.diff.odds import odds_changes
from ruleslawyer.diff.remarks import pinned, remarks
from ruleslawyer.diff.secrets import secrecy_changes
from ruleslawyer.diff.setups import order_changes
from ruleslawyer.diff.tabletop import TabletopComparison
from ruleslawyer.diff.versions import Versions
from ruleslawyer.diff.wording import rewordings
from ruleslawyer.diff.written import edited_names, written
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.interpreter.configurations import Pins
from ruleslawyer.model import declarations as m

_APART_FROM_PLAY = d.Claim | d.Ruling | d.Odds | d.Param | d.Setup | d.Assumption | d.BoardDef | d.Route | m.Places
"""These are compared by themselves, or play is compared where both versions have the same of them."""


def compare_scenarios(
    old: Scenario, new: Scenario, pins: Both[Pins] | None = None, options: CheckOptions | None = None
) -> Comparison:
    """The changes, without the findings. An old witness has the new names of whatever was renamed."""
    as_given = Both(old, new)
    old, names = renamed(old, new)
    old_pins, new_pins = pins or (Pins(), Pins())
    old_pins = replace(old_pins, settings={names.get(name, name): value for name, value in old_pins.settings.items()})
    versions = Versions(Both(old, new), Both(old_pins, new_pins), options or CheckOptions())
    judge = Judge(replace(versions, scenarios=Both(in_order(old, new), new)))
    judge.judge_all()
    if old.flow or new.flow:
        _judge_tabletop(judge, versions, edited_names(as_given, names))
    secrecy = (
        list(secrecy_changes(versions.scenarios, edited_names(as_given, names))) if old.secrets or new.secrets else []
    )
    for change in secrecy:
        known = judge.changes.get(change.subject)
        judge.record(change.subject, known if known and known.kind != "unknown" else change)
    changes = [*judge.changes.values(), *order_changes(versions, judge.changes)]
    in_play = play_reads(old).names | play_reads(new).names
    boards = {board.name for board in new.all(BoardDef)} if BOARD in in_play else set()
    notes = remarks(versions.scenarios, names, {change.subject for change in changes})
    notes += pinned(new_pins) if judge.verdicts else []
    in_play |= {written_name(name) for name in in_play} | ({m.PLAY} if new.flow else set())
    if secrecy or any(change.subject in in_play | boards and change.kind != "unknown" for change in changes):
        odds, shortfall = odds_changes(versions, judge.telling_worlds)
        changes, notes = changes + odds, notes + shortfall
    compared = [Compared(name, verdict, new.span.source.name) for name, verdict in judge.verdicts.items()]
    return Comparison(
        tuple(changes),
        tuple(compared),
        tuple(notes),
        names,
        has_rules=True,
        rewordings=tuple(rewordings(as_given, names)),
    )


def _judge_tabletop(judge: Judge, versions: Versions, edits: set[str]) -> None:
    """Play is the same if the writer's declarations are, or if they lower to the same."""
    old, new = each(written, versions.scenarios)
    rules, suspects = {**old, **new}, judge.suspects()
    for change in inventory_changes(versions.scenarios):
        judge.record(change.subject, change)
    edits |= _moved_setups(versions)
    figures = [name for name in suspects.figures if name in rules]
    edited = [
        name
        for name, rule in rules.items()
        if name in edits and name not in figures and judge.verdicts.get(name) != "same"
        if not all(isinstance(own.get(name, rule), _APART_FROM_PLAY) for own in (old, new))
    ]
    if not (edited or edits & set(figures)) or not (suspects.rules or figures):
        return
    comparison = TabletopComparison(versions, edited if suspects.rules else (), figures, judge.are_unchanged)
    comparison.run()
    judge.telling_worlds = comparison.telling_worlds
    for name, change in comparison.changes.items():
        judge.record(name, judge.changes.get(name, change))
    for name in comparison.left:
        doubt = "It is at work along with another change." if name in comparison.entangled else comparison.doubt
        if name not in judge.changes:
            judge.record(name, unknown(rules[name], doubt) if doubt else None, play_reads(versions.scenarios.new).names)


def _moved_setups(versions: Versions) -> set[str]:
    """Of those that are part of play."""
    old, new = each(
        lambda own: [p.completes for p in own.flow.points if p.completes] if own.flow else [], versions.scenarios
    )
    old, new = [name for name in old if name in new], [name for name in new if name in old]
    return {now for was, now in zip(old, new, strict=False) if was != now}
