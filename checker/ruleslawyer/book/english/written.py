"""A scenario as its writer stated it, which is what a book prints."""

from dataclasses import fields, replace
from functools import cached_property, lru_cache

from ruleslawyer.core.declarations import Declaration
from ruleslawyer.core.scenario import Scenario


class _Written(Scenario):
    """Its `declarations` are the writer's. What lowering added can still be looked up by name."""

    core: Scenario

    @cached_property
    def by_name(self) -> dict[str, Declaration]:
        return self.core.by_name | {each.name: each for each in self.declarations}


@lru_cache(maxsize=32)
def written(scenario: Scenario) -> Scenario:
    if scenario.surface is None:
        return scenario
    given = {field.name: getattr(scenario, field.name) for field in fields(scenario)}
    view = replace(_Written(**given), declarations=scenario.surface, surface=None)
    object.__setattr__(view, "core", scenario)
    return view


def core_of(scenario: Scenario) -> Scenario:
    """What engines must be given."""
    return scenario.core if isinstance(scenario, _Written) else scenario
