"""Pieces, places and the values of expressions, worked out the plain way. Nothing here comes from the product."""

import operator
from copy import copy
from dataclasses import dataclass
from fractions import Fraction

from tests.tabletop.reference_tree import Block, Form, Formula, Outcome, Pieces, Routine, State

OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "mod": operator.mod,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
TOTALS = {"sum": sum, "all": all, "any": any, "count": sum}


class Stop(Exception):
    """A fault: its code and its subject."""


class Luck:
    """One way for the dice to fall. It follows `script`, and then notes the ways that it does not take."""

    def __init__(self, script, untried):
        self.script, self.untried, self.taken, self.chance = script, untried, (), 1

    def weighted(self, chances):
        if len(self.taken) < len(self.script):
            result = self.script[len(self.taken)]
        else:
            result, *others = chances
            self.untried += [(*self.taken, other) for other in others]
        self.taken += (result,)
        self.chance *= chances[result]
        return result

    def pick(self, options):
        return options[0] if len(options) == 1 else self.weighted(dict.fromkeys(options, Fraction(1, len(options))))


def every_way(attempt):
    """The result of `attempt(luck)` for each way that the dice can fall, with its chance."""
    untried = [()]
    while untried:
        luck = Luck(untried.pop(), untried)
        result = attempt(luck)
        yield result, luck.chance


class Names(dict):
    """The local names. `#` is the declaration that is being run."""

    def __hash__(self):
        return hash(frozenset(self.items()))

    def plus(self, pairs):
        return Names({**self, **dict(pairs)})


def inside(declaration, arguments=()):
    return Names({"#": declaration.name}).plus(
        zip((name for name, _ in declaration.arguments), arguments, strict=False)
    )


@dataclass(eq=False)
class Piece:
    name: str
    sort: str
    family: Pieces
    owner: str | None

    def is_a(self, kind):
        return kind in (self.sort, self.family.name)

    def __lt__(self, other):
        return list(self.family.sorts).index(self.sort) < list(self.family.sorts).index(other.sort)

    def __ge__(self, other):
        return not self < other

    def __repr__(self):
        return self.name


class Rules:
    """A scenario's declarations, once the host's are replaced or amended."""

    def __init__(self, tree):
        self.tree, self.players, self.settings = tree, tree.players, tree.settings
        self.spots = (*tree.areas, *tree.tiles)
        self.options, self.from_host, self.declarations = {}, set(), []
        self._gather(tree.declarations, None)
        own = {each.name for each in self.declarations if each not in self.from_host and not _amends(each)}
        kept = [each for each in self.declarations if not (each in self.from_host and each.name in own)]
        amendments = [each for each in kept if _amends(each)]
        self.declarations = [self._amended(each, amendments) for each in kept if not _amends(each)]
        self.pieces = [piece for family in self.all(Pieces) for piece in self._pieces(family)]
        self.named = {piece.name: piece for piece in self.pieces}
        self.stores = {store.name: store for store in self.all(State)}
        self.stores |= {store.name: store for family in self.all(Pieces) for store in family.fields}
        self.has_play = any(each.name == "play" for each in self.declarations)
        self.with_arguments = {"move", "remove", *(each.name for each in self.all(Routine) if each.arguments)}
        self.has_victory_check = "step victory_check" in str(tree)

    def all(self, kind):
        return [each for each in self.declarations if isinstance(each, kind)]

    def _gather(self, declarations, block):
        for each in declarations:
            if isinstance(each, Block):
                self._gather(each.declarations, each)
                continue
            self.declarations.append(each)
            if block and block.name == "host":
                self.from_host.add(each)
            elif block:
                self.options[each] = block.when or Form("name", block.name)

    def _amended(self, original, amendments):
        amended = copy(original)
        for amendment in amendments:
            is_action = isinstance(original, Routine) and original.keyword in ("action", "reaction")
            if amendment.name == original.name or (amendment.name == "every action" and is_action):
                amended.when, amended.body = amended.when + amendment.when, amended.body + amendment.body
        if original in self.options:
            self.options[amended] = self.options[original]
        if original in self.from_host:
            self.from_host.add(amended)
        return amended

    def _pieces(self, family):
        for sort, number in family.sorts.items():
            for owner in self.players if family.owner == "each" else [family.owner]:
                if number is None:
                    yield Piece(sort, sort, family, owner)
                    continue
                size = f"{sort}[{owner}]" if family.owner == "each" else sort
                for n in range(self.settings[size] if isinstance(number, tuple) else number):
                    yield Piece(f"{sort} {n + 1} of {owner}", sort, family, owner)


