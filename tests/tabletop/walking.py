"""Plays random games on two sides at once, and compares all that players see.

What they do not see (a `let`, or which rules have run) may differ, so each side is followed in every node that fits
what has been seen so far. Rules and pieces that have no order go in each order alike, as in random play.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from tests.tabletop.sides import Mishap

MOST_SIGHTS = 30
MOST_NODES = 250


class TooWide(Exception):
    """There are too many ways from one sight to the next to follow them all."""


class Sight(NamedTuple):
    """`kind` is `fault`, `settled`, `decision` or `over`."""

    kind: str
    position: frozenset | None
    details: frozenset


def sight(side, node, settled, slots):
    """What is seen here, if anything. Where claims are judged, that is only something other than was last `settled`."""
    if isinstance(node, Mishap):
        return Sight("fault", None, frozenset([node]))

    def position():
        whole = side.position(node)
        return frozenset((slot, whole[slot]) for slot in slots)

    if (verdicts := side.verdicts(node)) is not None and (seen := Sight("settled", position(), verdicts)) != settled:
        return seen
    if options := side.options(node):
        is_under_way = not any(name == "survey" for _, name, _ in options)
        return Sight("decision", position() if is_under_way else None, frozenset(options))
    if (results := side.results(node)) is not None:
        return Sight("over", position(), results)
    return None


def next_sights(side, nodes, settled, slots):
    """The nodes at which each sight can be next, with their chances."""
    sights, count = {}, 0
    while nodes:
        merged = {}
        for node, chance in nodes:
            merged.setdefault(node if isinstance(node, Mishap) else side.key(node), [node, 0])[1] += chance
        nodes, count = [], count + len(merged)
        if count > MOST_NODES:
            raise TooWide
        for node, chance in merged.values():
            if seen := sight(side, node, settled, slots):
                sights.setdefault(seen, []).append((node, chance))
            else:
                nodes += [(following, chance * share) for following, share in side.after(node, None)]
    return sights


def chances(sights):
    weights = {seen: sum(chance for _, chance in nodes) for seen, nodes in sights.items()}
    total = sum(weights.values())
    return {seen: Fraction(weight) / total for seen, weight in weights.items()}


def walk(reference, lowered, random):
    """Plays one game, and counts what it compared. Raises `AssertionError` where the sides differ."""
    sides, slots = (reference, lowered), list(lowered.shown)
    assert set(reference.position(reference.start)) - {("round",), ("active",)} <= set(slots)
    nodes, settled, story, counts = [[(side.start, 1)] for side in sides], None, [], Counter()
    for _ in range(MOST_SIGHTS):
        try:
            sights = [next_sights(side, own, settled, slots) for side, own in zip(sides, nodes, strict=True)]
        except TooWide:
            return counts + Counter(["too wide"])
        expected, found = map(chances, sights)
        if expected != found:
            # Where nothing tells pieces apart, the lowering may take the first. From then on, names do not match.
            assert _unnamed(expected, reference) == _unnamed(found, reference), _difference(expected, found, story)
            return counts + Counter(["renamed"])
        # Games that go on are worth more than those that meet a fault, whose chance has been compared already.
        going_on = [seen for seen in expected if seen.kind != "fault"]
        counts.update({min(seen.details).code if seen.kind == "fault" else seen.kind for seen in expected})
        if not going_on or (seen := random.choice(going_on)).kind == "over":
            return counts
        nodes = [own[seen] for own in sights]
        story.append(seen)
        if seen.kind == "settled":
            settled = seen
            continue
        story.append(option := random.choice(sorted(seen.details, key=str)))
        nodes = [
            [(on, chance * share) for node, chance in own for on, share in side.after(node, side.options(node)[option])]
            for side, own in zip(sides, nodes, strict=True)
        ]
    return counts


def _unnamed(sights, reference):
    """The chance of each set of sights that differ only in the names of interchangeable pieces."""

    def renamed(thing, names):
        if isinstance(thing, tuple | frozenset):
            return (frozenset if isinstance(thing, frozenset) else tuple)(renamed(each, names) for each in thing)
        return names.get(thing, thing)

    sets = Counter()
    for seen, chance in sights.items():
        sets[frozenset(renamed(seen, names) for names in reference.renamings())] += chance
    return sets


def _difference(expected, found, story):
    lines, last = [], frozenset()

    def told(seen):
        changes = (f"{'/'.join(slot)}={value}" for slot, value in sorted((seen.position or last) - last, key=str))
        return f"{seen.kind} {', '.join(changes)} {sorted(seen.details, key=str)}"

    for each in story:
        lines.append(told(each) if isinstance(each, Sight) else f"  takes {each}")
        last = (isinstance(each, Sight) and each.position) or last
    for title, own, other in (("reference", expected, found), ("lowering", found, expected)):
        lines += [f"The {title}: {p} {told(seen)}" for seen, p in own.items() if other.get(seen) != p][:4]
    return "\n".join(lines)
