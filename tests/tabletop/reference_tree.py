"""The little tree in which generated scenarios are built, and how it is printed as a `.rules` file."""

from dataclasses import dataclass, field
from textwrap import indent


class Form(tuple):
    """An expression, a statement or a line of `play:`: a tag, then its parts. Lists among the parts are blocks."""

    __hash__, __eq__ = object.__hash__, object.__eq__

    def __new__(cls, *parts):
        return super().__new__(cls, parts)

    def __str__(self):
        text = TEXTS[self[0]]
        return text.format(*self[1:]) if isinstance(text, str) else text(*self[1:])


def commas(parts):
    return ", ".join(map(str, parts))


def maybe(template, value):
    return template.format(value) if value else ""


def under(head, *lines):
    return f"{head}:\n" + indent("\n".join(map(str, lines)) or "pass", "    ")


def typed(names):
    return commas(f"{name}: {type_}" for name, type_ in names)


def _rank(name, keys, variable, among, ties):
    key = keys[0] if len(keys) == 1 else f"({commas(keys)})"
    return f"{name}({key} for {variable} in {among}){maybe(' ties {}', ties)}"


def _chooser(by):
    match by:
        case None:
            return ""
        case "random":
            return " at random"
        case ("turns", first, at_a_time):
            return f" taking turns{maybe(' {}', first)}{f' {at_a_time} at a time' if at_a_time > 1 else ''}"
    return f" by {by}"


def _choose(names, by, if_possible, requires):
    head = f"choose {typed(names)}{_chooser(by)}{' if possible' * if_possible}"
    return "\n".join([head, *(f"require {test}" for test in requires)])


def _deploy(number, group, to, by, requires, finally_):
    head = f"deploy {maybe('{} ', number)}{group}{maybe(' to {}', to)}{_chooser(by)}"
    return "\n".join([head, *(f"require {test}" for test in requires), *(f"require finally {t}" for t in finally_)])


def _if(test, then, otherwise):
    return under(f"if {test}", *then) + maybe("\n{}", otherwise and under("else", *otherwise))


def _phase(name, by, manner, first):
    return f"phase {name}{maybe(' by {}', by)}{maybe(' {}', manner)}{maybe(' {}', first)}"


TEXTS = {
    # Values
    "value": lambda value: str(value).lower(),
    "name": "{}",
    "element": "{}[{}]",
    "field": "{}.{}",
    "part": "{}.{}",
    "place": "{}.place",
    "owner": "{}.owner",
    "dice": "{}d{}",
    "operator": "({1} {0} {2})",
    "and": "({} and {})",
    "or": "({} or {})",
    "not": "(not {})",
    "either": "(if {} then {} else {})",
    "in": "({} in {})",
    "with": "({} with {})",
    "count": "count({})",
    "any": "any({})",
    "no": "no({})",
    "the": "the({})",
    "size": "size({})",
    "half": "half({})",
    "total": "{0}({1} for {2} in {3})",
    "rank": _rank,
    "opponent": "opponent({})",
    "won": "won({})",
    "outcome": "{}",
    "call": "{}({})",
    # What a name can range over
    "type": "{}",
    "range": "{}..{}",
    "kind": "{}",
    "group": lambda kind, every, tests: " ".join(["every"] * every + [kind, *map(str, tests)]),
    "test": lambda word, is_denied, operand: f"{'not ' * is_denied}{word} {operand}",
    "some": "{} {}",
    # Statements
    "set": "{} {} {}",
    "let": "let {} = {}",
    "if": _if,
    "for": lambda name, among, body: under(f"for {name} in {among}", *body),
    "while": lambda test, body: under(f"while {test}", *body),
    "do": lambda name, arguments: f"do {name}{maybe('({})', commas(arguments))}",
    "move": lambda what, places: f"move {what} to {commas(places)}",
    "remove": "remove {}",
    "choose": _choose,
    "deploy": _deploy,
    "end": "end",
    "when": "when {}",
    "spend": lambda amount, target: f"spend {f'{amount} ' * (amount > 1)}{target}",
    # The sequence of play
    "rounds": lambda number, body: under(f"for {number} rounds" if number else "each round", *body),
    "turns": lambda order, when, body: under(f"each player{maybe(' {}', order)}", *when, *body),
    "from": "from {}",
    "following": "in {}",
    "by": lambda key, ties: f"by {key}{maybe(' ties {}', ties)}",
    "phase": _phase,
    "step": lambda name, body: under(f"step {name}", *body) if body else f"step {name}",
}  # fmt: skip


