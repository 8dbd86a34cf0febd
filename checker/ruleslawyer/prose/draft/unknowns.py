"""The counts and facts that a draft cannot tell how to test. The host may change them at any time.

Two clauses share one only if they say the same. Otherwise outcomes would clash that in the text cannot.
"""

import re
from collections import defaultdict

from ruleslawyer.prose.draft.names import telling_words
from ruleslawyer.prose.draft.stage import Stage

_DENIALS = re.compile(r"\b(?:not|never|still|yet|fails?)\b|n't")
_DONE_TO_THEM = re.compile(r"\b(?:been|are|is|were|was) (?:\w+ly )?(?P<deed>[a-z]+(?:ed|en)|lit|lost|sunk|burnt|won)\b")
_LEFT_ALONE = re.compile(r"\b(?:intact|unharmed|undamaged|standing|surviv\w+|remain\w*)\b")


class Unknowns:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._facts: dict[str, str] = {}
        """As first worded, by their words with no endings."""
        self._tallies: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """For each noun, their names by what was done to those counted."""
        self._most: dict[str, int] = {}
        self._for_each_side: set[str] = set()

    def fact(self, clause: str, winner: str) -> str:
        words = " ".join(telling_words(_DENIALS.sub("", clause)))
        words = self._facts.setdefault(re.sub(r"(?:e?s|e?d|e)\b", "", words), words)
        name = self._stage.name(words, ("fact", winner == "p"), most=4)
        each, own = ("[Player]", "[p]") if winner == "p" else ("", "")
        self._stage.stand_ins[name] = [
            "# TODO: Say how this comes about. Until then, the host may let it happen at any time.",
            f"state {name}{each}: bool = false",
            f"event {self._stage.name(f'now {name}', 'event', most=5)}{each and '(p: Player)'}:",
            f"    when not {name}{own}",
            f"    {name}{own} = true",
        ]
        return name + own

    def tally(self, noun: str, clause: str, most: int, winner: str) -> tuple[str, int]:
        """The count, and the highest that it can be. "Delivered" and "stolen" are two counts of the same things."""
        own = self._tallies[noun]
        if not own and winner == "p":
            self._for_each_side.add(noun)
        most = self._most[noun] = self._most.get(noun, most)
        is_rest = bool(own and _LEFT_ALONE.search(clause))
        deed = "" if is_rest or not (done := _DONE_TO_THEM.search(clause)) else done["deed"]
        # A clause that does not say what was done speaks of the same as one that does.
        key = deed if deed and "" not in own else next(reversed(own), "")
        name = own.setdefault(key, self._stage.name(f"{noun} {key or 'tally'}", "tally"))
        self._declare(noun)
        side = f"[{winner}]" * (noun in self._for_each_side)
        return f"({most} - {name}{side})" if is_rest else name + side, most

    def _declare(self, noun: str) -> None:
        stage, most, names = self._stage, self._most[noun], list(self._tallies[noun].values())
        each, own = ("[Player]", "[p]") if noun in self._for_each_side else ("", "")
        lines = ["# TODO: Say how this count changes. Until then, the host may raise it at any time."]
        lines += [f"# Assumed: no {noun} counts in more than one of these."] * bool(names[1:])
        for name in names:
            lines += [
                f"state {name}{each}: 0..{most} = 0",
                f"event {stage.name(f'raise {name}', 'event')}{each and '(p: Player)'}:",
                f"    when {' + '.join(other + own for other in names)} < {most}",
                f"    {name}{own} += 1",
            ]
        stage.stand_ins[names[0]] = lines
