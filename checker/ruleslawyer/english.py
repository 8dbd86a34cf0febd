"""Small pieces of English that messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import groupby


def listed(items: Iterable[str], joiner: str = "and") -> str:
    *others, last = list(items) or ["nothing"]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def spoken(name: str) -> str:
    """A name as words: `on_tank` is "on tank"."""
    return " ".join(name.replace("_", " ").split()) or name


def capitalized(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def _is_plural(name: str) -> bool:
    """Of a side, such as the raiders, but not the boss or Chaos."""
    return name.endswith("s") and not name.endswith(("ss", "us", "is", "os", "as"))


def does(who: str, verb: str) -> str:
    """Such as "Red wins" and "Raiders win"."""
    return f"{capitalized(who)} {verb}{'' if _is_plural(who) else 'es' if verb.endswith('o') else 's'}"


def whose(who: str) -> str:
    return f"{who}'" if _is_plural(who) else f"{who}'s"


def set_option(name: str, value: str) -> str:
    """As it must be typed: the shell of macOS takes bare square brackets for a pattern."""
    return f'--set "{name}={value}"' if "[" in name else f"--set {name}={value}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing where no known word is close."""
    by_folded = {name.casefold(): name for name in sorted(known)}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.7)
    return f" Did you mean `{by_folded[close[0]]}`?" if close else ""


def abridged(story: Sequence[str], most: int) -> Sequence[str]:
    """Leaves out the middle of its longest run of steps. A drawing, whose lines are indented, stays whole."""
    runs = [list(run) for _, run in groupby(story, lambda line: line.startswith(" "))]
    steps = max((run for run in runs if not run[0].startswith(" ")), key=len, default=[])
    if len(steps) > most:
        steps[most // 2 : -most // 2] = [f"... and {len(steps) - most:,} more ..."]
    return [line for run in runs for line in run]
