"""Where the command starts. All else is imported inside `run`, so that Ctrl-C is answered from the first moment."""

import gc
import io
import os
import sys

from ruleslawyer.limits import RECURSION
from ruleslawyer.memory import keep_freed_memory, with_room_for_calls


@with_room_for_calls
def run(arguments: list[str] | None = None) -> int:
    """The exit status."""
    try:
        from ruleslawyer.cli.application import status_of

        return status_of(arguments)
    except KeyboardInterrupt:
        return 130
    except RuntimeError as error:
        # Python 3.11 wraps an interruption that comes while a class is being made.
        if isinstance(error.__cause__, KeyboardInterrupt):
            return 130
        raise


def main() -> None:
    sys.setrecursionlimit(RECURSION)
    sys.set_int_max_str_digits(0)
    # Little of what is made here is garbage, and start-up alone would set off hundreds of collections.
    gc.set_threshold(500_000)
    keep_freed_memory()
    # numpy would start a thread for each core, and nothing here uses them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = run()
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # Python would try to flush again as it exits, and print a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # Or Python would look through everything for garbage as it exits.
    sys.exit(status)
