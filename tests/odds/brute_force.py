"""Tiny random games, and their odds by trying every way to choose. It shares no code with the checker."""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from hypothesis import strategies as st

RESULTS = ("red", "blue", "draw")
KINDS = ("red", "red", "blue", "blue", "anyone", "event")


class Tiny(NamedTuple):
    """`spots[s]` lists moves as (kind, the target for each face of a die). After the spots come `RESULTS`, a state in
    which nothing can happen, and a value outside the type. The setup's `opener` picks one of `firsts`."""

    spots: list
    opener: str
    firsts: list


@st.composite
def tiny_games(draw):
    size = draw(st.integers(1, 4))
    target = st.sampled_from([*range(size)] * 3 + [size, size + 1] * 2 + [size + 2, size + 3, size + 4])
    faces = st.lists(target, min_size=1, max_size=4)
    moves = st.lists(st.tuples(st.sampled_from(KINDS), faces), min_size=1, max_size=3)
    rules = st.lists(st.tuples(st.just("rule"), faces), min_size=1, max_size=2)
    spots = draw(st.lists(st.one_of(moves, moves, rules), min_size=size, max_size=size))
    firsts = draw(st.lists(st.integers(0, size), min_size=1, max_size=2, unique=True))
    return Tiny(spots, draw(st.sampled_from(["by red", "by blue", "by anyone", "at random"])), firsts)


def rules_of(game):
    size = len(game.spots)
    lines = ["players red, blue", "setup opening:", f"    choose first: 0..{size} {game.opener}"]
    lines += [f"    require {' or '.join(f'first == {spot}' for spot in game.firsts)}"]
    lines += [f"state spot: 0..{size + 3} = first"]
    for spot, moves in enumerate(game.spots):
        for number, (kind, faces) in enumerate(moves):
            name = f"m{spot}_{number}"
            lines.append(f"{kind} {name}:" if kind in ("rule", "event") else f"action {name} by {kind}:")
            target = " + ".join(f"(if r == {face} then {to} else 0)" for face, to in enumerate(faces, 1))
            lines += [f"    when spot == {spot}", f"    let r = dice(1, {len(faces)})", f"    spot = {target}"]
    for offset, result in enumerate(("win red", "win blue", "draw")):
        lines += [f"outcome o{offset}:", f"    when spot == {size + offset}", f"    {result}"]
    return "\n".join(lines) + "\n"


def _moves(game):
    """By state, with the setup as the state -1."""
    kind = game.opener.split()[1]
    opening = [("rule", game.firsts)] if kind == "random" else [(kind, [first]) for first in game.firsts]
    return {-1: opening, **dict(enumerate(game.spots))}


def _follow(game, picked):
    """Each result's chance, and the mean number of moves, if each state takes its picked moves equally often."""
    rows = {state: defaultdict(Fraction) for state in picked}
    for state, moves in picked.items():
        rows[state]["moves"] = Fraction(state >= 0 or game.opener != "at random")
        for _, faces in moves:
            for target in faces:
                rows[state][target] += Fraction(1, len(faces) * len(moves))
    for state in sorted(rows, reverse=True):
        row = rows.pop(state)
        stays = row.pop(state, 0)
        row = {"endless": 1} if stays == 1 else {key: share / (1 - stays) for key, share in row.items()}
        for other in rows.values():
            factor = other.pop(state, 0)
            for key, share in row.items():
                other[key] += factor * share
    chances = {result: row.get(len(game.spots) + offset, 0) for offset, result in enumerate(RESULTS)}
    return {**chances, "none": 1 - sum(chances.values()), "moves": None if row.get("endless") else row["moves"]}


def brute_force(game):
    moves = _moves(game)
    every = {
        picks: _follow(game, {state: [moves[state][pick]] for state, pick in zip(moves, picks, strict=True)})
        for picks in product(*(range(len(options)) for options in moves.values()))
    }
    at_random = _follow(game, moves)
    figures = {
        result: {
            "low": min(chances[result] for chances in every.values()),
            "high": max(chances[result] for chances in every.values()),
            "random": at_random[result],
        }
        for result in (*RESULTS, "none")
    }
    for player in ("red", "blue"):
        own = [[n for n, (kind, _) in enumerate(options) if kind in (player, "anyone")] for options in moves.values()]
        others = [[n for n, (kind, _) in enumerate(options) if kind != player] for options in moves.values()]
        figures[player]["best"] = max(
            min(every[picks][player] for picks in product(*(a + b for a, b in zip(plan, others, strict=True))))
            for plan in product(*([[n] for n in picks] or [[]] for picks in own))
        )
    return figures, at_random["moves"]
