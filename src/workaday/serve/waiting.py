"""Work that may wait for an outside party runs on a thread, so that it stalls no other episode."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from workaday.kernel import Episode

T = TypeVar("T")

MAX_WAITING_EPISODES = 4096  # each holds a thread only while it is at work or a party is answering it


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MAX_WAITING_EPISODES)


async def without_stalling(episode: Episode, work: Callable[[], T]) -> T:
    if not episode.header.parties:
        return work()
    return await asyncio.get_running_loop().run_in_executor(_threads(), work)
