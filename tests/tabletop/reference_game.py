"""Setups, the sequence of play and outcomes, run the plain way."""

from itertools import permutations

from tests.tabletop.reference_statements import Statements
from tests.tabletop.reference_table import Names, Piece, Rules, Stop, every_way, inside
from tests.tabletop.reference_tree import Form, Formula, Outcome, Pieces, Routine, State


class Game(Statements):
    """`is_settled` where claims are judged, and `results` once it is over."""

    def __init__(self, tree):
        super().__init__(Rules(tree))
        self.first_player, self.is_settled, self.results = None, False, None
        rules = self.rules
        for piece in rules.pieces:
            self.where[piece] = ("aside",) * (len(piece.family.covers) or 1)
            self.values |= {(store.name, piece): store.first for store in piece.family.fields}
        for state in rules.all(State):
            self.values |= {(state.name, index): state.first for index in (rules.players if state.index else [None])}
        for piece in rules.pieces:
            if piece.family.start and self.counts(piece.family):
                self.where[piece] = (rules.named.get(piece.family.start, piece.family.start),) * len(self.where[piece])
        self.then(*self.setups(), ("begin",))

    def key(self):
        table = tuple(self.where.values()), tuple(self.values.values()), self.variables, self.round, self.active
        options = tuple((self.options or {}).items())
        sizes = self.at_start and tuple(self.at_start.items())
        return table, self.tasks, options, sizes, self.first_player, self.is_settled, self.is_ending, self.results

    def after(self, option=None):
        """Each game or fault that comes next, with its chance. It stops early after a roll, so that ways can merge."""

        def attempt(luck):
            game = self.copy()
            game.luck, game.options, game.is_settled = luck, None, False
            game.then(*self.options[option] if option else ())
            try:
                while game.tasks and not (game.options or game.is_settled or luck.taken):
                    game.do_next()
            except Stop as stop:
                return stop.args
            return game

        return every_way(attempt)

    # Before play

    def setups(self):
        setups = [each for each in self.rules.all(Routine) if each.keyword == "setup"]
        setups.sort(key=lambda setup: setup not in self.rules.from_host)
        for setup in [setup for setup in setups if setup.moment]:
            setups.remove(setup)
            side, other = setup.moment
            setups.insert([each.name for each in setups].index(other) + (side == "after"), setup)
        fields = [("fill", family, store) for family in self.rules.all(Pieces) for store in family.fields]
        return [*fields, *(("setup", setup) for setup in setups)]

    def fill(self, family, store):
        pieces = [piece for piece in self.rules.pieces if piece.family is family]
        if store.first == "one each":
            dealt = self.luck.pick(list(permutations(store.values, len(pieces))))
            self.values |= {(store.name, piece): value for piece, value in zip(pieces, dealt, strict=True)}
        elif store.first == "open":
            self.values |= {(store.name, piece): self.luck.pick(store.values) for piece in pieces}

    def setup(self, setup):
        if self.counts(setup) and self.holds(setup.when, inside(setup)):
            self.block([*setup.body, Form("keep")], inside(setup))

    def run_keep(self, names):
        self.variables = self.variables.plus((name, value) for name, value in names.items() if name != "#")

    def begin(self):
        self.is_setting_up, self.at_start = False, dict(self.where)
        if self.rules.has_play:
            play = ("block", tuple(self.declared(Routine, "play").body), Names({"#": "play"}))
        else:
            play = ("wait", None, "endless")
        self.then(("judge",), *self.rules_then_judge("before", "game"), play, ("stop",))

    # Rounds, turns and steps

    def rules_then_judge(self, side, moment):
        return [("moment", side, moment), ("judge",)] if self.rules_at(side, moment) else []

    def span(self, kind, name, *tasks):
        """A round, a turn or a phase."""
        for store, index in self.values:
            if self.rules.stores[store].refill == kind:
                self.values[store, index] = self.rules.stores[store].first
        self.then(("moment", "before", name), ("judge",), *tasks, *self.rules_then_judge("after", name))

    def run_rounds(self, names, number, body):
        if number is None or self.round < number:
            self.round += number is not None
            self.then(("outcomes", "end of round"), ("run_rounds", names, number, tuple(body)))
            self.span("round", "round", ("block", tuple(body), names))

    def with_first_player(self, names, task):
        """The one who goes first where the rules do not say is the same all game."""
        options = {(player,): (("make_first", player), task) for player in self.rules.players}
        self.then(task) if self.first_player else self.ask(None, names, options)

    def make_first(self, player):
        self.first_player = player

    def make_active(self, player):
        self.active = player

    def run_turns(self, names, order, when, body):
        if order is None and not self.first_player:
            self.with_first_player(names, ("run_turns", names, order, tuple(when), tuple(body)))
            return
        match order:
            case None:
                players = self.players_from(self.first_player)
            case ("by", key, ties):
                players = self._rank(names, "ranking", [key], "#player", Form("type", "Player"), ties)
            case _:
                players = self.players_in(order, names)
        self.then(*(("turn", names, player, tuple(when), tuple(body)) for player in players), ("make_active", None))

    def turn(self, names, player, when, body):
        self.active = player
        if self.holds(when, names):
            self.then(("outcomes", "end of turn"))
            self.span("turn", "turn", ("block", body, names))

    def run_step(self, names, name, body):
        before, after = self.rules_then_judge("before", name), self.rules_then_judge("after", name)
        self.then(*before, ("block", tuple(body), names), ("outcomes", name), *after)

    # Phases

    def run_phase(self, names, name, by, manner, first):
        if manner == "alternating" and not (first or self.first_player):
            self.with_first_player(names, ("run_phase", names, name, by, manner, first))
            return
        restore = ("make_active", self.active)
        self.then(restore)
        if manner == "alternating":
            self.active = self.needed(first[1], names) if first else self.first_player
            self.span("phase", name, ("wait", name, manner), restore)
        else:
            self.active = self.needed(by, names) if by else self.active
            self.span("phase", name, ("wait", name, manner))

    def legal(self, phase, *keywords):
        """Each legal move of these kinds, by who makes it, its name and its arguments."""
        found = {}
        for move in self.in_force(Routine):
            if move.keyword not in keywords or move.moment or (move.during and phase not in move.during):
                continue
            for names in self.combinations(move.arguments, inside(move)):
                by = {"rule": "rule", "event": "host"}.get(move.keyword) or self.chooser(move.by, names) or self.active
                is_out_of_turn = move.keyword == "action" and self.rules.has_play and by != self.active
                if not by or is_out_of_turn or not self.holds(move.when, names):
                    continue
                if move.keyword in ("rule", "event") or not self.would_overload(move, names):
                    arguments = tuple(names[name] for name, _ in move.arguments)
                    found[by, move.name, arguments] = (("make", move, names, arguments), ("outcomes", "once"))
        return found

    def make(self, move, names, arguments):
        self.between_rules(move.name, arguments, ("block", tuple(move.body), names))
        self.spend(move, names)

    def wait(self, phase, manner, passes=0):
        self.then(("settle",), ("offer", phase, manner, passes))

    def offer(self, phase, manner, passes):
        again = (("wait", phase, manner),)
        if rules := self.legal(phase, "rule"):
            self.options = {option: tasks + again for option, tasks in rules.items()}
            return
        actions = self.legal(phase, "action")
        if manner == "alternating" and not actions and passes + 1 < len(self.rules.players):
            self.then(("pass_the_go",), ("wait", phase, manner, passes + 1))
        if manner in ("once", "alternating") and not actions:
            return
        after_action = {"once": (("settle",),), "alternating": (("pass_the_go",), *again)}.get(manner, again)
        self.options = {option: tasks + after_action for option, tasks in actions.items()}
        self.options |= {option: tasks + again for option, tasks in self.legal(phase, "reaction", "event").items()}
        if manner is None:
            self.options[self.active or "anyone", "end_phase", ()] = ()

    def pass_the_go(self):
        self.active = self.players_from(self.active)[1]

    # Outcomes and claims

    def timing(self, outcome):
        if outcome.at or self.rules.settings.get(f"{outcome.name}.timing") != "later":
            return outcome.at or "once"
        return "victory_check" if self.rules.has_victory_check else "end of round"

    def holding(self, is_due):
        due = [outcome for outcome in self.in_force(Outcome) if is_due(self.timing(outcome))]
        ways = [(outcome, names) for outcome in due for names in self.combinations(outcome.arguments, inside(outcome))]
        return [(outcome, names) for outcome, names in ways if self.holds(outcome.when, names)]

    def results_of(self, outcome, names):
        match outcome.result:
            case ("win", player):
                return [self.needed(player, names)]
            case ("together", name, test):
                return [player for player in self.rules.players if self.value(test, names.plus([(name, player)]))]
        return ["draw"] if outcome.result == "draw" else []

    def settle(self):
        self.is_settled = True

    def judge(self):
        self.then(("outcomes", "once"), ("settle",))

    def outcomes(self, moment):
        if self.holding(lambda at: at == moment) or self.is_ending:
            self.stop(moment)

    def stop(self, moment=None):
        self.tasks = (("settle",), ("decide", moment))

    def decide(self, moment):
        for is_due in (lambda at: at == moment, lambda at: at != "end", lambda at: at == "end"):
            held = [(outcome.name, self.results_of(outcome, names)) for outcome, names in self.holding(is_due)]
            if results := frozenset((name, result) for name, several in held for result in several):
                break
        self.winners = frozenset(result for _, result in results)
        self.tasks = (("moment", "after", "game"), ("finish", results))

    def finish(self, results):
        self.results, self.is_settled = results, True

    def false_claims(self):
        claims = [claim for claim in self.in_force(Formula) if claim.keyword == "always"]
        ways = [(claim, names) for claim in claims for names in self.combinations(claim.arguments, inside(claim))]
        return {claim.name for claim, names in ways if not self.value(claim.value, names)}

    def left_behind(self):
        holders = {piece: places[0] for piece, places in self.where.items() if isinstance(places[0], Piece)}
        return {piece.sort for piece, holder in holders.items() if self.where[holder][0] == "removed"}
