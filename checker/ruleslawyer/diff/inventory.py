"""The pieces, fields and places that a game has gained or lost."""

from collections import Counter
from collections.abc import Iterator

from ruleslawyer.core import declarations as d
from ruleslawyer.core.expressions import Literal
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.changes import Change
from ruleslawyer.english import listed
from ruleslawyer.equivalence.seen import Both, each
from ruleslawyer.model import declarations as m


def inventory_changes(scenarios: Both[Scenario]) -> Iterator[Change]:
    """Play is compared only by what both versions have. A size that is left open is a param, and is compared as one."""
    old, new = each(lambda own: {rule.name: rule for rule in own.written if isinstance(rule, m.Pieces)}, scenarios)
    for name in {**new, **old}:
        if name not in old or name not in new:
            is_new, rule = name in new, new.get(name) or old[name]
            yield Change(
                name,
                f"The pieces `{name}` are {'new' if is_new else 'gone'}.",
                rule.span,
                "added" if is_new else "removed",
            )
        elif parts := [*_counts(name, scenarios), *_fields(Both(old[name], new[name]))]:
            yield Change(name, f"The pieces `{name}` have changed: {'; '.join(parts)}.", new[name].span)
    yield from _place_changes(scenarios)


def _place_changes(scenarios: Both[Scenario]) -> Iterator[Change]:
    before, after = each(_places, scenarios)
    for own, other in ((after, before), (before, after)):
        for name, rule in own.items():
            if name not in other or _sort(other[name]) != _sort(rule):
                message = f"The {_sort(rule)} `{name}` is {'new' if own is after else 'gone'}."
                yield Change(name, message, rule.span, "added" if own is after else "removed")


def _counts(name: str, scenarios: Both[Scenario]) -> Iterator[str]:
    def count(scenario: Scenario) -> Counter[str]:
        assert scenario.flow is not None
        found = Counter[str]()
        for own in scenario.flow.pieces:
            if own.family == name and not _is_open(own.run.size, scenario):
                found[own.kind] += own.run.most
        return found

    old, new = each(count, scenarios)
    for kind in {**new, **old}:
        if old[kind] != new[kind] and (kind != name or (old[kind] and new[kind])):
            yield f"the number of `{kind}` is now {new[kind]} instead of {old[kind]}"


def _is_open(size: object, scenario: Scenario) -> bool:
    return not isinstance(size, Literal) and isinstance(scenario.by_name.get(getattr(size, "name", "")), d.Param)


def _fields(pieces: Both[m.Pieces]) -> Iterator[str]:
    old, new = each(lambda own: [f"`{field.name}`" for field in own.fields], pieces)
    for verb, own, other in (("gain", new, old), ("lose", old, new)):
        if lone := [name for name in own if name not in other]:
            yield f"they {verb} {listed(lone)}"


def _places(scenario: Scenario) -> dict[str, m.Places]:
    return {name: rule for rule in scenario.written if isinstance(rule, m.Places) for name in rule.places}


def _sort(places: m.Places) -> str:
    return "area" if places.on_table else "pile for each player" if places.for_each_player else "pile"
