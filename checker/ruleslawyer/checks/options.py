"""How hard to look, and with what."""

from dataclasses import dataclass

DEFAULT_MAX_STATES = 5_000_000


@dataclass(frozen=True)
class CheckOptions:
    engine: str = "auto"
    """`auto`, `z3` or `explore`."""
    max_states: int = DEFAULT_MAX_STATES

    @property
    def effort(self) -> int:
        """The solver's limits grow with `max_states`, so that one option raises them all."""
        return max(1, self.max_states // DEFAULT_MAX_STATES)
