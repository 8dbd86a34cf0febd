"""The pieces of a position, as markers on its board."""

from ruleslawyer.book.english import words as w
from ruleslawyer.book.pictures.markers import Marker
from ruleslawyer.explain.table import pieces_of
from ruleslawyer.interpreter.configuration import Configuration, StateValues
from ruleslawyer.interpreter.names import player_name


def piece_markers(state: StateValues, world: Configuration) -> list[Marker]:
    """The first player's are dark, so that the sides can be told apart at a glance."""
    pieces = pieces_of(state, world)
    first = min((piece.run.owner for piece in pieces if piece.run.owner is not None), default=None)
    markers = []
    for piece in pieces:
        owner = piece.run.owner
        name = w.type_words(piece.run.kind if piece.number or "'s " in piece.name else piece.name)
        name = f"{w.words(player_name(owner, world))}’s {name}" if owner is not None and "'s " in piece.name else name
        markers += [Marker(name, tile, piece.number, owner is not None and owner == first) for tile in piece.tiles]
    return markers
