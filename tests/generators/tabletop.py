"""Small scenarios of pieces and turns, as trees that the reference runs and that print as `.rules` files."""

from random import Random

from tests.generators.tabletop_statements import Statements
from tests.generators.tabletop_values import KINDS, Scope, all_of, name_of, operation, value_of
from tests.tabletop.reference_tree import Block, Form, Formula, Outcome, Pieces, Routine, State, Store, Tree

ALL_KINDS = ("apc", *KINDS)


def scenario(seed):
    return _Writer(Random(seed)).scenario()


class _Writer(Statements):
    def scenario(self):
        self.players = self.pick(("red", "blue"), ("red", "blue"), ("red", "blue", "green"))
        self.tiles = {"a": "street", "b": "canal", "c": "street"} if self.chance(0.25) else {}
        self.areas = ("camp",) if self.tiles else ("camp", "ford")
        self.has_play = self.chance(0.8)
        self.has_rounds = self.has_play and self.chance(0.7)
        self.pieces()
        self.known, self.procedures = (), ()
        setups = self.setups()
        declarations = [*self.families.values(), *setups]
        if self.chance(0.3):
            scope = Scope("ready", (("x", "Troop"),), is_setup=True)
            declarations.append(Formula("def", "ready", [("x", all_of("Troop"))], self.test(scope)))
            self.defs.append("ready")
        declarations += [self.procedure() for _ in range(self.pick(0, 0, 1, 2))]
        if self.has_play:
            declarations.append(Routine("play", "play", body=self.sequence(self.scope("play"))))
        moves = [self.move() for _ in range(self.pick(2, 3) if self.phases or not self.has_play else 0)]
        declarations += [*moves, *self.rules(moves), *self.outcomes(), self.claim(), *self.states()]
        declarations = self.with_host(self.with_options(declarations, moves), moves, setups)
        return Tree(self.players, self.areas, self.tiles, declarations, self.settings)

    def scope(self, owner, **changes):
        return Scope(owner, self.known, may_roll=True, procedures=self.procedures).but(**changes)

    # Pieces and state

    def size(self, name, *numbers):
        if self.chance(0.7):
            return self.pick(*numbers)
        for each in [f"{name}[{player}]" for player in self.players] if name == "Troop" else [name]:
            self.settings[each] = self.pick(*numbers)
        return (1, 3)

    def pieces(self):
        hurt, actions = Store("hurt", "bool", (), False), Store("actions", "", range(3), self.pick(1, 2))
        number = self.size("Troop", 1, 1, 2) if len(self.players) == 2 else 1
        troop = Pieces("Troop", {"Troop": number}, "each", self.pick("camp", "camp", None), [hurt, actions])
        self.families["Troop"] = troop
        if self.chance(0.35):
            covers = ("front", "rear") if self.tiles else ()
            self.families["apc"] = Pieces(
                "apc", {"apc": None}, self.pick(None, "red"), None if covers else "camp", covers=covers
            )
            if self.chance(0.4):
                self.families["apc"].holds.append(("Troop", self.pick(None, 1)))
        if self.chance(0.75):
            sorts = {"Crate": 2, "Drum": 1} if self.chance(0.25) else {"Cargo": self.size("Cargo", 2, 3)}
            fields = self.pick(
                [], [], [], [Store("weight", "1..2", (1, 2), "open")], [Store("weight", "1..3", (1, 2, 3), "one each")]
            )
            self.families["Cargo"] = cargo = Pieces(
                "Cargo", sorts, None, self.pick("camp", "camp", "deck", None), fields
            )
            if self.chance(0.8):
                troop.holds.append(("Cargo", self.pick(None, 1, 1, 2)))
            if "apc" in self.families:
                self.families["apc"].holds.append(("Cargo", limit := self.pick(None, None, 2)))
                cargo.start = "apc" if not limit and self.chance(0.5) else cargo.start
        if self.chance(0.25):
            self.families["Card"] = Pieces("Card", dict.fromkeys(("ace", "king", "queen")), None, "deck")

    def states(self):
        refills = [
            *["phase"] * bool(self.phases),
            *(moment for moment in ("turn", "round") if moment in self.moments),
            None,
        ]
        for store in self.families["Troop"].fields:
            store.refill = self.pick(*refills) if store.name == "actions" or self.chance(0.2) else None
        self.families["Troop"].fields[1].type = "" if self.families["Troop"].fields[1].refill else "0..2"
        return [
            State("tally", "0..4", range(5), 1),
            State("score", "0..6", range(7), 0, index="Player"),
            State("flag", "bool", (), False, self.pick(None, *refills)),
            State("fuel", "0..2", range(3), 2, self.pick(None, *refills)),
            State("marked", "Troop or none", (), None),
        ]

    def setups(self):
        setups = []
        if self.tiles or self.chance(0.2):
            scope = self.scope("survey", is_setup=True)
            sort = "tile" if self.tiles else "Area"
            body = [
                Form("choose", [("home", Form("type", sort))], self.chooser(scope), False, []),
                Form("let", "luck", Form("dice", 1, 2)),
            ]
            setups.append(Routine("setup", "survey", body=body))
            self.known = (("home", sort), ("luck", "number"))
        for kind, family in self.families.items():
            if family.covers:
                choice = Form("choose", [("back", Form("type", "tile"))], name_of("red"), False, [])
                parking = Form("move", name_of("apc"), [name_of("home"), name_of("back")])
                setups.append(Routine("setup", "parking", body=[choice, parking]))
            elif kind in ("Troop", "Cargo") and family.start in (None, "deck") and self.chance(0.9):
                scope = self.scope(self.fresh("setup"), is_setup=True)
                setups.append(Routine("setup", scope.owner, body=[self.deployment(scope, kind)]))
        if self.chance(0.25):
            scope = self.scope(self.fresh("setup"), is_setup=True)
            when = [Form("when", operation(name_of("luck"), "==", 1))] if self.known and self.chance(0.3) else []
            setups.append(Routine("setup", scope.owner, when=when, body=self.block(scope)))
        return setups

    # Moves and rules

    def arguments(self, scope, number):
        arguments = []
        for _ in range(number):
            name, (among, sort) = self.fresh(), self.among(scope)
            arguments.append((name, among))
            scope = scope.plus(name, sort)
        return arguments, scope

    def procedure(self):
        scope, sorts = self.scope(self.fresh("procedure")), self.pick((), ("Player",), ("Troop",))
        arguments = [(self.fresh(), Form("type", sort) if sort == "Player" else all_of(sort)) for sort in sorts]
        for (name, _), sort in zip(arguments, sorts, strict=True):
            scope = scope.plus(name, sort)
        procedure = Routine("procedure", scope.owner, arguments, body=self.block(scope))
        self.procedures += ((procedure.name, sorts),)
        return procedure

    def move(self):
        keyword = self.pick(*["action"] * 5, "event", "rule", *["reaction"] * self.has_play)
        phases = (
            self.random.sample(self.phases, min(len(self.phases), self.pick(0, 1, 1, 2))) if keyword != "rule" else []
        )
        has_active = bool(self.phases) and all(is_led for _, is_led in phases or self.phases)
        scope = self.scope(self.fresh(keyword), has_active=has_active)
        arguments, scope = self.arguments(scope, self.pick(0, 1, 1, 2) if keyword != "rule" else self.pick(0, 0, 1))
        by = None
        if keyword == "reaction" or (keyword == "action" and (not self.has_play or self.chance(0.25))):
            by = "anyone" if not self.has_play and self.chance(0.2) else self.player(scope.still, 0)
        when = [Form("when", self.test(scope.still))] if self.chance(0.35) else []
        if scope.of("Troop") and self.chance(0.7):
            when.append(Form("spend", self.pick(1, 1, 1, 2), Form("field", scope.of("Troop")[-1], "actions")))
        elif keyword == "rule" or self.chance(0.5):
            when.append(Form("spend", 1, name_of("fuel")))
        during = tuple(name for name, _ in phases)
        move = Routine(keyword, scope.owner, arguments, when, self.block(scope), by, during)
        move.sorts = [sort for _, sort in scope.names[len(self.known) :]]
        return move

    def rules(self, moves):
        takes = {move.name: move.sorts for move in moves} | dict(self.procedures)
        moments = [*self.moments, *takes, "move", "remove", "remove"]
        rules, moment = [], None
        for _ in range(self.pick(0, 1, 2, 3, 4)):
            if not moment or self.chance(0.6):
                moment = (self.pick("before", "after"), self.pick(*moments))
            rules.append(self.rule(moment, takes.get(moment[1])))
        return rules

    def rule(self, moment, sorts):
        """So that none sets itself off, one on a piece moves only lesser kinds, and one on a procedure calls none."""
        scope = self.scope(self.fresh("rule"), has_active=moment[1] == "turn", depth=1)
        if moment[1] in ("move", "remove"):
            sorts = [self.kind(), *["Area"] * (moment[1] == "move" and self.chance(0.3))]
            scope = scope.but(movable=ALL_KINDS[ALL_KINDS.index(sorts[0]) + 1 :], procedures=())
        elif moment[1].startswith("procedure"):
            scope = scope.but(procedures=())
        elif sorts:
            sorts = sorts[: self.random.randint(0, len(sorts))]
        arguments = []
        for sort in sorts or ():
            among = Form("range", 1, 2) if sort == "number" else Form("type", sort)
            if sort in KINDS:
                # A move may take only one sort, and a rule on another would be refused.
                is_on_a_move = moment[1] not in ("move", "remove")
                among = self.group(sort, scope, of_any_sort=is_on_a_move) if self.chance(0.4) else all_of(sort)
            arguments.append((name := self.fresh(), among))
            scope = scope.plus(name, sort)
        if moment[1] in self.moments and self.chance(0.25):
            arguments, scope = self.arguments(scope, 1)
        when = [Form("when", self.test(scope.still))] if self.chance(0.3) else []
        if moment == ("after", "game"):
            when.append(Form("when", Form("won", self.player(scope.still, 0))))
        return Routine("rule", scope.owner, arguments, when, self.block(scope), moment=moment)

    # Outcomes and claims

    def outcomes(self):
        timings = ["once", None, *self.steps, *(f"end of {each}" for each in ("turn", "round") if each in self.moments)]
        outcomes = [self.outcome(self.pick(*timings) if self.has_play else None) for _ in range(self.pick(0, 1, 1, 2))]
        return outcomes + [
            self.outcome("end") for _ in range(self.pick(1, 1, 2) - (bool(outcomes) and self.chance(0.3)))
        ]

    def outcome(self, at):
        scope = self.scope(self.fresh("outcome")).still
        if self.has_play and not at and ("victory_check" in self.steps or "round" in self.moments):
            self.uses(scope, "timing", "at_once", "later")
        arguments, scope = self.arguments(scope, self.chance(0.2))
        when = [Form("when", self.test(scope))] if self.chance(0.4) else []
        if at != "end":
            # Something that does not hold from the start.
            when.append(
                Form(
                    "when",
                    self.pick(
                        operation(name_of("tally"), ">=", 3), operation(self.counter(scope), ">", 2), name_of("flag")
                    ),
                )
            )
        name = self.fresh()
        together = (
            "together",
            name,
            Form("or", operation(name_of(name), "==", self.player(scope, 0)), self.test(scope.plus(name, "Player"))),
        )
        best = ("win", self.rank(self.pick("most", "least"), scope, ties=["draw"] * 3))
        result = self.pick(
            *[("win", self.player(scope))] * 3, best, best, together, "draw", "draw" if at == "end" else "end"
        )
        if when and not arguments and self.chance(0.3):
            self.conditions.append(scope.owner)
        return Outcome(scope.owner, arguments, at, when, result)

    def claim(self):
        arguments, scope = self.arguments(self.scope("claim").still, self.chance(0.5))
        return Formula("always", "claim", arguments, self.test(scope))

    # Options and hosts

    def with_options(self, declarations, moves):
        watched = {each.moment[1] for each in declarations if isinstance(each, Routine) and each.moment}
        optional = [
            each
            for each in declarations
            if isinstance(each, Routine) and each.keyword not in ("play", "procedure", "setup")
        ]
        optional += [each for each in declarations if isinstance(each, Outcome) and each.name not in self.conditions]
        optional = [each for each in optional if each.name not in watched]
        if not optional or self.chance(0.7):
            return declarations
        chosen = self.pick(*optional)
        if chosen in moves:
            moves.remove(chosen)
        declarations = [each for each in declarations if each is not chosen]
        if self.known and self.chance(0.4):
            return [*declarations, Block("lucky", [chosen], operation(name_of("luck"), "==", 2))]
        self.settings["extra"] = self.chance(0.5)
        inside = [chosen, *([self.families["Card"]] if "Card" in self.families and self.chance(0.5) else [])]
        declarations = [*(each for each in declarations if each not in inside), Block("extra", inside)]
        if isinstance(chosen, Routine) and chosen.keyword == "action" and self.chance(0.5):
            rival = Routine(
                "action", chosen.name, body=[Form("set", name_of("tally"), "=", value_of(0))], by=name_of("red")
            )
            declarations.append(Block("plain", [rival], Form("not", name_of("extra"))))
        return declarations

    def with_host(self, declarations, moves, setups):
        if self.chance(0.65):
            return declarations
        host = [each for each in moves if self.chance(0.5)] + [self.families["Troop"]] * self.chance(0.5)
        if len(setups) > 1 and not self.known:
            host.append(setups[-1])
            if self.chance(0.5):
                setups[0].moment = ("before", setups[-1].name)
        own = [each for each in declarations if each not in host]
        for move in moves:
            if move not in host and self.chance(0.3):
                host.append(Routine("action", move.name, body=[Form("remove", all_of("Troop"))], by=name_of("red")))
            elif move in host and self.chance(0.4):
                own.append(self.amendment(move.name))
        has_actions = any(move.keyword == "action" for move in moves)
        if has_actions and self.chance(0.3):
            own.append(
                Routine("amend", "every action", body=[Form("set", name_of("flag"), "=", Form("not", name_of("flag")))])
            )
        return [Block("host", host), *own]

    def amendment(self, name):
        scope = self.scope(name, depth=0)
        when = [Form("when", self.test(scope.still))] if self.chance(0.5) else []
        return Routine("amend", name, when=when, body=[self.statement(scope)])
