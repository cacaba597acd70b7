"""A model as episodes' outside parties. They ask from their threads, and it answers on an event loop."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from workaday.kernel import Party, WorkadayError, World
from workaday.kit.informants import CLASSIFIER, VOICE, Heard, Phrased, Query, Script
from workaday.models.client import Client
from workaday.models.failures import ModelFailure, Paused
from workaday.models.ledger import Payer
from workaday.models.model import Model
from workaday.voices import comparing, phrasing, reading
from workaday.voices.answers import Answers
from workaday.voices.asker import Asker
from workaday.voices.prompt import HARMLESS, Prompt

MAX_FAILURES = 8  # episodes lost with no answer in between, after which the server is taken for dead

Work = Callable[[Any, Payer], Coroutine[None, None, object]]


@dataclass(frozen=True)
class Casting:
    """Which model is the voice, and whether it is the classifier too."""

    model: Model
    classifies: bool = True


class VoiceFailure(Exception):
    """Ends an episode in error, which is never the agent's doing."""


def insist_on_informants(world: type[World]) -> None:
    if not world.topics:
        raise WorkadayError(f"Nobody in {world.name} can be given a voice: it has no informants.")


def voice_settings(world: type[World], casting: Casting | None) -> dict[str, Any]:
    """For `run.json`. A world with no informants has none, and takes no voice."""
    if casting:
        insist_on_informants(world)
        return {"voice": str(casting.model), "classifier": casting.classifies}
    return {"voice": None, "classifier": False} if world.topics else {}


class Voice:
    """Made on the event loop that is to make its requests. No episode may be called on that loop's thread."""

    def __init__(self, casting: Casting, client: Client, answers: Answers) -> None:
        self._classifies = casting.classifies
        self._asker = Asker(casting.model, client, answers)
        self._loop = asyncio.get_running_loop()
        self._guard = threading.Lock()
        self._owed: set[Future[object]] = set()
        self._is_closed = False
        self._failures: list[VoiceFailure] = []
        self.paused: dict[str, Paused] = {}
        """The episodes that a limit of the run has cut off, by name."""

    async def preflight(self, world: type[World] | None = None) -> None:
        """Tries an answer in JSON: the classifier's, on a world's longest list of topics, or a comparison."""
        if self._classifies:
            lists = world.topics.values() if world else [{"news": "Any news"}]
            topics = max(lists, key=lambda lines: sum(map(len, lines.values())))
            if reading.read(await self._try(reading.classifier_prompt(topics, HARMLESS)), topics) is None:
                self._warn("as a classifier, so it may never release a card")
        elif comparing.read(await self._try(comparing.comparison_prompt(HARMLESS, HARMLESS))) is None:
            self._warn("when comparing two texts, so its own wording may never be shown")

    def parties(self, episode: str) -> dict[str, Party]:
        work: dict[str, Work] = {VOICE: self._phrase}
        if self._classifies:
            work[CLASSIFIER] = self._classify
        return {name: partial(self._wait_for, each, episode) for name, each in work.items()}

    def give_up_if_dead(self) -> None:
        if len(failures := self._failures) >= MAX_FAILURES:
            raise WorkadayError(
                f"Stopped after {len(failures)} failures in a row: {failures[-1]}\n"
                "The same command goes on from here."
            )

    async def attend(self, episodes: Coroutine[None, None, None]) -> None:
        """Run the episodes, and close. On Ctrl-C it closes first, since they wait for steps under way."""
        work = asyncio.ensure_future(episodes)
        try:
            await asyncio.wait([work])
        finally:
            self.close()
            work.cancel()
            await work

    def close(self) -> None:
        """Let go of the threads that still wait, or the process could never exit."""
        with self._guard:
            self._is_closed = True
            for owed in self._owed:
                owed.cancel()

    async def _try(self, prompt: Prompt) -> str:
        try:
            turn = await self._asker.send(prompt, Payer("preflight"))
        except ModelFailure as failure:
            raise WorkadayError(
                f"The voice {self._asker.model}: {failure}\nCheck its name, its server and its API key."
            ) from None
        return turn.said.text.strip()

    def _warn(self, task: str) -> None:
        logging.getLogger(__name__).warning(f"The voice {self._asker.model} gave no usable answer {task}.")

    async def _phrase(self, script: Script, payer: Payer) -> Phrased:
        return await phrasing.phrase(self._asker, script, payer)

    async def _classify(self, query: Query, payer: Payer) -> Heard | None:
        answer = await self._asker.ask(reading.classifier_prompt(query.topics, query.message), payer)
        return reading.read(answer.text, query.topics)

    def _wait_for(self, work: Work, episode: str, question: object) -> object:
        with self._guard:
            if self._is_closed:
                raise VoiceFailure("the voice has been closed")
            owed = asyncio.run_coroutine_threadsafe(work(question, Payer("voice", episode)), self._loop)
            self._owed.add(owed)
        try:
            answer = owed.result()
        except Paused as paused:
            self.paused[episode] = paused
            raise
        except ModelFailure as failure:
            self._failures.append(ours := VoiceFailure(f"the voice {self._asker.model}: {failure}"))
            raise ours from None
        finally:
            with self._guard:
                self._owed.discard(owed)
        self._failures = []
        return answer
