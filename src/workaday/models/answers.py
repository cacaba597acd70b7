"""A server's answer as a completion, or as the failure that it tells of."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from workaday.models.dialects import Dialect
from workaday.models.dialects.base import as_object
from workaday.models.failures import Complaint, Garbled, ModelFailure, classify
from workaday.models.turns import Completion

ECHOES = ("input", "body", "request", "failed_generation")


def read_body(dialect: Dialect, status: int, text: str) -> Completion | None:
    """None if this is no completion, or only part of one. Raises `Complaint` if it tells of a failure."""
    try:
        body = _parse(text)
    except Garbled:
        return unparsed()
    if not 200 <= status < 300:
        raise Complaint(as_object(body).get("error") or body or text, status)
    return _read(dialect, body)


def read_stream(dialect: Dialect, events: Sequence[str]) -> Completion | None:
    try:
        return _read(dialect, dialect.assemble([as_object(_parse(event)) for event in events]))
    except Garbled:
        return unparsed()


def unparsed() -> Completion:
    """A turn in which the model wrote a call that could not be parsed."""
    return Completion({}, "unparsed")


def failure(complaint: Complaint, origin: str, quote: Callable[[str], str]) -> ModelFailure:
    error = _without_echo(complaint.error)
    whole = error if isinstance(error, str) else json.dumps(error)
    message = as_object(error).get("message")
    words = quote(message if isinstance(message, str) else whole)
    kind = classify(complaint.status, whole)
    return kind(f"{origin} answered {complaint.status}" + (f": {words}" if words else ""), complaint.status)


def _without_echo(error: Any, depth: int = 0) -> Any:
    """Some servers quote the request, whose words say nothing of what went wrong and may be secret."""
    if isinstance(error, list) and depth < 8:
        return [_without_echo(item, depth + 1) for item in error]
    if isinstance(error, dict) and depth < 8:
        return {name: _without_echo(value, depth + 1) for name, value in error.items() if name not in ECHOES}
    return error


def _parse(text: str) -> Any:
    try:
        return json.loads(text)  # msgspec would refuse the whole body over a lone surrogate
    except json.JSONDecodeError:
        return None
    except (RecursionError, ValueError):  # nesting or digits without end, in arguments sent as an object
        raise Garbled from None


def _read(dialect: Dialect, body: Any) -> Completion | None:
    if (completion := dialect.read(body)) is None and (error := as_object(body).get("error")):
        raise Complaint(error)
    if completion and _nesting_is_endless(completion.message):
        return Completion({}, "unparsed", completion.tokens)
    return completion


def _nesting_is_endless(message: Any) -> bool:
    """Just inside the parser's limit, and so past that of whatever has to write it out again."""
    level = [message]
    for _ in range(500):
        containers = [value for value in level if isinstance(value, dict | list)]
        level = [
            item for value in containers for item in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return False
    return True
