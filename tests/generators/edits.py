"""Tiny scenarios, and edits to them. A scenario is a pick from each list of variants, and an edit picks some anew.

Many variants mean the same as their neighbours, so that many edits change nothing.
"""

from itertools import permutations

CHOOSERS = ["by red", "by red", "by blue", "by anyone", "at random", "", "by (if n == 1 then red else blue)"]


def _setup_variants(name):
    return {
        f"{name}_when": ["", "", "", "when n > 1", "when n >= 2", "when n < 3", "when n >= 1"],
        f"{name}_step": [
            *(f"choose {name}: 1..2 {chooser}" for chooser in CHOOSERS),
            f"choose {name}: 1..2 by red\n    require {name} >= 1",
            f"choose {name}: 1..3 by red\n    require {name} < 3",
            f"choose {name}: 1..2 by blue\n    require {name} > n - 1",
            f"choose {name}: 1..2 by blue if possible\n    require {name} > n - 1",
            f"choose {name}: 1..2 by blue if possible\n    require {name} >= n",
            f"let {name} = d2",
            f"let {name} = 3 - d2",
            f"let {name} = min(d3, 2)",
            f"let {name} = d3 until {name} < 3",
        ],
    }


PLAIN = {
    "players": ["red, blue", "blue, red"],
    "most": ["2", "2", "3"],
    "assume": ["", "", "assume few: n <= 2", "assume few: n < 3", "assume few: n != 2", "assume some: n >= 1"],
    "order": ["\n".join(f"{{{name}_setup}}" for name in order) for order in permutations("abc")],
    **_setup_variants("a"),
    **_setup_variants("b"),
    "c_step": [
        "choose c: 1..2 by red\n    require fits",
        "choose c: 1..2 by blue\n    require fits",
        "choose c: 1..2 by blue if possible\n    require fits",
        "choose c: 1..2 by blue\n    require fits and c != a",
        "for p in Player:\n        choose spy[p]: 1..1 by p\n    let c = 1",
        "let c = 1",
        "let c = n",
    ],
    "fits": ["c == 1", "c != 2", "c == 1 or c == 2", "c != 3", "true", "c != n"],
    "bonus": [("let bonus = 1", ""), ("", "let bonus = 1"), ("let bonus = 2", ""), ("", "let bonus = 2")],
    "top": ["2", "2", "3", "1"],
    "first": ["0", "0", "1 - 1", "(if a == 1 then 0 else 1)"],
    "luck": [
        ("", "pass", "true"),
        *(("state luck: 1..2 = 1", "luck = d2", t) for t in ("true", "luck == 1", "luck > 0")),
    ],
    "go": ["action go by red", "action go by blue", "action go by anyone", "event go", "rule go"],
    "go_when": ["x < 2", "x <= 1", "x < 3", "x != 2", "x < 2 and not y", "not (y or x >= 2)"],
    "go_does": ["x += 1", "x = 1 + x", "x += d2 - 1", "x += 2 - d2", "x += step", "x += if bonus == 1 then 1 else 0"],
    "step": ["1", "2 - 1", "min(d2, 1)", "d2"],
    "stop": ["action stop by blue", "action stop by red", "event stop", "action stop(k: 1..2) by blue"],
    "stop_when": ["x == 1", "x > 0 and x < 2", "x >= 1", "x == 3", "x > 3"],
    "stop_does": ["y = true", "y = not y", "y = d2 == 1", "y = d2 == 2", "y = d4 > 2", "y = d3 == 1"],
    "won_when": ["when x == 2", "when x >= 2", "when x > 1", "when x == 2 or y", "at end\n    when x == 2"],
    "winner": ["a == b or c == 2", "c == 2 or b == a", "a == b and c == 1", "a != b or c == 2"],
    "late": ["", "outcome late:\n    at end\n    draw", "outcome late:\n    when y\n    draw"],
}
PLAIN_TEXT = """\
players {players}
param n: 1..{most}
{assume}
{order}
def fits = {fits}
def step = {step}
state x: 0..{top} = {first}
state y: bool = false
{luck[0]}
{go}:
    when {go_when}
    {go_does}
    {luck[1]}
{stop}:
    when {stop_when} and {luck[2]}
    {stop_does}
outcome won:
    {won_when}
    win (if {winner} then red else blue)
{late}
"""
_SETUPS = {
    "a_setup": "setup first:\n    {a_when}\n    {a_step}\n    {bonus[0]}",
    "b_setup": "setup second:\n    {b_when}\n    {b_step}\n    {bonus[1]}",
    "c_setup": "setup third:\n    {c_step}",
}

