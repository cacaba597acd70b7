"""A voice on a thread of its own, for callers that have no event loop to lend it."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager

import uvloop

from workaday.kernel import WorkadayError, World
from workaday.models.access import Access
from workaday.models.failures import Paused
from workaday.runs.folder import RunFolder
from workaday.runs.spending import spending
from workaday.voices.voice import Casting, Voice


@contextmanager
def voice_aside(
    folder: RunFolder, casting: Casting, access: Access, world: type[World] | None = None
) -> Iterator[Voice]:
    """Gives a voice that has passed its preflight. Its ledger and its answers go to the folder."""
    opened: Future[Voice] = Future()
    finished: Future[None] = Future()

    async def serve() -> None:
        async with spending(folder, access, ()) as spell:
            with closing(Voice(casting, spell.client, folder.voice_answers)) as voice:
                await voice.preflight(world)
                opened.set_result(voice)
                await asyncio.wrap_future(finished)

    def run() -> None:
        try:
            uvloop.run(serve())
        except Exception as error:
            if opened.done():
                raise
            if isinstance(error, Paused):
                error = WorkadayError(f"{folder.path} has reached {error}. Give a higher limit.")
            opened.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)  # so that Ctrl-C need not wait for the preflight
    thread.start()
    voice = opened.result()
    try:
        yield voice
    finally:
        finished.set_result(None)
        thread.join()
