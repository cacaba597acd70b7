"""The tool-calling agent, for any OpenAI-compatible server."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from workaday.agents.base import Agent, AgentSettings, Usage
from workaday.kernel import End, Episode, WorkadayError
from workaday.models.client import ChatClient
from workaday.models.conversation import Completion, Conversation
from workaday.models.failures import ContextFull, Filtered, Misconfigured, ModelFailure

SYSTEM_PROMPT = "You act only by calling the tools."
REMINDER = "You act only by calling the tools, and that reply made no call. Call a tool to go on."
NO_CALLS_WARNING = (
    "workaday: the model ended an episode without one tool call. If it always does, the server may be "
    "ignoring the tools or returning calls as text: check its chat template and its tool parser."
)
MAX_STALLS = 3  # turns in a row that make no call or are cut off
MAX_FAILURES = 8  # episodes lost with no answer in between, after which the server is taken for dead


@asynccontextmanager
async def open_chat_agent(model: str, settings: AgentSettings) -> AsyncIterator[Agent]:
    try:
        client = ChatClient(settings.base_url)
    except Misconfigured as failure:
        raise WorkadayError(str(failure)) from None
    try:
        yield ChatAgent(client, model, settings.max_turns)
    finally:
        await client.close()


class ChatAgent:
    def __init__(self, client: ChatClient, model: str, max_turns: int) -> None:
        self._client = client
        self._model = model
        self._max_turns = max_turns
        self._failures: list[ModelFailure] = []  # since the server's last answer
        self._playing = 0
        self._has_warned = False

    async def play(self, episode: Episode, transcript: Path) -> Usage:
        await self._give_up_if_dead(episode)
        usage = Usage()
        self._playing += 1
        try:
            with transcript.open("wb") as file:
                await self._converse(episode, Conversation(self._model, episode.tools, file), usage)
        except ContextFull as failure:
            if not usage.turns:  # the model has written nothing, so this is not its doing
                episode.stop("error", str(failure))
                raise WorkadayError(
                    f"{failure}\nThe context window cannot hold the brief and tools."
                ) from None
            episode.stop("truncated", "context_window")
        except Filtered:
            episode.stop("refused", "content_filter")
        except Misconfigured as failure:
            episode.stop("error", str(failure))
            raise WorkadayError(
                f"{failure}\nCheck the model's name, --base-url and OPENAI_API_KEY."
            ) from None
        except ModelFailure as failure:
            episode.stop("error", str(failure))
            self._failures.append(failure)
        finally:
            self._playing -= 1
        return usage

    async def _converse(self, episode: Episode, conversation: Conversation, usage: Usage) -> End:
        conversation.add_text("system", SYSTEM_PROMPT)
        conversation.add_text("user", episode.brief)
        stalls = 0
        while True:
            completion = await self._client.complete(conversation)
            self._failures.clear()
            _count(usage, completion)
            calls = conversation.add_completion(completion)
            if completion.finish_reason == "content_filter":
                return episode.stop("refused", "content_filter")
            if completion.message.get("refusal") or completion.finish_reason == "refusal":
                return episode.stop("refused", "refusal")
            for call in calls:
                conversation.add_result(call, episode.call_json(call.name, call.arguments).text)
            if episode.end:
                return episode.end
            cut_off = completion.finish_reason == "length"
            stalls = stalls + 1 if cut_off or not calls else 0
            if stalls == MAX_STALLS:
                return episode.stop("truncated", "output_length") if cut_off else self._finish(episode)
            if usage.turns >= self._max_turns:
                return episode.stop("truncated", f"max_turns={self._max_turns}")
            if not calls:
                conversation.add_text("user", REMINDER)

    def _finish(self, episode: Episode) -> End:
        if episode.steps == 0 and not self._has_warned:
            self._has_warned = True
            logging.getLogger(__name__).warning(NO_CALLS_WARNING)
        return episode.stop()

    async def _give_up_if_dead(self, episode: Episode) -> None:
        # Episodes under way are paid for, and one answer to any of them shows that the server lives.
        while len(self._failures) >= MAX_FAILURES and self._playing:
            await asyncio.sleep(0.1)
        if len(self._failures) >= MAX_FAILURES:
            episode.stop("error", str(self._failures[-1]))
            raise WorkadayError(
                f"Stopped after {len(self._failures)} failures in a row: {self._failures[-1]}\n"
                "The same command goes on from here."
            )


def _count(usage: Usage, completion: Completion) -> None:
    usage.turns += 1
    if completion.input_tokens is not None:
        usage.input_tokens = (usage.input_tokens or 0) + completion.input_tokens
    if completion.output_tokens is not None:
        usage.output_tokens = (usage.output_tokens or 0) + completion.output_tokens
