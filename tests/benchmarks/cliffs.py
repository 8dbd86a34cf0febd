"""The bulk search on forms that leave whole numbers, beside the same game without them.

Run it from the project's root with `python -m tests.benchmarks.cliffs`. Figures are CPU seconds of the search alone.
"""

import sys
import time

from ruleslawyer.search.survey import survey
from tests.search.oracles import worlds_of

GAME = """
players red, blue
state army[Player]: 0..300 = 300
state supply[Player]: 0..1 = 1
state mover: Player = red
def foe = if mover == red then blue else red
def share(p: Player) = (army[p] + 1) / (army[red] + army[blue] + 2)
action attack by mover:
    when army[mover] > 0 and army[foe] > 0 and {test}
    army[foe] = max(0, army[foe] - {harm})
    mover = foe
action forage by mover:
    when army[mover] > 0
    supply[mover] = (supply[mover] + 1) mod 2
    army[mover] -= 1
    mover = foe
"""
FORMS = {
    "whole numbers": ("army[mover] * 3 >= army[foe]", "d6"),
    "a ratio of two states": ("army[mover] / army[foe] >= 1/3", "d6"),
    "a ratio through a def, rounded": ("share(mover) >= 0.25", "ceil(d6 * min(1, 2 * share(mover)))"),
    "a pool whose size is state": ("army[mover] * 3 >= army[foe]", "highest(1, dice(1 + ceil(army[mover] / 10), 6))"),
    "successes in such a pool": ("army[mover] * 3 >= army[foe]", "count(d6 >= 5 for i in 0..floor(army[mover] / 50))"),
    "`chance` over state": ("chance(2d6 + army[mover] * 3 >= army[foe] + 7) >= 1/2", "d6"),
    "`average` over state": ("average(d6 * army[mover]) >= army[foe] + supply[foe]", "d6"),
}
TARGET = 1 / 3


def speed(test, harm):
    (world,), setups, probes = worlds_of(GAME.format(test=test, harm=harm))
    began = time.process_time()
    states = survey(world, setups, probes, 5_000_000).states
    return states, states / (time.process_time() - began)


def main():
    """Prints the ratios. Returns 1 if a form is searched at less than a third of the plain speed, else 0."""
    speed(*FORMS["whole numbers"])  # The first search pays for the imports.
    figures = {form: speed(*parts) for form, parts in FORMS.items()}
    plain = figures["whole numbers"][1]
    print(f"{'The game has':<34} {'States':>10} {'A second':>10} {'Ratio':>7}")
    for form, (states, rate) in figures.items():
        print(f"{form:<34} {states:>10,} {rate:>10,.0f} {rate / plain:>6.2f}x")
    return int(any(rate < plain * TARGET for _, rate in figures.values()))


if __name__ == "__main__":
    sys.exit(main())
