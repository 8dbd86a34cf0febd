"""The findings of what never happens, or is never used."""

from collections.abc import Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Row
from ruleslawyer.core.types import EnumType
from ruleslawyer.english import capitalized, listed
from ruleslawyer.evidence import kinds as k
from ruleslawyer.evidence.example import Example, Named
from ruleslawyer.explain.bounds import searched_text
from ruleslawyer.explain.scope import settings_text
from ruleslawyer.explain.witness import witness_for
from ruleslawyer.findings import Finding, Label
from ruleslawyer.interpreter.configuration import Configuration


def _move_or_outcome(name: str, scenario: Scenario) -> tuple[d.Declaration, str]:
    declared = (
        next((each for each in scenario.written if d.written_name(each.name) == name), None) or scenario.by_name[name]
    )
    lowered = (each for each in scenario.all(d.Move) if d.written_name(each.name) == name)
    kind = next((move.kind for move in lowered if move.role in ("written", "rule")), "outcome")
    return declared, kind


def never_happens(evidence: k.NeverHappens, scenario: Scenario) -> Finding:
    declared, kind = _move_or_outcome(evidence.name, scenario)
    first = "the game is over by then" if kind == "outcome" else "a rule or an outcome always comes first"
    return Finding(
        "unreachable",
        evidence.name,
        f"The {kind} `{evidence.name}` can never happen.",
        declared.span,
        related=tuple(Label(line.span, "") for line in getattr(declared, "when", ())),
        mend=f"Check whether its conditions can hold together, and whether {first}.",
    )


def never_seen(evidence: k.NeverSeen, scenario: Scenario) -> Finding:
    declared, kind = _move_or_outcome(evidence.name, scenario)
    searched = searched_text(evidence.searched) if evidence.searched else ""
    message = f"The {kind} `{evidence.name}` was never seen to happen, though it is not proved that it cannot."
    return Finding(
        "never-seen",
        evidence.name,
        f"{message} {searched}".strip(),
        declared.span,
        mend="Check whether its conditions can hold together, or search further with --max-states.",
    )


def cannot_win(evidence: k.CannotWin, scenario: Scenario) -> Finding:
    player = evidence.player if isinstance(scenario.players, EnumType) else f"player {evidence.player}"
    return Finding(
        "cannot-win",
        evidence.player,
        f"{capitalized(player)} cannot win: no outcome ever gives them the game.",
        scenario.by_name["Player"].span,
        mend=f"Say how {player} wins. If it is meant, say `accept cannot-win {evidence.player}` in a ruling.",
    )


def dead_rows(evidence: k.DeadRows, scenario: Scenario) -> Finding:
    table = scenario.get(d.Table, evidence.table)

    def sentence(options: Named, rows: Sequence[int]) -> str:
        keys = listed(f"`{_key_text(table.rows[at])}`" for at in rows)
        world = Configuration(scenario, dict(options))
        when = f" when {settings_text(world, list(world.settings))}" if options else ""
        return f"The row{'s' * (len(rows) > 1)} {keys} of `{table.name}` can never come up{when}."

    first, *others = [row for at, row in enumerate(table.rows) if any(at in rows for _, rows in evidence.cases)]
    options = evidence.cases[0][0]
    return Finding(
        "unreachable",
        table.name,
        " ".join(sentence(*case) for case in (evidence.cases if options else evidence.cases[:1])),
        first.span,
        "nothing gives this row",
        tuple(Label(row.span, "nor this one") for row in others),
        witness_for(Example(options, decisive=frozenset(dict(options))), scenario) if options else None,
        "Take the row out, or check that the table has the dice and modifiers that were meant.",
    )


def _key_text(row: Row) -> str:
    return ", ".join(key.span.text for key in row.keys) or "otherwise"


def unused(evidence: k.Unused, scenario: Scenario) -> Finding:
    name = evidence.name
    message = f"Nothing reads `{name}`, so it has no effect on the game."
    if evidence.is_printed:
        message = f"`{name}` is printed in wording, but no rule reads it, so it has no effect."
    return Finding(
        "unused", name, message, evidence.span, mend="Add the rule that should depend on it, or take it out."
    )


def unused_accepts(evidence: k.UnusedAccepts, scenario: Scenario) -> Finding:
    ruling = scenario.get(d.Ruling, evidence.ruling)
    idle = [ruling.accepts[at] for at in evidence.idle]
    named = listed(f"`{accept.code} {accept.subject}`" for accept in idle)
    message = f"The ruling `{ruling.name}` accepts {named}, which the checker does not find."
    mend = "Take the `accept` line out, or correct its code or subject."
    return Finding("unused-accept", ruling.name, message, idle[0].span, mend=mend)
