"""Doing jobs in other processes, which can be stopped whatever they are doing.

One worker starts at once, and more only when the work proves slow, so a small run pays for a single fork.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, NamedTuple, Self, TypeVar

from ruleslawyer import clock
from ruleslawyer.limits import RECURSION, GaveUp
from ruleslawyer.memory import with_room_for_calls
from ruleslawyer.nodes import mutable

T = TypeVar("T", covariant=True)

SLOW_SECONDS = 0.4
GRACE_SECONDS = 1.0
"""How long after the deadline a job has to say how far it got."""
_PROGRESS_SECONDS = 0.1
_OUT_OF_MEMORY = "The check was stopped, most likely for lack of memory. Lower --max-states or --jobs."


class Job(NamedTuple, Generic[T]):
    """`work` and its result must be picklable."""

    title: str
    work: Callable[[], T]


class Unfinished(NamedTuple):
    reason: str


class WorkerError(Exception):
    """A job raised an exception that it should not have. Its traceback is the note."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@mutable
class _Worker:
    process: Any
    pipe: Connection
    job: int | None = None


class Workers:
    """With a `limit` of 0, jobs run in this process."""

    def __init__(self, limit: int, timeout: float | None = None, progress: Callable[[str], None] | None = None) -> None:
        self._limit, self._progress = limit, progress
        self._deadline = None if timeout is None else time.monotonic() + timeout
        self._workers: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in list(self._workers):
            self._stop(worker)

    def run(
        self,
        jobs: Sequence[Job[T]],
        *,
        timed: bool = True,
        arrived: Callable[[int, T | Unfinished], None] = lambda number, result: None,
    ) -> list[T | Unfinished]:
        """The results, in order. `arrived` may add to the jobs.

        Jobs that are not `timed` are not told of the deadline, but cannot outstay it.
        """
        results: dict[int, T | Unfinished] = {}
        if not self._limit:
            for number, job in enumerate(jobs):
                clock.stop_if_cancelled()
                results[number] = _attempt(job.work, self._seconds_left(timed), self._progress)
                arrived(number, results[number])
            return list(results.values())
        last_moment = None if self._deadline is None else max(self._deadline, time.monotonic()) + GRACE_SECONDS
        begun, slow_from = 0, time.monotonic() + SLOW_SECONDS
        while len(results) < len(jobs) and (last_moment is None or time.monotonic() < last_moment):
            clock.stop_if_cancelled()
            while begun < len(jobs) and (worker := self._idle_worker(slow_from)):
                worker.job, begun = begun, begun + 1
                self._show(jobs[worker.job].title, len(results), len(jobs))
                with suppress(OSError):  # A worker that has died is noticed when its pipe is read.
                    worker.pipe.send((jobs[worker.job].work, self._seconds_left(timed)))
            busy = [worker for worker in self._workers if worker.job is not None]
            ready = wait([worker.pipe for worker in busy], _PROGRESS_SECONDS)
            for worker in busy:
                if worker.pipe in ready and (busy_with := worker.job) is not None:
                    self._receive(worker, jobs, results)
                    if busy_with in results:
                        arrived(busy_with, results[busy_with])
        for worker in [worker for worker in self._workers if worker.job is not None]:
            self._stop(worker)
        return [results.get(number, Unfinished(str(clock.OutOfTime()))) for number in range(len(jobs))]

    def _receive(self, worker: _Worker, jobs: Sequence[Job[T]], results: dict[int, T | Unfinished]) -> None:
        assert worker.job is not None
        try:
            kind, content = worker.pipe.recv()
        except (EOFError, OSError):
            self._stop(worker)
            kind, content = "result", Unfinished(_OUT_OF_MEMORY)
        if kind == "progress":
            self._show(f"{jobs[worker.job].title}: {content}", len(results), len(jobs))
        elif kind == "result":
            results[worker.job], worker.job = content, None
        else:
            error = WorkerError(content.strip().splitlines()[-1])
            error.add_note(content)
            raise error

    def _show(self, text: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(f"[{done}/{total}] {text}")

    def _seconds_left(self, timed: bool) -> float | None:
        return max(0.0, self._deadline - time.monotonic()) if timed and self._deadline is not None else None

    def _idle_worker(self, slow_from: float) -> _Worker | None:
        if idle := [worker for worker in self._workers if worker.job is None]:
            return idle[0]
        wanted = self._limit if time.monotonic() > slow_from else 1
        return self._start() if len(self._workers) < wanted else None

    def _start(self) -> _Worker:
        can_fork = sys.platform == "linux" and threading.current_thread() is threading.main_thread()
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        ours, theirs = context.Pipe()
        # Otherwise each collection, here and in the worker, goes through all the modules, and copies their pages.
        gc.freeze()
        arguments = (theirs, max(sys.getrecursionlimit(), RECURSION), self._progress is not None)
        worker = _Worker(context.Process(target=_serve, args=arguments, daemon=True), ours)
        # The worker inherits the mask, so Ctrl-C reaches only this process, and z3 cannot take it for its own.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT}) if sys.platform != "win32" else None
        try:
            worker.process.start()
            self._workers.append(worker)
            theirs.close()
        finally:
            if mask is not None:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return worker

    def _stop(self, worker: _Worker) -> None:
        worker.process.kill()
        worker.process.join()
        worker.pipe.close()
        self._workers.remove(worker)


@with_room_for_calls
def _attempt(work: Callable[[], T], seconds: float | None, progress: Callable[[str], None] | None) -> T | Unfinished:
    try:
        with clock.running(seconds, progress):
            return work()
    except GaveUp as reason:
        return Unfinished(str(reason))
    except MemoryError:
        return Unfinished(_OUT_OF_MEMORY)


def _serve(pipe: Connection, recursion_limit: int, is_watched: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(recursion_limit)
    sys.set_int_max_str_digits(0)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    last_shown = 0.0

    def progress(text: str) -> None:
        nonlocal last_shown
        if time.monotonic() - last_shown > _PROGRESS_SECONDS:
            last_shown = time.monotonic()
            pipe.send(("progress", text))

    with suppress(EOFError, ConnectionError):
        while True:
            work, seconds = pipe.recv()
            try:
                pipe.send(("result", _attempt(work, seconds, progress if is_watched else None)))
            except Exception:
                pipe.send(("error", traceback.format_exc()))


def _end_with_parent() -> None:
    """A CI runner may kill the parent outright, and a search must not run on without it."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
