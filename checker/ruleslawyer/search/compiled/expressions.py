"""Python expressions for the core's. Operands are evaluated in the same order, and meet the same faults."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ruleslawyer import clock
from ruleslawyer.builtins.table import BUILT_INS
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as t
from ruleslawyer.core.declarations import State
from ruleslawyer.interpreter.evaluate import OPERATIONS, field_size, is_among, option_operands
from ruleslawyer.interpreter.rolling import roll
from ruleslawyer.limits import GaveUp, OverLimit
from ruleslawyer.search.compiled import fallback
from ruleslawyer.search.compiled.domains import position, values_of
from ruleslawyer.search.compiled.runtime import Odds
from ruleslawyer.search.compiled.source import (
    MOST_LISTED,
    TRUTHS,
    Code,
    Module,
    Scope,
    Unsupported,
    Values,
    after,
    either,
    ends_of,
    is_within,
    tidy,
)
from ruleslawyer.values.faults import Fault
from ruleslawyer.values.numbers import compare

_LARGEST = 2**60
_WORK_OF_MEASURING = 120


def expression(expr: e.Expr, scope: Scope, module: Module) -> Code:
    module.cost += 1
    if isinstance(expr, e.Local):
        return scope.variables[expr.variable]
    if isinstance(expr, e.Literal):
        return module.constant(expr.value)
    uses = module.usage.of(expr)
    read = {variable: scope.variables[variable] for variable in uses.variables if variable in scope.variables}
    try:
        if not (uses.states or uses.setups) and all(code.is_constant for code in read.values()):
            return _folded(expr, {variable: code.value for variable, code in read.items()}, scope.owner, module)
        if type(expr) in FORMS and (uses.states or not expr.rolls):
            return FORMS[type(expr)](expr, scope, module)
    except Unsupported:
        pass
    return fallback.interpreted(expr, promised(expr.type, module), scope, module)


def promised(type_: t.Type, module: Module) -> Values:
    """What an expression's own type says for sure."""
    return values_of(type_, module) if isinstance(t.without_none(type_), t.BoolType | t.EnumType) else None


def _folded(expr: e.Expr, values: dict[e.Variable, t.Value], owner: str, module: Module) -> Code:
    try:
        distribution = roll(expr, module.world.frame(owner, values))
    except clock.OutOfTime:
        raise
    except (GaveUp, OverLimit):
        # Play may never come this way.
        raise Unsupported from None
    if expr.rolls:
        return fallback.fixed_roll(Odds(distribution), module)
    (result,) = distribution
    return _failing(result, [], module) if isinstance(result, Fault) else module.constant(result)


def _failing(fault: Fault, first: list[Code], module: Module) -> Code:
    module.checks += 1
    return Code(f"fail({', '.join([module.held(fault), *(code.text for code in first)])})", frozenset())


def _fail(expr: e.Fail, scope: Scope, module: Module) -> Code:
    fault = Fault(expr.code, expr.subject or scope.owner, "", expr.span)
    return _failing(fault, _operands(expr, scope, module), module)


def _operands(expr: e.Expr, scope: Scope, module: Module) -> list[Code]:
    return [expression(operand, scope, module) for operand in OPERATIONS[type(expr)][0](expr)]


def _state(expr: e.StateRef, scope: Scope, module: Module) -> Code:
    state = module.world.scenario.get(State, expr.name)
    at = position(state, _operands(expr, scope, module), scope.owner, module)
    return Code(f"s[{at}]", values_of(state.type, module))


def _chosen(expr: e.SetupRef, scope: Scope, module: Module) -> Code:
    otherwise, name = fallback.interpreted(expr, promised(expr.type, module), scope, module), module.fresh()
    if expr.indexes:
        return otherwise
    known = f"({name} := C.choices.get({module.held((expr.name, ()))}, ...))"
    return Code(f"({name} if {known} is not ... else {otherwise.text})", otherwise.values)


