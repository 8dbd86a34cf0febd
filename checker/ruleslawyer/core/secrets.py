"""Who sees what, in a game with secrets. No rule reads any of this, so no fault depends on it."""

from collections.abc import Mapping

from ruleslawyer.core.expressions import Expr, Variable
from ruleslawyer.nodes import record


@record
class Secret:
    """Only the `keeper` sees it, if there is one, until `is_shown` holds. Both may read the indexes and the state."""

    indexes: tuple[Variable, ...] = ()
    keeper: Expr | None = None
    is_shown: Expr | None = None


@record
class Secrets:
    states: Mapping[str, Secret]
    """By the name of a written state, a field or a setup's variable."""
    piles: Mapping[int, Secret]
    """By the code of the pile."""
    choices: frozenset[str]
    """The moves whose arguments are seen only by the player who makes them."""
