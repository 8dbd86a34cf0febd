"""The statements of generated tabletop scenarios, and their sequences of play."""

from tests.generators.tabletop_values import Values, all_of, name_of, operation, value_of
from tests.tabletop.reference_tree import Form


class Statements(Values):
    def __init__(self, random):
        super().__init__(random)
        self.phases, self.steps, self.moments = [], [], ["game"]

    def block(self, scope, most=2, line=None):
        lines = []
        for _ in range(self.random.randint(1, most)):
            if self.chance(0.22):
                named, scope = self.naming(scope)
                lines += named
            lines.append(line(scope) if line else self.statement(scope))
        return lines

    def inner(self, scope, line=None):
        return self.block(scope.but(depth=scope.depth - 1), line=line)

    def statement(self, scope):
        return self.one_of(
            *[lambda: self.assignment(scope)] * 3,
            *[lambda: self.movement(scope)] * 4,
            *[lambda: scope.depth > 0 and self.compound(scope)] * 2,
            lambda: self.call(scope),
            lambda: self.chance(0.3) and self.deployment(scope),
            lambda: not scope.is_setup and scope.owner != "play" and self.chance(0.05) and Form("end"),
        )

    def assignment(self, scope):
        troop = self.piece("Troop", scope)
        if troop and self.chance(0.4):
            if self.chance(0.3):
                return Form("set", name_of("marked"), "=", troop)
            return Form("set", Form("field", troop, "hurt"), "=", self.test(scope))
        if self.chance(0.15):
            return Form("set", name_of("flag"), "=", self.test(scope))
        if self.chance(0.2):
            return Form("set", Form("element", "score", self.player(scope, 0)), "+=", value_of(1))
        # Doubling first makes the order of two of these matter.
        target = self.pick(name_of("tally"), Form("element", "score", self.player(scope, 0)))
        total = operation(operation(target, "*", 2), "+", self.number(scope))
        return Form("set", target, "=", operation(total, "mod", 5))

    def movement(self, scope):
        if "apc" in scope.movable and "apc" in self.families and self.chance(0.15):
            apc, covers = name_of("apc"), self.families["apc"].covers
            if self.chance(0.2):
                return Form("remove", apc)
            if covers and self.chance(0.4):
                part = Form("move", Form("part", apc, self.pick(*covers)), [self.pick(*scope.of("tile"))])
                return Form("if", Form("not", Form("in", apc, name_of("removed"))), [part], [])
            return Form("move", apc, [self.pick(*scope.of("tile")) for _ in covers] or [self.spot(scope)])
        kind = self.kind(scope.movable)
        if not kind:
            return None
        what = self.piece(kind, scope)
        if kind == "Troop" and self.chance(0.03):
            what = name_of("marked")
        elif not what or self.chance(0.3):
            what = self.group(kind, scope)
            if self.chance(0.5) and not what[2]:
                what = Form("some", value_of(self.pick(1, 1, 2)), what)
        return Form("remove", what) if self.chance(0.2) else Form("move", what, [self.place(kind, scope.still)])

    def compound(self, scope, line=None):
        if self.chance(0.5):
            otherwise = self.inner(scope, line) if self.chance(0.3) else []
            return Form("if", self.test(scope), self.inner(scope, line), otherwise)
        if self.chance(0.2):
            test = Form("and", operation(name_of("fuel"), ">", 0), self.test(scope))
            return Form("while", test, [Form("set", name_of("fuel"), "-=", value_of(1)), *self.inner(scope, line)])
        name, (among, sort) = self.fresh(), self.among(scope)
        if scope.of("order"):
            among, sort = self.pick(*scope.of("order")), "Player"
        return Form("for", name, among, self.block(scope.plus(name, sort).but(depth=scope.depth - 2), 1, line))

    def call(self, scope):
        if not scope.procedures:
            return None
        procedure, sorts = self.pick(*scope.procedures)
        arguments = [self.player(scope) if sort == "Player" else self.piece(sort, scope) for sort in sorts]
        return Form("do", procedure, arguments) if all(arguments) else None

    def chooser(self, scope):
        return self.pick(*[self.player(scope.still)] * 4, "random", "random", "anyone", None)

    def naming(self, scope):
        """Lines that give a value a name, and the scope after them."""
        name = self.fresh()
        if self.chance(0.45):
            value, sort = self.risky(scope) if self.chance(0.6) else (self.number(scope), "number")
            return [Form("let", name, value)], scope.plus(name, sort)
        among, sort = self.among(scope)
        by = "host" if not scope.is_setup and self.chance(0.1) else self.chooser(scope)
        targets, after = [(name, among)], scope.plus(name, sort)
        if sort in self.families and self.chance(0.6):
            requires = [self.about(name_of(name), sort, after.still)] if self.chance(0.3) else []
            is_there = operation(name_of(name), "!=", value_of(None))
            use = Form("if", is_there, [self.statement(after.but(depth=0))], [])
            return [Form("choose", targets, by, True, requires), use], scope
        if self.chance(0.2):
            second, (among, sort) = self.fresh(), self.among(scope)
            targets, after = [*targets, (second, among)], after.plus(second, sort)
        return [Form("choose", targets, by, False, [self.test(after.still)] if self.chance(0.15) else [])], after

    def deployment(self, scope, kind=None):
        kind = kind or self.kind(("Troop", "Cargo"))
        family, tests, still = self.families[kind], [], scope.still
        if family.owner and self.chance(0.3):
            tests.append(("of", self.player(still, 0)))
        if family.start == "deck" or (not scope.is_setup and self.chance(0.5)):
            tests.append(("in", name_of("deck" if family.start == "deck" else "removed")))
        number = self.pick(None, None, "some", value_of(2), Form("dice", 1, 2))
        by = self.chooser(scope)
        if number != "some" and self.chance(0.4):
            orders = [Form("following", order) for order in scope.of("order")]
            first = self.pick(None, *[Form("from", self.player(still, 0))] * 2, *orders * 4)
            by = ("turns", first, self.pick(1, 1, 2) if first else 1)
        holder = "apc" in self.holders(kind) and name_of("apc")
        to = self.pick(None, None, self.spot(scope), self.tiles and Form("kind", "street"), holder) or None
        it, requires = name_of("it"), []
        if not to and self.chance(0.4):
            crowd = Form("count", all_of(kind, self.pick(("in", Form("place", it)), ("with", it))))
            requires.append(self.pick(operation(crowd, "<", 2), Form("not", Form("in", it, self.spot(scope)))))
        finally_ = [self.test(still)] if self.chance(0.08) else []
        return Form("deploy", number, all_of(kind, *tests), to, by, requires, finally_)

    # The sequence of play

    def sequence(self, scope):
        lines = self.block(scope, 1, self.line) if self.chance(0.3) or not self.has_rounds else []
        if not self.has_rounds and self.chance(0.7):
            return [*lines, *self.block(scope, 2, self.line)]
        self.moments.append("round")
        body = self.block(scope, 2, self.line)
        if not self.has_rounds:
            # Each round must wait for someone, or it might go on for ever.
            return [*lines, Form("rounds", None, [*body, self.phase(scope, is_plain=True)])]
        after = self.block(scope, 1, self.line) if self.chance(0.3) else []
        return [*lines, Form("rounds", self.pick(1, 2, 2, 3), body), *after]

    def line(self, scope):
        return self.one_of(
            *[lambda: not scope.has_active and scope.depth > 0 and self.turns(scope)] * 5,
            *[lambda: self.phase(scope)] * (5 if scope.has_active else 2),
            lambda: self.step(scope),
            lambda: self.statement(scope),
            lambda: scope.depth > 0 and self.chance(0.6) and self.compound(scope, self.line),
            lambda: self.chance(0.2) and Form("if", self.test(scope), [Form("end")], []),
        )

    def turns(self, scope):
        self.moments.append("turn")
        rolled = Form("by", Form("dice", 1, 3), self.pick("reroll", "reroll", "reroll", None))
        orders = [Form("following", order) for order in scope.of("order")]
        order = self.pick(None, rolled, *[Form("from", self.player(scope.still, 0))] * 2, *orders * 9)
        scope = scope.but(has_active=True)
        when = [Form("when", self.test(scope.still))] if self.chance(0.25) else []
        return Form("turns", order, when, self.inner(scope, self.line))

    def phase(self, scope, *, is_plain=False):
        manner = None if is_plain else self.pick(None, None, "once", "alternating")
        by = first = None
        if manner == "alternating":
            first = Form("from", self.player(scope.still, 0)) if self.chance(0.7) else None
        elif self.chance(0.15 if scope.has_active else 0.9 if manner else 0.6):
            by = self.player(scope.still, 0)
        self.phases.append((name := self.fresh("phase"), bool(scope.has_active or by or manner == "alternating")))
        self.moments.append(name)
        return Form("phase", name, by, manner, first)

    def step(self, scope):
        name = "victory_check" if not self.steps and self.chance(0.4) else self.fresh("step")
        self.steps.append(name)
        self.moments.append(name)
        return Form("step", name, self.inner(scope, self.line) if scope.depth > 0 and self.chance(0.5) else [])
