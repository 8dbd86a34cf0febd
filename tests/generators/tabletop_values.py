"""The expressions and groups of generated tabletop scenarios."""

from dataclasses import dataclass, replace

from tests.tabletop.reference_tree import Form

KINDS = ("Troop", "Cargo", "Card")


@dataclass(frozen=True)
class Scope:
    """What may be written here. `names` are the locals, each with its sort: a kind of piece, or a type."""

    owner: str
    names: tuple = ()
    has_active: bool = False
    may_roll: bool = False
    is_setup: bool = False
    movable: tuple = ("apc", *KINDS)
    procedures: tuple = ()
    depth: int = 2

    def but(self, **changes):
        return replace(self, **changes)

    def plus(self, name, sort):
        return self.but(names=(*self.names, (name, sort)))

    def of(self, sort):
        return [name_of(name) for name, its_sort in self.names if its_sort == sort]

    @property
    def still(self):
        return self.but(may_roll=False)


def name_of(name):
    return Form("name", name)


def value_of(value):
    return Form("value", value)


def operation(left, sign, right):
    return Form("operator", sign, left, value_of(right) if isinstance(right, int) else right)


def all_of(kind, *tests):
    return Form("group", kind, False, [Form("test", word, False, operand) for word, operand in tests])


class Values:
    """`families` are the pieces by name. Only `risky` values can meet a fault."""

    def __init__(self, random):
        self.random, self.count = random, 0
        self.players, self.areas, self.tiles = ("red", "blue"), (), {}
        self.families, self.settings, self.has_play, self.has_rounds = {}, {}, False, False
        self.defs, self.conditions = [], []

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    def one_of(self, *makers):
        """The first of these, taken in any order, that gives something."""
        makers = list(makers)
        self.random.shuffle(makers)
        return next((made for maker in makers if maker and (made := maker())), None)

    def fresh(self, stem="v"):
        self.count += 1
        return f"{stem}{self.count}"

    def kind(self, among=KINDS):
        kinds = [kind for kind in among if kind in self.families and kind != "apc"]
        return self.pick(*kinds) if kinds else None

    def holders(self, kind):
        return [name for name, family in self.families.items() if kind in dict(family.holds)]

    def uses(self, scope, word, *meanings):
        self.settings.setdefault(f"{scope.owner}.{word}", self.pick(*meanings))

    # Pieces and places

    def piece(self, kind, scope):
        if kind == "apc":
            return name_of("apc") if "apc" in self.families else None
        named = [name_of(sort) for sort, number in self.families[kind].sorts.items() if number is None]
        return self.pick(*scope.of(kind) * 3, *named) if scope.of(kind) or named else None

    def any_piece(self, scope):
        return self.one_of(*(lambda kind=kind: self.piece(kind, scope) for kind in self.families))

    def spot(self, scope):
        return self.pick(*scope.of("Area"), *scope.of("tile"), *map(name_of, self.areas))

    def pile(self, scope):
        return self.pick(name_of("deck"), name_of("aside"), Form("element", "hand", self.player(scope, 0)))

    def place(self, kind, scope):
        """Somewhere that this kind of piece can be."""
        holder = self.holders(kind) and self.piece(self.pick(*self.holders(kind)), scope)
        if holder and self.chance(0.6):
            return holder
        if self.chance(0.2):
            return self.pile(scope)
        if self.chance(0.3) and kind != "apc":
            beside = self.piece(self.pick(*["Troop"] * (kind != "Card"), "apc"), scope)
            if beside and (kind == "Troop" or not self.holders("Troop") or kind in dict(self.families["apc"].holds)):
                is_long = beside[1] == "apc" and self.families["apc"].covers
                return Form("part", beside, "rear") if is_long and self.chance(0.5) else Form("place", beside)
        return self.spot(scope)

    def container(self, kind, scope):
        """What may follow `in`."""
        kinds = [*(holder for holder in self.holders(kind) if holder != "apc"), *["canal"] * bool(self.tiles)]
        if kinds and self.chance(0.2):
            return Form("kind", self.pick(*kinds))
        return name_of("removed") if self.chance(0.05) else self.place(kind, scope)

    def group(self, kind, scope, depth=1, of_any_sort=False):
        family, scope, tests = self.families[kind], scope.still, []
        if family.owner and self.chance(0.5):
            tests.append(Form("test", "of", self.chance(0.3), self.player(scope, 0)))
        if self.chance(0.7 if family.start == "deck" else 0.3):
            place = name_of("deck") if family.start == "deck" and self.chance(0.6) else self.container(kind, scope)
            tests.append(Form("test", "in", self.chance(0.2), place))
        if self.chance(0.15):
            tests.append(Form("test", "with", self.chance(0.2), self.any_piece(scope) or self.spot(scope)))
        self.random.shuffle(tests)
        if depth and self.chance(0.15):
            inner = scope.but(names=tuple(pair for pair in scope.names if pair[0] != "it")).plus("it", kind)
            tests.append(Form("test", "where", False, self.about(name_of("it"), kind, inner)))
        sorts = [sort for sort, number in family.sorts.items() if number]
        sort = self.pick(kind, kind, *sorts)
        return Form("group", kind if of_any_sort else sort, self.chance(0.12), tests)

    def among(self, scope):
        """What a name can range over, and its sort."""
        if self.chance(0.7):
            kind = self.kind()
            return self.group(kind, scope), kind
        sort = self.pick("Player", "bool", "number", *["Area"] * 2 * bool(self.areas), *["tile"] * 2 * bool(self.tiles))
        return Form("range", 1, 2) if sort == "number" else Form("type", sort), sort

    # Values

    def player(self, scope, depth=1):
        known = [*scope.of("Player") * 3, *[name_of("active")] * 3 * scope.has_active, *map(name_of, self.players)]
        known += [Form("owner", troop) for troop in scope.of("Troop")]
        if depth and len(self.players) == 2 and self.chance(0.2):
            return Form("opponent", self.pick(*known))
        if depth and self.chance(0.1):
            return Form("either", self.test(scope, 0), self.pick(*known), self.pick(*known))
        return self.pick(*known)

    def counter(self, scope):
        """A state or a field that holds a number."""
        counters = [name_of("tally"), Form("element", "score", self.player(scope, 0))]
        return self.pick(*counters, *(Form("field", troop, "actions") for troop in scope.of("Troop")))

    def number(self, scope, depth=1):
        def total():
            name, kind = self.fresh(), self.kind()
            return Form("total", "sum", self.number(scope.still.plus(name, kind), 0), name, self.group(kind, scope, 0))

        def loose():
            if self.chance(0.5):
                self.uses(scope, "half", "up", "down")
                return Form("half", Form("count", self.group(self.kind(), scope, 0)))
            self.uses(scope, "size", "at_start", "now")
            return Form("size", all_of("Troop", *[("of", self.player(scope, 0))] * self.chance(0.5)))

        weighed = "Cargo" in self.families and self.families["Cargo"].fields and scope.of("Cargo")
        return self.one_of(
            lambda: value_of(self.pick(1, 2)),
            lambda: self.counter(scope),
            lambda: Form("count", self.group(self.kind(), scope, depth)),
            lambda: scope.of("number") and self.pick(*scope.of("number")),
            lambda: weighed and Form("field", self.pick(*weighed), "weight"),
            lambda: scope.may_roll and Form("dice", 1, self.pick(2, 3)),
            lambda: self.has_rounds and not scope.is_setup and self.chance(0.5) and name_of("round"),
            lambda: depth and self.chance(0.3) and total(),
            lambda: depth and not scope.is_setup and self.chance(0.2) and loose(),
        )

    def about(self, piece, kind, scope):
        """A condition on one piece."""
        other = self.piece(kind, scope)
        return self.one_of(
            lambda: Form("in", piece, self.container(kind, scope)),
            lambda: Form("with", piece, self.any_piece(scope) or self.spot(scope)),
            lambda: other and kind != "apc" and operation(piece, self.pick("==", "!="), other),
            lambda: kind == "Card" and operation(piece, self.pick("<", ">="), other or name_of("king")),
            lambda: kind == "Troop" and Form("field", piece, "hurt"),
            lambda: kind == "Troop" and operation(Form("owner", piece), "==", self.player(scope, 0)),
            lambda: kind == "Troop" and operation(Form("place", piece), "!=", self.spot(scope)),
            lambda: kind == "Troop" and self.defs and Form("call", self.pick(*self.defs), piece),
        )

    def test(self, scope, depth=1):
        if depth and self.chance(0.25):
            first, second = self.test(scope, depth - 1), self.test(scope, depth - 1)
            return self.pick(Form("and", first, second), Form("or", first, second), Form("not", first))
        kind = self.pick(*self.families)
        piece = self.piece(kind, scope)
        return self.one_of(
            lambda: operation(self.number(scope, depth), self.pick(">=", "<", "==", "!="), self.pick(1, 2)),
            lambda: Form(self.pick("any", "any", "no"), self.group(self.kind(), scope, depth)),
            lambda: piece and self.about(piece, kind, scope.still),
            lambda: scope.may_roll and operation(Form("dice", 1, 3), ">=", self.pick(2, 3)),
            lambda: scope.of("bool") and self.pick(*scope.of("bool")),
            lambda: self.chance(0.4) and name_of("flag"),
            lambda: self.has_play and not scope.is_setup and self.chance(0.2) and self.is_active(scope),
            lambda: self.conditions and not scope.is_setup and Form("outcome", self.pick(*self.conditions)),
        )

    def is_active(self, scope):
        return operation(name_of("active"), self.pick("==", "!="), self.player(scope, 0))

    def rank(self, word, scope, among=None, sort="Player", ties=()):
        """`most`, `least` or `ranking`, of the players unless `among` is given."""
        name = self.fresh()
        inner = scope.plus(name, sort).still
        own = Form("element", "score", name_of(name)) if sort == "Player" else self.number(inner, 0)
        keys = [own, self.number(inner, 0)] if self.chance(0.3) else [own]
        ties = [*ties, None]
        if scope.may_roll and self.chance(0.7):
            keys[-1] = operation(Form("dice", 1, 2), "+", self.pick(keys[-1], 1))
            ties += ["reroll"] * 5
        if sort == "Player" and word != "ranking":
            ties += [self.player(scope.still, 0)] * 3
        return Form("rank", word, keys, name, among or Form("type", "Player"), self.pick(*ties))

    def risky(self, scope):
        """A value that may be a tie, be undecided or be none, and its sort."""
        kind = self.kind()
        return self.one_of(
            lambda: (self.rank(self.pick("most", "least"), scope), "Player"),
            lambda: scope.may_roll and (self.rank("ranking", scope), "order"),
            lambda: (
                self.chance(0.3)
                and (self.rank("most", scope, all_of("Troop", ("of", self.player(scope, 0))), "Troop"), "Troop")
            ),
            lambda: self.chance(0.3) and (Form("the", self.group(kind, scope)), kind),
        )
