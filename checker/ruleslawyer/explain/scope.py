"""Saying which params, readings and boards a fault needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.core.declarations import Param, Reading
from ruleslawyer.core.types import RangeType, Value
from ruleslawyer.english import listed
from ruleslawyer.explain.witness import settings_story
from ruleslawyer.findings import Finding
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.values import show

_MOST_VALUES_NAMED = 8


class Scope(NamedTuple):
    sentence: str = ""
    decisive: frozenset[str] = frozenset()
    """The settings that the sentence names."""


def scope_of(hit: Sequence[Configuration], tried: Sequence[Configuration], is_whole: bool) -> Scope:
    """Nothing where the fault showed in every world that was tried."""
    if len({id(world) for world in hit}) >= len(tried):
        return Scope()
    needs: dict[str, str] = {}
    varying = []
    for name in hit[0].settings:
        if all(name in world.settings for world in tried):
            shown, every = (dict.fromkeys(world.settings[name] for world in each) for each in (hit, tried))
            varying += [name] if len(every) > 1 else []
            needs |= {name: _setting_text(hit[0], name, list(shown))} if len(shown) < len(every) else {}
    is_sure = is_whole and not any(world.board and world.board.generated for world in tried)
    sentences = [f"It {'happens' if is_sure else 'was found'} only when {listed(needs.values())}."] if needs else []
    boards, every_board = (dict.fromkeys(f"`{w.board.name}`" for w in each if w.board) for each in (hit, tried))
    if spared := [name for name in every_board if name not in boards]:
        sentences.append(f"It shows on {listed(boards)}, but not on {listed(spared, 'or')}.")
    if sentences:
        return Scope(" ".join(sentences), frozenset(needs))
    causes = [*(f"`{name}`" for name in varying), *["the board"] * (len({world.board for world in tried}) > 1)]
    return Scope(f"It depends on {listed(causes)}." if causes else "", frozenset(varying))


def spared_at(spot: Configuration, names: Sequence[str]) -> Scope:
    return Scope(f"It does not happen when {settings_text(spot, names)}.", frozenset(names))


def scoped(finding: Finding, scope: Scope) -> Finding:
    witness = finding.witness
    if witness and witness.example:
        witness = replace(witness, example=replace(witness.example, decisive=scope.decisive))
    return replace(finding, message=f"{finding.message} {scope.sentence}".strip(), witness=witness)


def trimmed(
    world: Configuration,
    finding: Finding,
    hits: Sequence[tuple[Configuration, Finding]],
    tried: Sequence[Configuration],
) -> Finding:
    """Without the settings in its story that change nothing in the rest of it."""
    witness = finding.witness
    if witness is None or world.open_params or list(witness.story[:1]) != settings_story(world):
        return finding
    alike = {id(other) for other, found in hits if found.witness and found.witness.story[1:] == witness.story[1:]}
    told = list(world.settings)
    for name in world.settings:
        rest = [other for other in told if other != name]
        near = [
            w for w in tried if w.board is world.board and all(w.settings.get(n) == world.settings[n] for n in rest)
        ]
        if any(w.settings.get(name) != world.settings[name] for w in near) and all(id(w) in alike for w in near):
            told = rest
    opening = settings_story(world, [name for name in world.settings if name not in told])
    return replace(finding, witness=replace(witness, story=(*opening, *witness.story[1:])))


def settings_text(world: Configuration, names: Sequence[str]) -> str:
    """Such as "`teams` is 4 and `within` is read as inclusive"."""
    return listed(_setting_text(world, name, [world.settings[name]]) for name in names)


def _setting_text(world: Configuration, name: str, values: Sequence[Value]) -> str:
    setting = world.scenario.by_name[name]
    assert isinstance(setting, Param | Reading)
    texts = [show(value, setting.type, world) for value in values]
    if isinstance(setting.type, RangeType) and len(values) > 2 and max(values) - min(values) == len(values) - 1:
        texts = [f"from {min(values)} to {max(values)}"]
    elif len(texts) > _MOST_VALUES_NAMED:
        texts[_MOST_VALUES_NAMED - 1 :] = [f"one of {len(texts) - _MOST_VALUES_NAMED + 1} other values"]
    return f"`{name}` is {'read as ' if isinstance(setting, Reading) else ''}{listed(texts, 'or')}"
