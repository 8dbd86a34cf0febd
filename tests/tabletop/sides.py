"""The reference and the product behind one face: what is seen at a node of the game, and what can follow it.

A fault is a node too: its code and its subject. Pieces, places and players go by the reference's names.
"""

from fractions import Fraction
from functools import cache
from itertools import chain, groupby, permutations, product
from operator import attrgetter
from typing import NamedTuple

from ruleslawyer.core.declarations import Claim, Setup, State, Watch, written_name
from ruleslawyer.core.flow import COUNTER
from ruleslawyer.core.statements import Choose
from ruleslawyer.core.types import EnumType, PlaceType, TileType, without_none
from ruleslawyer.interpreter.configuration import Configuration
from ruleslawyer.interpreter.configurations import boards_of
from ruleslawyer.interpreter.evaluate import evaluate, holds, layout
from ruleslawyer.interpreter.game import Game, argument_lists
from ruleslawyer.interpreter.pinning import pin
from ruleslawyer.interpreter.setups import Completed, begin
from ruleslawyer.typecheck.load import load_text
from ruleslawyer.values.faults import Fault
from tests.tabletop import reference_game
from tests.tabletop.reference_table import Piece


class Mishap(NamedTuple):
    code: str
    subject: str


class Reference:
    def __init__(self, tree):
        self.start = reference_game.Game(tree)

    def renamings(self):
        runs = [
            [piece.name for piece in run] for _, run in groupby(self.start.rules.pieces, attrgetter("sort", "owner"))
        ]
        return [dict(zip(chain(*runs), chain(*orders), strict=True)) for orders in product(*map(permutations, runs))]

    def key(self, game):
        return game.key()

    def position(self, game):
        position = {("round",): game.round, ("active",): game.active}
        for piece, places in game.where.items():
            position |= {
                (part, piece.name): _name(place)
                for part, place in zip(piece.family.covers or ["place"], places, strict=True)
            }
        for (name, index), value in game.values.items():
            position[(name, _name(index)) if index else (name,)] = _name(value)
        return position

    def verdicts(self, game):
        """Where claims are judged: those that are false, and the kinds that are left behind."""
        return frozenset(game.false_claims() | game.left_behind()) if game.is_settled else None

    def results(self, game):
        return game.results

    def options(self, game):
        return {(by, name, tuple(map(_name, values))): (by, name, values) for by, name, values in game.options or ()}

    def after(self, game, option):
        return [(Mishap(*node) if isinstance(node, tuple) else node, chance) for node, chance in game.after(option)]


def _name(value):
    return value.name if isinstance(value, Piece) else value


class Playing(NamedTuple):
    game: Game
    state: tuple


