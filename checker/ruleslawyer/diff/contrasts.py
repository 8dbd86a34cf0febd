"""Putting into words the cases in which a table, a def or the like differs."""

from collections.abc import Iterator, Mapping, Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Local
from ruleslawyer.core.reads import walk
from ruleslawyer.diff.changes import Both, Change, Contrast
from ruleslawyer.diff.fixtures import subject_of
from ruleslawyer.diff.formulas import Differing, ValueComparison
from ruleslawyer.diff.measures import Answer, Formula
from ruleslawyer.diff.versions import each
from ruleslawyer.diff.words import Chances, chances_json, contrast, sentence, settings_values, settings_words
from ruleslawyer.english import listed
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.findings import Json, Witness
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.values import show_variables, variables_json

MOST_CASES_KEPT = 200


def described(hunt: ValueComparison, declared: d.Declaration) -> Change:
    """A case that both versions take comes first, since its witness replays on both."""
    found = sorted(hunt.found, key=lambda differing: None in differing.answers)
    by_roll: dict[str, Contrast] = {}
    for told in (told for one in found for told in _roll_contrasts(one, hunt.formulas, declared)):
        by_roll.setdefault(told.text, told)
    # The odds of whole rows only repeat, less clearly, what the rolls say.
    is_told = by_roll and isinstance(declared, d.Table) and len(declared.columns) > 1
    odds = (_odds_contrast(one, hunt.formulas, declared) for one in found if not is_told or None in one.answers)
    contrasts = [*by_roll.values(), *filter(None, odds)]
    rolled = {name: value for name, value in contrasts[0].values.items() if name == "roll"}

    def witness(formula: Formula, case: Case | None, setups: Sequence[d.Setup]) -> Witness | None:
        return None if case is None else witness_of(case, setups, formula.parameters, values=rolled)

    old, new = each(witness, hunt.formulas, found[0].cases, hunt.setups)
    return Change(
        subject_of(declared.name),
        contrasts[0].text,
        declared.span,
        witness=new or old,
        old_witness=old,
        cases=tuple(contrasts[:MOST_CASES_KEPT]),
        more_cases=not hunt.is_whole or len(contrasts) > MOST_CASES_KEPT,
        is_staged=bool(hunt.setups.new or hunt.needed.new.board),
    )


def _circumstances(differing: Differing, formulas: Both[Formula], *, arguments: bool) -> tuple[str, dict[str, Json]]:
    side = 0 if differing.cases.new is None else 1
    case = differing.cases[side]
    assert case is not None
    variables = dict(zip(formulas[side].parameters, case.arguments, strict=True))
    parts = settings_words(differing.worlds)
    parts += [show_variables({name: value}, case.world) for name, value in variables.items()] if arguments else []
    values = settings_values(differing.worlds) | variables_json(variables, case.world)
    return f"when {listed(parts)}" if parts else "", values


def _roll_contrasts(differing: Differing, formulas: Both[Formula], declared: d.Declaration) -> Iterator[Contrast]:
    (before, after), tables = differing.answers, [formula.table for formula in formulas if formula.table]
    if not (before and after and tables and tables[0].subject and tables[0].subject.rolls):
        return
    rows_read_arguments = any(isinstance(node, Local) for table in tables for node in walk(table.rows))
    when, values = _circumstances(differing, formulas, arguments=rows_read_arguments)
    for name, now in after.by_roll.items():
        if (then := before.by_roll[name]) != now:
            text = sentence(f"on a roll of {name} {when}".strip(), f"`{declared.name}` {contrast(then, now)}")
            yield Contrast(text, {"roll": after.rolls[name]} | values, chances_json(then), chances_json(now))


def _odds_contrast(differing: Differing, formulas: Both[Formula], declared: d.Declaration) -> Contrast | None:
    chances: Both[Chances | None] = each(lambda answer: answer and answer.chances, differing.answers)
    if chances.old == chances.new:
        return None
    when, values = _circumstances(differing, formulas, arguments=True)
    text = sentence(when, statement(chances, declared.name, declared))
    return Contrast(text, _only_roll(differing.answers.new) | values, *map(chances_json, chances))


def _only_roll(answer: Answer | None) -> dict[str, Json]:
    rolls: Mapping[str, Json] = answer.rolls if answer else {}
    return {"roll": next(iter(rolls.values()))} if len(rolls) == 1 else {}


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
