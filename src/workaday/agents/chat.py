"""The tool-calling agent, for `openai/MODEL` and `anthropic/MODEL`."""

import logging
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import msgspec

from workaday.agents.base import AgentSettings, limit_settings
from workaday.agents.preflight import probe
from workaday.kernel import End, Episode, Outcome, Step, WorkadayError, World
from workaday.models.client import Client
from workaday.models.conversation import Conversation
from workaday.models.dialects import DIALECTS, Form
from workaday.models.ledger import Payer
from workaday.models.model import Model
from workaday.models.transcript import Line, Transcript, Usage
from workaday.models.turns import ToolCall, ToolResult
from workaday.serve.briefing import retold
from workaday.serve.waiting import without_stalling

SYSTEM_PROMPT = "You act only by calling the tools."
REMINDER = "You act only by calling the tools, and that reply made no call. Call a tool to go on."
NO_CALLS_WARNING = (
    "The model ended an episode without one tool call. If it always does, the server may be "
    "ignoring the tools or returning calls as text: check its chat template and its tool parser."
)
MAX_STALLS = 3  # turns in a row that make no call or are cut off
FINAL: dict[str | None, Outcome] = {
    "content_filter": "refused",
    "refusal": "refused",
    "context_window": "truncated",
}


class ChatAgent:
    resumes = True

    def __init__(self, settings: AgentSettings, world: type[World]) -> None:
        self._model = replace(
            Model.named(settings.name, settings.base_url), secrets=settings.options.credentials
        )
        self._options = settings.options
        if settings.options.api and self._model.provider != "openai":
            raise WorkadayError("--api is for openai/MODEL.")
        self._limits = settings.limits
        self._api = self._model.api(settings.options.api)
        self._skips_preflight = settings.skips_preflight
        self._has_warned = False
        self.name = str(self._model)
        self.models: Sequence[Model] = [self._model]
        self.settings = limit_settings(settings.limits, world) | msgspec.to_builtins(self._options.to_store())

    async def preflight(self, client: Client) -> None:
        if not self._skips_preflight:
            self._api = await probe(client, self._model, self._options)

    async def play(self, episode: Episode, transcript: Transcript, client: Client, payer: Payer) -> None:
        dialect = DIALECTS[transcript.past[0].api if transcript.past else self._api]
        form = Form(self._model, SYSTEM_PROMPT, episode.tools, options=self._options, streamed=client.is_live)
        conversation = Conversation(dialect, form, transcript)
        conversation.add_text(episode.brief)
        # A resumed episode goes round this same loop, on its stored turns and steps, until they run out.
        taken = deque(episode.journal.read().steps)
        usage, stalls = Usage(), 0
        while True:
            if (turn := conversation.recall_turn()) is None:
                if episode.done:
                    return
                if taken:
                    conversation.add_text(retold(taken))
                    taken.clear()
                body = conversation.request_body()
                turn = conversation.add_turn(await client.complete(self._model, dialect, body, payer))
            usage.add(turn)
            calls = () if turn.cut_short in FINAL else turn.said.calls
            results = await without_stalling(episode, partial(_results, episode, calls, taken))
            if episode.end and episode.end.outcome == "error":
                return  # a resumed episode makes the failed call again, and the model must get that reply
            conversation.add_results(results)
            stalls = stalls + 1 if turn.cut_short or not calls else 0
            if not taken and (episode.done or self._ending(episode, turn, usage, stalls)):
                return
            if not calls:
                conversation.add_text(REMINDER)

    def _ending(self, episode: Episode, turn: Line, usage: Usage, stalls: int) -> End | None:
        if outcome := FINAL.get(turn.cut_short):
            return episode.stop(outcome, turn.cut_short)
        if stalls >= MAX_STALLS and turn.cut_short:
            return episode.stop("truncated", turn.cut_short)
        if stalls >= MAX_STALLS:
            if episode.steps == 0 and not self._has_warned:
                self._has_warned = True
                logging.getLogger(__name__).warning(NO_CALLS_WARNING)
            return episode.stop()
        limit = self._limits.reached(usage)
        return episode.stop("truncated", limit) if limit else None


def _results(episode: Episode, calls: Sequence[ToolCall], taken: deque[Step]) -> list[ToolResult]:
    return [ToolResult(call.id, _reply(episode, call, taken)) for call in calls]


def _reply(episode: Episode, call: ToolCall, taken: deque[Step]) -> str:
    if taken:
        return taken.popleft().text
    return episode.call_json(call.name, call.arguments.encode(errors="surrogatepass")).text
