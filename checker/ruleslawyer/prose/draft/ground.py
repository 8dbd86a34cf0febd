"""What a game is played on, by the words of its text, and the host that stands in for that."""

import re
from collections.abc import Sequence
from itertools import product
from string import ascii_lowercase

from ruleslawyer.prose.document import Sentence
from ruleslawyer.prose.draft.constants import field_size
from ruleslawyer.prose.draft.stage import INCHES, Ground, N, Stage, amount_in
from ruleslawyer.prose.numbers import figure, value_of

_LISTS_AREAS = re.compile(
    r"\b(?:areas|zones|regions|locations|rooms|sectors)(?::|, namely| are| called) "
    r"(?P<names>[a-z', ]+ and [a-z' ]+)\.?$"
)
_SIGNS: dict[Ground, re.Pattern[str]] = {
    "inches": re.compile(r"\d ?(?:\"|inch)|\binches\b|\b(?:table|board) edge|\bbase contact"),
    "tiles": re.compile(r"\b(?:tiles?|squares|hex(?:es)?|grid|spaces|(?:an?|one|same|adjacent) (?:square|space))\b"),
    "areas": re.compile(
        r"(?<!deployment )(?<!playing )(?<!play )(?<!starting )\b(?:areas?|zones?|regions?|locations|rooms|sectors?)\b"
    ),
}
_GRID = re.compile(
    rf"\b(?:grid of )?(?P<a>{N}) ?(?:x|×|by) ?(?P<b>{N})(?: [a-z]+)? (?:grid|board|tiles|squares|hexes|spaces|map)\b"
)
_DEPLOYS = re.compile(
    rf"\b(?:deploy\w*|sets? up|places?|starts?)\b.*?\b(?:within|up to) (?P<n>{INCHES}) (?:of|from) "
    r"[a-z' ]*?\b(?P<of>edge|corner)"
)
_EDGES = ("south", "north", "west", "east")
_CORNERS = ("south_west", "north_east", "north_west", "south_east")
_LARGEST_GRID = 12
_TILE_CAPACITY = 8


def ground_in(sentences: Sequence[Sentence]) -> Ground | None:
    """That of which most sentences speak. The size of a table or of a grid, or a list of areas, counts for more."""
    votes = {ground: sum(bool(sign.search(s.text.plain)) for s in sentences) for ground, sign in _SIGNS.items()}
    votes["inches"] += any(map(field_size, sentences))
    votes["tiles"] += 2 * any(_GRID.search(s.text.plain) for s in sentences)
    votes["areas"] += 2 * any(_LISTS_AREAS.search(s.text.plain) for s in sentences)
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] else None


def read_table(sentences: Sequence[Sentence], stage: Stage) -> None:
    """Its size, or its areas."""
    for sentence in sentences:
        grid, areas = _GRID.search(sentence.text.plain), _LISTS_AREAS.search(sentence.text.plain)
        if stage.ground == "inches" and (size := field_size(sentence)):
            stage.size = int(size[0]), int(size[1])
            return
        if stage.ground == "tiles" and grid:
            width, depth = int(value_of(grid["a"])), int(value_of(grid["b"]))
            if 3 <= min(width, depth) <= max(width, depth) <= _LARGEST_GRID:
                stage.size, stage.laid_out_by = (width, depth), sentence
                return
        if stage.ground == "areas" and areas:
            for name in re.split(r",? and |, ", areas["names"])[:_LARGEST_GRID]:
                stage.place(name)
            stage.laid_out_by = sentence
            return


def host_lines(sentences: Sequence[Sentence], stage: Stage) -> list[str]:
    """Comes last, when all the places are known. What the text itself says is declared at its sentence."""
    table = {"areas": _areas, "tiles": _tiles, "inches": _inches}[stage.ground](sentences, stage)
    lines = [f'use library "{stage.ground}"', *table]
    lines += (line for own in stage.stand_ins.values() for line in ("", *own))
    return ["host:", *(f"    {line}".rstrip() for line in lines)]


def _may_deploy(place: str, tests: dict[str, str]) -> list[str]:
    text = "\n    or ".join(f"p == {side} and {test}" for side, test in tests.items())
    return f"def may_deploy(p: Player, {place}) = ({text})".split("\n")


def _starts(stage: Stage) -> dict[str, str]:
    return {side: stage.starts.get(side) or stage.name(f"{side} start", "start") for side in stage.sides}


