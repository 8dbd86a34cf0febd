"""All that one version of a scenario does, listed by the interpreter. It shares no code with the comparison."""

from collections import Counter
from itertools import islice, starmap, zip_longest
from operator import ne

import networkx as nx

from ruleslawyer.checks.queries import value_query
from ruleslawyer.core import declarations as d
from ruleslawyer.core.reads import Reads, play_reads, reads
from ruleslawyer.core.statements import Choose
from ruleslawyer.interpreter.configurations import worlds
from ruleslawyer.interpreter.evaluate import evaluate, field_size, layout
from ruleslawyer.interpreter.game import Game, argument_lists
from ruleslawyer.interpreter.replay import query_results
from ruleslawyer.interpreter.setups import Step, following, start, starts
from ruleslawyer.interpreter.tiles import allowed_tiles
from ruleslawyer.limits import GaveUp
from ruleslawyer.search.setup_tree import Budget
from ruleslawyer.values.faults import Fault

MOST_CASES = 20_000
PLAY = "<play>"
VALUED = d.Const | d.Def | d.Table | d.Odds


def differing(old, new, pins):
    """The names of what differs (`PLAY` for play), and of what is too large to list.

    Each version lists its behaviour in a fixed order, so the first unequal items settle it.
    """
    found, too_large = set(), set()
    for name in _aspects(old):
        read = [_read(side, name) for side in (old, new)]
        names = read[0] | read[1]
        if any(_text(old, each) != _text(new, each) for each in names):
            try:
                if any(starmap(ne, zip_longest(*(_behaviour(side, name, names, pins) for side in (old, new))))):
                    found.add(name)
            except GaveUp:
                too_large.add(name)
    return found, too_large


def _aspects(scenario):
    kinds = VALUED | d.Setup | d.Route | d.Field | d.BoardDef
    names = [each.name for each in scenario.declarations if isinstance(each, kinds) and not reads(scenario, each).state]
    return [*names, "<worlds>", PLAY]


def _figures(scenario):
    """What reads state, though play does not read it."""
    in_play = play_reads(scenario).names
    valued = [each for each in scenario.declarations if isinstance(each, VALUED) and each.name not in in_play]
    return [each for each in valued if reads(scenario, each).state]


def _read(scenario, name):
    if name == "<worlds>":
        return reads(scenario, *scenario.all(d.Param), *scenario.all(d.Assumption)).names
    return (play_reads(scenario, _figures(scenario)) if name == PLAY else reads(scenario, scenario.by_name[name])).names


def _text(scenario, name):
    """With the rulings that have touched it."""
    declared = scenario.by_name.get(name)
    return declared and [each.extent.text for each in (declared, *map(scenario.by_name.get, declared.rulings))]


def _behaviour(scenario, name, names, pins):
    declared, needed, budget = scenario.by_name.get(name), Reads(scenario, frozenset(names)), Budget(MOST_CASES)
    if isinstance(declared, d.BoardDef):
        yield declared.board
        return
    for world in worlds(needed, pins):
        if world.open_params:
            raise GaveUp("A param is real.")
        yield world.settings, world.board
        if isinstance(declared, d.Field):
            yield field_size(world)
        elif isinstance(declared, d.Setup):
            yield from _tree(start(world, needed.setups), budget)
        elif name != "<worlds>":
            for choices in starts(world, needed.setups, budget.spend):
                yield choices
                game = Game(world, choices)
                yield from _graph(game, budget) if name == PLAY else [results_of(declared, game, (), budget)]


def what_is_due(stage):
    try:
        if not isinstance(stage, Step):
            return isinstance(stage, Fault)
        named = getattr(stage.line, "chooser", "dice")
        return [blank.slot for blank in stage.blanks], named if isinstance(named, str) else stage.chooser()
    except Fault:
        return True


def _tree(stage, budget):
    yield what_is_due(stage), getattr(stage, "choices", None)
    if isinstance(stage, Step):
        try:
            is_choice = isinstance(stage.line, Choose)
            ways = dict.fromkeys(stage.legal(budget.spend)) if is_choice else stage.rolls().chances()
        except Fault:
            return
        yield ways
        for values in sorted((values for values in ways if not isinstance(values, Fault)), key=repr):
            yield from _tree(following(stage, values), budget)


def results_of(declared, game, state=(), budget=None):
    world, frame = game.world, game.frame(declared.name, (), (), state)
    if isinstance(declared, d.Route):
        return _ways(declared, frame)
    query, results = value_query(world.scenario, declared), {}
    for arguments in argument_lists(query.parameters, frame):
        if budget:
            budget.spend()
        if spread := query_results(query, world, game.choices, arguments, state):
            results[arguments] = spread.chances()
    return results


def _ways(route, frame):
    try:
        ends = evaluate(route.start, frame), evaluate(route.goal, frame)
        allowed = allowed_tiles(route.via, route.span, frame)
    except Fault as fault:
        return fault
    graph = nx.Graph(frame.world.board.links)
    graph.add_nodes_from(range(len(frame.world.board.tiles)))
    try:
        return ends, set(map(tuple, islice(nx.all_shortest_paths(graph.subgraph(allowed or graph), *ends), 1000)))
    except nx.NetworkXException:
        return ends, None


def position(game, state):
    """The outcomes, and the moves with their odds. All faults count alike."""
    turn, moves = game.turn(state), {}
    for option in turn.options:
        odds = Counter()
        for result, chance in game.branches(option, state).chances().items():
            odds[None if isinstance(result, Fault) else result] += chance
        moves[option.move.name, option.arguments] = option.by, odds
    held = {(holding.outcome.name, holding.arguments, holding.result) for holding in turn.outcomes}
    return bool(turn.fault), held, moves


def first_state(game):
    try:
        return game.first_state()
    except Fault:
        return None


def _graph(game, budget):
    queue = [first_state(game)]
    seen, figures = {None, *queue}, _figures(game.world.scenario)
    yield tuple(layout(game.world)), queue[0]
    for state in queue if queue[0] is not None else ():
        budget.spend()
        yield (found := position(game, state)), [results_of(each, game, state) for each in figures]
        fresh = {after for _, odds in found[2].values() for after in odds} - seen
        seen |= fresh
        queue += sorted(fresh, key=repr)
