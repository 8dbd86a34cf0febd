"""Terms as z3 sees them, and asking z3."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import z3

from ruleslawyer import clock
from ruleslawyer.limits import GaveUp
from ruleslawyer.nodes import mutable
from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.algebraic import from_z3
from ruleslawyer.solver.logic.distances import as_polynomial
from ruleslawyer.solver.logic.rewrite import Model, nodes
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, any_of, implies, negate, same_truth, variable

WORK = 3_000_000
"""About a second of work, as z3 counts it."""
_WORK_OF_A_TERM = 100
"""About what it costs to build a term and hand it to z3."""
WORK_OF_A_TICK = 30
_WORK_OF_A_DEAD_END = 50
MORE_TIME = "A higher --max-states gives this more time."


class Undecided(GaveUp):
    def __init__(self, message: str = f"There are too many possibilities to go through. {MORE_TIME}") -> None:
        super().__init__(message)


@mutable
class _Allowance:
    left: float


_allowance: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def allowing(work: float) -> Iterator[None]:
    """All that is asked of z3 inside shares this much work, or else the allowance that is already running.

    Methods that try one thing after another nest, so that their own limits would multiply.
    """
    token = _allowance.set(_allowance.get() or _Allowance(work))
    try:
        yield
    finally:
        _allowance.reset(token)


def _spend(work: float) -> float:
    """Gives what is left."""
    if (allowance := _allowance.get()) is None:
        return math.inf
    allowance.left -= work
    return allowance.left


class Translator:
    """Builds z3's expressions through its C functions, which are many times quicker than its Python operators.

    It has a context of its own, so that no answer depends on what was asked before.
    """

    units: float = 1
    """About how many units of work z3 does on these expressions in the time of one on plain numbers."""

    def __init__(self) -> None:
        self.context = z3.Context()
        self.unknowns: list[Term] = []
        """The variables met so far."""
        self._ref = self.context.ref()
        self._sorts = {
            "bool": self._call(z3.Z3_mk_bool_sort, keep=False),
            "int": self._call(z3.Z3_mk_int_sort, keep=False),
            "real": self._call(z3.Z3_mk_real_sort, keep=False),
        }
        self._done: dict[Term, Any] = {}
        self._numerals: dict[tuple[Any, str], Any] = {}

    def expr(self, value: Any) -> Any:
        """A term or a plain value as a z3 expression. The variables' bounds are not in it: see `bounds`."""
        wrap = z3.BoolRef if isinstance(value, bool) or getattr(value, "sort", "") == "bool" else z3.ArithRef
        return wrap(self._ast(value), self.context)

    def bounds(self, unknowns: Sequence[Term]) -> Any:
        """That these variables lie within their bounds, as a z3 expression."""
        return z3.BoolRef(self._bounds(unknowns), self.context)

    def read(self, model: Any) -> Model:
        values: Model = {}
        for unknown in self.unknowns:
            result = (z3.Ast * 1)()
            z3.Z3_model_eval(self._ref, model.model, self._done[unknown], True, result)
            ast = result[0]
            if unknown.sort == "bool":
                values[unknown] = z3.Z3_get_bool_value(self._ref, ast) == z3.Z3_L_TRUE
                continue
            values[unknown] = from_z3(z3.ArithRef(ast, self.context))
        return values

    def _call(self, function: Callable[..., Any], *args: Any, keep: bool = True) -> Any:
        made = function(self._ref, *args)
        z3.Z3_inc_ref(self._ref, made if keep else z3.Z3_sort_to_ast(self._ref, made))
        return made

    def _many(self, function: Callable[..., Any], asts: Sequence[Any]) -> Any:
        return self._call(function, len(asts), (z3.Ast * len(asts))(*asts))

    def _bounds(self, unknowns: Sequence[Term]) -> Any:
        limits = [self._ast(True)]
        for unknown in unknowns:
            for function, end in ((z3.Z3_mk_ge, unknown.low), (z3.Z3_mk_le, unknown.high)):
                if unknown.sort != "bool" and not isinstance(end, float):
                    limits.append(self._call(function, self._ast(unknown), self._number(end, unknown.sort)))
        return self._many(z3.Z3_mk_and, limits)

    def _number(self, number: Any, sort: str) -> Any:
        if type(number) is Term:
            return self._ast(number) if number.sort == sort else self._call(z3.Z3_mk_int2real, self._ast(number))
        if (number, sort) not in self._numerals:
            self._numerals[number, sort] = self._call(z3.Z3_mk_numeral, str(number), self._sorts[sort])
        return self._numerals[number, sort]

    def _ast(self, value: Any) -> Any:
        if type(value) is not Term:
            if isinstance(value, bool):
                return self._call(z3.Z3_mk_true if value else z3.Z3_mk_false)
            return self._number(value, "int" if isinstance(value, int) else "real")
        if value not in self._done:
            for term in nodes(value, self._done.__contains__):
                if term not in self._done:
                    _spend(_WORK_OF_A_TERM)
                    self._done[term] = self._condition(term) if term.sort == "bool" else self._numeric(term)
        return self._done[value]

    def _variable(self, term: Term) -> Any:
        self.unknowns.append(term)
        symbol = z3.Z3_mk_string_symbol(self._ref, f"v{len(self.unknowns)}")
        return self._call(z3.Z3_mk_const, symbol, self._sorts[term.sort])

    def _condition(self, term: Term) -> Any:
        match term.op:
            case "variable":
                return self._variable(term)
            case "not":
                return self._call(z3.Z3_mk_not, self._done[term.args[0]])
            case "and" | "or":
                return self._many(z3.Z3_mk_and if term.op == "and" else z3.Z3_mk_or, [self._done[a] for a in term.args])
            case "at_most_zero" | "is":
                (number,) = term.args
                function = z3.Z3_mk_eq if term.op == "is" else z3.Z3_mk_le
                return self._call(function, self._done[number], self._number(term.data or 0, number.sort))
            case "lookup":
                return self._ast(_spelt_out(term))
            case "exists":
                body = self._many(z3.Z3_mk_and, [self._bounds(term.data), self._done[term.args[0]]])
                bound = (z3.Ast * len(term.data))(*map(self._ast, term.data))
                return self._call(z3.Z3_mk_exists_const, 0, len(bound), bound, 0, None, body)
        return self._ast(as_polynomial(term))

    def _numeric(self, term: Term) -> Any:
        sort, args = term.sort, term.args
        match term.op:
            case "variable":
                return self._variable(term)
            case "sum":
                parts, constant = n.linear_parts(term)
                asts = [self._times(part, factor, sort) for part, factor in parts]
                return self._many(z3.Z3_mk_add, [*asts, self._number(constant, sort)] if constant else asts)
            case "cases":
                result = self._number(term.data[0], sort)
                for condition, value in zip(args[1:], term.data[1:], strict=True):
                    result = self._call(z3.Z3_mk_ite, self._done[condition], self._number(value, sort), result)
                return result
            case "pick":
                return self._call(z3.Z3_mk_ite, self._done[args[0]], *(self._number(arg, sort) for arg in args[1:]))
            case "least" | "greatest":
                sides = [self._number(arg, sort) for arg in args]
                is_first = self._call(z3.Z3_mk_le if term.op == "least" else z3.Z3_mk_ge, *sides)
                return self._call(z3.Z3_mk_ite, is_first, *sides)
            case "product":
                return self._times(args[0], args[1], sort)
            case "quotient":
                quotient = self._call(z3.Z3_mk_div, *(self._number(arg, "real") for arg in args))
                return self._call(z3.Z3_mk_ite, self._ast(n.equal(args[1], 0)), self._number(0, "real"), quotient)
            case "remainder":
                return self._call(z3.Z3_mk_mod, self._done[args[0]], self._number(term.data, "int"))
            case "floor":
                return self._floor(args[0])
        return self._number(n.cases((n.equal(term, value), value) for value in term.data.values), sort)

    def _times(self, number: Any, factor: Any, sort: str) -> Any:
        if type(factor) is not Term and factor == 1:
            return self._number(number, sort)
        return self._many(z3.Z3_mk_mul, [self._number(factor, sort), self._number(number, sort)])

    def _floor(self, number: Term) -> Any:
        parts, constant = n.linear_parts(number)
        if any(part.sort == "real" for part, _ in parts):
            return self._call(z3.Z3_mk_real2int, self._done[number])
        common = math.lcm(constant.denominator, *(factor.denominator for _, factor in parts))
        return self._call(z3.Z3_mk_div, self._ast(n.scale(number, common)), self._number(common, "int"))


