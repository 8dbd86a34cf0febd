"""How the time to check a rulebook grows with its size: 1 MB against 100 kB, in CPU seconds."""

import itertools
import random
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from ruleslawyer.prose.check import check_document
from ruleslawyer.prose.read import document_from_bytes
from tests.prose.formats import SAMPLE, WRITERS, plain

WORDS = "raider warden crate reed punt jetty lamp tide heron eel rope net ford fog dyke sluice".split()  # noqa: SIM905
SMALL, LARGE = 100_000, 1_000_000


def chapter(number, dice):
    def words(count):
        return " ".join(dice.choices(WORDS, k=count))

    def rule():
        return f"The {words(2)} may move {dice.randint(2, 12)} inches towards the {words(3)}, or take the {words(2)}."

    rows = [[str(roll), words(6).capitalize()] for roll in range(1, 21)]
    return [
        *((kind, f"{content} {number}" if kind == "heading" else content) for kind, content in SAMPLE),
        ("heading", f"Finds {number}"),
        *(("paragraph", " ".join(rule() for _ in range(4))) for _ in range(6)),
        ("table", [["D20", "Find"], *rows]),
    ]


def rulebook(size):
    """Its size is that of its plain text."""
    dice, parts = random.Random(1), []
    for number in itertools.count(1):
        parts += (more := chapter(number, dice))
        size -= len(plain(more))
        if size <= 0:
            break
    return parts


def seconds(name, content):
    start = time.process_time()
    check_document(document_from_bytes(name, content))
    return time.process_time() - start


def main(suffixes):
    print(f"{'format':8}{'100 kB':>8}{'1 MB':>8}{'ratio':>7}")
    for suffix in suffixes:
        write, name = WRITERS[suffix], "book" + suffix
        seconds(name, write(SAMPLE))  # so that imports are not counted
        content = write(rulebook(SMALL))
        small = sum(seconds(name, content) for _ in range(3)) / 3
        large = seconds(name, write(rulebook(LARGE)))
        print(f"{suffix:8}{small:8.2f}{large:8.2f}{large / small:7.1f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or WRITERS)
