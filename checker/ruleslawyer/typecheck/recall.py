"""The names of a scenario that is already checked, for a question about it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ruleslawyer.core import declarations as d
from ruleslawyer.core import statements as s
from ruleslawyer.core.reads import walk
from ruleslawyer.core.scenario import Scenario
from ruleslawyer.core.types import EnumType, Type
from ruleslawyer.model import declarations as md
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import Catalogue, contains
from ruleslawyer.syntax import tree as t
from ruleslawyer.syntax.parse import parse_file
from ruleslawyer.typecheck.catalogue import catalogue
from ruleslawyer.typecheck.context import Context, SetupVariable
from ruleslawyer.typecheck.entries import Entry, declared_name
from ruleslawyer.typecheck.scope import Scope

_KINDS: dict[type, str] = {
    d.TypeDef: "type",
    d.BoardDef: "board",
    md.TabletopState: "state",
    md.TimedOutcome: "outcome",
    md.PhasedMove: "move",
    md.MomentRule: "rule",
    md.ActingSetup: "setup",
}


def recall_names(scope: Scope, scenario: Scenario) -> None:
    context = scope.context
    context.make_catalogue = partial(catalogue, scope, {})
    for written in scenario.written:
        # Whoever asks may have made a def of an `odds`, so that it can be used.
        declaration = scenario.by_name[written.name] if isinstance(written, d.Odds) else written
        name, shared = declaration.name, d.written_name(declaration.name)
        context.checked[name] = declaration
        context.kinds[name] = _KINDS.get(type(declaration), type(declaration).__name__.lower())
        if name != shared and not isinstance(declaration, md.Play | md.Places):
            context.kinds[shared] = context.kinds[name]
            _recall_variant(context, name, declaration)
        _recall(context, declaration)
    if context.known_catalogue:
        _recall_places(context, context.known_catalogue)


def _recall(context: Context, declaration: d.Declaration) -> None:
    match declaration:
        case d.TypeDef(type=EnumType() as enum):
            context.members.update(dict.fromkeys(enum.members, enum))
        case d.Reading():
            context.options[declaration.name] = declaration.type
        case d.Setup() | md.ActingSetup():
            _recall_variables(context, declaration, declaration.steps, ())
        case md.Pieces() | md.Places():
            context.known_catalogue, context.has_places = declaration.catalogue, True
        case md.Word(name):
            top = parse_file(declaration.span.source)
            lines = (*top, *(inner for line in top for inner in line.block))
            context.words.own[name] = next(line for line in lines if declared_name(line.head) == name)
        case md.Play():
            context.sequence.exists = True
            if any(isinstance(node, ms.Rounds) and node.count for node in walk(declaration)):
                context.sequence.has.update(("round", "numbered round"))


def _recall_variant(context: Context, name: str, owner: d.Declaration) -> None:
    variants = context.variants.setdefault(d.written_name(name), [])
    line = t.Line(t.Pass(span=owner.span), owner.span)
    variants.append((name, Entry(owner.name, line, None, options=owner.options)))
    own = tuple(entry.options for _, entry in variants if entry.options)
    variants[:] = [(key, entry if entry.options else replace(entry, unless=own)) for key, entry in variants]


def _recall_places(context: Context, places: Catalogue) -> None:
    context.places.update(dict.fromkeys(places.kinds, "pieces") | dict.fromkeys(places.hands, "pile"))
    for name, type_ in places.named.items():
        kind = "area" if contains(places.areas, type_) else "pile" if contains(places.piles, type_) else "piece"
        context.places.update(dict.fromkeys((name, d.written_name(name)), kind))


def _recall_variables(
    context: Context, setup: d.Setup | md.ActingSetup, steps: Sequence[s.Line], loops: tuple[Type, ...]
) -> None:
    def recall(name: str, shape: tuple[Type, ...], type_: Type, if_possible: bool) -> None:
        context.kinds[name] = context.kinds[d.written_name(name)] = "setup variable"
        context.variables[name] = SetupVariable(setup.name, loops + shape, type_, if_possible, bool(setup.when))
        if name != d.written_name(name):
            _recall_variant(context, name, setup)

    for step in steps:
        match step:
            case s.Record(variable):
                recall(variable.name, (), variable.type, False)
            case s.Choose(targets):
                for target in targets:
                    recall(target.name, target.shape, target.type, step.if_possible)
            case s.SetupLoop(variable, body):
                _recall_variables(context, setup, body, (*loops, variable.type))