def _present(expr: e.Present, scope: Scope, module: Module) -> Code:
    code = expression(expr.operand, scope, module)
    if isinstance(code.values, range) or (code.values is not None and None not in code.values):
        return code
    name, values = module.fresh(), None if code.values is None else tidy(code.values - {None})
    return Code(f"({name} if ({name} := {code.text}) is not None else fail({module.invalid(scope.owner)}))", values)


def _not(expr: e.Not, scope: Scope, module: Module) -> Code:
    code = expression(expr.operand, scope, module)
    return module.constant(not code.value) if code.is_constant else Code(f"(not {code.text})", TRUTHS)


def _logic(expr: e.Logic, scope: Scope, module: Module) -> Code:
    left, is_or = expression(expr.left, scope, module), expr.operator == "or"
    if left.is_constant and left.value == is_or:
        return module.constant(expr.operator != "and")
    right = expression(expr.right, narrowed(expr.left, scope, module, holds=not is_or), module)
    if left.is_constant:
        return right
    form = {"and": "({} and {})", "or": "({} or {})", "implies": "(not {} or {})"}[expr.operator]
    return Code(form.format(left.text, right.text), TRUTHS)


def _conditional(expr: e.Conditional, scope: Scope, module: Module) -> Code:
    condition = expression(expr.condition, scope, module)
    if condition.is_constant:
        return expression(expr.then if condition.value else expr.otherwise, scope, module)
    then = expression(expr.then, narrowed(expr.condition, scope, module, holds=True), module)
    otherwise = expression(expr.otherwise, narrowed(expr.condition, scope, module, holds=False), module)
    return Code(f"({then.text} if {condition.text} else {otherwise.text})", either(then.values, otherwise.values))


def narrowed(test: e.Expr, scope: Scope, module: Module, *, holds: bool) -> Scope:
    """The scope where a test came out so. One that reads a single variable and no state leaves it fewer values."""
    uses = module.usage.of(test)
    read = [variable for variable in uses.variables if variable in scope.variables]
    if len(read) != 1 or uses.states or uses.setups or test.rolls or uses.size > 20:
        return scope
    code = scope.variables[read[0]]
    if code.is_constant or code.values is None or not is_within(code.values, values_of(read[0].type, module)):
        return scope
    if not isinstance(t.without_none(read[0].type), t.PlaceType):
        return scope
    key = "narrowed", test, code.values
    if key not in module.made:
        module.made[key] = {v: set(roll(test, module.world.frame(scope.owner, {read[0]: v}))) for v in code.values}
    kept = tidy(value for value, results in module.made[key].items() if holds in results)
    return scope.binding(read[0], code._replace(values=kept))


def _compare(expr: e.Compare, scope: Scope, module: Module) -> Code:
    if any(isinstance(t.without_none(operand.type), t.DistanceType) for operand in expr.operands):
        if expr.operators[1:]:
            raise Unsupported
        left, right = (expression(operand, scope, module).text for operand in expr.operands)
        return Code(f"{module.held(partial(compare, expr.operators[0]))}({left}, {right})", TRUTHS)
    first, *others = (expression(operand, scope, module) for operand in expr.operands)
    links = "".join(f" {symbol} {code.text}" for symbol, code in zip(expr.operators, others, strict=True))
    return Code(f"({first.text}{links})", TRUTHS)


def _in(expr: e.In, scope: Scope, module: Module) -> Code:
    subject, *ends = (expression(each, scope, module) for each in (expr.subject, *option_operands(expr.options)))
    is_few = subject.values is not None and len(subject.values) <= MOST_LISTED
    if subject.values is not None and is_few and all(end.is_constant for end in ends):
        kept = frozenset(v for v in subject.values if is_among(v, expr.options, (end.value for end in ends)))
        return Code(f"({subject.text} in {module.held(kept)})", TRUTHS)
    return Code(fallback.operated(expr, [subject, *ends], scope.owner, module), TRUTHS)


