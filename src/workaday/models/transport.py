"""One request through a provider's official SDK, with the body passed through as bytes."""

import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from importlib import import_module
from typing import Any, cast

import aiohttp
import httpx2

from workaday.models.endpoint import Endpoint

CONNECT_SECONDS = 10
CLIENTS = {"openai": "AsyncOpenAI", "anthropic": "AsyncAnthropic"}


class NoAnswer(Exception):
    def __init__(self, cause: BaseException) -> None:
        root = cause
        while root.__cause__ and not isinstance(root, aiohttp.ClientError):
            root = root.__cause__
        super().__init__(str(root) or type(root).__name__)
        self.was_sent = not isinstance(root, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)


class Transport:
    def __init__(self, provider: str, endpoint: Endpoint, silence_seconds: float) -> None:
        self._sdk = sdk = import_module(provider)  # each takes most of a second, and they share one design
        self._client = getattr(sdk, CLIENTS[provider])(
            api_key=endpoint.key or "unsent",  # given none, an SDK looks for other credentials
            base_url=endpoint.url,
            default_query=endpoint.query,
            timeout=httpx2.Timeout(silence_seconds, connect=CONNECT_SECONDS, pool=None),
            max_retries=0,  # theirs would not retry a cut stream, nor show each try to the ledger
            # A third less CPU than their default. A redirect would take the prompt to another server.
            http_client=sdk.DefaultAioHttpClient(follow_redirects=False),
        )
        self._headers = {} if endpoint.key else {"Authorization": sdk.omit, "X-Api-Key": sdk.omit}
        if endpoint.basic:
            self._headers |= {"Authorization": f"Basic {endpoint.basic}"}
        # Never OPENAI_ADMIN_KEY.
        self._options = {"security": {"bearer_auth": True}} if provider == "openai" else {}

    async def close(self) -> None:
        await self._client.close()

    async def post(self, path: str, body: bytes, headers: Mapping[str, str]) -> httpx2.Response:
        """The whole answer, whatever its status."""
        options: dict[str, Any] = {"headers": {**headers, **self._headers}, **self._options}
        try:
            response = await self._client.post(path, cast_to=httpx2.Response, content=body, options=options)
        except self._sdk.APIStatusError as error:
            response = error.response
        except (self._sdk.APIError, httpx2.HTTPError, aiohttp.ClientError, TimeoutError) as error:
            raise NoAnswer(error) from None
        return cast(httpx2.Response, response)


def retry_after(headers: httpx2.Headers) -> float | None:
    """The seconds that a server asks for, in any of the three ways that it can."""
    for name, read in (
        ("retry-after-ms", lambda text: float(text) / 1000),
        ("retry-after", float),
        ("retry-after", lambda text: max(0, parsedate_to_datetime(text).timestamp() - time.time())),
    ):
        try:
            if (seconds := read(headers[name])) >= 0:
                return float(seconds)
        except (KeyError, ValueError, OverflowError):
            continue
    return None
