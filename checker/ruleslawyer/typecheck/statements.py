"""The statements of rules, actions, events and procedures."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from ruleslawyer import limits
from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.model import expressions as m
from ruleslawyer.model import statements as ms
from ruleslawyer.syntax import tabletop as tt
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.syntax.nodes import unbracketed
from ruleslawyer.typecheck import groups, placing, references, secrets
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.fitting import describe, present, quoted
from ruleslawyer.typecheck.lines import let, line_fields, misplaced
from ruleslawyer.typecheck.scope import Scope
from ruleslawyer.typecheck.sequence import play_line
from ruleslawyer.typecheck.written_types import in_a_loop, loop_variable, names_pieces


def statements(scope: Scope, lines: Sequence[t.Line]) -> tuple[s.Statement, ...]:
    """Until they are lowered, the tabletop statements stand among the core's."""
    result: list[s.Line] = []
    for line, *following in with_followers(lines):
        with suppress(Failed), scope.context.deeper(line.span):
            named: s.Line | None
            if isinstance(line.head, t.Let):
                scope, named = let(scope, line)
            elif isinstance(line.head, t.Choose):
                scope, named = placing.choice(scope, line, line.head, following)
            else:
                named = _statement(scope, line, following)
            result += [named] if named else []
    return cast(tuple[s.Statement, ...], tuple(result))


def with_followers(lines: Sequence[t.Line]) -> list[list[t.Line]]:
    """Each line alone, but an `if` with its `elif` and `else` lines, and a choice with its `require` lines."""
    sets: list[list[t.Line]] = []
    for line in lines:
        match line.head, sets and sets[-1][0].head, sets and sets[-1][-1].head:
            case (t.Else() | t.Branch("elif"), _, t.Branch()):
                sets[-1].append(line)
            case (t.Condition("require") | tt.RequireFinally(), t.Choose() | tt.Deploy(), _):
                sets[-1].append(line)
            case _:
                sets.append([line])
    return sets


def _statement(scope: Scope, line: t.Line, following: Sequence[t.Line]) -> s.Line:
    match head := line.head:
        case t.Assign() | t.Do() if variants := references.variants_of(scope, head.name):
            return _by_option(scope, line, head, variants)
        case t.Assign() | tt.FieldAssign():
            return _assignment(scope, line, head)
        case t.Branch("if"):
            return _branches(scope, [line, *following])[0]
        case t.Branch() | t.Else():
            raise scope.error(line.span, "This has no `if` before it.", "Line it up with its `if`.")
        case t.For():
            return _loop(scope, line, head)
        case tt.While(condition):
            test = scope.expect(condition, ty.BOOL, "What follows `while`")
            return ms.While(test, statements(scope, line.block), **line_fields(scope, line))
        case t.Do(name, arguments):
            procedure = _procedure(scope, name)
            checked = references.arguments(scope, procedure, arguments, line.span)
            _count_runs(scope, name)
            return s.Do(name.text, checked, **line_fields(scope, line))
        case t.Pass():
            return s.Pass(**line_fields(scope, line))
        case tt.MovePieces():
            return placing.relocation(scope, line, head)
        case tt.Remove():
            return placing.removal(scope, line, head)
        case tt.Reveal():
            return secrets.reveal(scope, line, head)
        case tt.Deploy():
            return placing.deployment(scope, line, head, following)
        case tt.Rounds() | tt.Turns() | tt.Phase() | tt.Step() if scope.stage == "play":
            return play_line(scope, line, statements)
        case t.Ending("end") if scope.stage != "setup":
            return ms.End(**line_fields(scope, line))
        case t.Win() | t.Ending() | tt.WinTogether():
            raise misplaced(scope.context.errors, line, "Set a state here, and add an `outcome` that tests it.")
        case t.Condition("when"):
            raise misplaced(scope.context.errors, line, "Move it up, or use `if` for a test along the way.")
        case tt.Spend():
            raise misplaced(scope.context.errors, line, "Move it up, or use `-=` to take something along the way.")
    raise misplaced(scope.context.errors, line)


def _by_option(
    scope: Scope, line: t.Line, head: t.Assign | t.Do, variants: Sequence[tuple[t.Name, t.Node | None]]
) -> s.Line:
    span = line.span
    chain: s.Line = s.Let(e.Variable("undeclared", ty.BOOL, span), references.undeclared(head.name, ty.BOOL), span=span)
    for name, test in reversed(variants):
        own = statements(scope, [replace(line, head=replace(head, name=name))])
        if not own:
            raise Failed
        rest = cast(s.Statement, chain)
        chain = s.If(scope.condition(test, "An option"), own, (rest,), span=span) if test else own[0]
    return chain


def _loop(scope: Scope, line: t.Line, head: t.For) -> s.Line:
    values, fields = unbracketed(head.type.values), line_fields(scope, line)
    members: m.Group | e.Expr | None = None
    try:
        if names_pieces(scope, head.type):
            members = groups.group_of(scope, values)
            inner, variable = in_a_loop(scope, members.it.type, values.span).bind(head.name, members.it.type)
        elif isinstance(values, t.Generator | t.Ties | t.Call) or (
            isinstance(values, t.Name) and references.is_value(scope, values.text)
        ):
            members = present(scope.check(values))
            if not isinstance(members.type, ty.OrderType):
                message = f"`for` goes through a type, a group or an order, but {quoted(values.span)} is"
                mend = rewritten(values.span, f"1..{values.span.text}") if ty.is_numeric(members.type) else ""
                raise scope.error(values.span, f"{message} {describe(members.type)}.", mend)
            inner, variable = scope.bind(head.name, members.type.element)
        else:
            inner, variable = loop_variable(scope, head.name, head.type)
    except Failed:
        statements(scope.spoil(head.name), line.block)
        raise
    body = statements(inner, line.block)
    return ms.ForEach(variable, members, body, **fields) if members else s.For(variable, body, **fields)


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


