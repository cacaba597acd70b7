"""The relay's errors, spelt as each API spells its own, so that a client knows what to do about them."""

import json

from starlette.responses import JSONResponse, Response

from workaday.models.dialects import Dialect
from workaday.models.failures import ContextFull, Filtered, ModelFailure

CODES = {ContextFull: "context_length_exceeded", Filtered: "content_policy_violation"}


def complaint(status: int, message: str, code: str | None = None) -> Response:
    """One shape holds what the clients of both providers look for."""
    kind = "api_error" if status >= 500 else "invalid_request_error"
    return JSONResponse({"type": "error", "error": {"type": kind, "message": message, "code": code}}, status)


def handed_back(failure: ModelFailure, dialect: Dialect, streamed: bool) -> Response:
    message, code = str(failure), CODES.get(type(failure))
    if isinstance(failure, ContextFull):
        message = f"prompt is too long for the context window: {message}"  # Claude Code goes by the words
        if streamed and dialect.api == "responses":  # and Codex by this event
            response = {"status": "failed", "error": {"code": code, "message": message}}
            event = json.dumps({"type": "response.failed", "response": response})
            return Response(f"event: response.failed\ndata: {event}\n\n", media_type="text/event-stream")
    return complaint(400 if code else failure.status or 400, message, code)
