"""How long the bundled scenarios take to check, whole process."""

import os
import time

from tests.support import RULES, command


def main():
    print(f"The bundled scenarios, on {os.cpu_count()} cores")
    for flags, status in (((), 0), (("--as-written",), 1)):
        started = time.perf_counter()
        done = command("check", RULES, *flags)
        seconds = time.perf_counter() - started
        assert done.returncode == status, done.stdout + done.stderr
        print(f"  check rules {' '.join(flags):<14}{seconds:6.1f} s   {done.stdout.splitlines()[-1]}")


if __name__ == "__main__":
    main()