def _spelt_out(lookup: Term) -> Bool:
    rows = lookup.data.rows
    ours, theirs = (n.options_of(index, len(rows) + 1) or [] for index in lookup.args)

    def given(row: Sequence[bool]) -> Bool:
        is_mostly_true = 2 * sum(row) > len(row)
        rare = any_of(when for when, column in theirs if row[column] != is_mostly_true)
        return negate(rare) if is_mostly_true else rare

    return all_of(implies(when, given(rows[row])) for when, row in ours)


_LARGEST = 2**32 - 1
"""z3 takes its limits modulo one more than this."""


def limit(solver: Any, work: int) -> None:
    """`work` is counted by z3, so a verdict does not depend on the machine. The clock only stands behind it."""
    clock.tick()
    work = int(min(work, clock.work_left() * WORK_OF_A_TICK + 1))
    seconds = clock.seconds_left()
    backstop = 60 + work / 20_000
    wait = int(1000 * min(backstop, backstop if seconds is None else seconds)) + 1
    solver.set("rlimit", min(work, _LARGEST), "timeout", min(wait, _LARGEST))


class Session:
    """One solver, for a row of questions about one condition."""

    def __init__(self, condition: Bool = True, tactic: str | None = None, translator: Translator | None = None) -> None:
        self._translator = translator or Translator()
        context = self._translator.context
        self._solver = z3.Tactic(tactic, context).solver() if tactic else z3.SimpleSolver(context)
        self._bounded = 0
        self.add(condition)

    def add(self, condition: Bool) -> None:
        self._solver.add(self._expr(condition))

    def check(self, work: float, also: Bool = True) -> Model | None:
        """Values that meet the condition, and this once `also`, or `None` if there are none. Raises `Undecided`."""
        if also is False:
            return None
        supposed = []
        if also is not True:
            switch = variable("supposed")
            self.add(implies(switch, also))
            supposed.append(self._expr(switch))
        if (left := _spend(0)) <= 0:
            raise Undecided
        work, before, units = min(work, left), self.work_done, self._translator.units
        limit(self._solver, max(1, int(work * units)))
        if units > 1:
            # Among truths, z3 counts next to nothing for learning from a dead end, which is then most of its work.
            self._solver.set("max_conflicts", max(1, min(_LARGEST, int(work / _WORK_OF_A_DEAD_END))))
        try:
            verdict = self._solver.check(*supposed)
        except z3.Z3Exception:
            verdict = z3.unknown
        _spend((done := self.work_done - before) / units)
        clock.spend(done / WORK_OF_A_TICK)
        if verdict == z3.unknown:
            clock.tick()
            raise Undecided
        return self._translator.read(self._solver.model()) if verdict == z3.sat else None

    @property
    def work_done(self) -> int:
        statistics = self._solver.statistics()
        return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118

    def _expr(self, condition: Bool) -> Any:
        expr, unknowns = self._translator.expr(condition), self._translator.unknowns
        if len(unknowns) > self._bounded:
            self._solver.add(self._translator.bounds(unknowns[self._bounded :]))
            self._bounded = len(unknowns)
        return expr


def check(condition: Bool, work: float, tactic: str | None = None) -> Model | None:
    """Values that meet the condition, or `None` if there are none. Raises `Undecided`."""
    if type(condition) is not Term:
        return {} if condition else None
    return Session(condition, tactic).check(work)


def same_as(model: Model) -> Bool:
    return all_of(same_truth(u, value) if u.sort == "bool" else n.equal(u, value) for u, value in model.items())
