"""Saying how far a search went."""

from ruleslawyer.english import counted, listed
from ruleslawyer.evidence.example import Named
from ruleslawyer.evidence.kinds import Searched


def searched_text(searched: Searched) -> str:
    """Such as "Every game with `Troop` at 2 was searched, and 200 games were played at full size."."""
    parts, on = [], " on a sample of points" * searched.samples_points
    if searched.sizes:
        parts.append(f"every game {listed(map(_sizes_text, searched.sizes), 'or')} was searched{on}")
    if searched.games:
        parts.append(
            f"{counted(searched.games, 'game')} {'was' if searched.games == 1 else 'were'} played at full size"
        )
    text = ", and ".join(parts)
    return f"{text[0].upper()}{text[1:]}." if text else ""


def _sizes_text(sizes: Named) -> str:
    return f"with up to {listed(f'{number} `{name}`' for name, number in sizes)}" if sizes else "of the smallest size"
