"""The things that a setup puts down, with a short badge for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

from ruleslawyer.book.marks import capitalized, unmarked
from ruleslawyer.book.pictures.canvas import Canvas, Swatch
from ruleslawyer.core.types import Value


@dataclass(frozen=True)
class Marker:
    """`place` is a point or a tile. Those of one list share a `name`, and differ in `index`."""

    name: str
    place: Value
    index: str = ""
    is_new: bool = True


def badges(markers: Sequence[Marker]) -> dict[Marker, str]:
    """The first letter of its name, or two where names share that; and for one of a list, a number."""
    initials = [name[:1].casefold() for name in {unmarked(marker.name) for marker in markers}]
    letters: dict[str, str] = {}
    found: dict[Marker, str] = {}
    for marker in markers:
        if marker.name not in letters:
            name = unmarked(marker.name)
            seconds = [*(word[0] for word in name.split()[1:]), *filter(str.isalpha, name[1:])]
            own = [name[0]] if initials.count(name[0].casefold()) == 1 else [name[0] + x for x in seconds]
            choices = (x for group in (map(capitalized, own), map(str, count(1))) for x in group)
            letters[marker.name] = next(letter for letter in choices if letter not in letters.values())
        number = marker.index if marker.index.isdigit() else str(1 + sum(m.name == marker.name for m in found))
        is_only_list = len(initials) == 1 and marker.index.isdigit()
        found[marker] = number if is_only_list else letters[marker.name] + (number if marker.index else "")
    return found


def _swatch(label: str, dark: bool, canvas: Canvas, x: float, y: float) -> None:
    canvas.badge(x, y, label, dark=dark)


def marker_key(markers: Sequence[Marker]) -> list[tuple[Swatch, str]]:
    """A numbered list has one entry."""
    entries: dict[str, tuple[Swatch, str]] = {}
    for marker, label in badges(markers).items():
        words = capitalized(marker.name)
        if marker.index.isdigit():
            label = label.removesuffix(marker.index) or "1"
        elif marker.index:
            words += f" ({marker.index})"
        entries[label] = partial(_swatch, label, all(m.is_new for m in markers if m.name == marker.name)), words
    return list(entries.values())
