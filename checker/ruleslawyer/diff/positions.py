"""The change, with its witness, that a position of both versions shows."""

from collections.abc import Collection, Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.diff.changes import Change, Kind
from ruleslawyer.diff.clauses import clause
from ruleslawyer.diff.contrasts import MOST_CASES_KEPT
from ruleslawyer.diff.words import sentence, settings_words
from ruleslawyer.diff.written import uses
from ruleslawyer.english import counted, listed
from ruleslawyer.equivalence.confirm import confirmed
from ruleslawyer.equivalence.positions import Position
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.equivalence.seen_game import UNSEEN_ROLES
from ruleslawyer.equivalence.verdicts import Difference, Standing
from ruleslawyer.explain.witness import witness_of
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.values import element_name, show

_MOST_VALUES_TOLD = 4


def told(
    name: str,
    declared: Both[d.Declaration | None],
    differences: Sequence[Difference],
    position: Position,
    setups: Both[Sequence[d.Setup]],
) -> Change:
    rule, cases = declared.new or declared.old, confirmed(position.divergence(setups, differences[0])).cases
    worlds = each(lambda case: case.world, cases)
    shown = differences[:1] if isinstance(differences[0], Standing) else differences[:MOST_CASES_KEPT]
    clauses = [clause(difference, worlds) for difference in shown]
    old, new = each(lambda case, own: witness_of(case, own, values=clauses[0].values), cases, setups)
    read = {used for world in worlds for used in uses(name, world.scenario)}
    when = _circumstances(read, position, cases.new)
    contrasts = [each._replace(text=sentence(when, each.text)) for each in clauses]
    kind: Kind = "changed" if bool(declared.old) == bool(declared.new) else "added" if declared.new else "removed"
    is_staged = bool(new.trace or setups.new or worlds.new.board)
    return Change(
        name, contrasts[0].text, (rule or worlds.new.scenario).span, kind, new, old, tuple(contrasts), True, is_staged
    )


def _circumstances(read: Collection[str], position: Position, case: Case) -> str:
    """The params, and the state that decides whether the rule applies, if there is little of it."""
    worlds = each(lambda game: game.side.world, position.games)
    settings = [words for words in settings_words(worlds) if words.split()[0] in read]
    values = []
    for (name, indexes), at in layout(worlds.new).items() if position.depth and not worlds.new.scenario.flow else ():
        state = worlds.new.scenario.get(d.State, name)
        if name in read:
            element = element_name(name, indexes, [index.type for index in state.indexes], worlds.new)
            values.append(f"{element} is {show(position.states.new[at], state.type, worlds.new)}")
    if 0 < len(values) <= _MOST_VALUES_TOLD:
        return f"when {listed([*settings, *values])}"
    made = sum(worlds.new.scenario.get(d.Move, own.move).role not in UNSEEN_ROLES for own in case.trace or ())
    moment = f"after {counted(made, 'move')}" if made else "at the start" if position.before else ""
    return ", ".join(filter(None, (moment, f"when {listed(settings)}" if settings else "")))
