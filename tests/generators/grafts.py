"""Grafts the forms that only lowering makes onto a generated game, wherever a number is worked out."""

from dataclasses import fields, is_dataclass, replace
from random import Random

from ruleslawyer.core import expressions as e
from ruleslawyer.core import statements as s
from ruleslawyer.core import types as ty
from ruleslawyer.core.declarations import Move, Procedure
from ruleslawyer.core.reads import reads, walk


def grafted(scenario, seed):
    graft = _Graft(scenario, Random(seed))
    declarations = (graft.within(each) if isinstance(each, Move) else each for each in scenario.declarations)
    return replace(scenario, declarations=tuple(declarations))


class _Graft:
    def __init__(self, scenario, random):
        self.scenario, self.random = scenario, random

    def within(self, node):
        if isinstance(node, tuple):
            return tuple(map(self.within, node))
        if not is_dataclass(node) or not isinstance(node, e.Expr | e.Clause | s.Line | Move):
            return node
        parts = {field.name: self.within(getattr(node, field.name)) for field in fields(node)}
        node = replace(node, **parts)
        if isinstance(node, s.Do) and not self.rolls(node):
            meets = self.make(e.Meets, node.procedure, node.arguments, "invalid-value", type=ty.BOOL)
            return s.If(meets, (), (node,), span=node.span)
        if isinstance(node, e.Arithmetic) and self.random.random() < 0.3:
            return self.random.choice((self.bound, self.ranked, self.ranked))(node)
        return node

    def rolls(self, do):
        called = [self.scenario.get(Procedure, name) for name in reads(self.scenario, do).all(Procedure)]
        return any(getattr(node, "rolls", False) for node in walk([do, called]))

    def make(self, form, *parts, type=ty.NUMBER):
        rolls = any(getattr(node, "rolls", False) for node in walk(parts))
        return form(*parts, type=type, span=self.scenario.span, rolls=rolls)

    def number(self, value):
        return self.make(e.Literal, value)

    def bound(self, node):
        variable = e.Variable("kept", ty.NUMBER, node.span)
        return self.make(e.Bind, variable, node.right, replace(node, right=self.make(e.Local, variable)))

    def ranked(self, node):
        pick, make, number = self.random.choice, self.make, self.number
        variable = e.Variable("each", ty.RangeType(number(1), number(3)), node.span)
        own = make(e.Local, variable)
        key = make(e.Arithmetic, "mod", make(e.Arithmetic, pick("+*"), node.left, own), number(pick((2, 3, 4))))
        test = make(e.Compare, (pick(("!=", ">")),), (own, node.right), type=ty.BOOL)
        clause = e.Clause(variable, None if test.rolls else pick((None, test)))
        name, keys = pick(("most", "least", "ranking")), pick(((key,), (key, own)))
        type_ = ty.OrderType(ty.NUMBER) if name == "ranking" else ty.NUMBER
        failure = make(e.Fail, "tie", "{} is level.", (node.right,), type=type_)
        ties = pick((None, failure, failure if name == "ranking" else node.right))
        rank = make(e.Rank, name, keys, clause, ties, type=type_)
        if name != "ranking":
            return rank
        return pick((make(e.Builtin, "length", (rank,)), make(e.Builtin, "nth", (rank, number(pick((0, 1)))))))
