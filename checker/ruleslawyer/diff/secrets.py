"""Changes in who sees what. They alter no move, so a comparison of play cannot show them."""

from collections.abc import Collection, Iterator

from ruleslawyer.core import declarations as d
from ruleslawyer.core import statements as s
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.changes import Change
from ruleslawyer.diff.written import written
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.model import declarations as m
from ruleslawyer.model import statements as ms


def secrecy_changes(scenarios: Both[Scenario], edited: Collection[str]) -> Iterator[Change]:
    old, new = each(written, scenarios)
    for key in (key for key in new if key in old):
        before, after, rule = list(_secrecy(old[key])), list(_secrecy(new[key])), new[key]
        name = rule.places[0] if isinstance(rule, m.Places) else key
        parts = [f"it now says `{words}`" for words in after if words not in before]
        parts += [f"it no longer says `{words}`" for words in before if words not in after]
        if parts:
            yield Change(name, f"What players see of `{name}` has changed: {'; '.join(parts)}.", rule.span)
        elif key in edited and any(isinstance(node, ms.Reveal) for node in walk(rule)):
            message = f"`{name}` was edited, and whether it reveals at the same times was not compared."
            yield Change(name, message, rule.span, "unknown")


def _secrecy(declaration: d.Declaration) -> Iterator[str]:
    for node in walk(declaration):
        match node:
            case m.TabletopState() | m.Places() | m.PieceField() if node.known_to:
                keeper = node.known_to if isinstance(node.known_to, str) else node.span.text.rpartition("known to")[2]
                yield f"{f'{node.name} ' if isinstance(node, m.PieceField) else ''}known to {keeper.strip()}"
            case ms.Reveal(secret):
                yield f"reveal {secret.span.text}"
            case ms.Choice(names, secretly=True) | s.Choose(names, secretly=True):
                yield f"choose {', '.join(each.name for each in names)} secretly"
