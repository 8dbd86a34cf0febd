"""Whole functions: one that lists the arguments for which conditions hold, and one that runs a move."""

from collections.abc import Callable, Sequence
from typing import Any

from ruleslawyer.core import expressions as e
from ruleslawyer.core.declarations import Move
from ruleslawyer.search.compiled import calls, loops, statements
from ruleslawyer.search.compiled.domains import fixed_domain
from ruleslawyer.search.compiled.expressions import FORMS, expression
from ruleslawyer.search.compiled.source import Module, Scope, Unsupported, indented

FORMS |= {
    e.Aggregate: loops.aggregate,
    e.Rank: loops.rank,
    e.Call: calls.call,
    e.PathQuery: calls.path_query,
    e.Meets: statements.meets,
}

Entry = Callable[[Scope], str]
"""Gives the source of what to list for one choice of arguments."""


def listing(
    owner: str, parameters: Sequence[e.Variable], tests: Sequence[e.Expr], entry: Entry, module: Module, given: int = 0
) -> Any:
    """A function of the state and of the first `given` arguments. Each test stands in the outermost loop that it can.

    No test goes before one that can meet a fault, so none is missed. But it may raise one that an earlier test would
    have spared: ask `single` then.
    """
    scope = calls.own_scope(owner, parameters, module)
    levels: list[list[str]] = [[] for _ in range(len(parameters) + 1)]
    costs, shallowest = [0] * len(levels), 0
    for test in (part for whole in tests for part in e.conjuncts(whole)):
        checks, cost, used = module.checks, module.cost, module.usage.of(test).variables
        code = expression(test, scope, module)
        level = max([shallowest, *(at for at, parameter in enumerate(parameters, 1) if parameter in used)])
        levels[level].append(code.text)
        costs[level] += min(module.cost - cost, 12)
        shallowest = level if module.checks > checks else shallowest
    lines = [f"found.append({entry(scope)})"]
    for level in reversed(range(len(levels))):
        if levels[level]:
            lines = [f"if {' and '.join(levels[level])}:", *indented(lines)]
        if level > given:
            parameter = parameters[level - 1]
            if (values := fixed_domain(parameter.type, module)) is None:
                raise Unsupported
            heading = f"for {scope.variables[parameter].text} in {module.held(values)}:"
            work = f"work += {len(values) * (1 + costs[level] // 4)}"
            lines = [work, *["tick()"] * (len(values) > 50), heading, *indented(lines)]
    names = ["s", *(scope.variables[parameter].text for parameter in parameters[:given])]
    return module.names[module.define(names, ["found = []", *lines, "work += 3 + 3 * len(found)", "return found"])]


def single(owner: str, parameters: Sequence[e.Variable], tests: Sequence[e.Expr], entry: Entry, module: Module) -> Any:
    """A function of the state and the arguments, which gives their entry or `None`."""
    scope = calls.own_scope(owner, parameters, module)
    holds = " and ".join(expression(test, scope, module).text for test in tests) or "True"
    names = ["s", *(code.text for code in scope.variables.values())]
    return module.names[module.define(names, ["work += 10", f"if {holds}: return {entry(scope)}"])]


def body(move: Move, module: Module) -> Any:
    """A function of the state and the arguments, which gives the next state."""
    scope = calls.own_scope(move.name, move.parameters, module)
    lines = statements.block(move.body, scope, module)
    lines = [f"work += {15 + len(module.layout) // 12 + len(lines) // 2}", "s = list(s)", *lines, "return tuple(s)"]
    return module.names[module.define(["s", *(code.text for code in scope.variables.values())], lines)]
