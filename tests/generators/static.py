"""Small, well-typed scenarios without play: tables, defs, claims, setups, a board, a param and a reading.

`finite` ones can be listed whole. `geometric` ones have points and real numbers.
"""

from contextlib import contextmanager
from random import Random

from hypothesis import strategies as st

BOARDS = (
    '    map:\n        "#v"\n        "##"\n    legend "v" as vent',
    "    link a, b, c, d, e\n    link b, d\n    mark c as vent",
    "    link a, b\n    link c, d\n    mark d as vent",
)
FINITE_TYPES = {
    "0..2": "number",
    "1..3": "number",
    "-1..2": "number",
    "bool": "truth",
    "Kind": "kind",
    "tile": "tile",
    "0..2 or none": "maybe",
}
DICE = ("d2", "d3", "2d2", "highest(1, 2d3)", "lowest(2, 3d2)", "(d66 mod 10)")


def finite_scenarios():
    return st.integers(0, 2**32).map(finite)


def geometric_scenarios():
    return st.integers(0, 2**32).map(geometric)


def finite(seed):
    return _Writer(Random(seed)).scenario()


def geometric(seed):
    return _Surveyor(Random(seed)).scenario()


class _Picker:
    def __init__(self, random):
        self.random = random
        self.names = 0

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    def fresh(self, stem="v"):
        self.names += 1
        return f"{stem}{self.names}"

    def one_of(self, *makers):
        return self.pick(*makers)()