class Lowered:
    """A node is a step of the setups that stay in the core, or else a state of play."""

    def __init__(self, tree):
        self.scenario = scenario = load_text(str(tree))
        settings = {name: str(value).lower() for name, value in tree.settings.items() if name in scenario.by_name}
        pins = pin(scenario, settings)
        self.world = Configuration(scenario, pins.settings, next(boards_of(scenario, pins)) if tree.tiles else None)
        self.tiles, self.players = list(tree.tiles), tree.players
        self.names = {}
        for pieces in scenario.flow.pieces:
            owner = None if pieces.owner is None else tree.players[pieces.owner]
            for n in range(pieces.run.most) if pieces.kind not in ("Card", "apc") else ():
                self.names[pieces.run.first + n] = f"{pieces.kind} {n + 1} of {owner}"
        self.slots = layout(self.world)
        self.shown = {}
        for (name, indexes), at in self.slots.items():
            state = scenario.get(State, name)
            if state.role not in ("hidden", "variable"):
                label = state.role if state.role in ("round", "active") else state.label or name
                self.shown[label, *self.all_named(indexes, state.indexes)] = at, state.type
        self.turn = cache(lambda node: node.game.turn(node.state))
        self.start = self.entered(lambda: begin(self.world, scenario.all(Setup)))

    def named(self, value, type_):
        match without_none(type_) if value is not None else None:
            case EnumType(members=members):
                return members[value]
            case TileType() | PlaceType() if value >= 0:
                return self.tiles[value]
            case PlaceType(names=names):
                return self.names.get(value) or names[value]
        return value

    def all_named(self, values, variables):
        return tuple(self.named(value, variable.type) for value, variable in zip(values, variables, strict=True))

    def entered(self, stage):
        try:
            if not isinstance(stage := stage(), Completed):
                return stage
            game = Game(self.world, stage.choices)
            return Playing(game, game.first_state())
        except Fault as fault:
            return _mishap(fault)

    def key(self, node):
        return node if isinstance(node, Playing) else id(node)

    def point(self, node):
        return self.scenario.flow.points[node.state[self.slots[COUNTER, ()]]]

    def position(self, node):
        if isinstance(node, Playing):
            return {slot: self.named(node.state[at], type_) for slot, (at, type_) in self.shown.items()}
        return None

    def verdicts(self, node):
        if not (isinstance(node, Playing) and self.point(node).settled):
            return None
        found = set()
        for probe in (*self.scenario.all(Claim), *self.scenario.all(Watch)):
            for arguments in argument_lists(probe.parameters, self.world.frame()):
                frame = node.game.frame(probe.name, probe.parameters, arguments, node.state)
                if isinstance(probe, Claim) and holds(probe.given, frame) and not evaluate(probe.test, frame):
                    found.add(written_name(probe.name))
                elif isinstance(probe, Watch) and probe.code == "left-behind" and evaluate(probe.test, frame):
                    found.add(probe.subject)
        return frozenset(found)

    def results(self, node):
        if not isinstance(node, Playing) or (turn := self.turn(node)).options or turn.fault:
            return None
        held = [
            (written_name(each.outcome.name), result)
            for each in turn.outcomes
            for result in (each.result if isinstance(each.result, tuple) else [each.result])
            if result is not None
        ]
        return frozenset((name, "draw" if result == "draw" else self.players[result]) for name, result in held)

    def options(self, node):
        if not isinstance(node, Playing):
            return self.setup_options(node)
        options = self.turn(node).options
        role = options[0].move.role if options else "flow"
        is_open_field = role == "choice" and options[0].move.kind == "event" and self.point(node).stage == "setup"
        if (
            role in ("flow", "rule", "order", "draw")
            or is_open_field
            or (role in ("choice", "open") and len(options) == 1)
        ):
            return {}
        found = {self.label(option): option for option in options}
        assert len(found) == len(options), f"A move is offered twice: {sorted(map(str, map(self.label, options)))}"
        return found

    def label(self, option):
        move = option.move
        by = {"rule": "nobody" if move.role == "open" else "rule", "event": "host", "action": "anyone"}[move.kind]
        values = self.all_named(option.arguments, move.parameters)
        return by if option.by is None else self.players[option.by], written_name(move.name), values

    def setup_options(self, step):
        if not isinstance(step.line, Choose) or step.line.chooser == "random" or len(legal := list(step.legal())) < 2:
            return {}
        by = step.line.chooser if step.chooser() is None else self.players[step.chooser()]
        return {(by, step.setup.name, self.all_named(values, step.blanks)): values for values in legal}

    def after(self, node, option):
        if not isinstance(node, Playing):
            ways = [option] if option else list(node.legal() if isinstance(node.line, Choose) else node.rolls())
            chances = (
                dict.fromkeys(ways, Fraction(1, len(ways))) if isinstance(node.line, Choose) else node.rolls().chances()
            )
            return [
                (self.entered(lambda values=values: node.after(values)), chance) for values, chance in chances.items()
            ]
        turn = self.turn(node)
        if turn.fault:
            return [(_mishap(turn.fault), 1)]
        options = [option] if option else turn.options
        return [
            (_mishap(state) if isinstance(state, Fault) else Playing(node.game, state), chance / len(options))
            for each in options
            for state, chance in node.game.branches(each, node.state).chances().items()
        ]


def _mishap(fault):
    return Mishap(fault.code, written_name(fault.subject))
