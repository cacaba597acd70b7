"""Turns a provider's failures into endings, and stops a run whose server has died."""

import asyncio

from workaday.agents.base import Agent
from workaday.kernel import Episode, WorkadayError
from workaday.models.client import Client
from workaday.models.failures import ContextFull, Filtered, Misconfigured, ModelFailure
from workaday.models.ledger import Ledger, Payer
from workaday.models.transcript import Transcript

MAX_FAILURES = 8  # episodes lost with no answer in between, after which the server is taken for dead


class Supervisor:
    def __init__(self, agent: Agent, client: Client, ledger: Ledger) -> None:
        self._agent = agent
        self._client = client
        self._answers = ledger.by_role["agent"]
        self._failures: list[ModelFailure] = []
        self._answers_at_last_failure = 0
        self._playing = 0

    async def preflight(self) -> None:
        try:
            await self._agent.preflight(self._client)
        except ModelFailure as failure:
            raise WorkadayError(f"{failure}\n{self._advice()} No episode was played.") from None

    async def play(self, episode: Episode, transcript: Transcript, payer: Payer) -> None:
        """Ends the episode, unless the client raises `Suspended`."""
        self._playing += 1
        try:
            await self._agent.play(episode, transcript, self._client, payer)
        except ContextFull as failure:
            if not transcript.usage.turns:  # the model has written nothing, so this is not its doing
                episode.stop("error", str(failure))
                raise WorkadayError(
                    f"{failure}\nThe context window cannot hold the brief and tools."
                ) from None
            episode.stop("truncated", "context_window")
        except Filtered:
            episode.stop("refused", "content_filter")
        except Misconfigured as failure:
            episode.stop("error", str(failure))
            raise WorkadayError(f"{failure}\n{self._advice()}") from None
        except ModelFailure as failure:
            episode.stop("error", str(failure))
            self._recent_failures().append(failure)
            self._answers_at_last_failure = self._answers.billed
        finally:
            self._playing -= 1

    async def give_up_if_dead(self) -> None:
        # Episodes under way are paid for, and one answer to any of them shows that the server lives.
        while len(self._recent_failures()) >= MAX_FAILURES:
            if not self._playing:
                raise WorkadayError(
                    f"Stopped after {len(self._failures)} failures in a row: {self._failures[-1]}\n"
                    "The same command goes on from here."
                )
            await asyncio.sleep(0.1)

    def _recent_failures(self) -> list[ModelFailure]:
        if self._answers.billed > self._answers_at_last_failure:
            self._failures.clear()
        return self._failures

    def _advice(self) -> str:
        keys = [model.endpoint.key_variable for model in self._agent.models[:1]] or ["the API key"]
        return f"Check the model's name and options, --base-url and {keys[0]}."
