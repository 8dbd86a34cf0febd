"""A board as plain data. Everywhere else, a tile is its position in `Board.tiles`."""

from functools import cached_property

from ruleslawyer.nodes import record


@record
class Board:
    name: str
    tiles: tuple[str, ...]
    links: tuple[tuple[int, int], ...]
    """Each joined pair once, the lower tile first, sorted."""
    kinds: tuple[int, ...]
    """For each tile, the position of its kind among the members of the type `Kind`."""
    cells: tuple[tuple[int, int], ...] | None = None
    """Each tile's column and row, from 0, where the board is a map."""
    generated: bool = False
    is_hex: bool = False
    """Its tiles are hexagons, and every second row lies half a tile to the right."""
    opaque: frozenset[int] = frozenset()
    """The kinds that block sight."""

    @cached_property
    def neighbours(self) -> tuple[tuple[int, ...], ...]:
        joined: list[list[int]] = [[] for _ in self.tiles]
        for a, b in self.links:
            joined[a].append(b)
            joined[b].append(a)
        return tuple(tuple(sorted(others)) for others in joined)


@record
class Recipe:
    """What a `generate` line asks for. Both ranges include their ends."""

    name: str
    tiles: tuple[int, int]
    loops: tuple[int, int]
    kinds: tuple[int, ...]
