"""The old version of a game, with some of the new one's rules in it."""

from collections.abc import Collection
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import reads
from ruleslawyer.core.types import Type
from ruleslawyer.diff.rewriting import rewritten, with_names
from ruleslawyer.equivalence.effort import Unlike
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.equivalence.sides import stores_alike
from ruleslawyer.interpreter.configuration import Configuration

_COPIED = (d.Const, d.Def, d.Table, d.Procedure, d.Reading, d.Param)


def state_types(state: d.State) -> list[Type]:
    return [state.type, *(index.type for index in state.indexes)]


def grafted(pair: Both[Configuration], names: Collection[str]) -> Configuration:
    """The named state, moves and outcomes are the new ones, with their own copies of all that they use."""
    if not names:
        return pair.old
    if pair.old.scenario.flow or pair.new.scenario.flow or not stores_alike(pair):
        raise Unlike
    old, new = pair.old.scenario, pair.new.scenario
    taken = [new.by_name[name] for name in names if name in new.by_name]
    used = [each for each in new.declarations if isinstance(each, _COPIED) and each.name in reads(new, *taken).names]
    # No writer can use such a name.
    primed = {each.name: f"{each.name}'" for each in used}
    copies = {each.name: each for each in rewritten((*used, *taken), lambda _, node: with_names(node, primed))}
    kept = [copies.pop(each.name, None) if each.name in names else each for each in old.declarations]
    settings = {primed[name]: value for name, value in pair.new.settings.items() if name in primed}
    scenario = replace(old, declarations=(*filter(None, kept), *copies.values()))
    return Configuration(scenario, {**pair.old.settings, **settings}, pair.old.board)
