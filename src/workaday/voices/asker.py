"""Asks a model each question once, and tells a provider's failure from one that an agent's text caused."""

import asyncio
from collections import defaultdict

from workaday.kernel.errors import excerpt
from workaday.models.client import Client
from workaday.models.conversation import Conversation
from workaday.models.dialects import DIALECTS, Form
from workaday.models.failures import ContextFull, Filtered, ModelFailure, RateLimited
from workaday.models.ledger import Payer
from workaday.models.model import Model
from workaday.models.transcript import Line
from workaday.voices.answers import Answer, Answers
from workaday.voices.prompt import Prompt

ROUNDS = 2  # once could be an outage that ended just before the control
MAX_ANSWER_CHARACTERS = 20_000


class Asker:
    def __init__(self, model: Model, client: Client, answers: Answers) -> None:
        self.model = model
        self._dialect = DIALECTS[model.api() if client.is_live else "chat"]
        self._client = client
        self._answers = answers
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def ask(self, prompt: Prompt, payer: Payer, *, shared: bool = True) -> Answer:
        """A `ModelFailure` is never the text's doing. An answer that is not `shared` serves one episode."""
        key = (str(self.model), prompt.digest(payer.repeat, None if shared else payer.episode))
        async with self._turns[key[1]]:
            if key not in self._answers.given:
                self._answers.add(Answer(*key, *await self._press(prompt, payer)))
            return self._answers.given[key]

    async def _press(self, prompt: Prompt, payer: Payer) -> tuple[str | None, str | None]:
        for _ in range(ROUNDS):
            try:
                turn = await self.send(prompt, payer)
            except RateLimited:
                raise
            except ModelFailure as failure:
                problem = excerpt(str(failure), MAX_ANSWER_CHARACTERS)
                if isinstance(failure, ContextFull | Filtered) or not self._client.is_live:
                    break
            else:
                said = excerpt(turn.said.text.strip(), MAX_ANSWER_CHARACTERS)
                return None if turn.cut_short else said, turn.cut_short
            # If this fails too, the fault is the provider's. Else an agent could escape a score by its text.
            await self.send(prompt.control(), Payer(payer.role))
        return None, problem

    async def send(self, prompt: Prompt, payer: Payer) -> Line:
        """One request, whose answer is not stored."""
        form = Form(self.model, prompt.instructions, schema=prompt.schema, streamed=self._client.is_live)
        conversation = Conversation(self._dialect, form)
        conversation.add_text(prompt.render())
        completion = await self._client.complete(
            self.model, self._dialect, conversation.request_body(), payer
        )
        return Line.of_turn(self._dialect.api, completion)