@dataclass(eq=False)
class Line:
    """A declaration that says all in its text."""

    name: str
    text: str

    def __str__(self):
        return self.text


@dataclass(eq=False)
class Store:
    """A state or a field. `first` is a value, or `open`, or `one each`."""

    name: str
    type: str
    values: tuple
    first: object
    refill: str | None = None
    index: str | None = None

    def __str__(self):
        if self.first in ("open", "one each"):
            rest = self.type + " one each" * (self.first == "one each")
        else:
            rest = f"{self.type} = {str(self.first).lower()}" if self.type else self.first
        return f"{self.name}{maybe('[{}]', self.index)}: {rest}{maybe(' each {}', self.refill)}"


class State(Store):
    def __str__(self):
        return f"state {super().__str__()}"


@dataclass(eq=False)
class Pieces:
    """`sorts` gives each kind's number: `None` for a piece with a name, and a pair for a size that is left open."""

    name: str
    sorts: dict
    owner: str | None = None
    start: str | None = None
    fields: list = field(default_factory=list)
    holds: list = field(default_factory=list)
    covers: tuple = ()

    def __str__(self):
        if self.name not in self.sorts:
            head = f"pieces {self.name} = " + " | ".join(maybe("{} ", n) + sort for sort, n in self.sorts.items())
        elif number := self.sorts[self.name]:
            head = f"pieces {'{}..{}'.format(*number) if isinstance(number, tuple) else number} {self.name}"
        else:
            head = f"piece {self.name}"
        head += " for each Player" if self.owner == "each" else maybe(" of {}", self.owner)
        head += maybe(" in {}", self.start)
        holds = [f"holds {maybe('up to {} ', limit)}{kind}" for kind, limit in self.holds]
        lines = [*self.fields, *holds, *([f"covers {commas(self.covers)}"] if self.covers else [])]
        return under(head, *lines) if lines else head


@dataclass(eq=False)
class Routine:
    """A move, a rule, a procedure, a setup, `play`, or an amendment. `moment` is such as `("before", "turn")`."""

    keyword: str
    name: str
    arguments: list = field(default_factory=list)
    when: list = field(default_factory=list)
    body: list = field(default_factory=list)
    by: object = None
    during: tuple = ()
    moment: tuple = ()

    def __str__(self):
        head = "play" if self.keyword == "play" else f"{self.keyword} {self.name}{maybe('({})', typed(self.arguments))}"
        head += (
            maybe(" by {}", self.by) + maybe(" during {}", commas(self.during)) + maybe(" {}", " ".join(self.moment))
        )
        return under(head, *self.when, *self.body)


@dataclass(eq=False)
class Outcome:
    """`result` is `draw`, `end`, `("win", PLAYER)` or `("together", NAME, CONDITION)`."""

    name: str
    arguments: list
    at: str | None
    when: list
    result: object

    def __str__(self):
        match self.result:
            case ("win", player):
                result = f"win {player}"
            case ("together", name, test):
                result = f"win together {name} for {name} in Player if {test}"
            case result:
                pass
        head = f"outcome {self.name}{maybe('({})', typed(self.arguments))}"
        return under(head, *([f"at {self.at}"] if self.at else []), *self.when, result)


@dataclass(eq=False)
class Formula:
    """A def, or an `always`."""

    keyword: str
    name: str
    arguments: list
    value: Form

    def __str__(self):
        sign = " =" if self.keyword == "def" else ":"
        return f"{self.keyword} {self.name}{maybe('({})', typed(self.arguments))}{sign} {self.value}"


@dataclass(eq=False)
class Block:
    """`host:`, or an option."""

    name: str
    declarations: list
    when: Form | None = None

    def __str__(self):
        head = "host" if self.name == "host" else f"option {self.name}{maybe(' when {}', self.when)}"
        return under(head, *self.declarations) if self.declarations else ""


@dataclass(eq=False)
class Tree:
    """`tiles` gives the kind of each. `settings` has the sizes, options and meanings with which it is played."""

    players: tuple
    areas: tuple
    tiles: dict
    declarations: list
    settings: dict

    def __str__(self):
        lines = [f"players {commas(self.players)}", f"areas {commas(self.areas)}" if self.areas else ""]
        lines += ["piles deck", "piles hand for each Player"]
        if self.tiles:
            marks = [f"mark {tile} as canal" for tile, kind in self.tiles.items() if kind == "canal"]
            lines += ["type Kind = street | canal", under("board town", f"link {commas(self.tiles)}", *marks)]
        return "\n".join([*lines, *map(str, self.declarations)]) + "\n"
