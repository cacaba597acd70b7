"""Puts questions to the judges, in batches that stand or fall with their references."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from workaday.judges import prompt
from workaday.judges.examples import Reference
from workaday.judges.verdicts import BROKEN_BY_TEXT, NoVerdict, Verdict, Verdicts
from workaday.kernel import Question, WorkadayError
from workaday.models.batch import BatchClient
from workaday.models.client import Client
from workaday.models.dialects import DIALECTS
from workaday.models.failures import (
    OUT_OF_CREDIT,
    Deferred,
    Misconfigured,
    ModelFailure,
    Suspended,
    Unavailable,
)
from workaday.models.ledger import Payer
from workaday.models.model import Model

T = TypeVar("T")

BATCH_QUESTIONS = 96  # asked live, this many share one round of references
TRIES = 3
UNANSWERED = "the batch has no answer to it"


class Panel:
    def __init__(
        self, judges: Sequence[Model], references: Sequence[Reference], client: Client, verdicts: Verdicts
    ) -> None:
        self._judges = [_Judge(model, references, client, verdicts) for model in judges]

    async def preflight(self) -> None:
        await _together(judge.open_batch() for judge in self._judges)

    async def hear(self, asked: Iterable[Question], episode: str | None) -> str | None:
        """Store every judge's verdict on each question. Returns why one is missing, if one is."""
        problems = await _together(j.hear(question, episode) for question in asked for j in self._judges)
        return next(filter(None, problems), None)


class _Judge:
    def __init__(
        self, model: Model, references: Sequence[Reference], client: Client, verdicts: Verdicts
    ) -> None:
        self._model, self._name = model, str(model)
        self._dialect = DIALECTS[model.api() if client.is_live else "chat"]
        self._references = references
        self._client = client
        self._verdicts = verdicts
        self._room = 0.0
        """How many more questions the present batch takes."""
        self._rejection: str | None = None
        self._has_deferred_references = False
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def open_batch(self) -> None:
        """The references go first, so that nothing is spent on a batch that would be rejected."""
        async with self._turns["references"]:
            if self._room > 0:
                return
            misses = await _together(map(self._miss, self._references))
            self._rejection = next(filter(None, misses), None)
            if self._rejection and not all(str(miss).endswith(UNANSWERED) for miss in misses):
                logging.getLogger(__name__).warning("A batch is rejected: %s.", self._rejection)
            self._room = BATCH_QUESTIONS if self._client.is_live else float("inf")

    async def hear(self, question: Question, episode: str | None) -> str | None:
        key = (self._name, prompt.digest(question))
        async with self._turns[key[1]]:
            if key in self._verdicts.given:
                return None
            await self.open_batch()
            self._room -= 1
            if self._rejection:
                payer = Payer("judge", episode, self._verdicts.unusable[key])
                if not self._client.is_live:  # its answer is paid for, though it is thrown away
                    with suppress(Deferred, prompt.Unusable, ModelFailure):
                        await self._ask(question, payer)
                self._defer(question, payer)
                return self._rejection
            return await self._press(question, episode, key)

    async def _press(self, question: Question, episode: str | None, key: tuple[str, str]) -> str | None:
        problem = "its answers were no use"
        for repeat in range(self._verdicts.unusable[key], TRIES):
            payer = Payer("judge", episode, repeat)
            try:
                answer = await self._ask(question, payer)
            except Deferred:
                self._defer(question, payer)
                raise
            except (prompt.Unusable, ModelFailure) as trouble:
                problem = str(trouble)
                if not _could_be_the_texts_doing(trouble):
                    self._defer(question, payer)
                    return f"the judge {self._name} gave no verdict: {problem}"
            else:
                self._verdicts.add(Verdict(*key, answer.verdict == "pass", answer.reason))
                return None
            if not self._client.is_live:
                self._verdicts.add(NoVerdict(*key, problem))
            elif broken := await self._miss(self._references[repeat % len(self._references)]):
                self._rejection = broken
                return broken
        # Else an agent could escape a score by writing what breaks a judge.
        reason = f"{BROKEN_BY_TEXT} {TRIES} times on this text: {problem}."
        self._verdicts.add(Verdict(*key, False, reason))
        return None

    async def _miss(self, reference: Reference) -> str | None:
        """What is wrong with the judge's answer to a reference, if anything is."""
        said = f"the judge {self._name} missed the reference {reference.name}"
        for _ in range(TRIES if self._client.is_live else 1):
            try:
                answer = await self._ask(reference.question, Payer("judge"))
            except Deferred:
                return f"{said}: {UNANSWERED}"
            except Misconfigured as failure:
                raise WorkadayError(
                    f"The judge {self._name}: {failure}\nCheck its name, its server and its API key."
                ) from None
            except ModelFailure as failure:
                return f"{said}: {failure}"
            except prompt.Unusable as unusable:
                problem = str(unusable)
            else:
                right = (answer.verdict == "pass") == reference.passes
                return None if right else f"{said}: it wrongly gave a {answer.verdict}"
        return f"{said}: {problem}"

    async def _ask(self, question: Question, payer: Payer) -> prompt.Answer:
        completion = await self._client.complete(self._model, self._dialect, self._body(question), payer)
        return prompt.read_answer(self._dialect, completion)

    def _body(self, question: Question) -> bytes:
        return prompt.request_body(self._model, self._dialect, question, streamed=self._client.is_live)

    def _defer(self, question: Question, payer: Payer) -> None:
        """With batch files, put the question in the next one, behind all the references."""
        if isinstance(self._client, BatchClient):
            for reference in () if self._has_deferred_references else self._references:
                self._client.defer(
                    self._model, self._dialect, self._body(reference.question), Payer("judge"), first=True
                )
            self._has_deferred_references = True
            self._client.defer(self._model, self._dialect, self._body(question), payer)
            raise Deferred


def _could_be_the_texts_doing(trouble: Exception) -> bool:
    """Load, an outage or an empty account never is."""
    if not isinstance(trouble, Unavailable):
        return True
    return trouble.status in (400, 422, 500) and not OUT_OF_CREDIT.search(str(trouble))


async def _together(work: Iterable[Awaitable[T]]) -> list[T]:
    """Lets every part end before any failure is raised: each answer is paid for."""
    results = await asyncio.gather(*work, return_exceptions=True)
    failures = [result for result in results if isinstance(result, BaseException)]
    if failures:
        raise min(failures, key=lambda failure: isinstance(failure, Suspended))
    return [result for result in results if not isinstance(result, BaseException)]
