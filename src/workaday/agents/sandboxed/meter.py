"""What one process has used of its episode's turns, cost and time, kept in the transcript."""

import time
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from workaday.agents.base import Limits
from workaday.models.dialects import Dialect
from workaday.models.dialects.base import as_object, as_objects, as_text
from workaday.models.transcript import Line, Transcript, Usage
from workaday.models.turns import Completion


class Meter:
    """Its clock stands still until it is started."""

    def __init__(self, transcript: Transcript, limits: Limits) -> None:
        self._transcript = transcript
        self._limits = limits
        self._unrecorded_seconds = 0.0
        self._running_since: float | None = None
        self.last_turn: Line | None = None

    def start_clock(self, owed_seconds: float = 0) -> None:
        self._unrecorded_seconds += owed_seconds
        self._running_since = self._running_since or time.monotonic()

    def stop_clock(self) -> None:
        self._unrecorded_seconds, self._running_since = self._seconds_since_last_line(), None

    def excuse(self, since: float) -> None:
        """Leave out the time from then until now, which was somebody else's."""
        if self._running_since:
            self._running_since += time.monotonic() - max(since, self._running_since)

    def limit_on_turn(self) -> str | None:
        """The limit that forbids another turn, if one does."""
        return self._limits.reached(self._transcript.usage) or self.limit_on_time()

    def limit_on_time(self) -> str | None:
        seconds = self._transcript.usage.seconds + self._seconds_since_last_line()
        return self._limits.reached(Usage(seconds=seconds))

    def record(self, dialect: Dialect, request: dict[str, Any], completion: Completion) -> None:
        """With the clock stopped: add what was new in a request, and the turn that answered it."""
        history = request.get(dialect.history)
        messages = [{"role": "user", "content": history}] if isinstance(history, str) else as_objects(history)
        if self.last_turn is None:
            self._transcript.describe(_shared_fields(request, messages))
            new = [message for message in messages if not _is_models(message)]
        else:
            new = list(takewhile(lambda message: not _is_models(message), reversed(messages)))[::-1]
        for message in new:
            if message.get("type") != "additional_tools":
                self._transcript.add(Line(message, dialect.api))
        self.last_turn = replace(
            Line.of_turn(dialect.api, completion),
            seconds=round(self._unrecorded_seconds + completion.seconds, 3),
            refused=dialect.said(completion.message).refused,
        )
        self._transcript.add(self.last_turn)
        self._unrecorded_seconds = 0

    def _seconds_since_last_line(self) -> float:
        running = time.monotonic() - self._running_since if self._running_since else 0
        return self._unrecorded_seconds + running


def _is_models(message: Any) -> bool:
    message = as_object(message)
    return message.get("role") == "assistant" or as_text(message.get("type")).endswith(("_call", "reasoning"))


def _shared_fields(request: dict[str, Any], messages: list[dict[str, Any]]) -> dict[str, Any]:
    # Codex gives its newer models their tools as an item of the conversation.
    tools = [tool for holder in (request, *messages) for tool in as_objects(holder.get("tools"))]
    prompts: dict[str, Any] = {name: request[name] for name in ("system", "instructions") if name in request}
    return {"model": request["model"], "tools": tools, **prompts}
