"""Lines of Python for statements. They change the list `s` in place."""

from collections.abc import Sequence
from functools import partial

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core.declarations import Procedure, State
from ruleslawyer.core.types import OptionalType
from ruleslawyer.search.compiled.calls import entered, let_value, own_scope
from ruleslawyer.search.compiled.domains import fitted, position, values_of
from ruleslawyer.search.compiled.expressions import expression, narrowed, whole_arithmetic
from ruleslawyer.search.compiled.loops import loop
from ruleslawyer.search.compiled.source import TRUTHS, Code, Module, Scope, indented
from ruleslawyer.values.numbers import arithmetic


def block(statements: Sequence[s.Statement], scope: Scope, module: Module) -> list[str]:
    lines: list[str] = []
    for statement in statements:
        match statement:
            case s.Let():
                first, (value,) = module.named([let_value(statement, scope, module)])
                lines += first
                scope = scope.binding(statement.variable, value)
            case s.Assign():
                lines += _assign(statement, scope, module)
            case s.If():
                lines += _if(statement, scope, module)
            case s.For():
                lines += loop(statement.variable, scope, module, partial(block, statement.body, module=module))
            case s.Do():
                arguments = [expression(argument, scope, module) for argument in statement.arguments]
                lines += _do(statement.procedure, arguments, scope.owner, module)
    return lines


def _assign(assign: s.Assign, scope: Scope, module: Module) -> list[str]:
    state = module.world.scenario.get(State, assign.target.name)
    operands = [expression(operand, scope, module) for operand in (*assign.target.indexes, assign.value)]
    lines, (*indexes, value) = module.named(operands)
    at = position(state, indexes, scope.owner, module)
    if not at.isdigit():
        lines.append(f"at = {at}")
        at = "at"
    if assign.operator != "=":
        old, symbol = Code(f"s[{at}]", values_of(state.type, module)), assign.operator[0]
        if isinstance(state.type, OptionalType):
            lines.append(f"if {old.text} is None: fail({module.invalid(scope.owner)})")
        exactly = Code(f"{module.held(partial(arithmetic, symbol))}({old.text}, {value.text})")
        value = whole_arithmetic(symbol, old, value) or exactly
    return [*lines, f"s[{at}] = {fitted(value, state.type, scope.owner, module).text}"]


def _if(statement: s.If, scope: Scope, module: Module) -> list[str]:
    condition = expression(statement.condition, scope, module)
    if condition.is_constant:
        return block(statement.then if condition.value else statement.otherwise, scope, module)
    then = block(statement.then, narrowed(statement.condition, scope, module, holds=True), module)
    otherwise = block(statement.otherwise, narrowed(statement.condition, scope, module, holds=False), module)
    return [f"if {condition.text}:", *indented(then or ["pass"]), *["else:"] * bool(otherwise), *indented(otherwise)]


def _do(name: str, arguments: Sequence[Code], owner: str, module: Module) -> list[str]:
    procedure = module.world.scenario.get(Procedure, name)
    first, inner = entered(procedure, arguments, owner, module)
    if procedure not in module.made:
        scope = own_scope(name, procedure.parameters, module)
        parameters = ["s", *(code.text for code in scope.variables.values())]
        module.made[procedure] = module.define(parameters, ["work += 5", *block(procedure.body, scope, module)])
    module.checks += 1
    return [*first, f"{module.made[procedure]}({', '.join(['s', *(code.text for code in inner.variables.values())])})"]


def meets(expr: e.Meets, scope: Scope, module: Module) -> Code:
    arguments = [expression(argument, scope, module) for argument in expr.arguments]
    checks, inner = module.checks, [Code(module.fresh(), argument.values) for argument in arguments]
    tried = module.define(["s", *(code.text for code in inner)], _do(expr.procedure, inner, scope.owner, module))
    module.checks = checks
    texts = [tried, module.held(expr.code), "s", *(argument.text for argument in arguments)]
    return Code(f"meets({', '.join(texts)})", TRUTHS)
