"""What a name stands for: a local name first, then a declaration or a member, then a built-in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import types as ty
from ruleslawyer.english import counted
from ruleslawyer.findings import Label
from ruleslawyer.model import expressions as m
from ruleslawyer.model.declarations import Zone
from ruleslawyer.sources import Span
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.errors import rewritten
from ruleslawyer.typecheck.context import Failed
from ruleslawyer.typecheck.entries import Entry
from ruleslawyer.typecheck.fitting import optional
from ruleslawyer.typecheck.scope import Scope

VALUE_KINDS = ("const", "param", "reading", "state", "setup variable", "def", "table", "area", "pile", "piece")
_SYNONYMS = {"yes": "true", "no": "false", "null": "none", "nil": "none", "nobody": "none"}
_DECLARE = "Declare it with `const`, `state` or `type`. If it is text, put it in quotes."
_DECLARE_PLACE = "Declare it with `areas`, `piles`, `pieces`, `const`, `state` or `type`."
_ADVICE = {
    "draw": "For a drawn game, write `draw` on a line of its own.",
    **dict.fromkeys(("anybody", "any", "either", "both", "everyone"), "For any player, write `by anyone`."),
    **dict.fromkeys(("default", "other", "_"), "The row that takes all the rest is `otherwise`."),
    **dict.fromkeys(("centre", "center", "middle"), "On a `field`, the point in the middle is `centre`."),
    "player": "To speak of each player in turn, add an argument, as in `outcome won(player: Player):`.",
}


def is_value(scope: Scope, name: str) -> bool:
    is_member = name in scope.context.members and not scope.sealed
    return name in scope.locals or is_member or scope.kind_of(name) in VALUE_KINDS


def is_callable(scope: Scope, name: str) -> bool:
    return name not in scope.locals and scope.kind_of(name) in ("def", "table")


def a_kind(kind: str) -> str:
    """A kind of declaration, with its article."""
    noun = {"assume": "assumption", "odds": "figure of odds", "pieces": "kind of piece"}.get(kind, kind)
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def reference(scope: Scope, name: t.Name, indexes: Sequence[t.Node], span: Span) -> e.Expr:
    """A name for which `is_value` holds, with what follows it in square brackets."""
    context, text = scope.context, name.text
    if text in context.doubled and text not in scope.locals:
        raise Failed
    kind = None if text in scope.locals or text in context.members else scope.kind_of(text)
    if kind in ("area", "pile", "piece"):
        return place(scope, name, indexes, span)
    if kind == "state":
        scope.read(text, span)
        return state_element(scope, name, indexes, span)
    if kind == "setup variable":
        return _setup_variable(scope, name, indexes, span)
    if indexes:
        mend = rewritten(span, f"{text}({_joined(indexes)})") if kind in ("def", "table") else ""
        raise scope.error(span, f"`{text}` takes nothing in square brackets.", mend)
    if text in scope.locals:
        if (variable := scope.locals[text]) is None:
            raise Failed
        return e.Local(variable, type=variable.type, span=span)
    match kind:
        case None:
            enum = context.members[text]
            return e.Literal(enum.members.index(text), type=enum, span=span)
        case "const":
            return e.ConstRef(text, type=scope.use(d.Const, text, span).value.type, span=span)
        case "reading":
            return e.SettingRef(text, type=context.options[text], span=span)
        case "param":
            type_ = scope.use(d.Param, text, span).type
            if ty.is_continuous(type_):
                context.continuous[text] = text
                scope.read(text, span)
            return e.SettingRef(text, type=type_, span=span)
    return call(scope, name, (), span)


def place(scope: Scope, name: t.Name, indexes: Sequence[t.Node], span: Span) -> e.Expr:
    catalogue = scope.context.catalogue(span)
    if name.text in catalogue.hands:
        if not indexes:
            message = f"Each player has a `{name.text}`, so say whose this is."
            raise scope.error(span, message, f"Write it like `{name.text}[p]`, with a player in the brackets.")
        (player,) = _indexes(scope, name, [scope.players(span)], indexes, span)
        return m.PileOf(name.text, player, type=catalogue.hands[name.text], span=span, rolls=player.rolls)
    _indexes(scope, name, (), indexes, span)
    if name.text not in catalogue.named:
        raise Failed
    return e.Literal(catalogue.named[name.text].runs[0].first, type=catalogue.named[name.text], span=span)


def option_of(scope: Scope, entry: Entry) -> e.Expr | None:
    """When a declaration counts, if not always."""
    return scope.condition(entry.condition, "An option") if entry.condition else None


def variants_of(scope: Scope, name: t.Name) -> list[tuple[t.Name, t.Node | None]]:
    """Where several options declare the name: each of its own names that can be meant here, and when it is."""
    every = [] if scope.sealed or scope.is_local(name.text) else scope.context.variants.get(name.text, [])
    options = scope.entry.options if scope.entry else ()
    for key, entry in every:
        if entry.options and entry.options == options[: len(entry.options)]:
            return [(replace(name, text=key), None)]
    return [(replace(name, text=key), entry.condition) for key, entry in every]


def undeclared(name: t.Name, type_: ty.Type) -> e.Expr:
    message = f"`{name.text}` is used while none of the options that declare it holds."
    return e.Fail("invalid-value", message, type=type_, span=name.span)


def state_element(scope: Scope, name: t.Name, indexes: Sequence[t.Node], span: Span) -> e.StateRef:
    state = scope.context.get(d.State, name.text, span)
    checked = _indexes(scope, name, [index.type for index in state.indexes], indexes, span)
    return e.StateRef(name.text, checked, type=state.type, span=span, rolls=any(index.rolls for index in checked))


def _setup_variable(scope: Scope, name: t.Name, indexes: Sequence[t.Node], span: Span) -> e.Expr:
    scope.read(name.text, span)
    if name.text not in scope.context.variables:
        raise _too_early(scope, name)
    if (variable := scope.context.variables[name.text]) is None:
        raise Failed
    checked = _indexes(scope, name, variable.indexes, indexes, span)
    skipped = variable.skippable and scope.setup != variable.setup
    missing = skipped or (variable.if_possible and name.text not in scope.choosing)
    type_ = optional(variable.type) if missing else variable.type
    return e.SetupRef(variable.setup, name.text, checked, type=type_, span=span, rolls=any(i.rolls for i in checked))


def _too_early(scope: Scope, name: t.Name) -> Failed:
    message, mend = f"`{name.text}` is not set yet at this step", "Setups run from top to bottom: set it earlier."
    _, *between = scope.context.under_way.items()
    if not between:
        return scope.error(name.span, f"{message}.", mend)
    through, place = between[0]
    return scope.error(
        place, f"{message}, but `{through}` reads it.", mend, related=Label(name.span, "it is read here")
    )


def _indexes(
    scope: Scope, name: t.Name, types: Sequence[ty.Type], nodes: Sequence[t.Node], span: Span
) -> tuple[e.Expr, ...]:
    if len(types) != len(nodes):
        wanted = counted(len(types), "index", "indexes") if types else "nothing"
        raise scope.error(
            span, f"`{name.text}` takes {wanted} in square brackets, but has {len(nodes) or 'none'} here."
        )
    role = f"An index of `{name.text}`"
    return tuple([scope.expect(node, type_, role) for node, type_ in zip(nodes, types, strict=True)])


def call(scope: Scope, name: t.Name, nodes: Sequence[t.Node], span: Span) -> e.Call:
    """A use of a def or a table."""
    callee: d.Def | d.Table
    if scope.context.kinds[name.text] == "def":
        callee = scope.use(d.Def, name.text, span)
    else:
        callee = scope.use(d.Table, name.text, span)
    if callee.rolls:
        scope.roll(span, name.text)
    checked = arguments(scope, callee, nodes, span)
    type_ = callee.result.type if isinstance(callee, d.Def) else callee.type
    return e.Call(name.text, checked, type=type_, span=span, rolls=callee.rolls or any(a.rolls for a in checked))


def arguments(
    scope: Scope, callee: d.Def | d.Table | d.Procedure | Zone, nodes: Sequence[t.Node], span: Span
) -> tuple[e.Expr, ...]:
    wanted = callee.parameters
    if len(nodes) != len(wanted):
        takes = counted(len(wanted), "argument") if wanted else "no arguments"
        form = f"{callee.name}({', '.join(parameter.name for parameter in wanted)})" if wanted else callee.name
        raise scope.error(
            span,
            f"`{callee.name}` takes {takes}, but has {len(nodes) or 'none'} here.",
            f"Use it as `{form}`.",
            related=Label(callee.span, "it is declared here"),
        )
    pairs = zip(nodes, wanted, strict=True)
    return tuple([scope.expect(node, p.type, f"The `{p.name}` of `{callee.name}`") for node, p in pairs])


def via(scope: Scope, node: t.Node) -> str | None:
    """The name of a def that says where a way may lead. A loose word may have been given none."""
    if isinstance(node, t.Name) and node.text in scope.functions:
        name = scope.functions[node.text]
        return name and via(replace(scope, sealed=False, locals={}, functions={}), replace(node, text=name))
    if isinstance(node, t.Name) and (variants := variants_of(scope, node)):
        if len(variants) > 1:
            mend = f"Add a def such as `def passable(t: tile) = {node.text}(t)`, and name that here."
            raise scope.error(node.span, f"Several options declare `{node.text}`, so it cannot be named alone.", mend)
        node = variants[0][0]
    message = "This must be the name of a def over one tile that gives true or false."
    mend = "Declare one such as `def open(t: tile) = kind(t) != wall`, and write only its name here."
    if isinstance(node, t.Name) and not is_value(scope, node.text):
        raise unknown(scope, node)
    if not isinstance(node, t.Name) or node.text in scope.locals or scope.context.kinds.get(node.text) != "def":
        raise scope.error(node.span, message, mend)
    test = scope.use(d.Def, node.text, node.span)
    if [parameter.type for parameter in test.parameters] != [ty.TILE] or test.result.type != ty.BOOL:
        raise scope.error(node.span, message, mend)
    if test.rolls:
        raise scope.error(node.span, f"Where a way may lead cannot depend on dice, and `{node.text}` rolls.")
    return node.text


def unknown(scope: Scope, name: t.Name, also: Sequence[str] = ()) -> Failed:
    """Why a name cannot stand for a value. `also` are further words that it might have been meant for."""
    context, text = scope.context, name.text
    if text in context.doubled:
        return Failed()
    if text in scope.unseen:
        message = f"Only constants and params can stand here, not `{text}`."
        return scope.error(name.span, message)
    if context.kinds.get(text) == "zone":
        return scope.error(name.span, f"`{text}` is a zone, so it has no value.", f"Ask it like `x in {text}`.")
    if text in ("active", "round") and text not in context.kinds:
        mend = "Add `play:` with lines such as `for 6 rounds:` and `each player:`, or declare a `state` of this name."
        return scope.error(name.span, f"Nothing is called `{text}`, since there is no `play:`.", mend)
    if text == "it" and context.has_places:
        return scope.error(name.span, "`it` stands for a piece only after `where`, in a zone, or under `deploy`.")
    if text in context.kinds:
        mend = f"Run it on a line of its own: `do {text}`." if context.kinds[text] == "procedure" else ""
        return scope.error(name.span, f"`{text}` is {a_kind(context.kinds[text])}, so it has no value.", mend)
    for reading, options in context.options.items():
        if text in options.members:
            message = f"`{text}` is an option of the reading `{reading}`, and can only be compared with it."
            return scope.error(name.span, message, f"Use `{reading} == {text}`.")
    if text.lower() in _SYNONYMS:
        meant = _SYNONYMS[text.lower()]
        return scope.error(
            name.span, f"Nothing is called `{text}`. Did you mean `{meant}`?", rewritten(name.span, meant)
        )
    if re.fullmatch("[A-Z][0-9]{1,2}", text) and "board" in context.kinds.values():
        mend = "Give the tile a kind of its own and test `kind(t)`, or `choose` it in a setup."
        return scope.error(name.span, f"Nothing is called `{text}`, and rules cannot name a tile.", mend)
    if error := bare_field(scope, name):
        return error
    values = [other for other, kind in context.kinds.items() if kind in (*VALUE_KINDS, "pieces")]
    known = [*scope.locals, *context.members, *values, *context.places, *also, "true", "false", "none"]
    advice = _ADVICE.get(text, _DECLARE_PLACE if context.has_places else _DECLARE)
    return scope.context.errors.misspelt(name, f"Nothing is called `{text}`.", known, advice)


def bare_field(scope: Scope, name: t.Name) -> Failed | None:
    """The error for a field that is named without its piece, if a piece in reach has it."""
    catalogue = scope.context.known_catalogue
    for holder, piece in reversed(list(scope.locals.items())):
        if catalogue and piece and any(name.text in family.fields for family in catalogue.families_in(piece.type)):
            message = f"`{name.text}` is a field, so say of which piece."
            return scope.error(name.span, message, rewritten(name.span, f"{holder}.{name.text}"))
    return None


def _joined(nodes: Sequence[t.Node]) -> str:
    return ", ".join(node.span.text for node in nodes)


def not_callable(scope: Scope, node: t.Call) -> Failed:
    text = node.name.text
    if scope.context.kinds.get(text) in ("state", "setup variable") and text not in scope.locals:
        mend = rewritten(node.span, f"{text}[{_joined(node.arguments)}]")
        return scope.error(node.span, f"`{text}` takes its indexes in square brackets.", mend)
    return scope.error(node.span, f"`{text}` is not a def or a table, so it takes no arguments.")