def _amends(declaration):
    return isinstance(declaration, Routine) and declaration.keyword == "amend"


class Table:
    """`where` has the places of each piece's parts, and `values` each state and field by its name and index."""

    def __init__(self, rules):
        self.rules, self.where, self.values, self.variables = rules, {}, {}, Names()
        self.round, self.active, self.winners, self.at_start = 0, None, frozenset(), None
        self.luck = self.being_placed = None

    def counts(self, declaration):
        return declaration not in self.rules.options or self.value(self.rules.options[declaration], Names())

    def in_force(self, kind):
        return [each for each in self.rules.all(kind) if self.counts(each)]

    def declared(self, kind, name):
        return next(each for each in self.in_force(kind) if each.name == name)

    # Places

    def bottom(self, thing):
        """The areas, tiles or piles that it comes down to."""
        return self.bottoms(self.where[thing]) if isinstance(thing, Piece) else {thing}

    def bottoms(self, places):
        return {spot for place in places for spot in self.bottom(place)}

    def spots(self, thing):
        return self.bottom(thing).intersection(self.rules.spots)

    def is_in(self, piece, place, names):
        if place[0] != "kind":
            return self.needed(place, names) in self.where[piece]
        return any(self.is_of_kind(there, place[1]) for there in self.where[piece])

    def is_of_kind(self, place, kind):
        return place.is_a(kind) if isinstance(place, Piece) else self.rules.tree.tiles.get(place) == kind

    def is_with(self, piece, other):
        return piece is not other and bool(self.spots(piece) & self.spots(other))

    # Groups

    def belongs(self, piece, group, names, *, anywhere=False):
        _, kind, every, tests = group
        if not (isinstance(piece, Piece) and piece.is_a(kind)) or piece is self.being_placed:
            return False
        names_a_place = any(word == "in" and not denied and what[0] != "kind" for _, word, denied, what in tests)
        if not (anywhere or every or names_a_place or self.spots(piece)):
            return False
        return all(self.passes(piece, word, operand, names) != is_denied for _, word, is_denied, operand in tests)

    def passes(self, piece, word, operand, names):
        match word:
            case "of":
                return piece.owner == self.value(operand, names)
            case "in":
                return self.is_in(piece, operand, names)
            case "with":
                return self.is_with(piece, self.needed(operand, names))
        return self.value(operand, names.plus([("it", piece)]))

    def members(self, among, names):
        match among:
            case ("group", *_):
                return [piece for piece in self.rules.pieces if self.belongs(piece, among, names)]
            case ("range", low, high):
                return list(range(low, high + 1))
            case ("type", name):
                tree = self.rules.tree
                return list(
                    {"Player": tree.players, "Area": tree.areas, "tile": tree.tiles, "bool": (False, True)}[name]
                )
        return list(self.value(among, names))

    def combinations(self, arguments, names):
        """The names, with each way of filling these in."""
        if not arguments:
            return [names]
        (name, among), *rest = arguments
        return [way for x in self.members(among, names) for way in self.combinations(rest, names.plus([(name, x)]))]

    # Values

    def needed(self, form, names):
        value = self.value(form, names)
        if value is None:
            raise Stop("invalid-value", names["#"])
        return value

    def slot(self, target, names):
        match target:
            case ("name", name):
                return name, None
            case ("element", name, index) | ("field", index, name):
                return name, self.needed(index, names)

    def holds(self, lines, names):
        for line in lines:
            match line:
                case ("when", test) if not self.value(test, names):
                    return False
                case ("spend", amount, target) if self.value(target, names) < amount:
                    return False
        return True

    def value(self, form, names):
        return getattr(self, f"_{form[0]}")(names, *form[1:])

    def _value(self, names, value):
        return value

    def _name(self, names, name):
        for known in (names, self.variables, self.rules.named, self.rules.settings):
            if name in known:
                return known[name]
        return getattr(self, name) if name in ("round", "active") else self.values.get((name, None), name)

    def _element(self, names, name, index):
        index = self.needed(index, names)
        return f"hand[{index}]" if name == "hand" else self.values[name, index]

    def _field(self, names, piece, name):
        return self.values[name, self.needed(piece, names)]

    def _part(self, names, piece, name):
        piece = self.needed(piece, names)
        return self.where[piece][piece.family.covers.index(name)]

    def _place(self, names, piece):
        return self.where[self.needed(piece, names)][0]

    def _owner(self, names, piece):
        return self.needed(piece, names).owner

    def _dice(self, names, count, sides):
        return sum(self.luck.pick(range(1, sides + 1)) for _ in range(count))

    def _operator(self, names, sign, left, right):
        return OPERATORS[sign](self.value(left, names), self.value(right, names))

    def _and(self, names, left, right):
        return self.value(left, names) and self.value(right, names)

    def _or(self, names, left, right):
        return self.value(left, names) or self.value(right, names)

    def _not(self, names, test):
        return not self.value(test, names)

    def _either(self, names, test, then, otherwise):
        return self.value(then if self.value(test, names) else otherwise, names)

    def _in(self, names, piece, place):
        return self.is_in(self.needed(piece, names), place, names)

    def _with(self, names, piece, other):
        return self.is_with(self.needed(piece, names), self.needed(other, names))

    def _count(self, names, group):
        return len(self.members(group, names))

    def _any(self, names, group):
        return bool(self.members(group, names))

    def _no(self, names, group):
        return not self.members(group, names)

    def _the(self, names, group):
        members = self.members(group, names)
        if len(members) != 1:
            raise Stop("undecided" if members else "invalid-value", names["#"])
        return members[0]

    def meaning(self, word, names, first):
        return self.rules.settings.get(f"{names['#']}.{word}", first)

    def _half(self, names, number):
        return (self.value(number, names) + (self.meaning("half", names, "up") == "up")) // 2

    def _size(self, names, group):
        if self.meaning("size", names, "at_start") == "at_start":
            then = copy(self)
            then.where = self.at_start
            return len(then.members(group, names))
        pieces = [piece for piece in self.rules.pieces if self.belongs(piece, group, names, anywhere=True)]
        return sum(not self.bottom(piece) & {"aside", "removed"} for piece in pieces)

    def _total(self, names, total, element, name, among):
        return TOTALS[total](self.value(element, each) for each in self.combinations([(name, among)], names))

    def _opponent(self, names, player):
        (other,) = set(self.rules.players) - {self.needed(player, names)}
        return other

    def _won(self, names, player):
        return self.value(player, names) in self.winners

    def _outcome(self, names, name):
        outcome = self.declared(Outcome, name)
        return self.holds(outcome.when, inside(outcome))

    def _call(self, names, name, argument):
        called = self.declared(Formula, name)
        return self.value(called.value, inside(called, [self.needed(argument, names)]))

    def _rank(self, names, word, keys, name, among, ties):
        def levels(rivals, luck):
            """Those who score alike, the best first."""
            dice, self.luck = self.luck, luck
            scores = {x: tuple(self.value(key, names.plus([(name, x)])) for key in keys) for x in rivals}
            self.luck = dice
            steps = sorted(set(scores.values()), reverse=word != "least")
            return tuple(tuple(x for x in rivals if scores[x] == step) for step in steps)

        def parted(rivals):
            """Rolling until they are not all level is rolling once, given that they are not."""
            chances = {}
            for result, chance in every_way(lambda luck: levels(rivals, luck)):
                if len(result) > 1:
                    chances[result] = chances.get(result, 0) + chance
            if not chances:
                raise Stop("tie", names["#"])
            return self.luck.weighted({result: Fraction(p) / sum(chances.values()) for result, p in chances.items()})

        def order(rivals):
            if len(rivals) == 1:
                return rivals
            found = parted(rivals) if ties == "reroll" else levels(rivals, self.luck)
            found = found if word == "ranking" else found[:1]
            if ties != "reroll" and any(len(level) > 1 for level in found):
                return None
            return tuple(x for level in found for x in order(level))

        rivals = tuple(self.members(among, names))
        if not rivals and word != "ranking":
            raise Stop("invalid-value", names["#"])
        found = order(rivals) if rivals else ()
        if found is not None:
            return found if word == "ranking" else found[0]
        if ties is None:
            raise Stop("tie", names["#"])
        return "draw" if ties == "draw" else self.value(ties, names)
