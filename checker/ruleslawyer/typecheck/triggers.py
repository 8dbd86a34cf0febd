"""Whether `before` and `after` rules fit what they follow, and that none can set itself off."""

from collections.abc import Iterator, Mapping, Sequence

from ruleslawyer.core import declarations as d
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.reads import walk
from ruleslawyer.english import counted, listed
from ruleslawyer.model import statements as ms
from ruleslawyer.model.catalogue import is_place, overlap
from ruleslawyer.model.declarations import END_PHASE, MomentRule
from ruleslawyer.typecheck.context import Context
from ruleslawyer.typecheck.fitting import describe, join


def check_triggers(context: Context) -> None:
    rules = [rule for rule in context.checked.values() if isinstance(rule, MomentRule) and rule.moment.has_arguments]
    for rule in rules:
        context.errors.subject = d.written_name(rule.name)
        for given in _arguments(rule, context):
            _check_fit(rule, given, context)
        if (through := _way_back(rule, rules, context.checked)) is not None:
            route = f", through {listed(f'`{d.written_name(name)}`' for name in through)}" if through else ""
            mend = "Narrow the kind of piece that it is about, or do the rest in the same rule with a `for`."
            context.errors.add(rule.span, f"`{d.written_name(rule.name)}` can set itself off{route}.", mend)


def _arguments(rule: MomentRule, context: Context) -> Iterator[Sequence[ty.Type]]:
    if rule.moment.kind != "doing":
        catalogue = context.catalogue(rule.span)
        yield [catalogue.pieces, catalogue.places_of(catalogue.pieces)][: 1 + (rule.moment.kind == "move")]
    if rule.moment.name == END_PHASE and END_PHASE not in context.checked:
        yield []
    for name, other in context.checked.items():
        if d.written_name(name) == rule.moment.name and isinstance(other, d.Move | d.Procedure | MomentRule):
            yield [parameter.type for parameter in other.parameters]


def _check_fit(rule: MomentRule, given: Sequence[ty.Type], context: Context) -> None:
    what = f"`{rule.moment.name or rule.moment.kind}`"
    if len(rule.parameters) > len(given):
        has = counted(len(given), "argument") if given else "no arguments"
        context.errors.add(rule.parameters[len(given)].span, f"{what} has {has}, so this one would have no value.")
    for parameter, type_ in zip(rule.parameters, given, strict=False):
        if not (overlap(parameter.type, type_) if is_place(type_) else join(parameter.type, type_)):
            message = f"`{parameter.name}` is {describe(parameter.type)}, but in its position {what} has"
            context.errors.add(parameter.span, f"{message} {describe(type_)}.")


def _way_back(rule: MomentRule, rules: list[MomentRule], declared: Mapping[str, d.Declaration]) -> list[str] | None:
    routes: list[tuple[d.Declaration, list[str]]] = [(rule, [])]
    seen: set[str] = set()
    for doing, route in routes:
        for other in _set_off_by(doing, rules, declared):
            if other is rule:
                return route
            if other.name not in seen:
                seen.add(other.name)
                routes.append((other, [*route, other.name]))
    return None


def _set_off_by(
    doing: d.Declaration, rules: list[MomentRule], declared: Mapping[str, d.Declaration]
) -> Iterator[d.Declaration]:
    yield from (rule for rule in rules if rule.moment.name == d.written_name(doing.name))
    for node in walk(doing):
        if isinstance(node, s.Do) and node.procedure in declared:
            yield declared[node.procedure]
        elif isinstance(node, ms.Relocate | ms.Remove):
            kind, types = ("remove", []) if isinstance(node, ms.Remove) else ("move", [node.places[0].type])
            for rule in rules:
                pairs = zip(rule.parameters, (ms.kind_of(node.things), *types), strict=False)
                if rule.moment.kind == kind and all(overlap(parameter.type, type_) for parameter, type_ in pairs):
                    yield rule