def whole_arithmetic(symbol: str, left: Code, right: Code) -> Code | None:
    """Where Python's own operator is enough."""
    ends, other_ends = ends_of(left.values), ends_of(right.values)
    if ends is None or other_ends is None or symbol == "/" or (symbol == "mod" and other_ends[0] <= 0):
        return None
    if symbol == "mod":
        return Code(f"({left.text} % {right.text})", range(other_ends[1]))
    results = [{"+": a + b, "-": a - b, "*": a * b}[symbol] for a in ends for b in other_ends]
    if max(map(abs, results)) > _LARGEST:
        return None
    return Code(f"({left.text} {symbol} {right.text})", range(min(results), max(results) + 1))


def _arithmetic(expr: e.Arithmetic, scope: Scope, module: Module) -> Code:
    left, right = _operands(expr, scope, module)
    if code := whole_arithmetic(expr.operator, left, right):
        return code
    module.checks += expr.operator in ("/", "mod") and not (right.is_constant and right.value)
    return Code(fallback.operated(expr, [left, right], scope.owner, module))


def _builtin(expr: e.Builtin, scope: Scope, module: Module) -> Code:
    arguments = _operands(expr, scope, module)
    if "figure" in (*(row := BUILT_INS[expr.name]).takes, row.gives) and expr.name != "in_arc":
        # They meet no fault, and to look up fractions takes longer than to work with them.
        meaning = partial(row.meaning, field_size(module.world)) if row.reads else row.meaning
        billed = partial(_billed, module, 15 if expr.name == "figure" else _WORK_OF_MEASURING, meaning)
        return Code(f"{module.held(billed)}({', '.join(x.text for x in arguments)})", promised(expr.type, module))
    ends = [pair for argument in arguments if (pair := ends_of(argument.values))]
    is_whole = len(ends) == len(arguments)
    if is_whole and expr.name in ("min", "max") and arguments[1:]:
        low, high = ((min if expr.name == "min" else max)(each) for each in zip(*ends, strict=True))
        # A measure over the parts of a piece repeats itself for a piece that has only one.
        texts = [each.text for each in (arguments if expr.rolls else {x.text: x for x in arguments}.values())]
        return Code(f"{expr.name}({', '.join(texts)})" if texts[1:] else texts[0], range(low, high + 1))
    is_of_tiles = expr.name in ("kind", "adjacent", "exits") and is_whole and all(low >= 0 for low, _ in ends)
    module.checks += not (is_of_tiles or expr.name in ("min", "max", "abs", "floor", "ceil", "negate", "length"))
    return Code(fallback.operated(expr, arguments, scope.owner, module), promised(expr.type, module))


def _billed(module: Module, work: int, meaning: Callable[..., t.Value], *arguments: t.Value) -> t.Value:
    module.spend(work)
    return meaning(*arguments)


def _column(expr: e.Column, scope: Scope, module: Module) -> Code:
    return Code(f"{expression(expr.row, scope, module).text}[{expr.position}]", promised(expr.type, module))


def _bind(expr: e.Bind, scope: Scope, module: Module) -> Code:
    first, (value,) = module.named([expression(expr.value, scope, module)])
    return after(first, expression(expr.body, scope.binding(expr.variable, value), module))


def _dice(expr: e.Dice, scope: Scope, module: Module) -> Code:
    operands = [expression(each, scope, module) for each in (expr.count, expr.sides, expr.keep) if each]
    return fallback.dice(expr, operands, scope.owner, module)


FORMS: dict[type[e.Expr], Callable[[Any, Scope, Module], Code]] = {
    e.StateRef: _state,
    e.SetupRef: _chosen,
    e.Present: _present,
    e.Not: _not,
    e.Logic: _logic,
    e.Conditional: _conditional,
    e.Compare: _compare,
    e.In: _in,
    e.Arithmetic: _arithmetic,
    e.Builtin: _builtin,
    e.Column: _column,
    e.Bind: _bind,
    e.Dice: _dice,
    e.Fail: _fail,
}
"""`listings` adds those that need functions of their own. The interpreter is asked for the rest."""
