"""Small, well-typed games that between them use every construct of play. Most have a few hundred states at most.

Each has the param `size`, the reading `way`, the board `yard`, and claims about play. About half are careful, and
rarely meet a fault; the others meet faults of every kind.
"""

from random import Random

from hypothesis import strategies as st

BOARDS = (
    '    map:\n        "#v"\n        "#."\n    legend "v" as vent',
    "    link a, b, c, a\n    mark b as vent",
    "    link a, b\n    link c, d\n    mark d as vent",
)
HUGE = 2**70


def games():
    """The text of a scenario."""
    return st.integers(0, 2**32).map(game)


def game(seed):
    return _Writer(Random(seed)).scenario()


class _Writer:
    def __init__(self, random):
        self.random = random
        self.is_careful = random.random() < 0.5
        self.names = 0
        self.players = self.pick("red, blue", "1..2", "1..3")
        self.locals = []
        self.may_roll = False
        self.state = {}
        self.chosen = {}
        self.functions = []
        self.procedures = []
        self.vias = []

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def within(self, bindings, write, *, may_roll=None):
        before = self.locals, self.may_roll
        self.locals = [*self.locals, *bindings]
        self.may_roll = self.may_roll if may_roll is None else may_roll
        text = write()
        self.locals, self.may_roll = before
        return text

    # Expressions. A sort is "number", "bool", "Colour", "Player" or "tile".

    def value(self, sort, depth=2):
        if depth <= 0 or self.chance(0.2):
            return self.leaf(sort)
        if self.chance(0.1):
            parts = self.value("bool", depth - 1), self.value(sort, depth - 1), self.value(sort, depth - 1)
            return "(if {} then {} else {})".format(*parts)
        callable_ = [f for f in self.functions if f[1] == sort and (self.may_roll or not f[3])]
        if callable_ and self.chance(0.25):
            name, _, types, _, column = self.pick(*callable_)
            return name + self.arguments(types, depth - 1) + column
        if sort in ("number", "bool"):
            return (self.number if sort == "number" else self.truth)(depth - 1)
        return self.leaf(sort)

    def arguments(self, types, depth):
        return f"({', '.join(self.fitting(type_, depth) for type_ in types)})" if types else ""

    def fitting(self, type_, depth, *, surely=False):
        """A value for a place of that type, which may not fit unless the game is careful."""
        if type_.endswith(" or none"):
            return "none" if self.chance(0.3) else self.fitting(type_.removesuffix(" or none"), depth)
        if sort_of(type_) != "number":
            return self.value(type_, depth)
        low, high = type_.split("..")
        number = self.value("number", depth)
        if not (self.is_careful or surely) and self.chance(0.3):
            return number
        return self.pick(
            f"max({low}, min({high}, floor({number})))", f"({low} + ceil({number}) mod ({high} - {low} + 1))"
        )

    def leaf(self, sort):
        named = [(name, [], type_) for name, type_ in self.locals] * 2
        named += [(name, *rest) for name, rest in (*self.state.items(), *self.state.items(), *self.chosen.items())]
        named = [each for each in named if sort_of(each[2]) == sort]
        if sort == "number" and self.may_roll and self.chance(0.35):
            return self.pick("d2", "d3", "d3", "2d2", "highest(1, 2d3)", "lowest(2, 3d2)", "(d66 mod 3)")
        if named and (sort == "tile" or self.chance(0.75)):
            name, indexes, type_ = self.pick(*named)
            text = self.element(name, indexes)
            if type_.endswith(" or none") and (self.is_careful or self.chance(0.6)):
                return f"(if {text} == none then {self.constant(sort)} else {text})"
            return text
        return self.constant(sort)

    def element(self, name, indexes):
        def index(type_):
            bound = [local for local, its_type in self.locals if its_type == type_]
            return self.pick(*bound) if bound and self.chance(0.7) else self.fitting(type_, 0)

        state, self.state = self.state, {n: rest for n, rest in self.state.items() if not rest[0]}
        chosen, self.chosen = self.chosen, {n: rest for n, rest in self.chosen.items() if not rest[0]}
        text = f"{name}[{', '.join(map(index, indexes))}]" if indexes else name
        self.state, self.chosen = state, chosen
        return text

    def constant(self, sort):
        if sort == "Player":
            return self.pick("red", "blue") if "red" in self.players else self.pick("1", "2")
        if sort == "tile":
            return f"{self.pick('min', 'max')}({(name := self.fresh())} for {name} in tile)"
        options = {
            "number": ("0", "1", "1", "2", "3", "(-1)", "size", "limit"),
            "bool": ("true", "false", "(way == strict)"),
            "Colour": ("green", "amber", "black"),
        }
        return self.pick(*options[sort])

    def number(self, depth):
        def n():
            return self.value("number", depth)

        def divisor():
            return self.pick("2", "3", "(-2)") if self.is_careful or self.chance(0.5) else n()

        forms = [
            *[lambda: f"({n()} {self.pick('+', '+', '-', '*')} {n()})"] * 4,
            lambda: f"({n()} {self.pick('/', 'mod')} {divisor()})",
            lambda: f"{self.pick('floor', 'ceil')}({n()} {self.pick('/ 2', '* 0.5', '/ 3')})",
            lambda: f"{self.pick('min', 'max')}({n()}, {n()})",
            lambda: self.pick("abs({})", "(-{})", f"({{}} * {HUGE} mod 7)", f"({{}} * {2**31} * {2**31} mod 5)").format(
                n()
            ),
            lambda: self.generator(self.pick("sum", "sum", "min", "max"), "number", depth),
            lambda: self.generator("count", "bool", depth),
            lambda: self.within([], lambda: self.pick(f"average({n()})", f"chance(d3 > {n()})"), may_roll=True),
            lambda: self.pick(f"exits({self.value('tile', depth)})", f"longest_path{self.via('({})')}"),
        ]
        if not self.is_careful:
            forms.append(lambda: f"steps({self.value('tile', depth)}, {self.value('tile', depth)}{self.via(', {}')})")
        if self.may_roll:
            sides = "1..3" if self.is_careful else "0..3"
            forms.append(lambda: f"dice({self.fitting('0..2', 0, surely=True)}, {self.fitting(sides, 0, surely=True)})")
        return self.pick(*forms)()

    def via(self, form):
        return form.format(self.pick(*self.vias)) if self.vias and self.chance(0.7) else ""

    def truth(self, depth):
        def of(sort):
            return self.value(sort, depth)

        def order():
            return self.pick("==", "!=", "<", "<=", ">", ">=")

        def alike():
            sort = self.pick("Colour", "Player", "tile", "bool")
            return f"({of(sort)} {self.pick('==', '!=') if sort == 'bool' else order()} {of(sort)})"

        def optional():
            names = [(name, *rest) for name, rest in self.state.items() if rest[1].endswith(" or none")]
            if not names:
                return alike()
            name, indexes, type_ = self.pick(*names)
            return f"({self.element(name, indexes)} {self.pick('==', '!=')} {self.fitting(type_, 0)})"

        def tiles():
            name = self.pick("adjacent", "connected", "longest_ends")
            return f"{name}({of('tile')}, {of('tile')}{'' if name == 'adjacent' else self.via(', {}')})"

        return self.pick(
            *[lambda: f"({of('number')} {order()} {of('number')})"] * 5,
            *[lambda: f"({of('bool')} {self.pick('and', 'or', 'implies')} {of('bool')})"] * 2,
            lambda: f"({of('number')} {self.pick('<', '<=')} {of('number')} <= {of('number')})",
            lambda: f"(not {of('bool')})",
            lambda: f"({of('number')} {self.pick('in', 'not in')} {self.leaf('number')}..{of('number')})",
            lambda: self.pick(f"({of('Colour')} in (green, {of('Colour')}))", f"({of('number')} in (0, 2..3))"),
            lambda: self.generator(self.pick("all", "any"), "bool", depth),
            lambda: self.pick(tiles(), f"(kind({of('tile')}) == vent)"),
            alike,
            optional,
        )()

    def loop_type(self):
        if self.chance(0.25):
            end = self.within([], lambda: self.fitting("0..2", 0, surely=True), may_roll=False)
            return f"1..{end}{'' if self.is_careful else self.pick('', '', ' * size / 2')}"
        return self.pick("Player", "Colour", "1..2", "bool", "tile")

    def generator(self, name, sort, depth):
        can_be_empty = not (self.is_careful and name in ("min", "max"))
        bindings, clauses = [], ""
        for _ in range(self.pick(1, 1, 1, 2)):
            type_ = self.within(bindings, self.loop_type) if can_be_empty else "1..2"
            bindings.append((self.fresh(), type_))
            clauses += f" for {bindings[-1][0]} in {type_}"
            if can_be_empty and self.chance(0.3):
                clauses += " if " + self.within(bindings, lambda: self.value("bool", 1), may_roll=False)
        rolls = self.may_roll and len(bindings) == 1
        return f"{name}({self.within(bindings, lambda: self.value(sort, depth), may_roll=rolls)}{clauses})"

    # Statements, as lists of lines.

    def block(self, depth):
        before, lines = self.locals, []
        for _ in range(self.pick(1, 1, 2, 3)):
            lines += self.statement(depth)
        self.locals = before
        return ["    " + line for line in lines]

    def let(self):
        name, sort = self.fresh(), self.pick("number", "number", "bool")
        line = f"let {name} = {self.value(sort, 1)}"
        if self.may_roll and self.chance(0.4):
            sort = "number"
            test = f"{name} {'!=' if self.is_careful else self.pick('!=', '>')} "
            line = f"let {name} = d3 until {test}" + self.within([], lambda: self.value(sort, 1), may_roll=False)
        self.locals = [*self.locals, (name, sort)]
        return line

    def statement(self, depth):
        kind = self.pick(*["assign"] * 6, "if", "if", "for", "let", "let", "do", "pass") if depth else "assign"
        if kind == "if":
            lines = [f"if {self.value('bool')}:", *self.block(depth - 1)]
            if self.chance(0.2):
                lines += [f"elif {self.value('bool', 1)}:", *self.block(depth - 1)]
            return lines + (["else:", *self.block(depth - 1)] if self.chance(0.4) else [])
        if kind == "for":
            binding = self.fresh(), self.loop_type()
            return ["for {} in {}:".format(*binding), *self.within([binding], lambda: self.block(depth - 1))]
        if kind == "let":
            return [self.let(), *self.statement(depth - 1)]
        if kind == "do" and self.procedures:
            name, types = self.pick(*self.procedures)
            return [f"do {name}{self.arguments(types, 1)}"]
        if kind == "pass":
            return ["pass"]
        name, (indexes, type_) = self.pick(*self.state.items())
        if sort_of(type_) == "number" and not self.is_careful and self.chance(0.4):
            return [f"{self.element(name, indexes)} {self.pick('+=', '-=')} {self.value('number', 1)}"]
        return [f"{self.element(name, indexes)} = {self.fitting(type_, 2)}"]

    # Declarations.

    def parameters(self, most=2):
        types = ("Player", "Player", "1..2", "0..2", "bool", "Colour", "tile", "1..2 or none")
        bindings = [(self.fresh(), self.pick(*types)) for _ in range(self.pick(0, 0, 1, 1, most))]
        return bindings, f"({', '.join(f'{name}: {type_}' for name, type_ in bindings)})" if bindings else ""

    def table(self, name):
        rolls, has_columns = self.chance(0.5), self.chance(0.3)
        keys = ["..1", "2", self.pick("3..", "otherwise")]
        if not self.is_careful:
            keys = [self.pick("..1", "1"), self.pick("2", "1..2", "2, 4"), self.pick("3..", "4+", "otherwise")]
        subject = f" on {self.pick('d3', 'd2 + n') if rolls else 'n'}"
        if not rolls and self.chance(0.4):
            subject, keys = "", ["n < 1", self.pick("n == 1", "n == 1" if self.is_careful else "n <= 1"), "n > 1"]
        lines = [f"table {name}(n: 0..3){subject}{' gives gain, shade' if has_columns else ''}:"]
        for key in keys:
            result = self.pick("0", "1", "2", "n", "1/2", "d2" if rolls else "size")
            lines.append(f"    {key} -> {result}{', ' + self.constant('Colour') if has_columns else ''}")
        self.functions.append((name, "number", ["0..3"], rolls, ".gain" if has_columns else ""))
        self.functions += [(name, "Colour", ["0..3"], rolls, ".shade")] * has_columns
        return lines

    def function(self, name):
        (bindings, header), sort, rolls = self.parameters(), self.pick("number", "bool"), self.chance(0.3)

        def body():
            lines = []
            if bindings and not self.is_careful and self.chance(0.2):
                lines.append("    given " + self.within([], lambda: self.value("bool", 1), may_roll=False))
            lines += ["    " + self.let() for _ in range(self.pick(0, 0, 1))]
            return [*lines, f"    return {self.value(sort)}"]

        lines = [f"def {name}{header}:", *self.within(bindings, body, may_roll=rolls)]
        self.functions.append((name, sort, [type_ for _, type_ in bindings], rolls, ""))
        return lines

    def way(self, name):
        line = f"def {name}(t: tile) = " + self.within([("t", "tile")], lambda: self.value("bool", 1))
        self.vias.append(name)
        return [line.replace(" = ", f" = {self.pick('kind(t) != vent or', 'exits(t) > 1 or', 'true and')} ", 1)]

    def setup(self):
        lines = ["setup opening:"]
        optional = " or none" if self.chance(0.2) else ""
        lines += ["    when size == 1"] if optional else []
        for name, type_, step in self.random.sample(
            [
                ("luck", "1..2", ["let luck = d2"]),
                ("base", "tile", ["choose base: tile by anyone", "require exits(base) > 0"]),
                ("spare", "0..1 or none", ["choose spare: 0..1 at random if possible", "require spare >= size"]),
                (
                    "ready",
                    "bool",
                    ["for i in 1..2:", "    choose ready[i]: bool by anyone", "    require i == 1 or ready[i]"],
                ),
            ],
            self.pick(1, 1, 2),
        ):
            lines += ["    " + line for line in step]
            self.chosen[name] = (["1..2"] if name == "ready" else [], type_ if "none" in type_ else type_ + optional)
        return lines

    def variables(self):
        types = ("0..3", "0..2", "-1..2", "0..size", "bool", "bool", "Colour", "Player", "tile")
        types += ("1..2 or none", "Player or none", "bool or none", f"{HUGE}..{HUGE + 1}")
        shapes = [([], "0..3"), ([], self.pick(*types)), ([], self.pick(*types))][: self.pick(2, 3, 3)]
        if self.chance(0.7):
            indexes = self.pick(["Player"], ["1..2"], ["tile"], ["bool", "1..2"], ["Colour"])
            shapes.append((indexes, self.pick("bool", "0..1", "0..2" if indexes == ["1..2"] else "bool")))
        lines = []
        for number, (indexes, type_) in enumerate(shapes):
            bindings = [(self.fresh(), index) for index in indexes]
            header = f"[{', '.join(f'{name}: {index}' for name, index in bindings)}]" if indexes else ""
            was_careful, self.is_careful = self.is_careful, self.is_careful or self.chance(0.95)
            first = self.within(bindings, lambda type_=type_: self.fitting(type_, 0)) if number else "0"
            self.is_careful = was_careful
            lines.append(f"state s{number}{header}: {type_} = {first}")
        self.state = {f"s{number}": shape for number, shape in enumerate(shapes)}
        return lines

    def conditions(self, count):
        return [f"    when {self.value('bool')}" for _ in range(count)]

    def move(self, name):
        kind = self.pick("action", "action", "action", "event", "rule", "rule")
        bindings, header = self.parameters()

        def write():
            by = f" by {self.pick(*[self.value('Player', 1)] * 5, 'anyone')}" if kind == "action" else ""
            lines = [f"{kind} {name}{header}{by}:", *self.conditions(self.pick(0, 1, 1))]
            if kind == "rule" or self.chance(0.2):
                step = self.pick(0, 1, 1, 2, 2, 2)
                lines += [f"    when s0 {'==' if kind == 'rule' else '<='} {step}", "    s0 += 1"]
            return lines + self.within([], lambda: self.block(2), may_roll=True)

        return self.within(bindings, write)

    def nudge(self, name):
        """A plain move that sets one variable, so that the other rules meet many states."""
        target, (indexes, type_) = self.pick(*list(self.state.items())[1:])
        places = [f"i{number}" for number in range(len(indexes))]
        header = ", ".join(f"{place}: {index}" for place, index in zip([*places, "v"], [*indexes, type_], strict=True))
        element = f"{target}[{', '.join(places)}]" if places else target
        by = self.pick(*[self.constant("Player")] * 3, "anyone", "")
        lines = [f"action {name}({header}) by {by}:" if by else f"event {name}({header}):", f"    {element} = v"]
        clock = self.pick("s0 + 1", "s0 + 1", "s0 + d2 - 1", "s0 + d3 - 1", "s0")
        return [*lines, f"    s0 = min(3, {clock})"]

    def procedure(self, name):
        bindings, header = self.parameters()
        lines = [f"procedure {name}{header}:", *self.within(bindings, lambda: self.block(1), may_roll=True)]
        self.procedures.append((name, [type_ for _, type_ in bindings]))
        return lines

    def outcome(self, name):
        bindings, header = self.parameters(1)

        def write():
            first = self.pick("    at end", "    when s0 == 3", "    when s0 == 3", "    when s0 == 3")
            result = self.pick(*[f"win {self.value('Player', 1)}"] * 3, "draw", "draw" if "end" in first else "end")
            return [f"outcome {name}{header}:", first, *self.conditions(self.pick(0, 1, 1)), f"    {result}"]

        return self.within(bindings, write)

    def claim(self, name):
        bindings, header = self.parameters(1)
        test = self.within(bindings, lambda: f"s0 {self.pick('< 3 or', '> 0 and')} {self.value('bool')}")
        return [f"{self.pick('always', 'never', 'possible')} {name}{header}: {test}"]

    def scenario(self):
        def several(write, name, *counts):
            return [line for number in range(self.pick(*counts)) for line in write(f"{name}{number}")]

        lines = [
            'scenario "A generated game"',
            f"players {self.players}",
            "type Colour = green | amber | black",
            "type Kind = floor_tile | vent",
            "param size: 1..2",
            "const limit = size + 1",
            'reading way:\n    strict: "One way."\n    loose: "Another."',
            f"board yard:\n{self.pick(*BOARDS)}",
            *several(self.table, "t", 0, 1, 2),
            *several(self.function, "pure", 0, 1),
            *(self.setup() if self.chance(0.4) else []),
            *several(self.way, "fixed", 0, 1),
            *self.variables(),
            *several(self.way, "open", 0, 0, 1),
            *several(self.function, "f", 0, 1, 2),
            *several(self.procedure, "p", 0, 1),
            *several(self.move, "m", 2, 3, 4),
            *several(self.nudge, "n", 1, 2, 3),
            *several(self.outcome, "o", 0, 1, 2, 2),
            *several(self.claim, "c", 1, 2),
        ]
        return "\n".join(lines) + "\n"


def sort_of(type_):
    type_ = type_.removesuffix(" or none")
    return "number" if ".." in type_ else type_
