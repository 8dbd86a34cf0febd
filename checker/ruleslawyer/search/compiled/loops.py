"""Loops, and the expressions that need them."""

from collections.abc import Callable, Sequence

from ruleslawyer import limits
from ruleslawyer.core import expressions as e
from ruleslawyer.core.types import RangeType
from ruleslawyer.search.compiled.domains import fixed_domain, values_of
from ruleslawyer.search.compiled.expressions import expression, narrowed, promised
from ruleslawyer.search.compiled.source import TRUTHS, Code, Module, Scope, Unsupported, either, ends_of, indented
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.numbers import exact

_GUESSED_ROUNDS = 8


def loop(variable: e.Variable, scope: Scope, module: Module, body: Callable[[Scope], list[str]]) -> list[str]:
    type_, name = variable.type, module.fresh()
    values = fixed_domain(type_, module)
    if values is not None and len(values) <= limits.LOOP_ROUNDS:
        rounds, over, code = len(values), module.held(tuple(values)), Code(name, values_of(type_, module))
    elif isinstance(type_, RangeType) and not type_.real:
        low, high = (expression(end, scope, module) for end in (type_.low, type_.high))
        rounds, over = _GUESSED_ROUNDS, f"between({low.text}, {high.text}, {module.invalid(scope.owner)})"
        lows, highs = ends_of(low.values), ends_of(high.values)
        code = Code(name, range(lows[0], highs[1] + 1) if lows and highs else None)
    else:
        raise Unsupported
    before = module.cost
    lines = body(scope.binding(variable, code))
    module.cost += (module.cost - before) * max(0, rounds - 1)
    return [f"work += {rounds}", *["tick()"] * (rounds > 50), f"for {name} in {over}:", *indented(lines or ["pass"])]


def _loops(clauses: Sequence[e.Clause], scope: Scope, module: Module, body: Callable[[Scope], list[str]]) -> list[str]:
    def inside(inner: Scope) -> list[str]:
        if (condition := clauses[0].condition) is None:
            return _loops(clauses[1:], inner, module, body)
        test = expression(condition, inner, module)
        rest = _loops(clauses[1:], narrowed(condition, inner, module, holds=True), module, body)
        return [f"if {test.text}:", *indented(rest)]

    return loop(clauses[0].variable, scope, module, inside) if clauses else body(scope)


def _function(expr: e.Expr, lines: Sequence[str], scope: Scope, module: Module) -> str:
    """A call of a new function with these lines."""
    used = module.usage.of(expr).variables
    read = (code.text for variable, code in scope.variables.items() if variable in used and not code.is_constant)
    parameters = ["s", *dict.fromkeys(read)]
    return f"{module.define(parameters, lines)}({', '.join(parameters)})"


def aggregate(expr: e.Aggregate, scope: Scope, module: Module) -> Code:
    elements: list[Code] = []

    def fold(inner: Scope) -> list[str]:
        elements.append(element := expression(expr.element, inner, module))
        match expr.name:
            case "all":
                return [f"if not {element.text}: return False"]
            case "any":
                return [f"if {element.text}: return True"]
            case "count":
                return [f"if {element.text}: total += 1"]
            case "sum":
                return [f"total += {element.text}"]
        return [f"found.append({element.text})"]

    lines = _loops(expr.clauses, scope, module, fold)
    if expr.name in ("all", "any"):
        return Code(_function(expr, [*lines, f"return {expr.name == 'all'}"], scope, module), TRUTHS)
    if expr.name in ("min", "max"):
        last = f"return {expr.name}(found) if found else fail({module.invalid(scope.owner)})"
        return Code(_function(expr, ["found = []", *lines, last], scope, module), elements[0].values)
    rounds = 1
    for clause in expr.clauses:
        values = fixed_domain(clause.variable.type, module)
        rounds *= limits.LOOP_ROUNDS if values is None else len(values)
    ends = (0, 1) if expr.name == "count" else ends_of(elements[0].values)
    last = "return total" if ends else f"return {module.held(exact)}(total)"
    totals = range(min(0, ends[0] * rounds), max(0, ends[1] * rounds) + 1) if ends and rounds < 2**30 else None
    return Code(_function(expr, ["total = 0", *lines, last], scope, module), totals)


def rank(expr: e.Rank, scope: Scope, module: Module) -> Code:
    if any(key.rolls for key in expr.keys):
        raise Unsupported
    variable, name = expr.clause.variable, module.fresh()
    lines = _loops([expr.clause], scope, module, lambda inner: [f"found.append({inner.variables[variable].text})"])
    contender = Code(name, values_of(variable.type, module))
    keys = "".join(f"{expression(key, scope.binding(variable, contender), module).text}, " for key in expr.keys)
    lines = ["found, scores = [], []", *lines, f"for {name} in found: scores.append((({keys}), {name}))"]
    last = f"return ranked(scores, {module.held(expr.name)}, {module.invalid(scope.owner)})"
    call, best = _function(expr, [*lines, last], scope, module), module.fresh()
    if expr.ties is None:
        ties = Code(f"fail({module.held(Fault('tie', scope.owner, '', expr.span))})", frozenset())
    else:
        ties = expression(expr.ties, scope, module)
    values = None if expr.name == "ranking" else either(contender.values, ties.values) or promised(expr.type, module)
    return Code(f"({best} if ({best} := {call}) is not ... else {ties.text})", values)
