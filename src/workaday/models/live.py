"""Asks model servers, tries again when they fail, and enters every try in the ledger."""

import asyncio
import itertools
import logging
import random
import time
from collections.abc import Mapping
from types import MappingProxyType

import httpx2

from workaday.models import answers
from workaday.models.dialects import Dialect
from workaday.models.failures import Complaint, Garbled, Misconfigured, RateLimited, Rejected, Unavailable
from workaday.models.ledger import Ledger, Payer
from workaday.models.model import Model
from workaday.models.prices import Prices
from workaday.models.transport import NoAnswer, Transport, retry_after
from workaday.models.turns import Completion

TRIES = 10
TRIES_BEFORE_FIRST_ANSWER = 3  # a wrong address should show in a second or two
TRIES_WHEN_RATE_LIMITED = 30
FIRST_WAIT_SECONDS, LONGEST_OWN_WAIT_SECONDS = 0.5, 16
LONGEST_ASKED_WAIT_SECONDS = 900
LONGEST_TRY_SECONDS = 7200  # a stream can trickle for ever without falling silent


class _TryAgain(Exception):
    def __init__(self, failure: Unavailable, asked_seconds: float | None = None) -> None:
        self.failure = failure
        self.asked_seconds = asked_seconds


class LiveClient:
    """Serves many conversations, with many models, at once."""

    is_live = True

    def __init__(self, ledger: Ledger, prices: Prices, silence_seconds: float) -> None:
        self._ledger = ledger
        self._prices = prices
        self._silence_seconds = silence_seconds
        self._transports: dict[tuple[str, str | None], Transport] = {}
        self._have_answered: set[Model] = set()
        self._have_counted: set[Model] = set()

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.close()

    async def complete(
        self,
        model: Model,
        dialect: Dialect,
        body: bytes,
        payer: Payer,
        headers: Mapping[str, str] = MappingProxyType({}),
    ) -> Completion:
        self._prices.insist(model)
        tries = itertools.count(1)
        while True:
            try:
                return await self._try(model, dialect, body, payer, headers)
            except _TryAgain as again:
                await asyncio.sleep(
                    min(self._wait_seconds(model, again, next(tries)), self._ledger.seconds_left)
                )

    def _wait_seconds(self, model: Model, again: _TryAgain, tries: int) -> float:
        allowed = TRIES if model in self._have_answered else TRIES_BEFORE_FIRST_ANSWER
        if tries >= (TRIES_WHEN_RATE_LIMITED if isinstance(again.failure, RateLimited) else allowed):
            raise again.failure from None
        if (asked := again.asked_seconds) is None:
            return min(FIRST_WAIT_SECONDS * 2.0 ** (tries - 1), LONGEST_OWN_WAIT_SECONDS) * random.uniform(
                0.75, 1
            )
        if asked > LONGEST_ASKED_WAIT_SECONDS:
            raise RateLimited(f"{again.failure} It asks for a wait of {asked:.0f} s.") from None
        return asked * random.uniform(1, 1.1)

    async def _try(
        self, model: Model, dialect: Dialect, body: bytes, payer: Payer, headers: Mapping[str, str]
    ) -> Completion:
        endpoint, transport = model.endpoint, self._transport(model)
        async with self._ledger.request(payer, str(model)) as call:
            began = time.perf_counter()
            try:
                async with asyncio.timeout(max(LONGEST_TRY_SECONDS, self._silence_seconds)):
                    response = await transport.post(dialect.path, body, headers)
            except (NoAnswer, TimeoutError) as error:
                if isinstance(error, NoAnswer) and not error.was_sent:
                    self._ledger.decline(call)
                reason = endpoint.quote(str(error) or "its answer never ended")
                raise _TryAgain(Unavailable(f"no answer from {endpoint.origin}: {reason}")) from None
            if not response.is_success:
                self._ledger.decline(call)
            completion = self._read(model, dialect, response)
            completion.seconds = time.perf_counter() - began
            completion.cost = self._prices.cost(model, completion.tokens)
            # An answer that lacks its usual counts stays open in the ledger, and is reckoned at the mean.
            if response.is_success and (completion.tokens or model not in self._have_counted):
                self._ledger.bill(call, completion.tokens, completion.cost)
        if completion.tokens:
            self._have_counted.add(model)
        elif completion.body and model not in self._have_answered and self._prices.knows(model):
            problem = f"{endpoint.origin} does not count tokens, so no limit on cost can be kept for {model}."
            if self._prices.required:
                raise Misconfigured(problem)
            logging.getLogger(__name__).warning(problem)
        self._have_answered.add(model)
        return completion

    def _read(self, model: Model, dialect: Dialect, response: httpx2.Response) -> Completion:
        endpoint = model.endpoint
        content_type = response.headers.get("content-type", "application/json")
        text = response.content.decode(errors="replace")
        try:
            if response.is_success and content_type.startswith("text/event-stream"):
                events = httpx2.EventSource(response, max_event_size=None)
                completion = answers.read_stream(dialect, [event.data for event in events])
                problem = "cut its stream short"
            else:
                completion = answers.read_body(dialect, response.status_code, text)
                problem = "" if completion else f"sent no completion: {endpoint.quote(text)}"
            if completion is None:
                raise _TryAgain(Unavailable(f"{endpoint.origin} {problem}"), retry_after(response.headers))
        except Complaint as complaint:
            failure = answers.failure(complaint, endpoint.origin, endpoint.quote)
            if isinstance(failure, Unavailable):
                raise _TryAgain(failure, retry_after(response.headers)) from None
            if isinstance(failure, Misconfigured) and model in self._have_answered:
                raise Rejected(str(failure), failure.status) from None
            if not isinstance(failure, Garbled):
                raise failure from None
            return answers.unparsed()
        completion.body, completion.content_type = response.content, content_type
        return completion

    def _transport(self, model: Model) -> Transport:
        if (place := (model.provider, model.base_url)) not in self._transports:
            self._transports[place] = Transport(model.provider, model.endpoint, self._silence_seconds)
        return self._transports[place]
