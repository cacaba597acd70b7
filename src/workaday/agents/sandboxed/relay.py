"""A sandbox's one way out: an ASGI app that vets requests for a model, meters them and sends them on."""

import asyncio
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from workaday.agents.sandboxed.complaints import complaint, handed_back
from workaday.agents.sandboxed.meter import Meter
from workaday.agents.sandboxed.upstream import Upstream, is_requests_doing
from workaday.agents.sandboxed.vetting import Forbidden, vetted
from workaday.kernel import WorkadayError
from workaday.models.client import Client
from workaday.models.dialects import DIALECTS, Dialect
from workaday.models.failures import ContextFull, ModelFailure, Rejected
from workaday.models.ledger import Payer
from workaday.models.logfile import encode

ROUTES = {f"/v1{dialect.path}": dialect for dialect in DIALECTS.values()}
COUNT_TOKENS = "/v1/messages/count_tokens"
BYTES_PER_TOKEN = 4
MAX_BODY_BYTES = 16 << 20  # four times the text that a window of a million tokens holds
MAX_REJECTIONS = 50  # they are no turns, so nothing else would stop a flood of them at the provider
HEADERS = ("anthropic-beta", "x-openai-internal-codex-responses-lite")  # each says how to read the body


class LimitReached(Exception):
    """The message is the cause with which to truncate the episode."""


class Relay:
    """Serves one process. Its requests take turns, so none can slip past a limit beside another."""

    def __init__(
        self, upstream: Upstream, meter: Meter, client: Client, payer: Payer, check_in: Callable[[], None]
    ) -> None:
        """`check_in` is called before each request is sent on, and may raise to halt the relay."""
        self._upstream = upstream
        self._meter = meter
        self._client = client
        self._payer = payer
        self._check_in = check_in
        self._turn = asyncio.Lock()
        self._is_closed = False
        self._rejections = 0
        self._has_checked_server = False
        self.halted_by: Exception | None = None
        """Once this is set, no request is answered, and the process is to be stopped."""
        self.last_refusal: ModelFailure | None = None
        """Why the last request brought no turn, if it did not."""

    async def close(self) -> None:
        """Wait for a request that has been sent on, which is paid for whether or not it is wanted."""
        self._is_closed = True
        async with self._turn:
            pass

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(ClientDisconnect):
            response = await self._respond(Request(scope, receive))
            await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        path = request.scope["path"]
        if request.method == "HEAD":
            return Response()
        if request.method == "POST" and path == COUNT_TOKENS:
            size = sum([len(chunk) async for chunk in request.stream()])
            return JSONResponse({"input_tokens": size // BYTES_PER_TOKEN})
        served = [route for route, dialect in ROUTES.items() if dialect.provider in self._upstream.providers]
        if request.method != "POST" or path not in served:
            return complaint(404, f"This relay takes only POST, at: {', '.join(served) or 'no path'}.")
        async with self._turn:  # before the body is read, so that only one is ever held
            if not self.halted_by and not self._is_closed:
                try:
                    return await self._answer(request, ROUTES[path])
                except ClientDisconnect:
                    raise
                except Exception as error:  # the episode's task raises it, or ends the episode by it
                    self.halted_by = error
        # No answer, which the process might act on in the moment that it has left.
        return await asyncio.Future[Response]()

    async def _answer(self, request: Request, dialect: Dialect) -> Response:
        only_model = self._upstream.only_model
        try:
            fields = vetted(dialect, await _body(request), only_model.name if only_model else None)
            headers = _allowed_headers(request)
        except Forbidden as forbidden:
            self.last_refusal = Rejected(f"The relay refuses this request. {forbidden}")
            return handed_back(self.last_refusal, dialect, streamed=False)
        except ContextFull as failure:
            self.last_refusal = failure
            return handed_back(failure, dialect, streamed=False)
        self._check_in()
        if self._rejections >= MAX_REJECTIONS:
            raise LimitReached(f"rejected_requests={MAX_REJECTIONS}")
        if limit := self._meter.limit_on_turn():
            raise LimitReached(limit)
        return await self._send_on(dialect, fields, headers)

    async def _send_on(self, dialect: Dialect, fields: dict[str, Any], headers: dict[str, str]) -> Response:
        model, body = self._upstream.model(dialect.provider, fields["model"]), encode(fields)
        self._meter.stop_clock()  # of the provider's time, only the try that succeeds counts
        began = time.monotonic()
        try:
            completion = await self._client.complete(model, dialect, body, self._payer, headers)
        except ModelFailure as failure:
            if not is_requests_doing(failure, body):
                raise
            await self._check_server(failure)
            self._rejections += 1
            self.last_refusal = failure
            self._meter.start_clock(time.monotonic() - began)
            return handed_back(failure, dialect, bool(fields.get("stream")))
        self._meter.record(dialect, fields, completion)
        self._meter.start_clock()
        self.last_refusal, self._has_checked_server = None, False
        if not completion.body:  # a status on which clients try again
            return complaint(502, "The server could not parse the tool call that the model wrote.")
        return Response(completion.body, headers={"content-type": completion.content_type})

    async def _check_server(self, failure: ModelFailure) -> None:
        """A barred key or a withdrawn model gives these statuses too. Then our own request fails as well."""
        if failure.status in (403, 404) and not self._has_checked_server:
            with suppress(WorkadayError):  # it answered, whatever it made of the tool
                await self._upstream.probe(self._client)
            self._has_checked_server = True


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise ContextFull(f"The request is over the relay's limit of {MAX_BODY_BYTES >> 20} MiB.")
    return bytes(body)


def _allowed_headers(request: Request) -> dict[str, str]:
    headers = {name: ",".join(values) for name in HEADERS if (values := request.headers.getlist(name))}
    for name, value in headers.items():
        if not re.fullmatch(r"[\w., -]{0,4000}", value, re.ASCII):
            raise Forbidden(f"The header {name} must be a list of plain words.")
    return headers
