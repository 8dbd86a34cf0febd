"""The writer's own declarations: which were edited, and which use which. Lowering renumbers all else at any edit."""

from collections.abc import Hashable, Mapping

from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import reads
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.diff.shapes import renamed_in, shape
from ruleslawyer.equivalence.seen import Both
from ruleslawyer.model import declarations as m


def written(scenario: Scenario) -> dict[str, d.Declaration]:
    """With the readings of its loose words, and the sizes of its forces."""
    settings = (own for own in scenario.declarations if isinstance(own, d.Reading | d.Param))
    return {m.PLAY if isinstance(own, m.Play) else own.name: own for own in (*settings, *scenario.written)}


def edited_names(scenarios: Both[Scenario], names: Mapping[str, str]) -> set[str]:
    """With those that have come or gone. `names` are the new ones of what was renamed."""
    before, after = _shapes(scenarios.old, names), _shapes(scenarios.new, {})
    return {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}


def _shapes(scenario: Scenario, names: Mapping[str, str]) -> dict[str, Hashable]:
    """The number of some pieces belongs to their own declaration, and not to each rule that is about them."""
    return {
        renamed_in(name, names): (
            shape(own, renames=names, counts=False),
            shape(own.it.type, renames=names) if isinstance(own, m.Pieces) else None,
        )
        for name, own in written(scenario).items()
    }


def uses(name: str, scenario: Scenario) -> set[str]:
    """All that the declaration depends on, directly or not."""
    parts = [own for own in scenario.declarations if d.written_name(own.name) == name]
    return {d.written_name(other) for other in reads(scenario, *parts).names} - {name}
