"""The Python source that is being written, and the namespace in which it runs.

Source holds only operators, whole numbers and names made here. All else, a writer's text too, is a constant that the
namespace holds.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count
from operator import itemgetter
from types import CodeType, FunctionType
from typing import Any, NamedTuple, TypeAlias

from ruleslawyer.core.expressions import Variable
from ruleslawyer.core.types import Value
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.evaluate import layout
from ruleslawyer.nodes import record
from ruleslawyer.search.compiled import runtime
from ruleslawyer.search.compiled.uses import usage_of
from ruleslawyer.values.faults import Fault

Values: TypeAlias = range | frozenset[Value] | None
"""At least all the values that something can have. `None` says nothing."""

TRUTHS = frozenset([False, True])
MOST_LISTED = 5_000
_VARIES = object()
_MADE_NAME = re.compile(r"\b([Kfv]\d+)\b")
_WORK_OF_A_LETTER = 25


class Unsupported(Exception):
    """This form is left to the interpreter."""


class Code(NamedTuple):
    """A Python expression. Its text needs no brackets around it."""

    text: str
    values: Values = None
    value: Value = _VARIES

    @property
    def is_constant(self) -> bool:
        return self.value is not _VARIES

    @property
    def is_simple(self) -> bool:
        """Whether it may be evaluated any number of times, at any moment."""
        return self.is_constant or self.text.isidentifier()


@record
class Scope:
    """An invalid value is blamed on `owner`."""

    owner: str
    variables: Mapping[Variable, Code]

    def binding(self, variable: Variable, code: Code) -> "Scope":
        return replace(self, variables={**self.variables, variable: code})


class Module:
    """Functions take the state as `s`. They read `C`, the frame with the setups' choices, and roll by `pick`.

    `work` counts roughly a tenth of a microsecond at a time, but never by the clock.
    """

    def __init__(self, world: Configuration) -> None:
        self.world, self.usage, self.layout = world, usage_of(world.scenario), layout(world)
        self.names: dict[str, Any] = {**runtime.NAMES, "work": 0, "C": None, "pick": None}
        self.made: dict[object, Any] = {}
        self.checks = 0
        """Rises with each piece of source that can meet a fault."""
        self.cost = 0
        """Rises with the steps that the source takes to run."""
        self._numbers = count()

    def fresh(self, stem: str = "v") -> str:
        return f"{stem}{next(self._numbers)}"

    def held(self, value: object) -> str:
        name = self.fresh("K")
        self.names[name] = value
        return name

    def constant(self, value: Value) -> Code:
        if type(value) is int:
            return Code(f"({value})" if abs(value) < 2**62 else self.held(value), range(value, value + 1), value)
        text = repr(value) if value is None or type(value) is bool else self.held(value)
        return Code(text, frozenset([value]), value)

    def invalid(self, owner: str) -> str:
        """The name of that declaration's invalid value, for source that may raise it."""
        self.checks += 1
        if ("invalid", owner) not in self.made:
            self.made["invalid", owner] = self.held(Fault("invalid-value", owner, "", self.world.scenario.span))
        return str(self.made["invalid", owner])

    def define(self, parameters: Iterable[str], lines: Sequence[str]) -> str:
        name = self.fresh("f")
        text = "\n".join([f"def f({', '.join(parameters)}):", " global work", *indented(lines)])
        try:
            self.names[name] = FunctionType(_code(text), self.names)
        except (SyntaxError, MemoryError, RecursionError):
            # Python limits how deeply blocks and brackets nest.
            raise Unsupported from None
        self.spend(_WORK_OF_A_LETTER * len(text))
        return name

    def spend(self, work: int) -> None:
        self.names["work"] += work

    def slots(self, states: Iterable[str]) -> list[int]:
        wanted = set(states)
        return [at for (name, _), at in self.layout.items() if name in wanted]

    def reader(self, states: Iterable[str]) -> Callable[[Any], Value]:
        """Gives, from a state, all that those variables hold."""
        slots = self.slots(states)
        return itemgetter(*slots) if slots else len

    def named(self, codes: Iterable[Code]) -> tuple[list[str], list[Code]]:
        """Expressions to evaluate first, and simple codes that then stand for these."""
        first, simple = [], []
        for code in codes:
            name = code.text if code.is_simple else self.fresh()
            first += [] if code.is_simple else [f"({name} := {code.text})"]
            simple.append(code._replace(text=name))
        return first, simple


def _code(text: str) -> CodeType:
    """Other sizes and boards give much the same functions under other names, so each is compiled only once."""
    pieces, plain = _MADE_NAME.split(text), dict[str, str]()
    pieces[1::2] = [plain.setdefault(name, f"_{len(plain)}") for name in pieces[1::2]]
    code, own = _compiled("".join(pieces)), dict(zip(plain.values(), plain, strict=True))
    return code.replace(co_names=tuple(own.get(name, name) for name in code.co_names))


@lru_cache(2_000)
def _compiled(text: str) -> CodeType:
    return next(each for each in compile(text, "<rules>", "exec").co_consts if isinstance(each, CodeType))


def after(first: Sequence[str], code: Code) -> Code:
    """`is` costs next to nothing, and nothing that the rules give is `...`."""
    return Code(f"({' or '.join(f'{each} is ...' for each in first)} or {code.text})", code.values) if first else code


def indented(lines: Iterable[str], depth: int = 1) -> list[str]:
    return [" " * depth + line for line in lines]


def tuple_of(codes: Iterable[Code]) -> str:
    return f"({''.join(f'{code.text}, ' for code in codes)})"


def is_within(values: Values, allowed: Values) -> bool:
    if values is None or allowed is None:
        return False
    if isinstance(values, range) and isinstance(allowed, range):
        return not values or (allowed.start <= values.start and values.stop <= allowed.stop)
    if isinstance(allowed, range):
        return all(type(value) is int and value in allowed for value in values)
    return _is_few(values) and allowed.issuperset(values)


def _is_few(values: range | frozenset[Value]) -> bool:
    return not isinstance(values, range) or values.stop - values.start <= MOST_LISTED


def either(one: Values, other: Values) -> Values:
    if one is None or other is None:
        return None
    if _is_few(one) and _is_few(other):
        return tidy([*one, *other])
    both_whole = isinstance(one, range) and isinstance(other, range)
    return range(min(one.start, other.start), max(one.stop, other.stop)) if both_whole else None  # type: ignore[union-attr]


def tidy(values: Iterable[Value]) -> range | frozenset[Value]:
    """A range where the values make one."""
    every = frozenset(values)
    if every and all(type(value) is int for value in every) and max(every) - min(every) < len(every):
        return range(min(every), max(every) + 1)
    return every


def ends_of(values: Values) -> tuple[int, int] | None:
    """The least and the greatest, if all are whole numbers."""
    if isinstance(values, range):
        return values.start, max(values.start, values.stop - 1)
    return (min(values), max(values)) if values and all(type(value) is int for value in values) else None
