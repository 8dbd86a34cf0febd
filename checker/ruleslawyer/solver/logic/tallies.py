"""How many pieces stand in each place, as sums that z3 can add up: 21 pieces do not fit 10 areas at two each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleslawyer.solver.logic import numbers as n
from ruleslawyer.solver.logic.rewrite import nodes, substitute, variables
from ruleslawyer.solver.logic.terms import Bool, Term, all_of, both, conjuncts, in_order, is_op


class _Cap(NamedTuple):
    """No more than `most` of these pieces are in the place."""

    pieces: frozenset[Term]
    most: int


def tallies_of(condition: Bool) -> Bool:
    """What follows from a condition on choices with few values: how many fit each place, and that each is in one."""
    room = all_of(_room_in_each_place(condition))
    pieces = dict.fromkeys(filter(_is_piece, (test.args[0] for test in _counted(both(condition, room)))))
    return both(room, *(n.equal(n.how_many(n.equal(piece, at) for at in _places([piece])), 1) for piece in pieces))


def _is_piece(term: Term) -> bool:
    return term.op == "variable"


def _places(pieces: Sequence[Term]) -> list[int]:
    return sorted({place for piece in pieces for place in range(piece.low, piece.high + 1)})


def _is_counted(term: Term) -> bool:
    return term.op == "cases" and term.data == (0, 1) and is_op(term.args[1], "is")


def _counted(condition: Bool) -> list[Term]:
    """The equations of which it counts how many hold."""
    return [term.args[1] for term in nodes(condition) if _is_counted(term)]


def _room_in_each_place(condition: Bool) -> Iterator[Bool]:
    """From requirements that limit how many others share a piece's place. The last piece in a place sees the rest."""
    limits: dict[Term, Bool] = {}
    met: set[Term] = set()
    for part in conjuncts(condition):
        pairs = [pair for pair in map(variables, _counted(part)) if len(pair) == 2]
        if pairs and len(shared := frozenset.intersection(*pairs)) == 1:
            limits[next(iter(shared))] = part
            met.update(*pairs)
    pieces = in_order(piece for piece in met if piece.sort == "int")
    for place in _places(pieces):
        room = 0
        for at, piece in enumerate(pieces):
            if piece.low <= place <= piece.high:
                there = substitute(limits.get(piece, True), {piece: place})
                cap = _cap_in(there, place)
                room = max(room, 0 if there is False else 1 + cap.most + len(set(pieces[:at]) - cap.pieces))
        yield n.at_most(n.how_many(n.equal(piece, place) for piece in pieces), room)


def _cap_in(condition: Bool, place: int) -> _Cap:
    atom = condition.args[0] if is_op(condition, "not") else condition
    if is_op(atom, "at_most_zero") and n.is_integral(atom.args[0]):
        parts, constant = n.linear_parts(atom.args[0] if atom is condition else n.subtract(1, atom.args[0]))
        if all(factor == 1 and _is_counted(term) and term.args[1].data == place for term, factor in parts):
            return _Cap(frozenset(term.args[1].args[0] for term, _ in parts), -constant)
    return _Cap(frozenset(), 0)