class _Writer(_Picker):
    def __init__(self, random):
        super().__init__(random)
        self.is_careful = self.chance(0.5)
        self.visible = [("size", "number")]
        self.arrays = []
        self.functions = []
        self.vias = []
        self.may_roll = False

    @contextmanager
    def knowing(self, names=(), may_roll=None):
        before = self.visible, self.may_roll
        self.visible, self.may_roll = [*self.visible, *names], self.may_roll if may_roll is None else may_roll
        yield
        self.visible, self.may_roll = before

    def risky(self, *makers):
        return () if self.is_careful else makers

    def value(self, sort, depth):
        named = [name for name, other in self.visible if other == sort]
        if named and self.chance(0.75 if depth <= 0 else 0.15):
            return self.pick(*named[-3:])
        arrays = [name for name, other in self.arrays if other == sort]
        if arrays and self.chance(0.3):
            index = self.pick("1", "2") if self.is_careful or depth <= 0 else self.value("number", 0)
            return f"{self.pick(*arrays)}[{index}]"
        functions = [f for f in self.functions if f[1] == sort and (self.may_roll or not f[3])]
        if functions and depth > 0 and self.chance(0.25):
            name, _, types, _, column = self.pick(*functions)
            arguments = ", ".join(self.argument(type_, depth - 1) for type_ in types)
            return f"{name}({arguments}){column}" if types else name + column
        if depth > 0 and self.chance(0.1):
            then, otherwise = self.value(sort, depth - 1), self.value(sort, depth - 1)
            return f"(if {self.value('truth', depth - 1)} then {then} else {otherwise})"
        return getattr(self, sort)(depth - 1)

    def argument(self, type_, depth):
        value = self.value(FINITE_TYPES[type_], depth)
        return f"max(1, min(2, floor({value})))" if FINITE_TYPES[type_] == "number" and self.chance(0.7) else value

    def number(self, depth):
        if depth < 0:
            return self.pick(*DICE) if self.may_roll and self.chance(0.4) else self.pick("0", "1", "2", "3", "0.5")

        def part():
            return self.value("number", depth)

        return self.one_of(
            lambda: f"({part()} {self.pick('+', '-', '*')} {part()})",
            lambda: f"({part()} {self.pick('+', '-')} {part()})",
            lambda: f"({part()} {self.pick('/', 'mod')} {self.pick('2', '3', '-2', '1.5')})",
            lambda: f"{self.pick('min', 'max')}({part()}, {part()})",
            lambda: f"{self.pick('abs', 'floor', 'ceil', '-')}({part()})",
            lambda: self.generator(*self.pick(("count", "truth"), ("sum", "number")), depth),
            lambda: f"exits({self.value('tile', depth)})",
            lambda: f"longest_path{self.via('(', ')')}",
            lambda: self.expectation(depth),
            *self.risky(
                lambda: f"({part()} {self.pick('/', 'mod')} {part()})",
                lambda: self.generator(self.pick("min", "max"), "number", depth),
                lambda: f"steps({self.ends()})",
                lambda: f"({self.value('maybe', depth)} + 1)",
                lambda: f"dice({self.value('number', -1)} mod 3, {self.pick('2', 'size')})" if self.may_roll else "1",
            ),
        )

    def expectation(self, depth):
        with self.knowing(may_roll=True):
            if self.chance(0.5):
                return f"chance({self.pick(*DICE)} > {self.value('number', depth)})"
            return f"average({self.value('number', depth)})"

    def truth(self, depth):
        def number():
            return self.value("number", depth)

        def order():
            return self.pick("<", "<=", ">", ">=", "==", "!=")

        if depth < 0:
            return self.one_of(lambda: f"({number()} {order()} {number()})", lambda: "(way == first)")
        sort = self.pick("tile", "kind", "maybe", "truth", "text")
        return self.one_of(
            lambda: f"({number()} {order()} {number()})",
            lambda: f"({number()} {order()} {number()})",
            lambda: f"({number()} {order()} {number()} {order()} {number()})",
            lambda: f"({number()} {self.pick('in', 'not in')} ({number()}..{number()}, {number()}))",
            lambda: f"({self.value('maybe', depth)} in (1.., {self.pick('none', '0')}))",
            lambda: f"({self.value(sort, depth)} {self.pick('==', '!=')} {self.value(sort, depth)})",
            lambda: f"({self.value('truth', depth)} {self.pick('and', 'or', 'implies')} {self.value('truth', depth)})",
            lambda: f"(not {self.value('truth', depth)})",
            lambda: self.generator(self.pick("all", "any"), "truth", depth),
            lambda: f"adjacent({self.value('tile', 0)}, {self.value('tile', 0)})",
            lambda: f"{self.pick('connected', 'longest_ends')}({self.ends()})",
        )

    def kind(self, depth):
        return self.pick("corridor", "vent", f"kind({self.value('tile', depth)})")

    def tile(self, _):
        return self.pick("min(t for t in tile)", "max(t for t in tile)")

    def maybe(self, depth):
        return f"(if {self.value('truth', depth)} then none else {self.pick('0', '1', '2')})"

    def text(self, depth):
        return f'(if {self.value("truth", depth)} then "Flee" else {self.pick(*map(_quoted, ("Hold", "Flee")))})'

    def ends(self):
        return f"{self.value('tile', 0)}, {self.value('tile', 0)}{self.via()}"

    def via(self, before=", ", after=""):
        return f"{before}{self.pick(*self.vias)}{after}" if self.vias and self.chance(0.6) else ""

    def generator(self, name, sort, depth):
        variable, type_ = self.fresh(), self.pick(*FINITE_TYPES)
        with self.knowing(may_roll=False):
            written = f"1..min(3, {self.whole()})" if type_ == "1..3" else type_
        with self.knowing([(variable, FINITE_TYPES[type_])]):
            with self.knowing(may_roll=False):
                condition = f" if {self.value('truth', 0)}" if self.chance(0.3) else ""
            return f"{name}({self.value(sort, depth)} for {variable} in {written}{condition})"

    def whole(self):
        return f"floor({self.value('number', 0)})"

    def heading(self, keyword, name):
        types = [self.pick(*FINITE_TYPES) for _ in range(self.pick(0, 1, 1, 2))]
        names = [self.fresh() for _ in types]
        brackets = f"({', '.join(map(': '.join, zip(names, types, strict=True)))})" if types else ""
        return f"{keyword} {name}{brackets}", types, [(n, FINITE_TYPES[t]) for n, t in zip(names, types, strict=True)]

    def given(self):
        with self.knowing(may_roll=False):
            return [f"    given {self.value('truth', 1)}"] if not self.is_careful and self.chance(0.3) else []

    def let(self, indent):
        name = self.fresh()
        line = f"{indent}let {name} = {self.pick('d2', 'd3') + ' + ' if self.may_roll else ''}{self.value('number', 0)}"
        self.visible = [*self.visible, (name, "number")]
        if self.may_roll and self.chance(0.4):
            with self.knowing(may_roll=False):
                line += f" until {name} {self.pick('!=', '>=')} {self.value('number', 0)}"
        return line

    def function(self):
        name, sort, rolls = self.fresh("f"), self.pick("number", "truth", "maybe"), self.chance(0.4)
        heading, types, names = self.heading("def", name)
        with self.knowing(names, rolls):
            lines = [f"{heading}:", *self.given(), *(self.let("    ") for _ in range(self.pick(0, 1)))]
            lines.append(f"    return {self.value(sort, 2)}")
        self.functions.append((name, sort, types, rolls, ""))
        return lines

    def table(self):
        name, sort, rolls = self.fresh("t"), self.pick("number", "number", "text", "maybe"), self.chance(0.5)
        heading, types, names = self.heading("table", name)
        has_subject, has_columns = self.chance(0.7), self.chance(0.25)
        with self.knowing(names, rolls):
            subject = f" on {self.value('number', 1)}" if has_subject else ""
            lines = [f"{heading}{subject}{' gives one, two' if has_columns else ''}:", *self.given()]
            for row in range(rows := self.pick(2, 3)):
                with self.knowing(may_roll=False):
                    key = self.value("truth", 0)
                    if has_subject:
                        key = self.pick("..1", "2", "1..2", "2..", "0, 3", f"({self.value('number', 0)})")
                    if row == rows - 1 and (self.is_careful or self.chance(0.3)):
                        key = "otherwise"
                second = f", {self.value('truth', -1)}" if has_columns else ""
                lines.append(f"    {key} -> {self.value(sort, 0)}{second}")
        self.functions.append((name, sort, types, rolls, ".one" if has_columns else ""))
        return lines

    def way_test(self):
        name = self.fresh("open")
        tiles = [other for other, sort in self.visible if sort == "tile"]
        with self.knowing([("here", "tile")]):
            test = f"here != {tiles[-1]}" if tiles and self.chance(0.7) else self.value("truth", 1)
        self.vias.append(name)
        return [f"def {name}(here: tile) = {test}"]

    def choice(self, indent, loop=None):
        name, type_ = self.fresh("c"), self.pick(*FINITE_TYPES)
        is_array = not loop and type_ != "tile" and self.chance(0.2)
        sort, index = FINITE_TYPES[type_], f"[{loop}]" if loop else "[1..2]" if is_array else ""
        written = f"0..max(0, min(2, {self.whole()}))" if type_ == "0..2" and self.chance(0.4) else type_
        player = f" by (if {self.value('truth', 0)} then red else blue)"
        may_fail = sort != "maybe" and self.chance(0.25)
        by = self.pick("", " by red", " by anyone", " at random", player) + " if possible" * may_fail
        lines = [f"{indent}choose {name}{index}: {written}{by}"]
        with self.knowing([(name + ("[1]" if is_array else index), sort)]):
            for _ in range(self.pick(0, 1, 1, 2)):
                own = self.visible[-1][0]
                about = (
                    f"{own} {self.pick('!=', '==', '>' if sort in ('number', 'tile') else '!=')} {self.value(sort, 1)}"
                )
                lines.append(f"{indent}require {about if self.chance(0.6) else self.value('truth', 2)}")
        if loop and self.chance(0.6):
            lines.append(f"{indent}require all({name}[{loop}] != {name}[j] for j in 1..{loop} - 1)")
        if index:
            self.arrays.append((name, sort))
        else:
            self.visible = [*self.visible, (name, "maybe" if may_fail and sort == "number" else sort)]
        return lines

    def setup(self):
        lines = [f"setup {self.fresh('s')}:"]
        if self.chance(0.25):
            lines.append(f"    when {self.value('truth', 0)}")
        for _ in range(self.pick(1, 2)):
            if self.chance(0.25):
                self.may_roll = self.chance(0.7)
                lines.append(self.let("    "))
                self.may_roll = False
            elif self.chance(0.3):
                loop = self.fresh("i")
                lines.append(f"    for {loop} in 1..{self.pick('2', f'min(2, {self.whole()})')}:")
                with self.knowing([(loop, "number")]):
                    if self.chance(0.3):
                        self.may_roll = True
                        lines.append(self.let("        "))
                        self.may_roll = False
                    lines += self.choice("        ", loop)
            else:
                lines += self.choice("    ")
        return lines

    def claim(self):
        heading, _, names = self.heading(self.pick("always", "never", "possible"), self.fresh("claim"))
        with self.knowing(names):
            return [f"{heading}: {self.value('truth', 2)}"]

    def scenario(self):
        lines = [
            "players red, blue",
            "type Kind = corridor | vent",
            "param size: 1..3",
            'reading way:\n    first: "One."\n    second: "Two."',
            f"board yard:\n{self.pick(*BOARDS)}",
        ]
        if self.chance(0.2):
            lines.append(f"assume usual: size != {self.pick(1, 2, 3)}")
        if self.chance(0.4):
            lines.append(f"const k = {self.value('number', 1)}")
            self.visible.append(("k", "number"))
        for part in (self.way_test, self.function, self.table, self.table, self.setup, self.way_test, self.setup):
            lines += part() if self.chance(0.7) else []
        return "\n".join([*lines, *self.function(), *self.claim(), *self.claim(), ""])


