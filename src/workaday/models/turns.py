"""What a model said and what it cost, in the same terms for every API."""

from typing import Any

import msgspec


class Tokens(msgspec.Struct, frozen=True, omit_defaults=True):
    input: int
    """The whole prompt, including what was read from the cache or written to it."""
    output: int
    """Including reasoning."""
    cached: int = 0
    cache_written: int = 0
    cache_written_1h: int = 0
    """The part of `cache_written` that is kept for an hour, at a higher price."""
    terms: dict[str, str] = {}
    """What else the price depends on, such as a service tier."""


class ToolCall(msgspec.Struct, frozen=True):
    id: str
    name: str
    arguments: str
    """As the model wrote them, so not always JSON."""


class ToolResult(msgspec.Struct, frozen=True):
    id: str
    text: str


class Said(msgspec.Struct, frozen=True):
    """What one message holds."""

    role: str
    text: str = ""
    reasoning: str = ""
    calls: tuple[ToolCall, ...] = ()
    results: tuple[ToolResult, ...] = ()
    refused: bool = False


class Completion(msgspec.Struct):
    message: Any
    """As the server sent it, so any part of it may hold anything."""
    finish_reason: str | None = None
    tokens: Tokens | None = None
    """None if the server did not count them."""
    cost: float | None = None
    """US dollars, or None if unknown."""
    seconds: float = 0
    """Of the try that succeeded. Failed tries and waiting are the provider's time, not the model's."""
    body: bytes = b""
    """The answer as it came. Empty if the server could not parse what the model wrote."""
    content_type: str = "application/json"
