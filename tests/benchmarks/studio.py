"""How soon the studio answers an edit to The Heist, beside importing the libraries that any checker needs.

Times are seconds on the clock, from the request to the answer, and the best of five. The page waits 0.12 s for more
typing before it asks, which is counted.
"""

import json
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from urllib.request import Request, urlopen

from ruleslawyer.studio.server import Server

PAUSE, RUNS = 0.12, 5


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), 0)
        (thread := threading.Thread(target=server.run)).start()
        address = server.studio.address

        def until(path, body, is_wanted):
            request = Request(address + path, json.dumps(body).encode(), {"Origin": address.rsplit("/", 2)[0]})
            with urlopen(request) as response:
                return next(filter(is_wanted, map(json.loads, response)))

        def marked(text):
            until("job/outline", {"name": name, "text": text}, lambda line: line["errors"])

        def found(text, suffix):
            outline = until("job/outline", {"name": name, "text": text, "asWritten": True}, bool)
            sources = [each["file"] for each in outline["texts"]]
            body = {"name": name, "text": text, "asWritten": True, "details": {"sources": sources}}
            until(
                "job/check", body, lambda line: "finding" in line and line["finding"]["place"]["file"].endswith(suffix)
            )

        try:
            name = until("new", {"example": "heist"}, bool)["name"]
            text = Path(folder, name).read_text(encoding="utf-8")
            until("job/outline", {"name": name}, bool)
            peer = [sys.executable, "-c", "import lark, z3, networkx"]
            runs = [
                (
                    seconds(lambda: subprocess.run(peer, check=True)),
                    PAUSE + seconds(lambda run=run: marked(f"{text}\nconst typed = misspelt_{run}\n")),
                    PAUSE + seconds(lambda run=run: found(f"{text}\n# {run}\n", "")),
                    PAUSE + seconds(lambda run=run: found(f"{text}\n## {run}\n", ".rules")),
                )
                for run in range(RUNS)
            ]
        finally:
            server.stop()
            thread.join()
    base, error, first, finding = map(min, zip(*runs, strict=True))
    print(f"importing lark, z3 and networkx: {base:.2f} s")
    print(f"a typing error is marked: {error:.2f} s, {error / base:.1f}×")
    print(f"the first finding: {first:.2f} s, {first / base:.1f}×")
    print(f"the first finding about the rules: {finding:.2f} s, {finding / base:.1f}×")


if __name__ == "__main__":
    main()