TABLETOP = {
    "players": ["red, blue", "red, blue", "blue, red"],
    "places": ["areas camp, ford\npiles bag", "piles bag\nareas ford, camp", "areas camp, ford\npiles bag, spare"],
    "coins": ["1", "1", "2"],
    "deploy": ["by red", "by red", "by blue", "by anyone", "at random"],
    "rounds": ["1", "2", "2"],
    "turns": ["each player from red", "each player from red", "each player from blue", "each player"],
    "pace": ["once", "once", "once", ""],
    "upkeep": ["", "", "step rest", "pass", "score = score", "score = max(0, score - 1)"],
    "take_when": ["score < 2", "score <= 1", "score < 1", "true"],
    "take_does": [
        "move c to bag",
        "move c to bag\n    pass",
        "remove c",
        "if d2 == 1:\n        move c to bag",
        "if d2 == 2:\n        move c to bag",
        "if d3 == 1:\n        move c to bag",
    ],
    "guess": [
        "let r = d2\n    choose g: 1..2 by active",
        "let r = 3 - d2\n    choose g: 1..2 by active",
        "choose g: 1..2 by active\n    let r = d2",
        "let r = d2\n    choose g: 1..2 by opponent(active)",
        "let r = d2\n    choose g: 1..2 at random",
        "choose g: 1..2 at random\n    let r = d2",
    ],
    "guessed": ["g == r", "r == g", "g != r", "g >= r"],
    "rule": [
        "",
        "rule toll after take:\n    score = min(2, score + 1)",
        "rule toll before take:\n    score = min(2, score + 1)",
        "rule toll after round:\n    score = 0",
        "rule toll after turn:\n    when score > 2\n    score = 0",
    ],
    "judged": ["at once", "at once", "at end of turn", "at end of round", "at end"],
    "rich": [
        "any(Coin in bag)",
        "count(Coin in bag) >= 1",
        "count(Coin in bag) >= 2",
        "any(Coin in bag) and score > 0",
    ],
    "last": ["draw", "win blue", "when score < 3\n    draw"],
}
TABLETOP_TEXT = """\
players {players}
{places}
pieces {coins} Coin
state score: 0..2 = 0
state goes: 0..1 = 1 each turn
setup hoard:
    deploy Coin {deploy}
action take(c: Coin in camp) during dealing:
    when {take_when}
    spend goes
    {take_does}
action bet during dealing:
    when score < 2
    spend goes
    {guess}
    score = if {guessed} then 2 else score + 1
{rule}
play:
    for {rounds} rounds:
        {turns}:
            phase dealing {pace}
        {upkeep}
outcome rich:
    {judged}
    when {rich}
    win red
outcome dusk:
    at end
    {last}
"""
FAMILIES = {"plain": (PLAIN, PLAIN_TEXT), "tabletop": (TABLETOP, TABLETOP_TEXT)}


def picks(family, random):
    return {name: random.choice(variants) for name, variants in FAMILIES[family][0].items()}


def edited(family, picked, random):
    variants = FAMILIES[family][0]
    names = random.sample(sorted(variants), random.choice((1, 1, 1, 2)))
    return picked | {name: random.choice([v for v in variants[name] if v != picked[name]]) for name in names}


def text_of(family, picked):
    if "order" in picked:
        picked = picked | {"order": picked["order"].format(**_SETUPS).format(**picked)}
    return FAMILIES[family][1].format(**picked)
