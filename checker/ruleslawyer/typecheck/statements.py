"""The statements of rules, actions, events and procedures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ruleslawyer import limits
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.syntax import tree as t
from ruleslawyer.typecheck import references
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.fitting import describe
from ruleslawyer.typecheck.lines import let, line_fields, misplaced
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.written_types import loop_variable


def statements(scope: Scope, lines: Sequence[t.Line]) -> tuple[s.Statement, ...]:
    result: list[s.Statement] = []
    for line, *branches in _with_branches(lines):
        with suppress(Failed), scope.context.deeper(line.span):
            if isinstance(line.head, t.Let):
                scope, named = let(scope, line)
                result += [named] if named else []
            else:
                result.append(_statement(scope, line, branches))
    return tuple(result)


def _with_branches(lines: Sequence[t.Line]) -> list[list[t.Line]]:
    """Each line alone, but an `if` with its `elif` and `else` lines."""
    groups: list[list[t.Line]] = []
    for line in lines:
        continues = isinstance(line.head, t.Else) or (isinstance(line.head, t.Branch) and line.head.kind == "elif")
        if continues and groups and isinstance(groups[-1][-1].head, t.Branch):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _statement(scope: Scope, line: t.Line, branches: Sequence[t.Line]) -> s.Statement:
    match head := line.head:
        case t.Assign():
            target, value = _assignment(scope, head)
            return s.Assign(target, head.operator, value, **line_fields(scope, line))
        case t.Branch("if"):
            return _branches(scope, [line, *branches])[0]
        case t.Branch() | t.Else():
            raise scope.error(line.span, "This has no `if` before it.", "Line it up with its `if`.")
        case t.For(name, written):
            try:
                inner, variable = loop_variable(scope, name, written)
            except Failed:
                statements(scope.spoil(name), line.block)
                raise
            return s.For(variable, statements(inner, line.block), **line_fields(scope, line))
        case t.Do(name, arguments):
            procedure = _procedure(scope, name)
            checked = references.arguments(scope, procedure, arguments, line.span)
            _count_runs(scope, name)
            return s.Do(name.text, checked, **line_fields(scope, line))
        case t.Pass():
            return s.Pass(**line_fields(scope, line))
        case t.Win() | t.Ending():
            raise misplaced(scope.context.errors, line, "Set a state here, and add an `outcome` that tests it.")
        case t.Condition("when"):
            raise misplaced(scope.context.errors, line, "Move it up, or use `if` for a test along the way.")
    raise misplaced(scope.context.errors, line)


def _count_runs(scope: Scope, procedure: t.Name) -> None:
    """A few procedures that each run the next one twice would take for ever."""
    scope.summary.runs += 1 + scope.context.summaries[procedure.text].runs
    if scope.summary.runs > limits.LOOP_ROUNDS:
        message = f"With all that they run in turn, these are over the limit of {limits.LOOP_ROUNDS:,} procedures."
        raise scope.context.errors.add(procedure.span, message, code="input", once=True)


def _branches(scope: Scope, lines: Sequence[t.Line]) -> tuple[s.Statement, ...]:
    if not lines:
        return ()
    line = lines[0]
    if not isinstance(line.head, t.Branch):
        # The model has no line for `else`, so its wording goes to the first statement below it.
        first, *rest = line.block
        return statements(scope, [replace(first, notes=line.notes + first.notes), *rest])
    condition: e.Expr = e.Literal(False, type=ty.BOOL, span=line.span)
    with suppress(Failed):
        condition = scope.expect(line.head.condition, ty.BOOL, f"What follows `{line.head.kind}`")
    then = statements(scope, line.block)
    with scope.context.deeper(line.span):
        return (s.If(condition, then, _branches(scope, lines[1:]), **line_fields(scope, line)),)


def _assignment(scope: Scope, node: t.Assign) -> tuple[e.StateRef, e.Expr]:
    name, kinds = node.name, scope.context.kinds
    if name.text in scope.locals:
        message = f"Only state can change, and here `{name.text}` is a local name."
        raise scope.error(name.span, message, "For a new value, use `let` with a new name.")
    if name.text not in kinds:
        states = [other for other, kind in kinds.items() if kind == "state"]
        raise scope.context.errors.misspelt(name, f"There is no state called `{name.text}`.", states)
    if kinds[name.text] != "state":
        message = f"Only state can change, and `{name.text}` is {references.a_kind(kinds[name.text])}."
        raise scope.error(name.span, message, "Declare a `state` that starts with its value, and change that.")
    end = node.span.source.text.index("]", node.indexes[-1].span.end) + 1 if node.indexes else name.span.end
    target = references.state_element(scope, name, node.indexes, replace(name.span, end=end))
    if node.operator == "=":
        return target, scope.expect(node.value, target.type, f"A value for `{name.text}`")
    if not ty.is_numeric(ty.without_none(target.type)):
        raise scope.error(
            target.span, f"`{node.operator}` needs a number, but `{name.text}` is {describe(target.type)}."
        )
    return target, scope.number(node.value, f"What follows `{node.operator}`")


def _procedure(scope: Scope, name: t.Name) -> d.Procedure:
    kinds = scope.context.kinds
    if name.text not in kinds:
        procedures = [other for other, kind in kinds.items() if kind == "procedure"]
        raise scope.context.errors.misspelt(name, f"There is no procedure called `{name.text}`.", procedures)
    if kinds[name.text] != "procedure":
        message = f"`do` runs a procedure, but `{name.text}` is {references.a_kind(kinds[name.text])}."
        raise scope.error(name.span, message, "Put the statements that are shared in a `procedure`.")
    return scope.use(d.Procedure, name.text, name.span)
