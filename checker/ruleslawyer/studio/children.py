"""Work is done in child processes, so that it can be stopped at once, and so that its death harms nothing.

Each kind of job has one child. It is kept while its jobs end well, and killed when one is no longer wanted.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from anyio import Lock, to_thread

from ruleslawyer.limits import RECURSION
from ruleslawyer.studio.asking import Asked, Told

JOB_SECONDS = 900
_POLL_SECONDS = 0.04


@dataclass(eq=False)
class Child:
    process: Any
    pipe: Connection
    is_busy: bool = False


class Children:
    def __init__(self) -> None:
        can_fork = "forkserver" in multiprocessing.get_all_start_methods()
        self._context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        if can_fork:
            self._context.set_forkserver_preload(["ruleslawyer.studio.warm"])
            from multiprocessing import forkserver

            forkserver.ensure_running()  # It loads while the browser opens.
        self.by_job: dict[str, Child] = {}
        self.seconds: float = JOB_SECONDS
        self._lock = Lock()

    async def run(self, job: str, asked: Asked, is_unwanted: Callable[[], Awaitable[bool]]) -> AsyncIterator[Told]:
        """What the job tells. The last has `done` or `error`, unless nobody is left to hear it."""
        try:
            child = await self._taken(job)
        except (EOFError, OSError) as error:
            yield {"error": f"No process could be started for this: {error}."}
            return
        deadline, has_ended = time.monotonic() + self.seconds, False
        try:
            await to_thread.run_sync(child.pipe.send, (job, asked))
            while not has_ended and not await is_unwanted():
                if time.monotonic() > deadline:
                    yield {"error": f"This took more than {self.seconds / 60:g} minutes, so it was stopped."}
                    return
                if await to_thread.run_sync(child.pipe.poll, _POLL_SECONDS):
                    told = child.pipe.recv()
                    has_ended = "done" in told or "error" in told
                    child.is_busy = not has_ended
                    yield told
        except (EOFError, OSError):
            if self.by_job.get(job) is child:
                yield {"error": "The work stopped unexpectedly, perhaps for lack of memory. Your text is safe."}
            else:
                yield {"error": "This was stopped for newer work, perhaps from another tab."}
        finally:
            if not has_ended:
                self._kill(job, child)

    async def _taken(self, job: str) -> Child:
        async with self._lock:
            if (child := self.by_job.get(job)) and (child.is_busy or not child.process.is_alive()):
                self._kill(job, child)
            if job not in self.by_job:
                self.by_job[job] = await to_thread.run_sync(self._started)
            self.by_job[job].is_busy = True
            return self.by_job[job]

    def _started(self) -> Child:
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        return Child(process, ours)

    def _kill(self, job: str, child: Child) -> None:
        child.process.kill()
        if self.by_job.get(job) is child:
            del self.by_job[job]

    def close(self) -> None:
        for job, child in list(self.by_job.items()):
            self._kill(job, child)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    multiprocessing.current_process().daemon = False  # So that a check may have workers, which end with it.
    sys.setrecursionlimit(RECURSION)
    sys.set_int_max_str_digits(0)
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from ruleslawyer.studio.jobs import do

    with suppress(EOFError, ConnectionError):
        while True:
            job, asked = pipe.recv()
            os.chdir(asked.folder.root)
            pipe.send(do(job, asked, pipe.send))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
