"""Input past a limit is refused by a process that has little memory and time."""

import json
import subprocess
import sys

import pytest

PLAY = "state x: 0..6 = 0\nrule r:\n"
TOO_MUCH = {
    "dice in one roll": "odds o: 1000000d1000000",
    "sides on a die": "odds o: d1000000",
    "different totals": "odds o: 1000d1000",
    "limit of 10,000 values": "state x[1..1000000000]: bool = false",
    "`Player` would hold more": "players 1..1000000000",
    "Brackets are nested": "const c = " + "(" * 10_000 + "1" + ")" * 10_000,
    "nested deeper than the limit": "const c = " + "(\n" * 900_000,
    "Blocks are nested": PLAY + "".join(" " * depth + "if true:\n" for depth in range(1, 1000)),
    "This expression is over": "const c = " + "1+" * 900_000 + "1",
    "With all that it uses": "def a0 = 1\n" + "".join(f"def a{n + 1} = a{n}\n" for n in range(1000)),
    "operations in a row": PLAY + "    if x == 0:\n        pass\n" + "    elif x == 1:\n        pass\n" * 1000,
    "words and signs": "const c = max(" + "1," * 900_000 + ")",
    "braces": '"' + "{a}" * 600_000 + '"\nconst a = 1',
    "This number is longer": "const c = " + "9" * 1_000_000,
    "This name is longer": "const c = " + "n" * 1_000_000,
    "comes to a number over": "const a0 = 99999\n" + "".join(f"const a{n + 1} = a{n} * a{n}\n" for n in range(60)),
    "This loop is over": "const c = sum(1 for i in 1..1000000000)",
    "With those around it": "const c = sum(1 for i in 1..99999 for j in 1..99999)",
    "100,000 procedures": "procedure p0:\n    pass\n"
    + "".join(f"procedure p{n + 1}:\n    do p{n}\n    do p{n}\n" for n in range(60)),
    "This board is over": "board b:\n    generate 1000000000 tiles",
    "This map has more": "board b:\n    map:\n" + f'        "{"#" * 1000}"\n' * 1000,
    "limit of 2 MB": "#" * 3_000_000,
    "holds no rules": "",
    "binary data": "\0\1\2" * 100,
}
LOADER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from ruleslawyer.findings import Refusal
from ruleslawyer.typecheck.load import load
for name in sys.argv[1:]:
    try:
        load(pathlib.Path(name))
        print("[]", flush=True)
    except Refusal as refusal:
        print(json.dumps([[finding.code, finding.message] for finding in refusal.findings]), flush=True)
"""


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    pytest.importorskip("resource")
    folder = tmp_path_factory.mktemp("limits")
    paths = [folder / f"{number}.rules" for number in range(len(TOO_MUCH))]
    for path, text in zip(paths, TOO_MUCH.values(), strict=True):
        path.write_text(text)
    done = subprocess.run([sys.executable, "-c", LOADER, *paths], capture_output=True, text=True, check=True)
    return dict(zip(TOO_MUCH, map(json.loads, done.stdout.splitlines()), strict=True))


@pytest.mark.parametrize("words", TOO_MUCH)
def test_input_past_a_limit_is_refused(refusals, words):
    ((code, message),) = refusals[words]
    assert code == "input"
    assert words in message
