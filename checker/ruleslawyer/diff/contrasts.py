"""Putting into words the cases in which a table, a def or the like differs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Local
from ruleslawyer.core.reads import walk
from ruleslawyer.diff.changes import Change, Contrast
from ruleslawyer.diff.fixtures import subject_of
from ruleslawyer.diff.words import Chances, chances_json, contrast, sentence, settings_values, settings_words, shown
from ruleslawyer.english import listed
from ruleslawyer.equivalence.seen import Both, Seen, each
from ruleslawyer.equivalence.values import ValueComparison
from ruleslawyer.equivalence.verdicts import Answer, Divergence, Values
from ruleslawyer.explain.seen import seen_text
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.findings import Json, Witness
from ruleslawyer.interpreter.values import show_variables, variables_json

MOST_CASES_KEPT = 200


def described(comparison: ValueComparison, declared: Both[d.Declaration]) -> Change:
    """A case that both versions take comes first, since its witness replays on both."""
    rule, found = declared.new, sorted(comparison.found, key=lambda one: None in _values(one).answers)
    by_roll: dict[tuple[Json, str, str], Contrast] = {}
    for one in found:
        for roll, when, told in _roll_contrasts(one, declared):
            by_roll.setdefault((roll, when, told.text), told)
    # The odds of whole rows only repeat, less clearly, what the rolls say.
    is_told = by_roll and isinstance(rule, d.Table) and len(rule.columns) > 1
    odds = (_odds_contrast(one, rule) for one in found if not is_told or None in _values(one).answers)
    contrasts = [*_in_runs(by_roll), *filter(None, odds)]
    rolled = {name: value for name, value in contrasts[0].values.items() if name == "roll"}

    def witness(side: int) -> Witness | None:
        first, values = found[0], _values(found[0])
        if values.arguments[side] is None:
            return None
        return witness_of(first.cases[side], first.setups[side], values.parameters[side], values=rolled)

    old, new = witness(0), witness(1)
    return Change(
        subject_of(rule.name),
        contrasts[0].text,
        rule.span,
        witness=new or old,
        old_witness=old,
        cases=tuple(contrasts[:MOST_CASES_KEPT]),
        more_cases=not comparison.is_whole or len(contrasts) > MOST_CASES_KEPT,
        is_staged=bool(comparison.setups.new or found[0].cases.new.world.board),
    )


def _values(divergence: Divergence) -> Values:
    assert isinstance(divergence.difference, Values)
    return divergence.difference


def _circumstances(divergence: Divergence, *, arguments: bool) -> tuple[str, dict[str, Json]]:
    differing, worlds = _values(divergence), each(lambda case: case.world, divergence.cases)
    side = 0 if differing.arguments.new is None else 1
    variables = dict(zip(differing.parameters[side], differing.arguments[side] or (), strict=True))
    parts = settings_words(worlds)
    parts += [show_variables({name: value}, worlds[side]) for name, value in variables.items()] if arguments else []
    return f"when {listed(parts)}" if parts else "", settings_values(worlds) | variables_json(variables, worlds[side])


def _roll_contrasts(divergence: Divergence, declared: Both[d.Declaration]) -> Iterator[tuple[Json, str, Contrast]]:
    """Each with its roll and its circumstances. Its text is only the clause that follows these."""
    (before, after), name = _values(divergence).answers, declared.new.name
    tables = [table for table in declared if isinstance(table, d.Table)]
    if not (before and after and tables and tables[0].subject and tables[0].subject.rolls):
        return
    rows_read_arguments = any(isinstance(node, Local) for table in tables for node in walk(table.rows))
    when, values = _circumstances(divergence, arguments=rows_read_arguments)
    for roll in after.by_roll:
        if before.by_roll[roll] != after.by_roll[roll]:
            then, now = shown(before.by_roll[roll], name), shown(after.by_roll[roll], name)
            about = {"roll": _json(roll)} | values
            yield (
                about["roll"],
                when,
                Contrast(f"`{name}` {contrast(then, now)}", about, chances_json(then), chances_json(now)),
            )


def _in_runs(by_roll: dict[tuple[Json, str, str], Contrast]) -> Iterator[Contrast]:
    """Every roll stays a case of its own, but those that change alike share one sentence."""
    alike: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for roll, when, clause in by_roll:
        alike[when, clause].append(roll)
    for (_, when, clause), told in by_roll.items():
        yield told._replace(text=sentence(f"on a roll of {_rolls_text(alike[when, clause])} {when}".strip(), clause))


def _rolls_text(rolls: Sequence[Json]) -> str:
    """Such as "1–3 or 6"."""
    runs: list[list[Json]] = []
    for roll in sorted(rolls, key=lambda roll: roll if isinstance(roll, int) else 0):
        if runs and isinstance(roll, int) and runs[-1][-1] == roll - 1:
            runs[-1].append(roll)
        else:
            runs.append([roll])
    return listed((f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs), "or")


def _odds_contrast(divergence: Divergence, declared: d.Declaration) -> Contrast | None:
    answers = _values(divergence).answers
    if answers.old and answers.new and answers.old.odds == answers.new.odds:
        return None
    chances: Both[Chances | None] = each(lambda answer: answer and shown(answer.odds, declared.name), answers)
    when, values = _circumstances(divergence, arguments=True)
    text = sentence(when, statement(chances, declared.name, declared))
    return Contrast(text, _only_roll(answers.new) | values, *map(chances_json, chances))


def _only_roll(answer: Answer | None) -> dict[str, Json]:
    return {"roll": _json(next(iter(answer.by_roll)))} if answer and len(answer.by_roll) == 1 else {}


def _json(roll: Seen) -> Json:
    if roll in ("true", "false"):
        return roll == "true"
    return (
        roll if roll is None or isinstance(roll, int) else str(roll) if isinstance(roll, Fraction) else seen_text(roll)
    )


def statement(chances: Both[Chances | None], name: str, declared: d.Declaration | None = None) -> str:
    before, after = chances
    if after is None:
        return f"`{name}` no longer applies"
    now = next(iter(after))
    if before is None:
        return f"`{name}` now applies too" + (f", and gives {now}" if len(after) == 1 else "")
    then = next(iter(before))
    match declared:
        case d.Field():
            return f"the field is now {now} instead of {then}"
        case d.Const():
            return f"`{name}` is now {now} instead of {then}"
        case d.Param():
            return f"`{name}` may now be {now}, instead of {then}"
        case d.State():
            return f"`{name}` has other entries: {now} instead of {then}"
        case d.Assumption():
            return f"the scenario may {'now' if now == 'true' else 'no longer'} be played"
        case d.Route():
            return f"`{name}` now has {now}, instead of {then}"
    return f"`{name}` {contrast(before, after)}"