def _assignment(scope: Scope, line: t.Line, node: t.Assign | tt.FieldAssign) -> s.Assign | ms.SetField:
    target = _state(scope, node.name, node.indexes) if isinstance(node, t.Assign) else _field(scope, node.target)
    name = d.written_name(target.name)
    if node.operator == "=":
        value = scope.expect(node.value, target.type, f"A value for `{name}`")
    elif ty.is_numeric(ty.without_none(target.type)):
        value = scope.number(node.value, f"What follows `{node.operator}`")
    else:
        raise scope.error(target.span, f"`{node.operator}` needs a number, but `{name}` is {describe(target.type)}.")
    if isinstance(target, m.FieldOf):
        return ms.SetField(target, node.operator, value, **line_fields(scope, line))
    return s.Assign(target, node.operator, value, **line_fields(scope, line))


def spending(scope: Scope, line: t.Line, head: tt.Spend, above: Sequence[s.Condition]) -> ms.Spend:
    span, things = line.span, head.things
    amount, node = (things.count, things.things) if isinstance(things, t.Counted) else (t.Number(1, span=span), things)
    scope = scope.banning("A `spend` line", "dice")
    if isinstance(node, t.Name | t.Element):
        if isinstance(node, t.Name) and scope.kind_of(node.text) != "state" and scope.context.has_places:
            mend = "Name the piece and its field, as in `spend m.actions`."
            raise scope.error(node.span, f"Only a state or a field can be spent, and `{node.text}` is neither.", mend)
        name, indexes = (node, ()) if isinstance(node, t.Name) else (node.name, node.indexes)
        name = next((own for own, test in references.variants_of(scope, name) if test is None), name)
        taking = _assignment(scope, replace(line, notes=()), t.Assign(name, indexes, "-=", amount, span=span))
    else:
        taking = _assignment(scope, replace(line, notes=()), tt.FieldAssign(node, "-=", amount, span=span))
    needed = taking.value
    for earlier in above:
        if isinstance(earlier, ms.Spend) and (more := _also_taken(earlier.taking, taking)):
            needed = e.Arithmetic("+", more, needed, type=ty.NUMBER, span=span)
    enough = e.Compare((">=",), (scope.number(node, "What is spent"), needed), type=ty.BOOL, span=span)
    return ms.Spend(enough, taking, **line_fields(scope, line))


def _also_taken(earlier: s.Assign | ms.SetField, later: s.Assign | ms.SetField) -> e.Expr | None:
    """What the earlier line takes from the count that the later one spends, if it can be the same."""
    one, other, span = earlier.target, later.target, later.span
    if type(one) is not type(other) or one.name != other.name:
        return None
    keys = [(x.piece,) if isinstance(x, m.FieldOf) else x.indexes for x in (one, other)]
    amount = earlier.value
    for left, right in zip(*keys, strict=True):
        if left.span.text != right.span.text:
            same = e.Compare(("==",), (left, right), type=ty.BOOL, span=span)
            amount = e.Conditional(same, amount, e.Literal(0, type=ty.NUMBER, span=span), type=ty.NUMBER, span=span)
    return amount


def _field(scope: Scope, node: t.Node) -> m.FieldOf:
    target = scope.check(node)
    if isinstance(target, m.PlaceOf):
        moved = node.span.text if target.part else target.piece.span.text
        raise scope.error(node.span, "A piece changes its place with `move`.", f"Write it like `move {moved} to …`.")
    if not isinstance(target, m.FieldOf):
        raise scope.error(node.span, f"Only a state or a piece's field can change, and {quoted(node.span)} is neither.")
    return target


def _state(scope: Scope, name: t.Name, indexes: Sequence[t.Node]) -> e.StateRef:
    kind = scope.kind_of(name.text)
    if name.text in scope.locals:
        message = f"Only state can change, and here `{name.text}` is a local name."
        raise scope.error(name.span, message, "For a new value, use `let` with a new name.")
    if kind is None and name.text in ("round", "active") and scope.context.sequence.exists:
        raise scope.error(name.span, f"`{name.text}` follows the lines of `play:`, so no rule can set it.")
    if kind is None and (error := references.bare_field(scope, name)):
        raise error
    if kind is None:
        states = [other for other, kind in scope.context.kinds.items() if kind == "state"]
        raise scope.context.errors.misspelt(name, f"There is no state called `{name.text}`.", states)
    if kind != "state":
        message = f"Only state can change, and `{name.text}` is {references.a_kind(kind)}."
        raise scope.error(name.span, message, "Declare a `state` that starts with its value, and change that.")
    end = name.span.source.text.index("]", indexes[-1].span.end) + 1 if indexes else name.span.end
    return references.state_element(scope, name, indexes, replace(name.span, end=end))


def _procedure(scope: Scope, name: t.Name) -> d.Procedure:
    kinds = scope.context.kinds
    if name.text not in kinds:
        procedures = [other for other, kind in kinds.items() if kind == "procedure"]
        raise scope.context.errors.misspelt(name, f"There is no procedure called `{name.text}`.", procedures)
    if kinds[name.text] != "procedure":
        message = f"`do` runs a procedure, but `{name.text}` is {references.a_kind(kinds[name.text])}."
        raise scope.error(name.span, message, "Put the statements that are shared in a `procedure`.")
    return scope.use(d.Procedure, name.text, name.span)
