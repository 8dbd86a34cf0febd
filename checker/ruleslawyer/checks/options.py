"""How hard to look, and with what."""

from ruleslawyer.limits import DEFAULT_MAX_STATES
from ruleslawyer.nodes import record


@record
class CheckOptions:
    engine: str = "auto"
    """`auto`, `z3` or `explore`."""
    max_states: int = DEFAULT_MAX_STATES
    stop_at: tuple[str, str] | None = None
    """The code and subject of a finding. A check that has it goes no further, and leaves the rest in doubt."""

    @property
    def effort(self) -> int:
        """The solver's limits grow with `max_states`, so that one option raises them all."""
        return max(1, self.max_states // DEFAULT_MAX_STATES)
