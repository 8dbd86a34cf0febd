"""Defs as functions, remembered by what they read, and ways across the board as tables."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Def, Procedure
from ruleslawyer.core.statements import Let
from ruleslawyer.core.types import TILE, Value
from ruleslawyer.interpreter.tiles import answer_within
from ruleslawyer.search.compiled import fallback
from ruleslawyer.search.compiled.domains import fits, values_of
from ruleslawyer.search.compiled.expressions import expression, promised
from ruleslawyer.search.compiled.runtime import Answers, Memo, Ways, remember
from ruleslawyer.search.compiled.source import (
    TRUTHS,
    Code,
    Module,
    Scope,
    Unsupported,
    Values,
    after,
    is_within,
    tuple_of,
)

_WORTH_INLINING = 40
_COST_OF_A_MEMO = 40


class _Function(NamedTuple):
    name: str
    values: Values
    checks: int
    cost: int
    is_table: bool
    """It is a mapping from its arguments, since it reads nothing else."""


def let_value(let: Let, scope: Scope, module: Module) -> Code:
    return fallback.rolled_until(let, scope, module) if let.until else expression(let.value, scope, module)


def entered(callee: Def | Procedure, given: Sequence[Code], owner: str, module: Module) -> tuple[list[str], Scope]:
    """What to evaluate first, and the callee's scope. An argument that it does not take is the caller's fault."""
    first, arguments = module.named(given)
    scope = Scope(callee.name, {})
    for parameter, code in zip(callee.parameters, arguments, strict=True):
        if test := fits(code, parameter.type, module):
            first.append(f"({test} or fail({module.invalid(owner)}))")
            code = Code(code.text, values_of(parameter.type, module)) if not code.is_constant else code
        scope = scope.binding(parameter, code)
    for condition in callee.given if isinstance(callee, Def) else ():
        first.append(f"({expression(condition.test, scope, module).text} or fail({module.invalid(owner)}))")
    return first, scope


def own_scope(owner: str, parameters: Sequence[e.Variable], module: Module) -> Scope:
    return Scope(owner, {each: Code(module.fresh(), values_of(each.type, module)) for each in parameters})


def call(expr: e.Call, scope: Scope, module: Module) -> Code:
    callee = module.world.scenario.by_name[expr.name]
    if not isinstance(callee, Def):
        raise Unsupported
    return _use(callee, [expression(argument, scope, module) for argument in expr.arguments], scope.owner, module)


def _use(callee: Def, arguments: Sequence[Code], owner: str, module: Module) -> Code:
    first, inner = entered(callee, arguments, owner, module)
    uses = module.usage.of(callee)
    if uses.states and uses.size <= _WORTH_INLINING:
        return after(first, _result(callee, inner, module))
    if callee not in module.made:
        module.made[callee] = _function(callee, module)
    function: _Function = module.made[callee]
    module.checks += function.checks
    module.cost += function.cost
    codes = list(inner.variables.values())
    if function.is_table:
        text = f"{function.name}[{codes[0].text if len(codes) == 1 else tuple_of(codes)}]"
    else:
        text = f"{function.name}({', '.join(['s', *(code.text for code in codes)])})"
    return after(first, Code(text, function.values))


def _result(callee: Def, scope: Scope, module: Module) -> Code:
    first: list[str] = []
    for let in callee.lets:
        more, (value,) = module.named([let_value(let, scope, module)])
        first, scope = first + more, scope.binding(let.variable, value)
    return after(first, expression(callee.result, scope, module))


def _function(callee: Def, module: Module) -> _Function:
    checks, cost, uses = module.checks, module.cost, module.usage.of(callee)
    scope = own_scope(callee.name, callee.parameters, module)
    result, names = _result(callee, scope, module), [code.text for code in scope.variables.values()]
    checks, cost, module.cost = module.checks - checks, module.cost - cost, cost
    name = module.define(["s", *names], [f"work += {min(cost, 20) // 4}", f"return {result.text}"])
    if not (uses.states or uses.setups or callee.rolls):
        plain = module.names[name]
        table = Memo((lambda key: plain((), key)) if len(names) == 1 else (lambda key: plain((), *key)))
        return _Function(module.held(table), result.values, checks, 1, is_table=True)
    slots = len(module.slots(uses.states))
    if not (callee.rolls or uses.setups) and cost > _COST_OF_A_MEMO + 8 * slots:
        memo, key = module.held(Answers(module.reader(uses.states))), f"({', '.join(names)})"
        lines = [
            f"work += {slots // 4 + 2}",
            f"answers = {memo}.last if s is {memo}.state else {memo}.at(s)",
            f"if (known := answers.get({key}, ...)) is ...:",
            f" known = answers[{key}] = {name}({', '.join(['s', *names])})",
            "return known",
        ]
        name = module.define(["s", *names], lines)
    return _Function(name, result.values, checks, cost, is_table=False)


def path_query(expr: e.PathQuery, scope: Scope, module: Module) -> Code:
    board = module.world.board
    if board is None:
        raise Unsupported
    ends = [expression(argument, scope, module) for argument in expr.arguments]
    key = "ways", expr.via, scope.owner if expr.via and module.world.scenario.get(Def, expr.via).given else None
    if key not in module.made:
        before = module.checks
        module.made[key] = _ways(expr.via, scope.owner, module), module.checks - before
    ways, checks = module.made[key]
    before = module.checks + checks
    module.cost += 10
    invalid, tiles = module.invalid(scope.owner), range(len(board.tiles))
    module.checks = before + (expr.name == "steps" or not all(is_within(end.values, tiles) for end in ends))
    if expr.name == "connected" and all(end.is_simple and is_within(end.values, tiles) for end in ends):
        return Code(f"({ways}[{ends[0].text}][{ends[1].text}] is not None)", TRUTHS)
    if expr.name in ("connected", "steps"):
        text = f"{expr.name}({ends[0].text}, {ends[1].text}, {ways}, {invalid})"
        return Code(text, TRUTHS if expr.name == "connected" else tiles)
    frame = module.world.frame(scope.owner)
    answers = module.held(Memo(lambda asked: answer_within(expr, asked[0], asked[1], frame)))
    return Code(f"{answers}[{tuple_of(ends)}, {ways}.allowed]", promised(expr.type, module))


def _ways(via: str | None, owner: str, module: Module) -> str:
    """Source that gives the `Ways` over the tiles for which the def holds."""
    board, names = module.world.board, module.names
    assert board is not None
    if via is None:
        return module.held(Ways(board, None))
    test, tile, cost = module.world.scenario.get(Def, via), module.fresh(), module.cost
    holds = _use(test, [Code(tile, values_of(TILE, module))], owner, module)
    module.cost = cost
    lines = [f"work += {8 * len(board.tiles)}", "found = []", f"for {tile} in range({len(board.tiles)}):"]
    allowed = names[
        module.define(["s"], [*lines, f" if {holds.text}: found.append({tile})", "return frozenset(found)"])
    ]
    uses, by_tiles = module.usage.of(test), Memo(lambda tiles: Ways(board, tiles))
    if not (uses.states or uses.setups):
        return f"{module.held(Memo(lambda _: by_tiles[allowed(())]))}[0]"
    read = module.reader(uses.states)
    by_reading: dict[Any, Ways] = {}
    last: list[Any] = [None, None, None]

    def ways(state: Sequence[Value]) -> Ways:
        if uses.setups and names["C"] is not last[2]:
            by_reading.clear()
            last[:] = None, None, names["C"]
        if state is not last[0]:
            key = read(state)
            last[1] = by_reading[key] if key in by_reading else remember(by_reading, key, by_tiles[allowed(state)])
            # A list is a state that a move is still changing.
            last[0] = state if type(state) is tuple else None
        found: Ways = last[1]
        return found

    return f"{module.held(ways)}(s)"
