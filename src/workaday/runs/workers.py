"""Spreads scripted work over processes, and makes room for many episodes in one."""

import multiprocessing
import os
import resource
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def allow_many_files() -> None:
    """Each open episode holds its journal open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft if hard == resource.RLIM_INFINITY else hard, hard))


def spread(work: Callable[[T], R], items: Sequence[T], jobs: int, *, worth_a_process: int) -> Iterator[R]:
    """`work` on each item, in order. A process is started only for every `worth_a_process` items."""
    workers = min(jobs, len(items) // worth_a_process)
    if workers <= 1:
        yield from map(work, items)
        return
    # Spawned, not forked: a progress bar's thread is running, and a fork would inherit the folder's lock.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield from pool.map(work, items, chunksize=max(1, worth_a_process // 4))
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