def _quoted(word):
    return f'"{word}"'


class _Surveyor(_Picker):
    """Tables are small and lengths whole, so that a coarse grid of samples often meets the cases that there are."""

    def __init__(self, random):
        super().__init__(random)
        self.points = []

    def length(self):
        return self.pick("1", "2", "3", "4", "5", "6", "2.5", "gap")

    def place(self):
        return self.pick(*self.points, *self.points, "point(0, 0)", "point(3, 2)", "point(side, 4)")

    def condition(self, point, depth=1):
        order = self.pick("<", "<=", ">", ">=", ">=")
        plain = (
            lambda: f"distance({point}, {self.place()}) {order} {self.length()}",
            lambda: f"distance({point}, {self.place()}) {order} {self.length()}",
            lambda: self.apart(point),
            lambda: f"distance({point}, {self.place()}) {self.pick('in 2..3', 'in 1..gap', '== 5')}",
            lambda: f"distance({point}, {self.place()}) {order} distance({self.place()}, {self.place()})",
            lambda: f"edge_distance({point}) {order} {self.pick('1', '2', 'gap / 2')}",
            lambda: f"{point}.x {order} {self.place()}.y + {self.pick('0', '1')}",
            lambda: f"{point} {self.pick('==', '!=')} {self.place()}",
        )
        nested = (
            lambda: f"({self.condition(point, 0)}) {self.pick('or', 'implies')} ({self.condition(point, 0)})",
            lambda: (
                f"(if {self.condition(point, 0)} then 1 else 0) + (if {self.condition(point, 0)} then 1 else 0) == 1"
            ),
        )
        return self.one_of(*plain, *(nested if depth else ()))

    def apart(self, point):
        order, length = self.pick(">", ">="), self.length()
        return " and ".join(f"distance({point}, {other}) {order} {length}" for other in self.points) or "true"

    def scenario(self):
        lines = [
            "players red, blue",
            self.pick("const side = 6", "const side = 4", "param side: real 4..8"),
            self.pick("const gap = 3", "param gap: real 1..5"),
            "field side by 4",
            "setup markers:",
        ]
        for _ in range(self.pick(1, 2, 2, 3)):
            point = self.fresh("p")
            lines.append(f"    choose {point}: point by red")
            lines += [f"    require {self.condition(point)}" for _ in range(self.pick(1, 1, 2))]
            self.points.append(point)
        point = self.points[-1]
        return "\n".join([*lines, f"possible claim: {self.condition(point)}", ""])
