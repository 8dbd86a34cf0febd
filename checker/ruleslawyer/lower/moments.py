"""The `before` and `after` rules of a moment, and procedures, which are moments too."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ruleslawyer.core import declarations as d
from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.lower import build as b
from ruleslawyer.lower import script
from ruleslawyer.lower.program import call
from ruleslawyer.lower.statements import Statements
from ruleslawyer.model.catalogue import is_place, overlap
from ruleslawyer.model.declarations import Moment, MomentRule
from ruleslawyer.model.statements import Spend
from ruleslawyer.sources import Span


def rules_on(self: Statements, word: str, moment: Moment, arguments: Sequence[e.Expr]) -> list[MomentRule]:
    return [
        rule
        for rule in (self.program.written.all(MomentRule) if self.mode == "play" else ())
        if (rule.word, rule.moment) == (word, moment)
        and all(overlap(p.type, x.type) for p, x in zip(rule.parameters, arguments, strict=False) if is_place(x.type))
    ]


def moment_rules(self: Statements, word: str, moment: Moment, arguments: Sequence[e.Expr], span: Span) -> list[s.Line]:
    """The arguments must be locals or constants."""
    rules = rules_on(self, word, moment, arguments)
    runs = [_run(self.inside(rule), rule, arguments) for rule in rules]
    if len(rules) < 2 or self.effects.commute([lines for _, lines in runs]):
        return [line for _, lines in runs for line in lines]
    waiting = [e.Variable("waiting", ty.BOOL, span) for _ in rules]
    ways = tuple(
        script.Way((), (b.local(flag),), [b.let(flag, b.truth(False, span)), *lines], rule.name)
        for flag, rule, (_, lines) in zip(waiting, rules, runs, strict=True)
    )
    every_order = script.Unordered(b.any_of(map(b.local, waiting), span), ways, span=span)
    start = [b.let(flag, b.truth(True, span)) for flag in waiting]
    return b.branch(b.any_of((applies for applies, _ in runs), span), [*start, every_order])


def around(
    self: Statements, moment: Moment, arguments: Sequence[e.Expr], lines: list[s.Line], span: Span
) -> list[s.Line]:
    before, after = (moment_rules(self, word, moment, arguments, span) for word in ("before", "after"))
    return [*before, *lines, *after]


def doing(self: Statements, declaration: d.Move | d.Procedure | MomentRule) -> list[s.Line]:
    """All that a move or a procedure does, once its arguments are bound."""
    inner = self.inside(declaration)
    when = () if isinstance(declaration, d.Procedure) else declaration.when
    spending = inner.block([line.taking for line in when if isinstance(line, Spend)])
    arguments = [b.local(self.lower(parameter)) for parameter in declaration.parameters]
    moment = Moment("doing", d.written_name(declaration.name))
    return [*spending, *around(inner, moment, arguments, inner.block(declaration.body), declaration.span)]


def _run(self: Statements, rule: MomentRule, arguments: Sequence[e.Expr]) -> tuple[e.Expr, list[s.Line]]:
    """Whether it applies, and what runs it if it does."""
    span, lower = rule.span, self.lower
    parameters = lower(rule.parameters)
    tests = b.all_of((lower(line.test) for line in rule.when), span)
    function = self.program.define(rule.name, parameters, tests) if rule.when else None

    def applies(*values: e.Expr) -> e.Expr:
        return call(function, *values) if function else tests

    lines = b.branch(
        applies(*map(b.local, parameters)), [script.Section(rule.name, doing(self, rule), "rule", span=span)]
    )
    if rule.moment.has_arguments:
        pairs = list(zip(parameters, arguments, strict=False))
        fits = b.all_of((lower.is_of_type(value, parameter.type) for parameter, value in pairs), span)
        values = [x if isinstance(p.type, ty.OptionalType) else b.present(x) for p, x in pairs]
        binding = [b.let(parameter, value) for parameter, value in zip(parameters, values, strict=True)]
        return b.all_of([fits, applies(*values)], span), b.branch(fits, [*binding, *lines])
    for position in reversed(range(len(parameters))):
        lines = _ranging(self, parameters, position, applies, lines, span)
    if script.pauses(lines) and parameters:
        # The order of its pieces is the rule's own doubt.
        lines = [script.Section(rule.name, lines, span=span)]
    return b.over("any", [parameter.type for parameter in parameters], applies, span), lines


def _ranging(
    self: Statements,
    parameters: Sequence[e.Variable],
    position: int,
    applies: Callable[..., e.Expr],
    lines: list[s.Line],
    span: Span,
) -> list[s.Line]:
    """On a moment that has no arguments, a rule's own go through the values for which it applies."""
    variable, earlier = parameters[position], [b.local(each) for each in parameters[:position]]
    if not self.program.catalogue.are_pieces(variable.type) or isinstance(variable.type, ty.OptionalType):
        return self.over_type(variable, lines, span)

    def test(piece: e.Expr) -> e.Expr:
        later = [each.type for each in parameters[position + 1 :]]
        return b.over("any", later, lambda *rest: applies(*earlier, piece, *rest), span)

    return self.each(variable, test, lines, span, any_order=True)


def do(self: Statements, line: s.Do) -> list[s.Line]:
    """A procedure that can pause is written out where it is run. Nothing runs itself, so its locals can be shared."""
    procedure, key = self.program.written.get(d.Procedure, line.procedure), (line.procedure, self.mode)
    parameters, arguments = self.lower(procedure.parameters), self.lower(line.arguments)
    if key not in self.procedures:
        body = doing(self, procedure)
        pauses = script.pauses(body)
        self.procedures[key] = (
            body if pauses else self.program.procedure(procedure.name, parameters, body, procedure.span)
        )
    known = self.procedures[key]
    if isinstance(known, str):
        return [replace(line, procedure=known, arguments=arguments)]
    lines: list[s.Line] = []
    values = []
    for argument in arguments:
        noting, value = self.kept(argument)
        lines += noting
        values.append(value)
    if values:
        # Running a procedure that does nothing holds the arguments to their types.
        lines.append(
            s.Do(self.program.procedure(procedure.name, parameters, [], line.span), tuple(values), span=line.span)
        )
    lines += [b.let(parameter, value) for parameter, value in zip(parameters, values, strict=True)]
    return [*lines, script.Section(procedure.name, known, span=procedure.span)]
