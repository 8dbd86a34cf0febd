"""Source that asks the interpreter, and remembers its answers by all that they depend on."""

from collections.abc import Callable, Sequence
from typing import Any

from ruleslawyer.core import expressions as e
from ruleslawyer.core.statements import Let
from ruleslawyer.core.types import Value, is_continuous
from ruleslawyer.interpreter.configuration import Frame
from ruleslawyer.interpreter.evaluate import OPERATIONS, evaluate
from ruleslawyer.interpreter.rolling import pool_of, roll, roll_let
from ruleslawyer.search.compiled.runtime import Memo, Odds, remember
from ruleslawyer.search.compiled.source import Code, Module, Scope, Values, tidy, tuple_of
from ruleslawyer.values.dice import totals
from ruleslawyer.values.faults import Fault

_WORK_OF_A_NODE = 15
_WORK_OF_GEOMETRY = 400


def interpreted(expr: e.Expr, values: Values, scope: Scope, module: Module) -> Code:
    if not expr.rolls:
        return Code(_asked(expr, lambda frame: evaluate(expr, frame), scope, module), values)
    return Code(f"pick({_asked(expr, lambda frame: Odds(roll(expr, frame)), scope, module)})", values)


def fixed_roll(odds: Odds, module: Module) -> Code:
    results = [result for result in odds.results if not isinstance(result, Fault)]
    module.checks += len(results) < len(odds.results)
    return Code(f"pick({module.held(odds)})", tidy(results))


def rolled_until(let: Let, scope: Scope, module: Module) -> Code:
    return Code(f"pick({_asked(let, lambda frame: Odds(roll_let(let, frame)), scope, module)})")


def _asked(node: e.Expr | Let, answer: Callable[[Frame], Any], scope: Scope, module: Module) -> str:
    uses, names, owner = module.usage.of(node), module.names, scope.owner
    variables = [variable for variable in scope.variables if variable in uses.variables]
    read = module.reader(uses.states)
    memo: dict[Any, Any] = {}

    def ask(state: Sequence[Value], values: tuple[Value, ...]) -> Any:
        key = values, read(state) if uses.states else None, id(names["C"]) if uses.setups else None
        if key in memo:
            return memo[key][0]
        module.spend(_WORK_OF_A_NODE * min(uses.size, 2_000))
        frame = names["C"].inside(owner, dict(zip(variables, values, strict=True))).at(tuple(state))
        # Holding the frame keeps its id from being used again.
        return remember(memo, key, (answer(frame), names["C"]))[0]

    module.checks += 1
    module.cost += 10
    return f"{module.held(ask)}(s, {tuple_of(scope.variables[variable] for variable in variables)})"


def operated(expr: e.Expr, operands: Sequence[Code], owner: str, module: Module) -> str:
    """For a node that needs all of its operands, and nothing else that can change."""
    result, frame = OPERATIONS[type(expr)][1], module.world.frame(owner)
    is_geometric = any(is_continuous(operand.type) for operand in OPERATIONS[type(expr)][0](expr))

    def work_out(values: tuple[Value, ...]) -> Value:
        module.spend(_WORK_OF_GEOMETRY if is_geometric else 4 * _WORK_OF_A_NODE)
        return result(expr, values, frame)

    return f"{module.held(Memo(work_out))}[{tuple_of(operands)}]"


def dice(expr: e.Dice, operands: Sequence[Code], owner: str, module: Module) -> Code:
    frame = module.world.frame(owner)
    module.checks += 1
    odds = Memo(lambda values: Odds(totals(pool_of(expr, values, frame))))
    return Code(f"pick({module.held(odds)}[{tuple_of(operands)}])")
