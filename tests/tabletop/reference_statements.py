"""Statements, run the plain way: a game keeps a list of the tasks that it has still to do, and is copied to branch."""

from copy import copy
from itertools import combinations

from tests.tabletop.reference_table import OPERATORS, Piece, Stop, Table, every_way, inside
from tests.tabletop.reference_tree import Form, Routine

COMPOUND = ("if", "for", "while", "rounds", "turns", "phase", "step")


class Interrupted(Exception):
    """The trial of an action has come to a roll or a choice."""


def _can_roll(form):
    """Not counting its blocks."""
    parts = form[1:2] if form[0] == "if" else () if form[0] == "for" else form
    return form[0] == "dice" or any(_can_roll(x) for part in parts for x in _forms(part))


def _all_lines(block):
    for line in block:
        yield line
        for part in line if line[0] in COMPOUND else ():
            yield from _all_lines(part) if isinstance(part, list) else ()


def _forms(part):
    return [each for each in (part if isinstance(part, list) else [part]) if isinstance(each, Form)]


class Statements(Table):
    """A task is the name of a method, then its arguments. `options` are the tasks that follow from each decision."""

    def __init__(self, rules):
        super().__init__(rules)
        self.tasks, self.options = (), None
        self.is_setting_up, self.is_trial, self.is_ending = True, False, False

    def copy(self):
        twin = copy(self)
        twin.where, twin.values = dict(self.where), dict(self.values)
        return twin

    def then(self, *tasks):
        """Does these next."""
        self.tasks = (*tasks, *self.tasks)

    def do_next(self):
        (name, *arguments), self.tasks = self.tasks[0], self.tasks[1:]
        getattr(self, name)(*arguments)

    def in_any_order(self, tasks):
        if tasks:
            first = self.whichever(tasks)
            self.then(first, ("in_any_order", tuple(task for task in tasks if task is not first)))

    def whichever(self, options):
        return options[self.luck.pick(range(len(options)))]

    def ask(self, by, names, options):
        """`options` has the tasks that follow from each list of values."""
        if self.is_trial:
            raise Interrupted
        if not options:
            raise Stop("blocked-setup" if self.is_setting_up else "blocked-choice", names["#"])
        if by == "random" or len(options) == 1:
            self.then(*options[self.luck.pick(list(options))])
        else:
            self.options = {(by or "nobody", names["#"], values): tasks for values, tasks in options.items()}

    def chooser(self, by, names):
        return self.needed(by, names) if isinstance(by, Form) else by

    # Blocks

    def block(self, lines, names):
        if not lines:
            return
        line, rest = lines[0], tuple(lines[1:])
        if self.is_trial and (line[0] in ("choose", "deploy", "while") or _can_roll(line)):
            raise Interrupted
        if line[0] in ("let", "choose"):
            getattr(self, line[0])(names, lambda more: (("block", rest, more),), *line[1:])
        else:
            judging = [("judge",)] if names["#"] == "play" and line[0] not in COMPOUND else []
            self.then(*judging, ("block", rest, names))
            getattr(self, f"run_{line[0]}")(names, *line[1:])

    def let(self, names, rest, name, value):
        if value[0] == "the" and len(self.members(value[1], names)) > 1:
            self.choose(names, rest, [(name, value[1])], None, False, [])
        else:
            self.then(*rest(names.plus([(name, self.value(value, names))])))

    def choose(self, names, rest, targets, by, if_possible, requires):
        by = self.chooser(by, names)
        ways = [way for way in self.combinations(targets, names) if all(self.value(test, way) for test in requires)]
        if not ways and if_possible:
            ways = [names.plus((name, None) for name, _ in targets)]
        self.ask(by, names, {tuple(way[name] for name, _ in targets): rest(way) for way in ways})

    def run_set(self, names, target, sign, value):
        slot = self.slot(target, names)
        value = self.value(value, names)
        value = value if sign == "=" else OPERATORS[sign[0]](self.values[slot], value)
        allowed = self.rules.stores[slot[0]].values
        if allowed and value not in allowed:
            raise Stop("invalid-value", names["#"])
        self.values[slot] = value

    def run_if(self, names, test, then, otherwise):
        self.block(then if self.value(test, names) else otherwise, names)

    def run_for(self, names, name, among, body):
        tasks = tuple(("block", tuple(body), each) for each in self.combinations([(name, among)], names))
        self.then(*([("in_any_order", tasks)] if among[0] == "group" else tasks))

    def run_while(self, names, test, body):
        if self.value(test, names):
            self.then(("block", tuple(body), names), ("run_while", names, test, tuple(body)))

    def run_end(self, names):
        self.is_ending = True

    def run_do(self, names, name, arguments):
        procedure = self.declared(Routine, name)
        arguments = tuple(self.needed(argument, names) for argument in arguments)
        self.between_rules(name, arguments, ("block", tuple(procedure.body), inside(procedure, arguments)))

    # Rules on moments

    def between_rules(self, moment, arguments, task):
        self.then(("moment", "before", moment, arguments), task, ("moment", "after", moment, arguments))

    def rules_at(self, side, moment):
        return [rule for rule in self.rules.all(Routine) if rule.keyword == "rule" and rule.moment == (side, moment)]

    def moment(self, side, moment, arguments=()):
        if not (self.is_setting_up or self.is_trial):
            rules = [rule for rule in self.rules_at(side, moment) if self.counts(rule)]
            if any(self.applies(rule, inside(rule, arguments)) for rule in rules):
                self.in_any_order(tuple(("rule", rule, inside(rule, arguments)) for rule in rules))

    def applies(self, rule, names):
        """For some values of the arguments that are not among the names."""
        for name, among in rule.arguments:
            if name not in names:
                return any(self.applies(rule, names.plus([(name, x)])) for x in self.candidates(rule, among, names))
            if names[name] not in self.candidates(rule, among, names):
                return False
        return self.holds(rule.when, names)

    def candidates(self, rule, among, names):
        """Where the moment gives the argument, a group holds its pieces wherever they are."""
        is_given = among[0] == "group" and rule.moment[1] in self.rules.with_arguments
        return self.members(Form("group", among[1], True, among[3]) if is_given else among, names)

    def rule(self, rule, names):
        """On a moment without arguments, it goes through the values of its own for which it applies."""
        for name, among in (pair for pair in rule.arguments if pair[0] not in names):
            ways = [names.plus([(name, x)]) for x in self.candidates(rule, among, names)]
            if among[0] == "group":
                self.in_any_order(tuple(("rule", rule, way) for way in ways if self.applies(rule, way)))
            else:
                self.then(*(("rule", rule, way) for way in ways))
            return
        if self.applies(rule, names):
            self.block(rule.body, names)

    # Moving pieces

    def run_move(self, names, what, places):
        if what[0] == "part":
            piece, place = self.needed(what[1], names), self.needed(places[0], names)
            self.between_rules("move", (piece, place), ("put_part", piece, piece.family.covers.index(what[2]), place))
        else:
            places = tuple(self.needed(place, names) for place in places)
            self.in_any_order(
                tuple(("shift", "move", piece, places) for piece in self.movers(what, names, self.is_setting_up))
            )

    def run_remove(self, names, what):
        self.in_any_order(tuple(("shift", "remove", piece, ("removed",)) for piece in self.movers(what, names)))

    def movers(self, what, names, brings_on=False):
        if what[0] not in ("group", "some"):
            return [self.needed(what, names)]
        group = what if what[0] == "group" else what[2]
        brings_on = brings_on and not any(word == "in" and not is_denied for _, word, is_denied, _ in group[3])
        members = [
            piece
            for piece in self.rules.pieces
            if self.belongs(piece, group, names, anywhere=brings_on and self.is_waiting(piece))
        ]
        number = len(members) if what is group else self.value(what[1], names)
        return self.whichever(list(combinations(members, min(number, len(members)))))

    def is_waiting(self, piece):
        """A setup's `move` also brings on the pieces that have no first place, and that no setup deploys."""
        setups = [each for each in self.rules.all(Routine) if each.keyword == "setup"]
        deployed = [line[2][1] for setup in setups for line in _all_lines(setup.body) if line[0] == "deploy"]
        return self.where[piece][0] == "aside" and not piece.family.start and not any(map(piece.is_a, deployed))

    def shift(self, moment, piece, places):
        self.between_rules(moment, (piece, places[0]), ("put", piece, places))

    def put_part(self, piece, part, place):
        self.where[piece] = (*self.where[piece][:part], place, *self.where[piece][part + 1 :])

    def put(self, piece, places):
        self.where[piece] = places if len(places) > 1 else places * len(self.where[piece])
        if self.is_overloaded(places[0]):
            raise Stop("overloaded", places[0].family.name)

    def is_overloaded(self, holder):
        limits = holder.family.holds if isinstance(holder, Piece) else ()
        held = [piece for piece in self.rules.pieces if self.where[piece][0] is holder]
        return any(limit and sum(piece.is_a(kind) for piece in held) > limit for kind, limit in limits)

    def would_overload(self, action, names):
        """Whether its own statements break a limit before any roll or choice, in whatever order the pieces go."""

        def attempt(luck):
            trial = self.copy()
            trial.luck, trial.is_trial, trial.tasks = luck, True, ()
            trial.then(("spend", action, names), ("block", tuple(action.body), names))
            try:
                while trial.tasks:
                    trial.do_next()
            except (Stop, Interrupted) as stop:
                return stop.args[:1] == ("overloaded",)
            return False

        return all(overloads for overloads, _ in every_way(attempt))

    def spend(self, move, names):
        for line in move.when:
            if line[0] == "spend":
                self.run_set(names, line[2], "-=", Form("value", line[1]))

    # Deploying

    def run_deploy(self, names, number, group, to, by, requires, finally_):
        names_a_pile = any(word == "in" and not is_denied for _, word, is_denied, _ in group[3])
        pool = [piece for piece in self.rules.pieces if self.belongs(piece, group, names, anywhere=True)]
        pool = tuple(piece for piece in pool if names_a_pile or self.where[piece][0] == "aside")
        left = len(pool) if number in (None, "some") else self.value(number, names)
        places = self.rules.spots
        if to and to[0] == "kind":
            places = tuple(spot for spot in places if self.is_of_kind(spot, to[1]))
        elif to:
            places = (self.needed(to, names),)
        job = (names, places, bool(to) and to[0] != "kind", tuple(requires), number == "some")
        self.then(("finish_deploying", names, tuple(finally_)))
        if by is None and number != "some":
            taken = self.whichever(list(combinations(pool, min(left, len(pool)))))
            self.in_any_order(tuple(("place_next", job, (piece,), 1, (None,), False) for piece in taken))
            return
        if by is None or isinstance(by, str | Form):
            self.place_next(job, pool, left, (self.chooser(by, names),), False)
            return
        _, first, at_a_time = by
        orders = {(player,): self.players_from(player) for player in self.rules.players}
        if first:
            orders = {(): self.players_in(first, names)}
        goes = {values: tuple(p for p in order for _ in range(at_a_time)) for values, order in orders.items()}
        self.ask(None, names, {values: (("place_next", job, pool, left, goes[values], True),) for values in goes})

    def players_from(self, player):
        at = self.rules.players.index(player)
        return self.rules.players[at:] + self.rules.players[:at]

    def players_in(self, order, names):
        return self.players_from(self.needed(order[1], names)) if order[0] == "from" else self.value(order[1], names)

    def place_next(self, job, pool, left, goes, is_own_only):
        names, places, is_given, requires, may_stop = job
        if not (pool and left):
            return
        later = goes[1:] + goes[:1]
        own = [piece for piece in pool if not is_own_only or piece.owner in (None, goes[0])]
        if not own:
            self.place_next(job, pool, left, later, is_own_only)
            return
        options = {(): ()} if may_stop else {}
        for piece in own:
            rest = (
                "place_next",
                job,
                tuple(other for other in pool if other is not piece),
                left - 1,
                later,
                is_own_only,
            )
            for place in places:
                if self.may_stand(piece, place, requires, names):
                    options[(piece,) if is_given else (piece, place)] = (("put", piece, (place,)), rest)
        self.ask(goes[0], names, options)

    def may_stand(self, piece, place, requires, names):
        trial = self.copy()
        trial.where[piece], trial.being_placed = (place,) * len(self.where[piece]), piece
        names = names.plus([("it", piece)])
        return not trial.is_overloaded(place) and all(trial.value(test, names) for test in requires)

    def finish_deploying(self, names, requires):
        if not all(self.value(test, names) for test in requires):
            self.ask(None, names, {})
