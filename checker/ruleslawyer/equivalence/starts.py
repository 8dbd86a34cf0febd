"""The ways to set up that two versions have in common."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from ruleslawyer.core.declarations import Setup
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.statements import Choose, Let, Record, SetupLoop, SetupStep
from ruleslawyer.core.types import Type
from ruleslawyer.equivalence.effort import Unlike
from ruleslawyer.equivalence.seen import Both, each, family, seen
from ruleslawyer.interpreter.configuration import Choices, Configuration
from ruleslawyer.interpreter.setups import kept_name, starts


def slot_types(setups: Sequence[Setup], scenario: Scenario) -> dict[str, tuple[Type, ...]]:
    """For each name among the choices: the types of its indexes, then that of its value."""
    types: dict[str, tuple[Type, ...]] = {}

    def add(steps: Sequence[SetupStep], loops: tuple[Type, ...]) -> None:
        for step in steps:
            if isinstance(step, SetupLoop):
                add(step.body, (*loops, step.variable.type))
            elif isinstance(step, Choose):
                types.update({target.name: (*loops, *target.shape, target.type) for target in step.targets})
            elif isinstance(step, Record) or step.value.rolls:
                types[kept_name(step, scenario)] = (*loops, step.variable.type)

    for setup in setups:
        add(setup.steps, ())
    return types


def _storage(world: Configuration, setups: Sequence[Setup]) -> Hashable:
    return tuple(
        (setup.name, frozenset((name, *map(family, own)) for name, own in slot_types([setup], world.scenario).items()))
        for setup in setups
    )


def choose_alike(pair: Both[Configuration], setups: Both[Sequence[Setup]]) -> bool:
    """Whether the choices of one side can be handed to the other as they are."""
    is_one = pair.old.scenario is pair.new.scenario and [*setups.old] == [*setups.new]
    return is_one or _storage(pair.old, setups.old) == _storage(pair.new, setups.new)


def require_alike(pair: Both[Configuration], setups: Both[Sequence[Setup]]) -> None:
    params = each(lambda world: [(param.name, family(param.type)) for param in world.open_params], pair)
    if params.old != params.new or not choose_alike(pair, setups):
        raise Unlike


def paired_starts(
    pair: Both[Configuration], setups: Both[Sequence[Setup]], spend: Callable[[], None], *, unchanged: bool = False
) -> Iterator[Both[Choices]]:
    """The ways to set up in which all that both sides choose or roll is alike.

    If the setups are `unchanged`, the first comes without going through them all.
    """
    news = starts(pair.new, setups.new, spend)
    if unchanged and choose_alike(pair, setups):
        yield from (Both(choices, choices) for choices in news)
        return
    types = each(lambda world, own: slot_types(own, world.scenario), pair, setups)
    lets = [node for node in walk(setups) if isinstance(node, Record | Let)]
    derived = {let.variable.name for let in lets if isinstance(let, Let) or not let.value.rolls}
    shared = (types.old.keys() & types.new.keys()) - derived

    def key(choices: Choices, own: dict[str, tuple[Type, ...]], world: Configuration) -> Hashable:
        slots = [
            (name, zip((*at, value), own[name], strict=True)) for (name, at), value in choices.items() if name in shared
        ]
        return frozenset((name, *(seen(value, type_, world) for value, type_ in typed)) for name, typed in slots)

    olds = defaultdict(list)
    for choices in starts(pair.old, setups.old, spend):
        olds[key(choices, types.old, pair.old)].append(choices)
    for new in news:
        for old in olds.get(key(new, types.new, pair.new), ()):
            spend()
            yield Both(old, new)