def _areas(sentences: Sequence[Sentence], stage: Stage) -> list[str]:
    starts = _starts(stage)
    middle = [] if stage.laid_out_by else [stage.place("middle")]
    areas = f"areas {', '.join(dict.fromkeys([*starts.values(), *middle, *stage.places]))}"
    deploys = _may_deploy("a: Area", {side: f"a == {area}" for side, area in starts.items()})
    if not stage.laid_out_by:
        doubt = "# Assumed: the table is these areas, each next to all others, and every side starts in its own."
        return [doubt, areas, *deploys]
    stage.declare([areas], stage.laid_out_by)
    return ["# Assumed: each area is next to all others, and every side starts in its own.", *deploys]


def _tiles(sentences: Sequence[Sentence], stage: Stage) -> list[str]:
    """The sides start in the corners, and the named places are those nearest to the middle."""
    starts = _starts(stage)
    homes = list(dict.fromkeys(starts.values()))
    kinds = [*homes, *(place for place in stage.places if place not in homes)]
    width, depth = stage.table
    while width * depth < len(kinds) + 2:
        width += 1
    right, top = width - 1, depth - 1
    rim = [(0, top), (right, 0), (0, 0), (right, top), (width // 2, top), (width // 2, 0)][: len(homes)]
    inner = sorted(product(range(width), range(depth)), key=lambda at: abs(2 * at[0] - right) + abs(2 * at[1] - top))
    marks = dict(zip([*rim, *(at for at in inner if at not in rim)], ascii_lowercase[: len(kinds)], strict=False))
    is_hex = any(re.search(r"\bhex", sentence.text.plain) for sentence in sentences)
    board = [
        f"board {stage.name('battlefield', 'board')}:",
        "    map:",
        *(f'        "{"".join(marks.get((x, y), "#") for x in range(width))}"' for y in range(depth)),
        *["    hex"] * is_hex,
        *(f'    legend "{letter}" as {kind}' for letter, kind in zip(ascii_lowercase, kinds, strict=False)),
    ]
    if stage.laid_out_by:
        stage.declare(["# Assumed: where the marked tiles lie.", *board], stage.laid_out_by)
    return [
        f"type Kind = {' | '.join([stage.name('plain', 'kind of tile'), *kinds])}",
        *([] if stage.laid_out_by else ["# Assumed: this board. Draw your own, with # for a tile.", *board]),
        "# Assumed: every side starts on a tile of its own.",
        *_may_deploy("t: tile", {side: f"kind(t) == {kind}" for side, kind in starts.items()}),
        *[f"const tile_capacity = {stage.largest_force}"] * (stage.largest_force > _TILE_CAPACITY),
    ]


def _inches(sentences: Sequence[Sentence], stage: Stage) -> list[str]:
    width, depth = stage.table
    lines = [] if stage.size else ["# Assumed: the table is 48 by 48 inches."]
    for number, place in enumerate(stage.places, 1):
        x = width // 2 if place == "middle" else width * number // (len(stage.places) + 1)
        lines += [
            "# Assumed: where this lies, and its size.",
            f"zone {place}: distance(it, point({x}, {depth // 2})) <= 4",
        ]
    if len(stage.sides) > len(_EDGES):
        return [*lines, "# Assumed: models may start anywhere."]
    matches = ((s, _DEPLOYS.search(s.text.plain)) for s in sentences if s not in stage.placed_by.values())
    sentence, match = next(((s, match) for s, match in matches if match), (None, None))
    named = stage.side_in(sentence.text.plain[: match.start("n")]) if sentence and match else None
    reaches = [figure(amount_in(match["n"])) if match and named in (side, None) else "6" for side in stage.sides]
    if match and match["of"] == "corner":
        what, tests = "corner", [f"within(at, corner({at}), {n})" for at, n in zip(_CORNERS, reaches, strict=False)]
    else:
        what, tests = "edge", [f"edge_distance(at, {at}) <= {n}" for at, n in zip(_EDGES, reaches, strict=False)]
    deploys = _may_deploy("at: point", dict(zip(stage.sides, tests, strict=False)))
    if not sentence:
        return [*lines, "# Assumed: every side starts within 6 inches of an edge of its own.", *deploys]
    others = ", and that the others start within 6 inches of theirs" if named else ""
    stage.declare([f"# Assumed: which {what} each side has{others}.", *deploys], sentence)
    return lines
