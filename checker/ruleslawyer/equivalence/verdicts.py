"""What a comparison comes to. Each kind of difference holds what both sides do in one case."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import Value
from ruleslawyer.equivalence.seen import Both, Element, Failure, Seen
from ruleslawyer.findings import Consequence, Json
from ruleslawyer.interpreter.questions import Case
from ruleslawyer.interpreter.setups import Step
from ruleslawyer.nodes import record

STRONGEST_FIRST: tuple[Consequence, ...] = ("result", "setup", "odds", "legal", "value")

Odds: TypeAlias = Mapping[Seen, Fraction]

# Without play.


@record
class Answer:
    odds: Odds
    by_roll: dict[Seen, Odds] = field(default_factory=dict)
    """For a table that is looked up in the same way on both sides: what each value of its subject gives."""


@record
class Values:
    """What a table, a def or the like gives. A side has no answer if it does not take the arguments."""

    name: str
    parameters: Both[Sequence[Variable]]
    arguments: Both[tuple[Value, ...] | None]
    """`None` where they lie outside that side's types."""
    answers: Both[Answer | None]


@record
class Allowed:
    """Whether the params and the board of the case are within their types and the assumptions."""

    are_allowed: Both[bool]


@record
class Settles:
    """Whether any case breaks the claim or, if it is a `possible`, bears it out. The case is such a one."""

    claim: str
    parameters: Sequence[Variable]
    is_possible: bool
    has_case: Both[bool]


# In setups.


class Due(NamedTuple):
    """What comes next. `chooser` is set for a `player`."""

    kind: Literal["player", "anyone", "random", "nobody", "host", "roll", "done", "fault"]
    elements: tuple[Element, ...] = ()
    chooser: Seen = None


Fate: TypeAlias = Literal["allowed", "forbidden", "faulty"] | Fraction
"""How a choice fares, or the chance of a roll."""


@record
class NextStep:
    due: Both[Due]
    failures: Both[Failure | None]


@record
class Choice:
    """`values` are as the side of `step` stores them."""

    step: Step
    values: tuple[Value, ...]
    fates: Both[Fate]


@record
class Skipped:
    setup: str
    is_skipped: Both[bool]
    has_choices: bool


@record
class Swapped:
    """Two setups come in another order, and so one chooser knows more than before. `first` is first on the new side."""

    first: str
    second: str


@record
class Completion:
    """Whether the setups can still be completed after the case."""

    can_complete: Both[bool]


# In play.


class Call(NamedTuple):
    """A move or an outcome, by the writer's name. For a choice, that is the name of the rule that asks for it."""

    name: str
    arguments: tuple[Seen, ...] = ()
    role: str = "written"


class Manner(NamedTuple):
    """How a move applies or an outcome holds. `players` are the mover, or those who win; none stands for anyone."""

    kind: Literal["action", "event", "rule", "win", "draw", "end", "fault"]
    players: frozenset[Seen] = frozenset()


class Ending(NamedTuple):
    """Unless play `goes_on`, it has stopped with these results, or at a fault."""

    goes_on: bool
    results: frozenset[Manner] = frozenset()
    failure: Failure | None = None


class View(NamedTuple):
    """A position as players see it. In a game with a sequence of play, that includes the outcomes that stopped it."""

    values: tuple[Seen, ...]
    stopped_by: frozenset[tuple[Call, Manner]] | None = None


@record
class Standing:
    """A value that takes no choice or that the same choices and rolls have led to, in a setup or in play."""

    element: Element
    values: Both[Seen]


@record
class Begins:
    """The first state meets a fault on one side."""

    failures: Both[Failure | None]


@record
class Offer:
    call: Call
    manners: Both[Manner | None]
    endings: Both[Ending]
    arguments: Mapping[str, Json]


@record
class Effect:
    """Where a move leads, with all that follows by itself. Without a `call`: where play first waits."""

    call: Call | None
    arguments: Mapping[str, Json]
    elements: tuple[Element, ...]
    before: View | None
    odds: Both[Mapping[View | Failure, Fraction]]
    moves: Both[tuple[str, ...]]
    """The moves of the core that are made on the way, in order."""


@record
class Results:
    """How the same moves and rolls end. One side may have stopped before the other had made them all."""

    endings: Both[Ending]


@record
class Figure:
    """One figure of the odds of the game. `result` is `None` for no clear result."""

    result: Manner | None
    play: Literal["random", "best", "low", "high"]
    chances: Both[Fraction]
    are_exact: Both[bool]


Difference: TypeAlias = (
    Values | Allowed | Settles
    | NextStep | Choice | Skipped | Swapped | Completion
    | Standing | Begins | Offer | Effect | Results | Figure
)  # fmt: skip


@record
class Same:
    """A proof. It says little unless the sides `have_met`: that is, have some way of setting up in common."""

    engine: str = "explore"
    have_met: bool = True


@record
class Unknown:
    reason: str


@record
class Divergence:
    """Each side's case replays there, through its `setups`, up to the difference."""

    cases: Both[Case]
    setups: Both[Sequence[Setup]]
    difference: Difference
    engine: str = "explore"

    @property
    def consequence(self) -> Consequence:
        match self.difference:
            case Results():
                return "result"
            case Completion() | Allowed():
                return "setup"
            case Figure():
                return "odds"
            case Offer(endings=endings) if not (endings.old.goes_on or endings.new.goes_on):
                return "value"
            case Choice(fates=fates) if isinstance(fates.new, Fraction):
                return "value"
            case Offer() | Choice() | NextStep() | Swapped() | Skipped(has_choices=True):
                return "legal"
        return "value"

    @property
    def strength(self) -> int:
        return -STRONGEST_FIRST.index(self.consequence)

    @property
    def failures(self) -> Both[Failure | None]:
        """The fault that each side meets here, if the other does not."""
        met: Sequence[Sequence[object]] = (), ()
        match self.difference:
            case Values(answers=answers):
                met = [list(answer.odds) if answer else [] for answer in answers]
            case Effect(odds=odds):
                met = [list(own) for own in odds]
            case NextStep(failures=failures) | Begins(failures):
                met = [[failure] for failure in failures]
            case Offer(endings=endings) | Results(endings):
                met = [[ending.failure] for ending in endings]
        own = [next((f for f in met[at] if isinstance(f, Failure) and f not in met[1 - at]), None) for at in (0, 1)]
        return Both(*own)


Verdict: TypeAlias = Same | Unknown | Divergence
